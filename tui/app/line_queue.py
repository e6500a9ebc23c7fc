"""Typed and pasted lines, run in order: at once, or as soon as another writer lets go."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Protocol

from msgspec import Struct

from rules import limits
from rules.errors import Refusal
from saves.campaign import Campaign, Receipt
from saves.locking import Busy, locked
from tui.app.bindings import app_word
from tui.app.review import Review, SessionReview
from tui.app.runner import Asking, LineRunner
from tui.app.typing_aids import Held, Recall

_MOST_PASTED = 5_000


class Queued(Struct, frozen=True):
    text: str
    # When its Enter was pressed, to tell which keys came in the same burst.
    time: float = 0
    # False for a line that a key or a pane stands for, which is never an answer.
    typed: bool = True
    # The preview that was on the screen for it.
    previewed: str = ""


class Listener(Protocol):
    def command(self, word: str, rest: str) -> None:
        """Carry out one of the app's own commands."""

    def committed(self, receipt: Receipt) -> None: ...

    def refused(self, reason: str, mend: str) -> bool:
        """Show the reason. True if `mend` could be put on the command line."""

    def changed(self) -> None: ...


def pasted_lines(text: str) -> list[str]:
    """The last is what follows the last line end. Terminals paste a line end as CR."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    if len(lines) - 1 > _MOST_PASTED or max(map(len, lines)) > limits.LINE_LENGTH:
        limit = f"{_MOST_PASTED} lines of {limits.LINE_LENGTH} characters"
        raise Refusal(f"That paste is past the limit of {limit}; none of it was run.")
    return lines


def _worth_running(text: str) -> bool:
    return text.strip()[:1] not in ("", "#")


class LineQueue:
    """`queued` is empty unless another writer has the lock. `held` lines wait for the user."""

    def __init__(self, campaign: Campaign, listener: Listener) -> None:
        self.campaign, self._listener = campaign, listener
        self.runner, self.held = LineRunner(campaign), Held()
        self.queued: deque[Queued] = deque()
        entries = campaign.history.latest.entries if campaign.history.latest else []
        self.recall = Recall([x.line for x in entries if x.number and x.by == campaign.user])

    @property
    def review(self) -> Review | None:
        return self.runner.waiting if isinstance(self.runner.waiting, Review) else None

    def run(self, text: str, time: float = 0, typed: bool = True, previewed: str = "") -> bool:
        """Run a line or answer a question. False if it was refused, or has to wait."""
        if self.queued and app_word(text) == ("cancel", ""):
            self.give_up()
            return False
        return self._add([Queued(text, time, typed, previewed)])

    def run_all(self, lines: Iterable[str], time: float = 0) -> bool:
        return self._add([Queued(line, time) for line in lines if _worth_running(line)])

    def run_held(self, time: float) -> None:
        lines, self.held.lines = self.held.lines, []
        self.run_all(lines, time)

    def retry(self) -> bool:
        """False while the other writer still has the lock."""
        if self._busy():
            return False
        self._drain()
        return True

    def give_up(self) -> None:
        """Stop waiting. What has not run is held."""
        self.held.lines[:0] = [line.text for line in self.queued if _worth_running(line.text)]
        self.queued.clear()
        self._listener.changed()

    def _add(self, lines: list[Queued]) -> bool:
        behind = bool(self.queued)
        self.queued += lines
        if behind:
            self._listener.changed()
        return not behind and self._drain()

    def _busy(self) -> bool:
        try:
            with locked(self.campaign.folder, 0):
                return False
        except Refusal as refusal:
            # Any other trouble is for the line itself to meet and report.
            return isinstance(refusal, Busy)

    def _drain(self) -> bool:
        """After a refusal the rest are held."""
        while self.queued:
            line = self.queued.popleft()
            try:
                self._run(line)
            except Busy:
                return False
            except Refusal as refusal:
                self._refuse(line, str(refusal))
                return False
            finally:
                self._listener.changed()
        return True

    def _refuse(self, line: Queued, reason: str) -> None:
        mend = self.runner.mend if line.typed or self.runner.mend != "next" else ""
        if not self._listener.refused(reason, mend) and line.typed:
            self.queued.appendleft(Queued(mend))
        self.give_up()
        self.held.begin(line.time)

    def _run(self, line: Queued) -> None:
        runner, text = self.runner, line.text
        if not _worth_running(text) and (text.strip() or runner.waiting is None):
            return
        answering = runner.waiting is not None and not runner.is_command(text)
        self.recall.add("" if answering else text.strip())
        runner.mend = text
        # At a defence, `drop` is the dodge.
        offered = runner.waiting.question.choices if isinstance(runner.waiting, Asking) else ()
        own = None if text.strip().lower() in offered else app_word(text)
        if own and not (own[0] == "restore" and self._busy()):
            self._listener.command(*own)
        elif own:
            self.queued.appendleft(line)
            raise Busy
        else:
            if not line.typed:
                self._write(line, runner.settle)
            self._write(line, lambda: runner.submit(text, line.previewed))
            if runner.receipt:
                self._listener.committed(runner.receipt)

    def _write(self, line: Queued, action: Callable[[], None]) -> None:
        """If the lock is taken, put back just what has not been done."""
        runner, asked = self.runner, self.runner.waiting
        runner.receipt = None
        try:
            action()
        except Busy:
            # One line can commit several entries, and the other writer may have come between them.
            done: Receipt | None = runner.receipt
            if done is None:
                runner.waiting = asked
            elif isinstance(asked, SessionReview) and done.entry.line in asked.lines()[:-1]:
                paid = asked.lines().index(done.entry.line) + 1
                asked.awards = dict([x for x in asked.awards.items() if x[1]][paid:])
                runner.waiting = asked
            elif line.typed:
                line = Queued(runner.mend, line.time)
            self.queued.appendleft(line)
            raise
