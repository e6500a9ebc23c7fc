"""The app. It hands each key to the page in front, in order, and watches the campaign's files."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from textual import events
from textual.app import App
from textual.theme import Theme

from rules.errors import Refusal
from saves.campaign import UNAVAILABLE, Campaign
from saves.locking import Busy
from tui.app.bindings import TABLE
from tui.app.pages.page import Page
from tui.app.palette import BACKGROUNDS, palette
from tui.app.routes import page_for, table_page
from tui.app.text import hint_lines
from tui.app.typing_aids import Enters
from tui.settings import NOTICEABLE, POLL_SECONDS, Looks

# Seconds that the screen may stand still for another writer, which is time for an ordinary entry.
_PATIENCE = 0.1
# A server runs many seats, so each takes the campaign's pulse often and a whole look seldom.
_SEAT_PULSE, _SEAT_POLL = 0.1, 2.0


class Hashmark(App[None], inherit_bindings=False, inherit_css=False):
    """`first` makes the page that it opens on."""

    # Every widget draws from the palette, and parsing Textual's own styles would only delay that.
    DEFAULT_CSS = "Hashmark { background: $background; color: $foreground; }"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(
        self, first: Callable[[], Page], campaign: Campaign | None, looks: Looks | None = None
    ) -> None:
        super().__init__()
        looks = looks or Looks()
        self.campaign, self.ascii = campaign, looks.ascii
        # Why the files cannot be read just now; the last good state stays on the screen.
        self.trouble = ""
        # Whether players are looking, who must not be shown a traceback full of secrets.
        self.discreet = False
        self.at_a_seat = False
        self._first, self._enters = first, Enters()
        self._turning: list[Awaitable[object]] = []
        self._redraw_due = self._warned = False
        self._busy_since = 0.0
        self._light = looks.light or bool(campaign and campaign.private.load("light", bool))
        self._dress()
        self._disable_tooltips = self._disable_notifications = True

    def get_css_variables(self) -> dict[str, str]:
        theme = self.current_theme
        return {
            "background": theme.background or "black",
            "foreground": theme.foreground or "white",
        }

    def _dress(self) -> None:
        if self.no_color or self.console.color_system == "standard":
            self.palette = palette("mono" if self.no_color else "ansi")
            self.theme = "ansi-light" if self._light else "ansi-dark"
            return
        scheme = "light" if self._light else "dark"
        self.palette = palette(scheme)
        ink = "#262626" if self._light else "#d0d0d0"
        ground = BACKGROUNDS[scheme]
        self.register_theme(
            Theme(scheme, "#5fafff", foreground=ink, background=ground, dark=not self._light)
        )
        self.theme = scheme

    def _fatal_error(self) -> None:
        if self.discreet:
            self.exit(return_code=1, message="Hashmark stopped on an error. Please tell the GM.")
        else:
            super()._fatal_error()

    def get_default_screen(self) -> Page:
        return self._first()

    @property
    def page(self) -> Page:
        assert isinstance(self.screen, Page)
        return self.screen

    @property
    def _pages(self) -> list[Page]:
        return [page for page in self.screen_stack if isinstance(page, Page)]

    def on_mount(self) -> None:
        self.set_interval(_SEAT_POLL if self.at_a_seat else POLL_SECONDS, self.poll)
        if self.campaign and self.at_a_seat:
            self._feel(self.campaign, None)
        self.app_resume_signal.subscribe(self, lambda _: self._repaint())
        if self.campaign:
            self._take_up(self.campaign)
        self.page.changed()
        self.page.redraw()

    def _feel(self, campaign: Campaign, last: object) -> None:
        """Textual's timers cost too much to run this often in every seat."""
        if (pulse := campaign.pulse()) != last:
            self.call_later(self.poll)
        asyncio.get_running_loop().call_later(_SEAT_PULSE, self._feel, campaign, pulse)

    def _show_progress(self, done: int, total: int) -> None:
        """A rebuild holds up Textual's own drawing, so this goes straight to the terminal."""
        now = time.monotonic()
        self._busy_since = self._busy_since or now
        if now - self._busy_since >= NOTICEABLE and self._driver:
            bar = f" Replaying session {done + 1} of {total}".ljust(self.size.width - 1)
            self._driver.write(f"\x1b[{self.size.height};1H\x1b[0;7m{bar}\x1b[0m")
            self.page.footer.refresh()

    def _repaint(self) -> None:
        self.screen.refresh(layout=True)

    def on_resize(self) -> None:
        self.soon()

    def poll(self) -> None:
        self._busy_since = 0.0
        if self.campaign is None or not self.screen_stack:
            return
        try:
            changed, trouble = self.campaign.poll(), ""
        except Refusal as refusal:
            changed, trouble = False, str(refusal)
        # The table goes on with its waiting lines while help or a replay is in front of it.
        ticks = [page.tick() for page in self._pages]
        if changed or trouble != self.trouble or any(ticks):
            self.trouble = trouble
            self.guarded(self.page.changed)

    async def on_event(self, event: events.Event) -> None:
        # Textual would send letters and Enter by different roads, and a burst would be reordered.
        if isinstance(event, events.Key):
            self.app_focus = True
            if key := self._enters.meant(event):
                self._press(key)
        elif isinstance(event, events.Paste):
            self.guarded(lambda: self.page.paste(event.text))
        else:
            await super().on_event(event)
        while self._turning:
            await self._turning.pop(0)

    def _press(self, key: events.Key) -> None:
        if TABLE.action(key) == "quit":
            self.guarded(self._quit)
        elif TABLE.action(key) == "repaint":
            self._repaint()
        else:
            self._warned = False
            self.guarded(lambda: self.page.press(key))

    def guarded(self, action: Callable[[], object]) -> None:
        """Do something for the user, and show the reason if it is refused."""
        try:
            action()
        except Busy:
            self.page.message = "Another writer has the campaign just now. Try again.", "bad"
        except Refusal as refusal:
            self.page.message = str(refusal), "bad"
        self.soon()

    def soon(self) -> None:
        """Draw once, after all the keys that have arrived."""
        if not self._redraw_due:
            self._redraw_due = True
            self.call_later(self._redraw)

    def _redraw(self) -> None:
        self._redraw_due = False
        if self.screen_stack:
            try:
                self.page.redraw()
            except Refusal as refusal:
                # A pane has reached for an old session that cannot be read.
                reason = UNAVAILABLE if self.discreet else str(refusal)
                self.page.message = reason, "bad"
                self.page.hint.show(hint_lines(reason, "bad", self.size.width))

    def open(self, page: Page) -> None:
        self._turning.append(self.push_screen(page))

    def close(self, pages: int = 1, said: str = "") -> None:
        """Closing the first page leaves the app."""
        if pages >= len(self.screen_stack):
            self.exit()
            return
        for _ in range(pages):
            self.pop_screen()
        if said:
            self.page.activate(None)
        self.page.message = said, "note"
        self.page.changed()

    def sit_down(self, campaign: Campaign, typed: str = "") -> None:
        """What was `typed` ahead goes to the table before any later key does."""

        async def take_typed() -> None:
            self.guarded(lambda: self.page.paste(typed))

        self._take_up(campaign)
        self.open(table_page(campaign))
        if typed:
            self._turning.append(take_typed())

    def _take_up(self, campaign: Campaign) -> None:
        self.campaign = campaign
        campaign.log.progress, campaign.patience = self._show_progress, _PATIENCE

    def _quit(self) -> None:
        lost = next(filter(None, (page.unsaved() for page in self._pages)), "")
        if lost and not self._warned:
            self._warned = True
            self.page.message = f"{lost} Ctrl+Q again leaves all the same.", "bad"
        else:
            self.exit()

    def go(self, word: str, rest: str) -> None:
        """Carry out one of the commands that leave the table."""
        if word == "quit":
            self.exit()
        elif word == "theme":
            self._light = not self._light
            if self.campaign:
                self.campaign.private.save("light", self._light)
            self._dress()
            for widget in self.page.walk_children():
                widget.refresh()
        elif self.campaign:
            self.open(page_for(word, rest, self.campaign))
