"""A user's own files about a campaign. None is trusted: any fault in one means it is not there."""

import os
from binascii import hexlify
from collections.abc import Callable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import TypeVar

import msgspec
import platformdirs

T = TypeVar("T")
_SEAL = 16


def _seal(body: bytes) -> bytes:
    return blake2b(body, digest_size=_SEAL).digest()


class Private:
    """One folder for each user and campaign, mode 0700, so no one else can alter a total."""

    def __init__(self, base: Callable[[str], str], campaign: Path) -> None:
        try:
            self.folder = Path(base("hashmark")) / _seal(os.fsencode(campaign.resolve())).hex()
        except RuntimeError:
            # A user with no home keeps nothing: no folder can be made here.
            self.folder = Path(os.devnull) / "nowhere"

    @classmethod
    def cache(cls, campaign: Path) -> "Private":
        return cls(platformdirs.user_cache_dir, campaign)

    @classmethod
    def state(cls, campaign: Path) -> "Private":
        return cls(platformdirs.user_state_dir, campaign)

    def _is_own(self) -> bool:
        status = self.folder.stat()
        return status.st_uid == os.geteuid() and not status.st_mode & 0o077

    def _make(self) -> bool:
        if not self.folder.is_dir():
            self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, exist_ok=True)
        return self._is_own()

    def _read(self, name: str) -> bytes:
        with suppress(OSError):
            if self._is_own():
                return (self.folder / name).read_bytes()
        return b""

    def load(self, name: str, kind: type[T]) -> T | None:
        data = self._read(name)
        if data[:_SEAL] == _seal(name.encode() + data[_SEAL:]):
            with suppress(msgspec.DecodeError):
                return msgspec.msgpack.decode(data[_SEAL:], type=kind)
        return None

    def save(self, name: str, value: object) -> None:
        partial = self.folder / f".{name}.{os.getpid()}"
        with suppress(OSError, OverflowError):
            body = msgspec.msgpack.encode(value)
            if self._make():
                try:
                    partial.write_bytes(_seal(name.encode() + body) + body)
                    partial.replace(self.folder / name)
                finally:
                    partial.unlink(missing_ok=True)

    def lines(self, name: str) -> list[bytes]:
        """Those that are still as they were appended."""
        rows = (line.partition(b" ") for line in self._read(name).split(b"\n"))
        return [line for seal, _, line in rows if seal == hexlify(_seal(line))]

    def append(self, name: str, lines: list[bytes]) -> None:
        # The line break goes first, so that a torn line cannot spoil the next.
        data = b"".join(b"\n%b %b" % (hexlify(_seal(line)), line) for line in lines)
        with suppress(OSError):
            if self._make():
                with (self.folder / name).open("ab") as file:
                    file.write(data)

    def names(self, pattern: str) -> list[str]:
        with suppress(OSError):
            return sorted(path.name for path in self.folder.glob(pattern))
        return []

    def remove(self, *patterns: str) -> None:
        for name in (name for pattern in patterns for name in self.names(pattern)):
            with suppress(OSError):
                (self.folder / name).unlink()
