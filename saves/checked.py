"""The user's cache of the settings and sheets as they were checked, which is slow for big ones."""

import os
from collections.abc import Callable
from functools import cache
from hashlib import blake2b
from pathlib import Path

from msgspec import Struct

import rules
from rules.book.settings import Setup
from rules.sheet.sheet import Sheet
from saves.disk import stamp_of
from saves.private import Private

_NAME = "sheets"


class _Kept(Struct, array_like=True):
    """Each sheet goes by a digest of its file, and all of them rest on that of campaign.toml."""

    digest: bytes
    setup: Setup
    first_session: int
    sheets: dict[bytes, Sheet]


def _digest(*parts: bytes) -> bytes:
    return blake2b(b"\0".join(parts), digest_size=16).digest()


@cache
def _release() -> bytes:
    """Any change to the rules' code or tables may read the same file otherwise."""
    found, folders = [], [os.fspath(Path(rules.__file__).parent)]
    for folder in folders:
        for file in os.scandir(folder):
            if file.name.endswith((".py", ".toml")):
                found.append(stamp_of(file.stat()))
            elif file.is_dir() and file.name != "__pycache__":
                folders.append(file.path)
    return repr(found).encode()


class Checked:
    """Each method takes a file's bytes, and the way to `check` them if they are new."""

    def __init__(self, cache: Private | None) -> None:
        self._cache = cache
        self._kept = cache.load(_NAME, _Kept) if cache else None
        # The digest of each sheet's file, as it was last seen.
        self._files: dict[str, bytes] = {}
        self._learnt = False

    def setup(
        self, folder: str, data: bytes, check: Callable[[], tuple[Setup, int]]
    ) -> tuple[Setup, int]:
        """With the number of the first session. A campaign with no name takes its folder's."""
        digest = _digest(_release() if self._cache else b"", os.fsencode(folder), data)
        if self._kept is None or self._kept.digest != digest:
            self._kept, self._learnt = _Kept(digest, *check(), {}), True
        return self._kept.setup, self._kept.first_session

    def sheet(self, name: str, data: bytes, check: Callable[[], Sheet]) -> Sheet:
        assert self._kept, "the settings are read first"
        digest = self._files[name] = _digest(os.fsencode(name), data)
        if digest not in self._kept.sheets:
            self._kept.sheets[digest], self._learnt = check(), True
        return self._kept.sheets[digest]

    def remember(self) -> None:
        if self._kept and self._learnt:
            current = set(self._files.values())
            self._kept.sheets = {k: sheet for k, sheet in self._kept.sheets.items() if k in current}
            if self._cache:
                self._cache.save(_NAME, self._kept)
        self._learnt = False
