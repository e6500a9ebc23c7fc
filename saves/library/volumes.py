"""The files of a library, each with its index, and all those of one kind together."""

import os
import re
from functools import cached_property
from hashlib import blake2b
from pathlib import Path

from msgspec import Struct

from rules.book.library import Found, blank_in
from rules.book.rulebook import Rulebook
from rules.errors import Refusal
from rules.names import key, tidy
from saves import disk
from saves.disk import BadFile, Stamp
from saves.gcs.node import Node
from saves.library.files import MOST_BYTES, SUFFIXES, blame, read_list
from saves.library.index import Row, rows_of
from saves.private import Private

# Raised when the same file would give another index.
_INDEX_VERSION = 1
_BLANKS = re.compile(r"<([^<>]*)>")
_MOST_REMEMBERED = 500


class _Index(Struct, array_like=True):
    version: int
    stamp: Stamp
    rows: list[Row]


class Volume:
    """One file as it stands. Its index is kept in the user's cache."""

    def __init__(self, path: Path, stamp: Stamp, cache: Private | None) -> None:
        self.path, self.stamp, self.kind = path, stamp, SUFFIXES[path.suffix.lower()]
        self.fault = ""
        self.rows: list[Row] = []
        name = f"library.{blake2b(os.fsencode(path.name), digest_size=8).hexdigest()}"
        kept = cache.load(name, _Index) if cache else None
        if kept and (kept.version, kept.stamp) == (_INDEX_VERSION, stamp):
            self.rows = kept.rows
            return
        try:
            self.rows = rows_of(path, self.kind, self.data)
        except BadFile as bad:
            self.fault = str(bad)
        if cache and not self.fault:
            cache.save(name, _Index(_INDEX_VERSION, stamp, self.rows))

    @cached_property
    def data(self) -> bytes:
        data, stamp = disk.read_stamped(self.path, MOST_BYTES)
        if stamp != self.stamp:
            raise BadFile(self.path, "changed while it was being read. Try again.")
        return data

    @cached_property
    def file(self) -> Node:
        return read_list(self.path, self.data)

    def read(self, book: Rulebook, row: Row, name: str, words: dict[str, str], level: int) -> Found:
        # Completing a name does not pay for loading the importer.
        from saves.library.reading import read_row

        file = self.file
        try:
            return read_row(book, self.kind, file, row, name, words, level)
        except Refusal as refusal:
            said = str(refusal) if str(refusal).startswith("is damaged") else f"{name} {refusal}"
            raise blame(self.path, self.data, said, row.where) from None


class Merged:
    """All the files of one kind. Where two have a name, the earlier file's row counts."""

    def __init__(self, volumes: list[Volume]) -> None:
        self.volumes = volumes
        self.rows: dict[str, tuple[Volume, Row]] = {}
        for volume in volumes:
            for row in volume.rows:
                self.rows.setdefault(key(row.name), (volume, row))
        self.names = tuple(row.name for _, row in self.rows.values())
        self.found: dict[tuple[Rulebook, str, int], Found] = {}

    @cached_property
    def _patterns(self) -> list[tuple[re.Pattern[str], Volume, Row]]:
        """Those with the most words of their own come first."""
        blanks = [pair for pair in self.rows.values() if blank_in(pair[1].name)]
        blanks.sort(key=lambda pair: -len(_BLANKS.sub("", pair[1].name)))
        return [(_pattern(row.name), volume, row) for volume, row in blanks]

    def find(self, book: Rulebook, name: str, level: int) -> Found | None:
        if not (meant := self._meant(name)):
            return None
        volume, row, words = meant
        name = _BLANKS.sub(lambda blank: words[blank[1]], row.name)
        if (book, name, level) not in self.found:
            if len(self.found) >= _MOST_REMEMBERED:
                self.found.clear()
            self.found[book, name, level] = volume.read(book, row, name, words, level)
        return self.found[book, name, level]

    def _meant(self, name: str) -> tuple[Volume, Row, dict[str, str]] | None:
        """The row, and the words for its blanks."""
        if (plain := self.rows.get(key(name))) and not blank_in(plain[1].name):
            return *plain, {}
        for pattern, volume, row in self._patterns:
            if match := pattern.fullmatch(tidy(name)):
                typed = (word[:1].upper() + word[1:] for word in map(str.strip, match.groups()))
                return volume, row, dict(zip(_BLANKS.findall(row.name), typed, strict=True))
        return None


def _pattern(name: str) -> re.Pattern[str]:
    """Each blank but the last takes the fewest words that it can, and never gives them back."""
    first, *rest = (re.escape(part) for part in _BLANKS.split(name)[::2])
    blanks = [rf"(?>([^<>@]+?){part})" for part in rest[:-1]]
    return re.compile("".join([first, *blanks, *(f"([^<>@]+){x}" for x in rest[-1:])]), re.I)
