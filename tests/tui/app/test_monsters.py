"""GCS's sample monsters, fought at the keyboard. Each wound is worked out beside it."""

import re

import pytest

from rules.book.ruleset import RULESETS
from saves.importing import import_file
from tests.rules.playing import left, run, sheet
from tests.saves.gcs.building import SHARED

MONSTERS = SHARED.parent / "monsters"
# The file, its Size Modifier, a blow and its injury.
BLOWS = [
    ("flaming-skull", -5, "10 cut", 2),  # Diffuse
    ("giant-viper", 0, "6 cut", 7),  # (6 - 1) x 1.5
    ("large-fire-dragon", 5, "20 cut", 16),  # (20 - 9) x 1.5
    ("large-fire-dragon", 5, "20 burn", 2),  # 9 more DR against fire
    ("ogre", 1, "10 imp", 14),  # (10 - 3) x 2
    ("orc-warrior", 0, "7 cut", 7),  # (7 - 2) x 1.5
    ("skeleton", 0, "8 imp", 6),  # Unliving: (8 - 2) x 1
    ("skeleton", 0, "6 cr", 8),  # Vulnerability: (6 - 2) x 2
    ("stone-golem", 1, "14 imp @vitals", 5),  # Homogenous: (14 - 4) / 2
    ("troll", 1, "10 cr @skull", 8),  # No Brain: (10 - 2) x 1
]

pytestmark = pytest.mark.skipif(not MONSTERS.is_dir(), reason="../shared/gcs is absent")


def facing(table, rules, file, damage="1d cr"):
    weapon = f'[[weapons]]\nname = "Relic"\nlevel = 14\ndamage = "{damage}"'
    campaign = table(rules, ada=sheet("Ada", weapon))
    who = import_file(campaign, MONSTERS / f"{file}.gcs", npc=True).who
    run(campaign, "start", f"enter {who}")
    # Threes pass every check that a wound calls for.
    campaign.roller = lambda sides: 3
    return campaign, who


@pytest.mark.parametrize(("file", "size", "blow", "injury"), BLOWS)
async def test_it_is_hit_by_its_size_and_wounded_by_its_kind(
    table, seated, file, size, blow, injury
):
    rolled, kind, *place = blow.split()
    campaign, who = facing(table, "gurps4e", file, f"4d {kind}")
    whole = left(campaign, who)
    aim = {"@vitals": -3, "@skull": -7}.get("".join(place), 0)
    async with seated(campaign) as gm:
        await gm.type(" ".join([f"attack ada {who} relic", *place, f"nodef =7 =!{rolled}"]))
        assert re.search(rf"(at|Relic) {14 + size + aim} +7  hits", gm.sees("rolls"))
    assert whole - left(campaign, who) == injury


@pytest.mark.parametrize("rules", sorted(set(RULESETS) - {"gurps4e"}))
@pytest.mark.parametrize(("file", "size", "blow", "injury"), [BLOWS[0], *BLOWS[-3:]])
def test_the_wound_is_the_same_under_any_rules(table, rules, file, size, blow, injury):
    campaign, who = facing(table, rules, file)
    whole = left(campaign, who)
    campaign.do(f"hit {who} {blow}")
    assert whole - left(campaign, who) == injury
