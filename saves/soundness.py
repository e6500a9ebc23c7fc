"""What the events' schema cannot say: the mistakes in a hand-edited log that it lets through."""

import re
from datetime import MAXYEAR, MINYEAR
from decimal import Decimal
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct

from rules.amounts import in_range
from rules.book.ruleset import RULESETS, flat_settings, read_settings, ruleset
from rules.book.settings import Setup
from rules.book.system import system_named
from rules.errors import Refusal
from rules.fights.events import Joined, Kept, Spawned
from rules.log.corrections import Correction
from rules.log.entries import Entry
from rules.log.event import Event
from rules.log.files import SetupRead, SheetRead, SkillsRead
from rules.log.rolled import Thrown
from rules.points.events import Awarded, Bought, Marked
from rules.rulings.events import Changed
from rules.sessions.events import Ended, Started
from rules.sheet.sheet import Sheet

# The events that hold points, sheets or skills. The rest are too many to look inside.
_DEEP = (
    SetupRead | SheetRead | SkillsRead | Spawned | Ended | Awarded | Bought
    | Changed | Marked | Joined
)  # fmt: skip
_DICE = re.compile(r"[1-9]\d{0,5}d(?!0|\d{5})", re.ASCII)


def require_sound(entry: Entry, last: int) -> None:
    """`last` is the number of the entry before it. Raises a Refusal."""
    at = entry.at
    if entry.number and entry.number <= last:
        raise Refusal(f"entry {entry.number} comes after entry {last}; the numbers must rise.")
    if entry.number and at is None:
        raise Refusal(f'entry {entry.number} has lost its first event, the one with "at".')
    if at and not MINYEAR < at.year < MAXYEAR:
        raise Refusal("its time is out of range.")
    for event in entry.events:
        if _may_be_unsound(type(event)):
            _check_event(event, entry)


@cache
def _may_be_unsound(kind: type) -> bool:
    return issubclass(kind, _DEEP | Thrown | Correction | Started | Kept)


def _check_event(event: Event, entry: Entry) -> None:
    if isinstance(event, _DEEP):
        _check_values(event)
    match event:
        case Thrown() if not _DICE.match(event.roll):
            raise Refusal('"roll" must be dice, such as 2d+1.')
        case Correction():
            if not (entry.corrects and entry.number and event.aim(entry.session) < entry.ref):
                raise Refusal("a correction must begin an entry, and name an earlier one.")
        case Started() if event.session != entry.session:
            file = f"{event.session:04}.toml"
            raise Refusal(f"starts session {event.session}, so it belongs in {file}.")
        case Bought() if event.cost < 0:
            raise Refusal("a purchase cannot cost less than nothing.")
        case Kept():
            _check_name(event.name)
        case SetupRead():
            _check_setup(event.setup)


def _check_name(name: str) -> None:
    if not name.split():
        raise Refusal("a character needs a name.")


def _check_setup(setup: Setup) -> None:
    if setup.ruleset not in RULESETS:
        raise Refusal(f'names the ruleset "{setup.ruleset}", which this Hashmark lacks.')
    rules = ruleset(setup.ruleset)
    if missing := rules.settings.options.keys() - setup.settings.options.keys():
        raise Refusal(f'lacks the setting "{min(missing)}".')
    read_settings(rules, flat_settings(setup.settings))


def _check_values(value: object) -> None:
    if isinstance(value, Decimal) and not in_range(value):
        raise Refusal("a number of points is out of range.")
    if isinstance(value, Sheet):
        _check_name(value.name)
    if isinstance(value, Struct):
        if terms := getattr(value, "terms", None):
            _check_terms(terms)
        value = msgspec.structs.astuple(value)
    if isinstance(value, dict | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            if item and not isinstance(item, str | int):
                _check_values(item)


@cache
def _kinds_of_terms() -> list[type[Struct]]:
    systems = (system_named(ruleset(name).system) for name in RULESETS)
    return [kind for system in systems for kind in (system.SkillTerms, system.SheetTerms)]


def _check_terms(terms: dict[str, Any]) -> None:
    """A session's file need not name its ruleset, so any skill system with such keys will do."""
    problem = ""
    for kind in _kinds_of_terms():
        if not terms.keys().isdisjoint(kind.__struct_encode_fields__):
            try:
                msgspec.convert(terms, kind)
                return
            except msgspec.ValidationError as error:
                problem = f"terms: {error}."
    if problem:
        raise Refusal(problem)
