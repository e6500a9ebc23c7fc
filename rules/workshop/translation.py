"""The same character under other rules: their scores, their traits and their points."""

from decimal import Decimal
from functools import cache

from msgspec.structs import replace

from rules.book.catalogue import Skill
from rules.book.rulebook import Rulebook
from rules.book.ruleset import ruleset
from rules.book.settings import Setup
from rules.character.profile import Profile
from rules.errors import Refusal
from rules.sheet.sheet import Sheet, SkillFacts, SkillLine


@cache
def usual_book(name: str) -> Rulebook:
    """A ruleset as it ships, with no campaign's changes."""
    return Rulebook(Setup(name, name, ruleset(name).settings))


def bare_sheet(who: Profile, book: Rulebook) -> Sheet:
    """Everything but the skills. An attribute that they lack has the score of its stand-in."""
    scores = {}
    for name, row in book.ruleset.attributes.items():
        own = name if name in who.attributes else who.book.ruleset.stand_ins.get(name)
        if own and (book is who.book or not row.derived):
            scores[name] = who.exact(own, bonuses=False)
    custom = {
        name: replace(row, value=who.exact(name, bonuses=False), base="")
        for name, row in who.sheet.custom.items()
        if name not in book.ruleset.attributes
    }
    terms = who.sheet.terms if book is who.book else {}
    return replace(who.sheet, attributes=scores, custom=custom, skills={}, spells={}, terms=terms)


def counterpart(who: Profile, skill: Skill, book: Rulebook, points: Decimal) -> SkillLine:
    """The skill's line under the other rules. A Refusal says why it has none."""
    line = who.line(skill)
    facts: SkillFacts | None
    if skill.spell:
        facts = SkillFacts(difficulty=skill.difficulty)
    elif book.catalogue.find(skill.name):
        # Each ruleset has its own say on what a listed skill rests on.
        facts = SkillFacts()
    elif not book.system.takes_strangers:
        raise Refusal(f"no counterpart: {book.ruleset.title} does not list it")
    else:
        facts = who.book.system.portable(who, skill)
    if facts is None:
        raise Refusal("no counterpart: not listed, and like no difficulty there")
    return SkillLine(
        book.ruleset.stand_ins.get(facts.base or "", facts.base),
        facts.difficulty,
        facts.default,
        groups=facts.groups,
        technique_of=facts.technique_of,
        limit=facts.limit,
        points=points,
        bonus=line.bonus,
    )


def with_lines(sheet: Sheet, lines: list[tuple[Skill, SkillLine]]) -> Sheet:
    return replace(
        sheet,
        skills={skill.name: line for skill, line in lines if not skill.spell},
        spells={skill.name: line for skill, line in lines if skill.spell},
    )
