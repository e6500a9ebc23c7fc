"""A GCS spell's free text is read where it is plain, and kept for asking where it is not."""

import pytest

from rules.schema import written
from tests.saves.gcs.building import Imported, gcs, trait


def spell(**row):
    data = gcs(spells=[{"id": "p", "name": "Zap", "difficulty": "iq/h", "points": 1} | row])
    return Imported(data).sheet.spells[row.get("name", "Zap")]


@pytest.mark.parametrize(
    ("row", "facts"),
    [
        ({"casting_cost": "3#"}, {"cost": 3, "notes": "see the book for exceptions to its cost"}),
        (
            {"casting_cost": "4 per gal #", "duration": "1 min#"},
            {
                "varies": {"cost": "4 per gal"},
                "duration": "1 min",
                "notes": "see the book for exceptions to its cost and duration",
            },
        ),
        ({"casting_cost": "1 to 3"}, {"cost": 1, "most": 3}),
        ({"casting_cost": "2-2xMagery"}, {"cost": 2, "most": "magery"}),
        (
            {"casting_cost": "1/10", "spell_class": "Area"},
            {"cost": 1, "radius": 10, "kind": "area"},
        ),
        ({"maintenance_cost": "Half"}, {"maintain": "half"}),
        ({"maintenance_cost": "-"}, {}),
        ({"casting_time": "2 Hours"}, {"time": 7200}),
        ({"casting_time": "min=cost"}, {"time": 60, "time_each": True}),
        ({"duration": "2d days"}, {"duration": "2d days"}),
        ({"duration": "Until dawn"}, {"duration": "lasting", "notes": "duration Until dawn"}),
        ({"resist": "Will-2"}, {"resisted": "WILL-2"}),
        ({"resist": "HT or DX"}, {"notes": "resisted by HT or DX"}),
    ],
)
def test_what_is_plain_is_read(row, facts):
    assert written(spell(**row)) == {"points": 1} | facts


@pytest.mark.parametrize(
    ("field", "what", "text"),
    [
        *(("casting_cost", "cost", x) for x in ("1/10", "1 or 3", "2/4/6", "1-3xMagery", "5-2")),
        ("maintenance_cost", "maintain", "1/ min"),
        *(("casting_time", "time", x) for x in ("1-3 sec", "1 sec/lb", "2", "-", "99 hours")),
        *(("duration", "duration", x) for x in ("Up to 8 hrs", "1 min or until free", "0 sec")),
    ],
)
def test_the_rest_is_kept_in_words(field, what, text):
    assert written(spell(**{field: text})) == {"points": 1, "varies": {what: text}}


def test_a_missile_gets_its_dice_and_keeps_its_weapon():
    weapon = {"id": "W", "damage": {"type": "burn ex/2 points", "base": "1d-1"}, "range": "25/50"}
    row = {"id": "p", "name": "Boom", "points": 1, "spell_class": "Missile", "weapons": [weapon]}
    imported = Imported(gcs(spells=[row | {"casting_cost": "2-2xMagery"}]))
    boom = imported.sheet.spells["Boom"]
    assert (boom.damage, boom.per, boom.max_range) == ("1d-1 burn ex", 2, 50)
    assert [weapon.name for weapon in imported.sheet.weapons] == ["Boom"]
    assert "grows" not in imported.report


def test_prerequisites_become_phrases():
    def rule(compare, qualifier):
        return {"compare": compare, "qualifier": qualifier}

    magery = {"type": "trait_prereq", "has": True, "name": rule("is", "magery")}
    known = {"type": "spell_prereq", "has": True, "sub_type": "name"}
    air = {"sub_type": "college", "qualifier": rule("contains", "air")}
    either = [
        magery | {"level": rule("at_least", 2)},
        {"all": True, "prereqs": [known | air | {"quantity": rule("at_least", 4)}, magery]},
    ]
    needs = [known | {"qualifier": rule("is", "shape air")}, {"prereqs": either}, {"type": "x"}]
    line = spell(prereqs={"all": True, "prereqs": needs})
    assert line.needs == ("Shape Air", "Magery 2 or 4 Air spells + Magery")
    assert "not all of its prerequisites" in line.notes


def test_a_reserve_that_is_only_a_trait_becomes_a_pool():
    reserve = trait("Energy Reserve (Magic)", 0, can_level=True, levels=3, points_per_level=3)
    assert Imported(gcs(traits=[reserve])).who.pools["ER"] == 3
