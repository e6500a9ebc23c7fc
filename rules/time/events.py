"""What comes back with time, what runs out, and timers."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from rules.health.events import PoolChanged
from rules.limits import Count, Positive, Seconds
from rules.log.event import Event, Sight
from rules.log.folding import changed, character_in
from rules.log.rolled import Rolled
from rules.log.state import Dose, State, Timer
from rules.log.tallies import SCARRED, SLEEP_FP, SPELL_FP, TOWARDS, tallied
from rules.sheet.effect import Kind

Interval = Annotated[int, Meta(ge=1, le=10**12)]


class Routine(Rolled, frozen=True, tag="routine"):
    """One of the rolls that time calls for again and again, which are told on one line."""

    AUDIENCE = "table"

    def shown(self, sight: Sight) -> Event | None:  # type: ignore[override]
        return self if sight.knows(self.who) else None


class Crept(PoolChanged, frozen=True, tag="crept"):
    """A change to a pool that comes bit by bit, and is told as one."""

    AUDIENCE = "party"


REGENERATION = "regeneration"


class Regained(Event, frozen=True, tag="regained"):
    """So many `seconds` went towards a pool, at `amount` points `every` so many seconds.

    The fold works out what that comes to, so it holds whatever is later undone beneath it.
    """

    who: str
    pool: str
    seconds: Seconds
    every: Interval
    reason: str
    amount: Interval = 1
    # The rate for the FP that spells took, where it differs.
    spells_every: Count = 0
    # Whether what was left over from earlier is lost, as it is between one rest and the next.
    fresh: bool = False

    AUDIENCE = "party"

    def fold(self, state: State) -> State:
        character, towards = character_in(state, self.who), TOWARDS + self.pool
        if not (short := character.lost.get(self.pool, 0)):
            return state
        tallies = character.tallies if self.pool == "FP" else {}
        spells, sleep = tallies.get(SPELL_FP, 0), tallies.get(SLEEP_FP, 0)
        time = self.seconds + (0 if self.fresh else character.tallies.get(towards, 0))
        regrown = (self.pool, self.reason) == ("HP", REGENERATION)
        beyond = character.tallies.get(SCARRED, 0) if regrown else sleep
        parts = ((short - spells - beyond, self.every), (spells, self.spells_every or self.every))
        for points, every in parts:
            needed = -(-points // self.amount)
            spans = min(needed, time // every)
            short -= min(points, spans * self.amount)
            time -= spans * every
            if spans < needed:
                break
        else:
            time = 0
        lost = {name: n for name, n in (character.lost | {self.pool: short}).items() if n}
        return changed(state, self.who, lost=lost, tallies=tallied(character, {towards: time}))


class Lapsed(Event, frozen=True, tag="lapsed"):
    """It only tells of an effect that has run out. The clock's own fold has ended it."""

    name: str
    sort: Kind = "modifier"
    who: str = ""

    AUDIENCE = "party"

    def shown(self, sight: Sight) -> Event | None:
        plain = self.sort == "condition" and sight.sees(self.who)
        return self if plain else super().shown(sight)


class TimerSet(Event, frozen=True, tag="timer"):
    """It is first due `after` so long, and then `every` so long."""

    number: Positive
    text: str
    after: Seconds
    every: Interval
    times: Positive = 1
    runs: bool = False
    dose: Dose | None = None

    AUDIENCE = "gm"

    @property
    def people(self) -> tuple[str, ...]:
        return (self.dose.who,) if self.dose else ()

    def fold(self, state: State) -> State:
        due, turn = state.clock + self.after, state.turn
        new = Timer(self.number, self.text, due, self.every, self.times, self.runs, self.dose, turn)
        return replace(state, timers=(*state.timers, new), timing=True)


class TimeKept(Event, frozen=True, tag="time kept"):
    """The clock is shown from now on. It is no secret, so that the players' header agrees."""

    AUDIENCE = "gm"

    def fold(self, state: State) -> State:
        return replace(state, timed=True)


class TimerRang(Event, frozen=True, tag="timer rang"):
    """It came round so many `times`, the first of them so long `ago`."""

    number: Positive
    text: str
    times: Positive = 1
    ago: Seconds = 0

    AUDIENCE = "gm"

    def fold(self, state: State) -> State:
        """The clock has wound a mere reminder on already."""
        timers = []
        for timer in state.timers:
            if not timer.acts or (timer.number, timer.text) != (self.number, self.text):
                timers.append(timer)
            elif timer.times > 1:
                timers.append(replace(timer, due=timer.due + timer.every, times=timer.times - 1))
        return replace(state, timers=tuple(timers))


class TimerCancelled(Event, frozen=True, tag="timer cancelled"):
    number: Positive
    text: str

    AUDIENCE = "gm"

    def fold(self, state: State) -> State:
        kept = (x for x in state.timers if (x.number, x.text) != (self.number, self.text))
        return replace(state, timers=tuple(kept))
