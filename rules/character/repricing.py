"""What the rules corrected since format 1 do to a character, and why."""

from rules.amounts import plain
from rules.book.former import as_format_1, corrected
from rules.book.rulebook import Rulebook
from rules.character.costs import sheet_cost, surplus
from rules.character.profile import Profile, profile_of
from rules.names import listed


def corrections(who: Profile, levels: bool = True) -> list[str]:
    """For each correction that bears on them: what it changes, and how to do without it.

    A total is no longer told once the sheet has been made to fit its budget.
    """
    book, applied, found = who.book, list[str](), []
    before = as_format_1(book)
    for name in corrected(book):
        applied.append(name)
        after = as_format_1(book, but=applied)
        # A correction that can change no total and no level gives no reason.
        if why := book.system.corrections.get(name):
            old = str(book.ruleset.format_1["options"][name]).lower()
            changes = [_total(who, before, after), _levels(who, before, after) if levels else ""]
            found += [
                f"{change}, because {why}; {name} = {old} under [settings] keeps the earlier rule"
                for change in filter(None, changes)
            ]
        before = after
    return found


def _total(who: Profile, before: Rulebook, after: Rulebook) -> str:
    joined = who.build.joined
    if not surplus(profile_of(who.book, joined)):
        return ""
    old, new = (sheet_cost(profile_of(book, joined)) for book in (before, after))
    return "" if old == new else f"the total goes from {plain(old)} to {plain(new)} points"


def _levels(who: Profile, before: Rulebook, after: Rulebook) -> str:
    found, people = [], [profile_of(book, who.build) for book in (before, after)]
    for skill in who.skills.values():
        levels = (one.level(one.skills[skill.id]) for one in people)
        old, new = (level.value if level else "no level" for level in levels)
        if old != new:
            found.append(f"{skill.name} goes from {old} to {new}")
    return listed(found, "and")
