"""A fight at the keyboard: the keys that it takes, and what the screen has room for.

Rook has Dodge 9, Wrestling 13 and a Rifle. A spawned Guard has 10 in everything.
"""

import pytest
from rich.cells import cell_len
from textual import events

from rules.log.rolled import Rolled
from rules.play.answers import Question
from saves.campaign import Campaign
from tests.rules.playing import run, sheet
from tui.settings import Looks

# Each is the three dice of one roll, and then come ones for damage or control.
HIT, MISS, LOW = (2, 2, 2), (6, 6, 3), (1,) * 40


def turn_to(campaign, who):
    while campaign.state.turn != who:
        campaign.do("next")
    return campaign


@pytest.fixture
def brawl(table):
    campaign = table()
    run(campaign, "start", "spawn 4 guard", "fight")
    return turn_to(campaign, "rook")


def latest(campaign):
    return [x for x in campaign.history.latest.entries[-1].events if isinstance(x, Rolled)]


def rows_of(gm, pane):
    return [row for row in gm.sees(pane).splitlines() if row[0] in "│|"]


async def test_a_shot_at_a_new_foe_and_then_the_same_again(brawl, seated, loaded):
    async with seated(brawl) as gm:
        loaded(brawl, *HIT, *MISS, *LOW)
        await gm.read("a guard1 rifle 3yd")
        await gm.press("enter")
        loaded(brawl, *HIT, *MISS, *LOW)
        before = gm.keystrokes
        await gm.read("a g2 5yd")
        await gm.press("enter")
        assert (gm.keystrokes - before, gm.who("guard2")["pools"]["HP"]["current"]) == (10, 5)

        brawl.do("attack rook guard3 7yd -1 cover =16")
        first = latest(brawl)[0]
        gm.app.page.changed()
        await gm.press("escape")
        assert "a Guard 3 again, 7yd, -1 cover (" in gm.sees("hint")
        loaded(brawl, *HIT, *MISS, *LOW)
        before = gm.keystrokes
        await gm.read("a")
        await gm.press("enter")
        assert (gm.keystrokes - before, latest(brawl)[0].modifiers) == (3, first.modifiers)
        assert "Guard 3 takes 5: HP 5/10" in rows_of(gm, "rolls")[-1]


@pytest.mark.parametrize(
    ("hold", "keys", "offer", "count", "more"),
    [
        ("hold rook guard1 2", "g", "g grab again (", 3, True),
        ("hold guard1 rook 5", "bf", "bf break free (", 4, False),
    ],
)
async def test_a_grapple_goes_on_in_a_few_keys(
    brawl, seated, loaded, hold, keys, offer, count, more
):
    before = brawl.do(hold).state.holds[0].control
    async with seated(loaded(brawl, *HIT, *MISS, *LOW)) as gm:
        await gm.press("escape")
        assert f"Rook's turn: {offer}" in gm.sees("hint")
        await gm.read(keys)
        await gm.press("enter")
        after = sum(hold.control for hold in brawl.state.holds)
        assert (gm.keystrokes - 1, after > before, after != before) == (count, more, True)


async def test_an_offers_keys_take_modifiers_and_dice(brawl, seated):
    brawl.do("hold rook guard1 2")
    async with seated(brawl) as gm:
        await gm.type("td -1 mud =9 =12")
        assert gm.log[-1] == "takedown rook guard1 -1 mud =9 =12"


async def test_an_npc_is_offered_a_foe_and_only_the_pcs_defence_waits(brawl, seated, loaded):
    turn_to(brawl, "guard1")
    async with seated(loaded(brawl, *HIT, *LOW)) as gm:
        await gm.press("escape")
        assert "a Punch on Rook (50%)" in gm.sees("hint")
        await gm.type("a")
        assert "Rook Adair: Parry" in gm.sees("hint")
        await gm.type("dodge 15")
        assert [(x.trait, x.typed) for x in latest(brawl)][1] == ("Dodge", True)


@pytest.mark.parametrize("way", ["burst", "paste", "changed"])
async def test_a_roll_whose_preview_was_not_seen_is_asked_for(brawl, seated, way):
    line = "attack rook guard1"
    async with seated(brawl) as gm:
        if way == "paste":
            gm.app.post_message(events.Paste(f"{line}\r"))
            await gm.pilot.pause()
        elif way == "burst":
            await gm.press(*line, gap=0)
            await gm.press("enter", gap=0)
        else:
            await gm.press(*line)
            Campaign.open(brawl.folder).do("mod rook -2 dust")
            await gm.press("enter")
        assert gm.app.page.runner.waiting.question.step == "attack"


