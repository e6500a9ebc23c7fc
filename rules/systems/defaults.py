"""Defaults from attributes and from other skills, with no skill ever feeding itself."""

from collections import Counter
from typing import Protocol

from rules.book.catalogue import Skill
from rules.book.system import Level
from rules.character.profile import Profile
from rules.names import family_of, key


class Ladder(Protocol):
    """What a skill system must say for its defaults to be worked out."""

    def attribute_default(self, who: Profile, skill: Skill, base: str, modifier: int) -> Level: ...
    def lends(self, who: Profile, skill: Skill) -> bool: ...
    def unaided(self, who: Profile, skill: Skill) -> int: ...


Sources = list[tuple[Skill, int]]


def best_default(system: Ladder, who: Profile, skill: Skill) -> Level | None:
    if skill.difficulty == "wildcard" or (skill.spell and not _spell_defaults(who, skill)):
        return None
    kept = key(who.line(skill).default_from or "")
    bases = {skill.base: skill.default} if skill.default is not None else {}
    bases |= {base: add for name, add in skill.defaults.items() if (base := who.attribute(name))}
    found = [system.attribute_default(who, skill, base, add) for base, add in bases.items()]
    if kept == "none":
        return None if who.trained(skill) else max(found, key=_value, default=None)
    sources = _agreed(system, who).get(skill.id)
    for source, modifier in _sources(system, who, skill) if sources is None else sources:
        _work_up_to(system, who, source)
        if level := who.bare_level(source):
            start = Level(level.value, (f"{source.name} {level.value}",), True, source.name)
            found.append(start.plus(modifier, "default"))
    return max(found, key=_value, default=None)


def _spell_defaults(who: Profile, spell: Skill) -> bool:
    return not who.trained(spell) or bool(who.book.settings.options.get("spell_defaults"))


def _work_up_to(system: Ladder, who: Profile, skill: Skill) -> None:
    """Work a chain of defaults out from its far end, so that no length overflows the stack."""
    agreed, seen = _agreed(system, who), who.memo.setdefault("worked up", set())
    waiting = [(skill, False)]
    while waiting:
        one, ready = waiting.pop()
        if ready:
            who.bare_level(one)
        elif one.id not in seen:
            seen.add(one.id)
            waiting += [(one, True), *((source, False) for source, _ in agreed.get(one.id, []))]


def _value(level: Level) -> int:
    return level.value


def _by_name(who: Profile) -> dict[str, list[Skill]]:
    """The character's skills and spells, under their own names and their families'."""
    found: dict[str, list[Skill]] = who.memo.setdefault("lenders", {})
    if not found:
        for skill in (one for one in who.skills.values() if not one.technique_of):
            for name in {key(skill.name), key(family_of(skill.name)[0])}:
                found.setdefault(name, []).append(skill)
    return found


def _sources(system: Ladder, who: Profile, skill: Skill) -> Sources:
    """The character's skills that this one could default from."""
    specialty = family_of(skill.name)[1]
    sources = []
    for name, modifier in skill.defaults.items():
        wanted = key(name.replace("(*)", f"({specialty})"))
        sources += [
            (other, modifier)
            for other in _by_name(who).get(wanted, [])
            if other.id != skill.id
            and (skill.spell or not other.spell)
            and system.lends(who, other)
        ]
    kept = key(who.line(skill).default_from or "")
    if kept == "none" or who.attribute(kept):
        return []
    return [source for source in sources if source[0].id == kept] or sources


def _agreed(system: Ladder, who: Profile) -> dict[str, Sources]:
    """The sources of each trained skill, less any that would close a loop.

    A skill that was bought up from a default chooses first, and then the weakest does.
    """
    if "defaults" not in who.memo:
        wanting = {s.id: _sources(system, who, s) for s in who.skills.values() if who.trained(s)}
        agreed: dict[str, Sources] = {skill: [] for skill in wanting}
        queue = [who.skills[skill] for skill, sources in wanting.items() if sources]
        queue.sort(key=lambda s: (not who.line(s).default_from, system.unaided(who, s), s.id))
        looped = _in_loops(wanting)
        for skill in queue:
            agreed[skill.id] = [
                source
                for source in wanting[skill.id]
                if skill.id not in looped or not _leads(agreed, source[0].id, skill.id)
            ]
        who.memo["defaults"] = agreed
    found: dict[str, Sources] = who.memo["defaults"]
    return found


def _in_loops(wanting: dict[str, Sources]) -> set[str]:
    """What is left when skills that nothing defaults from are taken away, again and again."""
    borrowers = Counter(source.id for sources in wanting.values() for source, _ in sources)
    free = [skill for skill in wanting if not borrowers[skill]]
    for skill in free:
        for source, _ in wanting.get(skill, []):
            borrowers[source.id] -= 1
            if not borrowers[source.id]:
                free.append(source.id)
    return wanting.keys() - free


def _leads(agreed: dict[str, Sources], start: str, goal: str) -> bool:
    seen, waiting = set[str](), [start]
    while waiting:
        if (skill := waiting.pop()) not in seen:
            seen.add(skill)
            waiting += [source.id for source, _ in agreed.get(skill, [])]
    return goal in seen
