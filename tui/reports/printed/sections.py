"""A character as they stand, section by section. A new section is one more entry in SECTIONS."""

from collections.abc import Callable
from functools import partial

from rules.amounts import ZERO, counted, plain
from rules.book.catalogue import Skill
from rules.character import budget
from rules.character.profile import Profile
from rules.character.traits import situations
from rules.log.state import State
from rules.play import status
from rules.play.clock import shown_clock, time_left, with_time_left
from rules.play.spells import spell_text
from rules.sheet.build import id_of
from tui.reports.printed import casting, fighting, gear
from tui.reports.printed.outline import (
    Cell,
    Figure,
    Figures,
    Marks,
    Outline,
    Row,
    Section,
    Table,
    Text,
    pruned,
)

_LEARNING = ("Hashes", "Tied")
# More boxes than this would not fit in a row.
_MOST_BOXES = 6


def _attributes(state: State, whose: str) -> Figures:
    who, found = state.profile(whose), []
    for name, row in who.attributes.items():
        points = budget.attribute_points(who, name) if who.pc else ZERO
        idle = row.part and who.exact(name) == who.exact(row.of[0])
        if not row.pool and not idle:
            note = f"[{plain(points)}]" if points else ""
            found.append(Figure(name, str(plain(who.exact(name))), note))
    return Figures("Attributes", found)


def _just_now(state: State, whose: str) -> Text:
    names = (with_time_left(state, whose, name) for name in status.conditions(state, whose))
    lasting = (f"{x} {time_left(state, x)}".strip() for x in state.characters[whose].modifiers)
    spells = (spell_text(state, spell) for spell in state.characters[whose].of_kind("spell"))
    told = "; ".join((*names, *lasting, *spells))
    return Text("Just now", [told] if told else [])


def _learning(state: State, whose: str, what: str) -> tuple[Cell, Cell]:
    """The hashes and tied CP on one skill or attribute."""
    character, settings = state.characters[whose], state.book.settings
    hashes, tied = character.account.hashes.get(what, 0), character.account.tied.get(what)
    marks: Cell = ""
    if character.pc and (settings.hashes or hashes):
        per = settings.hashes_per_point
        marks = Marks(hashes, per) if per <= _MOST_BOXES else f"{hashes}/{per}"
    return marks, str(plain(tied)) if tied else ""


def _level(who: Profile, skill: Skill) -> tuple[str, str]:
    """The level, and its chance where that is what is rolled against."""
    if (level := who.level(skill)) is None:
        return "-", ""
    target, die = who.book.system.roll(skill, level.value)
    return str(level.value), f"{target}%" if die == "d100" else ""


def _skills(state: State, whose: str, spells: bool) -> Table:
    who, rows = state.profile(whose), []
    for depth, skill in who.book.system.outline(who):
        if skill.spell == spells:
            line, points = who.line(skill), who.book.system.skill_points(who, skill)
            level, chance = _level(who, skill)
            cells = (
                skill.name,
                level,
                chance,
                "" if spells or chance else skill.base,
                *casting.cells(line),
                str(plain(points)) if points else "",
                *_learning(state, whose, skill.id),
            )
            rows.append(Row(cells, casting.note(line), depth))
    kind = "Spell" if spells else "Skill"
    columns = (kind, "Level", "Roll", "Base", *casting.COLUMNS, "CP", *_LEARNING)
    return Table(f"{kind}s", columns, rows)


def _other_learning(state: State, whose: str) -> Table:
    """Attributes, and skills that they have only ever tried."""
    who, account = state.profile(whose), state.characters[whose].account
    listed, rows = {skill.id for _, skill in who.book.system.outline(who)}, []
    scores = {id_of("attribute", name): str(plain(who.exact(name))) for name in who.attributes}
    for what in sorted({*account.hashes, *account.tied} - listed):
        skill = who.skill(what) or who.skill(account.names[what])
        level = scores.get(what) or (_level(who, skill)[0] if skill else "")
        rows.append(Row((account.names[what], level, *_learning(state, whose, what))))
    return Table("Also learning", ("Skill or attribute", "Level", *_LEARNING), rows)


def _traits(state: State, whose: str) -> Table:
    who, rows = state.profile(whose), []
    for name, trait in who.sheet.traits.items():
        told = [f"self-control {trait.self_control}"] if trait.self_control else []
        for one in situations(name, trait):
            told.append(f"{one.bonus + one.per_level * trait.levels:+} {one.when}")
        level = "" if trait.level is None or name.endswith(f" {trait.level}") else trait.level
        points = str(plain(budget.trait_points(who, trait))) if who.pc else ""
        note = "; ".join(filter(None, (*told, trait.notes)))
        rows.append(Row((f"{name} {level}".strip(), points), note))
    return Table("Traits", ("Trait", "CP"), rows)


def _points(state: State, whose: str) -> Figures:
    who, account = state.profile(whose), state.characters[whose].account
    if (allowed := budget.budget(who)) is None:
        return Figures("Character points", [])
    amounts = {
        "Start": allowed,
        "Earned": account.earned,
        "Spent": budget.spent(who),
        "Free": account.free,
        "Tied": sum(account.tied.values(), ZERO),
    }
    return Figures("Character points", [Figure(n, str(plain(x))) for n, x in amounts.items()])


def _notes(state: State, whose: str) -> Text:
    return Text("Notes", list(filter(None, [state.profile(whose).sheet.notes])))


SECTIONS: tuple[Callable[[State, str], Section], ...] = (
    _attributes,
    fighting.figures,
    fighting.attacks,
    _just_now,
    _points,
    partial(_skills, spells=False),
    partial(_skills, spells=True),
    _other_learning,
    _traits,
    fighting.armour,
    gear.purse,
    gear.gear,
    _notes,
)


def outline(state: State, whose: str) -> Outline:
    who = state.profile(whose)
    about = [
        f"played by {who.sheet.player}" if who.sheet.player else "",
        counted(budget.spent(who), "point") if who.pc else "NPC",
        f"{who.path} path" if who.path else "",
        who.body.name if isinstance(who.sheet.body, str) and who.sheet.body else "",
        state.setup.name if state.setup else "",
        f"session {state.session}" if state.session else "",
        shown_clock(state, year=True),
    ]
    sections = pruned(section(state, whose) for section in SECTIONS)
    return Outline(state.name(whose), list(filter(None, about)), sections)
