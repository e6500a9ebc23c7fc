"""A bordered list with a cursor, in which one list can open another."""

from collections.abc import Callable

from textual import events

from tui.app.menu import Item, Menu, Room
from tui.app.text import Line, fit, width_of
from tui.app.widgets.canvas import Canvas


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

    @property
    def menu(self) -> Menu:
        return self._frames[-1].menu

    @property
    def nested(self) -> bool:
        return len(self._frames) > 1

    @property
    def _rows(self) -> int:
        return max(1, self.area.height - 2)

    def open(self, menu: Menu) -> None:
        self._frames.append(_Frame(menu))

    def back(self) -> None:
        if self.nested:
            self._frames.pop()

    def reset(self, menu: Menu | None = None) -> None:
        self._frames = [_Frame(menu)] if menu else self._frames[:1]
        if self.menu.tail:
            self._frames = [_Frame(self.menu)]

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
        room = Room(max(1, self.area.width - 3), self._rows, frame.query, frame.depth)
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
        drawn = items, frame.top, cursor, self.active, self.area
        if drawn != self._drawn:
            self._drawn = drawn
            self.paint(self._lines(frame, cursor))

    def _lines(self, frame: _Frame, cursor: int | None) -> list[Line]:
        width, edge = self.area.width - 2, "accent" if self.active else "border"
        title: Line = (
            ("─", edge),
            (f" {frame.menu.title} ", "accent" if self.active else "strong"),
        )
        if frame.menu.heading and frame.room:
            heading = frame.menu.heading(frame.room)[width_of(title) - 1 :]
            words = heading.replace(" ", "\0 \0").split("\0")
            title += tuple(("─", edge) if word == " " else (word, "quiet") for word in words)
        lines = [(("┌", edge), *fit(title, width, ("─", edge)), ("┐", edge))]
        for number in range(frame.top, frame.top + self._rows):
            item = frame.items[number] if number < len(frame.items) else Item(())
            body = fit(((item.mark, "points"), *item.line), width)
            if number == cursor:
                body = ((">" + "".join(text for text, _ in body)[1:], "chosen"),)
            lines.append((("│", edge), *body, ("│", edge)))
        below = len(frame.items) - frame.top - self._rows
        more = f" ▲ {frame.top} " * (frame.top > 0 and not frame.menu.tail)
        more += f" ▼ {below} more " * (below > 0)
        rule: Line = (("─" * max(0, width - len(more) - 1), edge), (more, "quiet"))
        return [*lines, (("└", edge), *fit(rule, width, ("─", edge)), ("┘", edge))]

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
