"""What kind of thing each entry of a session is, for a timeline and for filters."""

from rules.log import event as e
from rules.log.replay import Replay

KINDS = ("rolls", "criticals", "hashes", "points", "fights", "grapples", "notes", "corrections")
_BY_EVENT: dict[type[e.Event], str] = {
    e.Rolled: "rolls",
    e.Thrown: "rolls",
    e.HashesChanged: "hashes",
    e.Awarded: "points",
    e.Bought: "points",
    e.Ended: "points",
    e.Attacked: "fights",
    e.Wounded: "fights",
    e.HoldChanged: "grapples",
    e.Noted: "notes",
    e.Undone: "corrections",
    e.Fixed: "corrections",
}


def kinds(replay: Replay) -> list[set[str]]:
    """One set for each frame. A single fold serves for all, so opening a session stays quick."""
    night, found = replay.session_log(len(replay) - 1), []
    for place in replay.places:
        before, after = night.states[place : place + 2]
        events = replay.entries[place].events
        these = {_BY_EVENT[type(event)] for event in events if type(event) in _BY_EVENT}
        for roll in (event for event in events if isinstance(event, e.Rolled)):
            these |= {"criticals"} if roll.outcome.startswith("critical") else set()
            these |= {"hashes"} if roll.hash else set()
        if not any(isinstance(event, e.Attacked) for event in events):
            grapples = any(isinstance(x, e.Rolled) and x.step == "attack" for x in events)
            these |= {"grapples"} if grapples else set()
        these |= {"points"} if before.payments != after.payments else set()
        these |= {"fights"} if before.fight or after.fight else set()
        found.append(these)
    return found
