"""What can be changed of each row of a sheet, and the line that changes it.

The keys are those of the sheet's own structs, so a key that they gain appears here by itself.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, Literal, get_args, get_origin

from msgspec import Struct
from msgspec.structs import asdict

from rules.amounts import plain, read_points
from rules.errors import Refusal
from rules.language.phrases import typed_name
from rules.log.state import State
from rules.names import listed
from rules.play import status
from rules.rulings.values import USUAL, alternatives, said, settable
from rules.sheet.build import id_of
from rules.sheet.keys import keys_of
from rules.sheet.sheet import SPELL_KEYS, Armour, Custom
from tui.app.panes.character.cells import Subject
from tui.app.panes.character.field import Field
from tui.app.panes.character.gear_changes import item_fields, purse_fields
from tui.app.panes.character.parts import quoted

_LABELS = {
    "sm": "Size Modifier",
    "db": "Defense Bonus",
    "min_st": "Least ST",
    "rated_st": "Rated ST",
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
}


def _guide(kind: type[Struct], name: str) -> str:
    shape, kinds = settable(kind)[name], alternatives(keys_of(kind)[name])
    choices = [str(x) for one in kinds if get_origin(one) is Literal for x in get_args(one)]
    if name in _GUIDES:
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


def _keys(start: str, row: Struct, but: tuple[str, ...] = ()) -> Iterator[Field]:
    return _fields(start, type(row), asdict(row), but)


def _fields(
    start: str, kind: type[Struct], values: Mapping[str, Any], but: tuple[str, ...] = ()
) -> Iterator[Field]:
    for name in settable(kind):
        if name not in but:
            value = values.get(name)
            # A body may be a table of its own locations.
            own_table = isinstance(value, dict) and settable(kind)[name] != "amounts"
            shown = "" if value is None else said([*value] if own_table else value)
            label = _LABELS.get(name, name.replace("_", " ").capitalize())
            guide = _guide(kind, name) + (
                "" if name in ("name", "notes") else f" `{USUAL}` puts it back."
            )
            yield Field(label, shown, partial(_keyed_line, start, kind, name), guide)


def _then(start: str, end: str = "") -> Callable[[str], str]:
    return lambda typed: f"{start} {typed} {end}".strip()


def _removal(start: str, name: str) -> Field:
    return Field(f"Remove {name}", "", lambda _: f"{start} none")


def _attribute(state: State, who: str, name: str) -> Iterator[Field]:
    profile, typed = state.profile(who), typed_name(who)
    pool = profile.attributes[name].pool
    if pool:
        left = status.pool(state, who, name)[0]

        def line(text: str) -> str:
            if (value := read_points(text)) is None:
                raise Refusal(f"Type what is left of {name}, as a number.")
            return f"pool {typed} {quoted(name)} {plain(value - left):+}"

        yield Field(f"{name} left", str(left), line, "What is left now. No check is rolled.")
    label, score = f"{name} at most" if pool else name, str(plain(profile.exact(name)))
    yield Field(label, score, _then(f"set {typed} {quoted(name)}"), "The new score, at no cost.")
    custom: Custom | None = profile.sheet.custom.get(name)
    if custom:
        yield from _keys(f"set {typed} attribute {quoted(name)}", custom, ("value",))
        yield _removal(f"set {typed} attribute {quoted(name)}", name)


def _skill(state: State, who: str, name: str, spell: bool = False) -> Iterator[Field]:
    profile = state.profile(who)
    if (skill := profile.skill(id_of("spell", name) if spell else name)) is None:
        return
    start = f"set {typed_name(who)} {'spell ' if spell else ''}{quoted(name)}"
    level, line = profile.level(skill), profile.line(skill)
    guide = "The level that the sheet is to print, at no cost."
    yield Field("Level", str(level.value) if level else "", _then(start), guide)
    points = plain(state.book.system.skill_points(profile, skill))
    yield Field("Points", str(points), _then(start, "points"), "The points in it.")
    if skill.id in profile.skills:
        keys = list(_keys(start, line, ("level", "points", *(() if spell else SPELL_KEYS))))
        yield from sorted(
            keys, key=lambda field: field.label.lower().replace(" ", "_") not in SPELL_KEYS
        )
        yield from _fields(start, state.book.system.SkillTerms, skill.terms)
        yield _removal(start, name)


def _trait(state: State, who: str, name: str) -> Iterator[Field]:
    if (trait := state.profile(who).sheet.traits.get(name)) is not None:
        start = f"set {typed_name(who)} trait {quoted(name)}"
        yield from _keys(start, trait)
        yield _removal(start, name)


def _weapon(state: State, who: str, name: str) -> Iterator[Field]:
    weapon = next((w for w in state.profile(who).weapons if w.name == name), None)
    if weapon is not None:
        start = f"set {typed_name(who)} weapon {quoted(name)}"
        yield from _keys(start, weapon)
        yield _removal(start, name)


def _armour_line(start: str, armour: Armour, name: str, typed: str) -> str:
    """A ruling gives a location's armour whole, so the line repeats what is to stay."""
    kept = {key: getattr(armour, key) for key in settable(Armour)}
    values = {k: said(v) for k, v in kept.items() if v != getattr(Armour(), k)} | {name: typed}
    rest = (
        f"{key} {value}"
        for key, value in values.items()
        if value not in ("", USUAL) and key != "all"
    )
    return " ".join([start, values.get("all") or "0", *rest])


