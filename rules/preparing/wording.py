"""Encounters, and the results of tables."""

from rules.amounts import counted
from rules.log.drawn import Drawn
from rules.preparing.events import EncounterBegan, EncounterSaved, Entered
from rules.telling.narrator import Narrator, tells
from rules.telling.rows import Row


@tells(EncounterBegan)
def _began(narrator: Narrator, event: EncounterBegan) -> None:
    narrator.add(f"Encounter: {event.encounter.title or event.encounter.name}", tone="note")


@tells(EncounterSaved)
def _saved(narrator: Narrator, event: EncounterSaved) -> None:
    name, lines = event.encounter.name, counted(len(event.encounter.lines), "line")
    narrator.add(f"The stage is saved to encounters/{name}.toml, in {lines}", tone="note")


@tells(Drawn)
def _drawn(narrator: Narrator, event: Drawn) -> None:
    text = f"{'(secret) ' if event.secret else ''}{event.text}"
    stop = "" if event.text.endswith((".", "!", "?")) else "."
    narrator.rows.append(Row(text, f"Result: {event.text}{stop}", tone="note"))


@tells(Entered)
def _entered(narrator: Narrator, event: Entered) -> None:
    narrator.state_of(event.who, "is fresh")
