"""The rows of a GCS file as plain tables, and the text and numbers that may go into them."""

import json
import re
import secrets
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from rules.amounts import plain

Row = dict[str, Any]
LISTS = ("traits", "skills", "spells", "equipment", "other_equipment", "notes")
# Where GCS lets another program keep its own data.
_THIRD_PARTY, _OURS = "third_party", "hashmark"


def new_id(kind: str) -> str:
    return kind + secrets.token_urlsafe(12)


def every(rows: list[Row] | None) -> Iterator[Row]:
    for row in rows or ():
        yield row
        yield from every(row.get("children"))


def every_row(file: Row) -> Iterator[Row]:
    return (row for name in LISTS for row in every(file.get(name)))


def every_weapon(file: Row) -> Iterator[Row]:
    return (weapon for row in every_row(file) for weapon in row.get("weapons") or ())


def add(owner: Row, name: str, *rows: Row) -> None:
    if rows:
        owner[name] = [*(owner.get(name) or ()), *rows]


def remove(rows: list[Row] | None, row: Row) -> None:
    """From a list, or from whichever container in it holds the row."""
    for siblings in (rows, *(outer.get("children") for outer in every(rows))):
        if siblings and any(one is row for one in siblings):
            siblings[:] = [one for one in siblings if one is not row]


def put(row: Row, **values: Any) -> Row:
    """GCS leaves out whatever is zero, false or empty."""
    for name, value in values.items():
        if value:
            row[name] = plain(value) if isinstance(value, Decimal) else value
        else:
            row.pop(name, None)
    return row


def amend(row: Row, before: Row, after: Row) -> None:
    """Write only the keys that play has changed, so the rest keep the file's own wording."""
    for name in before | after:
        if name not in after:
            row.pop(name, None)
        elif after[name] != before.get(name):
            row[name] = after[name]


def table(owner: Row, name: str) -> Row:
    """The object under a key, which is made if there is none."""
    owner[name] = found = owner.get(name) or {}
    return found


def ours(row: Row) -> object:
    kept = row.get(_THIRD_PARTY)
    return kept.get(_OURS) if isinstance(kept, dict) else None


def mark(row: Row, value: str) -> Row:
    others = row.get(_THIRD_PARTY)
    row[_THIRD_PARTY] = (others if isinstance(others, dict) else {}) | {_OURS: value}
    return row


def inert(text: str) -> str:
    """GCS runs whatever stands between exactly these tags in a note."""
    return text.replace("<script>", "<script >").replace("</script>", "</script >")


def as_markdown(text: str) -> str:
    """A page of notes is Markdown, in which a picture's address would be fetched."""
    return re.sub(r"[\\`*_\[\]<>#|~&]", r"\\\g<0>", inert(text)).replace("\n", "  \n")


def set_notes(row: Row, notes: str, name: str = "local_notes") -> None:
    for placeholder in row.get("replacements") or ():
        notes = notes.replace(f"@{placeholder}@", f"@ {placeholder} @")
    put(row, notes="", **{name: inert(notes)})
    (row.get("calc") or {}).pop("resolved_notes", None)


def exactly(text: str) -> Row:
    return {"compare": "is", "qualifier": text}


def dumped(file: Row) -> str:
    """Laid out as GCS does it. Half of a surrogate pair cannot be UTF-8, and GCS refuses one."""
    text = json.dumps(file, ensure_ascii=False, indent="\t", default=plain)
    return re.sub("[\ud800-\udfff]", "\ufffd", text) + "\n"
