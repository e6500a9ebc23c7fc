"""What kind of thing each entry of a session is, for a timeline and for filters."""

from rules.fights.events import Attacked
from rules.grappling.events import Dragged, HoldChanged
from rules.health.events import Exploded, Wounded
from rules.log.corrections import Fixed, Undone
from rules.log.event import Event
from rules.log.replay import Replay
from rules.log.rolled import Rolled, Thrown
from rules.points.events import Awarded, Bought, HashesChanged
from rules.sessions.events import Ended, Noted
from rules.time.events import Routine

KINDS = ("rolls", "criticals", "hashes", "points", "fights", "grapples", "notes", "corrections")
_BY_EVENT: dict[type[Event], str] = {
    Rolled: "rolls",
    Thrown: "rolls",
    Routine: "rolls",
    HashesChanged: "hashes",
    Awarded: "points",
    Bought: "points",
    Ended: "points",
    Attacked: "fights",
    Wounded: "fights",
    Exploded: "fights",
    HoldChanged: "grapples",
    Dragged: "grapples",
    Noted: "notes",
    Undone: "corrections",
    Fixed: "corrections",
}


def kinds(replay: Replay) -> list[set[str]]:
    """One set for each frame. A single fold serves for all, so opening a session stays quick."""
    night, found = replay.session_log(len(replay) - 1), []
    for place in replay.places:
        before, after = night.states[place : place + 2]
        events = replay.entries[place].events
        these = {_BY_EVENT[type(event)] for event in events if type(event) in _BY_EVENT}
        for roll in (event for event in events if isinstance(event, Rolled)):
            these |= {"criticals"} if roll.outcome.startswith("critical") else set()
            these |= {"hashes"} if roll.hash else set()
        if not any(isinstance(event, Attacked) for event in events):
            grapples = any(isinstance(x, Rolled) and x.step == "attack" for x in events)
            these |= {"grapples"} if grapples else set()
        these |= {"points"} if before.payments != after.payments else set()
        these |= {"fights"} if before.fight or after.fight else set()
        found.append(these)
    return found
