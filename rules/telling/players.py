"""A session as the players may know it."""

from msgspec.structs import replace

from rules.log.entries import Entry
from rules.log.events import Event, Rolled
from rules.log.night import Night
from rules.log.state import State
from rules.play import standing

# These follow from an NPC's pools, so they would give the numbers away.
_TELLING = ("reeling", "tired", "exhausted", "shock")


def _unhashed(event: Event) -> Event:
    return replace(event, hash="") if isinstance(event, Rolled) and event.secret else event


def players_night(night: Night) -> Night:
    """Until a session ends, its secret rolls have earned nothing that anyone can see."""
    if not night.state.open:
        return night
    entries = [Entry(x.session, x.number, tuple(map(_unhashed, x.events))) for x in night.entries]
    return Night(night.session, night.states[0], entries, night.later)


def visible_conditions(state: State, who: str) -> list[str]:
    found = standing.conditions(state, who)
    return found if state.characters[who].pc else [c for c in found if c not in _TELLING]
