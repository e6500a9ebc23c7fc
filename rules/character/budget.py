"""What a character costs, against the budget and the limits of their path."""

from rules.amounts import ZERO, plain
from rules.book.former import as_format_1
from rules.character import repricing
from rules.character.costs import attribute_points as attribute_points
from rules.character.costs import breakdown as breakdown
from rules.character.costs import budget as budget
from rules.character.costs import sheet_cost as sheet_cost
from rules.character.costs import spent as spent
from rules.character.costs import strength_bought, surplus
from rules.character.costs import trait_points as trait_points
from rules.character.costs import unusual_background as unusual_background
from rules.character.profile import Profile, profile_of
from rules.names import listed
from rules.sheet.sheet import Trait


def broken_limits(who: Profile) -> list[str]:
    if not who.pc:
        return []
    broken, limit = [], who.book.settings.human_st_limit
    if limit and who.sheet.human and strength_bought(who) > limit:
        broken.append(f"ST {strength_bought(who)} is past the human limit of {limit}")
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
    system = after.book.system
    found = system.faults(after) + system.doubts(after)
    old = system.faults(before) + system.doubts(before) if found else []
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
    doubts = who.book.system.doubts(who)
    if (allowed := budget(who)) is None:
        return doubts + repricing.corrections(who) if doubts else []
    carried = who.sheet.carried
    parts = breakdown(who) | {"unspent": carried.free + sum(carried.tied.values(), ZERO)}
    total, allowed = sum(parts.values(), ZERO), allowed + carried.earned
    found = broken_limits(who) + doubts
    if total != allowed:
        sums = ", ".join(f"{part} {plain(points)}" for part, points in parts.items() if points)
        gap = f"{plain(abs(total - allowed))} {'over' if total > allowed else 'under'}"
        found.insert(
            0, f"{plain(total)} points of {plain(allowed)}, {gap}{f' ({sums})' if sums else ''}"
        )
    # A sheet that fitted format 1's prices is told why it does not fit these.
    then = surplus(profile_of(as_format_1(who.book), who.build)) if total != allowed else ZERO
    if doubts or (total != allowed and not then) or then < 0 < total - allowed:
        found += repricing.corrections(who, levels=bool(doubts))
    return found
