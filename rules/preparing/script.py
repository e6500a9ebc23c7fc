"""An encounter's lines, run one after another inside one entry."""

import re
from copy import copy
from typing import Any

from msgspec import Struct

from rules import dispatch, limits
from rules.book.library import Noting
from rules.character.reading import read_sheet
from rules.errors import BadValue, Refusal
from rules.fights.events import Spawned
from rules.fights.spawning import spawn_from
from rules.language.amounts import dice_amount, supply_amounts
from rules.language.words import Words
from rules.names import key, words_of
from rules.play.amount import Amount
from rules.play.command import Command
from rules.play.play import Play
from rules.play.shelf import Encounter
from rules.preparing.events import EncounterBegan, LibraryRead
from rules.schema import read
from rules.sessions.events import Noted
from rules.sheet.sheet import Sheet

_BARRED = {
    "start": "starts a session",
    "end": "ends a session",
    "answer": "answers a question",
}
# Quoted words are left alone. Any other word with a number may be the name of someone spawned.
_NUMBERED = (
    r""""[^"]*"|“[^”]*”|(?<![\w'’-])(?P<stem>\w[\w'’-]*?)(?P<gap>[ -]?)(?P<n>\d+)(?![\w.]*\w)"""
)


class _EncounterFile(Struct):
    title: str = ""
    notes: Any = ""
    lines: Any = ()
    sheets: dict[str, dict[str, Any]] = {}


def read_encounter(name: str, data: dict[str, Any]) -> Encounter:
    """Raises a BadValue that names the key. `lines` may also be one text, with a command a row."""
    file = read(_EncounterFile, data)
    rows = file.lines.splitlines() if isinstance(file.lines, str) else file.lines
    lines = tuple(filter(None, read(tuple[str, ...], rows, ("lines",))))
    notes = " ".join(read(tuple[str, ...], file.notes, ("notes",))).strip()
    if not lines and not notes:
        raise BadValue((), 'needs lines or notes, as in lines = ["spawn 3 guard", "fight"]')
    if len(notes) > limits.ENCOUNTER_NOTES:
        raise BadValue(("notes",), f"is longer than {limits.ENCOUNTER_NOTES} characters")
    if len(file.title) > limits.NAME_LENGTH:
        raise BadValue(("title",), f"is longer than {limits.NAME_LENGTH} characters")
    for number, line in enumerate(lines, 1):
        if len(line) > limits.LINE_LENGTH:
            problem = f"is longer than {limits.LINE_LENGTH} characters"
            raise BadValue(("lines", str(number)), problem)
    return Encounter(name, lines, file.title, notes, file.sheets)


class Misplaced(Refusal):
    """A refusal that says already which line of which encounter it is about."""


class Script:
    """One running of some lines. It remembers whom they have spawned."""

    def __init__(self, play: Play, sheets: dict[str, Sheet]) -> None:
        self.play, self.sheets = play, sheets
        # By the name of their sheet: the number that each was given, in order.
        self.spawned: dict[str, list[str]] = {}

    def run(self, line: str, part: str) -> None:
        with self.play.aside(part) as play:
            words = Words(re.sub(_NUMBERED, self._renumbered, line))
            verb, turned = dispatch.verb_of(words.fork(), play.state)
            if verb.topic == "Corrections" or verb.name in _BARRED:
                does = _BARRED.get(verb.name, "is a correction")
                raise Refusal(f"An encounter cannot hold a line that {does}.")
            if verb.name == "encounter" and turned.keyword("save"):
                raise Refusal("An encounter cannot hold a line that saves one.")
            if verb.name == "fight" and turned.done and play.state.fight:
                words = Words(_joining(play))
            if verb.name == "spawn" and self._spawned_own(turned, play):
                dispatch.complete(None, play)
            elif not words.done:
                dispatch.perform(words, play)
        for event in play.events:
            if isinstance(event, Spawned):
                stem, _, number = event.sheet.name.rpartition(" ")
                self.spawned.setdefault(key(stem), []).append(number)

    def _renumbered(self, found: re.Match[str]) -> str:
        """`guard1` is the first guard that these lines spawned, though he may be Guard 4."""
        typed = key(found["stem"] or "")
        # In `hp guard-2`, the dash is a minus.
        if not typed or (found["gap"] == "-" and not typed[-1].isdigit()):
            return found[0]
        for stem, numbers in self.spawned.items():
            words = words_of(stem)
            short = not found["gap"] and len(typed) > 1 and any(w.startswith(typed) for w in words)
            if (short or typed in (stem, *words)) and 1 <= int(found["n"]) <= len(numbers):
                return f"{found['stem']}{found['gap']}{numbers[int(found['n']) - 1]}"
        return found[0]

    def _spawned_own(self, words: Words, play: Play) -> bool:
        """One of the encounter's own sheets goes before any on file."""
        if not self.sheets:
            return False
        count = dice_amount(words) or Amount(
            words.number("how many", 1, limits.SPAWN) if words.at_number() else 1
        )
        supply_amounts(words, play, count, [""])
        name = key(words.phrase())
        if (sheet := self.sheets.get(name) or self.sheets.get(name.removesuffix("s"))) is None:
            return False
        spawn_from(play, count.rolled(play, "how many"), sheet)
        return True


