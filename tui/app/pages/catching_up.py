"""What is on the screen while a long log is replayed. It shows no numbers, and keeps lines."""

import threading
from pathlib import Path

from textual import events

from rules.amounts import counted
from rules.errors import Refusal
from saves.campaign import Campaign
from tui.app.bindings import TABLE, Key
from tui.app.line_queue import pasted_lines
from tui.app.menu import Item, Menu, Room, prose, say
from tui.app.pages.page import ListPage
from tui.settings import POLL_SECONDS

_BAR = 40


class _Left(Exception):
    """The app has closed, so the replay need not go on."""


class CatchingUpPage(ListPage):
    def __init__(self, folder: Path) -> None:
        super().__init__("Hashmark", Menu("Catching up", self._items))
        self.activate(None)
        self._folder = folder
        self._lines: list[str] = []
        self._progress = self._shown = 0, 0
        self._left = False
        self._opened: Campaign | None = None
        # Why the campaign could not be opened, to be told once the terminal is free.
        self.failure: Exception | None = None

    def on_mount(self) -> None:
        self._timer = self.set_interval(POLL_SECONDS, self._look)
        self.call_after_refresh(threading.Thread(target=self._open, daemon=True).start)

    def on_unmount(self) -> None:
        self._left = True

    def _open(self) -> None:
        def reached(done: int, total: int) -> None:
            if self._left:
                raise _Left
            self._progress = done, total

        try:
            self._opened = Campaign.open(self._folder, progress=reached)
        except _Left:
            pass
        except Exception as failure:
            self.failure = failure

    def _look(self) -> None:
        if self._opened or self.failure:
            self._timer.stop()
            # In the app's own queue, so that every key goes either to this page or to the table.
            self.app.call_later(self._hand_over)
        elif self._shown != self._progress:
            self._shown = self._progress
            self.changed()
            self.host.soon()

    def _hand_over(self) -> None:
        lines, self._lines = self._lines, []
        if self._opened:
            self.host.sit_down(self._opened, "\n".join([*lines, self.line.take()]))
            return
        if isinstance(self.failure, Refusal) and lines:
            self.failure = Refusal("\n".join([str(self.failure), "These were not run:", *lines]))
        self.app.exit()

    def _items(self, room: Room) -> list[Item]:
        done, total = self._shown
        bar = ("#" * (_BAR * done // (total or 1))).ljust(_BAR)
        return [
            say(f"Replaying session {done + 1} of {total}" if total else "Replaying the log"),
            Item((("[", "quiet"), (bar, "accent"), ("]", "quiet"))),
            say(""),
            *prose("You can type ahead. Your lines will run, in order, as the table opens.", room),
            *(say(f"> {line}") for line in self._lines[-max(1, room.height - 5) :]),
        ]

    def titles(self) -> tuple[str, str, str]:
        return "Hashmark", "catching up", "bar"

    def keys(self) -> list[Key]:
        return [("^C", "drop the last line", "ctrl+c"), *TABLE.footer("quit")]

    def prompt(self) -> str:
        return " > "

    def unsaved(self) -> str:
        return f"{counted(len(self._lines), 'line')} not yet run." if self._lines else ""

    def press(self, key: events.Key) -> None:
        self.message = "", "plain"
        if key.key == "enter":
            self.paste("\n")
        elif key.key == "ctrl+c" and not self.line.value:
            self._lines[-1:] = []
            self.changed()
        else:
            self.line.edit(key)

    def paste(self, text: str) -> None:
        *whole, last = pasted_lines(text)
        for line in whole:
            self.line.enter(line)
            if typed := self.line.take().strip():
                self._lines.append(typed)
        self.line.enter(last)
        self.changed()
