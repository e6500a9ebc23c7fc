"""Verbs that roll dice outside an exchange of blows."""

import re
from itertools import pairwise

from msgspec.structs import replace

from rules.dice import Dice, read_damage, read_dice
from rules.errors import Refusal
from rules.language import phrases
from rules.language.phrases import ROLL_WORDS, Tail
from rules.language.verbs import VERBS, verb
from rules.language.words import Words
from rules.play.answers import Given
from rules.play.play import Play
from rules.points import learning
from rules.rolls import rolls
from rules.rolls.rolls import Attempt

ONE_SET = "A roll takes one set of dice"
_TYPE = re.compile(r"(?<![a-z])(?!dx|sw|thr)[a-z]{2}", re.IGNORECASE)


def single(attempt: Attempt, places: int = 1, what: str = ONE_SET) -> Attempt:
    Tail(dice=list(attempt.dice)).at_most(places, what)
    return attempt


def party(words: Words, play: Play, what: str = "") -> list[Attempt]:
    """The words after `party`: one roll for each, with dice by name."""
    state, present = play.state, [pc.id for pc in play.state.party]
    if not present:
        raise Refusal("There is no one in the party to roll.")
    # Neither a skill's name nor a label may swallow the `mara` of `mara=9`.
    touching = (t for t, d in pairwise(words.tokens) if d.kind == "dice" and d.start == t.end)
    words.keywords = {*words.keywords, *(token.text.lower() for token in touching)}
    what = what or phrases.subject(words, state, *present)
    tail, given = phrases.tail(words, state, present[0], ROLL_WORDS), dict[str, tuple[Given]]()
    while not words.done:
        who = phrases.person(words, state)
        if who not in present or who in given:
            why = "has dice already" if who in given else "is not in the party just now"
            raise Refusal(f"{play.name(who)} {why}.")
        given[who] = (phrases.dice(words) if words.at("dice") else words.missing("their dice"),)
        phrases.tail(words, state, present[0], ROLL_WORDS, into=tail)
    if tail.dice:
        raise Refusal(f"In a party roll, say whose dice they are: {present[0]}{tail.dice[0]}.")
    return [replace(tail.attempt(who, what), dice=given.get(who, ())) for who in present]


@verb(
    "Rolls",
    "roll WHO TRAIT [±N [label]]… [on ATTR] [secret] [nohash] [=DICE]",
    "Roll a skill, attribute, defence or bare number. The word `roll` may be left out. "
    "WHO may be `party`, with dice as `mara=9`.",
)
def roll(words: Words, play: Play) -> None:
    phrases.expect(words, ROLL_WORDS)
    if words.keyword("party"):
        rolls.party_roll(play, party(words, play))
        return
    who = phrases.person(words, play.state, () if words.place else [*VERBS, "party"])
    more = learning.dice_after_success(play.book)
    what = f"{ONE_SET}, and {more} more for learning" if more else ONE_SET
    attempt = single(phrases.attempt(words, play.state, who), 1 + more, what)
    words.end()
    play.supply(attempt.dice[1:])
    rolls.roll(play, attempt)


def _sides(words: Words, play: Play) -> tuple[Attempt, Attempt]:
    phrases.expect(words, ROLL_WORDS, stop=["vs"])
    first = phrases.attempt(words, play.state, phrases.person(words, play.state))
    if not words.keyword("vs"):
        words.missing("`vs` and the other side")
    second = phrases.attempt(words, play.state, phrases.person(words, play.state))
    words.end()
    return first, second


@verb("Rolls", "contest WHO TRAIT … vs WHO TRAIT …", "A Quick Contest; each side is a roll.")
def contest(words: Words, play: Play) -> None:
    first, second = _sides(words, play)
    what = "Each side takes one set of dice"
    rolls.contest(play, (single(first, 1, what), single(second, 1, what)))


@verb(
    "Rolls",
    "regular WHO TRAIT … vs WHO TRAIT …",
    "A Regular Contest: both roll until just one succeeds. Each side may give dice for each round.",
)
def regular(words: Words, play: Play) -> None:
    rolls.regular_contest(play, _sides(words, play))


def notation(words: Words) -> str:
    """Dice or damage, which may have spaces anywhere in it, and ends with its type."""
    found = []
    while words.at("modifier") or (words.at("word") and words.at_name()):
        found.append(words.take().text)
        if _TYPE.search(found[-1]):
            break
    return " ".join(found) or words.missing("dice, such as 2d+1")


def _thrown(text: str) -> tuple[Dice, str]:
    """Plain dice, or damage with its type, and what to call them."""
    if not re.search(r"(?!dx)[a-z]{2}", text, re.IGNORECASE):
        return read_dice(text), "dice"
    damage = read_damage(text)
    if damage.muscle or not damage.dice.count:
        raise Refusal(f'"{text}" has no dice of its own. Write them like 2d+1 or 2d+1 cut.')
    return damage.dice, f"damage {damage}"


@verb("Rolls", 'dice DICE ["label"] [secret] [=DICE]', "Roll any dice: `2d+1`, `6dx2`, `1d20`.")
def dice(words: Words, play: Play) -> None:
    phrases.expect(words, ["secret"])
    thrown, label = _thrown(notation(words))
    label = words.take().text if words.at("quoted") else label
    tail = phrases.tail(words, play.state, "", ["secret"])
    words.end()
    if tail.modifiers:
        raise Refusal("Put the adds with the dice, as in 2d+1.")
    play.supply(tail.at_most(1, ONE_SET))
    play.throw("dice", thrown, label, secret="secret" in tail.flags)
