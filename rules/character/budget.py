"""What a character costs, against the budget and the limits of their path."""

from decimal import Decimal

from rules.amounts import ZERO, plain
from rules.character.profile import Profile, profile_of
from rules.names import listed
from rules.sheet.sheet import Trait

_STRENGTHS = ("ST", "SST", "LST")


def attribute_points(who: Profile, name: str, refund: bool = False) -> Decimal:
    levels = who.levels[name]
    if custom := who.sheet.custom.get(name):
        return custom.points + (who.exact(name, bonuses=False) - custom.value) * custom.cost
    start = who.exact(name, bonuses=False) - levels
    points = who.book.system.attribute_points(name, start, levels)
    return points if refund or who.book.settings.low_attributes_refund else max(ZERO, points)


def trait_points(who: Profile, trait: Trait) -> Decimal:
    points = trait.points or ZERO
    if who.book.settings.disadvantages_refund:
        return points
    return ZERO if trait.disadvantage else max(ZERO, points)


def _strength(who: Profile) -> int:
    """The highest part of ST as bought; a bonus from gear is outside the human limit."""
    return max(int(who.exact(name, bonuses=False)) for name in _STRENGTHS)


def unusual_background(who: Profile) -> Decimal:
    fees = who.book.settings.unusual_background.items()
    owed = (fee for strength, fee in fees if who.sheet.human and _strength(who) >= int(strength))
    return max(owed, default=ZERO)


def breakdown(who: Profile) -> dict[str, Decimal]:
    """The cost of each part of the sheet as it stands."""
    system = who.book.system
    skills = [(skill.spell, system.skill_points(who, skill)) for skill in who.skills.values()]
    return {
        "attributes": sum((attribute_points(who, name) for name in who.attributes), ZERO),
        "Unusual Background": unusual_background(who),
        "traits": sum((trait_points(who, trait) for trait in who.sheet.traits.values()), ZERO),
        "skills": sum((points for spell, points in skills if not spell), ZERO),
        "spells": sum((points for spell, points in skills if spell), ZERO),
    }


def sheet_cost(who: Profile) -> Decimal:
    return sum(breakdown(who).values(), ZERO)


def spent(who: Profile) -> Decimal:
    """The sheet they joined with and the purchases since. A GM's ruling costs nothing."""
    return sheet_cost(profile_of(who.book, who.build.joined)) + who.build.spent


def budget(who: Profile) -> Decimal | None:
    if not who.pc:
        return None
    if who.sheet.budget is not None:
        return who.sheet.budget
    settings = who.book.settings
    return settings.paths.get(who.path or "", settings.budget)


def broken_limits(who: Profile) -> list[str]:
    if not who.pc:
        return []
    broken, limit = [], who.book.settings.human_st_limit
    if limit and who.sheet.human and _strength(who) > limit:
        broken.append(f"ST {_strength(who)} is past the human limit of {limit}")
    if who.path == "mundane" and who.powers:
        broken.append(f"the mundane path allows no {listed(who.powers)}")
    rows = who.sheet.traits.items()
    return broken + [why for row in rows if (why := who.book.system.check_trait(who, *row))]


def changed_path(logged: Profile, edited: Profile) -> list[str]:
    if not (logged.path and edited.path) or logged.path == edited.path:
        return []
    return [f"was on the {logged.path} path, and a path is chosen once, at creation"]


def new_faults(before: Profile, after: Profile) -> list[str]:
    """What a change makes impossible. A fault that was there already must not bar its mending."""
    found = after.book.system.faults(after)
    old = before.book.system.faults(before) if found else []
    return [fault for fault in found if fault not in old]


def disadvantages(who: Profile) -> list[str]:
    """Where disadvantages are worth nothing, one may well be written at 0 points."""
    settings = who.book.settings

    def counts(trait: Trait) -> bool:
        if trait.disadvantage is not None:
            return trait.disadvantage
        return trait == Trait(ZERO, notes=trait.notes) and not settings.disadvantages_refund

    low = [n for n, row in who.attributes.items() if not row.of and who.levels[n] < 0]
    traits = [name for name, trait in who.sheet.traits.items() if counts(trait)]
    return traits + [f"Low {name}" for name in low if name not in who.sheet.custom]


def warnings(who: Profile) -> list[str]:
    """What is wrong with a starting sheet, with the sums."""
    if (allowed := budget(who)) is None:
        return []
    carried = who.sheet.carried
    parts = breakdown(who) | {"unspent": carried.free + sum(carried.tied.values(), ZERO)}
    total, allowed = sum(parts.values(), ZERO), allowed + carried.earned
    found = broken_limits(who)
    if total != allowed:
        sums = ", ".join(f"{part} {plain(points)}" for part, points in parts.items() if points)
        gap = f"{plain(abs(total - allowed))} {'over' if total > allowed else 'under'}"
        found.insert(
            0, f"{plain(total)} points of {plain(allowed)}, {gap}{f' ({sums})' if sums else ''}"
        )
    return found
