"""Verbs that move the clock, heal, and set timers."""

import re

from rules import limits
from rules.dice import read_damage
from rules.errors import Refusal
from rules.fights.turns import BEFORE_A_TURN
from rules.language import phrases
from rules.language.amounts import duration, in_figures
from rules.language.labels import free_text
from rules.language.tail import expect, read_tail
from rules.language.verbs import verb
from rules.language.words import Incomplete, Words
from rules.log.clock import Pastime, until_hour, until_morning
from rules.log.rolled import Remarked
from rules.names import listed
from rules.play.clock import clock_text
from rules.play.command import Command
from rules.play.play import Play
from rules.rolls.rolls import Attempt
from rules.time import timers
from rules.time.dispatcher import AFTER_A_COMMAND, TOPIC
from rules.time.following import follow
from rules.time.passing import PassTime, timed_effects
from rules.time.reading import repeats, take_dice, take_physician, typed_hour, unsign
from rules.time.recovery import FIRST_AID, SURGERY, skill_for
from rules.time.spells import before_a_turn
from rules.time.treating import Bandage, Exert, FirstAid, Poison, Stabilize
from rules.time.wording import timer_text
from rules.units import DAY, MINUTE, SECONDS

AFTER_A_COMMAND.append(follow)
BEFORE_A_TURN.append(before_a_turn)
# A poison's roll as a book gives it, or the word before its modifier.
_RESISTED = re.compile(r"resist|ht([-+−]\d{1,2})?", re.ASCII | re.IGNORECASE)


def _to_the_next(play: Play) -> int:
    state = play.state
    times = [*(timer.due for timer in state.timers), *(row[0] for row in timed_effects(state))]
    if not times:
        raise Refusal("No timer is running, and nothing is due to end.")
    return min(max(1, min(times) - state.clock), limits.YEARS * 365 * DAY)


@verb(
    TOPIC,
    "time +DURATION|HH:MM|next [=DICE]…",
    "Move the clock on: by so long, to the next such hour, or to whatever is next due.",
    since=2,
)
def time(words: Words, play: Play) -> Command:
    take_dice(words, play)
    if words.keyword("next"):
        seconds = _to_the_next(play)
    elif words.done:
        raise Incomplete(f"It is {clock_text(play.state)}. `time +10min` or `time 21:00` moves on.")
    elif (hour := typed_hour(words)) is not None:
        seconds = until_hour(play.state, hour)
    else:
        unsign(words)
        seconds = duration(words)
    words.end()
    return PassTime(seconds)


@verb(TOPIC, "day", "Go on to the next morning, which resets the daily limits on learning.")
def day(words: Words, play: Play) -> Command:
    take_dice(words, play, placed=False)
    words.end()
    return PassTime(until_morning(play.state), "day", keeps=False)


def _resting(words: Words, play: Play, spent: Pastime) -> Command:
    take_dice(words, play)
    # Before any name is read, since `a` and `an` could begin one.
    in_figures(words, anywhere=True)
    physician = take_physician(words, play)
    expect(words, ["for", "until"])
    named_first = words.at_name() and words.tokens[words.place].text[:1] not in "0123456789."
    first = phrases.group(words, play.state) if named_first else []
    words.keyword("for")
    start = words.place
    if words.keyword("until"):
        hour = typed_hour(words)
        seconds = words.missing("an hour") if hour is None else until_hour(play.state, hour)
    elif spent == "recover" and words.fork().measure(SECONDS) is None:
        seconds = DAY * words.number("the days", 1)
    else:
        seconds = duration(words, bare=MINUTE if spent == "rest" else 0)
    # A short rest asks for no clock, and nor does any that format 1 could have read.
    typed = " ".join(token.text.lower() for token in words.tokens[start : words.place])
    plain = seconds < DAY or re.fullmatch(r"\+?\d+( min| minutes)?", typed)
    keeps = spent != "rest" or not plain or physician is not None or typed.startswith("until")
    named = [*first, *phrases.people(words, play.state)]
    words.end()
    who = tuple(dict.fromkeys(named or (pc.id for pc in play.state.party)))
    return PassTime(seconds, spent, who, physician, keeps)


@verb(
    TOPIC,
    "rest DURATION [WHO…]",
    "Recover 1 FP and 1 QP for each 10 minutes, and lose shock. A bare number is minutes. "
    "Whole days heal, as in `recover`.",
)
def rest(words: Words, play: Play) -> Command:
    return _resting(words, play, "rest")


@verb(
    TOPIC,
    "sleep DURATION [WHO…]",
    "Rest asleep, or `until 06:00`. Anyone not named stays up.",
    since=2,
)
def sleep(words: Words, play: Play) -> Command:
    return _resting(words, play, "sleep")


@verb(
    TOPIC,
    "recover DAYS [WHO…] [under PHYSICIAN] [=DICE]…",
    "Days of rest, with an HT roll a day for each who is hurt; dice go day by day. "
    "PHYSICIAN is a character, or the skill of a hired one.",
    since=2,
)
def recover(words: Words, play: Play) -> Command:
    return _resting(words, play, "recover")


