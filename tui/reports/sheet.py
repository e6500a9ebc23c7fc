"""A whole character sheet, each level with its working, for `show` and the app alike."""

from collections.abc import Iterator

from msgspec import Struct

from rules.amounts import counted, dollars, plain
from rules.book.catalogue import Skill
from rules.character import budget
from rules.character.profile import Profile, profile_of
from rules.character.spellbook import cost_text
from rules.character.traits import applied, situations
from rules.character.weapons import Arm, arms
from rules.gear import describing
from rules.log.state import State
from rules.names import key
from rules.play import defences, status
from rules.play.spells import spell_text
from rules.points.ledger import progress
from rules.sheet.effect import bearing


class SheetLine(Struct, frozen=True):
    """`rolls` is the trait that the line stands for, if it can be rolled."""

    text: str
    working: str = ""
    heading: bool = False
    rolls: str = ""


def attribute_working(who: Profile, name: str, in_words: bool = False) -> str:
    attribute = who.attributes[name]
    start = " + ".join(f"{part} {plain(who.exact(part))}" for part in attribute.of) or "10"
    if attribute.divide > 1:
        start = f"{f'({start})' if len(attribute.of) > 1 else start} / {attribute.divide}"
    steps = [start, *([f"{plain(who.levels[name]):+}"] if who.levels[name] else [])]
    # With their fractions, which Speed has.
    adds = bearing(who.effects, {key(alias) for alias in (name, *attribute.aliases)})
    steps += [f"{plain(add):+} {one.name}" for add, one in adds if add]
    points = budget.attribute_points(who, name)
    if points:
        steps.append(f"for {counted(points, 'point')}" if in_words else f"[{plain(points)}]")
    return " ".join(steps)


def _row(name: str, value: object, working: str = "", rolls: str = "") -> SheetLine:
    return SheetLine(f"{name:<22} {value!s:>3}", working, rolls=rolls)


def skill_working(who: Profile, skill: Skill) -> str:
    system, level, line = who.book.system, who.level(skill), who.line(skill)
    working = " ".join(level.working) if level else "cannot be rolled"
    if level and (roll := system.roll(skill, level.value))[1] == "d100":
        working = f"{roll[0]}%: {working}"
    if skill.spell and line.cost is not None:
        working += f"; costs {cost_text(line)}"
    return "; ".join(filter(None, (working, system.remark(who, skill), line.notes)))


def _skills(who: Profile, spells: bool) -> Iterator[SheetLine]:
    for depth, skill in who.book.system.outline(who):
        if skill.spell == spells:
            value = level.value if (level := who.level(skill)) else "-"
            yield _row("  " * depth + skill.name, value, skill_working(who, skill), skill.name)


def weapon_working(arm: Arm) -> str:
    weapon, rate = arm.weapon, arm.weapon.rate_of_fire
    figures = {
        "Parry": arm.parry,
        "Block": arm.block,
        "Acc": weapon.accuracy or None,
        "range": f"{weapon.half_damage}/{weapon.max_range}" if weapon.max_range else None,
        "RoF": f"{rate}x{weapon.projectiles}" if rate and weapon.projectiles > 1 else rate,
    }
    facts = [f"{name} {value}" for name, value in figures.items() if value is not None]
    facts = [str(arm.damage), *facts] if arm.damage else facts
    if weapon.follow_up:
        facts.append(f"then {weapon.follow_up}")
    source = f"{arm.ability.name} {arm.ability.level}" if arm.ability else "cannot be used"
    source = " ".join([source, *(f"{add:+} {why}" for add, why in arm.to_hit)])
    written = "" if weapon.damage == str(arm.damage) else weapon.damage
    return "; ".join(filter(None, (", ".join(facts), written, source)))


def _weapons(state: State, whose: str) -> Iterator[SheetLine]:
    for arm in arms(state.profile(whose)):
        told = filter(None, (weapon_working(arm), describing.shots(state, whose, arm.name)))
        yield _row(arm.name, "-" if arm.level is None else arm.level, "; ".join(told))


