"""F1: the keys and the commands, searchable."""

from textual import events

from tui.app.bindings import KEYMAPS, TABLE, WORDS, Key
from tui.app.menu import Item, Menu, Room, prose, rank, say
from tui.app.pages.page import ListPage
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
    moving = [(x.usage, f"{x.does} Key: {x.named}." if x.named else x.does) for x in WORDS.values()]
    keys, *elsewhere = [(keymap.title, keymap.described()) for keymap in KEYMAPS]
    sections = [("To begin", list(_FIRST)), keys, *topics(), ("In the app", moving), *elsewhere]
    found: list[Item] = []
    for topic, rows in sections:
        rows = [row for row in rows if rank(room.query, f"{topic} {' '.join(row)}") is not None]
        if rows and found:
            found.append(say(""))
        if rows:
            found.append(say(topic, "accent"))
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
        if TABLE.action(key) == "help":
            self.leave()
        else:
            super().press(key)
