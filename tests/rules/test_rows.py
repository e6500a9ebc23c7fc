"""Bare statements share a line in the Rolls pane, and stay true."""

import pytest

from rules.telling.exchange import summed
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


def told(campaign, line):
    before = campaign.state
    return summed(narrate(campaign.do(line).entry.events, before))


def test_a_burst_ends_on_its_result(table):
    campaign = table()
    campaign.do("spawn 1 target")
    # Three hits of 12, 6 and 6 on 10 HP: three major wounds, and one death check at -10.
    attack, defence, result = told(
        campaign, "attack rook target1 rifle shots 3 +6 =8 =15 =!12 =!6 =!6 =9 =9 =11 =9"
    )
    assert (attack.result.split()[0], attack.note) == ("hits", "3 of 3 shots hit")
    assert (defence.brief, defence.dice) == ("Target 1 dodges at 8", "15")
    assert result.what == "Target 1 takes 24: HP -14/10, reeling, major wound, stunned, lying"


def test_each_of_several_who_are_hit_has_a_result(table):
    rows = told(table(), "hit rook zoe 2 burn")
    assert [row.what.partition(",")[0] for row in rows] == [
        "Rook takes 2: HP 10/12",
        "Zoë takes 2: HP 8/10",
    ]
