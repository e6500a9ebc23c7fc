"""Questions that wait for an answer. They lie beside the log, where every window can see them."""

import os
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

import msgspec

from rules.log.session import SessionLog
from rules.play.answers import Exchange
from rules.schema import written
from saves.disk import (
    MEGABYTE,
    BadFile,
    Stamp,
    listing,
    make_folder,
    parse_toml,
    read_bytes,
    write_file,
)

FOLDER = ".waiting"
_MOST_BYTES = 4 * MEGABYTE
# A question that nothing has been rolled for is forgotten after this long.
_STALE = timedelta(hours=8)


class Waiting:
    """Only a writer who holds the lock may change it."""

    def __init__(self, campaign: Path) -> None:
        self.folder = campaign / FOLDER
        self._files: dict[str, tuple[Stamp, Exchange | None]] = {}

    def look(self) -> bool:
        """Catch up with the folder; true if it has changed."""
        stamps = {}
        with suppress(BadFile):
            stamps = listing(self.folder)
        if stamps == {name: stamp for name, (stamp, _) in self._files.items()}:
            return False
        self._files = {name: (stamp, self._read(name)) for name, stamp in stamps.items()}
        return True

    def _read(self, name: str) -> Exchange | None:
        """Nothing has been logged of an exchange, so one that cannot be read is passed over."""
        path = self.folder / name
        with suppress(BadFile, msgspec.ValidationError):
            exchange = msgspec.convert(parse_toml(path, read_bytes(path, _MOST_BYTES)), Exchange)
            return exchange if name == f"{exchange.id}.toml" and exchange.at.tzinfo else None
        return None

    def exchanges(self, night: SessionLog | None, now: datetime) -> list[Exchange]:
        """Oldest first. A writer can die between logging an exchange and removing its file."""
        found = [x for _, x in self._files.values() if x and (x.dice or now - x.at < _STALE)]
        landed = {entry.events[0].exchange for entry in night.entries} if found and night else ()
        return sorted((x for x in found if x.id not in landed), key=lambda x: x.at)

    def keep(self, exchange: Exchange) -> None:
        import tomli_w  # readers never need it

        if not os.path.lexists(self.folder / ".gitignore"):
            make_folder(self.folder)
            write_file(self.folder / ".gitignore", b"*\n")
        name = f"{exchange.id}.toml"
        was = self._files[name][0] if name in self._files else None
        stamp = write_file(self.folder / name, tomli_w.dumps(written(exchange)).encode(), was)
        self._files[name] = stamp, exchange

    def keep_only(self, exchanges: Iterable[Exchange]) -> None:
        """Remove the files of all the others: those just ended, and any that were left behind."""
        names = {f"{exchange.id}.toml" for exchange in exchanges}
        for name in self._files.keys() - names if not os.path.islink(self.folder) else ():
            with suppress(OSError):
                (self.folder / name).unlink()
            del self._files[name]