async def test_one_review_clears_up_and_one_undo_takes_it_back(brawl, seated):
    before = run(brawl, "hold rook zoe 3", "mod -3 dark").state
    async with seated(brawl) as gm:
        await gm.type("fight end")
        assert "Holds: Rook on Zoë" in gm.sees("ledger")
        await gm.press("down", "down", "space", "enter")
        state = brawl.state
        assert gm.log[-1] == "fight end clear except guard1"
        assert (state.fight, state.holds, state.scene) == (None, (), ())
        assert [c.id for c in state.roster if not c.pc] == ["guard1"]
        await gm.type("undo")
        assert brawl.state == before


async def test_the_review_warns_of_a_roll_that_waits_in_another_window(brawl, seated):
    async with seated(brawl) as gm:
        with pytest.raises(Question):
            Campaign.open(brawl.folder).ask("attack rook guard1")
        gm.app.poll()
        await gm.type("fight end")
        assert "Not finished: `attack rook guard1`" in gm.sees("hint")


async def test_nothing_is_asked_or_cleared_needlessly(table, seated):
    campaign = table()
    async with seated(campaign) as gm:
        await gm.type("fight", "fight end")
        assert (campaign.state.fight, gm.app.page.runner.waiting) == (None, None)
        gm.app.post_message(events.Paste("spawn guard\rfight\rfight end\rhp guard1 -1\r"))
        await gm.pilot.pause()
        assert gm.log[-2:] == ["fight end", "hp guard1 -1"]


@pytest.mark.parametrize("mode", ["table", "watch"])
async def test_six_standing_leave_eight_rows_for_the_rolls(brawl, seated, mode):
    run(brawl, "spawn 2 guard", "condition guard5 unconscious", "condition guard6 dead")
    brawl.do("hold rook guard1 4")
    async with seated(brawl, mode) as gm:
        assert len(rows_of(gm, "rolls")) >= 8
        down = next(row for row in gm.sees("party").splitlines() if "Down:" in row)
        assert ("Guard 5" in down, "Guard 6" in down) == (True, True)
        assert len(gm.sees("ledger").splitlines()) == 1
        brawl.do("fight end clear")
        gm.app.page.changed()
        await gm.press("escape")
        assert (len(rows_of(gm, "ledger")), len(gm.sees("grapple").splitlines())) == (2, 1)


@pytest.mark.parametrize("size", [(80, 24), (120, 40), (61, 20)])
async def test_the_roster_hides_nothing_whatever_the_names(table, seated, size):
    names = {"yam": "山田 太郎左衛門", "max": "Maximiliana-Featherstonehaugh of the Long Water"}
    campaign = table(**{who: sheet(name) for who, name in names.items()})
    run(campaign, "fight", "hold yam max 6", "condition max stunned", "mod max -2 poisoned dart")
    run(campaign, "mod max +1 blessed by the bell", "hit max 2 cr")
    async with seated(campaign, size=size, looks=Looks(ascii=True)) as gm:
        roster = gm.sees("party")
        wanted = ["stunned", "-2 poisoned dart", "+1 blessed by the bell", "shock -2", "holds Max"]
        assert [mark for mark in wanted if mark not in roster] == []
        assert {cell_len(row) for row in roster.splitlines()} == {size[0]}
        assert all(strip.text.isascii() for strip in gm.app.screen._compositor.render_strips())


async def test_an_exchange_opens_to_every_die_and_any_can_be_mended(brawl, seated):
    brawl.do("attack rook guard1 rifle shots 3 +6 =8 =15 =7 =6 =6 =9 =9 =9 =9")
    async with seated(brawl) as gm:
        await gm.press("f3")
        assert "Guard 1 takes 19: HP -9/10" in gm.sees("rolls")
        assert "knockdown" not in gm.sees("rolls")
        await gm.pick("Rook attacks")
        assert gm.sees("rolls").count("Damage 5d") == 3
        await gm.pick("rolled 7")
        await gm.pick("Fix the dice")
        await gm.type("5", "y")
        assert gm.who("guard1")["pools"]["HP"]["current"] == -7


@pytest.mark.parametrize(("word", "entries"), [("answer =9", 1), ("cancel", 0)])
async def test_a_question_in_one_window_is_settled_from_another(table, seated, word, entries):
    first = table()
    async with seated(first) as gm:
        await gm.type("hit rook 7 burn", gap=0)
        assert "knockdown" in gm.sees("hint")
        async with seated(Campaign.open(first.folder)) as other:
            assert "`answer` takes up: Rook Adair knockdown" in other.sees("rolls")
            await other.type(word)
        gm.app.poll()
        await gm.pilot.pause()
        assert "answered or dropped in another window" in gm.sees("hint")
        assert (gm.app.page.runner.waiting, len(gm.log)) == (None, entries)
