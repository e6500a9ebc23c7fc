"""The second copy that a sync tool leaves when two machines have changed one file."""

import re
from collections.abc import Iterable

# Dropbox and Nextcloud, Syncthing, and ownCloud each say so in the name.
_MARKED = re.compile(
    r"(.+?)(?: ?\([^()]*(?:conflicted copy|case conflict).*\)|\.sync-conflict-.*|_conflict-\d.*)",
    re.IGNORECASE,
)
# iCloud adds a number, Google Drive one in brackets, and OneDrive the computer's name.
_UNMARKED = re.compile(r" \d+| ?\(\d+\)|(?: -)? copy(?: \d+| \(\d+\))?|-.*[^\W\d].*", re.IGNORECASE)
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


def number_copied(name: str) -> int:
    """The number of the session file that a stray one is named after, or 0."""
    found = _SESSION.fullmatch(name)
    return int(found[1]) if found else 0
