"""A spell's tree of prerequisites, as the short phrases that a sheet holds."""

from itertools import product
from math import prod
from string import capwords

from rules.amounts import counted
from rules.book.rulebook import Rulebook
from rules.character.prerequisites import BOTH, EITHER
from saves.gcs.node import Node

# Any one of these will do, and each needs all of its parts. None if it cannot be said.
Ways = list[tuple[str, ...]] | None
_MOST_WAYS, _DEEPEST = 12, 8


def _least(rule: Node) -> int | None:
    """0 where no number is asked for, and None where it is not a least."""
    compare = rule.text("compare")
    return max(0, rule.whole("qualifier")) if compare in ("", "at_least") else None


def _spells(need: Node) -> str:
    kind, named, count = need.text("sub_type"), need.table("qualifier"), need.table("quantity")
    name, compare = capwords(named.text("qualifier")), named.text("compare")
    if (least := _least(count)) is None:
        return ""
    least = max(1, least)
    if kind == "college_count":
        return counted(least, "college")
    if kind == "any" or not compare:
        return counted(least, "spell")
    if compare not in ("is", "contains", "starts_with") or not name:
        return ""
    if kind == "name":
        return name if (compare, least) == ("is", 1) else counted(least, f'"{name}" spell')
    return counted(least, f"{name} spell") if kind == "college" else ""


def _phrase(need: Node, book: Rulebook) -> str:
    kind, named = need.text("type"), need.table("name")
    if kind == "spell_prereq":
        return _spells(need)
    if kind == "attribute_prereq":
        # Where another attribute stands behind spells, it stands for IQ here too.
        which, least = need.text("which"), _least(need.table("qualifier"))
        name = book.roles.spells if which == "iq" else book.ruleset.attribute(which)
        return f"{name} {least}" if name and least and not need.has("combined_with") else ""
    if kind not in ("trait_prereq", "advantage_prereq", "skill_prereq"):
        return ""
    name, least = capwords(named.text("qualifier")), _least(need.table("level"))
    if named.text("compare") not in ("is", "starts_with", "contains") or least is None or not name:
        return ""
    return f"{name} {least}" if least else name


def _ways(need: Node, book: Rulebook, depth: int = 0) -> Ways:
    if not need.has("prereqs"):
        phrase = _phrase(need, book)
        if not phrase or EITHER in phrase or BOTH in phrase:
            return None
        return [(phrase if need.flag("has") else f"not {phrase}",)]
    if depth > _DEEPEST or need.table("when_tl").has("compare"):
        return None
    parts = [_ways(part, book, depth + 1) for part in need.rows("prereqs")]
    if len(known := [ways for ways in parts if ways]) < len(parts):
        return None
    if not need.flag("all"):
        return list(dict.fromkeys(way for ways in known for way in ways))
    if prod(map(len, known)) > _MOST_WAYS:
        return None
    return [tuple(dict.fromkeys(sum(each, ()))) for each in product(*known)]


def needs_of(row: Node, book: Rulebook) -> tuple[tuple[str, ...], bool]:
    """And whether any had to be left out."""
    top = row.table("prereqs")
    if not top.has("prereqs"):
        return (), False
    parted = top.flag("all") and not top.table("when_tl").has("compare")
    found = [_ways(need, book) for need in (top.rows("prereqs") if parted else [top])]
    needs = (EITHER.join(map(BOTH.join, ways)) for ways in found if ways)
    return tuple(dict.fromkeys(needs)), None in found