def trait_working(who: Profile, name: str) -> str:
    trait = who.sheet.traits[name]
    facts = [counted(budget.trait_points(who, trait), "point")]
    facts += [f"self-control {trait.self_control}"] if trait.self_control else []
    for one in situations(name, trait):
        facts.append(f"{one.bonus + one.per_level * trait.levels:+} {one.when}")
    return "; ".join(filter(None, (*facts, trait.notes)))


def _traits(who: Profile) -> Iterator[SheetLine]:
    for name, trait in who.sheet.traits.items():
        told = trait_working(who, name) + ("" if applied(who, name) else " (not applied)")
        yield _row(name, "" if trait.level is None else trait.level, told)


def _gear(state: State, whose: str) -> Iterator[SheetLine]:
    who = state.profile(whose)
    if describing.has_gear(state, whose):
        yield _row("Money", dollars(who.money))
        yield _row("Load", plain(round(who.load, 2)), describing.load_working(who))
        for depth, item in describing.nested(state, whose):
            told = describing.described(state, whose, item)
            yield _row("  " * depth + item.name, item.count, told)


def combat_lines(state: State, whose: str) -> Iterator[tuple[str, str, str, str]]:
    """Each figure's name, value and working, and the defence that it rolls, if it is one."""
    who = state.profile(whose)
    for kind in state.book.roles.defences:
        for check in defences.checks(state, whose, kind)[:1]:
            rule = f"Speed {who.score('SPEED')} + 3" if kind == "dodge" else "half skill + 3"
            extras = [f"{add:+} {why}" for add, why in who.bonuses(kind)]
            if kind == "dodge" and who.encumbrance:
                extras.append(f"-{who.encumbrance} encumbrance")
            steps = filter(None, (check.note, rule, *extras, *map(str, check.modifiers)))
            yield kind.title(), str(check.target), " ".join(steps), kind
    thrust, swing = who.muscle()
    strength, most = status.strength(state, whose), status.control_maximum(state, whose)
    yield "Move now", str(status.move(state, whose)), "", ""
    yield "Thrust, swing", f"{thrust}, {swing}", f"SST {who.score('SST')}", ""
    yield "Basic Lift", str(plain(who.lift(strength))), f"pounds, from LST {strength}", ""
    training = f" {most - strength:+} training" if most != strength else ""
    yield "Control Maximum", str(most), f"LST {strength}{training}", ""
    worn = ", ".join(f"{part} {armour.all}" for part, armour in who.sheet.dr.items())
    if who.sheet.sm:
        yield "Size Modifier", f"{who.sheet.sm:+}", "", ""
    if who.sheet.body:
        yield "Body", who.body.name, ", ".join(who.body.parts), ""
    yield "DR", str(who.dr("torso", "cr")), worn if len(who.sheet.dr) > 1 else "", ""


def summary(state: State, whose: str) -> list[str]:
    character, who = state.characters[whose], state.profile(whose)
    pools = (f"{n} {'/'.join(map(str, status.pool(state, whose, n)))}" for n in who.pools)
    lasting = [f"{row}" for row in character.modifiers]
    lasting += [spell_text(state, spell) for spell in character.of_kind("spell")]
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
        _row(name, plain(who.exact(name)), attribute_working(who, name), "" if row.pool else name)
        for name, row in who.attributes.items()
    ]
    sections = {
        "Skills": list(_skills(who, spells=False)),
        "Spells": list(_skills(who, spells=True)),
        "Attributes": attributes,
        "Combat": [_row(*line) for line in combat_lines(state, whose)],
        "Attacks": list(_weapons(state, whose)),
        "Traits": list(_traits(who)),
        "Gear": list(_gear(state, whose)),
    }
    if state.fight:
        sections = {name: sections[name] for name in ("Attacks", "Combat")} | sections
    lines = [SheetLine(line) for line in summary(state, whose)]
    for heading, rows in sections.items():
        lines += [SheetLine(heading, heading=True), *rows] if rows else []
    return lines
