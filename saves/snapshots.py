"""The user's cache of the table at the end of each session."""

from typing import TypeVar, get_args

from rules.log.digest import Snapshot, Summary, summary
from rules.log.history import Slot
from rules.log.session import SessionLog
from saves.private import Private

T = TypeVar("T")


class Snapshots:
    def __init__(self, cache: Private | None) -> None:
        self._cache = cache
        # False while a history's keys may not match the files, when its snapshots would be wrong.
        self.keeping = True

    def _kept(self, name: str, key: bytes, kind: type[tuple[bytes, T]]) -> T | None:
        for slot in get_args(Slot):
            found = self._cache and self._cache.load(f"{name}.{slot}", kind)
            if found and found[0] == key:
                return found[1]
        return None

    def snapshot(self, session: int, key: bytes) -> Snapshot | None:
        return self._kept(f"{session}.state", key, tuple[bytes, Snapshot])

    def summary(self, session: int, key: bytes) -> Summary | None:
        return self._kept(f"{session}.summary", key, tuple[bytes, Summary])

    def keep(self, key: bytes, snapshot: Snapshot, night: SessionLog, slot: Slot) -> None:
        if self._cache and self.keeping:
            self._cache.save(f"{night.session}.state.{slot}", (key, snapshot))
            self._cache.save(f"{night.session}.summary.{slot}", (key, summary(night)))
