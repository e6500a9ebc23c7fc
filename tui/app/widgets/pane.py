"""A bordered list with a cursor, in which one list can open another."""

import re
from collections.abc import Callable

from rich.cells import cell_len
from textual import events
from textual.geometry import Region

from tui.app.menu import Item, Menu, Room
from tui.app.text import Line, Span, fit, width_of
from tui.app.widgets.borders import Borders, shared
from tui.app.widgets.canvas import Canvas


def _joined(line: Line, x: int, join: str) -> Line:
    """Words in a border are left whole."""
    spans: list[Span] = []
    for text, role in line:
        place = x - width_of(spans)
        if 0 <= place < len(text) and not text.strip("─┬┴"):
            text = f"{text[:place]}{join}{text[place + 1 :]}"
        spans.append((text, role))
    return tuple(spans)


class _Frame:
    """One open list. With no cursor, it rests at its start, or a log at its end."""

    def __init__(self, menu: Menu) -> None:
        self.menu = menu
        self.cursor: int | None = None
        self.top = self.depth = 0
        self.query = ""
        self.room: Room | None = None
        self.items: list[Item] = []


class Pane(Canvas):
    def __init__(
        self, name: str, menu: Menu, pointed: Callable[["Pane", int | None], None]
    ) -> None:
        super().__init__(name)
        self.active = False
        # The key of a line that must stay in sight while the cursor is elsewhere.
        self.follow: object = None
        self._frames = [_Frame(menu)]
        self._pointed = pointed
        self._drawn: object = None
        self._borders = Borders(True, True, {})

    def place(self, area: Region, borders: Borders | None = None) -> None:
        """With no `borders`, it has all four of its own."""
        self._borders = borders or shared([area], area)[0]
        super().place(area)

    @property
    def menu(self) -> Menu:
        return self._frames[-1].menu

    @property
    def nested(self) -> bool:
        return len(self._frames) > 1

    @property
    def _rows(self) -> int:
        return max(1, self.area.height - 1 - self._borders.bottom)

    @property
    def _width(self) -> int:
        return self.area.width - 1 - self._borders.right

    def open(self, menu: Menu) -> None:
        self._frames.append(_Frame(menu))

    def back(self) -> None:
        if self.nested:
            self._frames.pop()

    def reset(self, menu: Menu | None = None) -> None:
        self._frames = [_Frame(menu)] if menu else self._frames[:1]
        if self.menu.tail:
            self.rewind()

    def rewind(self) -> None:
        """Back to the first list, with its cursor at rest."""
        self._frames = [_Frame(self._frames[0].menu)]

    def stale(self) -> None:
        """What the lists are made from has changed."""
        for frame in self._frames:
            frame.room = None

    def search(self, query: str) -> None:
        frame = self._frames[-1]
        if query != frame.query:
            frame.query, frame.cursor, frame.top = query, None, 0

    @property
    def items(self) -> list[Item]:
        frame = self._frames[-1]
        room = Room(max(1, self._width - 1), self._rows, frame.query, frame.depth)
        if room != frame.room:
            old = (
                frame.items[frame.cursor].key if frame.cursor is not None and frame.items else None
            )
            frame.room, frame.items = room, frame.menu.items(room)
            if frame.cursor is not None:
                same = (n for n, item in enumerate(frame.items) if old and item.key == old)
                cursor = next(same, max(0, min(frame.cursor, len(frame.items) - 1)))
                frame.top, frame.cursor = frame.top + cursor - frame.cursor, cursor
        return frame.items

    @property
    def _cursor(self) -> int | None:
        items, frame = self.items, self._frames[-1]
        if frame.cursor is None and self.active:
            stops = [number for number, item in enumerate(items) if item.acts]
            near = stops if frame.menu.tail else [stop for stop in stops if stop < self._rows]
            frame.cursor = near[-1 if frame.menu.tail else 0] if near else None
        return frame.cursor if items else None

    @property
    def chosen(self) -> Item | None:
        return None if (cursor := self._cursor) is None else self.items[cursor]

    def select(self, key: object) -> None:
        found = (number for number, item in enumerate(self.items) if item.key == key)
        self._frames[-1].cursor = next(found, self._frames[-1].cursor)

    def move(self, steps: int) -> None:
        """Go to another line that does something; past the last of those, scroll."""
        frame, cursor = self._frames[-1], self._cursor
        if frame.menu.tail and steps < 0 and (cursor or 0) + steps < self._rows:
            frame.depth += 2 * self._rows - steps
            cursor = self._cursor
        items = self.items
        start = frame.top if cursor is None else cursor
        goal = max(0, min(len(items) - 1, start + steps))
        ahead = range(goal, len(items)) if steps > 0 else range(goal, -1, -1)
        if not items:
            return
        stop = next((number for number in ahead if items[number].acts), None)
        if stop is not None and (abs(stop - goal) < self._rows):
            frame.cursor = stop
        elif cursor is None:
            frame.top = goal
        else:
            frame.cursor = goal

    def point(self, row: int) -> bool:
        """Put the cursor on a visible row. True if it was there already."""
        frame = self._frames[-1]
        was, number = frame.cursor, frame.top + row
        if 0 <= number < len(self.items):
            frame.cursor = number
        return was == number

    def draw(self) -> None:
        if not self.area.area:
            return
        if self.area.height == 1:
            self._drawn = None
            self.paint([self._edged(0, self._title(self._summary()))])
            return
        items, frame, rows = self.items, self._frames[-1], self._rows
        cursor = self._cursor if self.active else None
        followed = (n for n, item in enumerate(items) if self.follow and item.key == self.follow)
        keep = next(followed, None) if cursor is None else cursor
        if frame.menu.tail and frame.cursor is None and not (self.active and frame.depth):
            frame.top = len(items)
        elif keep is not None:
            frame.top = max(min(frame.top, keep - 1), min(keep + 2, len(items)) - rows)
            frame.top = min(frame.top, keep)
        frame.top = max(0, min(frame.top, len(items) - rows))
        drawn = items, frame.top, cursor, self.active, self.area, self._borders
        if drawn != self._drawn:
            self._drawn = drawn
            self.paint(self._lines(frame, cursor))

    @property
    def _edge(self) -> str:
        return "accent" if self.active else "border"

    def _title(self, more: Line = (), end: str = "") -> Line:
        name = f" {self.menu.title} ", "accent" if self.active else "strong"
        return self._rule((("─", self._edge), name, *more), end)

    def _rule(self, line: Line, end: str) -> Line:
        """A top or bottom border, with words at either end."""
        rule, room = ("─", self._edge), self._width - cell_len(end) - 1
        return fit((*fit(line, max(0, room), rule), (end, "quiet")), self._width, rule)

    def _summary(self) -> Line:
        room = self._width - cell_len(self.menu.title) - 4
        parts = self.menu.summary(room) if self.menu.summary else []
        return tuple(s for part in parts for s in (("─", self._edge), (f" {part} ", "quiet")))

    def _heading(self, frame: _Frame) -> Line:
        """A run of spaces in it is drawn as border, which keeps a space from the words."""
        if not (frame.menu.heading and frame.room):
            return ()
        heading = frame.menu.heading(frame.room)[cell_len(frame.menu.title) + 2 :]
        if not (heading := heading.rstrip()):
            return ()
        runs = enumerate(re.split(r"((?:^|(?<= )) +(?= ))", heading))
        spans = (("─" * len(run), self._edge) if n % 2 else (run, "quiet") for n, run in runs)
        return (*spans, (" ", "quiet"))

    def _lines(self, frame: _Frame, cursor: int | None) -> list[Line]:
        below = len(frame.items) - frame.top - self._rows
        more = f" ▲ {frame.top} " if frame.top > 0 and not frame.menu.tail else ""
        more += f" ▼ {below} more " if below > 0 else ""
        lines = [self._title(self._heading(frame), "" if self._borders.bottom else more)]
        for number in range(frame.top, frame.top + self._rows):
            item = frame.items[number] if number < len(frame.items) else Item(())
            body = fit(((item.mark, "points"), *item.line), self._width)
            if number == cursor:
                body = ((">" + "".join(text for text, _ in body)[1:], "chosen"),)
            lines.append(body)
        if self._borders.bottom:
            lines.append(self._rule((), more))
        return [self._edged(y, line) for y, line in enumerate(lines)]

    def _edged(self, y: int, line: Line) -> Line:
        """With its sides, and a mark wherever another pane's border meets it."""
        joins, last = self._borders.joins, self.area.width - 1
        for (x, row), join in joins.items():
            if row == y and 0 < x <= self._width:
                line = _joined(line, x - 1, join)
        right = [(joins.get((last, y), "│"), self._edge)] if self._borders.right else []
        return ((joins.get((0, y), "│"), self._edge), *line, *right)

    def on_click(self, event: events.Click) -> None:
        self._pointed(self, event.y - 1 if 0 < event.y <= self._rows else None)

    def _scroll(self, steps: int) -> None:
        if not self.active:
            self._pointed(self, -1)
        self.move(steps)
        self._pointed(self, -1)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._scroll(2)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._scroll(-2)
