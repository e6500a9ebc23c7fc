"""A session file that has only grown, read from where it was left.

It only saves time. Whatever is in doubt is parsed whole, which is also where every error is raised.
"""

import re
from hashlib import blake2b
from pathlib import Path

from msgspec import Struct

from rules.events import AnyEvent
from rules.log.entries import Entry
from rules.log.event import FORMAT
from rules.log.history import FOLD_VERSION
from saves import session_file
from saves.disk import BadFile
from saves.private import Private
from saves.session_file import Head, Part

_NAME = f"latest-{FORMAT}-{FOLD_VERSION.decode()}"
# The cache is renewed once a file has outgrown it by this many bytes, or some thirty rolls.
WORTH_KEEPING = 16_000
# As Hashmark begins an entry. Anything else might carry on the event before it.
_BEGINS = re.compile(rb"\n(# [^\n]*\n)?\[\[event\]\]\n")


class _Kept(Struct, array_like=True):
    size: int
    digest: bytes
    head: Head
    entries: list[tuple[int, tuple[AnyEvent, ...]]]


def _digest(path: Path, data: bytes) -> bytes:
    return blake2b(b"%b\0%b" % (path.name.encode(), data), digest_size=16).digest()


def grown(old: Part, data: bytes, session: int) -> Part | None:
    """What parsing `data` would give, if that is `old` with whole entries added."""
    if not data.startswith(old.data):
        return None
    if not (added := data[len(old.data) :]):
        return old
    if not (old.entries and old.head.format == FORMAT and _BEGINS.match(added)):
        return None
    try:
        new = session_file.parse(old.path, b"format = %d\n%b" % (FORMAT, added), session)
    except BadFile:
        return None
    last = next((entry.number for entry in reversed(old.entries) if entry.number), 0)
    first = next((entry.number for entry in new.entries if entry.number), last + 1)
    # Two runs of events outside any entry would be read as one.
    apart = old.entries[-1].number or new.entries[0].number
    if new.head != Head(FORMAT) or first <= last or not apart:
        return None
    return Part(old.path, data, old.head, [*old.entries, *new.entries])


def latest(cache: Private, path: Path, data: bytes, session: int) -> Part:
    """The file in play, which every start reads, with the user's cache of its beginning."""
    kept, part, known = cache.load(_NAME, _Kept), None, 0
    if kept and kept.digest == _digest(path, beginning := data[: kept.size]):
        entries = [Entry(session, *entry) for entry in kept.entries]
        part = grown(Part(path, beginning, kept.head, entries), data, session)
        known = kept.size if part else 0
    part = part or session_file.parse(path, data, session)
    if len(data) - known > WORTH_KEEPING:
        rows = [(entry.number, entry.events) for entry in part.entries]
        cache.save(_NAME, (len(data), _digest(path, data), part.head, rows))
    return part
