"""What each part of a character costs, and what they may spend."""

from decimal import Decimal

from rules.amounts import ZERO
from rules.character.profile import Profile, profile_of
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


def strength_bought(who: Profile) -> int:
    """The highest part of ST as bought; a bonus from gear is outside the human limit."""
    return max(int(who.exact(name, bonuses=False)) for name in _STRENGTHS)


def unusual_background(who: Profile) -> Decimal:
    fees = who.book.settings.unusual_background.items()
    owed = (
        fee for strength, fee in fees if who.sheet.human and strength_bought(who) >= int(strength)
    )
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


def surplus(who: Profile) -> Decimal:
    """How far a starting sheet is over its budget, counting the points that it left unspent."""
    if (allowed := budget(who)) is None:
        return ZERO
    carried = who.sheet.carried
    return sheet_cost(who) + sum(carried.tied.values(), carried.free) - allowed - carried.earned
