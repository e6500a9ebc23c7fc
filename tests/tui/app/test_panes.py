"""A night played through the panes, by keys alone."""

import random
import re

import pytest

from saves.campaign import Campaign
from saves.demo import demo_folder
from tui.reports.data import state_json


async def test_a_night_without_typing_a_command(table, seated, loaded):
    campaign = loaded(table(), 5)
    async with seated(campaign) as gm:
        # Three 15s against Stealth 12 make a tied point.
        for _ in range(3):
            await gm.press("f2", "enter")
            await gm.type("stealth")
        assert gm.log == ["roll rook Stealth"] * 3
        assert "hash 3/3: +1 CP" in gm.sees("rolls")
        assert "Stealth +1 tied" in gm.sees("ledger")

        await gm.press("f4", "enter")
        await gm.pick("Alley Thug")
        # The thug rolls 10 to hit and 4 for control, and only Rook's defence is asked for.
        loaded(campaign, 3, 3, 4, 4)
        await gm.pick("Rook")
        await gm.type("nodef")
        assert "7 of 28 to pin" in gm.sees("grapple")

        await gm.press("enter")
        # Wrestling 13, less 4 for being Grappled.
        assert any("break free" in r and " 9 " in r for r in gm.sees("grapple").splitlines())
        loaded(campaign, 2, 3, 3, 5, 5, 5)
        await gm.pick("break free")
        await gm.type("2")
        assert campaign.state.control("thug", "rook") == 4
        await gm.press("enter")
        await gm.pick("release")
        assert campaign.state.holds == ()

        await gm.type("end")
        await gm.press("2", "down", "space", "enter")
        assert gm.log[-2:] == ["disad rook 2", "end except zoe"]

        await gm.press("f5", "enter")
        await gm.pick("Stealth")
        assert gm.who("rook")["cp"] == {"free": 2, "tied": {}}
        assert gm.who("rook")["skills"]["Stealth"] == {"points": 4, "level": 13}
        assert gm.who("zoe")["cp"]["free"] == 0
        await gm.press("end")
        assert "bought Stealth 13" in gm.sees("ledger")
    assert state_json(Campaign.open(campaign.folder).state) == state_json(campaign.state)


async def test_the_pickers_make_party_rolls_and_contests(table, seated, loaded):
    async with seated(loaded(table(), 4)) as gm:
        await gm.press("f3", "enter", "enter")
        await gm.type("per")
        rows = [row for row in gm.sees("rolls").splitlines() if "PER" in row]
        assert ["Rook" in rows[0], "success by 1" in rows[0], "failure by 2" in rows[1]] == [
            True
        ] * 3
        await gm.press("f3")
        await gm.pick("A contest")
        await gm.type("zoe", "acrob", "alley", "per")
        assert gm.log[-1] == "contest zoe Acrobatics vs thug PER"


async def test_a_line_of_the_log_can_be_fixed_rerolled_and_undone(table, seated, loaded):
    async with seated(loaded(table(), 3)) as gm:
        await gm.type("rook stealth =13")

        async def choose(action):
            await gm.press("f3")
            await gm.pick("Rook Stealth")
            await gm.pick(action)

        await choose("Fix the modifiers")
        await gm.type("+1", "y")
        assert gm.who("rook")["hashes"] == {}
        await choose("Reroll")
        await gm.type("y")
        assert "success by 4" in gm.sees("rolls")
        await choose("Undo it")
        await gm.type("y")
        assert gm.log[-1] == "undo 1.1"


async def test_any_pane_fills_the_screen(table, seated):
    async with seated(table()) as gm:
        for key, name in zip(
            ("f2", "f3", "f4", "f5"), ("party", "rolls", "grapple", "ledger"), strict=True
        ):
            await gm.press(key, key)
            assert [pane.id for pane in gm.app.page.panes if pane.display] == [name]
        await gm.press("escape")
        assert sum(pane.display for pane in gm.app.page.panes) == 4


