"""Four PCs against six gunmen at the keyboard, with nothing kept on paper.

Each PC shoots at 15 and each gunman at 12. A gunman has Dodge 8, 10 HP, $20 and 32 spare rounds.
"""

from pathlib import Path

import pytest

from rules.log.rolled import Rolled
from tests.rules.playing import run

SHEETS = Path(__file__).parents[2] / "warehouse"


@pytest.fixture
def warehouse(table):
    campaign = table(**{path.stem: path.read_text("utf-8") for path in SHEETS.glob("*.toml")})
    run(campaign, "start", "spawn 6 gunman", "cover gunmen -2", "fight")
    return campaign


def dice(campaign, *faces):
    """These faces, and then ones."""
    queue = list(faces)
    campaign.roller = lambda sides: queue.pop(0) if queue and sides == 6 else 1


def rolled(campaign):
    events = campaign.history.latest.entries[-1].events
    return [(x.who, x.target) for x in events if isinstance(x, Rolled)]


async def keys_for(gm, *lines):
    """Type each line, and press Enter at every question that follows. Gives the keys it took."""
    before = gm.keystrokes
    for line in lines:
        await gm.read(line)
        while gm.app.page.runner.waiting:
            await gm.press("enter")
    return gm.keystrokes - before


async def on_to(gm, who):
    while gm.app.campaign.state.turn != who:
        gm.app.campaign.do("next idle =skip")
    gm.app.page.changed()
    await gm.press("escape")


async def test_a_whole_firefight(warehouse, seated):
    def loaded(who, gun):
        return gm.who(who)["weapons"][gun]["loaded"]

    def hp(who):
        return gm.who(who)["pools"]["HP"]["current"]

    async with seated(warehouse) as gm:
        # Dana aims for a turn, and the others shoot.
        aiming = await keys_for(gm, "aim g1 20yd")
        assert "aimed 1 at Gunman 1 +4, 20yd, M4 30/30" in gm.sees("party")

        await on_to(gm, "bruno")
        dice(warehouse, 6, 6, 2)
        await keys_for(gm, "a g2 10yd x2")
        assert rolled(warehouse) == [("bruno", 15 - 4 - 2 + 4)]  # range, cover and 18 pellets

        await on_to(gm, "iris")
        dice(warehouse, 2, 3, 3, 6, 6, 3)
        assert await keys_for(gm, "a g3 7yd") <= 10
        assert (rolled(warehouse)[0], hp("gunman3")) == (("iris", 15 - 3 - 2), 10 - 4)

        # Orlo's grenade lands at the feet of two of them.
        await on_to(gm, "orlo")
        dice(warehouse, 2, 2, 3, *[5] * 8, *[6] * 30)
        await keys_for(gm, "a g4 grenade 7yd ground near g5 1yd")
        assert (hp("gunman4"), hp("gunman5")) == (10 - 40, 10 - 40 // 3)
        assert gm.who("orlo")["gear"]["Grenade"]["count"] == 1

        # A gunman fires back at the range that Iris gave, and she drops.
        await on_to(gm, "gunman3")
        warehouse.do("clear gunman3 shock")
        dice(warehouse, 2, 3, 3, 3, 3, 4)
        await gm.press(*"a iris")
        assert "7yd" in gm.app.page.line.render_line(0).text
        await gm.press("enter")
        assert "drop" in gm.sees("hint")
        await gm.type("drop", "")
        assert gm.log[-1] == "a iris 7yd"
        assert rolled(warehouse) == [("gunman3", 12 - 3), ("iris", 8 + 3)]
        assert (hp("iris"), loaded("gunman3", "Uzi")) == (10, 31)

        # The aimed burst: 15 + 4 for aim + 2 for nine shots - 6 - 2 is 13, and a 7 is four hits.
        await on_to(gm, "dana")
        assert "a aimed shot at Gunman 1, 20yd (63%)  x 9 shots (84%)" in gm.sees("hint")
        dice(warehouse, 2, 2, 3, 6, 6, 3, *[1] * 16, *[6] * 30)
        assert aiming + await keys_for(gm, "x") <= 20
        assert (hp("gunman1"), loaded("dana", "M4")) == (10 - 4 * 6, 21)

        await on_to(gm, "bruno")
        assert "re reload Shotgun" in gm.sees("hint")
        await keys_for(gm, "re")
        assert (loaded("bruno", "Shotgun"), gm.who("bruno")["gear"]["Buckshot"]["count"]) == (2, 58)

        await on_to(gm, "iris")
        dice(warehouse, 2, 3, 3, 6, 6, 3)
        assert await keys_for(gm, "a") <= 4
        assert (rolled(warehouse)[0], hp("gunman3")) == (("iris", 10), 2)

        # The rest give up. One review takes the loot of the three who fell, and clears the stage.
        await gm.type("fight end")
        assert "Loot, to the stash: $60" in gm.sees("ledger")
        await gm.press("enter")
        state = warehouse.state
        assert (state.fight, state.distances, len(state.roster)) == (None, (), 4)
        await gm.type("give iris 96 9mm from stash")
        assert gm.who("iris")["gear"]["9mm"]["count"] == 60 + 3 * 32


async def test_a_wait_is_offered_on_a_foes_turn(warehouse, seated):
    async with seated(warehouse) as gm:
        await gm.type("wait one breaks cover")
        await on_to(gm, "gunman2")
        assert "w Dana's Wait" in gm.sees("hint")
        await keys_for(gm, "w =16")
        assert gm.log[-1] == "attack dana gunman2 =16"
        assert "waiting" not in gm.sees("party")


async def test_the_roster_lists_the_maneuvers(warehouse, seated):
    async with seated(warehouse) as gm:
        await gm.press("f2")
        for choice in ("Maneuvers", "Aim at", "Gunman 2"):
            await gm.pick(choice)
        assert gm.log[-1] == "aim dana gunman2"
