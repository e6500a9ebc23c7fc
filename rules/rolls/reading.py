"""The words of a roll, which every verb that rolls a trait shares."""

import re
from collections.abc import Sequence
from itertools import pairwise

from rules.errors import Refusal
from rules.language import phrases
from rules.language.tail import ROLL_WORDS, Tail, dice, expect, read_tail
from rules.language.words import Words
from rules.log.state import State
from rules.log.steps import Step
from rules.names import key, words_of
from rules.play.play import Play
from rules.rolls.rolls import Attempt

ONE_SET = "A roll takes one set of dice"
_TYPE = re.compile(r"(?<![a-z])(?!dx|sw|thr|inf\b)[a-z]{2}", re.IGNORECASE)


def notation(words: Words) -> str:
    """Dice or damage, which may have spaces anywhere in it, and ends with its type."""
    found = []
    while words.at("modifier", "throw") or (words.at("word") and words.at_name()):
        found.append(words.take().text)
        if _TYPE.search(found[-1]):
            break
    return " ".join(found) or words.missing("dice, such as 2d+1")


def attempt_of(tail: Tail, who: str, trait: str) -> Attempt:
    secret, nohash, time = (
        "secret" in tail.flags,
        "nohash" in tail.flags,
        tail.numbers.get("time", 0),
    )
    return Attempt(who, trait, tuple(tail.modifiers), tail.base, secret, nohash, time)


def rolled_trait(words: Words, state: State, who: str) -> str:
    """What follows a roller's name."""
    if not words.at("word", "quoted") and words.place > 1:
        # In `sam st`, the name Sam Stone has taken the word that was meant for ST.
        last = words.tokens[words.place - 1].text
        named = words_of(state.name(who))
        borrowed = key(last) not in (*named, key(who)) and not named[0].startswith(key(last))
        if borrowed and state.profile(who).attribute(last):
            words.place -= 1
    return phrases.subject(words, state, who)


def read_attempt(words: Words, state: State, who: str) -> tuple[Attempt, Tail]:
    trait = rolled_trait(words, state, who)
    tail = read_tail(words, state, who, ROLL_WORDS, ["time"])
    return attempt_of(tail, who, trait), tail


def names_spell(words: Words, state: State) -> bool:
    """Whether a line with no verb is `WHO SPELL`, or in a fight just `SPELL`."""
    words = words.fork()
    expect(words, ROLL_WORDS)
    try:
        implied = state.turn and not words.knows(phrases.characters(state))
        who = state.turn if implied else phrases.person(words, state)
        return rolled_trait(words, state, who).startswith("spell:")
    except Refusal:
        return False


def read_group(words: Words, play: Play, people: Sequence[str], trait: str = "") -> Attempt:
    """The words of a roll for several, whose dice go by name, as `mara=9`."""
    state = play.state
    # Neither a skill's name nor a label may swallow the `mara` of `mara=9`.
    touching = (t for t, d in pairwise(words.tokens) if d.kind == "dice" and d.start == t.end)
    words.keywords = {*words.keywords, *(token.text.lower() for token in touching)}
    trait = trait or phrases.subject(words, state, *people)
    tail, given = read_tail(words, state, people[0], ROLL_WORDS, ["time"]), set[str]()
    while not words.done:
        who = phrases.person(words, state)
        if who not in people or who in given:
            why = "has dice already" if who in given else "is not in the party just now"
            raise Refusal(f"{play.name(who)} {why}.")
        given.add(who)
        play.supply_for(
            Step.ROLL.of(who), dice(words) if words.at("dice") else words.missing("their dice")
        )
        read_tail(words, state, people[0], ROLL_WORDS, into=tail)
    if tail.dice:
        raise Refusal(f"In a party roll, say whose dice they are: {people[0]}{tail.dice[0]}.")
    return attempt_of(tail, "", trait)


def at_party(words: Words) -> bool:
    return bool(words.fork().keyword("party"))
