"""docs/criticals.md is true: its files load, and each command gives the answer shown."""

import re

from rules.book.criticals import Critical
from tests.saves.running import ROOT

PAGE = (ROOT / "docs" / "criticals.md").read_text("utf-8")
FILES = dict(re.findall(r"```toml\n# (?:characters/)?(\w+)\.toml\n(.*?)```", PAGE, re.DOTALL))


def test_each_example_gives_what_is_shown(table):
    campaign = table("gurps4e", FILES["campaign"], mara=FILES["mara"], guard=FILES["guard"])
    campaign.do("spawn 3 guard")
    examples = re.findall(r"^> (.*)\n(.*)", PAGE, re.MULTILINE)
    assert len(examples) >= 9
    for line, wanted in examples:
        assert wanted in campaign.do(line).text, line
        campaign.do("undo")


def test_every_key_of_a_row_is_explained():
    assert [name for name in Critical.__struct_fields__ if f"`{name}`" not in PAGE] == []
