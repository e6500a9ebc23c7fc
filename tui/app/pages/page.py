"""What every screen has: a title bar, panes, a line to type on, a hint and the keys."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol, cast

from textual import events
from textual.app import ComposeResult
from textual.geometry import Region
from textual.screen import Screen

from saves.campaign import Campaign
from tui.app.bindings import Key
from tui.app.menu import Item, Menu
from tui.app.text import Line, Span, apart, hint_lines, width_of
from tui.app.widgets.canvas import Canvas, put
from tui.app.widgets.command_line import CommandLine
from tui.app.widgets.pane import Pane

HINT_ROWS, MOST_HINT_ROWS = 2, 6
_MOVES = {"up": -1, "down": 1, "home": -(10**6), "end": 10**6}


class Host(Protocol):
    """What a page may ask of the app."""

    ascii: bool
    trouble: str

    def guarded(self, action: Callable[[], object]) -> None: ...
    def soon(self) -> None: ...
    def open(self, page: "Page") -> None: ...
    def close(self, pages: int = 1, said: str = "") -> None: ...
    def sit_down(self, campaign: Campaign, typed: str = "") -> None: ...
    def go(self, word: str, rest: str) -> None: ...


class Footer(Canvas):
    def __init__(self) -> None:
        super().__init__("keys")
        self._ends: list[tuple[int, str]] = []

    def offer(self, keys: Sequence[Key]) -> None:
        line: list[Span] = []
        self._ends = []
        spaced = sum(len(shown) + len(does) + 3 for shown, does, _ in keys) <= self.area.width + 1
        for shown, does, name in keys:
            line += [(f" {shown} ", "key"), (does, "bar"), (" " if spaced else "", "bar")]
            self._ends.append((width_of(line), name))
        self.show([tuple(line)], "bar")

    def on_click(self, event: events.Click) -> None:
        if name := next((name for end, name in self._ends if event.x < end), ""):
            self.app.post_message(events.Key(name, name if len(name) == 1 else None))


class Page(Screen[None], inherit_css=False):
    """A page with one pane needs only its menu; the table's pages lay out four."""

    DEFAULT_CSS = "Page { layout: vertical; overflow: hidden; background: $background; }"
    # The rows that are kept for hints, so that the panes do not jump as they come and go.
    HINTS = HINT_ROWS

    def __init__(self) -> None:
        super().__init__()
        self.top, self.label, self.hint = Canvas("top"), Canvas("label"), Canvas("hint")
        self.footer, self.line = Footer(), CommandLine()
        self.panes: list[Pane] = []
        self.active: Pane | None = None
        # The last thing said to the user, and its role. The next key clears it.
        self.message: Span = ("", "plain")
        self._line_area: Region | None = None

    @property
    def host(self) -> Host:
        return cast(Host, self.app)

    def pane(self, name: str, menu: Menu) -> Pane:
        self.panes.append(Pane(name, menu, self.pointed))
        return self.panes[-1]

    def compose(self) -> ComposeResult:
        yield from (self.top, *self.panes, self.label, self.line, self.hint, self.footer)

    def on_mount(self) -> None:
        self.redraw()

    def on_screen_resume(self) -> None:
        self.changed()
        self.redraw()

    # What a page says of itself

    def titles(self) -> tuple[str, str, str]:
        """The title bar's left and right, and its role."""
        return "Hashmark", "", "bar"

    def keys(self) -> list[Key]:
        return [("Esc", "back", "escape")]

    def prompt(self) -> str | None:
        """The label of the line; None when there is nothing to type."""
        return " find: " if self.active and self.active.menu.searches else None

    def hints(self, width: int) -> list[Line]:
        return hint_lines(*self.message, width)

    def place_panes(self, area: Region) -> None:
        self.panes[0].place(area)

    def changed(self) -> None:
        """The campaign, or whatever else the panes list, is different."""
        for pane in self.panes:
            pane.stale()

    def tick(self) -> bool:
        """Called as the clock runs. True if there is something new to show."""
        return False

    def unsaved(self) -> str:
        """What would be lost by quitting now."""
        return ""

    # Drawing

    def lay_out(self, hint_rows: int | None = None) -> None:
        width, height = self.app.size
        rows = hint_rows or self.hint.area.height or self.HINTS
        label = self.prompt()
        line_y = height - 2 - rows
        self.top.place(Region(0, 0, width, 1))
        self.place_panes(Region(0, 1, width, max(0, line_y - 1 + self.spare_row())))
        self.label.place(Region(0, line_y, min(len(label or ""), width // 2), 1))
        taken = self.label.area.width
        area = Region() if label is None else Region(taken, line_y, width - taken, 1)
        if area != self._line_area:
            self._line_area = area
            put(self.line, area)
        if area.area and not self.line.has_focus:
            self.set_focus(self.line, scroll_visible=False)
        self.hint.place(Region(0, height - 1 - rows, width, rows))
        self.footer.place(Region(0, height - 1, width, 1))

    def spare_row(self) -> bool:
        """Whether the panes may have the row that the line is not using."""
        return self.prompt() is None

    def redraw(self) -> None:
        width = self.app.size.width
        for pane in self.panes:
            pane.active = pane is self.active
        self.lay_out()
        hints = self.hints(width)
        self.lay_out(max(self.HINTS, min(len(hints), MOST_HINT_ROWS, self.app.size.height // 4)))
        left, right, role = self.titles()
        right = f"  {right} " if right else ""
        title = apart([(f" {left}", role)], [(right, role)], width)
        self.top.show([tuple((text, role) for text, _ in title)])
        self.label.show([((self.prompt() or "", "accent"),)])
        self.hint.show(hints)
        self.footer.offer(self.keys())
        for pane in self.panes:
            pane.draw()

    # Keys

    def activate(self, pane: Pane | None) -> None:
        self.active = pane
        for other in self.panes:
            other.active = other is pane

    def press(self, key: events.Key) -> None:
        self.message = ("", "plain")
        if not self.steer(key) and self.prompt() is not None and self.line.edit(key):
            self.searching()

    def searching(self) -> None:
        if self.active and self.active.menu.searches:
            self.active.search(self.line.value)

    def paste(self, text: str) -> None:
        if self.prompt() is not None:
            self.line.enter(" ".join(text.splitlines())[:500])
            self.searching()

    def steer(self, key: events.Key) -> bool:
        """The keys of the active pane. True if this was one."""
        pane, name, typing = self.active, key.key, bool(self.line.value)
        if pane is None:
            return False
        self.lay_out()
        item = pane.chosen
        if name in ("pageup", "pagedown"):
            pane.move((pane.area.height - 3) * (-1 if name == "pageup" else 1))
        elif name in ("up", "down") or (name in _MOVES and not typing):
            pane.move(_MOVES[name])
        elif name in ("left", "right") and item and item.adjust and not typing:
            item.adjust(-1 if name == "left" else 1)
            self.changed()
        elif name == "enter" or (name == "right" and item and item.opens and not typing):
            if item:
                self.choose(pane, item)
        elif name == "escape" or (name == "left" and pane.nested and not typing):
            self.back(pane)
        else:
            return False
        return True

    def choose(self, pane: Pane, item: Item) -> None:
        if item.opens or item.call:
            self.line.set("")
            pane.search("")
        if item.opens:
            pane.open(item.opens())
        elif item.call:
            item.call()
        elif item.adjust:
            item.adjust(1)
        self.changed()

    def back(self, pane: Pane) -> None:
        if pane.menu.searches and self.line.value:
            self.line.set("")
            pane.search("")
        elif pane.nested:
            pane.back()
        else:
            self.leave()

    def leave(self) -> None:
        self.host.close()

    def pointed(self, pane: Pane, row: int | None) -> None:
        """A click picks a line, and a second one chooses it. `row` is None on the border."""
        was = pane is self.active
        self.activate(pane)
        if row is not None and row >= 0 and pane.point(row) and was and pane.chosen:
            self.host.guarded(partial(self.choose, pane, pane.chosen))
        self.host.soon()


class ListPage(Page):
    """A page that is one list."""

    def __init__(self, title: str, menu: Menu) -> None:
        super().__init__()
        self._title = title
        self.list = self.pane("list", menu)
        self.activate(self.list)

    def titles(self) -> tuple[str, str, str]:
        return self._title, "", "bar"

    def keys(self) -> list[Key]:
        return [("Up/Down", "move", ""), ("Enter", "choose", "enter"), ("Esc", "back", "escape")]
