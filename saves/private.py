"""A user's own files about a campaign. None is trusted: any fault in one means it is not there."""

import os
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

    def __init__(self, base: str, campaign: Path) -> None:
        self.folder = Path(base) / _seal(os.fsencode(campaign.resolve())).hex()

    @classmethod
    def cache(cls, campaign: Path) -> "Private":
        return cls(platformdirs.user_cache_dir("hashmark"), campaign)

    @classmethod
    def state(cls, campaign: Path) -> "Private":
        return cls(platformdirs.user_state_dir("hashmark"), campaign)

    def _make(self) -> None:
        if not self.folder.is_dir():
            self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, exist_ok=True)

    def load(self, name: str, kind: type[T]) -> T | None:
        with suppress(OSError, msgspec.DecodeError):
            data = (self.folder / name).read_bytes()
            if data[:_SEAL] == _seal(name.encode() + data[_SEAL:]):
                return msgspec.msgpack.decode(data[_SEAL:], type=kind)
        return None

    def save(self, name: str, value: object) -> None:
        body = msgspec.msgpack.encode(value)
        partial = self.folder / f".{name}.{os.getpid()}"
        with suppress(OSError):
            self._make()
            try:
                partial.write_bytes(_seal(name.encode() + body) + body)
                partial.replace(self.folder / name)
            finally:
                partial.unlink(missing_ok=True)

    def lines(self, name: str) -> list[bytes]:
        with suppress(OSError):
            return (self.folder / name).read_bytes().splitlines()
        return []

    def append(self, name: str, lines: list[bytes]) -> None:
        with suppress(OSError):
            self._make()
            with (self.folder / name).open("ab") as file:
                # The line break goes first, so that a torn line cannot spoil the next.
                file.write(b"".join(b"\n" + line for line in lines))

    def names(self, pattern: str) -> list[str]:
        with suppress(OSError):
            return sorted(path.name for path in self.folder.glob(pattern))
        return []

    def remove(self, *patterns: str) -> None:
        for name in (name for pattern in patterns for name in self.names(pattern)):
            with suppress(OSError):
                (self.folder / name).unlink()
