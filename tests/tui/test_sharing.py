"""Stat blocks in and printed sheets out, from the shell."""

import os
import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from rules.book.ruleset import RULESETS
from saves.campaign import Campaign
from saves.demo import build
from saves.folder import create
from tests.rules.statblock.blocks import LURKER
from tests.saves.running import ROOT, contents, hashmark, play, process

ODD = "<script>x</script> **a** | [b](http://c.d) `e` &amp; 龍"
ANN = f"""name = "Ann {ODD}"
notes = "# {ODD}"
[skills]
Stealth = {{ points = 4, notes = "{ODD}" }}
Climbing = 2
[traits]
"- {ODD}" = 5
[[weapons]]
name = "{ODD}"
damage = "1d cut"
[carried]
tied = {{ Stealth = 2, DX = 1 }}
"""


class Page(HTMLParser):
    """The tags that a browser would find, and the text of each row or paragraph."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.rows = set(), set(), [[]]
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attrs}
        if tag in ("tr", "p", "h1", "h2", "dt"):
            self.rows.append([])
        if label := dict(attrs).get("aria-label"):
            self.rows[-1].append(label.replace(" of ", "/"))

    def handle_data(self, data):
        self.rows[-1] += [data.strip()] if data.strip() else []

    def row(self, first):
        return next(row[1:] for row in self.rows if row[:1] == [first])


def exported(campaign, who, form, *options):
    ran = hashmark(campaign.folder, "export", who, f"--{form}", *options)
    assert ran.status == 0, ran.err
    markdown = MarkdownIt("commonmark").enable("table")
    return Page(ran.out if form == "html" else markdown.render(ran.out))


@pytest.mark.parametrize("form", ["html", "markdown"])
def test_names_and_notes_stay_text(table, form):
    page = exported(table(ann=ANN), "ann", form)
    assert not page.tags & {"script", "a", "img", "link", "code", "li"}
    assert not page.attributes & {"src", "href"}
    texts = {text for row in page.rows for text in row}
    assert {f"Ann {ODD}", f"# {ODD}", f"- {ODD}", ODD} <= texts


def test_the_html_refers_to_nothing(table):
    assert not re.search(
        r"url\(|@import|://", hashmark(table().folder, "export", "rook", "--html").out
    )


@pytest.mark.parametrize("form", ["html", "markdown"])
def test_a_players_sheet_has_their_hashes_but_not_the_secret_ones(table, form):
    campaign = table(ann=ANN)
    play(campaign, "roll ann stealth =16", "roll ann swimming =16", "roll ann stealth secret =16")
    page = exported(campaign, "ann", form)
    assert "1/3" in page.row("Stealth")
    assert "1/3" in page.row("Swimming")
    assert [row for row in page.rows if row[:2] == ["DX", "10"]][-1][-1] == "1"
    assert "2/3" in exported(campaign, "ann", form, "--gm").row("Stealth")


def test_a_spell_has_its_cost_time_and_duration(table):
    spell = 'level = 14, cost = 1, most = 3, time = 120, duration = "1h", maintain = 1, heals = 2'
    campaign = table("gurps4e", bo=f'name = "Bo"\nkind = "npc"\nspells.Balm = {{ {spell} }}')
    row = exported(campaign, "bo", "markdown").row("Balm")
    assert row == ["14", "1-3", "2min", "1h", "maintain 1; heals 2 a point"]


def test_a_wound_is_shown_beside_the_usual_number(table):
    campaign = table("gurps4e", bo='name = "Bo"')
    play(campaign, "hp bo -7", "mod bo -2 cursed")
    page = exported(campaign, "bo", "html")
    assert (page.row("HP"), page.row("Move now")) == (["10", "now 3"], ["3"])
    assert page.row("Dodge")[0] == "8"
    assert any("reeling" in text and "-2 cursed" in text for row in page.rows for text in row)


@pytest.mark.parametrize("rules", RULESETS)
def test_every_sample_character_prints_with_all_their_skills(rules, tmp_path):
    build(rules, tmp_path / "demo")
    campaign = Campaign.open(tmp_path / "demo")
    for who in campaign.state.characters:
        page, profile = exported(campaign, who, "html"), campaign.state.profile(who)
        assert {skill.name for skill in profile.skills.values()} <= {r[0] for r in page.rows if r}


def test_a_file_is_replaced_only_when_asked(table, tmp_path):
    campaign, path = table(ann=ANN), tmp_path / "ann.html"
    before = contents(campaign.folder)
    path.write_text("mine")
    refused = hashmark(campaign.folder, "export", "ann", "--html", "-o", path)
    assert (refused.status, "--force" in refused.err, path.read_text()) == (1, True, "mine")
    assert hashmark(campaign.folder, "export", "ann", "-o", path, "--force").status == 0
    plain = process(
        campaign.folder, "export", "ann", "--html", env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert plain.out == path.read_text("utf-8")
    assert contents(campaign.folder) == before


@pytest.mark.parametrize(
    ("words", "status", "told"),
    [
        (["export", "rook"], 2, "--html, --markdown"),
        (["export", "rook", "--html", "--markdown"], 2, "Give one of"),
        (["export", "nobody", "--html"], 1, "nobody"),
        (["export", "rook", "--html", "-o", ".", "--force"], 1, "is a folder"),
        (["export", "rook", "--html", "-o", "no/where.html"], 1, "cannot be written"),
        (["import", "-"], 1, "not a stat block"),
        (["import", "missing.txt"], 1, "cannot be read"),
        (["import", "utf16.txt"], 1, "not UTF-8"),
        (["import", "lurker.txt", "--name", "?"], 1, "letters or digits"),
        (["import", "sheet.gcs", "--review"], 2, "for stat blocks"),
    ],
)
def test_refusals_change_nothing(table, tmp_path, monkeypatch, words, status, told):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "utf16.txt").write_text(LURKER, encoding="utf-16")
    (tmp_path / "lurker.txt").write_text(LURKER, encoding="utf-8")
    folder = table().folder
    before, ran = contents(folder), hashmark(folder, *words)
    assert (ran.status, told in ran.err, contents(folder)) == (status, True, before), ran.err


def test_a_block_from_standard_input_never_replaces_anyone(table):
    folder = table().folder
    first, again = (process(folder, "import", "-", stdin=LURKER.encode()) for _ in range(2))
    assert first.out.startswith("Imported Marsh Lurker, from standard input, as marsh-lurker.")
    assert (again.status, "already called Marsh Lurker" in again.err) == (1, True)


def test_the_manuals_printed_figures_are_read_as_it_says(tmp_path, monkeypatch):
    page = (ROOT / "docs" / "stat-blocks.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    create(tmp_path / "demo", "house")
    rows = re.findall(r"^\| `(.+?)` \| `(.+?)` \|", page, re.MULTILINE)
    assert len(rows) >= 10
    for printed, becomes in rows:
        (tmp_path / "row.txt").write_text(
            f"ST 12; DX 12; IQ 10; HT 12\n{printed}", encoding="utf-8"
        )
        assert becomes in hashmark("demo", "import", "--review", "row.txt").out, printed
