"""F1: the keys and the commands, searchable."""

from textual import events

from tui.app.app_commands import APP_COMMANDS, KEYS
from tui.app.menu import Item, Menu, Room, prose, rank, say
from tui.app.pages.page import Key, ListPage
from tui.app.text import wrap
from tui.reports.reference import topics

_FIRST = (
    ("mara stealth -2 dark", "Roll. The odds show before Enter; add =11 for real dice."),
    ("party per", "Everyone rolls, sorted by margin."),
    ("grab guard mara", "Attack, defence and control, a step at a time."),
    ("spawn 3 guard", "Then `fight`, `a mara` to attack, and Ctrl+N."),
    ("undo", "Take back your last entry."),
    ("end", "Review the night, and pay its points."),
)
_COLUMN = 24


def _items(room: Room) -> list[Item]:
    moving = [(usage, f"{does} Key: {key}." if key else does) for usage, key, does in APP_COMMANDS]
    sections = [("To begin", list(_FIRST)), ("Keys", list(KEYS)), *topics(), ("In the app", moving)]
    found: list[Item] = []
    for topic, rows in sections:
        rows = [row for row in rows if rank(room.query, f"{topic} {' '.join(row)}") is not None]
        found += [say("")] * bool(rows and found) + [say(topic, "accent")] * bool(rows)
        for usage, does in rows:
            lines = wrap(does.replace("`", ""), room.width - _COLUMN)
            if len(usage) < _COLUMN - 1:
                found.append(Item(((f"{usage:<{_COLUMN}}", "strong"), (lines.pop(0), "plain"))))
            else:
                found += prose(usage, room, "strong")
            found += [say(" " * _COLUMN + line) for line in lines]
    return found or [say("Nothing matches.", "quiet")]


class HelpPage(ListPage):
    def __init__(self, query: str = "") -> None:
        super().__init__("Hashmark help", Menu("Keys and commands", _items, searches=True))
        self.line.value = query
        self.list.search(query)

    def keys(self) -> list[Key]:
        return [("Up/Down PgUp/PgDn", "scroll", "pagedown"), ("Esc", "back", "escape")]

    def press(self, key: events.Key) -> None:
        if key.key == "f1" or key.character == "?":
            self.leave()
        else:
            super().press(key)
