"""Gear from the panes: the offer to reload, the loot, the stash and the sheet."""

from tests.rules.playing import npc, run, sheet
from tests.rules.test_ammunition import GUN


def shooters(table):
    foe = npc("Foe", top='money = 9\ngear = ["Ruby"]')
    return table("gurps4e", ann=sheet("Ann", GUN.format(""), top="money = 20", DX=14), foe=foe)


async def test_a_reload_is_offered_and_the_loot_is_handed_out(table, seated):
    campaign = shooters(table)
    run(campaign, "start", "spawn 1 foe", "fight", "attack ann foe1 gun 2yd shots 3 =15")
    async with seated(campaign) as gm:
        await gm.press("escape")
        assert "Gun 2/5" in gm.sees("party") and "re reload Gun" in gm.sees("hint")
        await gm.type("re", "condition foe1 dead", "fight end")
        assert "Loot, to the stash: $9, Ruby" in gm.sees()
        await gm.press("enter", "f5")
        assert "$20" in gm.sees("ledger")
        for step in ("Stash", "Ruby", "Give it to Ann"):
            await gm.pick(step)
        assert list(gm.who("ann")["gear"]) == ["Round", "Ruby"]
        assert gm.who("ann")["weapons"]["Gun"]["loaded"] == 5


async def test_gear_is_changed_from_the_sheet(table, seated):
    async with seated(shooters(table)) as gm:
        await gm.type("sheet ann", "round", "count", "4")
        await gm.press(*"stow", "enter")
        assert gm.who("ann")["gear"]["Round"] == {"count": 4, "stowed": True}
