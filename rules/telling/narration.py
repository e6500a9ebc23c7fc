"""Events in words. The players' telling leaves out secrets and NPCs' numbers."""

from collections.abc import Iterable

from rules.health import wording as bodies_wording
from rules.log import event as e
from rules.log.state import State
from rules.names import printable
from rules.points import wording as points_wording
from rules.rolls import wording as dice_wording
from rules.sessions import wording as stage_wording
from rules.telling.narrator import Narrator
from rules.telling.rows import Row
from rules.telling.secrets import is_secret, public

__all__ = ["is_secret", "narrate", "public", "sentences"]

_WORDING = (
    dice_wording.WORDING | bodies_wording.WORDING | points_wording.WORDING | stage_wording.WORDING
)


def narrate(events: Iterable[e.Event], state: State, gm: bool = True) -> list[Row]:
    """`state` is the one before the events; a fix's own events are told without their effects."""
    narrator, events = Narrator(state, gm), tuple(events)
    told = {id(event) for event in (events if gm else public(events))}
    for event in events:
        narrator.advance(event)
        if id(event) in told and (tell := _WORDING.get(type(event))):
            tell(narrator, event)
    rolls = [event for event in events if isinstance(event, e.Rolled)]
    party = len(rolls) > 1 and all(r.step.startswith("roll:") and not r.action for r in rolls)
    return _best_first(narrator.rows) if party else narrator.rows


def _best_first(rows: list[Row]) -> list[Row]:
    """Sort the rows that have dice, and leave the rest in their places."""
    rolled = (row for row in rows if row.roll)
    ranked = iter(sorted(rolled, key=lambda row: (row.tone in ("bad", "awful"), -row.margin)))
    return [next(ranked) if row.roll else row for row in rows]


def sentences(rows: Iterable[Row]) -> list[str]:
    return [printable(row.sentence) for row in rows if row.sentence]
