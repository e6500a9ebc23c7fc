"""The usual techniques, and the line that puts one on a sheet."""

from functools import cache

from msgspec import Struct

from rules.character.profile import Profile
from rules.names import key
from rules.schema import packaged, read
from rules.sheet.sheet import SkillLine


class Technique(Struct, frozen=True):
    of: dict[str, int]
    hard: bool = False
    limit: int | None = None


@cache
def usual_techniques() -> dict[str, Technique]:
    return read(dict[str, Technique], packaged("techniques"))


def parents(who: Profile, technique: Technique) -> list[tuple[str, int]]:
    """What the character has for it to rest on, each with its default, the best first."""
    found = {name: default for name, default in technique.of.items() if who.attribute(name)}
    for skill in filter(who.trained, who.skills.values()):
        for name, default in technique.of.items():
            if key(name) in skill.labels:
                found[skill.name] = default
    return sorted(found.items(), key=lambda row: -(who.rests_on(row[0]) or 0) - row[1])


def technique_line(who: Profile, technique: Technique, parent: str, default: int) -> SkillLine:
    if not who.book.system.takes_strangers:
        # Where every skill has its place in a tree, a technique is a branch of its skill.
        return SkillLine(terms={"parent": parent})
    return SkillLine(
        technique_of=parent,
        difficulty="hard" if technique.hard else None,
        default=default or None,
        limit=technique.limit,
    )