def _treatment(words: Words, play: Play, skill: str) -> tuple[Attempt, str, bool]:
    flags = ("meanwhile", "nohash")
    expect(words, flags)
    take_dice(words, play, placed=False)
    healer, patient = phrases.person(words, play.state), phrases.person(words, play.state)
    tail = read_tail(words, play.state, healer, flags)
    words.end()
    if not skill and (tail.dice or tail.modifiers):
        raise Refusal("Bandaging takes no roll. `aid` is First Aid.")
    play.supply(tail.at_most(2, "This takes dice for the skill and then for the HP"))
    skill = skill and skill_for(play.state, healer, skill)
    attempt = Attempt(healer, skill, tuple(tail.modifiers), nohash="nohash" in tail.flags)
    return attempt, patient, "meanwhile" in tail.flags


@verb(
    TOPIC,
    "aid HEALER PATIENT [meanwhile] [±N [label]]… [=DICE [=DICE]]",
    "First Aid: dice are for the skill, then the HP. `meanwhile` takes no more time, as for a "
    "second healer at work beside the first.",
    since=2,
)
def aid(words: Words, play: Play) -> Command:
    return FirstAid(*_treatment(words, play, FIRST_AID))


@verb(
    TOPIC,
    "bandage HEALER PATIENT [meanwhile]",
    "A minute's work that stops bleeding and gives 1 HP, which counts towards later First Aid.",
    since=2,
)
def bandage(words: Words, play: Play) -> Command:
    attempt, patient, meanwhile = _treatment(words, play, "")
    return Bandage(attempt.who, patient, meanwhile)


@verb(
    TOPIC,
    "stabilize HEALER PATIENT [meanwhile] [±N [label]]… [=DICE]",
    "An hour's Surgery on someone who is dying.",
    since=2,
)
def stabilize(words: Words, play: Play) -> Command:
    return Stabilize(*_treatment(words, play, SURGERY))


@verb(
    TOPIC,
    "exert WHO N [REASON]",
    "Lose FP to effort or the weather: half for the Very Fit, and double for the Unfit.",
    text=True,
    since=2,
)
def exert(words: Words, play: Play) -> Command:
    who = phrases.group(words, play.state)
    amount = abs(words.change("the FP")) if words.at("modifier") else words.number("the FP", 1)
    return Exert(tuple(who), amount, free_text(words, "the reason") or "exertion")


def _cancel(words: Words, play: Play) -> None:
    if not (running := play.state.timers):
        raise Refusal("No timer is running.")
    numbers = [str(timer.number) for timer in running]
    chosen = words.keyword(*numbers, "all") or words.missing(f"{listed(numbers)}, or all")
    words.end()
    for timer in running:
        if chosen in ("all", str(timer.number)):
            timers.cancel(play, timer)


@verb(
    TOPIC,
    "timer DURATION [xN] TEXT | timer cancel N|all",
    "A secret reminder, N times over. If TEXT is a command, it is offered when due, and `do` "
    "runs it.",
    text=True,
    since=2,
)
def timer(words: Words, play: Play) -> None:
    if words.keyword("cancel"):
        _cancel(words, play)
        return
    unsign(words)
    in_figures(words)
    # Only its first measure is the timer's: in `timer 1h 2 days of food left`, the rest is text.
    first = words.fork(words.tokens[: words.place + (2 if words.at_number() else 1)])
    every, words.place = duration(first), first.place
    times = repeats(words) or 1
    text = words.phrase() or words.missing("what the timer is for")
    timers.set_timer(play, text, every, every, times)


@verb(TOPIC, "timers", "List the timers that are running, for the GM alone.", since=2)
def list_timers(words: Words, play: Play) -> None:
    words.end()
    if not play.state.timers:
        raise Refusal("No timer is running. `timer 10min TEXT` sets one.")
    for one in sorted(play.state.timers, key=lambda timer: timer.due):
        play.log(Remarked(timer_text(play.state, one), secret=True))


@verb(
    TOPIC,
    "poison WHO DAMAGE [after DURATION] [every DURATION xN] [±N] [=DICE]…",
    "After the delay, HT±N each cycle: a success ends it, and a failure takes the damage. "
    "It waits among the timers.",
    since=2,
)
def poison(words: Words, play: Play) -> Command:
    expect(words, ("after", "every"))
    take_dice(words, play)
    who = phrases.group(words, play.state)
    typed = words.take().text if words.at("word", "quoted") else words.missing("the damage")
    kind = words.keyword("tox", "fat") or ("" if typed.lower().endswith(("tox", "fat")) else "tox")
    damage = read_damage(f"{typed} {kind}")
    if damage.muscle:
        raise Refusal("A poison's damage is dice or a number.")
    spans, cycles, resist = dict[str, int](), None, 0
    while True:
        if word := words.keyword("after", "every"):
            # As in `every hour`.
            unit = words.peek() if word == "every" and words.at("word") else None
            bare = unit and unit.text.lower() in SECONDS
            spans[word] = int(SECONDS[words.take().text.lower()]) if bare else duration(words)
        elif words.at("word") and (ht := _RESISTED.fullmatch(words.tokens[words.place].text)):
            words.take()
            resist += int((ht[1] or "0").replace("−", "-"))
        elif words.at("modifier"):
            resist += words.change("the modifier to HT")
        elif times := repeats(words):
            cycles = times
        else:
            break
    words.end()
    if ("every" in spans) != bool(cycles):
        raise Incomplete("A poison that repeats needs both, as in `every 1h x6`.")
    after, every = spans.get("after", 0), spans.get("every", 1)
    return Poison(tuple(who), str(damage), every, cycles or 1, after, resist)
