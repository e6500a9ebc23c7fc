"""An explosion at the keyboard."""

from tests.rules.playing import left, npc, run, sheet

GRENADE = '[[weapons]]\nname = "Grenade"\nlevel = 14\nranged = true\ndamage = "4d cr ex"'


def fighting(table):
    campaign = table("gurps4e", ada=sheet("Ada", GRENADE, HP=50), orc=npc("Orc", HP=50))
    run(campaign, "start", "spawn 2 orc", "fight")
    return campaign


async def test_a_scatter_asks_who_is_near_until_it_is_told(table, seated):
    campaign = fighting(table)
    async with seated(campaign) as gm:
        await gm.type("attack ada orc1 grenade 20yd =11 scatter=1")
        assert "It lands 3 yards long. Who is within 8 yd? So far: Orc 1 3yd" in gm.sees("hint")
        await gm.type("orc2 1")
        assert campaign.history.latest.entries[-1].line == "fight"
        await gm.press("ctrl+u")
        await gm.type("orc2 1yd", "18")
    assert [left(campaign, who) for who in ("orc1", "orc2")] == [48, 44]


async def test_the_roster_builds_a_blast(table, seated):
    campaign = fighting(table)
    async with seated(campaign) as gm:
        await gm.press("f2", "end", "up", "up", "up", "enter", "enter")
        await gm.press("right", "right", "end")
        first = campaign.state.roster[0].id
        assert f"blast 4d cr ex {first} 1yd" in gm.sees("hint")
