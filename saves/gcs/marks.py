"""What a weapon's words say of its damage: whether DR stops it, knockback, and what follows."""

import re
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from rules.dice import DAMAGE_TYPES, IGNORES_DR, Damage, read_damage
from rules.errors import Refusal
from saves.gcs.converter import title
from saves.gcs.node import Node, modifiers_of

_IGNORES = re.compile(
    r"(?<!not )(?<!n't )\bignor(?:es?|ing) (?:all |any )?(?:dr|armou?r)\b|\bdr has no effect"
    r"|irresistible attack|^malediction|\((?:inf|∞)\)"
)
_DIVISOR = re.compile(r"^armou?r divisor\W{0,3}(\d{1,3}(?:\.\d)?)", re.ASCII)
_NO_WOUNDING = re.compile(r"\bnw\b|\bno wounding")
_FOLLOWS = re.compile(r"follow[- ]?up")
_FOLLOW_UP = re.compile(
    r"follow[- ]?up\W{0,4}(\d{1,3}(?:d(?:[+-]\d{1,3})?)?(?:\([\d.]{1,4}\))?) ?([a-z]+[+-]{0,2})",
    re.ASCII,
)
_RESIST = re.compile(
    r"\bht ?([+-] ?\d{1,2})? (?:roll )?to (?:resist|avoid)|resisted by ht([+-]\d{1,2})?"
)
_OTHER_TYPES = {"fp": "fat", "poison": "tox", "fire": "burn", "acid": "cor"}


class FollowUp(Struct, frozen=True):
    damage: str = ""
    resist: int | None = None


def words_on(owner: Node, row: Node) -> list[str]:
    """All that is said of a weapon, in lower case. An item's notes may be about anything."""
    said = [row.table("damage").text("type"), row.prose("usage_notes")]
    said += [] if owner.has("description") else [owner.notes]
    said += [f"{title(modifier)} {modifier.notes}" for modifier in modifiers_of(owner)]
    return [text.lower().replace("’", "'") for text in said]


def wounds(owner: Node, row: Node) -> bool:
    return not any(map(_NO_WOUNDING.search, words_on(owner, row)))


def marked(damage: Damage, owner: Node, row: Node) -> Damage:
    said = words_on(owner, row)
    every = "; ".join(said)
    if any(map(_IGNORES.search, said)):
        damage = replace(damage, divisor=IGNORES_DR)
    elif damage.divisor == 1 and (found := next(filter(None, map(_DIVISOR.match, said)), None)):
        damage = replace(damage, divisor=Fraction(found[1]) or Fraction(1))
    if re.search(r"\bnkb\b|\bno (?:blunt trauma or )?knockback", every):
        damage = replace(damage, knockback=0)
    elif re.search(r"\bdkb\b|\bdouble knockback", every):
        damage = replace(damage, knockback=2)
    explodes = re.search(r"\bexp?\b", said[0]) or any(t.startswith("explosi") for t in said)
    return replace(damage, explosive=bool(explodes))


def follow_up(owner: Node, row: Node) -> FollowUp | None:
    """None if nothing follows. One with no damage is for the GM to apply."""
    said = [text for text in words_on(owner, row) if _FOLLOWS.search(text)]
    harm = row.table("damage")
    # Some sheets keep a venom in the field for fragments.
    spare = f"follow-up {harm.text('fragmentation')} {harm.text('fragmentation_type')}".lower()
    for text in (*said, spare) if said else ():
        if found := _FOLLOW_UP.search(text):
            try:
                damage = read_damage(f"{found[1]} {_OTHER_TYPES.get(found[2], found[2])}")
            except Refusal:
                continue
            if damage.type in DAMAGE_TYPES and len(found[2]) > 1:
                resistible = (t for t in words_on(owner, row) if t.startswith("resistible"))
                return FollowUp(
                    str(damage), resistance(" ".join([text[found.end() :], *resistible]))
                )
    return FollowUp() if said else None


def resistance(text: str) -> int | None:
    found = _RESIST.search(text)
    return int((found[1] or found[2] or "0").replace(" ", "")) if found else None


def carrier_words(owner: Node, row: Node) -> str | None:
    """For a weapon that is itself a follow-up, whatever is said of the attack that it follows."""
    usage, notes = row.text("usage").lower(), row.prose("usage_notes").lower()
    named = [usage] if _FOLLOWS.search(usage) else []
    named += re.findall(r"^follow[- ]?up (?:to|on) ([^.;]*)", notes)
    if len(owner.rows("weapons")) == 1 and not row.table("damage").has("st"):
        said = (title(modifier).lower() for modifier in modifiers_of(owner))
        named += [text for text in said if re.match(r"follow[- ]?up\W+[a-z]", text)]
    return _FOLLOWS.sub(" ", " ".join(named)) if named else None
