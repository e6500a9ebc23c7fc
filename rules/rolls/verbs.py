"""Verbs that roll dice outside an exchange of blows."""

import re

from rules.dice import Dice, read_damage, read_dice
from rules.errors import Refusal
from rules.language import phrases
from rules.language.tail import ROLL_WORDS, expect, read_tail
from rules.language.verbs import VERBS, verb
from rules.language.words import Words
from rules.play.command import Command
from rules.play.play import Play
from rules.rolls.contests import SIDES_OF_A_CONTEST, Contest
from rules.rolls.reading import ONE_SET, at_party, notation, read_attempt, read_group
from rules.rolls.rolls import Attempt, GroupRoll, LooseDice, PlainRoll


@verb(
    "Rolls",
    "roll WHO TRAIT [time x4|/2] [±N [label]]… [on ATTR] [secret] [nohash] [=DICE]",
    "Roll a skill, attribute, defence or bare number. The word `roll` may be left out. For "
    "`party` or several names, dice are given as `mara=9`. `time` is extra time, or haste.",
)
def roll(words: Words, play: Play) -> Command:
    expect(words, ROLL_WORDS)
    if not words.place and not at_party(words):
        # Only so that a slip in the first word is offered the verbs too.
        phrases.person(words.fork(), play.state, [*VERBS, "party"])
    several = at_party(words)
    people = phrases.group(words, play.state, before_words=True)
    if several or len(people) > 1:
        return GroupRoll(tuple(people), read_group(words, play, people))
    attempt, tail = read_attempt(words, play.state, people[0])
    if attempt.trait == "first-aid" and words.knows(phrases.characters(play.state)):
        raise Refusal("To treat someone, the verb is `aid HEALER PATIENT`.")
    more = 2 if play.book.settings.options.get("learn_as_you_go") else 0
    play.supply(
        tail.at_most(1 + more, f"{ONE_SET}, and {more} more for learning" if more else ONE_SET)
    )
    words.end()
    return PlainRoll(attempt)


def _contest(words: Words, play: Play, regular: bool) -> Command:
    expect(words, ROLL_WORDS, stop=["vs"])
    sides: list[Attempt] = []
    for step in SIDES_OF_A_CONTEST:
        if sides and not words.keyword("vs"):
            words.missing("`vs` and the other side")
        attempt, tail = read_attempt(words, play.state, phrases.person(words, play.state))
        given = tail.dice if regular else tail.at_most(1, "Each side takes one set of dice")
        for turn, thrown in enumerate(given, 1):
            play.supply_for(step.nth(turn), thrown)
        sides.append(attempt)
    words.end()
    return Contest(sides[0], sides[1], regular)


@verb("Rolls", "contest WHO TRAIT … vs WHO TRAIT …", "A Quick Contest; each side is a roll.")
def contest(words: Words, play: Play) -> Command:
    return _contest(words, play, regular=False)


@verb(
    "Rolls",
    "regular WHO TRAIT … vs WHO TRAIT …",
    "A Regular Contest: both roll until just one succeeds. Each side may give dice for each round.",
)
def regular(words: Words, play: Play) -> Command:
    return _contest(words, play, regular=True)


def _thrown(text: str) -> tuple[Dice, str]:
    """Plain dice, or damage with its type, and what to call them."""
    if not re.search(r"(?!dx)[a-z]{2}", text, re.IGNORECASE):
        return read_dice(text), "dice"
    damage = read_damage(text)
    if damage.muscle or not damage.dice.count:
        raise Refusal(f'"{text}" has no dice of its own. Write them like 2d+1 or 2d+1 cut.')
    return damage.dice, f"damage {damage}"


@verb("Rolls", 'dice DICE ["label"] [secret] [=DICE]', "Roll any dice: `2d+1`, `6dx2`, `1d20`.")
def loose_dice(words: Words, play: Play) -> Command:
    expect(words, ["secret"])
    thrown, label = _thrown(notation(words))
    label = words.take().text if words.at("quoted") else label
    tail = read_tail(words, play.state, "", ["secret"])
    words.end()
    if tail.modifiers:
        raise Refusal("Put the adds with the dice, as in 2d+1.")
    play.supply(tail.at_most(1, ONE_SET))
    return LooseDice(str(thrown), label, "secret" in tail.flags)