def _armour(state: State, who: str, _: str) -> Iterator[Field]:
    start, worn = f"set {typed_name(who)} dr", state.profile(who).sheet.dr
    for part, armour in ({"all": Armour()} | worn).items():
        alone = part == "all" and worn.keys() <= {"all"}
        place = "elsewhere" if part == "all" else part
        begun = start if alone else f"{start} @{place}"
        for name in settable(Armour):
            value = getattr(armour, name)
            what = "" if name == "all" else f" {name.replace('_', ' ')}"
            label = f"{'DR' if alone else place.capitalize()}{what}"
            line = partial(_armour_line, begun, armour, name)
            yield Field(label, "" if value is None else said(value), line, _guide(Armour, name))
        if part != "all":
            yield _removal(begun, f"the {part}'s own DR")
    yield _new_armour(who)


def _new_armour(who: str) -> Field:
    start = f"set {typed_name(who)} dr @"
    guide = "A location and its DR, such as skull 4."
    return Field("Armour at a location…", "", lambda typed: start + typed.lstrip("@"), guide)


def _sheet(state: State, who: str, _: str) -> Iterator[Field]:
    return _keys(f"set {typed_name(who)}", state.profile(who).sheet)


def _new(state: State, who: str, _: str) -> Iterator[Field]:
    start = f"set {typed_name(who)}"
    yield Field("A skill…", "", _then(start), "Its name and level, such as Climbing 12.")
    guide = "Its name, and its level or points, such as Luck 15."
    yield Field("A trait…", "", _then(f"{start} trait"), guide)
    guide = "Such as Axe skill Axe/Mace damage sw+2 cut."
    yield Field("A weapon…", "", _then(f"{start} weapon"), guide)
    guide = "Its name and score, such as Sanity 12. End with `pool yes` for one that is spent."
    yield Field("An attribute or a pool…", "", _then(f"{start} attribute"), guide)
    yield _new_armour(who)
    yield from purse_fields(state, who, "")


_FIELDS: dict[str, Callable[[State, str, str], Iterator[Field]]] = {
    "attribute": _attribute,
    "skill": _skill,
    "spell": partial(_skill, spell=True),
    "trait": _trait,
    "weapon": _weapon,
    "dr": _armour,
    "sheet": _sheet,
    "new": _new,
    "gear": item_fields,
    "purse": purse_fields,
}


def fields_of(state: State, who: str, subject: Subject) -> list[Field]:
    """None, once the row has gone."""
    if who not in state.characters:
        return []
    if subject.section == "attribute" and subject.name not in state.profile(who).attributes:
        return []
    return list(_FIELDS[subject.section](state, who, subject.name))
