"""Reading and replacing whole files, with errors that name the file."""

import errno
import fcntl
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import rtoml

from rules.errors import Refusal
from rules.names import printable

MEGABYTE = 2**20
# What a file is called until it is whole.
UNFINISHED = ".writing-"
_LOOKALIKES = (("\xa0", "a no-break space"), ("“”‘’", "a curly quote"), ("−–", "a long dash"))
_SUBFOLDERS = ("characters", "sessions", "encounters", "tables", "library")
_CONFLICT = (b"<<<<<<< ", b">>>>>>> ")
# How a file system such as FAT or exFAT says that it has no hard links, owners or modes.
_LACKING = {errno.EPERM, errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOSYS}
# The same inode, size, mtime and ctime mean that a file has not changed.
Stamp = tuple[int, int, int, int]


class BadFile(Refusal):
    """A file cannot be used. The message begins with its name."""

    def __init__(self, path: Path, problem: str, line: int | None = None) -> None:
        folder = f"{path.parent.name}/" if path.parent.name in _SUBFOLDERS else ""
        super().__init__(
            printable(f"{folder}{path.name}{f', line {line}' if line else ''}: {problem}")
        )
        self.problem, self.line = problem, line


class Conflicted(BadFile):
    """A file has git's conflict markers in it."""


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
    def opener(name: str, flags: int) -> int:
        return os.open(name, flags | os.O_NONBLOCK)

    with blaming(path), open(path, "rb", opener=opener) as file:
        status = os.fstat(file.fileno())
        if not stat.S_ISREG(status.st_mode):
            raise BadFile(path, "is not an ordinary file.")
        if status.st_size > most:
            raise BadFile(path, f"is larger than the limit of {most // MEGABYTE} MB.")
        return file.read(status.st_size), stamp_of(status)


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
                raise Conflicted(path, problem, number) from None
        raise BadFile(path, f"is not valid TOML: {error}{_lookalike(data, error)}") from None


def _lookalike(data: bytes, error: Exception) -> str:
    """Text pasted from a web page or a word processor looks right, so the cause needs naming."""
    if not (found := re.search(r"at line (\d+)", str(error))):
        return ""
    line = b"".join(data.split(b"\n")[int(found[1]) - 1 :][:1])
    named = (name for marks, name in _LOOKALIKES if any(m.encode() in line for m in marks))
    return next((f". That line has {name}; type a plain one." for name in named), "")


@contextmanager
def _entered(folder: Path) -> Iterator[int]:
    """A descriptor for a real folder. Writing through it, no link can lead anywhere else."""
    if os.path.islink(folder):
        raise BadFile(folder, "is a link, and nothing is written through one. Make it a folder.")
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def write_file(path: Path, data: bytes, was: Stamp | None = None) -> Stamp:
    """Put `data` at `path`, whole or not at all, and only then return.

    `was` is the stamp of the file being replaced; with none, there must be no such file yet.
    """
    name = f"{UNFINISHED}{os.urandom(8).hex()}"
    with blaming(path, "written"), _entered(path.parent) as folder:
        descriptor = os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600, dir_fd=folder)
        try:
            _take_after(descriptor, _unchanged(path, was) if was else os.fstat(folder), 0o666)
            rest = memoryview(data)
            while rest:
                rest = rest[os.write(descriptor, rest) :]
            _sync(descriptor)
            stamp = stamp_of(os.fstat(descriptor))
            if was:
                _unchanged(path, was)
                os.replace(name, path.name, src_dir_fd=folder, dst_dir_fd=folder)
            else:
                _name_anew(name, path, folder, empty=not data)
            # The data has landed, so a failure from here on must not be told as a refusal.
            with suppress(OSError):
                if not was:
                    with suppress(FileNotFoundError):
                        os.unlink(name, dir_fd=folder)
                _sync(folder)
                # Renaming moves only the ctime. Any other change is an editor's, still to be read.
                if (now := stamp_of(os.fstat(descriptor)))[:3] == stamp[:3]:
                    stamp = now
            return stamp
        except FileExistsError:
            raise Overtaken from None
        finally:
            with suppress(OSError):
                os.close(descriptor)
            with suppress(OSError):
                os.unlink(name, dir_fd=folder)


def _sync(descriptor: int) -> None:
    """On macOS, fsync leaves the data in the drive's own cache. Not every volume can do more."""
    if full := getattr(fcntl, "F_FULLFSYNC", None):
        with _if_supported(errno.EINVAL, errno.ENOTTY):
            fcntl.fcntl(descriptor, full)
            return
    os.fsync(descriptor)


@contextmanager
def _if_supported(*also: int) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (*_LACKING, *also):
            raise


def _name_anew(name: str, path: Path, folder: int, empty: bool) -> None:
    """Unlike a rename, a link never overwrites. Without links, the campaign's lock must do."""
    with _if_supported():
        os.link(name, path.name, src_dir_fd=folder, dst_dir_fd=folder)
        return
    if empty:
        # The lock file itself, which must never be replaced under a writer that holds it.
        os.close(os.open(path.name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666, dir_fd=folder))
    elif os.path.lexists(path):
        raise Overtaken
    else:
        os.replace(name, path.name, src_dir_fd=folder, dst_dir_fd=folder)


def _unchanged(path: Path, was: Stamp) -> os.stat_result:
    with suppress(FileNotFoundError):
        if stamp_of(status := os.stat(path)) == was:
            return status
    raise Overtaken


def _take_after(descriptor: int, like: os.stat_result, bits: int) -> None:
    """The same mode and group as the file replaced, or as the folder allows for a new one."""
    with suppress(PermissionError), _if_supported():
        os.fchown(descriptor, like.st_uid if os.geteuid() == 0 else -1, like.st_gid)
    with _if_supported():
        os.fchmod(descriptor, like.st_mode & bits)


def make_folder(path: Path) -> None:
    """A subfolder as open as its parent, whatever the umask. Git does not keep empty ones."""
    if not os.path.lexists(path):
        with blaming(path, "made"), _entered(path.parent.resolve()) as parent:
            path.mkdir(exist_ok=True)
            with _entered(path) as made:
                _take_after(made, os.fstat(parent), 0o2777)
            with _if_supported(errno.EINVAL):
                _sync(parent)


def sweep(folder: Path) -> None:
    """Remove what a writer that was killed left half written."""
    with suppress(OSError, BadFile), _entered(folder) as descriptor:
        for name in os.listdir(descriptor):
            if name.startswith(UNFINISHED):
                os.unlink(name, dir_fd=descriptor)


def listing(folder: Path, suffix: str = ".toml") -> dict[str, Stamp]:
    """The files of one kind in a folder, without editors' hidden and temporary ones."""
    found = {}
    with blaming(folder), suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            if (name := entry.name).lower().endswith(suffix) and name[0] not in ".#~":
                try:
                    found[name] = stamp_of(entry.stat())
                except OSError:
                    # A link that leads nowhere is listed, so that reading it names the fault.
                    with suppress(FileNotFoundError):
                        found[name] = stamp_of(entry.stat(follow_symlinks=False))
    return found
