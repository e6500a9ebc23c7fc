"""The passing of time. What it brings again and again is gathered on one line."""

from rules.book.conditions import UNCONSCIOUS
from rules.log.clock import TimePassed
from rules.log.state import State, Timer
from rules.play import status
from rules.play.clock import clock_text, shown_clock
from rules.telling.narrator import Narrator, tells
from rules.telling.rows import Row, Tone
from rules.time import gathering
from rules.time.events import (
    Crept,
    Lapsed,
    Regained,
    Routine,
    TimerCancelled,
    TimerRang,
    TimerSet,
)
from rules.time.gathering import gather
from rules.units import duration_text

_SPENT = {"rest": "Rested {}", "sleep": "Slept {}", "recover": "Rested {}"}


def _retell(
    narrator: Narrator, place: int, text: str, who: str = "", note: str = "", tone: Tone = "plain"
) -> None:
    narrator.add(text, who, note, tone)
    narrator.rows[place] = narrator.rows.pop()


def _is_one(span: str) -> bool:
    return span.startswith("1 ") and span.count(" ") == 1


@tells(TimePassed)
def _passed(narrator: Narrator, event: TimePassed) -> None:
    _span(narrator, event)
    for who, character in narrator.before.characters.items() if narrator.folding else ():
        out = any(x.name == UNCONSCIOUS and x.ends is None for x in character.effects)
        if out and UNCONSCIOUS not in narrator.state.characters[who].conditions:
            narrator.state_of(who, f"is no longer {UNCONSCIOUS}")


def _span(narrator: Narrator, event: TimePassed) -> None:
    # A new day has its own line, and without a clock no one is counting the hours of study.
    if event.spent in ("day", "study") and not narrator.state.keeps_time:
        return
    if not event.seconds:
        return
    place, spans = gather(narrator, TimePassed, event.seconds)
    span = duration_text(sum(spans))
    passes = "{} passes" if _is_one(span) else "{} pass"
    now = shown_clock(narrator.state, year=True) if narrator.folding else ""
    _retell(narrator, place, _SPENT.get(event.spent, passes).format(span), "", now, "quiet")


def _pool(narrator: Narrator, who: str, pool: str, reason: str, given: int) -> None:
    """One line for each pool and direction, with what it gained and not what it was given."""
    amount, left = given, ""
    if narrator.folding:
        was, (now, most) = (status.pool(s, who, pool) for s in (narrator.before, narrator.state))
        amount, left = now - was[0], f"{pool} {now}/{most}" if most else ""
    if amount and not gathering.came_of_rolls(narrator, who, pool, reason, amount, left):
        place, parts = gather(narrator, (who, pool, amount > 0), (amount, reason))
        reasons = ", ".join(dict.fromkeys(why for _, why in parts))
        _retell(narrator, place, f" {sum(n for n, _ in parts):+} {pool} ({reasons})", who, left)


tells(Routine)(gathering.roll)


@tells(Crept)
def _crept(narrator: Narrator, event: Crept) -> None:
    _pool(narrator, event.who, event.pool, event.reason, event.amount)
    _mended(narrator, event.who)


@tells(Regained)
def _regained(narrator: Narrator, event: Regained) -> None:
    _pool(narrator, event.who, event.pool, event.reason, 0)
    _mended(narrator, event.who)


def _mended(narrator: Narrator, who: str) -> None:
    """A crippling that lasted until their HP were full."""
    if narrator.folding:
        had, has = (s.characters[who].conditions for s in (narrator.before, narrator.state))
        for name in (name for name in had if name not in has):
            _lapsed(narrator, Lapsed(name, "condition", who))


@tells(Lapsed)
def _lapsed(narrator: Narrator, event: Lapsed) -> None:
    who, name = event.who, event.name
    if event.sort != "condition":
        narrator.add(f"{'' if who else 'The scene'}: {name} is over", who)
    elif name.startswith("crippled "):
        narrator.add(f"'s {name.removeprefix('crippled ')} is no longer crippled", who)
    elif all(row.what != f"{narrator.short(who)} is no longer {name}" for row in narrator.rows):
        narrator.state_of(who, f"is no longer {name}")


def timer_text(state: State, timer: Timer) -> str:
    """`Timer 2, in 10 minutes and then every 10 minutes, x6, runs: hp mara -1`"""
    wait = timer.due - state.clock
    when = f"in {duration_text(wait)}" if wait > 0 else "now"
    if timer.times > 1:
        span = duration_text(timer.every)
        every = f"every {span[2:] if _is_one(span) else span}"
        when = f"{every if wait == timer.every else f'{when} and {every}'} x{timer.times}"
    return f"Timer {timer.number}, {when}{', runs' if timer.runs else ''}: {timer.text}"


def _secret(text: str) -> Row:
    return Row(f"(secret) {text}", f"{text.removesuffix('.')} (secret).", tone="note")


@tells(TimerSet)
def _set(narrator: Narrator, event: TimerSet) -> None:
    timer = Timer(event.number, event.text, event.after, event.every, event.times, event.runs)
    narrator.rows.append(_secret(timer_text(State(), timer)))


@tells(TimerRang)
def _rang(narrator: Narrator, event: TimerRang) -> None:
    when = clock_text(narrator.state, year=False, ahead=-event.ago) if narrator.folding else ""
    place, rings = gather(narrator, (event.number, event.text), (event.times, when))
    times, first = sum(n for n, _ in rings), rings[0][1]
    said = f"Timer {event.number}" + (f" x{times}" if times > 1 else "")
    said += f" {'from' if times > 1 else 'at'} {first}" if first else ""
    narrator.rows[place] = _secret(f"{said}: {event.text}")


@tells(TimerCancelled)
def _cancelled(narrator: Narrator, event: TimerCancelled) -> None:
    narrator.rows.append(_secret(f"Timer {event.number} is off: {event.text}"))
