"""docs/preparing.md is true: its files load, and its lines give what it shows."""

import re

from tests.rules.playing import npc, sheet
from tests.rules.shelved import shelve
from tests.saves.running import ROOT, hashmark

PAGE = (ROOT / "docs" / "preparing.md").read_text("utf-8")
MARA = sheet(
    "Mara",
    "[skills]\nKnife = 4\nStealth = 2\n[spells]\nLight = { points = 1, cost = 1 }",
    '[[weapons]]\nname = "Knife"\nskill = "Knife"\ndamage = "thr imp"',
    PER=12,
)


def fenced(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def prepared(table):
    campaign = table("gurps4e", mara=MARA, guard=npc("Guard"))
    for text in fenced("toml"):
        shelve(campaign, text.split()[1].removesuffix(".toml"), text)
    return campaign


def test_each_line_gives_what_is_shown(table):
    campaign, shown = prepared(table), re.findall(r"> (.*)\n(.*)", "".join(fenced("console")))
    assert len(shown) > 10
    for line, told in shown:
        assert told in campaign.do(line).text, line


def test_each_bracket_is_read(table):
    campaign = prepared(table)
    campaign.do("spawn guard")
    cells = re.findall(r"^\| (`[^`]*\[.*?`) \| ", PAGE, re.MULTILINE)
    lines = [line.replace("\\|", "|") for cell in cells for line in re.findall("`(.*?)`", cell)]
    assert len(lines) > 20
    for line in lines:
        assert campaign.do(line).entry.line == line
        campaign.do("undo")


def test_check_tries_them_all_and_names_each_that_is_refused(table):
    campaign = prepared(table)
    assert "2 encounters, 3 tables" in hashmark(campaign.folder, "check").out
    shelve(campaign, "encounters/lost", 'lines = ["hp nobody -1"]')
    shelve(campaign, "tables/gap", 'dice = "1d"\n[results]\n1 = "a"\n3 = "b"')
    ran = hashmark(campaign.folder, "check")
    assert ran.status == 1
    assert "encounters/lost.toml, line 1" in ran.err and "tables/gap.toml, line 4" in ran.err
    assert not list(campaign.folder.glob("sessions/*.toml"))