def _joining(play: Play) -> str:
    """With a fight on already, `fight` brings in those who are not in it, if anyone."""
    assert play.state.fight
    fighting = {fighter.who for fighter in play.state.fight.fighters}
    npcs = (c for c in play.state.roster if not c.pc and not c.down and c.id not in fighting)
    names = [f'"{key(npc.id)}"' for npc in npcs]
    return f"fight {' '.join(names)}" if names else ""


def _sheets(play: Play, encounter: Encounter) -> dict[str, Sheet]:
    found = {}
    for name, tables in encounter.sheets.items():
        named = any(key(one) == "name" for one in tables)
        try:
            data = tables if named else {"name": name[:1].upper() + name[1:], **tables}
            found[key(name)] = read_sheet(play.book, data)
        except Refusal as bad:
            path = ("sheets", name, *(bad.path if isinstance(bad, BadValue) else ()))
            raise Misplaced(f"{play.shelf.place(encounter.name, *path)}: {bad}") from None
    return found


def _run(play: Play, encounter: Encounter) -> None:
    script, running = Script(play, _sheets(play, encounter)), play.running
    play.log(EncounterBegan(encounter))
    if encounter.notes:
        play.log(Noted(encounter.notes, secret=True))
    for number, line in enumerate(encounter.lines, 1):
        running.lines += 1
        try:
            if running.lines > limits.ENCOUNTER_LINES:
                raise Refusal(f"One entry runs at most {limits.ENCOUNTER_LINES} lines.")
            script.run(line, f"line {number}")
        except Misplaced:
            raise
        except Refusal as refusal:
            place = play.shelf.place(encounter.name, "lines", str(number))
            raise Misplaced(f"{place}: `{line[:60]}`: {refusal}") from None


def summary(encounter: Encounter) -> str:
    doings = [*(["a secret note"] if encounter.notes else []), *encounter.lines]
    return f"{encounter.title or encounter.name}: {'; '.join(doings)}"


class RunEncounter(Command, frozen=True, tag="encounter"):
    name: str

    def run(self, play: Play) -> None:
        inside = play.running.names
        if self.name in inside:
            ring = " > ".join([*inside[inside.index(self.name) :], self.name])
            raise Refusal(f"An encounter cannot lead back to itself: {ring}.")
        if len(inside) >= limits.NESTING:
            raise Refusal(f"Encounters go at most {limits.NESTING} deep.")
        encounter = play.shelf.encounter(self.name)
        inside.append(self.name)
        shelf, play.shelf = play.shelf, copy(play.shelf)
        play.shelf.library = noting = Noting(shelf.library)
        try:
            _run(play, encounter)
            if noting.copies:
                play.log(LibraryRead(tuple(noting.copies)))
        finally:
            inside.pop()
            play.shelf = shelf
            if play.manner == "preview":
                play.forecast = summary(encounter)
