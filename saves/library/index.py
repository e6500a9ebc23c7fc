"""The names in one list, each with the place of its row. Only this is read to complete a word."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from rules import limits
from rules.book.library import Kind
from rules.errors import Refusal
from rules.names import family_of, key
from saves.disk import BadFile
from saves.gcs.features import criterion
from saves.gcs.node import Node, modifiers_of, walk
from saves.library.files import MOST_ROWS, SUFFIXES, blame, line_of, read_list

BLANK = re.compile(r"@([^@]+)@")
# What a row of each kind has as its `type` before version 5, and as its id's first letter since.
_MARKS: dict[Kind, tuple[str, ...]] = {
    "trait": ("trait", "advantage", "t"),
    "skill": ("skill", "technique", "s", "q"),
    "spell": ("spell", "ritual_magic_spell", "p", "r"),
    "gear": ("equipment", "e"),
}
_LONGEST = limits.NAME_LENGTH - 20
_DEEPEST = 20


class Row(Struct, frozen=True, array_like=True):
    """`option` is the modifier that this name switches on, as in `Appearance (Attractive)`."""

    name: str
    where: str
    option: str = ""


def rows_of(path: Path, kind: Kind, data: bytes) -> list[Row]:
    file = read_list(path, data)
    try:
        found = list(_leaves(path, kind, data, file.rows("rows"), ()))
        if len(found) > MOST_ROWS:
            raise BadFile(path, f"has more than the limit of {MOST_ROWS:,} rows. Split it in GCS.")
        return _named(kind, found)
    except BadFile:
        raise
    except Refusal as refusal:
        raise blame(path, data, str(refusal)) from None


def _leaves(
    path: Path, kind: Kind, data: bytes, rows: list[Node], above: tuple[Node, ...]
) -> Iterator[tuple[Node, tuple[Node, ...]]]:
    """Each row with the folders that hold it. A container of gear is itself a thing."""
    for row in rows:
        if problem := _misplaced(kind, row, len(above)):
            raise BadFile(path, problem, line_of(data, row.where))
        if not row.container or (kind == "gear" and _is_thing(row)):
            yield row, above
        yield from _leaves(path, kind, data, row.rows("children"), (*above, row))


def _is_thing(container: Node) -> bool:
    figures = container.text("base_value", "value"), container.text("base_weight", "weight")
    return not container.has("children") or bool(re.search("[1-9]", "".join(figures)))


def _misplaced(kind: Kind, row: Node, depth: int) -> str:
    if depth > _DEEPEST:
        return f"has folders more than {_DEEPEST} deep."
    old = row.text("type").removesuffix("_container")
    # An older id is a UUID, whose first letter means nothing.
    mark = old or (row.text("id")[:1].lower() if len(row.text("id")) == 17 else "")
    for suffix, other in SUFFIXES.items():
        if other != kind and mark in _MARKS[other]:
            return f"has a row that belongs in a {suffix} file. Give the file its proper ending."
    return ""


def _with(name: str, detail: str) -> str:
    family, specialty = family_of(name)
    if specialty and name.endswith(")"):
        return f"{family} ({specialty}, {detail})"
    return f"{name} ({detail})"


def _title(kind: Kind, row: Node) -> str:
    name = row.text("description", "name") if kind == "gear" else row.text("name")
    for detail in filter(None, map(row.text, ("specialization", "optional_specialization"))):
        name = _with(name, detail)
    # A technique for any weapon needs to be told which.
    default = row.table("default").data if kind == "skill" else {}
    for blank in dict.fromkeys(BLANK.findall(str(default))):
        if f"@{blank}@" not in name and blank not in row.table("replacements").data:
            name = _with(name, f"@{blank}@")
    return name


def _options(row: Node) -> Iterator[Node]:
    """The kinds of a trait that has no price until one is chosen."""
    if row.number("base_points") or row.number("points_per_level"):
        return
    if any(one.has("cost_adj") or one.has("cost") for one in modifiers_of(row)):
        return
    for one in walk(row.rows("modifiers")):
        old = one.text("cost") if one.text("cost_type") == "points" else ""
        if re.fullmatch(r"[-+]?[1-9]\d*", one.text("cost_adj") or old) and one.text("name"):
            yield one


def _shown(name: str) -> str:
    """Angle brackets mark a blank, so a name's own become their lookalikes."""
    return BLANK.sub(r"<\1>", name.replace("<", "‹").replace(">", "›"))[:_LONGEST].strip()


def _named(kind: Kind, found: list[tuple[Node, tuple[Node, ...]]]) -> list[Row]:
    """Of rows with one name, the first keeps it and each later one says what sets it apart."""
    rows: dict[str, Row] = {}
    repeats = Counter[str]()
    for row, above in sorted(found, key=lambda pair: len(pair[1])):
        name = _title(kind, row)
        if not key(BLANK.sub("", name)):
            continue
        level = row.text("tech_level")
        folder = above[-1].text("name", "description") if above else ""
        parent = criterion(row.table("default"), "name").qualifier if kind == "skill" else ""
        details = parent, level and f"TL{level}", folder, row.notes[:30].strip()
        choices = [name, *(_with(name, detail) for detail in details if key(detail))]
        repeats[key(name)] += 1
        choices.append(_with(name[: _LONGEST - 15], f"no. {repeats[key(name)]}"))
        name = next((one for one in choices if key(_shown(one)) not in rows), choices[-1])
        rows[key(_shown(name))] = Row(_shown(name), row.where)
        for option in _options(row) if kind == "trait" else ():
            shown = _shown(_with(name, option.text("name")))
            rows.setdefault(key(shown), Row(shown, row.where, option.where))
    return list(rows.values())
