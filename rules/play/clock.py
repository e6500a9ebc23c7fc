"""The clock and what is left on it, in words for the panes and as JSON."""

from typing import Any

from rules.book.calendar import moment_text
from rules.log.state import State
from rules.sheet.effect import Effect
from rules.units import brief_duration


def clock_text(state: State, year: bool = True, ahead: int = 0) -> str:
    return moment_text(state.start, state.clock + ahead, year)


def shown_clock(state: State, year: bool = False) -> str:
    """For a header: `Fri 16 Oct 21:00` or `Day 3 08:00`, and nothing unless time is kept.

    Timers are secret, so they put the clock in the GM's header alone.
    """
    return clock_text(state, year) if state.keeps_time or state.timers else ""


def seconds_left(state: State, effect: Effect) -> int | None:
    """An effect in its last round has a second left, until its turn comes."""
    return None if effect.ends is None else max(1, effect.ends - state.clock)


def time_left(state: State, effect: Effect) -> str:
    """`9min`, or nothing for an effect that time does not end."""
    seconds = seconds_left(state, effect)
    return "" if seconds is None else brief_duration(seconds)


def with_time_left(state: State, who: str, name: str) -> str:
    """A condition as the roster shows it: `blind 9min`, or just `blind`."""
    timed = (x for x in state.characters[who].effects if x.name == name and x.ends is not None)
    return " ".join([name, *(time_left(state, x) for x in timed)])


def clock_json(state: State) -> dict[str, Any]:
    """The players' state has no timers, and so theirs has no such key."""
    clock = {"seconds": state.clock, "text": clock_text(state)}
    timers = [
        {"number": x.number, "text": x.text, "due": x.due, "times": x.times} for x in state.timers
    ]
    return clock | {"timers": timers} if timers else clock


def effects_json(state: State, who: str) -> list[dict[str, Any]]:
    """The soonest to end comes first."""
    lasting = [x for x in state.characters[who].effects if x.kind not in ("shock", "stance")]
    lasting.sort(key=lambda x: (x.ends is None, x.ends or 0, x.name))
    return [{"name": x.name, "ends": x.ends} for x in lasting]
