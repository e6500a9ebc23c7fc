"""What each key and each paste does at the live table."""

from collections.abc import Callable

from textual import events

from tui.app.bindings import REVIEW, TABLE, WORDS
from tui.app.line_queue import LineQueue, pasted_lines
from tui.app.pages.four_panes import FourPanes
from tui.app.pages.hints import preview_of
from tui.app.review import Review, SessionReview
from tui.app.runner import Asking
from tui.app.typing_aids import Completer, Previewed


def _offered(waiting: object) -> str:
    """The first modifier that a question offers, such as a trait's for this situation."""
    choices = waiting.question.choices if isinstance(waiting, Asking) else ()
    return next((choice for choice in choices if choice.startswith(("+", "-"))), "")


class TableKeys:
    """`command` carries out one of the app's own words."""

    def __init__(
        self, page: FourPanes, lines: LineQueue, command: Callable[[str, str], None]
    ) -> None:
        self._page, self._lines, self._command = page, lines, command
        self.completer, self.previewed = Completer(), Previewed()

    def press(self, key: events.Key) -> None:
        page, lines = self._page, self._lines
        self.previewed.pressed(key.time)
        if lines.held.takes(key):
            page.changed()
            return
        page.message = ("", "plain")
        action, text = TABLE.action(key), page.line.value
        # A key that types something is only a command when nothing is being typed or asked.
        if action in WORDS and not (key.is_printable and (text or lines.runner.waiting)):
            self._command(action, "")
        elif action == "next":
            lines.run("next", key.time, typed=False)
        elif action == "take over":
            lines.run("answer", key.time, typed=False)
        elif action == "interrupt":
            self._interrupt()
        elif lines.review and not (text or lines.queued) and self._review_key(lines.review, key):
            page.changed()
        elif action == "complete" and not text and (offered := _offered(lines.runner.waiting)):
            page.line.set(f"{offered} ")
        elif lines.review or not (page.switch(key) or self._pane_key(key)):
            self._line_key(action, key)

    def paste(self, text: str) -> None:
        page, lines = self._page, self._lines
        *whole, last = pasted_lines(text)
        if whole or not (page.active and page.active.menu.searches):
            page.activate(page.active if lines.review else None)
        if whole:
            page.line.enter(whole[0])
            if not lines.run_all([page.line.take(), *whole[1:]]) and not lines.queued:
                if last.strip():
                    lines.held.lines.append(last)
                page.changed()
                return
        page.line.enter(last)
        page.searching()

    def _interrupt(self) -> None:
        page, lines = self._page, self._lines
        if page.line.take():
            page.searching()
        elif lines.queued:
            lines.give_up()
        elif lines.runner.waiting:
            self._command("cancel", "")
        else:
            page.message = "Ctrl+Q or `quit` leaves. Everything is saved already.", "note"

    def _review_key(self, review: Review, key: events.Key) -> bool:
        action, item = REVIEW.action(key), self._page.ledger.chosen
        if action == "not yet":
            self._lines.runner.cancel()
        elif item and action == "leave out":
            review.toggle(str(item.key))
        elif item and action == "award" and isinstance(review, SessionReview):
            review.award(str(item.key), int(key.key))
        else:
            return action != "accept" and self._page.steer(key)
        return True

    def _pane_key(self, key: events.Key) -> bool:
        page = self._page
        if (pane := page.active) is None:
            return False
        if page.steer(key):
            return True
        item, searches = pane.chosen, pane.menu.searches
        # Within a search a hyphen is part of a name, as in Fast-Talk, until a space comes first.
        hyphen = key.character == "-" and page.line.value[-1:] not in ("", " ")
        if item and item.run and TABLE.action(key) == "modify" and not hyphen:
            page.activate(None)
            page.line.set(f"{item.run} {key.character}")
            return True
        if searches:
            page.line.edit(key)
            page.searching()
        elif key.is_printable:
            page.activate(None)
        return searches

    def _line_key(self, action: str, key: events.Key) -> None:
        page, lines, text = self._page, self._lines, self._page.line.value
        if action == "enter":
            if text.strip() or lines.runner.waiting or lines.queued:
                line = page.line.take()
                if not (lines.runner.waiting or lines.queued):
                    from tui.app.pages.offers import meant  # not needed for the first paint

                    line = meant(lines.campaign.state, line)
                lines.run(line, key.time, previewed=self.previewed.take(line))
            else:
                page.line.set("")
                lines.run_held(key.time)
        elif action == "complete":
            choices = preview_of(lines.campaign, text).completions
            page.line.set(self.completer.complete(text, choices, 1 if key.key == "tab" else -1))
        elif action == "recall":
            page.line.set(lines.recall.step(-1 if key.key == "up" else 1, text))
        elif action == "scroll":
            page.activate(page.rolls)
            page.steer(key)
        else:
            page.line.edit(key)
