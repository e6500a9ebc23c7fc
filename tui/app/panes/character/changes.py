"""What can be changed of each row of a sheet, and the line that changes it.

The keys are those of the sheet's own structs, so a key that they gain appears here by itself.
"""

from collections.abc import Callable, Iterator
from functools import partial

from rules.amounts import plain, read_points
from rules.errors import Refusal
from rules.gear.phrases import FIGURES
from rules.language.phrases import typed_name
from rules.log.state import State
from rules.names import key
from rules.play import status
from rules.rulings.values import settable
from rules.sheet.build import id_of
from rules.sheet.saying import USUAL, said
from rules.sheet.sheet import SPELL_KEYS, Armour, Custom
from tui.app.panes.character.cells import Subject
from tui.app.panes.character.field import Field
from tui.app.panes.character.gear_changes import item_fields, purse_fields
from tui.app.panes.character.inner_changes import inner_fields, start_of, table_fields
from tui.app.panes.character.key_fields import (
    guide_to,
    key_fields,
    removal,
    row_fields,
    typed_after,
)
from tui.app.panes.character.parts import quoted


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
    yield Field(
        label, score, typed_after(f"set {typed} {quoted(name)}"), "The new score, at no cost."
    )
    custom: Custom | None = profile.sheet.custom.get(name)
    if custom:
        yield from row_fields(f"set {typed} attribute {quoted(name)}", custom, ("value",))
        yield removal(f"set {typed} attribute {quoted(name)}", name)


def _skill(state: State, who: str, name: str, spell: bool = False) -> Iterator[Field]:
    profile = state.profile(who)
    if (skill := profile.skill(id_of("spell", name) if spell else name)) is None:
        return
    start = f"set {typed_name(who)} {'spell ' if spell else ''}{quoted(name)}"
    level, line = profile.level(skill), profile.line(skill)
    guide = "The level that the sheet is to print, at no cost."
    yield Field("Level", str(level.value) if level else "", typed_after(start), guide)
    points = plain(state.book.system.skill_points(profile, skill))
    yield Field("Points", str(points), typed_after(start, "points"), "The points in it.")
    if skill.id in profile.skills:
        keys = list(row_fields(start, line, ("level", "points", *(() if spell else SPELL_KEYS))))
        yield from sorted(
            keys, key=lambda field: field.label.lower().replace(" ", "_") not in SPELL_KEYS
        )
        yield from key_fields(start, state.book.system.SkillTerms, skill.terms)
        yield removal(start, name)


def _trait(state: State, who: str, name: str) -> Iterator[Field]:
    if (trait := state.profile(who).sheet.traits.get(name)) is not None:
        start = f"set {typed_name(who)} trait {quoted(name)}"
        yield from row_fields(start, trait)
        yield removal(start, name)


def _weapon(state: State, who: str, name: str) -> Iterator[Field]:
    weapon = next((w for w in state.profile(who).weapons if w.name == name), None)
    if weapon is not None:
        start = f"set {typed_name(who)} weapon {quoted(name)}"
        yield from row_fields(start, weapon)
        yield removal(start, name)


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
            yield Field(label, "" if value is None else said(value), line, guide_to(Armour, name))
        if part != "all":
            yield removal(begun, f"the {part}'s own DR")
    yield _new_armour(who)


def _new_armour(who: str) -> Field:
    start = f"set {typed_name(who)} dr @"
    guide = "A location and its DR, such as skull 4."
    return Field("Armour at a location…", "", lambda typed: start + typed.lstrip("@"), guide)


def _sheet(state: State, who: str, _: str) -> Iterator[Field]:
    return row_fields(f"set {typed_name(who)}", state.profile(who).sheet)


def _item(state: State, who: str, name: str) -> Iterator[Field]:
    if fields := list(item_fields(state, who, name)):
        gear = state.profile(who).items[key(name)].gear
        yield from fields[:-1]
        yield from row_fields(start_of(who, Subject("gear", name)), gear, but=FIGURES)
        yield fields[-1]


def _new(state: State, who: str, _: str) -> Iterator[Field]:
    start = f"set {typed_name(who)}"
    yield Field("A skill…", "", typed_after(start), "Its name and level, such as Climbing 12.")
    guide = "Its name, and its level or points, such as Luck 15."
    yield Field("A trait…", "", typed_after(f"{start} trait"), guide)
    guide = "Such as Axe skill Axe/Mace damage sw+2 cut."
    yield Field("A weapon…", "", typed_after(f"{start} weapon"), guide)
    guide = "Its name and score, such as Sanity 12. End with `pool yes` for one that is spent."
    yield Field("An attribute or a pool…", "", typed_after(f"{start} attribute"), guide)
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
    "gear": _item,
    "purse": purse_fields,
}


def fields_of(state: State, who: str, subject: Subject) -> list[Field]:
    """None, once the row has gone."""
    if who not in state.characters:
        return []
    if subject.section == "attribute" and subject.name not in state.profile(who).attributes:
        return []
    fields = list(_FIELDS[subject.section](state, who, subject.name))
    if not fields or subject.table:
        return fields and list(inner_fields(state, who, subject))
    # Whatever is rid of the row stays last.
    last = [fields.pop()] if not fields[-1].guide else []
    return [*fields, *table_fields(state, who, subject), *last]
