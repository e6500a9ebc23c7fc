"""What `recap`, `ledger`, and `replay` and `watch` without a screen, print."""

import csv
import subprocess
from itertools import takewhile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.rules.playing import edit
from tests.saves.running import PROGRAM, ROOT, contents, hashmark, play
from tui.cli import lines as line_by_line
from tui.reports.recap import literal

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
AWKWARD = [
    "*bold* _it_ `code` ~~gone~~ <b>x</b> &amp; \\",
    "[link](target) ![image](x) <a@b> [b]x[/]",
    "# heading #",
    "1. one",
    "12) twelve",
    "- - -",
    "> quote | cell",
    "+ plus @everyone :smile: $x$",
]


def rendered(markdown):
    """The text of each block. Any markup within one is given by its name."""
    blocks = (token for token in MARKDOWN.parse(markdown) if token.type == "inline")
    return [
        "".join(x.content if x.type == "text" else f"{{{x.type}}}" for x in block.children)
        for block in blocks
    ]


@settings(max_examples=400)
@given(st.text("\\`*_[]()<>&~|#!+-=.:;1 aw/\"'", min_size=1, max_size=8).filter(str.strip))
def test_any_text_stays_text_in_markdown(text):
    assert rendered(f"- {literal(text)}") == [text.strip()]
    assert MARKDOWN.render(f"- {literal(text)}").count("<") == 4


@pytest.mark.parametrize(
    "text",
    ["Day 1 08:10:30", "Rolled 12. Then (at 14) 1.5", "-2 dark", "$5 for R&D", "a_b > 3", "1.5 lb"],
)
def test_what_is_no_markup_is_not_escaped(text):
    assert literal(text) == text


@pytest.mark.parametrize(
    "text", [":smile:", "1:100:", "http://a.b", "www.a.b", "mailto:a", "@all", "#12", "$x$"]
)
def test_what_a_wiki_or_a_chat_would_take_up_is_escaped(text):
    assert "\\" in literal(text)


def test_recap_shows_what_users_typed_as_they_typed_it(table):
    campaign = table(star='name = "*Star* <i>"')
    play(campaign, f"start {AWKWARD[2]}", *(f"note {text}" for text in AWKWARD))
    play(campaign, "award star +1 for **this**", "star dx -1 _fog_ =18")
    blocks = rendered(hashmark(campaign.folder, "recap").out)
    assert blocks[0] == f"Session 1: {AWKWARD[2]}"
    assert blocks[2 : 3 + len(AWKWARD)] == ["The night", *AWKWARD]
    assert blocks[-4].startswith("*Star* <i>: DX 10 -1 _fog_, rolled 18, critical failure")
    assert blocks[-2:] == [
        "{strong_open}*Star* <i>{strong_close}: 1 free CP, DX 1/3",
        "+1 CP, for **this**",
    ]


@pytest.fixture
def secretive(table):
    """Every secret has the word `hush` in it, or is Zoë's PER, or is a number of the thug's."""
    campaign = table()
    play(campaign, "start", "note first", "gmnote hush one", "note oops hush", "undo")
    play(campaign, *["zoe per -1 hush secret =18"] * 3, 'dice 2d "hush" secret =7')
    play(campaign, "rook stealth -1 hush =18", "fix 10 secret", "thug wrestling +777 =3")
    play(campaign, *["rook stealth =14"] * 2, "rook dx =15", "rook dx =15", "rook dx =15")
    play(campaign, "fight thug", "hp thug -8 hush", "condition thug unconscious", "fight end")
    campaign.do("note last")
    return campaign


def test_recap_has_the_night_and_none_of_its_secrets(secretive):
    text = "\n".join(rendered(hashmark(secretive.folder, "recap").out))
    for secret in ("hush", "PER", "777", "Wrestling 11", "Stealth +1", "5/13"):
        assert secret not in text
    assert "The night\nfirst\n" in text and "\nlast\nCharacter points" in text
    assert "Alley Thug: Wrestling, critical success." in text
    assert text.count("DX 14, rolled 15") == 1
    assert "1 round. Down: Alley Thug unconscious." in text
    assert "0 free CP, DX +1 tied, Stealth 2/3" in text


