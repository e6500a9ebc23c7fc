"""A whole character sheet, each level with its working, for `show` and the app alike."""

from collections.abc import Iterator

from msgspec import Struct

from rules.amounts import counted, plain
from rules.character import budget
from rules.character.profile import Profile, profile_of
from rules.character.weapons import arms
from rules.log.state import State
from rules.play import defences, status
from rules.points.ledger import progress


class SheetLine(Struct, frozen=True):
    """`rolls` is the trait that the line stands for, if it can be rolled."""

    text: str
    working: str = ""
    heading: bool = False
    rolls: str = ""


def _attribute_working(who: Profile, name: str) -> str:
    attribute = who.attributes[name]
    start = " + ".join(f"{part} {plain(who.exact(part))}" for part in attribute.of) or "10"
    if attribute.divide > 1:
        start = f"{f'({start})' if len(attribute.of) > 1 else start} / {attribute.divide}"
    steps = [start, *([f"{plain(who.levels[name]):+}"] if who.levels[name] else [])]
    steps += [f"{add:+} {why}" for add, why in who.bonuses(name, *attribute.aliases)]
    points = budget.attribute_points(who, name)
    return " ".join(steps) + (f" [{plain(points)}]" if points else "")


def _row(name: str, value: object, working: str = "", rolls: str = "") -> SheetLine:
    return SheetLine(f"{name:<22} {value!s:>3}", working, rolls=rolls)


def _skills(who: Profile, spells: bool) -> Iterator[SheetLine]:
    system = who.book.system
    for depth, skill in system.outline(who):
        if skill.spell != spells:
            continue
        level, line = who.level(skill), who.line(skill)
        working = " ".join(level.working) if level else "cannot be rolled"
        if level and (roll := system.roll(skill, level.value))[1] == "d100":
            working = f"{roll[0]}%: {working}"
        if skill.spell and line.cost is not None:
            working += f"; costs {line.cost}"
        working = "; ".join(filter(None, (working, system.remark(who, skill), line.notes)))
        yield _row("  " * depth + skill.name, level.value if level else "-", working, skill.name)


def _weapons(who: Profile) -> Iterator[SheetLine]:
    for arm in arms(who):
        weapon, facts = arm.weapon, [str(arm.damage or "")]
        facts += [f"Parry {arm.parry}" * (arm.parry is not None)]
        facts += [f"Block {arm.block}" * (arm.block is not None)]
        facts += [f"Acc {weapon.accuracy}" * bool(weapon.accuracy)]
        facts += [f"range {weapon.half_damage}/{weapon.max_range}" * bool(weapon.max_range)]
        facts += [f"RoF {weapon.rate_of_fire}" * bool(weapon.rate_of_fire)]
        source = f"{arm.ability.name} {arm.ability.level}" if arm.ability else "cannot be used"
        source = " ".join([source, *(f"{add:+} {why}" for add, why in arm.to_hit)])
        told = f"{', '.join(filter(None, facts))}; {weapon.damage}; {source}".strip("; ")
        yield _row(arm.name, "-" if arm.level is None else arm.level, told)


def _traits(who: Profile) -> Iterator[SheetLine]:
    for name, trait in who.sheet.traits.items():
        facts = [counted(budget.trait_points(who, trait), "point")]
        facts += [f"self-control {trait.self_control}" * bool(trait.self_control), trait.notes]
        yield _row(name, "" if trait.level is None else trait.level, "; ".join(filter(None, facts)))


def _combat(state: State, who: Profile, whose: str) -> Iterator[SheetLine]:
    for kind in state.book.roles.defences:
        for check in defences.checks(state, whose, kind)[:1]:
            rule = f"Speed {who.score('SPEED')} + 3" if kind == "dodge" else "half skill + 3"
            extras = [f"{add:+} {why}" for add, why in who.bonuses(kind)]
            extras += (
                [f"-{who.sheet.encumbrance} encumbrance"]
                * (kind == "dodge")
                * bool(who.sheet.encumbrance)
            )
            working = " ".join(
                filter(None, (check.note, rule, *extras, *map(str, check.modifiers)))
            )
            yield _row(kind.title(), check.target, working, kind)
    thrust, swing = who.muscle()
    strength = status.strength(state, whose)
    yield _row("Move now", status.move(state, whose))
    yield _row("Thrust, swing", f"{thrust}, {swing}", f"SST {who.score('SST')}")
    yield _row("Basic Lift", plain(who.lift(strength)), f"pounds, from LST {strength}")
    most = status.control_maximum(state, whose)
    yield _row(
        "Control Maximum",
        most,
        f"LST {strength}" + f" {most - strength:+} training" * (most != strength),
    )
    worn = ", ".join(f"{part} {armour.all}" for part, armour in who.sheet.dr.items())
    yield _row("DR", who.dr("torso", "cr"), worn if len(who.sheet.dr) > 1 else "")


def summary(state: State, whose: str) -> list[str]:
    character, who = state.characters[whose], state.profile(whose)
    pools = (f"{n} {'/'.join(map(str, status.pool(state, whose, n)))}" for n in who.pools)
    lasting = (f"{row}" for row in character.modifiers)
    lines = ["  ".join([*pools, *status.conditions(state, whose), *lasting])]
    if (allowed := budget.budget(who)) is not None:
        account, path = character.account, f"{who.path} path, " if who.path else ""
        spent = f"{plain(budget.spent(who))} points spent of {plain(allowed)}"
        lines.append(f"{path}{spent} and {plain(account.earned)} earned")
        lines.append(", ".join([f"{plain(account.free)} free CP", *progress(state, whose)]))
        lines += [
            f"Warning: {told}" for told in budget.warnings(profile_of(state.book, who.build.joined))
        ]
    return [*lines, *filter(None, [who.sheet.notes])]


def sheet_lines(state: State, whose: str) -> list[SheetLine]:
    who = state.profile(whose)
    attributes = [
        _row(name, plain(who.exact(name)), _attribute_working(who, name), name * (not row.pool))
        for name, row in who.attributes.items()
    ]
    sections = {
        "Skills": list(_skills(who, spells=False)),
        "Spells": list(_skills(who, spells=True)),
        "Attributes": attributes,
        "Combat": list(_combat(state, who, whose)),
        "Attacks": list(_weapons(who)),
        "Traits": list(_traits(who)),
    }
    if state.fight:
        sections = {name: sections[name] for name in ("Attacks", "Combat")} | sections
    lines = [SheetLine(line) for line in summary(state, whose)]
    for heading, rows in sections.items():
        lines += [SheetLine(heading, heading=True), *rows] if rows else []
    return lines
