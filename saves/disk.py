"""Reading and replacing whole files, with errors that name the file."""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import rtoml

from rules.errors import Refusal
from rules.names import printable

MEGABYTE = 2**20
_CONFLICT = (b"<<<<<<< ", b">>>>>>> ")
# The same inode, size, mtime and ctime mean that a file has not changed.
Stamp = tuple[int, int, int, int]


class BadFile(Refusal):
    """A file cannot be used. The message begins with its name."""

    def __init__(self, path: Path, problem: str, line: int | None = None) -> None:
        folder = f"{path.parent.name}/" if path.parent.name in ("characters", "sessions") else ""
        super().__init__(
            printable(f"{folder}{path.name}{f', line {line}' if line else ''}: {problem}")
        )


class Overtaken(Exception):
    """The file changed between reading it and replacing it."""


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@contextmanager
def blaming(path: Path, doing: str = "read") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadFile(path, f"cannot be {doing}: {error.strerror or error}.") from None


def read_stamped(path: Path, most: int) -> tuple[bytes, Stamp]:
    # Without O_NONBLOCK, opening a named pipe would wait for ever.
    with blaming(path), open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
        status = os.fstat(file.fileno())
        if not stat.S_ISREG(status.st_mode):
            raise BadFile(path, "is not an ordinary file.")
        if status.st_size > most:
            raise BadFile(path, f"is larger than the limit of {most // MEGABYTE} MB.")
        return file.read(most + 1), stamp_of(status)


def read_bytes(path: Path, most: int) -> bytes:
    return read_stamped(path, most)[0]


def parse_toml(path: Path, data: bytes) -> dict[str, Any]:
    try:
        return rtoml.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadFile(path, "is not UTF-8 text. Save it again as UTF-8.", line) from None
    except (ValueError, OverflowError) as error:
        for number, text in enumerate(data.splitlines(), 1):
            if text.startswith(_CONFLICT):
                problem = (
                    "has git conflict markers. Finish the merge; until then nothing is written."
                )
                raise BadFile(path, problem, number) from None
        raise BadFile(path, f"is not valid TOML: {error}") from None


def write_file(path: Path, data: bytes, was: Stamp | None = None) -> Stamp:
    """Put `data` at `path`, whole or not at all, and only then return.

    `was` is the stamp of the file being replaced; with none, there must be no such file yet.
    """
    like = path if was else path.parent
    with blaming(path, "written"):
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".writing-")
        try:
            with open(descriptor, "wb") as file:
                _take_after(descriptor, like)
                file.write(data)
                file.flush()
                os.fsync(descriptor)
                if was is None:
                    try:
                        os.link(name, path)  # unlike a rename, a link never overwrites
                    except FileExistsError:
                        raise Overtaken from None
                    os.unlink(name)
                elif stamp_of(os.stat(path)) == was:
                    os.replace(name, path)
                else:
                    raise Overtaken
                # The entry has landed, so a failure from here on must not be told as a refusal.
                with suppress(OSError):
                    _sync_folder(path.parent)
                return stamp_of(os.fstat(descriptor))
        finally:
            with suppress(OSError):
                os.unlink(name)


def _take_after(descriptor: int, like: Path) -> None:
    """The same mode and group as the file replaced, or as the folder allows for a new one."""
    status = os.stat(like)
    with suppress(PermissionError):
        os.fchown(descriptor, status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
    os.fchmod(descriptor, stat.S_IMODE(status.st_mode) & 0o666)


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def make_folder(path: Path) -> None:
    """A subfolder as open as its parent, whatever the umask. Git does not keep empty ones."""
    if not path.is_dir():
        with blaming(path, "made"):
            path.mkdir(exist_ok=True)
            path.chmod(stat.S_IMODE(path.parent.stat().st_mode))


def listing(folder: Path) -> dict[str, Stamp]:
    """The TOML files in a folder, without editors' hidden and temporary ones."""
    found = {}
    with blaming(folder), suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.lower().endswith(".toml") and not entry.name.startswith((".", "#", "~")):
                with suppress(FileNotFoundError):
                    found[entry.name] = stamp_of(entry.stat())
    return found
