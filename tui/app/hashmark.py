"""The app. It hands each key to the page in front, in order, and watches the campaign's files."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from textual import events
from textual.app import App
from textual.theme import Theme

from rules.errors import Refusal
from saves.campaign import Campaign
from saves.locking import may_write
from tui.app.pages.page import Page
from tui.app.palette import BACKGROUNDS, palette
from tui.settings import POLL_SECONDS, Looks


class Hashmark(App[None], inherit_bindings=False):
    """`first` makes the page that it opens on."""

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
        self._first = first
        self._turning: list[Awaitable[object]] = []
        self._redraw_due = False
        self._light = looks.light
        self._dress()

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

    def on_mount(self) -> None:
        self.set_interval(POLL_SECONDS, self.poll)
        self.page.changed()
        self.page.redraw()

    def on_resize(self) -> None:
        self.soon()

    def poll(self) -> None:
        if self.campaign is None or not self.screen_stack:
            return
        try:
            changed, trouble = self.campaign.poll(), ""
        except Refusal as refusal:
            changed, trouble = False, str(refusal)
        if changed or trouble != self.trouble or self.page.tick():
            self.trouble = trouble
            self.guarded(self.page.changed)

    async def on_event(self, event: events.Event) -> None:
        # Textual would send letters and Enter by different roads, and a burst would be reordered.
        if isinstance(event, events.Key):
            self.app_focus = True
            if event.key == "ctrl+q":
                self.exit()
            else:
                self.guarded(lambda: self.page.press(event))
        elif isinstance(event, events.Paste):
            self.guarded(lambda: self.page.paste(event.text))
        else:
            await super().on_event(event)
        while self._turning:
            await self._turning.pop(0)

    def guarded(self, action: Callable[[], object]) -> None:
        """Do something for the user, and show the reason if it is refused."""
        try:
            action()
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
                self.page.message = str(refusal), "bad"
                self.page.hint.show(self.page.said(str(refusal), "bad", self.size.width))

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

    def sit_down(self, campaign: Campaign) -> None:
        from tui.app.pages.table import TablePage

        self.campaign = campaign
        self.open(TablePage(campaign))

    def go(self, word: str, rest: str) -> None:
        """Carry out one of the commands that leave the table."""
        if word in ("quit", "exit"):
            self.exit()
        elif word == "theme":
            self._light = not self._light
            self._dress()
            for widget in self.page.walk_children():
                widget.refresh()
        elif self.campaign:
            self.open(_page_for(word, rest, self.campaign))


def _page_for(word: str, rest: str, campaign: Campaign) -> Page:
    """Each page is imported when it is first wanted, which keeps it out of the first paint."""
    if word in ("new", "npc", "import") and not may_write(campaign.folder):
        raise Refusal("You may only read this campaign, so you cannot add a character.")
    match word:
        case "replay":
            from tui.app.pages.replay import ReplayPage, SessionsPage

            session, _, entry = rest.partition(".")
            if not rest:
                return SessionsPage(campaign.history)
            if not (session + entry).isdecimal() or not session or len(rest) > 15:
                raise Refusal("Name a session, such as 3, or an entry, such as 3.41.")
            return ReplayPage(campaign.log, int(session), int(entry or 0))
        case "stats":
            from tui.app.pages.stats import StatsPage

            return StatsPage(campaign)
        case "new":
            from tui.app.pages.builder import BuilderPage

            return BuilderPage(campaign)
        case "npc":
            from tui.app.pages.quick_npc import QuickNpcPage

            return QuickNpcPage(campaign, rest)
        case "import":
            from tui.app.pages.importing import ImportPage

            return ImportPage(campaign, Path(rest or "."))
        case "workshop":
            from tui.app.pages.workshop import WorkshopPage

            return WorkshopPage(campaign, rest)
    from tui.app.pages.help import HelpPage

    return HelpPage(rest)
