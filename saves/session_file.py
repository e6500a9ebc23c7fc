"""A session file: one `[[event]]` after another, to and from entries."""

import re
from codecs import BOM_UTF8
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from rules.errors import Refusal
from rules.events import AnyEvent
from rules.log.entries import Entry, grouped
from rules.log.event import FORMAT
from rules.log.upgrade import upgrade
from rules.names import printable
from rules.schema import written
from saves.disk import MEGABYTE, BadFile, parse_toml
from saves.soundness import require_sound

MOST_BYTES = 64 * MEGABYTE
_HEADER = re.compile(rb"""^(?:\xef\xbb\xbf)?[ \t]*\[\[[ \t"']*event[ \t"']*\]\]""", re.MULTILINE)
# The ways, besides triple quotes, in which TOML can hold a character that a terminal would obey.
# Each begins with one fixed byte, and so four searches are quicker than one for them all.
_CONTROLS = (rb'\\[^"\\]', rb"\t", rb"\xc2[\x80-\x9f]", rb"\xe2(\x80[\xa8-\xae]|\x81[\xa6-\xa9])")


class _File(Struct, forbid_unknown_fields=True):
    event: list[AnyEvent] = []


def newer_format(path: Path, found: object) -> BadFile:
    problem = f"is in format {found}, from a newer Hashmark; this one reads format {FORMAT}."
    return BadFile(path, f"{problem} Upgrade to open it.")


def render(entry: Entry, comment: str = "") -> bytes:
    import tomli_w  # readers never need it

    blocks = [f"\n# {printable(comment)}\n" if comment else "\n"]
    for event in entry.events:
        # Dumped as a plain table, so that nested tables are named under it, and then re-headed.
        text = tomli_w.dumps({"event": written(event)})
        blocks.append(f"[[event]]{text.removeprefix('[event]')}")
    return "".join(blocks).encode("utf-8")


def parse(path: Path, data: bytes, session: int) -> list[Entry]:
    tables = parse_toml(path, data)
    if b'"""' in data or b"'''" in data or any(re.search(way, data) for way in _CONTROLS):
        tables = _printable(tables)
    if isinstance(tables.get("event"), list):
        upgrade(tables["event"], 1)
    try:
        events = msgspec.convert(tables, _File).event
    except (msgspec.ValidationError, OverflowError) as error:
        raise _explained(path, data, tables, str(error)) from None
    if "event" in tables and not _HEADER.search(data):
        raise BadFile(path, "must hold only [[event]] tables, since nothing can follow a list.")
    entries, place, last = grouped(session, events), 0, 0
    for entry in entries:
        try:
            require_sound(entry, last)
        except Refusal as refusal:
            raise BadFile(path, str(refusal), _line(data, place)) from None
        place, last = place + len(entry.events), entry.number or last
    return entries


def _printable(value: Any) -> Any:
    if isinstance(value, dict):
        return {printable(name): _printable(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_printable(item) for item in value]
    return printable(value) if isinstance(value, str) else value


def _explained(path: Path, data: bytes, tables: dict[str, object], error: str) -> BadFile:
    events = tables.get("event")
    rows = [tables, *(events if isinstance(events, list) else [])]
    formats = (row.get("format") for row in rows if isinstance(row, dict))
    if newer := [found for found in formats if isinstance(found, int) and found > FORMAT]:
        return newer_format(path, newer[0])
    problem, _, where = error.partition(" - at `$.event")
    found = re.match(r"\[(\d+)\]\.?(.*)`", where)
    if not found:
        return BadFile(path, f"must hold only [[event]] tables: {problem}.")
    return BadFile(path, f"{found[2]}{': ' * bool(found[2])}{problem}.", _line(data, int(found[1])))


def _header(data: bytes, place: int) -> re.Match[bytes] | None:
    return next(islice(_HEADER.finditer(data), place, None), None)


def _line(data: bytes, place: int) -> int | None:
    """The line of the header of the event at this index."""
    header = _header(data, place)
    return header and data.count(b"\n", 0, header.end()) + 1


def inserted(data: bytes, place: int, text: bytes) -> bytes:
    """`text` ahead of the event at this index and of the comments over it, or else at the end."""
    if (header := _header(data, place)) is None:
        return data + text
    above = data[: header.start()].split(b"\n")[:-1]
    while len(above) > 1 and above[-1].lstrip().startswith(b"#"):
        above.pop()
    cut = sum(len(line) + 1 for line in above)
    return data[:cut] + text.lstrip() + b"\n" + data[cut:].removeprefix(BOM_UTF8)
