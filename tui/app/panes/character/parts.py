"""The parts of a sheet, in order. Each is a function that yields cells, and a row in PARTS."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from msgspec.structs import replace

from rules.amounts import plain
from rules.book.catalogue import Skill
from rules.character.spellbook import cost_text
from rules.character.traits import applied
from rules.character.weapons import Arm, arms
from rules.gear.describing import shots
from rules.grappling import control
from rules.language.phrases import typed_name
from rules.log.state import State
from rules.magic.menus import wants_a_subject
from rules.play import status
from rules.sheet.build import id_of
from tui.app.panes.character import armour, figures, working
from tui.app.panes.character.brackets import bracket_cells
from tui.app.panes.character.cells import Cell, Part, Style, Subject
from tui.app.panes.character.gear import gear_cells
from tui.reports.sheet import trait_working

_UNAPPLIED = "*"


def quoted(name: str) -> str:
    """A name or a text as one word of a line, whatever it holds."""
    return f"“{name}”" if '"' in name else f'"{name}"'


def _aimed(verb: str, who: str, ending: str, foe: str) -> str:
    return f"{verb} {typed_name(who)} {typed_name(foe)} {ending}".strip()


def _weapon_facts(arm: Arm) -> str:
    weapon = arm.weapon
    figures = {
        "Parry": arm.parry,
        "Block": arm.block,
        "Acc": weapon.accuracy or None,
        "RoF": None if weapon.rate_of_fire == 1 else weapon.rate_of_fire,
    }
    facts = [f"{name} {value}" for name, value in figures.items() if value is not None]
    return ", ".join(filter(None, (str(arm.damage or ""), *facts)))


def _weapons(spells: bool, state: State, who: str) -> Iterator[Cell]:
    """A wizard's attacks are a part of their own."""
    profile = state.profile(who)
    for arm in arms(profile):
        if (id_of("spell", arm.name) in profile.skills) != spells:
            continue
        yield Cell(
            arm.name,
            "-" if arm.level is None else str(arm.level),
            ", ".join(filter(None, (_weapon_facts(arm), shots(state, who, arm.name)))),
            partial(working.weapon, state, who, arm),
            aims=partial(_aimed, "attack", who, quoted(arm.name)) if arm.ability else None,
            subject=Subject("weapon", arm.name) if arm.weapon in profile.weapons else None,
            also=f"{arm.weapon.skill} {arm.weapon.notes}",
        )


def attacks(state: State, who: str) -> Iterator[Cell]:
    yield from _weapons(False, state, who)
    check, dice = control.attack_check(state, who), control.control_dice(state, who)
    most = status.control_maximum(state, who)
    told = f"Grab with {check.working()}, for {dice} control. Their Control Maximum is {most}."
    yield Cell(
        "Grab",
        str(check.ability.level),
        f"{dice} control",
        lambda: told,
        aims=partial(_aimed, "grab", who, ""),
        also="grapple",
    )


def skill_cell(state: State, who: str, skill: Skill, depth: int = 0) -> Cell:
    profile, typed = state.profile(who), typed_name(who)
    level, line = profile.level(skill), profile.line(skill)
    target, die = state.book.system.roll(skill, level.value) if level else ("-", "3d")
    facts = [working.progress(state, who, skill.id)]
    if skill.spell and line.cost is not None:
        facts.append(f"cost {cost_text(line)}")
    command = f"{'cast' if skill.spell else 'roll'} {typed} {skill.name}"
    subject = wants_a_subject(line)
    return Cell(
        skill.name,
        f"{target}%" if die == "d100" else str(level.value if level else "-"),
        " ".join(filter(None, facts)),
        partial(working.skill, state, who, skill),
        run=command if level and not subject else "",
        fill=f"{command} {subject} " if level and subject else "",
        subject=Subject(skill.section, skill.name),
        also=line.notes,
        depth=depth,
    )


def _learned(spells: bool, state: State, who: str) -> Iterator[Cell]:
    for depth, skill in state.book.system.outline(state.profile(who)):
        if skill.spell == spells:
            yield skill_cell(state, who, skill, depth)


def traits(state: State, who: str) -> Iterator[Cell]:
    profile = state.profile(who)
    for name, trait in profile.sheet.traits.items():
        level = "" if trait.level is None else str(trait.level)
        does = [f"{plain(n):+} {what}" for what, n in trait.bonuses.items()]
        does += [f"{plain(n * trait.levels):+} {what}" for what, n in trait.per_level.items()]
        does += [f"{trait.levels:+} {', '.join(trait.talent)}"] if trait.talent else []
        steps = filter(None, (", ".join(does), trait_working(profile, name).removesuffix(".")))
        told = f"{f'{name} {level}'.strip()}: {'; '.join(steps)}."
        facts = [f"({trait.self_control})"] if trait.self_control else []
        if not applied(profile, name):
            facts.append(_UNAPPLIED)
            told += " Not applied: it is in no number here, so allow for it yourself."
        yield Cell(
            name,
            level,
            " ".join(facts),
            partial(str, told),
            subject=Subject("trait", name),
            also=trait.notes,
        )


# The title, the cells, their style, and whether a rule with the title goes above them.
PARTS: tuple[tuple[str, Callable[[State, str], Iterable[Cell]], Style, bool], ...] = (
    ("Attributes", figures.attributes, "along", False),
    ("Vitals", figures.vitals, "along", False),
    ("Armour", armour.by_location, "along", False),
    ("Figures", figures.lesser, "along", False),
    ("Now", figures.standing, "along", False),
    ("Attacks", attacks, "wide", False),
    ("Spell attacks", partial(_weapons, True), "wide", True),
    ("Skills", partial(_learned, False), "columns", True),
    ("Spells", partial(_learned, True), "columns", True),
    ("Traits", traits, "listed", True),
    ("Gear", gear_cells, "listed", True),
    ("Notes", figures.notes, "prose", True),
    ("In the notes", bracket_cells, "along", True),
    ("Other", figures.other, "along", True),
)


def parts(state: State, who: str) -> list[Part]:
    """Those that have something in them."""
    built = (Part(name, list(of(state, who)), style, ruled) for name, of, style, ruled in PARTS)
    return [_keyed(part) for part in built if part.cells]


def _keyed(part: Part) -> Part:
    """A mark says what the words would have no room to, so the part's rule explains it."""
    marked = any(cell.facts.endswith(_UNAPPLIED) for cell in part.cells)
    return replace(part, key=f"{_UNAPPLIED} not applied") if marked else part
