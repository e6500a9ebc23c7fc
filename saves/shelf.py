"""The files in encounters/ and tables/. None is read until a command or a menu needs it."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from rules import limits
from rules.errors import BadValue, Refusal
from rules.log.drawn import Table
from rules.log.event import Event
from rules.names import key, printable, suggestion, tidy
from rules.play.shelf import Encounter, Prepared, Shelf
from rules.preparing.events import EncounterSaved
from saves import disk
from saves.disk import BadFile, Overtaken, Stamp
from saves.library.folder import FolderLibrary
from saves.writing import inline

T = TypeVar("T")
Listing = dict[str, list[tuple[Path, Stamp]]]
_MOST_BYTES = disk.MEGABYTE
_TOKENS = r'''#.*|"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\'|"(?:[^"\\\n]|\\.)*"|'[^'\n]*\''''


class FileShelf(Shelf):
    def __init__(self, folder: Path, library: FolderLibrary) -> None:
        super().__init__(library)
        self.volumes = library.volumes
        self._folder = folder
        self._held: dict[Path, tuple[Stamp, Any]] = {}

    def _listing(self, kind: Prepared) -> Listing:
        found: Listing = {}
        for file, stamp in sorted(disk.listing(self._folder / kind).items()):
            if name := key(file[:-5]):
                found.setdefault(name, []).append((self._folder / kind / file, stamp))
        return found

    def names(self, kind: Prepared) -> list[str]:
        return sorted(self._listing(kind))

    def _read(self, files: Listing, name: str, read: Callable[[str, dict[str, Any]], T]) -> T:
        if name not in files:
            raise Refusal(f'There is no file called "{name}" any more.')
        (path, stamp), *twins = files[name]
        if twins:
            raise BadFile(path, f"has the same name as {twins[0][0].name}. Rename one.")
        if path not in self._held or self._held[path][0] != stamp:
            data, stamp = disk.read_stamped(path, _MOST_BYTES)
            try:
                self._held[path] = stamp, read(name, disk.parse_toml(path, data))
            except BadValue as bad:
                raise _bad(path, bad) from None
        held: T = self._held[path][1]
        return held

    def encounter(self, name: str) -> Encounter:
        from rules.preparing.script import read_encounter  # not needed to open a campaign

        return self._read(self._listing("encounters"), name, read_encounter)

    def table(self, name: str) -> Table:
        """Only if every table that it can lead to is sound, whatever the dice would show."""
        from rules.rolls.results import read_table

        files, depths = self._listing("tables"), dict[str, int]()

        def follow(name: str, inside: tuple[str, ...]) -> int:
            """How deep it goes."""
            inside, depth = (*inside, name), 1
            for other, row in self._read(files, name, read_table)[1].items():
                if other not in files:
                    problem = f'there is no table called "{other}".{suggestion(other, files)}'
                elif other in inside:
                    ring = " > ".join([*inside[inside.index(other) :], other])
                    problem = f"tables name each other in a ring: {ring}"
                elif len(inside) + depths.get(other, 1) > limits.NESTING:
                    problem = f"tables name one another more than {limits.NESTING} deep"
                else:
                    depths[other] = depths.get(other) or follow(other, inside)
                    depth = max(depth, depths[other] + 1)
                    continue
                raise _bad(files[name][0][0], BadValue(("results", row), problem))
            return depth

        follow(name, ())
        return self._read(files, name, read_table)[0]

    def place(self, name: str, *keys: str) -> str:
        for path, _ in self._listing("encounters").get(name, ()):
            line = _line(path, keys)
            return printable(f"encounters/{path.name}{f', line {line}' if line else ''}")
        return super().place(name)

    @contextmanager
    def saving(self, events: Sequence[Event]) -> Iterator[None]:
        """Write the encounters that an entry saves, and take them back if it does not land."""
        written: list[Path] = []
        try:
            for event in events:
                if isinstance(event, EncounterSaved):
                    written.append(self._write(event.encounter))
            yield
        except BaseException:
            for path in written:
                with suppress(OSError):
                    path.unlink()
            raise

    def _write(self, encounter: Encounter) -> Path:
        path = self._folder / "encounters" / f"{encounter.name}.toml"
        lines = (f"  {inline('_', line).removeprefix('_ = ')}," for line in encounter.lines)
        rows = [inline("title", encounter.title), 'notes = ""', "lines = [", *lines, "]"]
        for name, tables in encounter.sheets.items():
            heading = inline(name, 0).removesuffix(" = 0")
            rows += ["", f"[sheets.{heading}]", *(inline(*row) for row in tables.items())]
        data = "\n".join([*rows, ""]).encode()
        if len(data) > _MOST_BYTES:
            raise BadFile(path, "would be larger than the limit of 1 MB.")
        disk.make_folder(path.parent)
        try:
            disk.write_file(path, data)
        except Overtaken:
            raise BadFile(path, "is there already. Choose another name.") from None
        return path


def _bad(path: Path, bad: BadValue) -> BadFile:
    unknown = re.match(r'unknown key "(.*?)"', bad.problem)
    line = _line(path, (*bad.path, *(unknown.groups() if unknown else ())))
    told = str(bad)
    return BadFile(path, told if told.endswith((".", "?")) else f"{told}.", line)


def _line(path: Path, keys: Sequence[str]) -> int | None:
    """Where a chain of keys is written, as nearly as can be told. A number picks from a list."""
    try:
        text = disk.read_bytes(path, _MOST_BYTES).decode("utf-8-sig", "replace")
    except BadFile:
        return None
    place, found = 0, False
    for before, name in zip(("", *keys), keys, strict=False):
        written = rf"""(?:^|[.{{,\[])[ \t]*["']?({re.escape(name)})["']?[ \t]*[=.\]]"""
        if before == "lines" and name.isdigit():
            starts = _items(text, place)
            place = starts[int(name) - 1] if int(name) <= len(starts) else place
        elif match := re.compile(written, re.IGNORECASE | re.MULTILINE).search(text, place):
            place, found = match.start(1), True
    return text.count("\n", 0, place) + 1 if found else None


def _items(text: str, place: int) -> list[int]:
    """Where each text begins that is not blank, or each row of one that holds them all."""
    starts = []
    place = text.find("=", place)
    for token in re.compile(_TOKENS).finditer(text, place):
        if token[0][:3] in ('"""', "'''") and not text[place + 1 : token.start()].strip():
            rows = re.finditer(r"\S.*", token[0][3:-3])
            return [token.start() + 3 + row.start() for row in rows]
        if token[0][0] != "#" and tidy(token[0].strip("\"'")):
            starts.append(token.start())
    return starts
