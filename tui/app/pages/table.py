"""The live table: the four panes, and the command line that drives them."""

from textual import events

from rules import limits
from rules.errors import Refusal
from rules.interpreter import Preview, who_is
from rules.language.words import Completion
from rules.log.entries import people
from saves import health, restoring
from saves.campaign import Campaign
from saves.locking import may_write
from tui.app import app_commands
from tui.app.menu import Item
from tui.app.pages import hints
from tui.app.pages.four_panes import FourPanes
from tui.app.pages.page import Key
from tui.app.panes.sheet import sheet
from tui.app.review import Review
from tui.app.runner import Exchange, LineRunner
from tui.app.scene import Scene
from tui.app.text import Line, hint_lines
from tui.app.typing_aids import Completer, Held, Recall
from tui.app.widgets.pane import Pane

_KEY_COMMANDS = {"f1": "help", "f6": "replay", "f8": "stats", "f9": "new"}
_PANE_NAMES = ("party", "rolls", "grapple", "ledger")
_MOST_PASTED = 5_000


class TablePage(FourPanes):
    def __init__(self, campaign: Campaign) -> None:
        self.campaign, self.writable = campaign, may_write(campaign.folder)
        super().__init__(self._scene())
        self.runner, self.held, self.completer = LineRunner(campaign), Held(), Completer()
        entries = self.scene.night.entries if self.scene.night else []
        self.recall = Recall([x.line for x in entries if x.number and x.by == campaign.user])
        self._reviewing: Review | None = None
        if self.writable:
            self.runner.greet()
        if warnings := health.sheet_warnings(campaign):
            more = f" `hashmark check` lists {len(warnings) - 1} more." * (len(warnings) > 1)
            self.message = f"{warnings[0]}.{more}", "warning"
        if not campaign.state.characters and self.writable:
            self.activate(self.party)

    def _scene(self) -> Scene:
        history = self.campaign.history
        return Scene(self.campaign.state, history, history.latest, live=self.writable)

    def changed(self) -> None:
        self.scene = self._scene()
        waiting = self.runner.waiting
        if isinstance(waiting, Exchange):
            self.scene.pending = [(f"… {waiting.line}", "accent")]
            self.scene.pending += [(told, "note") for told in waiting.question.so_far]
        lines = self.held.lines
        self.scene.pending += [(f"held: {line}", "warning") for line in lines[:3]]
        self.scene.pending += [(f"held: {len(lines) - 3} more", "warning")] * (len(lines) > 3)
        review = waiting if isinstance(waiting, Review) else None
        if review is not self._reviewing:
            self._reviewing = review
            self.activate(None)
            if review:
                self.activate(self.ledger)
                self.ledger.open(review.menu())
        super().changed()

    def tick(self) -> bool:
        return self.writable and not self.line.value and self.runner.check_idle()

    # What the page says

    def titles(self) -> tuple[str, str, str]:
        if self.host.trouble or self.campaign.erased:
            return (
                self.caption(),
                "FILE PROBLEM" if self.host.trouble else "ENTRIES ERASED",
                "alarm",
            )
        if self.app.size.width < 80 or self.app.size.height < 24:
            return self.caption(), "needs 80x24", "bar"
        status = "unfinished" if isinstance(self.runner.waiting, Exchange) else "saved"
        return self.caption(), status if self.writable else "read-only", "bar"

    def keys(self) -> list[Key]:
        return hints.keys(self.runner.waiting, self.active, self.scene.state.fight is not None)

    def prompt(self) -> str:
        searching = self.active and self.active.menu.searches
        return " find: " if searching else " ? " if self.runner.waiting else " > "

    def preview(self, text: str) -> Preview:
        word = text.strip().partition(" ")[0].lower()
        if word in app_commands.NAMES:
            return Preview(app_commands.NAMES[word])
        found = self.campaign.preview(text)
        own = [n for n in app_commands.NAMES if n.startswith(text.lstrip().lower())]
        completions = (*found.completions, *(Completion(0, name) for name in own))
        return Preview(found.text, found.refused, found.unfinished, found.rolls, completions)

    def hints(self, width: int) -> list[Line]:
        text, waiting = self.line.value, self.runner.waiting
        item = self.active.chosen if self.active and not self._reviewing else None
        nested = self.active is not None and self.active.nested
        if self.message[0] and (self.message[1] == "bad" or not waiting):
            lines = hint_lines(*self.message, width)
            return lines if self.message[1] == "bad" else hints.cut(lines, width)
        if item and (item.run or item.fill):
            lines = hints.of_item(item, self.preview(item.run) if item.run else None, width)
            return [*lines, (), ()][:3] if nested else hints.cut(lines, width)
        if waiting:
            # A letter or two is more likely an answer than a verb's short form.
            return hints.of_question(waiting, width, len(text) > 2 and self.runner.is_command(text))
        if text.strip() and not self.active and not text.lstrip().startswith("#"):
            preview = self.preview(text)
            more = [c for c in preview.completions if c.text.lower() != text[c.start :].lower()]
            cycling = self.completer.cycling(text)
            return hints.of_preview(preview, self.completer.choices if cycling else more, width)
        if alarms := [self.host.trouble] if self.host.trouble else health.alarms(self.campaign):
            return hint_lines(alarms[0].replace("hashmark restore", "restore"), "bad", width)
        return hint_lines(hints.idle(self.scene, self.active, len(self.held.lines)), "quiet", width)

    # Keys

    def press(self, key: events.Key) -> None:
        if self.held.takes(key):
            self.changed()
            return
        self.message = ("", "plain")
        name, text = key.key, self.line.value
        if name in _KEY_COMMANDS or (key.character == "?" and not text and not self.runner.waiting):
            self._app_command(_KEY_COMMANDS.get(name, "help"), "")
        elif name in ("ctrl+n", "f7"):
            self.run("next", key.time, typed=False)
        elif name == "ctrl+c":
            self._interrupt()
        elif self._reviewing and not text and self._review_key(self._reviewing, key):
            self.changed()
        elif self._reviewing or not (self.switch(key) or self._pane_key(key)):
            self._line_key(key)

    def _interrupt(self) -> None:
        if self.line.take():
            self.searching()
        elif self.runner.waiting:
            self._app_command("cancel", "")
        else:
            self.message = "Ctrl+Q or `quit` leaves. Everything is saved already.", "note"

    def _review_key(self, review: Review, key: events.Key) -> bool:
        item = self.ledger.chosen
        if key.key == "escape":
            self.runner.cancel()
        elif item and key.key == "space":
            review.toggle(str(item.key))
        elif item and key.character and key.character in "0123456789":
            review.award(str(item.key), int(key.character))
        else:
            return key.key != "enter" and self.steer(key)
        return True

    def _pane_key(self, key: events.Key) -> bool:
        if (pane := self.active) is None:
            return False
        if self.steer(key):
            return True
        item, searches = pane.chosen, pane.menu.searches
        # Within a search a hyphen is part of a name, as in Fast-Talk, until a space comes first.
        modifies = key.character in ("+", "=") or (
            key.character == "-" and self.line.value[-1:] in ("", " ")
        )
        if item and item.run and modifies:
            self.activate(None)
            self.line.set(f"{item.run} {key.character}")
            return True
        if searches:
            self.line.edit(key)
            self.searching()
        elif key.is_printable:
            self.activate(None)
        return searches

    def _line_key(self, key: events.Key) -> None:
        name, text = key.key, self.line.value
        if name == "enter":
            if text.strip() or self.runner.waiting:
                self.run(self.line.take(), key.time)
            else:
                self._run_all(self.held.lines, key.time)
        elif name in ("tab", "shift+tab"):
            choices = self.preview(text).completions
            self.line.set(self.completer.complete(text, choices, 1 if name == "tab" else -1))
        elif name in ("up", "down"):
            self.line.set(self.recall.step(-1 if name == "up" else 1, text))
        elif name in ("pageup", "pagedown"):
            self.activate(self.rolls)
            self.steer(key)
        else:
            self.line.edit(key)

    def visit(self, pane: Pane) -> None:
        if self.active and self.active.menu.searches:
            self.line.set("")
        super().visit(pane)

    def choose(self, pane: Pane, item: Item) -> None:
        if self._reviewing or not (item.run or item.fill):
            super().choose(pane, item)
            return
        shopping = item.run.startswith("spend ")
        self.line.set(item.fill)
        if not shopping:
            self.activate(None)
        if item.run and self.run(item.run, 0, typed=False) and not self.message[0]:
            self.message = f"Ran: {item.run}", "quiet"
        if self.runner.waiting:
            self.activate(self.active if self._reviewing else None)
        if shopping:
            self.line.set("")

    def paste(self, text: str) -> None:
        *lines, last = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        longest = max(map(len, [*lines, last]))
        if len(lines) > _MOST_PASTED or longest > limits.LINE_LENGTH:
            limit = f"{_MOST_PASTED} lines of {limits.LINE_LENGTH} characters"
            self.message = f"That paste is past the limit of {limit}; none of it was run.", "bad"
            return
        if not (self.active and self.active.menu.searches and not lines):
            self.activate(self.active if self._reviewing else None)
        if lines:
            self.line.enter(lines[0])
            lines[0] = self.line.take()
            if not self._run_all([*lines], 0):
                self.held.lines += [last] * bool(last.strip())
                self.changed()
                return
        self.line.enter(last)
        self.searching()

    # Running lines

    def _run_all(self, lines: list[str], time: float) -> bool:
        """Run lines in order, taking each off the list. After a refusal the rest are held."""
        while lines:
            line = lines.pop(0)
            if line.strip() and not self.run(line, time):
                if lines is not self.held.lines:
                    self.held.lines += [x for x in lines if x.strip() and x.strip()[0] != "#"]
                self.changed()
                return False
        return True

    def run(self, text: str, time: float, typed: bool = True) -> bool:
        """Run a line or answer a question. False if it was refused."""
        word, _, rest = text.strip().partition(" ")
        if word.startswith("#"):
            return True
        answering = self.runner.waiting is not None and not self.runner.is_command(text)
        self.recall.add("" if answering else text.strip())
        self.runner.mend = text
        try:
            if word.lower() in (*app_commands.NAMES, "exit"):
                self._app_command(word.lower(), rest.strip())
            else:
                self._submit(text, typed)
        except Refusal as refusal:
            self.message = str(refusal), "bad"
            if typed or not self.line.value:
                self.line.set(self.runner.mend if typed or self.runner.mend != "next" else "")
            self.held.begin(time)
            return False
        finally:
            self.changed()
        return True

    def _submit(self, text: str, typed: bool) -> None:
        if not typed:
            self.runner.settle()
        self.runner.submit(text)
        if receipt := self.runner.receipt:
            self.shown = next(iter(people(receipt.entry.events)), self.shown)
            if receipt.entry.corrects or self.active:
                self.message = receipt.text, "note"

    def _app_command(self, word: str, rest: str) -> None:
        if word == "cancel":
            self.message = ("Dropped; nothing was logged." if self.runner.waiting else ""), "note"
            self.runner.cancel()
        elif word == "drop":
            self.held.lines.clear()
        elif word == "restore":
            self.message = f"Entries restored: {len(restoring.restore(self.campaign))}.", "note"
        elif word == "pane":
            if rest.lower() not in _PANE_NAMES:
                raise Refusal("The panes are party, rolls, grapple and ledger.")
            self.visit(self.panes[_PANE_NAMES.index(rest.lower())])
            self.zoomed = True
        elif word == "sheet":
            self.shown = who_is(rest, self.campaign.state)
            self.activate(self.party)
            self.party.open(sheet(self.now, self.shown))
        else:
            try:
                self.host.go(word, rest)
            except Refusal as refusal:
                self.message = str(refusal), "bad"
        self.changed()
