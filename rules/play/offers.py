"""Modifiers that depend on the situation. They are offered on a roll, and never assumed."""

import re
from collections.abc import Collection, Iterable

from msgspec import Struct

from rules.character.profile import Profile
from rules.character.traits import situations
from rules.names import family_of, key, words_of
from rules.sheet.effect import Modifier
from rules.sheet.sheet import Situation, Trait

REACTION = "reaction"
_MOST = 3
# Kinds of roll whose names turn up in sentences about something else.
_TOO_WIDE = ("all", "actions", "attacks", "checks", "unarmed", "resists", "spells")
_INFLUENCE = ("diplomacy", "fast-talk", "intimidation", "savoir-faire", "sex-appeal", "streetwise")
# Other ways in which a situation names a roll.
_SPOKEN = {
    "influence": _INFLUENCE, "sight": ("vision",), "hide": ("stealth",), "notice": ("per",),
    "perception": ("per",), "resist-torture": ("will",), "reactions": (REACTION,),
    "disease": ("ht",), "diseases": ("ht",), "poison": ("ht",), "seasickness": ("ht",),
    "ranged-attacks": ("ranged-combat",),
}  # fmt: skip
# What begins a situation that bears on someone else's roll.
_OTHERS = re.compile(r"\b(others?|attackers|foes|opponents)\b", re.IGNORECASE)
# In lower case these are not attributes; nor is a skill that is resisted or detected their own.
_NOT_A_ROLL = re.compile(r"\b(will|in|per)\b|\b(resist|detect) [A-Z][\w-]*")


class Offer(Struct, frozen=True):
    value: int
    label: str
    when: str

    def __str__(self) -> str:
        """As it would be typed. Quotes keep its words from being read as keywords."""
        return f'{self.value:+} "{self.label}"'

    @property
    def told(self) -> str:
        when = self.when if len(self.when) <= 60 else f"{self.when[:59].rstrip()}…"
        return f"{self.value:+} {self.label} {when}"


def _bears(situation: Situation, targets: Collection[str]) -> bool:
    if situation.to:
        return any(key(target) in targets for target in situation.to)
    words = words_of(situation.when)
    if words[:1] == ("from",):
        return REACTION in targets
    if _OTHERS.search(" ".join(words[:3])):
        return False
    text = f"-{key(_NOT_A_ROLL.sub(' ', situation.when))}-"
    spoken = (name for phrase, names in _SPOKEN.items() if f"-{phrase}-" in text for name in names)
    named = (name for name in targets if name not in _TOO_WIDE)
    return any(f"-{name}-" in text for name in named) or any(name in targets for name in spoken)


def offers(
    who: Profile, targets: Collection[str], counted: Iterable[Modifier] = ()
) -> tuple[Offer, ...]:
    """`targets` are the roll's keys. A trait that is among the `counted` is not offered again."""
    taken, found = {key(modifier.label) for modifier in counted}, []
    gear = {one.name: Trait(situations=one.situations) for one in who.worn if one.situations}
    for name, trait in (gear | who.sheet.traits).items():
        label = (family_of(name)[0].rstrip("0123456789 ") or name).replace('"', "")
        if (own := situations(name, trait)) and taken.isdisjoint((key(name), key(label))):
            values = ((s.bonus + s.per_level * trait.levels, s) for s in own if _bears(s, targets))
            found += [Offer(value, label, one.when) for value, one in values if value]
    return tuple(dict.fromkeys(found))[:_MOST]
