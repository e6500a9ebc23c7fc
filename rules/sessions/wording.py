"""The night around the dice: sessions, notes, who comes and goes, turns and corrections."""

from msgspec.structs import replace

from rules.log import event as e
from rules.telling.narrator import Narrator, Wording
from rules.telling.rows import Row

_PRESENCE = {"in": "is here", "away": "is away", "retired": "retires"}


def _started(narrator: Narrator, event: e.Started) -> None:
    title = f": {event.title}" if event.title else ""
    narrator.add(f"Session {event.session} starts{title}", tone="note")


def _noted(narrator: Narrator, event: e.Noted) -> None:
    text = f"{'(secret) ' if event.secret else ''}{event.text}"
    kind = "Secret note" if event.secret else "Note"
    narrator.rows.append(Row(text, f"{kind}: {event.text}", tone="note"))


def _kept(narrator: Narrator, event: e.Kept) -> None:
    old = narrator.before.name(event.who)
    narrator.add(f"{old} is kept" + (f", as {event.name}" if event.name != old else ""))


def _joined(narrator: Narrator, event: e.Joined) -> None:
    """Only a latecomer who has not just entered is told; the first turn gives the order."""
    fight, entered = narrator.before.fight, f"{narrator.short(event.who)} enters"
    if fight and fight.round and all(row.what != entered for row in narrator.rows):
        narrator.add(" joins the fight", event.who, tone="quiet")


def _turn(narrator: Narrator, turn: e.TurnBegan) -> None:
    fight, rows = narrator.before.fight, narrator.rows
    if fight and not fight.round and rows:
        order = ", ".join(narrator.name(fighter.who) for fighter in fight.fighters)
        rows[-1] = replace(rows[-1], sentence=f"{rows[-1].sentence} Order: {order}.")
    what = f"Round {turn.round}: {narrator.short(turn.who)}"
    rows.append(Row(what, f"Round {turn.round}: {narrator.name(turn.who)}'s turn.", tone="quiet"))


def _committed(narrator: Narrator, event: e.Committed) -> None:
    # The other stances are plain from the rolls that took them.
    if event.stance.endswith("defence"):
        narrator.add(f" makes an {event.stance}", event.who)


def _undone(narrator: Narrator, event: e.Undone) -> None:
    if narrator.gm:
        narrator.add(f"{'Redid' if event.redo else 'Undid'} {event.summary}", tone="quiet")


def _fixed(narrator: Narrator, event: e.Fixed) -> None:
    target = f"{event.past_session}.{event.target}" if event.past_session else event.target
    narrator.add(f"{'Rerolled' if event.reroll else 'Fixed'} entry {target}", tone="quiet")
    # What follows belongs to an earlier moment, whose state is not at hand.
    narrator.folding = False


WORDING: Wording = {
    e.Started: _started,
    e.Titled: lambda t, event: t.add(f"The session is now called {event.title}", tone="note"),
    e.DayBegan: lambda t, _: t.add(f"Day {t.state.day} begins", tone="note"),
    e.Noted: _noted,
    e.Remarked: lambda t, event: t.add(event.text, tone="quiet"),
    e.Spawned: lambda t, event: t.state_of(event.who, "enters"),
    e.Kept: _kept,
    e.PresenceChanged: lambda t, event: t.state_of(event.who, _PRESENCE[event.presence]),
    e.FightBegan: lambda t, _: t.add("A fight begins", tone="note"),
    e.FightEnded: lambda t, _: t.add("The fight is over", tone="note"),
    e.Joined: _joined,
    e.TurnBegan: _turn,
    e.Committed: _committed,
    e.Undone: _undone,
    e.Fixed: _fixed,
}
