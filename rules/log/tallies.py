"""The counts that healing, fatigue and sleep go by, and how they follow the pools."""

from collections.abc import Mapping

from msgspec.structs import replace

from rules.log.state import Character

# The FP that are missing because of spells, and for want of sleep.
SPELL_FP, SLEEP_FP = "spell FP", "sleep FP"
# 1 when someone Very Fit has lost half a point.
HALF_FP = "half FP"
# What has been done for their present wounds: the HP that bandages gave, First Aid, and surgery.
BANDAGED, AIDED, STABLE = "bandaged", "aided", "stable"
# The HP that are missing because of wounds that their Regeneration does not heal.
SCARRED = "scarred"
# Their successes running against bleeding.
CLOTTING = "clotting"
# In seconds: how much of their waking day is used, since they last slept, and that sleep's length.
AWAKE, UP, SLEPT = "awake", "up", "slept"
# Before a pool's name: the seconds that they have put towards its next point.
TOWARDS = "towards "


def tallied(character: Character, counts: Mapping[str, int]) -> dict[str, int]:
    return {name: n for name, n in {**character.tallies, **counts}.items() if n > 0}


def following(old: Character, new: Character) -> Character:
    """`new` has other pools than `old`, by whatever means. A fresh wound wants fresh care."""
    hurt, tired = new.lost.get("HP", 0), new.lost.get("FP", 0)
    if not hurt and any(x.until == "healed" for x in new.effects):
        new = replace(new, effects=tuple(x for x in new.effects if x.until != "healed"))
    if not new.tallies:
        return new
    sleep = min(tired, new.tallies.get(SLEEP_FP, 0))
    counts = {SLEEP_FP: sleep, SPELL_FP: min(tired - sleep, new.tallies.get(SPELL_FP, 0))}
    counts[SCARRED] = min(hurt, new.tallies.get(SCARRED, 0))
    counts |= {TOWARDS + pool: 0 for pool in old.lost if pool not in new.lost}
    if not hurt or hurt > old.lost.get("HP", 0):
        counts |= {BANDAGED: 0, AIDED: 0, STABLE: 0}
    return replace(new, tallies=tallied(new, counts))
