"""Replay: the list of sessions, and the four panes as they stood at any entry."""

import re
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.geometry import Region
from textual.timer import Timer

from rules.amounts import plain
from rules.errors import Refusal
from rules.log.history import Archive, History
from rules.names import listed
from rules.views.changes import changes
from rules.views.kinds import KINDS
from tui.app.bindings import REPLAY, Key
from tui.app.menu import Item, Menu, Room, rank, say
from tui.app.pages.four_panes import FourPanes
from tui.app.pages.hints import cut
from tui.app.pages.page import ListPage
from tui.app.playback import Playback
from tui.app.text import Line, hint_lines, pad
from tui.app.widgets.timeline import MARKS, Timeline

# Entries a second.
SPEEDS = (0.5, 1, 2, 4, 8, 16)
_STEPS = {"right": 1, "left": -1, "down": 1, "up": -1, "pagedown": 10, "pageup": -10}
_GUIDES = {
    "search": "Text to find, from here on. Then n is the next match and N the one before.",
    "filter": f"A character, or one of {listed(KINDS)}; or both. Nothing shows everything.",
    "go to": "An entry of this session, such as 41, or of another, such as 3.41.",
}


class SessionsPage(ListPage):
    def __init__(self, history: History) -> None:
        self._history = history
        self._summaries = [history.summary(number) for number in reversed(history.sessions)]
        super().__init__("Replay", Menu("Sessions", self._items, searches=True))

    def titles(self) -> tuple[str, str, str]:
        return "REPLAY · choose a session", "", "past"

    def _items(self, room: Room) -> list[Item]:
        title = max(10, min(50, room.width - 38))
        found = [say(f"{'No.':>4}  {'Date':<10}  {'Title':<{title}} Entries Rolls    CP", "accent")]
        for night in self._summaries:
            date = f"{night.date.astimezone():%Y-%m-%d}" if night.date else ""
            if night.entries and rank(room.query, f"{night.session} {night.title}") is not None:
                figures = f" {night.entries:>7} {night.rolls:>5} {plain(night.points):>5}"
                line = f"{night.session:>4}  {date:<10}  {pad(night.title, title)}{figures}"
                found.append(Item(((line, "plain"),), call=partial(self._play, night.session)))
        return found if self._summaries else [say("No session has been played yet.", "quiet")]

    def _play(self, session: int) -> None:
        self.host.open(ReplayPage(self._history.archive, session, listed_first=True))


