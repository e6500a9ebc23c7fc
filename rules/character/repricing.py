"""What the rules corrected since format 1 do to a character, and why."""

from rules.amounts import plain
from rules.book.former import as_format_1, corrected
from rules.character.costs import spent
from rules.character.profile import Profile, profile_of
from rules.names import listed


def corrections(who: Profile) -> list[str]:
    """For each correction that bears on them: what it changes, and how to do without it."""
    rules, applied, found = who.book.ruleset, list[str](), []
    before = profile_of(as_format_1(who.book), who.build)
    for name in corrected(who.book):
        applied.append(name)
        after = profile_of(as_format_1(who.book, but=applied), who.build)
        # A correction that can change no total and no level gives no reason.
        why = who.book.system.corrections.get(name)
        if why and (changes := _changes(before, after)):
            old = str(rules.format_1["options"][name]).lower()
            found.append(
                f"{listed(changes, 'and')}, because {why}; "
                f"{name} = {old} under [settings] keeps the earlier rule"
            )
        before = after
    return found


def _changes(before: Profile, after: Profile) -> list[str]:
    found = []
    if after.pc and (old := spent(before)) != (new := spent(after)):
        found.append(f"the total goes from {plain(old)} to {plain(new)} points")
    for skill in after.skills.values():
        was, now = before.level(before.skills[skill.id]), after.level(skill)
        levels = [level.value if level else "no level" for level in (was, now)]
        if levels[0] != levels[1]:
            found.append(f"{skill.name} goes from {levels[0]} to {levels[1]}")
    return found
