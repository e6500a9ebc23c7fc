"""Modifiers that depend on the situation, less those that a trait's name already gives."""

import re

from rules.book.qualities import qualities_of
from rules.names import key
from rules.sheet.sheet import Situation, Trait
from saves.gcs.converter import Converter
from saves.gcs.features import Feature

# How GCS words each bonus that is a rule here.
_ALREADY = {
    "knockdown": "knockdown",
    "mental-stun": "mental stun",
    "ht-rolls": "all ht rolls",
    "death": "survival|death",
    "consciousness": "conscious",
    "magic-resistance": "spell",
    "healing-rolls": "recover|heal",
    "night-vision": "dark",
    "fright": "fright",
    "reaction": "^from",
    "parry": "parr",
    "block": "block",
    "dodge": "dodge",
}


def is_general(feature: Feature) -> bool:
    """A reaction from everyone is a plain bonus."""
    return feature.kind == "reaction_bonus" and key(feature.row.text("situation")) == "from-others"


def situations_of(
    converter: Converter, name: str, trait: Trait, features: list[Feature]
) -> tuple[Situation, ...]:
    known = converter.book.traits.complete(name, trait)[1]
    amounts = known.bonuses | known.per_level
    given = {key(what) for what, amount in amounts.items() if amount}
    given -= set(map(key, (*trait.bonuses, *trait.per_level)))
    ruled = [_ALREADY[n] for n in (*given, *qualities_of(name, trait).gives) if n in _ALREADY]
    found = []
    for feature in features:
        when = feature.row.text("situation")
        if feature.kind not in ("conditional_modifier", "reaction_bonus") or is_general(feature):
            continue
        if not int(feature.total) or any(re.search(words, when.lower()) for words in ruled):
            continue
        reaction = feature.kind == "reaction_bonus" and "influence" not in when.lower()
        each = (
            feature.levels is not None and feature.levels == trait.level and feature.amount % 1 == 0
        )
        found.append(
            Situation(
                when or "in some situations",
                0 if each else int(feature.total),
                int(feature.amount) if each else 0,
                ("reaction",) if reaction else (),
            )
        )
    return tuple(dict.fromkeys(found))
