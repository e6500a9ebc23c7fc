"""Reading what is typed into a form. A near miss is offered, and never taken."""

import re
from collections.abc import Iterable
from decimal import Decimal
from difflib import get_close_matches
from string import capwords

from rules.amounts import plain, read_points
from rules.errors import Refusal
from rules.names import key, listed
from tui.app.menu import INSIDE, Item, rank, searched

# How alike a misspelling must be: `stelth` is near Stealth, and `glock` is not near Luck.
_ALIKE = 0.75
_MOST_NEAR = 5


def number(typed: str, what: str) -> Decimal:
    if (found := read_points(typed)) is None:
        raise Refusal(f'"{typed}" will not do for {what}. Type a number.')
    return found


def whole(value: Decimal, what: str) -> int:
    if value != int(value):
        raise Refusal(f"{what} is a whole number, not {plain(value)}.")
    return int(value)


def titled(name: str) -> str:
    """A capital for each word, unless the user has typed capitals within it."""
    return capwords(name) if name[1:] == name[1:].lower() else name


def name_and_number(typed: str) -> tuple[str, Decimal | None]:
    """`stealth`, `stealth 14`, or `Stealth-14` as GURPS writes a level."""
    typed = re.sub(r"(?<=[^\s\d])-(?=\d+$)", " ", typed.strip())
    words, _, last = typed.rpartition(" ")
    value = read_points(last) if words else None
    return (typed, None) if value is None else (words, value)


def closest(typed: str, names: Iterable[str]) -> tuple[list[str], list[str]]:
    """The names whose words begin as those typed do, and then the near misses."""
    by_key = {key(name): name for name in dict.fromkeys(names)}
    found = searched(typed, by_key.values())
    sure = [name for name in found if rank(typed, name) != INSIDE]
    near = [name for name in found if rank(typed, name) == INSIDE]
    if not sure:
        near[:0] = [by_key[x] for x in get_close_matches(key(typed), by_key, _MOST_NEAR, _ALIKE)]
    return sure, list(dict.fromkeys(near))


def unknown(typed: str, near: list[str]) -> str:
    offer = f" Did you mean {listed(near, most=_MOST_NEAR)}?" if near else ""
    return f'Nothing is called "{typed.strip()}".{offer}'


def no_match(typed: str, near: list[str]) -> Item:
    """The line that the cursor rests on, so that Enter alone takes nothing and keeps the text."""

    def refuse(step: int) -> None:
        raise Refusal(f"{unknown(typed, near)} Mend it, or go down to a line.")

    return Item(((f'No match for "{typed.strip()}"', "warning"),), adjust=refuse)
