"""`find`: the log of every session, searched a little at a time so that keys keep working."""

from collections.abc import Iterator
from functools import partial
from time import monotonic

from textual import events
from textual.timer import Timer

from rules.amounts import counted
from rules.errors import Refusal
from rules.views.view import View
from saves.campaign import Campaign
from tui.app.bindings import Key
from tui.app.menu import Item, Menu, Room, prose
from tui.app.pages.page import ListPage
from tui.app.pages.replay import ReplayPage
from tui.app.text import Line, hint_lines, pad, wrap
from tui.reports.search import Hit, Index, folded, terms

# Seconds: of searching between looks at the keyboard, of rest, and between reports of progress.
_SLICE, _REST, _REPORT = 0.03, 0.005, 0.25
_GUIDE = 'Type words to find in any session. Each must be there; "words in quotes" go together.'
# How much is kept before a match that lies too far along its line to be seen.
_LEAD, _WHOSE = 24, 12


class SearchPage(ListPage):
    def __init__(self, campaign: Campaign, query: str) -> None:
        super().__init__("Find in the log", Menu("Latest first", self._items, searches=True))
        self._campaign, self._index = campaign, Index(View(campaign.history))
        self.line.value = query
        self.hits: list[Hit] = []
        self._query = ""
        # The rest of the search, until it has reached the first session.
        self._ahead: Iterator[Hit | int] | None = None
        self._session = 0
        self._timer: Timer | None = None
        self._reported = 0.0
        self._trouble = ""

    def on_mount(self) -> None:
        self.line.set(self.line.value)
        self.searching()

    def searching(self) -> None:
        super().searching()
        if (query := self.line.value.strip()) != self._query:
            self._query, self.hits, self._trouble = query, [], ""
            self._ahead = self._index.search(query) if terms(query) else None
            self._session = max(self._campaign.history.sessions, default=0)
            self.list.stale()
            self._go_on()

    @property
    def busy(self) -> bool:
        return self._timer is not None

    def _wanted(self) -> bool:
        """It keeps two screenfuls ahead of the cursor, and then rests."""
        chosen = self.list.chosen
        place = next((n for n, hit in enumerate(self.hits) if chosen and hit.ref == chosen.key), 0)
        return len(self.hits) < place + 2 * self.app.size.height

    def _go_on(self) -> None:
        if self._timer is None and self._ahead and self._wanted():
            self._timer = self.set_timer(_REST, self._work)

    def _work(self) -> None:
        self._timer, until, had = None, monotonic() + _SLICE, len(self.hits)
        try:
            while self._ahead and monotonic() < until and len(self.hits) < had + 50:
                found = next(self._ahead, None)
                if isinstance(found, Hit):
                    self.hits.append(found)
                elif found is None:
                    self._ahead = None
                else:
                    self._session = found
        except Refusal as refusal:
            self._ahead, self._trouble = None, f"It stopped at session {self._session}: {refusal}"
        if len(self.hits) > had:
            self.list.stale()
        self._go_on()
        if self._timer is None or (self.hits and not had) or until - self._reported > _REPORT:
            self._report(until)

    def _report(self, now: float) -> None:
        self._reported = now
        self.list.stale()
        if self.is_current:
            self.host.soon()

    def redraw(self) -> None:
        self.lay_out()
        self._go_on()
        super().redraw()

    def titles(self) -> tuple[str, str, str]:
        count, said = counted(len(self.hits), "entry", "entries"), ""
        if self.busy:
            said = f"{count}, searching session {self._session}"
        elif self._ahead:
            said = f"{count} back to session {self._session}; go down for more"
        elif self._query:
            said = count
        return "Find in the log", said, "bar"

    def keys(self) -> list[Key]:
        return [("Up/Down", "move", ""), ("Enter", "replay", "enter"), ("Esc", "back", "escape")]

    def _items(self, room: Room) -> list[Item]:
        if not self.hits:
            done = "No entry has that." if terms(self._query) else _GUIDE
            return prose("Searching…" if self._ahead else done, room, "quiet")
        width = max(len(str(hit.ref)) for hit in self.hits) + 1
        return [
            Item(
                ((pad(str(hit.ref), width), "quiet"), *self._excerpt(hit, room.width - width)),
                call=partial(self._open, hit),
                key=hit.ref,
            )
            for hit in self.hits
        ]

    def _excerpt(self, hit: Hit, width: int) -> Line:
        """The words that matched stand out, and the first of them is in sight."""
        words, wanted = hit.best.split(" "), " ".join(terms(self._query)).split()
        marked = [any(term in folded(word) for term in wanted) for word in words]
        first = marked.index(True) if True in marked else 0
        start = 0
        if len(wrap(" ".join(words[: first + 1]), width - 12)) > 1:
            start = next(n for n in range(first + 1) if len(" ".join(words[n:first])) <= _LEAD)
        plain = "struck" if hit.struck else "plain"
        spans = [(f"{w} ", "accent" if m else plain) for w, m in zip(words, marked, strict=True)]
        lead = "undone: " if hit.struck else ""
        if start:
            # A line begins with whose it is.
            lead += f"{pad(words[0], _WHOSE).rstrip(' …')} … "
        elif hit.best != hit.text:
            lead += "… "
        return ((lead, "quiet"), *spans[start:])

    def hints(self, width: int) -> list[Line]:
        if self.message[0] or self._trouble:
            return hint_lines(*(self.message if self.message[0] else (self._trouble, "bad")), width)
        chosen = self.list.chosen
        hit = next((hit for hit in self.hits if chosen and hit.ref == chosen.key), None)
        return hint_lines(hit.text, "plain", width) if hit else []

    def _open(self, hit: Hit) -> None:
        self.host.open(ReplayPage(self._campaign.log, hit.ref.session, hit.ref.entry))

    def press(self, key: events.Key) -> None:
        item = self.list.chosen
        if key.key == "escape":
            self.leave()
        # The words stay on the line, to come back to from the replay.
        elif key.key == "enter":
            if item and item.call:
                item.call()
        else:
            super().press(key)
