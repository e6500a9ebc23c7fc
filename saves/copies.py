"""The second copy that a sync tool leaves when two machines have changed one file."""

import re
from collections.abc import Container, Iterable

from saves.session_folder import session_of

# Dropbox and Nextcloud, Syncthing, and ownCloud each say so in the name.
_MARKED = re.compile(
    r"(.+?)(?: ?\([^()]*(?:conflicted copy|case conflict).*\)|\.sync-conflict-.*|_conflict-\d.*)",
    re.IGNORECASE,
)
# iCloud adds a number, Google Drive one in brackets, and OneDrive the computer's name.
# That has a capital in it, which no file that Hashmark names has.
_UNMARKED = re.compile(r" \d+| ?\(\d+\)|(?: -)? [Cc]opy(?: \d+| \(\d+\))?|-.*[A-Z].*")
_SESSION = re.compile(r"(\d{1,7})[ (._-].*\.toml", re.ASCII | re.IGNORECASE)


def marked_copy_of(name: str) -> str | None:
    """The original's name, if this name says that it is a copy."""
    found = _MARKED.fullmatch(name[: -len(".toml")])
    return f"{found[1]}.toml" if found else None


def may_copy(name: str, others: Iterable[str]) -> list[str]:
    """The files that this one is named after. Only what they hold can tell if it is a copy."""
    stem = name[: -len(".toml")]
    stems = {other: other[: -len(".toml")] for other in others}
    return [
        other
        for other, start in stems.items()
        if stem.startswith(start) and _UNMARKED.fullmatch(stem, len(start))
    ]


def session_copied(name: str, sessions: Container[int]) -> int:
    """The session whose file a stray one is named after, or 0."""
    found = _SESSION.fullmatch(name)
    session = session_of(int(found[1])) if found else 0
    return session if session in sessions or marked_copy_of(name) else 0
