"""The clock's own fold: what ends, and what comes round, merely because time has passed."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Literal

from msgspec.structs import replace

from rules.book.calendar import MORNING
from rules.book.conditions import DOWN, UNCONSCIOUS
from rules.limits import Seconds
from rules.log.event import Event
from rules.log.folding import changed, everyone
from rules.log.state import Character, State, Timer
from rules.sheet.effect import Effect
from rules.units import DAY, MINUTE

COMING_ROUND = 15 * MINUTE

# What the time was spent on. Rounds move the clock as their turns begin.
Pastime = Literal["time", "rest", "sleep", "recover", "aid", "study", "day"]


def until_hour(state: State, hour: int) -> int:
    """The seconds to the next such hour, which is a whole day if it is that hour now."""
    return (hour - state.start.hour - state.clock) % DAY or DAY


def until_morning(state: State) -> int:
    """The first day has begun already, however early the campaign starts."""
    seconds = until_hour(state, MORNING)
    return seconds + DAY if state.start.hour + state.clock + seconds < DAY else seconds


def reached(state: State, when: int, turn_of: str) -> bool:
    """What began in someone's turn runs until their place in the order comes round."""
    if when != state.clock or not state.fight:
        return when <= state.clock
    order = [fighter.who for fighter in state.fight.fighters]
    if turn_of not in order or state.fight.turn not in order:
        return True
    return order.index(turn_of) <= order.index(state.fight.turn)


def _running(effects: Iterable[Effect], over: Callable[[int, str], bool]) -> tuple[Effect, ...]:
    return tuple(x for x in effects if x.ends is None or not over(x.ends, x.turn_of))


def _reminders(state: State) -> Iterable[Timer]:
    """A timer that does something is taken off by its own event, so that it never acts twice."""
    for timer in state.timers:
        if timer.acts or not reached(state, timer.due, timer.turn_of):
            yield timer
        elif (rung := (state.clock - timer.due) // timer.every + 1) < timer.times:
            yield replace(timer, due=timer.due + rung * timer.every, times=timer.times - rung)


def expired(state: State) -> State:
    """Without whatever has run out by now."""
    # Nothing is timed before the first thing that is, and every turn of a fight comes here.
    if not state.timing:
        return state

    def over(when: int, turn_of: str) -> bool:
        return reached(state, when, turn_of)

    def aged(character: Character) -> Character:
        kept = _running(character.effects, over)
        return character if kept == character.effects else replace(character, effects=kept)

    if any(x.ends is not None for one in state.characters.values() for x in one.effects):
        state = everyone(state, aged)
    return replace(state, scene=_running(state.scene, over), timers=tuple(_reminders(state)))


def lapsed_marks(character: Character, until: str) -> dict[str, Decimal]:
    return {mark: n for mark, n in character.marks.items() if not mark.startswith(f"{until}:")}


def new_day(state: State) -> State:
    """The daily limits start afresh."""
    return everyone(state, lambda c: replace(c, marks=lapsed_marks(c, "day")) if c.marks else c)


def _come_round(state: State, seconds: int) -> State:
    """Those who were out cold above 0 HP and FP wake at a quarter of an hour since they fell."""
    for who, character in state.characters.items():
        if not character.effects:
            continue
        down = [x for x in character.effects if x.kind == "condition" and x.name in DOWN]
        if [(x.name, x.ends) for x in down] != [(UNCONSCIOUS, None)] or not character.in_time:
            continue
        pools, lain = state.profile(who).pools, state.clock - down[0].since
        able = all(character.lost.get(pool, 0) < pools[pool] for pool in ("HP", "FP"))
        if able and lain % COMING_ROUND + seconds >= COMING_ROUND:
            state = changed(state, who, effects=tuple(x for x in character.effects if x != down[0]))
    return state


class TimePassed(Event, frozen=True, tag="time"):
    """Always a difference, so that undoing it moves every later time."""

    seconds: Seconds
    spent: Pastime = "time"
    # In format 1 a rest woke no one, and only `day` reset the daily limits.
    inert: bool = False

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        if self.inert:
            return replace(state, clock=state.clock + self.seconds)
        after = replace(_come_round(state, self.seconds), clock=state.clock + self.seconds)
        return expired(after if after.day == state.day else new_day(after))
