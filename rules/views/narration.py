"""An entry's events in words."""

from collections.abc import Iterable, Sequence

from rules.log.event import Event
from rules.log.rolled import Rolled
from rules.log.state import State
from rules.log.steps import Step
from rules.names import printable
from rules.telling.narrator import Moment, Narrator, moments
from rules.telling.rows import Row


def narrate(events: Iterable[Event], state: State) -> list[Row]:
    """For the GM. `state` is the one before the events."""
    return narrated(moments(events, state))


def narrated(told: Sequence[Moment]) -> list[Row]:
    if not told:
        return []
    narrator = Narrator(told[0].before)
    for moment in told:
        narrator.tell(moment)
    rolls = [moment.event for moment in told if isinstance(moment.event, Rolled)]
    party = all(roll.step.startswith(Step.ROLL.of("")) and not roll.action for roll in rolls)
    party = party and not any(moment.event.MANY_LINES for moment in told)
    return _best_first(narrator.rows) if party and len(rolls) > 1 else narrator.rows


def _best_first(rows: list[Row]) -> list[Row]:
    """Sort the rows that have dice, and leave the rest in their places."""
    rolled = (row for row in rows if row.roll)
    ranked = iter(sorted(rolled, key=lambda row: (row.tone in ("bad", "awful"), -row.margin)))
    return [next(ranked) if row.roll else row for row in rows]


def sentences(rows: Iterable[Row]) -> list[str]:
    return [printable(row.sentence) for row in rows if row.sentence]
