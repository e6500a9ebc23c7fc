"""Hashes, awards and purchases."""

from rules.amounts import counted, plain, signed
from rules.log.secrets import HashesUncovered
from rules.points.events import Awarded, Bought, HashesChanged
from rules.rolls.wording import tally
from rules.telling.narrator import Narrator, tells


@tells(Awarded)
def _awarded(narrator: Narrator, event: Awarded) -> None:
    tied = f" tied to {event.to_name}" if event.to else ""
    reason = f" ({event.reason})" if event.reason else ""
    narrator.add(f" {signed(event.points)} CP{tied}{reason}", event.who, tone="points")


@tells(HashesChanged)
def _hashes(narrator: Narrator, event: HashesChanged) -> None:
    note, _ = tally(narrator, event.who, event.hash)
    narrator.add(f" {event.amount:+} to {event.hash_name} hashes", event.who, note)


@tells(Bought)
def _bought(narrator: Narrator, event: Bought) -> None:
    note = ""
    if narrator.folding:
        old, new = (
            state.characters[event.who].account for state in (narrator.before, narrator.state)
        )
        tied = event.cost - (old.free - new.free)
        note = f"{f'{plain(tied)} tied, ' if tied else ''}{plain(new.free)} free left"
    bought = f" buys {event.result or event.gain.name} for {counted(event.cost, 'point')}"
    narrator.add(bought, event.who, note, "points")


@tells(HashesUncovered)
def _uncovered(narrator: Narrator, event: HashesUncovered) -> None:
    old, new = (state.characters[event.who].account for state in (narrator.before, narrator.state))
    if points := new.earned - old.earned:
        told = f" {signed(points)} CP tied to {new.names[event.hash]} (failed rolls)"
        narrator.add(told, event.who, tone="points")
