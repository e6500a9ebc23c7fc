"""A player's whole app. It knows only its `Seat`, and leads to no other page."""

import time
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.geometry import Region

from rules.errors import Refusal
from rules.seats.asking import Asked, Way
from rules.seats.reading import cleaned
from rules.telling.rows import short_name
from rules.views.marks import header
from saves.campaign import UNAVAILABLE
from saves.locking import Busy
from saves.seat import Done, Seat
from tui.app.bindings import Key
from tui.app.menu import Item, Menu, Room
from tui.app.pages import hints
from tui.app.pages.page import Page
from tui.app.pages.seat_help import help_menu
from tui.app.pages.seat_sheet import SeatSheet
from tui.app.panes import moves, questions, rolls
from tui.app.panes.party import Roster
from tui.app.scene import Scene
from tui.app.text import Line, hint_lines
from tui.app.typing_aids import Completer
from tui.app.widgets.borders import shared
from tui.app.widgets.pane import Pane

# Seconds.
_SLIP = 0.4
_LEAST_LOG, _MOST_CHOICES = 4, 9
# From this width the sheet is always beside the table.
_TABLE_WIDTH, _WIDE = 80, 130


class SeatPage(Page):
    def __init__(self, seat: Seat) -> None:
        super().__init__()
        self._seat, self._asked = seat, list[Asked]()
        self._scene = Scene(seat.table, seat.view, seat.view.latest, live=False)
        self._roster = Roster(lambda: self._scene, lambda who: None, lambda: False)
        self.party = self.pane("party", self._roster.menu)
        self.rolls = self.pane("rolls", rolls.rolls(lambda: self._scene, lambda: False))
        self.choices = self.pane("choices", Menu("", lambda room: []))
        self.help = self.pane("help", help_menu())
        self.sheet = SeatSheet(seat.who, self._sheet_pointed)
        self._on_sheet = False
        self._completer = Completer()
        # What the choices were made for, and the turn in which the player has made their move.
        self._offered: object = None
        self._moved: object = None
        self._safe_from = 0.0
        self.activate(self.choices)
        self.changed()

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield self.sheet.grid

    @property
    def _turn(self) -> object:
        """The player's turn, if it is theirs."""
        state = self._seat.table
        return state.fight.round if state.fight and state.turn == self._seat.who else None

    def changed(self) -> None:
        seat = self._seat
        seat.look()
        self.message = (
            self.message if self.message[1] == "bad" and self.line.value else ("", "plain")
        )
        self._scene = Scene(seat.table, seat.view, seat.view.latest, live=False)
        waits, asked = seat.waits(), seat.asked()
        self._scene.pending = [(text, "warning") for text in waits]
        # Dice that are half typed must not go to another question.
        if not (self._asked and self.line.value[:1].isdigit()):
            self._asked = asked
        self._moved = self._moved if self._turn == self._moved else None
        moving = self._turn != self._moved and not waits
        offered = self._asked[0].ways if self._asked else moving
        if offered != self._offered:
            taken_away = isinstance(self._offered, tuple)
            self._offered, self._safe_from = (
                offered,
                time.monotonic() + (_SLIP if taken_away else 0),
            )
            self.choices.reset(self._menu(moving))
            if offered and not self.line.value:
                self._show(self.choices)
        self.party.follow = seat.table.turn
        super().changed()

    def _menu(self, moving: bool) -> Menu:
        seat = self._seat
        if self._asked:
            return questions.question(lambda: self._asked, partial(self._answer, ""))

        def items(room: Room) -> list[Item]:
            if seat.who not in seat.table.characters:
                return []
            usual = moves.at_any_time(seat, self._show_sheet)
            return [*moves.on_turn(seat), *usual] if moving else usual

        return Menu("Your turn" if moving else "You can", items)

    # What the page says

    def titles(self) -> tuple[str, str, str]:
        state = self._seat.table
        parts = [part.text for part in header(state) if part.worth > (2 if state.fight else 0)]
        return " · ".join(parts), f"{short_name(state, self._seat.who)}'s seat", "bar"

    def keys(self) -> list[Key]:
        if self.active is not self.choices or self.choices.nested:
            use = [("Enter", "put it on the line", "enter")] if self._on_sheet else []
            return [("Arrows", "move", ""), *use, ("Esc", "back", "escape")]
        keys = [("Enter", "choose", "enter"), ("F1", "help", "f1"), ("F2", "your sheet", "f2")]
        return [*keys, ("PgUp", "earlier", "pageup"), ("^Q", "leave", "ctrl+q")]

    def prompt(self) -> str:
        return " find: " if self._on_sheet else " ? " if self._asked else " > "

    def hints(self, width: int) -> list[Line]:
        text, item = self.line.value, self.choices.chosen
        if self.host.trouble:
            return hint_lines(UNAVAILABLE, "warning", width)
        if self.message[0]:
            return hints.cut(hint_lines(*self.message, width), width, 3)
        if self._on_sheet:
            return hints.cut(hint_lines(self.sheet.working, "plain", width), width)
        if self.active is not self.choices:
            return []
        if self._asked and (
            told := questions.how_to_answer(self._seat, self._asked[0], self._way, text)
        ):
            return hint_lines(told, "accent", width)
        if line := self._meant(text):
            preview = self._seat.preview(line)
            more = [c for c in preview.completions if c.text.lower() != text[c.start :].lower()]
            choices = self._completer.choices if self._completer.cycling(text) else more
            typed = "=" in line or questions.app_rolls(self._seat)
            return hints.of_preview(preview, choices if line == text else (), width, typed)
        if item and item.fill.startswith("attack"):
            return hint_lines("Enter, and then add the range, such as 10yd.", "quiet", width)
        return hint_lines("Or type what you do: a skill's name rolls it.", "quiet", width)

    @property
    def _way(self) -> Way:
        item = self.choices.chosen
        return item.key if item and isinstance(item.key, Way) else self._asked[0].ways[0]

    def _meant(self, text: str) -> str:
        """Dice or a modifier typed alone are for the chosen move."""
        item, text = self.choices.chosen, text if text.strip() else ""
        if item and item.run and (text[:1] in ("", "+", "-", "=") or text.isdecimal()):
            return f"{item.run} {'=' if text.isdecimal() else ''}{text}".strip()
        return text

    def place_panes(self, area: Region) -> None:
        places, beside = dict[Pane, Region](), Region()
        if self._on_sheet:
            beside = area
        elif self.active is self.help or self.active is self.rolls:
            places[self.active] = area
        else:
            if area.width >= _WIDE:
                area, beside = area.split_vertical(_TABLE_WIDTH)
            room = Room(area.width - 3, _MOST_CHOICES)
            if self.choices.area.width != area.width:
                self.choices.place(Region(0, 0, area.width, room.height))
            wanted = min(_MOST_CHOICES, len(self.choices.items)) + 2
            rest, places[self.choices] = area.split_horizontal(-min(wanted, area.height - 2))
            party = min(self._roster.rows(room.width) + 1, max(1, rest.height - _LEAST_LOG))
            places[self.party], places[self.rolls] = rest.split_horizontal(party)
        borders = dict(zip(places, shared(list(places.values()), area), strict=True))
        for pane in self.panes:
            pane.place(places.get(pane, Region()), borders.get(pane))
        self.sheet.grid.place(beside)
        if beside.area:
            self.sheet.draw(self._seat.table, self.line.value.strip() if self._on_sheet else "")

    # What the player does

    def _show(self, pane: Pane | None) -> None:
        """With no pane, the sheet."""
        if self._on_sheet != (pane is None):
            self.line.set("")
        self._on_sheet = pane is None
        self.rolls.rewind()
        self.activate(pane)

    def _show_sheet(self) -> None:
        self._show(None)

    def press(self, key: events.Key) -> None:
        name, text, self.message = key.key, self.line.value, ("", "plain")
        self.lay_out()
        if name in ("f1", "f2"):
            wanted = self.help if name == "f1" else None
            self._show(self.choices if self.active is wanted else wanted)
        elif name in ("escape", "ctrl+c"):
            self.line.set("")
            self.choices.back()
            self._show(self.active if text else self.choices)
        elif self._on_sheet:
            if name == "enter":
                self._sheet_pointed(again=True)
            elif not self.sheet.steer(key):
                self.line.edit(key)
        elif name in ("up", "down", "pageup", "pagedown"):
            self._move(key)
        elif self.active is not self.choices and not key.is_printable:
            self._show(self.choices)
        elif name == "enter":
            # An Enter that was meant for a question must not make the move that took its place.
            if self._asked or text[:1].isalpha() or key.time >= self._safe_from:
                self._enter(text)
        elif name in ("tab", "shift+tab"):
            found = self._seat.preview(text).completions
            self.line.set(self._completer.complete(text, found, 1 if name == "tab" else -1))
        else:
            self._show(self.choices)
            self.line.edit(key)

    def _move(self, key: events.Key) -> None:
        if key.key == "pageup" and self.active is self.choices:
            self._show(self.rolls)
        else:
            self.steer(key)

    def paste(self, text: str) -> None:
        if len(text.strip().splitlines()) > 1:
            raise Refusal("A seat takes one line at a time, so that paste was left out.")
        self.line.enter(cleaned(text.strip()))

    def _enter(self, text: str) -> None:
        word = text.strip().lower()
        if word in ("quit", "exit"):
            self.app.exit()
        elif word in ("help", "?", "sheet"):
            self.line.set("")
            self._show(None if word == "sheet" else self.help)
        elif self._asked and self._seat.reply(text, self._asked[0], self._way):
            self._answer(text, self._way)
        elif line := self._meant(text):
            self._run(line)
        elif item := self.choices.chosen:
            self.choose(self.choices, item)

    def choose(self, pane: Pane, item: Item) -> None:
        if pane is not self.choices:
            return
        if item.run:
            self._run(item.run)
        elif item.fill:
            self.line.set(item.fill)
        else:
            super().choose(pane, item)

    def _run(self, line: str) -> None:
        turn, intent = self._turn, self._seat.read(line)
        done = self._seat.do(line, "asking")
        if intent.is_a_move:
            self._moved = turn
        self._did(done)

    def _answer(self, text: str, way: Way) -> None:
        asked = self._asked[0]
        try:
            done = self._seat.answer(asked, self._seat.reply(text, asked, way) or way.answer)
        except Busy:
            raise
        except Refusal:
            self._did(None)
            raise
        self._did(done)

    def _did(self, done: Done | None) -> None:
        self.line.set("")
        self.changed()
        # Anything else is there to be read in the log.
        if done and not done.logged:
            self.message = done.text, "note"

    def _sheet_pointed(self, again: bool) -> None:
        if again and (line := self.sheet.line(self._seat.table)):
            self._show(self.choices)
            self.line.set(line)
        self.host.soon()

    def pointed(self, pane: Pane, row: int | None) -> None:
        if pane is self.active or pane is self.choices:
            super().pointed(pane, row)
        elif pane is self.rolls and row == -1:
            self._show(pane)
            self.host.soon()
