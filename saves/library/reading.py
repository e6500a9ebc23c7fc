"""One row under a campaign's rules. The importer reads it, as the only row of a sheet."""

import json
import re
from decimal import Decimal
from typing import Any

from msgspec.structs import replace

from rules.amounts import ZERO
from rules.book.library import Found, Kind
from rules.book.rulebook import Rulebook
from rules.errors import Refusal
from rules.names import key, listed
from rules.sheet.sheet import SkillLine
from saves.gcs.convert import Conversion, convert
from saves.gcs.converter import Converter, remarks
from saves.gcs.entries import is_ritual, is_technique
from saves.gcs.features import Feature, criterion
from saves.gcs.item import item_from
from saves.gcs.node import Node
from saves.gcs.pricing import trait_costs
from saves.library.files import steps_of
from saves.library.index import BLANK, Row

Data = dict[str, Any]

_ATTRIBUTES = ("st", "dx", "iq", "ht", "will", "per", "hp", "fp", "basic_speed", "basic_move")
_LEVELS = 20
# The importer's places are in the sheet that was made up for it.
_MADE_UP = re.compile(
    r"(?<=^is damaged: )(?:(?:traits|skills|spells|equipment)\[0\](?:\.children\[0\])*)?\.?"
)
_OTHER_FEATURES = {"dr": "DR", "weapon": "bonus to weapons", "cost": "discount on an attribute"}


def read_row(
    book: Rulebook, kind: Kind, file: Node, row: Row, name: str, words: dict[str, str], level: int
) -> Found:
    """`name` is the row's with `words` in its blanks. A Refusal's words follow the row's name."""
    try:
        data, above = _alone(file, row, words)
        if kind == "gear":
            return _gear(book, data, name)
        if kind == "trait":
            return _trait(book, data, above, name, level)
        return _learned(book, kind, data, name)
    except Refusal as refusal:
        said = str(refusal).removeprefix(f"{name} ").removesuffix(" Change that in GCS.")
        raise Refusal(_MADE_UP.sub(f"{row.where}.", said)) from None


def all_sound(book: Rulebook, kind: Kind, file: Node, rows: list[Row]) -> bool:
    """Whether `read_row` would take each. One sheet of them all is far quicker than one each."""
    try:
        alone = [_alone(file, row, {}) for row in rows]
        if kind == "gear":
            return all(_gear(book, data, "Gear") for data, _ in alone)
        if kind == "trait":
            _converted(book, traits=[_wrapped(data, above, 1) for data, above in alone])
            return True
        done = _studied(book, kind, [data for data, _ in alone])
        return not any(entry.adrift for entry in done.origins.converter.entries)
    except Refusal:
        return False


def _alone(file: Node, row: Row, words: dict[str, str]) -> tuple[Data, list[Data]]:
    """A copy of the row, switched on and filled in, and the folders that hold it."""
    *above, data = _chain(file.data, row.where)
    data = json.loads(json.dumps(data | {"children": [], "disabled": False}))
    words = Node(data).table("replacements").data | words
    data["replacements"] = words
    for option in _chain(data, row.option.removeprefix(row.where)):
        option["disabled"] = False
    # A blank that the name does not ask for is left empty, so `Guns (@Gun@)` is any of Guns.
    for field in data.keys() & {"weapons", "features", "defaults"}:
        data[field] = _without_blanks(data[field], words)
    return data, above


def _without_blanks(value: Any, filled: Data) -> Any:
    if isinstance(value, dict):
        return {name: _without_blanks(inner, filled) for name, inner in value.items()}
    if isinstance(value, list):
        return [_without_blanks(inner, filled) for inner in value]
    if isinstance(value, str):
        return BLANK.sub(lambda blank: blank[0] if blank[1] in filled else "", value)
    return value


def _chain(data: Data, where: str) -> list[Data]:
    """Each row on the way to a place."""
    found, here = list[Data](), data
    steps = steps_of(where)
    for name, number in zip(steps[::2], steps[1::2], strict=True):
        here = here[str(name)][number]
        found.append(here)
    return found


def _converted(book: Rulebook, **lists: list[Data]) -> Conversion:
    file = {"version": 5, "attributes": [{"attr_id": name} for name in _ATTRIBUTES], **lists}
    return convert(book, json.dumps(file).encode(), "Anyone", npc=True)


def _gear(book: Rulebook, data: Data, name: str) -> Found:
    gear = item_from(Node(data), book)
    uses = (replace(x, name=x.name.replace(gear.name, name, 1)) for x in gear.weapons)
    return Found("gear", name, gear=replace(gear, name=name, weapons=tuple(uses)))


