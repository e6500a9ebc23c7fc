"""What a pane lists: lines of text, any of which may stand for a command or open another list."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from rules.names import family_of, words_of
from tui.app.text import Line, wrap

# The rank of a name that only has the typed words inside its own, as Block has `lock`.
INSIDE = 3


class Item(Struct, frozen=True):
    line: Line
    # A command to run, or the start of one to put on the command line.
    run: str = ""
    fill: str = ""
    opens: "Callable[[], Menu] | None" = None
    call: Callable[[], None] | None = None
    # What Left and Right do, given -1 or 1.
    adjust: Callable[[int], None] | None = None
    # Keeps the cursor on this line when the list changes around it.
    key: object = None
    # Shown in the margin when the cursor is elsewhere.
    mark: str = " "

    @property
    def acts(self) -> bool:
        return bool(self.run or self.fill or self.opens or self.call or self.adjust)


class Room(Struct, frozen=True):
    """The space that a list has, what has been typed to search it, and how far back it reaches."""

    width: int
    height: int
    query: str = ""
    depth: int = 0


class Menu(Struct, frozen=True):
    title: str
    items: Callable[[Room], list[Item]]
    # Words in the top border, after the title.
    heading: Callable[[Room], str] | None = None
    searches: bool = False
    # A log: it rests at its end, and reaches further back as the cursor climbs.
    tail: bool = False
    # What follows the title when the pane has shrunk to it, in the cells that are left.
    summary: Callable[[int], list[str]] | None = None


def say(text: str, role: str = "plain") -> Item:
    return Item(((text, role),))


def prose(text: str, room: Room, role: str = "plain", indent: int = 0) -> list[Item]:
    return [say(" " * indent + line, role) for line in wrap(text, room.width - indent)]


def fixed(title: str, items: Iterable[Item]) -> Menu:
    held = list(items)
    return Menu(title, lambda room: held)


def rank(query: str, name: str) -> int | None:
    """Lower is closer: the whole name, its start, its words, inside them, or its specialty."""
    words, wanted = words_of(name), words_of(query)
    if not wanted or words == wanted:
        return 0
    if all(any(word.startswith(part) for word in words) for part in wanted):
        family = words_of(family_of(name)[0])
        place = next((n for n, word in enumerate(family) if word.startswith(wanted[0])), None)
        return 4 if place is None else 2 if place else 1
    inside = (len(part) > 2 and any(part in word for word in words) for part in wanted)
    return INSIDE if all(inside) else None


def searched(query: str, names: Iterable[str]) -> list[str]:
    found = ((place, name) for name in names if (place := rank(query, name)) is not None)
    return [name for _, name in sorted(found, key=lambda row: row[0])]