def test_recap_for_the_gm_has_them_all(secretive):
    text = "\n".join(rendered(hashmark(secretive.folder, "recap", "--gm").out))
    assert text.count("Zoë Marsh: PER 10 (secret) -1 hush") == 3
    for told in ("(secret) hush one", "Hush 2d (secret)", "Wrestling 11 +777", "PER +1 tied"):
        assert told in text
    assert "oops" not in text


def test_recap_applies_corrections_from_later_sessions(table):
    campaign = table()
    play(campaign, "start", "note wrong", "note right", "end", "start", "undo 1.2")
    assert "\n## The night\n\n- right\n\n" in hashmark(campaign.folder, "recap", "1").out


def test_the_ledger_runs_its_balances_across_sessions(table):
    campaign = table()
    play(campaign, "start", *["rook stealth =15"] * 3, "award rook +9 slip", "disad rook 2", "end")
    play(campaign, "start", "undo 1.5", "spend rook stealth")
    rows = list(
        csv.DictReader(hashmark(campaign.folder, "ledger", "rook", "--csv").out.split("\n"))
    )
    columns = ("session", "entry", "kind", "trait", "gained", "spent", "free", "tied")
    assert [",".join(row[name] for name in columns) for row in rows] == [
        "1,4,hashes,Stealth,1,0,0,1",
        "1,6,disad,,2,0,2,1",
        "1,7,session,,1,0,3,1",
        "2,3,purchase,Stealth,0,2,2,0",
    ]
    lines = hashmark(campaign.folder, "ledger").out.splitlines()
    assert [line.split()[1] for line in lines] == ["Who", "Rook", "Rook", "Rook", "Zoë", "Rook"]
    assert lines[-1].split()[:6] == ["2.3", "Rook", "Adair", "-2", "2", "0"]


def test_no_cell_of_the_ledger_is_a_formula(table):
    campaign = table(**{"=a": 'name = "@Ann"'})
    reasons = ["=SUM(A1)", "+x", "-x", "@x", "a,=b", "a;=b"]
    play(campaign, *(f'award ann +1 "{reason}"' for reason in reasons), "award ann -1")
    text = hashmark(campaign.folder, "ledger", "--csv").out
    rows = list(csv.reader(text.splitlines()))
    assert [row[6].removeprefix("'") for row in rows[1:-1]] == reasons
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]


def test_replay_prints_a_session_as_the_table_saw_it(table):
    campaign = table()
    play(campaign, "start Docks", "rook stealth =13", "hp rook -2", "undo", "end", "start")
    campaign.do("undo 1.2")
    sheet = campaign.folder / "characters" / "rook.toml"
    sheet.write_text(sheet.read_text("utf-8").replace("DX = 14", "DX = 18"), "utf-8")
    before = contents(campaign.folder)
    heading, *lines = hashmark(campaign.folder, "replay", "1").out.splitlines()
    assert heading.endswith("session 1 (ended), Docks")
    assert [line.split()[0] for line in lines] == ["1.1", "1.2", "1.3", "1.4", "1.5"]
    assert lines[1] == "1.2 Rook Adair: Stealth 12, rolled 13, failure by 1. Hash 1/3."
    assert lines[2].endswith("HP 10/12. [undone by 1.4]")
    assert hashmark(campaign.folder, "replay", "1.3").out.endswith("HP 10/12.\n")
    assert contents(campaign.folder) == before


