"""Techniques serve the moves that they are named for, by buying off the move's penalty."""

from collections.abc import Iterator

from rules.book.catalogue import Skill
from rules.character.profile import Profile
from rules.names import family_of, key, words_of

# The words by which a Targeted Attack says what sort of blow it is for.
_BLOWS = {"swing": "sw", "swung": "sw", "thrust": "thr", "kick": "kick", "punch": "punch"}


def _techniques(who: Profile, *names: str) -> Iterator[tuple[Skill, int]]:
    """Those of theirs with any of these names, each with its level."""
    for skill in who.skills.values():
        named = not skill.spell and key(family_of(skill.name)[0]) in map(key, names)
        if named and (level := who.level(skill)):
            yield skill, level.value


def _rests_on(who: Profile, technique: Skill, skill: Skill | None) -> bool:
    parent = technique.technique_of or str(technique.terms.get("parent", ""))
    found = who.skill(parent) if parent else None
    return not parent or (skill is not None and found is not None and found.id == skill.id)


def _best(levels: list[tuple[int, str]], usual: int) -> list[tuple[int, str]]:
    level, name = max(levels, default=(usual, ""))
    return [(level - usual, family_of(name)[0])] if level > usual else []


def for_blow(who: Profile, weapon: str, usual: int) -> list[tuple[int, str]]:
    """What Kicking adds to a kick that would be at `usual`, or Knee Strike to a knee strike."""
    name = family_of(weapon)[0]
    found = _techniques(who, "Kicking" if key(name) == "kick" else name)
    return _best(
        [(level, one.name) for one, level in found if one.technique_of or one.terms], usual
    )


def bought_off(
    who: Profile, technique: str, skill: Skill | None, level: int, penalty: int
) -> list[tuple[int, str]]:
    """What a technique of a skill, which is at `level`, gives back of a penalty."""
    found = (row for row in _techniques(who, technique) if _rests_on(who, row[0], skill))
    return _best([(min(own, level), one.name) for one, own in found], level + penalty)


def targeted(
    who: Profile, skill: Skill | None, level: int, penalty: int, part: set[str], blow: set[str]
) -> list[tuple[int, str]]:
    """`Targeted Attack (Rapier Thrust/Vitals)` is for one skill, one sort of blow and one part."""
    found = []
    for technique, own in _techniques(who, "Targeted Attack", "TA"):
        words = {word.removesuffix("s") for word in words_of(family_of(technique.name)[1])}
        blows = {_BLOWS[word] for word in words if word in _BLOWS}
        aimed = not words.isdisjoint(word.removesuffix("s") for word in part)
        if aimed and blows <= blow and _rests_on(who, technique, skill):
            found.append((min(own, level), technique.name))
    return _best(found, level + penalty)
