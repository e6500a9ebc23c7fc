"""Lines of styled text. A style is a separate role, so a user's text is never read as markup."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from rich.cells import cell_len, chop_cells, set_cell_size

from rules.names import printable

Span = tuple[str, str]
Line = tuple[Span, ...]

_ASCII = str.maketrans("├┤┬┴┼┌┐└┘─│█░┊·…±▲▼×−–—‘’“”", "+++++++++-|#.:-~+^vx---''\"\"")


def width_of(line: Iterable[Span]) -> int:
    return sum(cell_len(text) for text, _ in line)


def pad(text: str, width: int) -> str:
    """Exactly `width` cells, with a mark where it was cut."""
    if width <= 0:
        return ""
    text = printable(text)
    return set_cell_size(text, width) if cell_len(text) <= width else pad_cut(text, width)


def pad_cut(text: str, width: int) -> str:
    return f"{set_cell_size(text, width - 1)}…"


def pad_middle(text: str, width: int) -> str:
    """At most `width` cells. A name keeps its end, which may be all that tells it from another."""
    text = printable(text)
    if cell_len(text) <= width:
        return text
    return f"{pad_cut(text, width - cell_len(text[-3:]))}{text[-3:]}"


def fit(line: Iterable[Span], width: int, filler: Span = (" ", "plain")) -> Line:
    """Exactly `width` cells, and nothing in them that a terminal would obey."""
    spans, room = [(printable(text), role) for text, role in line if text], width
    while spans and spans[-1][0].isspace() and width_of(spans) > width:
        spans.pop()
    cut = width_of(spans) > width
    for number, (text, role) in enumerate(spans):
        size = cell_len(text)
        if cut and size >= room:
            trailing = number == len(spans) - 1 and cell_len(text.rstrip()) <= room
            last = set_cell_size(text, room) if trailing else pad_cut(text, room)
            return (*spans[:number], (last, role)) if room > 0 else tuple(spans[:number])
        room -= size
    return (*spans, (filler[0] * room, filler[1])) if room > 0 else tuple(spans)


def apart(left: Iterable[Span], right: Iterable[Span], width: int) -> Line:
    """One part at each end. If they collide, the left one gives way."""
    right = tuple(right)
    return (*fit(left, max(0, width - width_of(right))), *right)


def wrap(text: str, width: int) -> list[str]:
    """Fold at spaces, by terminal cells, keeping the spaces that were typed within a line."""
    width = max(width, 2)
    if cell_len(text := printable(text)) <= width:
        return [text]
    lines: list[str] = []
    for word in text.split(" "):
        if lines and cell_len(lines[-1]) + 1 + cell_len(word) <= width:
            lines[-1] += f" {word}"
        else:
            lines += chop_cells(word, width)
    return lines


def flowed(parts: Iterable[Span], width: int, between: str = ", ") -> list[Line]:
    """As many parts on each line as fit whole. One that is longer than a line is folded."""
    lines: list[Line] = []
    for text, role in parts:
        if lines and width_of(lines[-1]) + cell_len(between + text) <= width:
            lines[-1] += ((between, "quiet"), (text, role))
        else:
            lines += [((line, role),) for line in wrap(text, width)]
    return lines


def hint_lines(text: str, role: str, width: int) -> list[Line]:
    """Text for under the command line, in from both edges."""
    return [((f" {line}", role),) for line in wrap(text, width - 2)] if text else []


@lru_cache(maxsize=2048)
def ascii_only(text: str) -> str:
    """The same number of cells, in ASCII."""

    def plain(character: str) -> str:
        letter = unicodedata.normalize("NFKD", character)[:1]
        size = cell_len(character)
        return letter if letter.isascii() and size == 1 else "?" * size

    return text if text.isascii() else "".join(map(plain, text.translate(_ASCII)))
