"""Verbs for the rolls of the mind."""

from itertools import pairwise

from rules.errors import Refusal
from rules.language import phrases
from rules.language.matching import Name, Names
from rules.language.tail import ROLL_WORDS, expect, read_tail
from rules.language.verbs import verb
from rules.language.words import Words
from rules.mind.rolls import ExtraEffort, Fright, GroupFright, React, SelfControl
from rules.names import listed, tidy
from rules.play.command import Command
from rules.play.play import Play
from rules.rolls.reading import ONE_SET, at_party, attempt_of, read_group


@verb(
    "Magic and the mind",
    "fright WHO [±N [label]]… [=DICE [=DICE]]",
    "A fright check, capped at 13. A failure rolls for the table.",
)
def fright(words: Words, play: Play) -> Command:
    expect(words, ROLL_WORDS)
    several = at_party(words)
    people = phrases.group(words, play.state)
    if several or len(people) > 1:
        return GroupFright(tuple(people), read_group(words, play, people, "WILL"))
    tail = read_tail(words, play.state, people[0], ROLL_WORDS[1:])
    words.end()
    play.supply(tail.at_most(2, "A fright check takes dice for WILL and the table"))
    return Fright(attempt_of(tail, people[0], "WILL"))


@verb(
    "Magic and the mind",
    "selfcontrol|self-control WHO [DISADVANTAGE] [NUMBER] [±N [label]]… [=DICE]",
    "A self-control roll, at the trait's own number, or 12.",
    short="sc",
)
def self_control(words: Words, play: Play) -> Command:
    expect(words, ["secret"])
    who = phrases.person(words, play.state)
    traits = {n: t for n, t in play.profile(who).sheet.traits.items() if t.disadvantage}
    rated = [name for name, trait in traits.items() if trait.self_control] or list(traits)
    known = Names(Name(n, n) for n in traits)
    if words.at("quoted") and words.at_number(1) and not words.knows(known):
        # With its number, it need not be on the sheet.
        name = tidy(words.take().text) or "self-control"
    elif len(rated) == 1 and (not words.at_name() or words.at_number()):
        name = rated[0]
    elif not traits:
        raise Refusal(f"{play.name(who)} has no disadvantage to control.")
    else:
        name = words.name("one of their disadvantages", known).value
    number = (traits[name].self_control if name in traits else None) or 12
    number = words.number("the number", 3, 18) if words.at("word") and words.at_number() else number
    tail = read_tail(words, play.state, who, ["secret"])
    words.end()
    play.supply(tail.at_most(1, ONE_SET))
    return SelfControl(attempt_of(tail, who, name), number)


@verb(
    "Magic and the mind",
    "react|reaction [WHO] [on ATTR] [±N [label]]… [secret] [=DICE]",
    "How an NPC takes to someone, with their reaction bonuses, and `on` CH or PR where the rules "
    "have those.",
)
def react(words: Words, play: Play) -> Command:
    expect(words, ["secret"], stop=["on"])
    who = phrases.person(words, play.state) if words.at_name() else ""
    # `+1 on time` is a label, and `+1 on CH` is not.
    social = play.book.roles.social
    after = [
        b.text for a, b in pairwise(words.tokens) if a.kind == "word" and a.text.lower() == "on"
    ]
    leans = bool(who) and words.current and any(map(play.profile(who).attribute, after))
    flags = ["secret", "on"] if leans else ["secret"]
    expect(words, flags)
    tail = read_tail(words, play.state, who, flags)
    words.end()
    if tail.base and tail.base not in social:
        choices = f"only {listed(social)}" if social else "no attribute under these rules"
        raise Refusal(f"A reaction rests on {choices}.")
    play.supply(tail.at_most(1, ONE_SET))
    return React(who, tuple(tail.modifiers), tail.base, "secret" in tail.flags)


@verb("Magic and the mind", "effort WHO [±N [label]]… [=DICE]", "Extra effort: WILL, and 1 FP.")
def effort(words: Words, play: Play) -> Command:
    expect(words, ROLL_WORDS[1:])
    who = phrases.person(words, play.state)
    tail = read_tail(words, play.state, who, ROLL_WORDS[1:])
    words.end()
    play.supply(tail.dice)
    return ExtraEffort(attempt_of(tail, who, "WILL"))
