"""What someone must have before they can learn a spell."""

import re

from rules.book.catalogue import Skill
from rules.character.profile import Profile
from rules.names import key, listed
from rules.sheet.sheet import SkillLine

# `Magery 2 or IQ 13 + Light`: either side of the `or` will do, and a side needs all its parts.
EITHER, BOTH = " or ", " + "
_COUNT = re.compile(r'(\d{1,4}) (?:(colleges?)|(?:"(.+)" |(.+) )?spells?)', re.IGNORECASE)
_LEVEL = re.compile(r"(.+) (\d{1,4})\+?", re.ASCII)


def _holds(name: str, part: str) -> bool:
    return f"-{key(part)}-" in f"-{key(name)}-"


def _count(who: Profile, counting: re.Match[str]) -> int:
    known = {s.name: who.line(s) for s in who.skills.values() if s.spell and who.trained(s)}
    _, colleges, named, college = counting.groups()
    if colleges:
        return len({key(name) for line in known.values() for name in line.colleges})
    if named:
        return sum(key(named) in key(name) for name in known)
    if college:
        return sum(any(_holds(own, college) for own in line.colleges) for line in known.values())
    return len(known)


def _level(who: Profile, name: str) -> int | None:
    """None if they lack it. `Shape Earth (Stone)` will do for `Shape Earth`, as for a trait."""
    if attribute := who.attribute(name):
        return who.score(attribute)

    def meant(own: str) -> bool:
        return key(name) in (key(own), key(own.partition("(")[0]))

    learned = [s for s in who.skills.values() if meant(s.name) and who.trained(s)]
    if learned:
        return max(level.value if (level := who.level(skill)) else 0 for skill in learned)
    levels = [trait.levels for own, trait in who.sheet.traits.items() if meant(own)]
    return sum(levels) if levels else None


def _lack(who: Profile, need: str) -> str:
    """The need in words if it is not met, with how far they have got."""
    if need.lower().startswith("not "):
        return "" if _lack(who, need[4:]) else f"no {need[4:]}"
    if _level(who, need) is not None:
        return ""
    has: int | None
    if counting := _COUNT.fullmatch(need):
        has, least = _count(who, counting), int(counting[1])
    elif levelled := _LEVEL.fullmatch(need):
        has, least = _level(who, levelled[1]), int(levelled[2])
    else:
        return need
    if has is None:
        return need
    return "" if has >= least else f"{need} (has {has})"


def missing(who: Profile, line: SkillLine) -> list[str]:
    found = []
    for need in line.needs:
        ways = [
            " with ".join(filter(None, (_lack(who, part.strip()) for part in way.split(BOTH))))
            for way in need.split(EITHER)
        ]
        if all(ways):
            found.append(f"either {EITHER.join(ways)}" if len(ways) > 1 else ways[0])
    return found


def unmet(who: Profile, name: str, line: SkillLine) -> str:
    """Why they cannot learn it yet, if they cannot."""
    lacks = missing(who, line)
    return f"To learn {name}, {who.name} needs {listed(lacks, 'and', 20)}" if lacks else ""


def unprepared(before: Profile, after: Profile, skill: Skill | None) -> str:
    """Prerequisites bear only on a spell's first point."""
    if skill is None or not skill.spell or before.trained(skill):
        return ""
    return unmet(before, skill.name, after.line(skill))