class ReplayPage(FourPanes):
    def __init__(
        self, archive: Archive, session: int, entry: int | None = None, listed_first: bool = False
    ) -> None:
        self.playback = Playback(archive, session)
        if entry:
            self.playback.go_to(session, entry)
        super().__init__(self.playback.scene())
        self.timeline = Timeline(self._seek)
        self.speed = 1.0
        self._listed_first = listed_first
        self._timer: Timer | None = None
        self._field = self._sought = ""

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield self.timeline

    def on_screen_suspend(self) -> None:
        """Behind a sheet, the replay stands still."""
        self._play(False)

    def changed(self) -> None:
        self.scene = self.playback.scene()
        super().changed()

    def titles(self) -> tuple[str, str, str]:
        playback = self.playback
        where = f"{playback.replay.ref(playback.frame)} of {playback.replay.ref(-1).entry}"
        motion = f"playing x{self.speed:g}" if self._timer else f"paused x{self.speed:g}"
        caption = self.caption().removeprefix(f"{self.scene.state.book.setup.name} · ")
        return f"REPLAY · {caption}", f" {where} · {motion}", "past"

    def keys(self) -> list[Key]:
        if self._field:
            return [("Enter", self._field, "enter"), ("Esc", "back", "escape")]
        if self.active:
            return [("Up/Down", "move", ""), ("Enter", "open", "enter"), ("Esc", "back", "escape")]
        return REPLAY.footer("step", "play", "speed", "search", "filter", "go to", "leave")

    def prompt(self) -> str | None:
        return f" {self._field}: " if self._field else None

    def spare_row(self) -> bool:
        return False

    def lay_out(self, hint_rows: int | None = None) -> None:
        super().lay_out(hint_rows)
        row = Region(0, self.hint.area.y - 1, self.app.size.width, 1)
        self.timeline.place(Region() if self._field else row)

    def redraw(self) -> None:
        super().redraw()
        self.timeline.draw(self.playback.kinds, self.playback.frame)

    def hints(self, width: int) -> list[Line]:
        if self.message[0] or self._field:
            return hint_lines(
                *(self.message if self.message[0] else (_GUIDES[self._field], "quiet")), width
            )
        scene, playback = self.scene, self.playback
        told = (
            " ".join(changes(scene.before, scene.state)) if scene.before and playback.frame else ""
        )
        lines = cut(hint_lines(f"* {told}", "points", width) if told else [()], width)
        legend: Line = tuple(
            s for k, m in MARKS.items() for s in ((f" {m[0]}", m[1]), (f" {k} ", "quiet"))
        )
        only: Line = ((f"  only: {playback.filter}", "accent"),) if playback.filter else ()
        return [*lines, (*legend, *only)][:2]

    def _seek(self, frame: int) -> None:
        self.playback.frame = frame
        self.changed()
        self.host.soon()

    def _play(self, on: bool) -> None:
        if self._timer:
            self._timer.stop()
        self._timer = self.set_interval(1 / self.speed, self._advance) if on else None

    def _advance(self) -> None:
        self.host.guarded(lambda: self._step(1))

    def _step(self, steps: int) -> None:
        if not self.playback.step(steps):
            self._play(False)
            self.message = f"That is the {'last' if steps > 0 else 'first'} entry.", "note"
        self.changed()

    def press(self, key: events.Key) -> None:
        self.message = ("", "plain")
        if self._field:
            self._field_key(key)
        elif not self.switch(key) and not self.steer(key):
            self._control(key)

    def _control(self, key: events.Key) -> None:
        action, name, letter = REPLAY.action(key), key.key, key.character or ""
        if action == "step":
            self._step(_STEPS[name])
        elif action == "ends":
            self._seek(0 if name == "home" else len(self.playback.replay) - 1)
        elif action == "play":
            self._play(self._timer is None)
        elif action == "speed":
            place = SPEEDS.index(self.speed) + (-1 if letter == "-" else 1)
            self.speed = SPEEDS[max(0, min(len(SPEEDS) - 1, place))]
            self._play(self._timer is not None)
        elif action in _GUIDES:
            self._play(False)
            self._field = action
            self.line.set(letter if letter.isdecimal() else "")
        elif action == "again" and self._sought:
            self._find(1 if letter == "n" else -1)
        elif action == "help":
            self.message = _HELP, "note"
        elif action in ("leave", "sessions"):
            self._play(False)
            self.host.close(2 if self._listed_first and action == "leave" else 1)

    def _find(self, direction: int) -> None:
        if not self.playback.search(self._sought, direction):
            self.message = (
                f'No {"later" if direction > 0 else "earlier"} entry has "{self._sought}".',
                "warning",
            )
        self.changed()

    def _field_key(self, key: events.Key) -> None:
        if key.key not in ("enter", "escape"):
            self.line.edit(key)
            return
        field, text, self._field = self._field, self.line.take().strip(), ""
        if key.key == "escape":
            return
        if field == "filter":
            self.playback.narrow(text)
        elif field == "search" and text:
            self._sought = text
            self._find(1)
        elif found := re.fullmatch(r"(?:(\d{1,7})\.)?(\d{1,7})", text, re.ASCII):
            self.playback.go_to(int(found[1]) if found[1] else None, int(found[2]))
        elif text:
            raise Refusal(_GUIDES[field])
        self.changed()


_HELP = (
    "Left and Right step, PgUp and PgDn go ten, Home and End go to the ends. Type a number to go "
    "to an entry, or drag the timeline. / searches, n and N repeat it, f filters. F2 to F5 open "
    "the panes, s lists the sessions, and Esc leaves. Nothing here can change the campaign."
)
