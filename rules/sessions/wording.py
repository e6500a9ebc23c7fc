"""Sessions, days and notes."""

from rules.amounts import signed
from rules.names import listed
from rules.sessions.events import DayBegan, Ended, Noted, Started, Titled
from rules.telling.narrator import Narrator, tells
from rules.telling.rows import Row


@tells(Started)
def _started(narrator: Narrator, event: Started) -> None:
    title = f": {event.title}" if event.title else ""
    narrator.add(f"Session {event.session} starts{title}", tone="note")


@tells(Noted)
def _noted(narrator: Narrator, event: Noted) -> None:
    text = f"{'(secret) ' if event.secret else ''}{event.text}"
    kind = "Secret note" if event.secret else "Note"
    narrator.rows.append(Row(text, f"{kind}: {event.text}", tone="note"))


@tells(Ended)
def _ended(narrator: Narrator, event: Ended) -> None:
    names = listed((narrator.name(who) for who in event.paid), "and", 20)
    paid = f"{signed(event.points)} CP to {names}" if names else "no one is paid"
    narrator.add(f"Session {narrator.state.session} ends: {paid}", tone="points")


@tells(Titled)
def _titled(narrator: Narrator, event: Titled) -> None:
    narrator.add(f"The session is now called {event.title}", tone="note")


@tells(DayBegan)
def _day(narrator: Narrator, event: DayBegan) -> None:
    narrator.add(f"Day {narrator.state.day} begins", tone="note")
