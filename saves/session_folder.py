"""Which files in `sessions/` make up each session."""

import os
import re
from pathlib import Path

from saves.disk import BadFile, Stamp, listing, stamp_of

_NAME = re.compile(r"(\d{1,7})\.toml", re.ASCII)
# A session begun in format 1 goes on in a file with this much added to its number. Format 1's
# release reads any name that is all digits, and so refuses that file instead of passing over it.
_CONTINUED = 2_000_000
# A session's files by name, the one that it began in first.
Stamps = dict[str, Stamp]


def session_of(number: int) -> int:
    """The session that a file of this number belongs to."""
    return number - _CONTINUED if _CONTINUED < number < _CONTINUED + 10**6 else number


def is_continuation(path: Path) -> bool:
    return bool(_NAME.fullmatch(path.name)) and session_of(int(path.stem)) != int(path.stem)


class SessionFolder:
    def __init__(self, campaign: Path) -> None:
        self.folder = campaign / "sessions"
        # In the order of the sessions.
        self.stamps: dict[int, Stamps] = {}
        # Files that are not named as sessions.
        self.strays: list[str] = []
        self._listed: Stamps = {}

    def paths(self, session: int) -> list[Path]:
        return [self.folder / name for name in self.stamps.get(session, ())]

    def first(self, session: int) -> Path:
        """The file that a session begins in, whether or not it is there."""
        begun = (path for path in self.paths(session) if not is_continuation(path))
        return next(begun, self.folder / f"{session:04}.toml")

    def continuation(self, session: int) -> Path:
        return self.folder / f"{_CONTINUED + session}.toml"

    def scan(self) -> set[int]:
        """Look again, and give the sessions that have changed, come or gone."""
        if (files := listing(self.folder)) == self._listed:
            return set()
        names, stamps, strays = dict[int, str](), dict[int, Stamps](), []
        for name in sorted(files):
            if not (found := _NAME.fullmatch(name)) or not (number := int(found[1])):
                strays.append(name)
            elif names.setdefault(number, name) != name:
                raise BadFile(self.folder / name, f"has the same number as {names[number]}.")
        for number, name in sorted(names.items()):
            stamps.setdefault(session_of(number), {})[name] = files[name]
        changed = {n for n in {*stamps, *self.stamps} if stamps.get(n) != self.stamps.get(n)}
        self.stamps, self.strays, self._listed = dict(sorted(stamps.items())), strays, files
        return changed

    def wrote(self, session: int, path: Path, stamp: Stamp) -> None:
        new = session not in self.stamps
        self.stamps[session] = {**self.stamps.get(session, {}), path.name: stamp}
        self._listed[path.name] = stamp
        if new:
            self.stamps = dict(sorted(self.stamps.items()))

    def filled(self) -> set[str]:
        """The names of the files that hold anything. An editor empties one as it saves."""
        return {name for files in self.stamps.values() for name, x in files.items() if x[1]}

    def latest_changed(self) -> bool:
        """A cheap look, for polling: only the last session's files, and those that come next."""
        if not self.stamps:
            return listing(self.folder) != self._listed
        last = next(reversed(self.stamps))
        try:
            now = {path.name: stamp_of(path.stat()) for path in self.paths(last)}
        except OSError:
            return True
        coming = (x for x in (self.continuation(last), self.first(last + 1)) if x.name not in now)
        return now != self.stamps[last] or any(map(os.path.exists, coming))
