"""The fields of a table within a row, such as a trait's situations or a body's locations."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from rules.character.inner_rulings import rows_now, tables_of
from rules.language.phrases import typed_name
from rules.log.state import State
from rules.sheet.saying import ROWS, USUAL, row_said
from tui.app.panes.character.cells import Subject
from tui.app.panes.character.field import Field
from tui.app.panes.character.key_fields import key_fields, label_of, removal
from tui.app.panes.character.parts import quoted

_NEW = {
    "situations": "When it holds, its bonus and what to, such as: in a marsh +2 to Stealth.",
    "modes": "Its name and rate of fire, such as: Burst 3.",
    "prerequisites": "A skill and the level that is needed, such as: Physics 2.",
    "body": "Its name and the location that it is like, such as: tentacle like arm.",
    "dr": "A location and its DR, such as: skull 4.",
}
_LOCATED = ("body", "dr")


def start_of(who: str, subject: Subject) -> str:
    """The line that changes a row, as far as its first key."""
    word = "" if subject.section in ("sheet", "skill") else subject.section
    named = quoted(subject.name) if subject.name else ""
    return " ".join(filter(None, ("set", typed_name(who), word, named)))


def title_of(subject: Subject) -> str:
    return "Locations" if subject.table == "body" else label_of(subject.table)


def _rows(state: State, who: str, subject: Subject) -> dict[str, dict[str, Any]]:
    return rows_now(state.profile(who), subject.section, subject.name, subject.table)


def table_fields(state: State, who: str, subject: Subject) -> Iterator[Field]:
    """One for each table that the row has, which leads to the table."""
    for table in tables_of(state.profile(who), subject.section):
        rows = _rows(state, who, within := replace(subject, table=table))
        shown = row_said(rows[""]) if "" in rows else ", ".join(rows)
        yield Field(f"{title_of(within)}…", shown, opens=within)


def inner_fields(state: State, who: str, subject: Subject) -> Iterator[Field]:
    table, rows = subject.table, _rows(state, who, subject)
    inner = tables_of(state.profile(who), subject.section)[table]
    start = f"{start_of(who, subject)} {table}"
    at = f"{start} @" if table in _LOCATED else f"{start} "
    if not inner.has_rows:
        yield from key_fields(start, inner.kind, rows[""])
    elif subject.row in rows:
        yield from key_fields(at + quoted(subject.row), inner.kind, rows[subject.row])
        yield removal(at + quoted(subject.row), subject.row)
    elif not subject.row:
        for name, row in rows.items():
            facts = row_said({what: x for what, x in row.items() if what != inner.named_by})
            if table == "body":
                # What a location leaves unsaid is still what the GM wants to see.
                now = state.profile(who).body.location(name)
                facts = row_said({"to_hit": now.to_hit} | ({"dr": now.dr} if now.dr else {}) | row)
            yield Field(name, facts, opens=replace(subject, row=name))
        add = f"Add a {ROWS[table]}…"
        yield Field(add, "", lambda typed: at + typed.lstrip("@"), _NEW[table])
    if not subject.row and any(rows.values()):
        yield Field("Put them all back to the usual", "", lambda _: f"{start} {USUAL}")
