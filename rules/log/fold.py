"""The fold from events to state. It reads nothing but the log, so the past never moves."""

from collections.abc import Iterable

from rules.log.event import Event
from rules.log.folds import bodies, fights, points, sessions
from rules.log.folds.common import Contradiction
from rules.log.state import State

__all__ = ["Contradiction", "apply", "fold"]

# An event that is not here, such as a note, changes no state.
_FOLDS = sessions.FOLDS | points.FOLDS | bodies.FOLDS | fights.FOLDS


def apply(state: State, event: Event) -> State:
    handler = _FOLDS.get(type(event))
    return handler(state, event) if handler else state


def fold(state: State, events: Iterable[Event]) -> State:
    for event in events:
        if handler := _FOLDS.get(type(event)):
            state = handler(state, event)
    return state
