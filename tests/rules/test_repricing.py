"""Sheets and purchases that were made at format 1's prices."""

from decimal import Decimal

import msgspec
import pytest

from rules.character import budget, repricing
from rules.character.profile import profile_of
from rules.errors import Refusal
from rules.log.upgrade import upgrade
from rules.play.command import carry_out
from rules.points.spending import Spend
from rules.sheet.build import Gain
from tests.rules.built import built, level, seated

FORMAT_1 = "settings = { advanced_sciences = false, partial_flow = false }"


def test_the_earlier_rules_can_be_kept():
    sheet = 'skills = { Physics.level = 3, "Melee Weapons".level = 1, Axe.level = 1 }'
    who = built("yaugs", f"budget = 80\n{sheet}", FORMAT_1)
    assert budget.warnings(who) == repricing.corrections(who) == []
    play = seated(who, 10)
    carry_out(Spend("ada", "Blades", None), play)
    assert play.events[-1].cost == 10


def test_a_changed_total_is_told_with_each_reason():
    sheet = 'budget = 80\nskills = { Physics.level = 3, "Melee Weapons".level = 1, Axe.level = 1 }'
    over, sciences, flow = budget.warnings(built("yaugs", sheet))
    assert over.startswith("105 points of 80")
    assert "from 80 to 110 points, because the skills under Science" in sciences
    assert "from 110 to 105 points, because flow" in flow
    assert "partial_flow = false" in flow


def test_a_sheet_that_fits_todays_prices_is_told_nothing():
    who = built("yaugs", "budget = 90\nskills.Physics.level = 3")
    assert budget.warnings(who) == repricing.corrections(who) == []


def test_a_sheet_that_only_the_new_price_breaks_still_opens():
    who = built(
        "yaugs", 'kind = "npc"\n[skills]\nPhysics = 30\nTechnology = 45\n"Starship Gunnery" = 25'
    )
    unmet, why = budget.warnings(who)
    assert "its prerequisite is Physics at level 2, and Ada has 1" in unmet
    assert why.startswith("Physics goes from 2 to 1, because")


def test_a_purchase_must_meet_the_new_price():
    play = seated(built("yaugs", "skills = { Physics = 30, Technology = 45 }"), 25)
    with pytest.raises(Refusal, match="prerequisite is Physics"):
        carry_out(Spend("ada", "Starship Gunnery", None), play)


def test_flow_drawn_in_play_is_not_taken_back_by_the_starting_sheet():
    # In whole levels, Axe and Blades took 10 each of the 30, and Flail was bought with the rest.
    who = built("yaugs", 'skills = { "Melee Weapons".level = 2, Axe.level = 2, Blades.level = 2 }')
    who = profile_of(who.book, who.build.gaining(Gain("skill", "Flail", credit=Decimal(10))))
    system = who.book.system
    assert (level(who, "Flail"), system.faults(who), system.doubts(who)) == (3, [], [])
    assert system.remark(who, who.skill("Melee Weapons")) == "0 of 30 left to flow"


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        ('"Hobby Skill" = 1', "Hobby Skill goes from 9 to 11, because"),
        ('A = { base = "DX", points = 2, abilities = { strike = 3, parry = 3, damage_bonus = 3 } }',
         "A goes from 9 to 10, because a combination"),
    ],
)  # fmt: skip
def test_a_changed_level_is_told(lines, told):
    (found,) = repricing.corrections(built("escargo", f"[skills]\n{lines}"))
    assert found.startswith(told)


def test_a_level_bought_at_the_old_price_is_kept():
    bought = {"kind": "bought", "gain": {"section": "skill", "name": "Physics", "points": 40}}
    upgrade([bought], 1)
    who = built("yaugs", "skills.Physics.level = 3")
    who = profile_of(who.book, who.build.gaining(msgspec.convert(bought["gain"], Gain)))
    assert level(who, "Physics") == 4
    assert who.book.system.offer(who, who.skill("Physics"), None).cost == 75
