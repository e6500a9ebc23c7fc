"""Who comes and goes, and the turns of a fight."""

from msgspec.structs import replace

from rules.book.conditions import ACTED
from rules.fights.events import (
    CriticalRead,
    Dismissed,
    FightBegan,
    FightEnded,
    HoldsCleared,
    Joined,
    Kept,
    PresenceChanged,
    Spawned,
    TurnBegan,
)
from rules.telling.narrator import Narrator, tells
from rules.telling.rows import Row

_PRESENCE = {"in": "is here", "away": "is away", "retired": "retires"}


@tells(Kept)
def _kept(narrator: Narrator, event: Kept) -> None:
    old = narrator.before.name(event.who)
    narrator.add(f"{old} is kept" + (f", as {event.name}" if event.name != old else ""))


@tells(Joined)
def _joined(narrator: Narrator, event: Joined) -> None:
    """Only a latecomer who has not just entered is told; the first turn gives the order."""
    fight, entered = narrator.before.fight, f"{narrator.short(event.who)} enters"
    if fight and fight.round and all(row.what != entered for row in narrator.rows):
        narrator.add(" joins the fight", event.who, tone="quiet")


@tells(TurnBegan)
def _turn(narrator: Narrator, turn: TurnBegan) -> None:
    fight, rows = narrator.before.fight, narrator.rows
    if fight and not fight.round and rows:
        order = ", ".join(narrator.name(fighter.who) for fighter in fight.fighters)
        rows[-1] = replace(rows[-1], sentence=f"{rows[-1].sentence} Order: {order}.")
    what = f"Round {turn.round}: {narrator.short(turn.who)}"
    sentence = f"Round {turn.round}: {narrator.name(turn.who)}'s turn."
    if (one := narrator.state.characters.get(turn.who)) and ACTED in one.stances:
        what += " has acted"
        sentence = f"Round {turn.round}: {narrator.name(turn.who)} has acted."
    within = fight is not None and fight.round == turn.round
    rows.append(Row(what, sentence, tone="quiet", part="turn" if within else ""))


@tells(Spawned)
def _spawned(narrator: Narrator, event: Spawned) -> None:
    narrator.state_of(event.who, "enters")


@tells(PresenceChanged)
def _presence(narrator: Narrator, event: PresenceChanged) -> None:
    narrator.state_of(event.who, _PRESENCE[event.presence])


@tells(FightBegan)
def _began(narrator: Narrator, event: FightBegan) -> None:
    narrator.add("A fight begins", tone="note")


@tells(FightEnded)
def _ended(narrator: Narrator, event: FightEnded) -> None:
    narrator.add("The fight is over", tone="note")


@tells(Dismissed)
def _dismissed(narrator: Narrator, event: Dismissed) -> None:
    narrator.state_of(event.who, "leaves")


@tells(HoldsCleared)
def _holds_cleared(narrator: Narrator, event: HoldsCleared) -> None:
    narrator.add("All holds are let go")


@tells(CriticalRead)
def _critical(narrator: Narrator, read: CriticalRead) -> None:
    rolled = narrator.rows[-1].what if narrator.rows else ""
    dice = rolled if rolled.startswith(f"{read.table} table") else ""
    narrator.retell(dice or read.table, f"{read.table.capitalize()}: {read.text}", "note")
