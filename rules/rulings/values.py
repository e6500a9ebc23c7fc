"""The keys that `set` takes, and their values as they are typed on a line."""

import re
from collections.abc import Collection
from decimal import Decimal
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from msgspec import Struct

from rules.amounts import plain, read_points
from rules.dice import read_damage
from rules.errors import Refusal
from rules.language.tail import expect
from rules.language.words import Words
from rules.rolls.reading import notation
from rules.sheet.keys import keys_of
from rules.sheet.sheet import Sheet

# One value; a list of names; or names that each have a number.
Shape = Literal["text", "one", "names", "amounts"]

# The value that puts a key back to what it is when a file leaves it out.
USUAL = "usual"
YES_OR_NO = {"true": True, "yes": True, "false": False, "no": False}
# Whether someone is a PC is settled by their file, and attributes and money have their own verbs.
_NOT_OF_A_SHEET = ("kind", "attributes", "money")
_COMMAS = re.compile(r",(?![^()]*\))")


def alternatives(holds: Any) -> list[Any]:
    either = get_origin(holds) in (Union, UnionType)
    return [x for x in get_args(holds) if x is not type(None)] if either else [holds]


def _is_table(holds: Any) -> bool:
    return get_origin(holds) in (dict, tuple) or (
        isinstance(holds, type) and issubclass(holds, Struct)
    )


def _shape(holds: Any) -> Shape | None:
    if holds is str:
        return "text"
    kinds = alternatives(holds)
    if not all(map(_is_table, kinds)):
        return "one"
    origin, inner = get_origin(kinds[0]), get_args(kinds[0])
    if origin is tuple and not _is_table(inner[0]):
        return "names"
    if origin is dict and not _is_table(inner[1]) and inner[1] not in (Any, str):
        return "amounts"
    return None


@cache
def settable(kind: type[Struct]) -> dict[str, Shape]:
    """The keys of a sheet, or of one of its rows, whose values fit on a line."""
    barred = _NOT_OF_A_SHEET if kind is Sheet else ()
    shapes = {name: _shape(holds) for name, holds in keys_of(kind).items() if name not in barred}
    return {name: shape for name, shape in shapes.items() if shape}


def said(value: object) -> str:
    """A value as it would be typed."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Decimal):
        return str(plain(value))
    if isinstance(value, dict):
        rows = ((name, n if isinstance(n, str) else f"{plain(n):+}") for name, n in value.items())
        return ", ".join(map(" ".join, rows))
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return USUAL if value is None else str(value)


def _amounts(name: str, parts: list[str]) -> dict[str, int | float]:
    found = {}
    for part in parts:
        split = re.fullmatch(r"(.*?\S)\s*([-+−–]\s*[\d./]+|\s[\d./]+)", part)
        number = re.sub("[−–]", "-", split[2]).replace(" ", "") if split else ""
        if not split or (amount := read_points(number)) is None:
            raise Refusal(f'`{name}` takes names with numbers, as in "Dodge +1, Stealth -2".')
        found[split[1]] = plain(amount)
    return found


def value_of(words: Words, name: str, kind: type[Struct]) -> object:
    """One key's value, which is checked as a file's would be. None is the usual one."""
    shape = settable(kind)[name]
    if words.done:
        words.missing(f"a value for `{name}`")
    if name == "notes":
        return words.phrase()
    if words.keyword(USUAL):
        return None
    if name in ("damage", "follow_up"):
        return str(read_damage(words.take().text if words.at("quoted") else notation(words)))
    if shape == "one" and words.at_number():
        return plain(words.points(f"`{name}`"))
    if shape in ("names", "amounts"):
        text = words.take().text if words.at("quoted") else words.rest()
        parts = [part.strip() for part in _COMMAS.split(text) if part.strip()]
        return parts if shape == "names" else _amounts(name, parts)
    text = words.label() if words.at_name() else words.take().text
    return YES_OR_NO.get(text.lower(), text) if shape == "one" else text


def keyed(words: Words, *kinds: type[Struct], but: Collection[str] = ()) -> dict[str, Any]:
    """As many keys with their values as follow."""
    keys = {name: kind for kind in kinds for name in settable(kind) if name not in but}
    values: dict[str, Any] = {}
    expect(words, keys)
    while name := words.keyword(*keys):
        if name in values:
            raise Refusal(f"The line gives `{name}` twice. Keep one.")
        values[name] = value_of(words, name, keys[name])
    return values
