"""A session file: one `[[event]]` after another, to and from entries."""

import re
from codecs import BOM_UTF8
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from rules.errors import Refusal
from rules.events import AnyEvent
from rules.log.entries import Entry, grouped
from rules.log.event import FORMAT, Serial
from rules.log.upgrade import upgrade
from rules.names import printable
from rules.schema import written
from saves.disk import MEGABYTE, BadFile, Conflicted, parse_toml
from saves.garbage import seldom_collected
from saves.session_folder import is_continuation
from saves.soundness import require_sound
from saves.writing import inline

MOST_BYTES = 64 * MEGABYTE
_HEADER = re.compile(rb"""^(?:\xef\xbb\xbf)?[ \t]*\[\[[ \t"']*event[ \t"']*\]\]""", re.MULTILINE)
# The ways in which TOML can hold a character that a terminal would obey.
# Each goes by its first byte, which is far quicker to look for and is seldom there.
_CONTROLS = {
    b"\\": rb'\\[^"\\]',
    b"\t": rb"\t",
    b"\xc2": rb"\xc2[\x80-\x9f]",
    b"\xe2": rb"\xe2(\x80[\xa8-\xae]|\x81[\xa6-\xa9])",
    b"'": rb"'''",
    b'"': rb'"""',
}
_NUMBER_AND_TIME = re.compile(rb'\nentry = (\d{1,7})\nat = "([^"\n]*)"\n')
# A nested table or list no longer than this is written on one line, which is quicker to read.
_SHORT = 200
_MERGED = 'If a merge kept both sides, follow "Two machines" in docs/log.md.'


class Followed(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """An entry that was the last of its session when a later file was begun."""

    session: Serial
    entry: Serial
    at: datetime


class Head(Struct, forbid_unknown_fields=True):
    """What a file says ahead of its events."""

    format: Annotated[int, Meta(ge=1, le=FORMAT)] = 1
    follows: tuple[Followed, ...] = ()
    # The lowest number that two entries have had, before one was moved to the end.
    contested: Serial = 0


class _File(Head):
    event: list[AnyEvent] = []


class Part(Struct):
    """One file of a session."""

    path: Path
    data: bytes
    head: Head
    entries: list[Entry]


def newer_format(path: Path, found: object) -> BadFile:
    problem = f"is in format {found}, from a newer Hashmark; this one reads format {FORMAT}."
    return BadFile(path, f"{problem} Upgrade to open it.")


def heading(path: Path, session: int, follows: Sequence[Followed]) -> bytes:
    """How a new file begins."""
    lines = [f"# Hashmark session {session}"]
    if is_continuation(path):
        lines = [
            f"# Hashmark session {session}, continued. It began in {session:04}.toml, which is in",
            "# an older format and is left as it was. The two files are read as one: keep both.",
        ]
    lines.append(f"format = {FORMAT}")
    if follows:
        rows = (inline("_", written(row)).removeprefix("_ = ") for row in follows)
        lines += ["follows = [", *(f"    {row}," for row in rows), "]"]
    return "".join(f"{line}\n" for line in lines).encode()


def render(entry: Entry, comment: str = "") -> bytes:
    blocks = [f"\n# {printable(comment)}\n" if comment else "\n"]
    blocks += (f"[[event]]{_keys(written(event))}" for event in entry.events)
    return "".join(blocks).encode("utf-8")


def _keys(event: dict[str, Any]) -> str:
    import tomli_w  # readers never need it

    nested = (value for value in event.values() if isinstance(value, dict | list | tuple))
    if all(len(str(value)) <= _SHORT for value in nested):
        return "".join(f"\n{inline(*row)}" for row in event.items()) + "\n"
    # Dumped as a plain table, so that nested tables are named under it, and then re-headed.
    return tomli_w.dumps({"event": event}).removeprefix("[event]")


@seldom_collected()
def parse(path: Path, data: bytes, session: int) -> Part:
    tables = _tables(path, data)
    if any(first in data and re.search(way, data) for first, way in _CONTROLS.items()):
        tables = _printable(tables)
    if "format" not in tables and data and ("follows" in tables or is_continuation(path)):
        raise BadFile(path, "has lost its line `format = 2`. Put that back, ahead of the events.")
    format = tables.get("format", 1)
    if isinstance(tables.get("event"), list) and type(format) is int and format > 0:
        upgrade(tables["event"], format)
    try:
        file = msgspec.convert(tables, _File)
    except (msgspec.ValidationError, OverflowError) as error:
        raise _explained(path, data, tables, str(error)) from None
    if "event" in tables and not _HEADER.search(data):
        raise BadFile(path, "must hold only [[event]] tables, since nothing can follow a list.")
    entries, place, last = grouped(session, file.event), 0, 0
    for entry in entries:
        try:
            require_sound(entry, last)
        except Refusal as refusal:
            advice = f" {_MERGED}" if entry.number <= last or entry.at is None else ""
            raise BadFile(path, f"{refusal}{advice}", _line(data, place)) from None
        place, last = place + len(entry.events), entry.number or last
    return Part(path, data, Head(file.format, file.follows, file.contested), entries)


def _tables(path: Path, data: bytes) -> dict[str, Any]:
    try:
        return parse_toml(path, data)
    except Conflicted as marked:
        problem = "has git conflict markers. Leave them in, and run `hashmark restore --merge`."
        raise BadFile(path, problem, marked.line) from None
    except BadFile as bad:
        if "duplicate key" in bad.problem or "redefinition" in bad.problem:
            raise BadFile(path, f"{bad.problem}. {_MERGED}") from None
        raise


def head_of(path: Path, data: bytes) -> Head | None:
    """Without reading the events, if that can be done."""
    first = _HEADER.search(data)
    try:
        return msgspec.convert(parse_toml(path, data[: first.start()] if first else data), Head)
    except (BadFile, msgspec.ValidationError, OverflowError):
        return None


def last_of(data: bytes, session: int) -> Followed | None:
    """The last entry without reading the rest, if it is still laid out as Hashmark wrote it."""
    line = data.rfind(b"\nentry = ", 0, max(data.rfind(b"\nat = "), 0))
    if found := _NUMBER_AND_TIME.match(data, max(line, 0)):
        with suppress(ValueError):
            return Followed(session, int(found[1]), datetime.fromisoformat(found[2].decode()))
    return None


def plainly_holds(data: bytes, number: int, at: datetime) -> bool:
    """True if the entry is there as Hashmark wrote it. If not, only reading the file can tell."""
    return b"\nentry = %d\nat = %b\n" % (number, msgspec.json.encode(at)) in data


def contesting(data: bytes, number: int) -> bytes:
    """The file with `contested` set to this number."""
    first = _HEADER.search(data)
    cut = first.start() if first else len(data)
    head = re.sub(rb"(?m)^[ \t]*contested\b.*\n", b"", data[:cut])
    line = rb"\g<0>contested = %d\n" % number
    return re.sub(rb"(?m)^[^#\n]*\bformat\b.*\n", line, head, count=1) + data[cut:]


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
        return BadFile(path, f"must hold only its heading and [[event]] tables: {problem}.")
    told = f"{found[2]}: {problem}." if found[2] else f"{problem}."
    numbers = re.findall(rb"\n# (\d+\.\d+) ", data)
    if len(set(numbers)) < len(numbers):
        told += f" {_MERGED}"
    return BadFile(path, told, _line(data, int(found[1])))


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
