"""The keys that `set` takes, and their values as they are typed on a line."""

import re
from collections.abc import Collection, Iterable
from functools import cache
from typing import Any, Literal, get_args, get_origin

from msgspec import Struct

from rules.amounts import plain, read_points
from rules.dice import read_damage
from rules.errors import Refusal
from rules.language.tail import expect
from rules.language.words import Words
from rules.names import key
from rules.rolls.reading import notation
from rules.sheet.keys import alternatives, keys_of
from rules.sheet.saying import USUAL
from rules.sheet.sheet import Gear, Sheet

# One value; a list of names; names that each have a number; or totals of the dice.
Shape = Literal["text", "one", "names", "amounts", "totals"]

YES_OR_NO = {"true": True, "yes": True, "false": False, "no": False}
# Whether someone is a PC is settled by their file, and attributes and money have their own verbs.
# So have an item's count and where it is, and its name is what the rest of the sheet knows it by.
_BARRED: dict[type[Struct], tuple[str, ...]] = {
    Sheet: ("kind", "attributes", "money"),
    Gear: ("name", "count", "stowed", "packed", "inside"),
}
_COMMAS = re.compile(r",(?![^()]*\))")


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
        return "totals" if get_args(inner[0])[:1] == (int,) else "names"
    if origin is dict and not _is_table(inner[1]) and inner[1] not in (Any, str):
        return "amounts"
    return None


@cache
def settable(kind: type[Struct]) -> dict[str, Shape]:
    """The keys of a sheet, or of one of its rows, whose values fit on a line."""
    barred = _BARRED.get(kind, ())
    shapes = {name: _shape(holds) for name, holds in keys_of(kind).items() if name not in barred}
    return {name: shape for name, shape in shapes.items() if shape}


def _amounts(name: str, parts: list[str], fractions: bool) -> dict[str, int | float | str]:
    """With `fractions`, a third is kept as it is written."""
    found: dict[str, int | float | str] = {}
    for part in parts:
        split = re.fullmatch(r"(.*?\S)\s*([-+−–]\s*[\d./]+|\s[\d./]+)", part)
        number = re.sub("[−–]", "-", split[2]).replace(" ", "") if split else ""
        amount = read_points(number)
        if not split or (amount is None and not fractions):
            raise Refusal(f'`{name}` takes names with numbers, as in "Dodge +1, Stealth -2".')
        found[split[1]] = number if amount is None else plain(amount)
    return found


def _totals(words: Words, name: str) -> list[int]:
    """`3, 4` or `15-18`, and `none` or nothing in quotes for no total at all."""
    if words.keyword("none"):
        return []
    text = words.label() or ("" if words.tokens[words.place - 1].kind == "quoted" else "?")
    found: list[int] = []
    for part in text.replace(",", " ").split():
        span = re.fullmatch(r"(\d{1,2})(?:[-–](\d{1,2}))?", part, re.ASCII)
        if not span or int(span[1]) > int(span[2] or span[1]):
            raise Refusal(f"`{name}` takes totals of 3d, as in `3, 4` or `15-18`.")
        found += range(int(span[1]), int(span[2] or span[1]) + 1)
    return sorted(set(found))


def value_of(words: Words, name: str, kind: type[Struct]) -> object:
    """One key's value, which is checked as a file's would be. None is the usual one."""
    shape, kinds = settable(kind)[name], alternatives(keys_of(kind)[name])
    if words.done:
        words.missing(f"a value for `{name}`")
    if name == "notes":
        return words.phrase()
    if words.keyword(USUAL):
        return None
    if name in ("damage", "follow_up"):
        text = words.take().text if words.at("quoted") else notation(words)
        while mark := words.keyword("ex", "dkb", "nkb"):
            text += f" {mark}"
        return str(read_damage(text))
    if shape == "totals":
        return _totals(words, name)
    if shape == "one" and words.at_number():
        if str in kinds and read_points(words.tokens[words.place].text) is None:
            return words.take().text
        return plain(words.points(f"`{name}`"))
    if shape in ("names", "amounts"):
        text = words.take().text if words.at("quoted") else words.rest()
        parts = [part.strip() for part in _COMMAS.split(text) if part.strip()]
        if shape == "names":
            return parts
        return _amounts(name, parts, str in alternatives(get_args(kinds[0])[1]))
    text = words.label() if words.at_name() else words.take().text
    return YES_OR_NO.get(text.lower(), text) if shape == "one" else text


def keyed(
    words: Words, *kinds: type[Struct], but: Collection[str] = (), until: Collection[str] = ()
) -> dict[str, Any]:
    """As many keys with their values as follow. The words in `until` end a value too."""
    keys = {n.lower(): (n, kind) for kind in kinds for n in settable(kind) if n not in but}
    values: dict[str, Any] = {}
    expect(words, keys, until)
    while word := words.keyword(*keys):
        name, kind = keys[word]
        if name in values:
            raise Refusal(f"The line gives `{name}` twice. Keep one.")
        values[name] = value_of(words, name, kind)
    return values


def offer_keys(words: Words, names: Iterable[str], keys: Collection[str]) -> None:
    """Any word could go on a name, so after one that is whole the keys are completed too."""
    before = " ".join(token.text for token in words.tokens[words.place : -1])
    if words.completing and key(before) in map(key, names):
        last = words.fork()
        last.place = len(last.tokens) - 1
        last.keyword(*keys)


def parted(ruled: dict[str, Any]) -> tuple[dict[str, Any], tuple[str, ...]]:
    """The values that were given, and the keys that go back to their usual ones."""
    usual = tuple(name for name, value in ruled.items() if value is None)
    return {name: value for name, value in ruled.items() if name not in usual}, usual
