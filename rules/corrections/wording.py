"""Undos, fixes and reveals."""

from rules.log.corrections import Fixed, Revealed, Undone
from rules.telling.narrator import Narrator, tells


@tells(Undone)
def _undone(narrator: Narrator, event: Undone) -> None:
    narrator.add(f"{'Redid' if event.redo else 'Undid'} {event.summary}", tone="quiet")


@tells(Fixed)
def _fixed(narrator: Narrator, event: Fixed) -> None:
    target = f"{event.past_session}.{event.target}" if event.past_session else event.target
    narrator.add(f"{'Rerolled' if event.reroll else 'Fixed'} entry {target}", tone="quiet")


@tells(Revealed)
def _revealed(narrator: Narrator, event: Revealed) -> None:
    narrator.add(f"Revealed {event.summary}", tone="quiet")