async def test_the_mouse_picks_and_chooses(table, seated):
    async with seated(table()) as gm:
        for _ in range(2):
            await gm.pilot.click("#party", offset=(4, 2))
        assert "Daze" in gm.sees("sheet")


async def test_a_large_terminal_shows_the_sheet_of_whoever_acted(table, seated):
    async with seated(table(), size=(160, 48)) as gm:
        await gm.type("zoe per =9")
        assert "Fast-Talk" in gm.sees("sheet")


async def test_four_pcs_against_six_guards(seated, loaded):
    campaign = Campaign.open(demo_folder())
    async with seated(campaign) as gm:
        await gm.type("start", "away tolliver", "spawn 6 guard", "fight")
        fighters = [seat.who for seat in campaign.state.fight.fighters]
        assert len(fighters) == 10
        assert all(f"Guard {n}" in gm.sees("party") for n in range(1, 7))
        assert all(pc.name.split()[0] in gm.sees("party") for pc in campaign.state.pcs)

        for _ in range(20):
            turn, before = campaign.state.fight.turn, gm.keystrokes
            if turn.startswith("guard"):
                # A 9 hits, a 15 fails to defend, and the damage is whatever comes next.
                loaded(campaign, 3, 3, 3, 5, 5, 5, 2, 2)
                lost = campaign.state.characters["jorun"].lost.get("HP", 0)
                await gm.type("a j", "")
                assert gm.keystrokes - before == 5
                assert gm.log[-1] == "a j"
                assert campaign.state.characters["jorun"].lost.get("HP", 0) >= lost
                assert "Jorun" in gm.sees("rolls").splitlines()[-1]
            before = gm.keystrokes
            await gm.press("ctrl+n")
            assert (gm.keystrokes - before, campaign.state.fight.turn != turn) == (1, True)
        turn = campaign.state.fight
    assert turn.round == 3
    assert Campaign.open(campaign.folder).state.fight == turn


KEYS = [
    *("f2", "f3", "f4", "f5", "f6", "f8", "f1", "tab", "ctrl+n", "ctrl+c", "pageup", "end"),
    *("up", "down", "enter") * 5,
    *("escape", "left", "right") * 2,
    *"as1-= ",
]


@pytest.mark.parametrize(
    ("rules", "size"),
    [
        ("house", (80, 24)),
        ("gurps4e", (160, 48)),
        ("racial-average", (40, 10)),
        ("escargo", (80, 24)),
        ("yaugs", (121, 31)),
        ("house", (8, 3)),
    ],
)
async def test_random_keys_never_break_the_app_or_the_log(seated, rules, size):
    campaign, chance = Campaign.open(demo_folder(rules)), random.Random(rules)
    campaign.roller = lambda sides: chance.randint(1, sides)
    async with seated(campaign, size=size) as gm:
        for _ in range(25):
            await gm.press(*chance.choices(KEYS, k=8))
        assert gm.app.is_running
    assert Campaign.open(campaign.folder, cache=False).state == campaign.state


@pytest.mark.parametrize("width", range(150, 162, 3))
async def test_a_tall_ledger_keeps_each_count_beside_its_name(table, seated, width):
    campaign, names = table(), ["PER", "WILL", "Climbing", "First Aid", "Swimming", "DX", "HT"]
    for name in names:
        campaign.do(f"hash rook {name} +1")
    async with seated(campaign, size=(width, 48)) as gm:
        assert [name for name in names if f"{name} 1/3" not in gm.sees("ledger")] == []


async def test_the_review_names_only_the_npcs_who_will_leave(table, seated):
    async with seated(table()) as gm:
        await gm.type("spawn 2 guard", "hold guard1 rook 3", "end")
        assert "\nGuard 2 will be gone" in gm.sees("ledger").replace("│ ", "")


async def test_the_ledger_shows_all_of_what_is_left_to_flow(seated):
    async with seated(Campaign.open(demo_folder("yaugs")), size=(80, 60)) as gm:
        await gm.press("f5", "enter")
        assert re.search(r"\d+ of \d+ left to flow", gm.sees("ledger"))
        assert "…│" not in gm.sees("ledger")
