"""A field for each key of a row, with what it takes and the line that sets it."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, Literal, get_args, get_origin

from msgspec import Struct
from msgspec.structs import asdict

from rules.names import listed
from rules.rulings.values import settable
from rules.sheet.inner import KEYS_ALONE
from rules.sheet.keys import alternatives, keys_of
from rules.sheet.saying import USUAL, said
from tui.app.panes.character.field import Field
from tui.app.panes.character.parts import quoted

_LABELS = {
    "sm": "Size Modifier",
    "db": "Defense Bonus",
    "min_st": "Least ST",
    "rated_st": "Rated ST",
    "all": "DR",
    "dr": "DR",
    "to": "Rolls that it bears on",
}


_GUIDES = {
    "damage": "Damage, such as sw+1 cut or 2d+2 pi.",
    "follow_up": "Damage that follows a hit, such as 2d tox.",
    "body": "A body plan, such as quadruped.",
    "ablative": "Yes, no or semi.",
    "skill": "The skill that it is used with.",
    "encumbrance": "From 0, for none, to 4, for extra-heavy. Unstated, it follows the load.",
    "shots": "What it holds when full.",
    "ammo": "The gear that reloads it.",
    "reload": "Seconds to reload it.",
    "parry": "A modifier to Parry, or no if it cannot parry.",
    "block": "A modifier to Block, or no if it cannot block.",
    "time": "Seconds to cast it.",
    "most": "The most energy that it takes: a number, magery or any.",
    "per": "The energy that buys its effect once over.",
    "duration": "Such as 1min, or instant, permanent or lasting.",
    "maintain": "The energy to keep it up: a number, same or half.",
    "heals": "HP for each point of energy.",
    "resisted": "What resists it, such as HT or Will-2.",
    "self_control": "The number for its self-control roll, such as 12.",
    "bonuses": "What it adds, such as Dodge +1, Stealth -2.",
    "talent": "The skills or groups that gain its level, with commas between.",
    "covers": "The only skills or groups with which its Parry and mastery count, or unarmed.",
    "irresistible": "Yes if no self-control roll is allowed.",
    "counted": "Yes if the sheet's numbers include it already, so that its name adds nothing.",
    "credit": "Points that count towards the level but were never paid.",
    "default": "Its default from its own base, such as -5, or no if it has none.",
    "defaults": "What else it may be rolled from, such as DX -5, Shortsword -2.",
    "default_from": "The default that it was bought up from, or none.",
    "per_die": "Damage that is added for each die.",
    "rated_st": "The ST of a bow or crossbow, which replaces its user's.",
    "resist": "The modifier of an HT roll that avoids the follow-up.",
    "projectiles": "The pellets in each shot.",
    "scope": "What a telescopic sight adds to Accuracy.",
    "full_auto": "Yes if it cannot fire single shots.",
    "bursts": "Yes if it fires in controlled bursts.",
    "under": "Yes if it lies under their gear, whose DR is added. Otherwise it is the total.",
    "to_hit": "The modifier to hit it. Unstated, it is that of the location that it is like.",
    "when": "When it holds, such as in a marsh.",
    "to": "Skills, attributes or kinds of roll. With none, they are those that `when` names.",
    "rolls": "The totals of 3d on which a random blow lands here, such as 15-16, or none.",
    "like": "The location whose rules it follows, such as arm.",
    "high": "The level from which it adds its bonus.",
    "lightens": "The percentage that it takes off the weight of its contents.",
    "used": "The uses that are gone from the one that is open.",
}


def label_of(name: str) -> str:
    return _LABELS.get(name, name if name.isupper() else name.replace("_", " ").capitalize())


def guide_to(kind: type[Struct], name: str) -> str:
    shape, kinds = settable(kind)[name], alternatives(keys_of(kind)[name])
    choices = [str(x) for one in kinds if get_origin(one) is Literal for x in get_args(one)]
    # The words of a spell's `varies` share their keys with its numbers.
    if name in _GUIDES and kind.__name__ != KEYS_ALONE:
        return _GUIDES[name]
    if shape == "amounts":
        return "Names with numbers, such as Dodge +1, Stealth -2."
    if shape == "names":
        return "Names, with commas between."
    if choices or kinds == [bool]:
        return f"One of {listed(choices, most=12)}." if choices else "Yes or no."
    return "Any text." if shape == "text" else "A name." if str in kinds else "A number."


def _keyed_line(start: str, kind: type[Struct], name: str, typed: str) -> str:
    """`usual`, or text that has been rubbed out, puts the key back to its usual value."""
    textual = settable(kind)[name] != "one" or str in alternatives(keys_of(kind)[name])
    if typed.lower() in ("", USUAL):
        return f"{start} {name} " + ('""' if name == "notes" else USUAL)
    bare = name == "damage" or not (textual or " " in typed)
    return f"{start} {name} {typed if bare else quoted(typed)}"


def row_fields(start: str, row: Struct, but: tuple[str, ...] = ()) -> Iterator[Field]:
    return key_fields(start, type(row), asdict(row), but)


def key_fields(
    start: str, kind: type[Struct], values: Mapping[str, Any], but: tuple[str, ...] = ()
) -> Iterator[Field]:
    for name in settable(kind):
        if name not in but:
            value = values.get(name)
            # A body may be a table of its own locations, which has a field of its own.
            own_table = isinstance(value, dict) and settable(kind)[name] != "amounts"
            shown = "" if value is None or own_table else said(value)
            label = label_of(name)
            guide = guide_to(kind, name) + (
                "" if name in ("name", "notes", "when") else f" `{USUAL}` puts it back."
            )
            yield Field(label, shown, partial(_keyed_line, start, kind, name), guide)


def typed_after(start: str, end: str = "") -> Callable[[str], str]:
    return lambda typed: f"{start} {typed} {end}".strip()


def removal(start: str, name: str) -> Field:
    return Field(f"Remove {name}", "", lambda _: f"{start} none")
