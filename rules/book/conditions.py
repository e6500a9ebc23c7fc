"""Conditions and stances by name. The log says who has one; this says what it does."""

from collections.abc import Mapping

import msgspec
from msgspec import Struct

from rules.names import key
from rules.schema import packaged
from rules.sheet.effect import Effect, effect


class Condition(Struct, frozen=True, forbid_unknown_fields=True):
    alters: dict[str, int] = {}
    label: str = ""
    down: bool = False
    stance: bool = False


KNOWN = msgspec.convert(packaged("conditions"), dict[str, Condition])
DEAD, MORTAL, UNCONSCIOUS = "dead", "mortally wounded", "unconscious"
STUNNED, MENTALLY_STUNNED, DISARMED = "stunned", "mentally stunned", "disarmed"
ALL_OUT_ATTACK, ALL_OUT_DEFENCE = "all-out attack", "all-out defence"
DOUBLE_DEFENCE, MOVE_AND_ATTACK = "double defence", "move and attack"
# The stance of one who has used their coming turn already, in a `gang`.
ACTED = "acted"
AIM, EVALUATE, FEINT = "aim", "evaluate", "feint"
WAIT, READY, CONCENTRATE = "wait", "ready", "concentrate"
BRACED, COVER = "braced", "cover"
# What a feint lowers, the rolls that cover lowers, and the DR that it gives.
FOE_DEFENCES, SHOT_AT, COVER_DR = "foe-defences", "shot-at", "cover-dr"
SHOCK = "shock"
# What a critical hit or miss can cost someone their next turn by.
LOSES_TURN, UNREADY = "dazed", "unready"
# The rolls that shock lowers, those that a hold does, and blows struck hand to hand.
SHAKEN, BODILY, MELEE = "shaken-rolls", "bodily-rolls", "melee-attacks"
# The rolls that are made with the arms, and those made with the legs.
ARMS, LEGS = "with-arms", "with-legs"
DOWN = tuple(name for name, row in KNOWN.items() if row.down)


def condition_effects(own: Mapping[str, Mapping[str, int]]) -> dict[str, Effect]:
    """By key. A campaign's `own` conditions replace the known ones of their name."""
    rows = KNOWN | {name: Condition(dict(alters)) for name, alters in own.items()}
    return {
        key(name): effect(row.label or name, "condition", row.alters) for name, row in rows.items()
    }
