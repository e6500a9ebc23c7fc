"""`recap`: the story of a night, from which any line opens the replay."""

from functools import partial

from textual import events

from rules.errors import Refusal
from rules.log.event import Ref
from rules.views.view import SessionView, View
from saves.campaign import Campaign
from tui.app.bindings import RECAP, Key
from tui.app.menu import Item, Menu, Room, prose, say
from tui.app.pages.page import ListPage
from tui.app.pages.replay import ReplayPage
from tui.app.text import Line, hint_lines, wrap
from tui.reports.story import Beat, every_entry, standings, story, title_of

# Each kind's word in the margin, and its role.
_KINDS = {
    "note": ("note", "note"),
    "roll": ("roll", "plain"),
    "fight": ("fight", "strong"),
    "points": ("CP", "points"),
    "event": ("", "plain"),
    "entry": ("", "plain"),
    "struck": ("", "struck"),
}
_LONGEST_LINE = 110


class RecapPage(ListPage):
    def __init__(self, campaign: Campaign, session: int) -> None:
        self._campaign, self.session = campaign, session
        self.every = self.players = False
        self._told = self._view().session(session)
        super().__init__("Recap", self._menu())

    def _view(self) -> View:
        return View(self._campaign.history, self.players)

    def _menu(self) -> Menu:
        title = ": ".join(filter(None, (f"Session {self.session}", title_of(self._told))))
        return Menu(title, lambda room: self._items(self._told, room))

    def changed(self) -> None:
        if self.session in (view := self._view()).sessions:
            self._told = view.session(self.session)
        super().changed()

    def titles(self) -> tuple[str, str, str]:
        date = self._told.date()
        facts = ["Recap", self._campaign.state.book.setup.name]
        facts += [f"{date.astimezone():%Y-%m-%d}"] if date else []
        return " · ".join(facts), "for the players" if self.players else "with secrets", "bar"

    def keys(self) -> list[Key]:
        every = ("Tab", "story" if self.every else "every entry", "tab")
        players = ("p", "GM's" if self.players else "players'", "p")
        opening = [] if self.players else RECAP.footer("open")
        return [*opening, *RECAP.footer("session"), every, players, *RECAP.footer("back")]

    def hints(self, width: int) -> list[Line]:
        flags = ([] if self.players else ["--gm"]) + (["--all"] if self.every else [])
        command = " ".join(["hashmark recap", str(self.session), *flags])
        told = f"From the shell, `{command}` prints this as Markdown."
        return super().hints(width) or hint_lines(told, "quiet", width)

    def _lines(self, beat: Beat, place: int, room: Room) -> list[Item]:
        word, role = _KINDS[beat.kind]
        number = f"{beat.ref.entry:>3} " if beat.ref else ""
        margin = number + ("" if self.every else f"{word:<6}") + ("  " if beat.within else "")
        first, *rest = wrap(beat.text, min(room.width, _LONGEST_LINE) - len(margin))
        call = partial(self._open, beat.ref) if beat.ref else None
        head = Item(((margin, "quiet"), (first, role)), call=call, key=(place, beat.ref))
        return [head, *(say(" " * len(margin) + more, role) for more in rest)]

    def _items(self, told: SessionView, room: Room) -> list[Item]:
        beats = every_entry(told) if self.every else story(told)
        found = [item for n, beat in enumerate(beats) for item in self._lines(beat, n, room)]
        if not found:
            quiet = "No notes, fights or turning rolls. Tab shows every entry."
            found = prose("There are no entries." if self.every else quiet, room, "quiet")
        if pcs := standings(told):
            found += [say(""), say("Character points", "accent")]
        for pc in pcs:
            found += prose(f"{pc.name}: {pc.standing}", room, "strong")
            if changes := "; ".join(f"{points} {why}" for points, why in pc.changes):
                found += prose(changes, room, "plain", indent=2)
        return found

    def _open(self, ref: Ref) -> None:
        self.host.open(ReplayPage(self._campaign.log, ref.session, ref.entry))

    def press(self, key: events.Key) -> None:
        self.message = ("", "plain")
        action = RECAP.action(key)
        if action == "back":
            self.leave()
            return
        if action == "session":
            self.session = self._neighbour(1 if key.key == "right" else -1)
        elif action == "every":
            self.every = not self.every
        elif action == "players":
            self.players = not self.players
        else:
            self.steer(key)
            return
        self.changed()
        self.list.reset(self._menu())

    def _neighbour(self, step: int) -> int:
        sessions = self._campaign.history.sessions[::step]
        if (found := next((n for n in sessions if (n - self.session) * step > 0), None)) is None:
            raise Refusal(f"That is the {'latest' if step > 0 else 'first'} session.")
        return found
