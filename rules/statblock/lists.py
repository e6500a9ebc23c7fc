"""The items of a list of traits, skills or spells."""

import re
from decimal import Decimal

from msgspec import Struct

from rules import limits
from rules.names import key, tidy
from rules.sheet.sheet import Trait
from rules.statblock.text import COST, STOP, masked, split, trimmed

_ATTRIBUTE = r"ST|DX|IQ|HT|Will|Per"
_DIFFICULTY = r"VH|E|A|H|WC"
# `(A) DX+1`, `(DX/A)` and `IQ/H`, which say how a level was come by.
_PRICING = re.compile(
    rf" ?\((?:(?P<base>{_ATTRIBUTE})/)?(?:{_DIFFICULTY})\)"
    rf"| \(?(?P<relative>{_ATTRIBUTE})(?:/(?:{_DIFFICULTY})\b|[-+]\d\d?(?=.*\d)|(?= ?\[))\)?"
)
_SKILL = re.compile(
    r"(?P<name>[^\W\d_].*?)(?: ?[-:.=@] ?| )(?:(?P<level>\d\d?)|\((?P<bracketed>\d\d?)\))[*†‡]*"
    r"(?: (?P<notes>\(.*\)))?"
)
_CONTROL = re.compile(r"(?<=\()(?:(?:CR|SC):? ?)?(6|9|12|15)(?: or less)?(?:[;,] ?|(?=\)))")
# Their number says how often they come up, or how many they are.
_NO_CONTROL = re.compile(r"(?i)(?:duty|enem|all[yi]|contact|patron|dependent|reputation|extra)")
_LEVEL = re.compile(r"(?P<family>[^()]*[^\W\d]) \+?(?P<level>\d{1,3})(?P<kinds> \(.*\))?")
_ARMOUR = re.compile(r"(?:DR|Damage Resistance):? (?P<level>\d{1,4})(?![\d/]) ?(?P<kinds>.*)")
_SOMETIMES = re.compile(r"\b(?:vs|versus|against|not|except|only)\b", re.IGNORECASE)
# How lists of monsters shorten some traits.
_IN_FULL = {"unnatural": "Fragile (Unnatural)", "brittle": "Fragile (Brittle)"}
_LONGEST_NAME = 6


class Listed(Struct, frozen=True):
    """A skill or spell. `base` is the attribute that the block rests it on, if it says."""

    name: str
    level: int
    base: str
    notes: str
    text: str


def items(text: str) -> list[str]:
    """Commas part the items only where semicolons do not."""
    separator = ";" if ";" in masked(text) else ","
    found = split(text, rf"{separator}|{STOP}|(?<=\]) (?=[A-Z])")
    return [item.removeprefix("and ") for item in found if key(item) not in ("none", "n-a")]


def skill_items(text: str) -> list[str]:
    found = split(text, rf"[;,]|{STOP}|(?:(?<=-\d)|(?<=-\d\d)) (?=[A-Z])")
    return [item for item in found if key(item) not in ("none", "n-a")]


def read_skill(item: str) -> Listed | None:
    bases = (one["base"] or one["relative"] for one in _PRICING.finditer(item))
    base = next(filter(None, bases), "")
    text = COST.sub("", _PRICING.sub("", item))
    text = re.sub(r"/ ?TL ?\d{0,2}\^?(?=[- (])|[†‡]|^(?:and|or|one of) ", "", text)
    if not (found := _SKILL.fullmatch(tidy(text))):
        return None
    name = trimmed(found["name"])
    words = masked(name).split()
    if len(words) > _LONGEST_NAME or re.search(rf"\b(?:{_ATTRIBUTE})$|\d", masked(name)):
        return None
    level, notes = int(found["level"] or found["bracketed"]), (found["notes"] or "")[1:-1]
    return Listed(name, level, base, notes, item) if len(name) <= limits.NAME_LENGTH else None


def read_trait(item: str) -> tuple[str, Trait] | None:
    """Its kinds stay in its name, where the rules look for them."""
    costs = COST.findall(item)
    points = Decimal(costs[0]) if len(costs) == 1 else None
    name = trimmed(COST.sub("", item) if len(costs) == 1 else item).rstrip("*†‡")
    control = level = None
    if (found := _CONTROL.search(name)) and not _NO_CONTROL.match(name):
        control = int(found[1])
        name = tidy((name[: found.start()] + name[found.end() :]).replace("()", ""))
    notes = ""
    if found := _ARMOUR.fullmatch(name):
        kinds = found["kinds"].removeprefix("(").removesuffix(")")
        name, level = "Damage Resistance" + (f" ({kinds})" if kinds else ""), int(found["level"])
        notes = "limited" if _SOMETIMES.search(kinds) else ""
    elif found := _LEVEL.fullmatch(name):
        name, level = found["family"] + (found["kinds"] or ""), int(found["level"])
    if not key(name) or len(name) > limits.NAME_LENGTH or len(masked(name).split()) > 12:
        return None
    # Strength for one use is in that attack's damage, and must not add to the rest.
    narrow = bool(re.match(r"(?:Striking|Lifting) ST .*\b[Oo]nly\b", name))
    trait = Trait(points, level, control, notes=notes, counted=narrow)
    return _IN_FULL.get(key(name), name), trait