def _parents(row: Node) -> list[Data]:
    """The skill that a technique or a ritual rests on, which need not be in the catalogue."""
    if is_ritual(row):
        core, college = row.text("base_skill"), "".join(row.texts("college")[:1])
        name, specialty = (core, college) if core else (college, "")
    elif is_technique(row) and row.table("default").text("type") in ("skill", "parry", "block"):
        tests = (criterion(row.table("default"), part) for part in ("name", "specialization"))
        name, specialty = (test.qualifier for test in tests)
    else:
        return []
    return [{"name": name, "specialization": specialty, "difficulty": "iq/h", "points": 1}]


def _studied(book: Rulebook, kind: Kind, rows: list[Data]) -> Conversion:
    rows = [data | {"points": 1, "calc": {}} for data in rows]
    parents = list({str(one): one for data in rows for one in _parents(Node(data))}.values())
    if kind == "spell":
        return _converted(book, spells=rows, skills=parents)
    return _converted(book, skills=[*rows, *parents])


def _learned(book: Rulebook, kind: Kind, data: Data, name: str) -> Found:
    done = _studied(book, kind, [data])
    entry = next(x for x in done.origins.converter.entries if x.row.where == f"{kind}s[0]")
    if entry.adrift:
        raise Refusal("rests on an attribute or a skill that this campaign lacks.")
    if moved := done.origins.moved.get(entry.id):
        return Found(kind, moved)
    lines = done.written.spells if kind == "spell" else done.written.skills
    line = next(line for own, line in lines.items() if key(own) == key(entry.name))
    unbought = SkillLine()
    line = replace(line, points=unbought.points, credit=unbought.credit, level=None, bonus=0)
    return Found(kind, name, replace(line, default_from=None))


def _wrapped(data: Data, above: list[Data], level: int) -> Data:
    """The trait at a level, inside the folders whose modifiers bear on its price."""
    levelled = Node(data).flag("can_level") or Node(data).has("points_per_level")
    data = data | {"calc": {}} | ({"levels": level} if levelled else {})
    # What GCS saved of an attack's damage is for the level that the list has.
    data["weapons"] = [weapon.data | {"calc": {}} for weapon in Node(data).rows("weapons")]
    for folder in reversed([folder for folder in above if folder.get("modifiers")]):
        data = {"id": "T", "modifiers": folder.get("modifiers"), "children": [data]}
    return data


def _price(data: Data) -> Decimal:
    return sum((cost for _, cost in trait_costs([Node(data)])), ZERO)


def _trait(book: Rulebook, data: Data, above: list[Data], name: str, level: int) -> Found:
    done = _converted(book, traits=[_wrapped(data, above, level)])
    converter = done.origins.converter
    own = converter.names.get(converter.traits[-1].where)
    if own is None:
        raise Refusal("is what every character has already.")
    trait = done.written.traits[own]
    unapplied = dict.fromkeys(filter(None, (_unapplied(converter, f) for f in converter.features)))
    if unapplied and not book.traits.lists(name):
        said = f"not applied: its {listed(unapplied, 'and')}"
        trait = replace(trait, notes=remarks(trait.notes, said))
    weapons = tuple(
        replace(weapon, name=weapon.name.replace(own, name, 1), trait=name)
        for weapon in done.written.weapons
    )
    prices: tuple[Decimal, ...] = ()
    if trait.level is not None:
        prices = tuple(_price(_wrapped(data, above, n)) for n in range(1, _LEVELS + 1))
    # Only its weapons come with it, so only they can have counted it.
    trait = replace(trait, counted=trait.counted and bool(weapons))
    return Found("trait", name, trait=trait, prices=prices, weapons=weapons)


def _unapplied(converter: Converter, feature: Feature) -> str:
    """What a feature gives, if it is something that a trait alone cannot."""
    row = feature.row
    if feature.kind == "attribute_bonus" and row.text("attribute") == "sm":
        return "Size Modifier"
    if feature.kind == "spell_bonus" and row.text("match") in ("college_name", "spell_name"):
        return f"bonus to {criterion(row, 'name').qualifier} spells"
    if feature.kind.endswith("_point_bonus"):
        return "free points"
    if feature.kind == "skill_bonus" and feature.selection == "skills_with_name":
        skill = criterion(row, "name").qualifier or criterion(row, "tags", "category").qualifier
        known = converter.known(skill) or key(skill) in converter.book.groups
        return "" if known else f"bonus to {skill or 'some skills'}"
    return _OTHER_FEATURES.get(feature.kind.partition("_")[0], "")
