"""docs/magic.md is true: its sheets load, and each command gives the answer shown."""

import re

from rules.errors import Refusal
from rules.sheet.sheet import SPELL_KEYS
from tests.saves.running import ROOT

PAGE = (ROOT / "docs" / "magic.md").read_text("utf-8")


def test_each_example_gives_what_is_shown(table):
    ivo, spells = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)
    campaign = table("gurps4e", spells, ivo=ivo, bo='name = "Bo"')
    examples = re.findall(r"^> (.*)\n(.*)", PAGE, re.MULTILINE)
    assert len(examples) >= 15
    for line, wanted in examples:
        try:
            told = campaign.do(line).text
        except Refusal as refusal:
            told = str(refusal)
        assert wanted in told, line


def test_every_key_is_described():
    keys = PAGE.partition("## A spell's keys")[2].partition("## Learning")[0]
    assert [name for name in SPELL_KEYS if f"`{name}`" not in keys] == []
