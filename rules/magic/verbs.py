"""Verbs for spells, psi, and the rolls of the mind."""

from msgspec.structs import replace

from rules.errors import Refusal
from rules.health import checks
from rules.language import phrases
from rules.language.matching import Name, Names
from rules.language.phrases import ROLL_WORDS, Tail
from rules.language.verbs import verb
from rules.language.words import Words
from rules.magic import casting
from rules.play.play import Play
from rules.rolls.rolls import Attempt
from rules.rolls.verbs import ONE_SET, party, single


@verb(
    "Magic and the mind",
    "cast WHO SPELL [vs WHO] [cost N] [range N] [running N] [concentrating N] [lowmana] …",
    "Cast and pay. With `vs`, the subject resists with WILL; dice are the caster's, then theirs.",
)
def cast(words: Words, play: Play) -> None:
    flags, numbers = (*ROLL_WORDS, "lowmana"), ("cost", "range", "running", "concentrating")
    phrases.expect(words, flags, stop=["vs"])
    who = phrases.person(words, play.state)
    spells = [skill for skill in play.profile(who).skills.values() if skill.spell]
    if not spells:
        mundane = " is on the mundane path and" if play.profile(who).path == "mundane" else ""
        raise Refusal(f"{play.name(who)}{mundane} has no spells.")
    spell = words.name("one of their spells", Names(Name(s.id, s.name) for s in spells)).value
    tail = phrases.tail(words, play.state, who, flags, numbers)
    subject = _subject(words, play, tail, flags, numbers)
    own = (
        (-tail.numbers.get("range", 0), "range"),
        (-tail.numbers.get("running", 0), "spells running"),
        (-3 * tail.numbers.get("concentrating", 0), "concentrating"),
    )
    attempt = tail.attempt(who, spell)
    casting.cast(play, attempt, subject, tail.numbers.get("cost"), own, "lowmana" in tail.flags)


def _subject(
    words: Words, play: Play, tail: Tail, flags: tuple[str, ...], numbers: tuple[str, ...] = ()
) -> Attempt | None:
    """`vs WHO`. What follows is still the attacker's, unless it follows the word `will`."""
    subject = None
    if words.keyword("vs"):
        words.keywords = {*words.keywords, "will"}
        who = phrases.person(words, play.state)
        phrases.tail(words, play.state, who, flags, numbers, into=tail)
        own = phrases.tail(words, play.state, who, ROLL_WORDS) if words.keyword("will") else Tail()
        tail.dice += own.dice
        subject = replace(own.attempt(who, "WILL"), dice=())
    words.end()
    what = "This takes dice for the attempt and the resistance" if subject else ONE_SET
    play.supply(tail.at_most(2 if subject else 1, what))
    return subject


@verb(
    "Magic and the mind",
    "psi WHO TRAIT … vs WHO [will ±N]",
    "A psi skill, IN or PER against WILL, under the Rule of 16.",
)
def psi(words: Words, play: Play) -> None:
    phrases.expect(words, ROLL_WORDS, stop=["vs"])
    who = phrases.person(words, play.state)
    what = phrases.trait(words, play.state, who)
    tail = phrases.tail(words, play.state, who, ROLL_WORDS)
    subject = _subject(words, play, tail, ROLL_WORDS) or words.missing("`vs` and the subject")
    casting.psi(play, tail.attempt(who, what), subject)


@verb(
    "Magic and the mind",
    "fright WHO [±N [label]]… [=DICE [=DICE]]",
    "A fright check, capped at 13. A failure rolls for the table. WHO may be `party`.",
)
def fright(words: Words, play: Play) -> None:
    phrases.expect(words, ROLL_WORDS)
    if words.keyword("party"):
        attempts = party(words, play, "WILL")
        play.foretell(lambda: f"Fright checks for {len(attempts)}, each at WILL and at most 13")
        for attempt in attempts:
            checks.fright(play, attempt, f"roll:{attempt.who}")
        return
    who = phrases.person(words, play.state)
    attempt = phrases.tail(words, play.state, who, ROLL_WORDS[1:]).attempt(who, "WILL")
    words.end()
    checks.fright(play, single(attempt, 2, "A fright check takes dice for WILL and the table"))


@verb(
    "Magic and the mind",
    "selfcontrol|self-control WHO [DISADVANTAGE] [NUMBER] [±N [label]]… [=DICE]",
    "A self-control roll, at the trait's own number, or 12.",
    short="sc",
)
def self_control(words: Words, play: Play) -> None:
    phrases.expect(words, ["secret"])
    who = phrases.person(words, play.state)
    traits = {n: t for n, t in play.profile(who).sheet.traits.items() if t.disadvantage}
    rated = [name for name, trait in traits.items() if trait.self_control] or list(traits)
    if len(rated) == 1 and (not words.at_name() or words.at_number()):
        name = rated[0]
    elif not traits:
        raise Refusal(f"{play.name(who)} has no disadvantage to control.")
    else:
        name = words.name("one of their disadvantages", Names(Name(n, n) for n in traits)).value
    number = traits[name].self_control or 12
    number = words.number("the number", 3, 18) if words.at("word") and words.at_number() else number
    tail = phrases.tail(words, play.state, who, ["secret"])
    words.end()
    play.supply(tail.at_most(1, ONE_SET))
    checks.self_control(play, tail.attempt(who, name), number)


@verb(
    "Magic and the mind",
    "react|reaction [WHO] [±N [label]]… [secret] [=DICE]",
    "How an NPC takes to someone, with their reaction bonuses.",
)
def react(words: Words, play: Play) -> None:
    phrases.expect(words, ["secret"])
    who = phrases.person(words, play.state) if words.at_name() else ""
    tail = phrases.tail(words, play.state, who, ["secret"])
    words.end()
    play.supply(tail.at_most(1, ONE_SET))
    checks.react(play, who, tail.modifiers, "secret" in tail.flags)


@verb("Magic and the mind", "effort WHO [±N [label]]… [=DICE]", "Extra effort: WILL, and 1 FP.")
def effort(words: Words, play: Play) -> None:
    phrases.expect(words, ROLL_WORDS[1:])
    who = phrases.person(words, play.state)
    tail = phrases.tail(words, play.state, who, ROLL_WORDS[1:])
    words.end()
    play.supply(tail.dice)
    checks.extra_effort(play, tail.attempt(who, "WILL"))
