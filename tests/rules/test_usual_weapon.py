"""The weapon of someone who has not attacked yet, when the line names none."""

import pytest

from rules.errors import Refusal
from rules.fights.events import Attacked
from tests.rules.playing import of, run
from tui.app.pages.offers import meant

BUCKLER = '{ name = "Buckler", skill = "Shield (Buckler)", damage = "2d cr", db = 1 }'
STAFF = '{ name = "Oak Staff", skill = "Staff", damage = "1d cr" }'
KNIFE = '{ name = "Knife", skill = "Knife", damage = "1d-3 imp" }'
GRENADE = '{ name = "Grenade", skill = "Throwing", damage = "4d cr ex", thrown = true }'
ROPE = 'gear = [{ name = "Rope" }]'


def duel(table, top, *weapons):
    skills = '[skills]\n"Shield (Buckler)" = 8\nStaff = 1\nThrowing = 4'
    sheet = f'name = "Wiz"\n{top}\nweapons = [{", ".join(weapons)}]\n{skills}'
    campaign = table("gurps4e", wiz=sheet, orc='name = "Orc"\nkind = "npc"\nattributes.SPEED = 1')
    run(campaign, "start", "fight wiz orc")
    return campaign


def used(campaign, line):
    return of(campaign.do(f"{line} =16"), Attacked)[0].weapon


@pytest.mark.parametrize(
    ("top", "weapons", "wanted"),
    [
        (ROPE, (BUCKLER, GRENADE, KNIFE, STAFF), "Oak Staff"),
        (ROPE, (BUCKLER, KNIFE), "Knife"),
        (ROPE, (GRENADE, BUCKLER), "Buckler"),
        ('kind = "npc"', (BUCKLER, STAFF), "Oak Staff"),
    ],
)
def test_it_is_a_real_weapon_if_there_is_one(table, top, weapons, wanted):
    assert used(duel(table, top, *weapons), "attack wiz orc") == wanted


def test_a_sheet_of_format_1_keeps_its_first_and_the_offer_names_a_better(table):
    campaign = duel(table, "", BUCKLER, STAFF)
    offered = meant(campaign.state, "a")
    assert used(campaign, "attack wiz orc") == "Buckler"
    assert used(campaign, offered) == "Oak Staff"


def test_a_grenade_is_made_a_weapon_by_following_the_refusals(table):
    campaign = duel(table, "", STAFF)
    campaign.do("give wiz 2 grenades")
    with pytest.raises(Refusal, match="attack A B grenade"):
        campaign.do("throw wiz grenade orc")
    with pytest.raises(Refusal, match='set wiz weapon "Grenades" skill SKILL damage DAMAGE'):
        campaign.do("attack wiz orc grenade 10yd")
    campaign.do('set wiz weapon "Grenades" skill throwing damage 4d [2d] cr ex thrown yes')
    assert str(campaign.state.profile("wiz").weapons[-1].damage) == "4d [2d] cr ex"
    campaign.do("attack wiz orc grenade 2yd =9")
    assert campaign.state.profile("wiz").items["grenades"].count == 1
