"""What the panes draw: the table at one moment, and who is looking."""

from collections.abc import Callable, Iterator
from functools import cached_property

from rules.log.digest import LedgerLine, ledger
from rules.log.history import History
from rules.log.session import SessionLog
from rules.log.state import State


class Scene:
    """`upto` counts the entries of `night` that have happened. `before` marks what changed."""

    def __init__(
        self,
        state: State,
        history: History,
        night: SessionLog | None,
        *,
        upto: int | None = None,
        before: State | None = None,
        gm: bool = True,
        live: bool = True,
    ) -> None:
        self.state, self.history, self.night = state, history, night
        self.upto = len(night.entries) if night and upto is None else upto or 0
        self.before, self.gm, self.live = before, gm, live
        # Lines that wait under the log: an exchange in progress, or what was typed ahead.
        self.pending: list[tuple[str, str]] = []
        # The indices of the entries to show, when a replay is filtered.
        self.only: set[int] | None = None

    @cached_property
    def tonight(self) -> list[LedgerLine]:
        if self.night is None:
            return []
        last = max((entry.number for entry in self.night.entries[: self.upto]), default=0)
        return [line for line in ledger(self.night) if line.ref.entry <= last]

    def ledger(self) -> Iterator[LedgerLine]:
        """Every award and purchase so far, latest first."""
        yield from reversed(self.tonight)
        for session in reversed(self.history.sessions):
            if self.night and session < self.night.session:
                yield from reversed(self.history.summary(session).ledger)


# A list outlives many scenes, so it asks for the current one each time it is drawn.
Now = Callable[[], Scene]
