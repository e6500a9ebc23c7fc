"""docs/creatures.md is true: its sheets load, and each command gives the answer shown."""

import re

from rules.book.bodies import known_plans
from rules.book.qualities import QUALITIES
from rules.errors import Refusal
from tests.saves.running import ROOT

PAGE = (ROOT / "docs" / "creatures.md").read_text("utf-8")
TABLES = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)


def test_each_example_gives_what_is_shown(table):
    named = {re.match(r"# characters/(\w+)", text)[1]: text for text in TABLES if text[0] == "#"}
    loose = 'name = "Thing"\nkind = "npc"\n' + "\n".join(text for text in TABLES if text[0] != "#")
    campaign = table("gurps4e", **named, thing=loose)
    assert campaign.preview("nessa climbing").text.endswith("Tab: +2 Sea Legs on a ship")
    examples = re.findall(r"^> (.*)\n(.*)", PAGE, re.MULTILINE)
    assert len(examples) >= 9
    for line, wanted in examples:
        try:
            told = campaign.do(line).text
        except Refusal as refusal:
            told = str(refusal)
        assert wanted in told, line


def test_every_body_and_quality_is_named():
    text = " ".join(PAGE.split())
    assert [name for name in (*known_plans(), *QUALITIES) if name not in text] == []
