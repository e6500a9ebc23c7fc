"""campaign.toml and the sheets: read when they change, and never rewritten."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any
from unicodedata import normalize

from msgspec import Meta, Struct

from rules import limits
from rules.book.rulebook import Rulebook, rulebook
from rules.book.settings import Setup
from rules.character.paths import on_logged_path
from rules.character.reading import read_setup, read_sheet, sheet_tables
from rules.character.spells import with_spells
from rules.errors import BadValue, Refusal
from rules.log.edits import Files
from rules.log.event import FORMAT
from rules.log.state import State
from rules.names import key, printable, tidy
from rules.schema import read
from rules.sheet.sheet import Sheet
from saves import disk
from saves.checked import Checked
from saves.copies import marked_copy_of, may_copy
from saves.disk import BadFile, Overtaken, Stamp
from saves.private import Private
from saves.session_file import newer_format
from saves.writing import sheet_text

CAMPAIGN_FILE = "campaign.toml"
MOST_BYTES = disk.MEGABYTE


class _CampaignFile(Struct):
    format: Annotated[int, Meta(ge=1, le=FORMAT)] = FORMAT
    name: str = ""
    ruleset: str = "house"
    first_session: limits.Positive = 1
    settings: Any = None
    skills: Any = None
    talents: Any = None
    spells: Any = None
    conditions: Any = None
    bodies: Any = None
    criticals: Any = None


@contextmanager
def _naming(path: Path, data: bytes) -> Iterator[None]:
    try:
        yield
    except BadValue as bad:
        raise BadFile(
            path, f"{str(bad).removesuffix('.')}.".replace("?.", "?"), _line(data, bad)
        ) from None
    except BadFile:
        raise
    except Refusal as refusal:
        raise BadFile(path, str(refusal)) from None


def _line(data: bytes, bad: BadValue) -> int | None:
    """Where the keys that lead to a mistake are written, as nearly as can be told."""
    unknown = re.match(r'unknown key "(.*?)"', bad.problem)
    lines, found = data.decode("utf-8-sig").split("\n"), None
    for name in (*bad.path, *(unknown.groups() if unknown else ())):
        for number in range(found or 0, len(lines)):
            if key(re.split("[=#]", lines[number])[0][: 2 * limits.NAME_LENGTH]) == key(name):
                found = number
                break
    return None if found is None else found + 1


def _copy(name: str, original: str) -> str:
    return (
        f"{name} looks like a sync tool's copy of {original}, and is not read. "
        f"Move any change that you want into {original}, and delete the copy."
    )


def _settings(path: Path, data: bytes, folder: str) -> tuple[Setup, int]:
    tables = disk.parse_toml(path, data)
    found = next((value for name, value in tables.items() if key(name) == "format"), 0)
    if str(found).isdecimal() and len(str(found)) < 30 and int(found) > FORMAT:
        raise newer_format(path, found)
    with _naming(path, data):
        file = read(_CampaignFile, tables)
        name = file.name or tidy(folder)
        own = file.settings, file.skills, file.talents, file.conditions, file.bodies
        setup = read_setup(name, file.ruleset, *own, file.criticals)
        setup = with_spells(setup, file.spells)
    return setup, file.first_session


def _sheet(path: Path, data: bytes, setup: Setup) -> Sheet:
    with _naming(path, data):
        return read_sheet(rulebook(setup), disk.parse_toml(path, data))


class Sheets:
    def __init__(self, folder: Path, cache: Private | None = None) -> None:
        self.folder = folder
        self._checked = Checked(cache)
        self.warnings: list[str] = []
        # The files that a sync tool seems to have left, and what to do about each.
        self.copies: list[str] = []
        self._setup: tuple[Stamp, Setup, int] | None = None
        self._added: dict[str, Stamp] = {}
        self._read: dict[str, tuple[Stamp, Setup, Sheet]] = {}

    def look(self) -> object:
        """Something that differs whenever any of the files does."""
        try:
            stamp = disk.stamp_of((self.folder / CAMPAIGN_FILE).stat())
        except OSError:
            stamp = None
        return stamp, disk.listing(self.folder / "characters"), self._campaign_copies()

    def _campaign_copies(self) -> list[str]:
        with suppress(BadFile):
            names = disk.listing(self.folder)
            return [
                name
                for name in sorted(names)
                if marked_copy_of(name) == CAMPAIGN_FILE or may_copy(name, [CAMPAIGN_FILE])
            ]
        return []

    def _campaign(self, played: bool) -> tuple[Setup, int]:
        path = self.folder / CAMPAIGN_FILE
        data, stamp = disk.read_stamped(path, MOST_BYTES)
        if not data and played:
            # As it is for a moment while an editor saves. The usual settings must not be logged.
            raise BadFile(path, "is empty. Put it back, or write `format = 1` in it.")
        if self._setup is None or self._setup[0] != stamp:
            folder = self.folder.resolve().name
            setup, first = self._checked.setup(folder, data, lambda: _settings(path, data, folder))
            same = self._setup is not None and self._setup[1] == setup
            self._setup = stamp, self._setup[1] if self._setup and same else setup, first
        return self._setup[1:]

    def load(self, logged: State) -> Files:
        """`logged` gives a renamed file its old id, and keeps the ruleset from changing."""
        setup, first_session = self._campaign(played=logged.setup is not None)
        if logged.setup and logged.setup.ruleset != setup.ruleset:
            was = logged.setup.ruleset
            problem = f'the ruleset cannot change once there is a log. Put back ruleset = "{was}";'
            hint = "`hashmark compare WHO` shows a character under the others."
            raise BadFile(self.folder / CAMPAIGN_FILE, f"{problem} {hint}")
        folder, sheets = self.folder / "characters", dict[str, Sheet]()
        stamps = disk.listing(folder)
        copies = [_copy(name, CAMPAIGN_FILE) for name in self._campaign_copies()]
        for name in sorted(stamps):
            who = tidy(name[: -len(".toml")])
            known = logged.characters.get(who)
            if not known and (original := self._original(name, stamps, setup)):
                copies.append(_copy(f"characters/{name}", original))
                continue
            if known and known.pc and known.presence != "retired" and marked_copy_of(name):
                copies.append(
                    f"characters/{name} is a sync tool's copy, and is in the log as a second "
                    f'{known.name}. Type `retire "{who}"`, and delete the file.'
                )
            if not key(who):
                raise BadFile(
                    folder / name, "needs a letter or a digit in its name, which is the id."
                )
            if twin := next((other for other in sheets if key(other) == key(who)), None):
                raise BadFile(folder / name, f"has the same id as {twin}.toml. Rename one of them.")
            sheets[who] = self._sheet(name, stamps[name], setup)
        self.copies = copies
        self._checked.remember()
        return Files(setup, self._identified(sheets, logged), first_session)

    def _sheet(self, name: str, stamp: Stamp, setup: Setup) -> Sheet:
        held, path = self._read.get(name), self.folder / "characters" / name
        if held is None or held[0] != stamp or held[1] is not setup:
            data, stamp = disk.read_stamped(path, MOST_BYTES)
            sheet = self._checked.sheet(name, data, lambda: _sheet(path, data, setup))
            held = self._read[name] = stamp, setup, sheet
        return held[2]

    def _original(self, name: str, stamps: Mapping[str, Stamp], setup: Setup) -> str | None:
        """The file that this one is a sync tool's copy of. NPCs may well share a name."""
        if original := marked_copy_of(name):
            return original
        sheet = self._sheet(name, stamps[name], setup)
        for other in may_copy(name, stamps) if sheet.kind == "pc" else ():
            if key(self._sheet(other, stamps[other], setup).name) == key(sheet.name):
                return other
        return None

    def _identified(self, sheets: Mapping[str, Sheet], logged: State) -> dict[str, Sheet]:
        """A file that took the place of a missing one, with the same name in it, was renamed."""
        self.warnings = []
        filed = (c for c in logged.characters.values() if c.origin == "file")
        missing = {c.id: c for c in filed if c.id not in sheets}
        found = {}
        for who, sheet in sheets.items():
            taken = logged.characters.get(who)
            if taken and taken.origin == "spawned":
                problem = (
                    f"has the id of {taken.name}, who was spawned. Give the file another name."
                )
                raise BadFile(self.folder / "characters" / f"{who}.toml", problem)
            same = (
                c.id
                for c in missing.values()
                if key(c.name) == key(sheet.name) or key(c.id) == key(who)
            )
            if taken is None and (old := next(same, None)):
                del missing[old]
                told = f"was renamed from {old}.toml, which is still their id in the log"
                self.warnings.append(printable(f"characters/{who}.toml {told}"))
                who = old
            if who in logged.characters and sheet.path is None:
                sheet = on_logged_path(sheet, logged.profile(who))
            found[who] = sheet
        for character in missing.values():
            if character.pc and character.presence != "retired":
                told = f"is missing, so {character.name} keeps the last sheet in the log"
                self.warnings.append(f"characters/{character.id}.toml {told}")
        return found

    def add(self, book: Rulebook, sheet: Sheet, taken: set[str], wanted: str = "") -> str:
        """Write a new sheet under an unused id made only of letters, digits and hyphens."""
        folder = self.folder / "characters"
        words = (key(word).replace("-", "") for word in re.split(r"[\s/_-]+", wanted or sheet.name))
        whole = normalize("NFC", " ".join(words))
        stem = "-".join(re.findall(r"[^\W_]+", whole))[:48] or "character"
        taken = {key(name) for name in taken} | {key(n[:-5]) for n in disk.listing(folder)}
        data = sheet_text(sheet_tables(sheet)).encode("utf-8")
        # A sheet that cannot be read back would stop the whole campaign from opening.
        if len(data) > MOST_BYTES:
            raise Refusal(f"The sheet for {sheet.name} would be larger than the limit of 1 MB.")
        read_sheet(book, disk.parse_toml(folder / f"{stem}.toml", data))
        disk.make_folder(folder)
        for number in range(1, limits.NUMBER):
            who = stem if number == 1 else f"{stem}-{number}"
            try:
                if key(who) not in taken:
                    self._added[who] = disk.write_file(folder / f"{who}.toml", data)
                    return who
            except Overtaken:
                continue
        raise Refusal(f"There are too many sheets called {sheet.name}.")

    def withdraw(self, people: Sequence[str]) -> None:
        folder = self.folder / "characters"
        stamps = disk.listing(folder)
        for who in people:
            if stamps.get(f"{who}.toml") != self._added[who]:
                raise BadFile(folder / f"{who}.toml", "has changed since, so nothing was removed.")
        for who in people:
            with disk.blaming(folder / f"{who}.toml", "removed"):
                (folder / f"{who}.toml").unlink()
