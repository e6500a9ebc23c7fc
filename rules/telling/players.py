"""A session as the players may know it."""

from msgspec.structs import replace

from rules.log.entries import Entry
from rules.log.event import Rolled
from rules.log.session import SessionLog
from rules.log.state import State
from rules.play import status

# These follow from an NPC's pools, so they would give the numbers away.
_TELLING = ("reeling", "tired", "exhausted", "shock")


def _unhashed(entry: Entry) -> Entry:
    events = (replace(x, hash="") if type(x) is Rolled and x.secret else x for x in entry.events)
    return replace(entry, events=tuple(events))


def players_night(night: SessionLog) -> SessionLog:
    """Until a session ends, its secret rolls have earned nothing that anyone can see.

    Those made after its end stay hidden for as long as it is the latest.
    """
    entries = [
        entry if before.open and not night.state.open else _unhashed(entry)
        for entry, before in zip(night.entries, night.states, strict=False)
    ]
    if entries == night.entries:
        return night
    return SessionLog(night.session, night.states[0], entries, night.later)


def visible_conditions(state: State, who: str) -> list[str]:
    found = status.conditions(state, who)
    return found if state.characters[who].pc else [c for c in found if c not in _TELLING]
