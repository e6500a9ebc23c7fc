"""Asking a player for a roll, and answering whatever waits."""

from msgspec.structs import asdict, replace

from rules import limits
from rules.errors import Refusal
from rules.language import phrases
from rules.language.tail import ROLL_WORDS, dice, expect, read_tail
from rules.language.verbs import verb
from rules.language.words import Words
from rules.log.state import Call
from rules.play.answers import Answer
from rules.play.command import Command
from rules.play.exchanges import take_up
from rules.play.play import Play
from rules.rolls.reading import at_party, attempt_of
from rules.seats.calls import CalledRolls, check_for
from rules.seats.events import Called, CallEnded
from rules.success import chance, least_attempt, percent
from rules.telling.rows import short_name


@verb(
    "Rolls",
    "ask WHO TRAIT [±N [label]]… [on ATTR] [secret] [nohash] | ask WHO none",
    "Call for a roll from a PC or the `party`. It waits for their seat, or for `answer`. The "
    "player sees neither the modifiers nor the result of a `secret` one. `none` withdraws calls.",
    since=2,
)
def ask(words: Words, play: Play) -> None:
    expect(words, ROLL_WORDS, stop=["none"])
    people = phrases.group(words, play.state, before_words=True)
    if npc := next((who for who in people if not play[who].pc), ""):
        raise Refusal(f"{play.name(npc)} has no player to ask. Roll for them.")
    if words.keyword("none"):
        words.end()
        _withdraw(play, people)
        return
    trait = phrases.subject(words, play.state, *people)
    tail = read_tail(words, play.state, people[0], ROLL_WORDS, ["time"])
    words.end()
    if tail.dice:
        raise Refusal("A call takes no dice. They come with `answer`.")
    odds, unable = list[str](), list[str]()
    for who in people:
        try:
            odds.append(_call(play, Call(**asdict(attempt_of(tail, who, trait)))))
        except Refusal as refusal:
            unable.append(str(refusal))
    if not odds:
        raise Refusal(" ".join(unable))
    play.remarks += [why.removesuffix(".") for why in unable]
    play.foretell(lambda: f"Ask for {', '.join(odds)}")


def _call(play: Play, call: Call) -> str:
    """Gives their odds."""
    check, name = check_for(play, call), play.name(call.who)
    if sum(other.who == call.who for other in play.state.called) >= limits.CALLS:
        raise Refusal(f"{name} has {limits.CALLS} rolls to make already.")
    if check.target < least_attempt(check.ability.die) and not (check.forced or play.force):
        raise Refusal(f"{name} cannot try at {check.target}.")
    play.log(Called(call))
    likely = percent(chance(check.target, check.ability.die))
    return f"{short_name(play.state, call.who)} {check.ability.name} {check.target} ({likely})"


def _withdraw(play: Play, people: list[str]) -> None:
    if not (calls := [call for call in play.state.called if call.who in people]):
        raise Refusal("No roll has been asked of them.")
    for call in calls:
        play.log(CallEnded(call.who, call.trait, withdrawn=True))


@verb(
    "Rolls",
    "answer [WHO] [=DICE]",
    "Take up what waits, the oldest or someone's: a question in another window or seat, or else "
    "a roll that `ask` called for. `answer party` makes one called roll for each who has any.",
    since=2,
)
def answer(words: Words, play: Play) -> Command:
    if at_party(words):
        words.take()
        words.end()
        oldest = {call.who: call for call in reversed(play.state.called)}
        if not oldest:
            raise Refusal("No roll has been asked of anyone.")
        return CalledRolls(tuple(call for call in play.state.called if oldest[call.who] is call))
    who = phrases.person(words, play.state) if words.at_name() else ""
    given = dice(words) if words.at("dice") else None
    words.end()
    if exchange := next((x for x in play.waiting if who in ("", x.who)), None):
        answers = dict(exchange.answers)
        if given:
            old = answers.get(exchange.step, Answer())
            answers[exchange.step] = replace(old, given=given, asked="")
        return take_up(play, exchange, answers)
    if call := next((x for x in play.state.called if who in ("", x.who)), None):
        play.supply([given] if given else [])
        return CalledRolls((call,))
    raise Refusal(f"No question is waiting{f' on {play.name(who)}' if who else ''}.")
