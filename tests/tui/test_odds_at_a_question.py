"""What is typed at a question shows in its odds before Enter."""

import pytest

from tests.rules.playing import no_dice, run
from tui.app.pages.hints import attack_begun, of_answer
from tui.app.runner import LineRunner


@pytest.mark.parametrize(
    ("line", "typed", "shown"),
    [
        # Rook has Parry 11 and Dodge 9. On 3d, 9 or less is 81 in 216, and 10 or less is half.
        ("attack thug rook =8", "-2 mud", "-2 mud = 9 (38%)"),
        ("attack thug rook =8", "dodge +1 11", "+1 = 10 (50%)"),
        ("attack rook thug", "-6", "16 -6 = 10 (50%)"),
    ],
)
def test_the_odds_follow_and_nothing_is_rolled_or_kept(table, line, typed, shown):
    campaign = table()
    run(campaign, "start")
    runner = LineRunner(campaign)
    runner.submit(line)
    campaign.roller, before = no_dice, (campaign.state, list(campaign.waiting))
    first = of_answer(campaign, runner.waiting, typed, 100)[0]
    assert shown in "".join(text for text, _ in first)
    assert not of_answer(campaign, runner.waiting, "11", 100)
    assert (campaign.state, list(campaign.waiting)) == before


@pytest.mark.parametrize(
    ("line", "held"),
    [("attack rook thug", True), ("gang zoe rook vs thug", True), ("attack zoe thug", False)],
)
def test_another_window_does_not_offer_an_attack_that_is_under_way(table, line, held):
    campaign = table()
    assert run(campaign, "start", "fight thug").state.turn == "rook"
    LineRunner(campaign).submit(line)
    assert attack_begun(LineRunner(campaign)) == (line if held else "")
