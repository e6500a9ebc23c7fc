"""Verbs for spells and psi."""

from rules.errors import Refusal
from rules.language import phrases
from rules.language.matching import Name, Names
from rules.language.tail import ROLL_WORDS, Tail, expect, read_tail
from rules.language.verbs import verb
from rules.language.words import Words
from rules.magic.casting import Cast, Psi
from rules.play.command import Command
from rules.play.play import Play
from rules.rolls.reading import ONE_SET, attempt_of
from rules.rolls.rolls import Attempt


@verb(
    "Magic and the mind",
    "cast WHO SPELL [vs WHO] [cost N] [range N] [running N] [concentrating N] [lowmana] …",
    "Cast and pay; `WHO SPELL` does the same. With "
    "`vs`, the subject resists with WILL; dice are the caster's, then theirs.",
)
def cast(words: Words, play: Play) -> Command:
    flags, numbers = (*ROLL_WORDS, "lowmana"), ("cost", "range", "running", "concentrating")
    expect(words, flags, stop=["vs"])
    who = phrases.person(words, play.state)
    spells = [skill for skill in play.profile(who).skills.values() if skill.spell]
    if not spells:
        mundane = " is on the mundane path and" if play.profile(who).path == "mundane" else ""
        raise Refusal(f"{play.name(who)}{mundane} has no spells.")
    spell = words.name("one of their spells", Names(Name(s.id, s.name) for s in spells)).value
    tail = read_tail(words, play.state, who, flags, numbers)
    subject = _subject(words, play, tail, flags, numbers)
    range_, running, concentrating = (tail.numbers.get(name, 0) for name in numbers[1:])
    return Cast(
        attempt_of(tail, who, spell),
        subject,
        tail.numbers.get("cost"),
        range_,
        running,
        concentrating,
        "lowmana" in tail.flags,
    )


def _subject(
    words: Words, play: Play, tail: Tail, flags: tuple[str, ...], numbers: tuple[str, ...] = ()
) -> Attempt | None:
    """`vs WHO`. What follows is still the attacker's, unless it follows the word `will`."""
    subject = None
    if words.keyword("vs"):
        words.keywords = {*words.keywords, "will"}
        who = phrases.person(words, play.state)
        read_tail(words, play.state, who, flags, numbers, into=tail)
        own = read_tail(words, play.state, who, ROLL_WORDS) if words.keyword("will") else Tail()
        tail.dice += own.dice
        subject = attempt_of(own, who, "WILL")
    words.end()
    what = "This takes dice for the attempt and the resistance" if subject else ONE_SET
    play.supply(tail.at_most(2 if subject else 1, what))
    return subject


@verb(
    "Magic and the mind",
    "psi WHO TRAIT … vs WHO [will ±N]",
    "A psi skill, IN or PER against WILL, under the Rule of 16.",
)
def psi(words: Words, play: Play) -> Command:
    expect(words, ROLL_WORDS, stop=["vs"])
    who = phrases.person(words, play.state)
    what = phrases.trait(words, play.state, who)
    tail = read_tail(words, play.state, who, ROLL_WORDS)
    subject = _subject(words, play, tail, ROLL_WORDS) or words.missing("`vs` and the subject")
    return Psi(attempt_of(tail, who, what), subject)
