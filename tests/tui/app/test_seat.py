"""The player's app, and what the GM's shows of it."""

import random
from contextlib import asynccontextmanager

import pytest

from rules.book.ruleset import RULESETS
from rules.language.verbs import VERBS
from rules.play.answers import Question
from rules.seats.rights import right_to
from saves.campaign import Campaign
from saves.demo import demo_folder
from saves.seat import Seat
from saves.seated import sitting
from tests.rules.seating import SHEETS, random_line, seat_at, twins
from tests.tui.app.conftest import GM
from tui.app.hashmark import Hashmark
from tui.app.pages.seat import SeatPage
from tui.app.panes.moves import on_turn


@asynccontextmanager
async def player(gm, who="ann", size=(80, 24)):
    campaign = Campaign.open(gm.folder)
    campaign.roller = lambda sides: 4
    seat = Seat(campaign, who)
    async with Hashmark(lambda: SeatPage(seat), campaign).run_test(size=size) as pilot:
        await pilot.pause()
        user = GM(pilot)
        # Far from any moment at which the choices changed.
        user._clock = 1e12
        yield user


async def caught_up(user):
    user.app.poll()
    await user.pilot.pause()
    return user.sees()


@pytest.fixture
def gm(table):
    campaign = table("gurps4e", **SHEETS)
    campaign.do("start")
    campaign.do("back ogre")
    return campaign


async def test_a_call_a_turn_and_a_defence_need_only_enter_and_the_arrows(gm):
    async with player(gm) as ann:
        gm.do("ask party per -2 dark")
        assert "PER 10 -2 dark = 8 (26%)" in await caught_up(ann)
        await ann.press("enter")
        assert "failure by 4" in ann.sees("rolls")
        gm.do("fight")
        assert "Attack Ogre: Sword 1d+2 cut  91%" in await caught_up(ann)
        await ann.press("enter")
        assert "1d for damage" in ann.sees("choices")
        await ann.type("2")
        assert "Your turn" not in ann.sees()
        with pytest.raises(Question):
            gm.ask("attack ogre ann =9")
        await caught_up(ann)
        await ann.pick("Dodge 9 +3 retreat = 12 (74%)")
        assert "success by 0" in ann.sees("rolls")
        assert ann.log[-4:] == ["answer ann", "fight", 'attack ogre "Sword"', "attack ogre ann =9"]


async def test_dice_half_typed_never_go_to_the_next_question(gm):
    gm.do("ask ann per")
    gm.do("ask ann will")
    async with player(gm) as ann:
        await ann.press("9")
        gm.do("answer ann")
        await caught_up(ann)
        await ann.press("enter")
        assert "made or withdrawn" in ann.sees("hint")
        assert "WILL 10" in ann.sees("choices")
        assert ann.log[-1] == "answer ann"


async def test_the_sheet_puts_a_roll_on_the_line(gm):
    async with player(gm) as ann:
        await ann.press("f2", *"ste", "enter")
        assert ann.line == "roll Stealth "
        await ann.type("=9")
        assert "success by 4" in ann.sees("rolls")


async def test_nothing_leads_away_from_the_seat(gm):
    async with player(gm) as ann:
        before = ann.log
        await ann.press("f1")
        rows = [item.line[0][0] for item in ann.app.page.help.items]
        usages = [row.split()[0] for row in rows if row.startswith(" ")]
        named = {name for usage in usages for name in usage.split("|") if name in VERBS}
        assert "attack" in named and not [name for name in named if right_to(name) == "gm"]
        await ann.press("escape", *(f"f{n}" for n in range(3, 13)), "ctrl+p", "ctrl+n", "ctrl+t")
        for word in (
            "import /etc",
            "replay",
            "edit ann",
            "stats",
            "sheet ogre",
            "find a",
            "restore",
        ):
            await ann.type(word)
            await ann.press("ctrl+c")
        ann.app.guarded(lambda: ann.app.page.paste("note one\nnote two\n"))
        assert "one line at a time" in ann.app.page.message[0]
        assert [type(page) for page in ann.app.screen_stack] == [SeatPage]
        assert ann.log == before


async def test_secrets_make_no_difference_to_the_screen(table):
    screens = []
    for campaign in twins(table, random.Random(1)):
        dice, seen = random.Random(2), []
        async with player(campaign, size=(140, 30)) as ann:
            tour = [["f1"], ["f2"], ["escape", "pageup"], ["escape", "pagedown", "up"], ["up"]]
            for keys in (*tour, *([*random_line(dice), "tab"] for _ in range(4))):
                await ann.press(*keys)
                seen.append((ann.sees(), ann.line))
                await ann.press("ctrl+u")
        screens.append(seen)
    assert screens[0] == screens[1]
    assert len(set(screens[0])) > 6


async def test_the_gm_leaves_a_seated_players_step_to_them_or_takes_it_over(gm, seated):
    with sitting(gm.folder, "ann"):
        async with seated(gm) as table:
            assert "seated" in table.sees("party")
            await table.type("attack ogre ann =9")
            assert "Waiting on the seat of Ann Ash: Parry 10" in table.sees("rolls")
            await table.type("note The table goes on")
            assert seat_at(gm, "ann").asked()
            await table.press("ctrl+t")
            await table.type("5")
            assert table.log[-2:] == ["note The table goes on", "attack ogre ann =9"]
            await table.type("attack ogre bo =9")
            assert "Enter rolls" in table.sees("hint")


async def test_a_turn_that_waits_on_a_seat_begins_only_once(gm, seated):
    for line in ("fight", "condition bo stunned"):
        gm.do(line)
    with sitting(gm.folder, "bo"):
        async with seated(gm) as table:
            await table.press("ctrl+n")
            assert "Waiting on the seat of Bo Birch" in table.sees("rolls")
            await table.press("ctrl+n", "9", "enter")
            assert (gm.state.turn, gm.waiting) == ("bo", [])


@pytest.mark.parametrize("rules", RULESETS)
def test_every_move_that_is_offered_can_be_made(rules):
    gm = Campaign.open(demo_folder(rules, True))
    who = gm.state.party[0].id
    gm.do("spawn brute")
    gm.do(f"hold {who} brute1 6")
    gm.do("fight")
    seat = seat_at(gm, who)
    lines = [item.run for item in on_turn(seat) if item.run]
    assert {"grab", "takedown", "release", "defend"} <= {line.split()[0] for line in lines}
    for line in lines:
        done = seat.do(line)
        assert "must rule" not in done.text, line
        gm.do(f"undo {done.ref}")
