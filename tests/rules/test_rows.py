"""Bare statements share a line in the Rolls pane, and stay true."""

import pytest

from rules.telling.rows import packed
from rules.views.narration import narrate


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("spawn 3 thug", "Thug 1, Thug 2, Thug 3 enter"),
        ("away rook zoe", "Rook, Zoë are away"),
        ("hit rook 11 imp =14", "Rook is stunned, lying"),
    ],
)
def test_statements_are_packed(table, line, wanted):
    campaign = table()
    campaign.do("start")
    before = campaign.state
    rows = packed(narrate(campaign.do(line).entry.events, before))
    assert rows[-1].what == wanted