def test_watch_follows_the_table_without_its_secrets_and_takes_no_commands(secretive):
    line = [*PROGRAM, "-C", secretive.folder, "watch"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(line, cwd=ROOT, **pipes) as child:
        text = "".join(takewhile(lambda told: told != "Note: last\n", child.stdout))
        play(secretive, "gmnote hush two", "note live")
        assert child.stdout.readline() == "Note: live\n"
        before = contents(secretive.folder)
        assert child.communicate("award rook +9\n")[0] == ""
    assert (child.returncode, contents(secretive.folder)) == (0, before)
    assert "Note: first\n" in text and "Alley Thug is unconscious" in text
    for secret in ("hush", "PER", "777", "Wrestling 11", "tied to Stealth", "5/13"):
        assert secret not in text


def test_watch_misses_nothing_when_a_session_ends_between_two_looks(table, monkeypatch):
    campaign, waiting = table(), [["note last words", "end", "start"]]
    campaign.do("start")

    def wait(streams, *_):
        """The table plays on during the first wait, and the input ends at the second."""
        if not waiting:
            return streams, [], []
        play(campaign, *waiting.pop())
        return [], [], []

    monkeypatch.setattr("select.select", wait)
    assert "Note: last words\n" in hashmark(campaign.folder, "watch").out


def test_watch_does_not_quote_a_broken_file(secretive):
    (secretive.folder / "characters" / "thug.toml").write_text('name = "Thug"\nhush = 1')
    ran = hashmark(secretive.folder, "watch")
    assert (ran.status, "hush" in ran.err, "hashmark check" in ran.err) == (1, False, True)


def test_edits_logged_in_downtime_are_no_part_of_the_recap(table):
    campaign = table(settings="hashes_per_point = 3")
    play(campaign, "rook stealth =15", "end")
    (campaign.folder / "characters" / "newt.toml").write_text('name = "Newt"', "utf-8")
    edit(campaign, "campaign.toml", "\nhashes_per_point = 3", "\nhashes_per_point = 5")
    play(campaign, "note later")
    recap = hashmark(campaign.folder, "recap").out
    assert ("Newt" in recap, "Stealth 1/3" in recap) == (False, True)


@pytest.fixture
def eventful(table):
    campaign = table()
    play(campaign, "start", "note before", "rook dx =10", "spawn 1 thug", "fight", "note during")
    play(campaign, "hp rook -5", "zoe per =3", "condition thug1 unconscious", "fight end clear")
    play(campaign, "award zoe +2 nerve", "note after")
    return campaign


def test_recap_tells_the_night_in_order(eventful):
    lines = hashmark(eventful.folder, "recap").out.split("## ")[1].strip().split("\n")[2:]
    starts = [
        "- before",
        "- Rook and Zoë fought",
        "  - during",
        "  - Zoë Marsh: PER",
        "- Zoë",
        "- af",
    ]
    assert [line[: len(start)] for line, start in zip(lines, starts, strict=True)] == starts
    assert rendered(lines[1])[0].endswith("Thug 1 unconscious. Hurt: Rook HP 7/12.")
    assert "+2 CP (nerve)" in lines[4]


def test_recap_has_every_entry_or_its_sections_on_request(eventful):
    assert "- 1.3 Rook Adair: DX 14" in "\n".join(
        f"- {block}" for block in rendered(hashmark(eventful.folder, "recap", "--all", "--gm").out)
    )
    text = hashmark(eventful.folder, "recap", "--sections").out
    assert "\n## Notes\n\n- before\n- during\n- after\n\n## Notable rolls\n" in text
    assert "\n## Fights\n\n- Rook and Zoë fought" in text
    assert hashmark(eventful.folder, "recap", "--all", "--sections").status == 2


def test_every_entry_for_players_has_no_secret_and_no_number(secretive):
    blocks = rendered(hashmark(secretive.folder, "recap", "--all").out)
    for secret in ("hush", "PER", "777", "Wrestling 11", "5/13"):
        assert secret not in "\n".join(blocks)
    assert sum("Stealth 12, rolled 14" in block for block in blocks) == 2
    assert not [block for block in blocks if block[0].isdigit()]


def test_a_dumb_terminal_looks_things_up(table, monkeypatch, capsys):
    campaign = table()
    play(campaign, "gmnote hush", *(f"note bell {n}" for n in range(22)))

    def typed(line):
        monkeypatch.setattr(line_by_line, "typed_lines", lambda: [(1, line)])
        line_by_line.converse(campaign)
        out, err = capsys.readouterr()
        return out.partition("look things up.\n")[2] + err

    assert "melee 13 / 2 +10 for 20 points" in typed("sheet rook")
    assert "hush" in typed("recap") and "hush" not in typed("recap 1 all players")
    assert typed("find bell").endswith("bell 2\nFor any earlier: find bell before 1.4\n")
    assert [row[:3] for row in typed("find bell before 1.4").splitlines()] == ["1.3", "1.2"]
    assert "Say what to look for" in typed("find")


def test_the_ledger_for_excel_begins_with_a_byte_order_mark(table):
    campaign = table()
    play(campaign, 'award rook +1 "déjà vu"')
    line = [*PROGRAM, "-C", campaign.folder, "ledger", "--bom"]
    data = subprocess.run(line, capture_output=True, check=True).stdout
    assert data == b"\xef\xbb\xbf" + hashmark(campaign.folder, "ledger", "--csv").out.encode()
    assert b"d\xc3\xa9j\xc3\xa0 vu" in data
