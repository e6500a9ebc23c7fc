"""The live table: the four panes, and the command line that drives them."""

from textual import events

from rules.amounts import counted
from rules.errors import Refusal
from rules.interpreter import who_is
from rules.log.entries import people
from rules.views.view import View
from saves import health
from saves.campaign import Campaign, Receipt
from saves.locking import may_write
from tui.app.bindings import PANES, Key, app_word
from tui.app.line_queue import LineQueue
from tui.app.menu import Item
from tui.app.pages import hints
from tui.app.pages.four_panes import FourPanes
from tui.app.pages.table_keys import TableKeys
from tui.app.review import Review
from tui.app.runner import Asking
from tui.app.scene import Scene
from tui.app.text import Line
from tui.app.widgets.pane import Pane


class TablePage(FourPanes):
    def __init__(self, campaign: Campaign) -> None:
        self.campaign, self.writable = campaign, may_write(campaign.folder)
        super().__init__(self._scene())
        self.lines = LineQueue(campaign, self)
        self.runner = self.lines.runner
        self._keys = TableKeys(self, self.lines, self.command)
        self._reviewing: Review | None = None
        # Whether to go back to the grapple pane once a move from it has had its dice.
        self._resolving = False
        if self.writable:
            self.runner.greet()
        if warnings := health.sheet_warnings(campaign):
            more = f" `hashmark check` lists {len(warnings) - 1} more." if warnings[1:] else ""
            self.message = f"{warnings[0]}.{more}", "warning"
        if not campaign.state.characters and self.writable:
            self.activate(self.party)

    def _scene(self) -> Scene:
        view = View(self.campaign.history)
        scene = Scene(self.campaign.state, view, view.latest, live=self.writable)
        scene.shelf = self.campaign.shelf
        return scene

    def changed(self) -> None:
        # With dice half typed, the question stands until Enter, so they cannot go to another.
        if not self.line.value and not self.lines.queued and self.runner.overtaken():
            self.message = "That question has been answered or dropped in another window.", "note"
        self.scene = self._scene()
        self.scene.pending, self.scene.seated = hints.pending(self.lines), self.runner.seated
        if (review := self.lines.review) is not self._reviewing:
            self._reviewing = review
            self.activate(None)
            if review:
                self.activate(self.ledger)
                self.ledger.open(review.menu())
        if self._resolving and not (self.runner.waiting or self.lines.queued):
            self._resolving = False
            if self.scene.state.holds and not self.line.value:
                self.activate(self.grapple)
        super().changed()

    def tick(self) -> bool:
        if self.runner.seats_changed():
            return True
        if self.lines.queued:
            return self.lines.retry()
        return self.writable and not self.line.value and self.runner.check_idle()

    def unsaved(self) -> str:
        count = len(self.lines.queued)
        return f"{counted(count, 'line')} still waiting for another writer." if count else ""

    # What the page says

    def titles(self) -> tuple[str, str, str]:
        if self.host.trouble or self.campaign.erased:
            alarm = "FILE PROBLEM" if self.host.trouble else "ENTRIES ERASED"
            return self.caption(), alarm, "alarm"
        if self.lines.queued:
            return self.caption(), "waiting", "bar"
        if self.app.size.width < 80 or self.app.size.height < 24:
            return self.caption(), "needs 80x24", "bar"
        status = "unfinished" if isinstance(self.runner.waiting, Asking) else "saved"
        return self.caption(), status if self.writable else "read-only", "bar"

    def keys(self) -> list[Key]:
        return hints.footer(self, self.lines)

    def prompt(self) -> str:
        searching = self.active and self.active.menu.searches
        return " find: " if searching else " ? " if self.runner.waiting else " > "

    def hints(self, width: int) -> list[Line]:
        previewed = self._keys.previewed
        previewed.drawn = "", ""
        found = hints.of_table(self, self.lines, self._keys.completer, previewed, width)
        if previewed.drawn[0]:
            self.call_after_refresh(previewed.painted, previewed.drawn)
        return found

    # What the user does

    def press(self, key: events.Key) -> None:
        self._keys.press(key)

    def paste(self, text: str) -> None:
        from tui.app.pages.stat_block import StatBlockPage, is_pasted_block  # not for first paint

        word, name = app_word(self.line.value) or ("", "")
        # One line pasted into a command, such as a note, is part of that command.
        part = self.line.value.strip() and word != "npc" and len(text.strip().splitlines()) < 2
        if part or not is_pasted_block(text):
            self._keys.paste(text)
            return
        self.host.open(StatBlockPage(self.campaign, text, name if word == "npc" else ""))
        if word == "npc":
            self.line.set("")

    def visit(self, pane: Pane) -> None:
        if self.active and self.active.menu.searches:
            self.line.set("")
        super().visit(pane)

    def choose(self, pane: Pane, item: Item) -> None:
        if self._reviewing or not (item.run or item.fill):
            super().choose(pane, item)
            return
        if pane is self.grapple and pane.nested:
            pane.rewind()
        self._resolving = pane is self.grapple and bool(item.run)
        self.take(item)

    def open_sheet(self, who: str) -> None:
        from tui.app.pages.sheet import SheetPage  # not needed for the first paint

        self.shown = who
        self.host.open(SheetPage(self, who, self.campaign, self.take))

    def take(self, item: Item, previewed: str = "") -> None:
        """Run the command that a line of a list stands for, or put it on the line."""
        shopping = item.run.startswith("spend ") and self.active is self.ledger
        self.line.set(item.fill)
        if not shopping:
            self.activate(None)
        previewed = self._keys.previewed.take(item.run) or previewed
        ran = item.run and self.lines.run(item.run, typed=False, previewed=previewed)
        if ran and not self.message[0]:
            self.message = f"Ran: {item.run}", "quiet"
        if self.runner.waiting:
            self.activate(self.active if self._reviewing else None)
        if shopping:
            self.line.set("")

    # What comes of a line

    def committed(self, receipt: Receipt) -> None:
        self.shown = next(iter(people(receipt.entry.events)), self.shown)
        if receipt.entry.corrects or self.active:
            self.message = receipt.text, "note"

    def refused(self, reason: str, mend: str) -> bool:
        self.message = reason, "bad"
        if self.line.value:
            return False
        self.line.set(mend)
        return True

    def command(self, word: str, rest: str) -> None:
        if word == "cancel":
            others = [] if self.runner.waiting else self.runner.elsewhere
            dropped = others or self.runner.waiting
            self.message = ("Dropped; nothing was logged." if dropped else ""), "note"
            self.runner.cancel()
            if others:
                self.campaign.withdraw(others[0])
        elif word == "drop":
            self.lines.held.lines.clear()
        elif word == "restore":
            from saves.restoring import restore  # not needed for the first paint

            self.message = f"Entries restored: {len(restore(self.campaign))}.", "note"
        elif word == "pane":
            if rest.lower() not in PANES:
                raise Refusal("The panes are party, rolls, grapple and ledger.")
            self.visit(self.panes[PANES.index(rest.lower())])
            self.zoomed = True
        elif word == "sheet":
            self.open_sheet(who_is(rest, self.campaign.state))
        else:
            try:
                self.host.go(word, rest)
            except Refusal as refusal:
                self.message = str(refusal), "bad"
        self.changed()
