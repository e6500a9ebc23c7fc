"""What the panes draw: the table at one moment, and who is looking."""

from collections.abc import Callable, Collection, Iterator
from functools import cached_property

from rules.log.digest import LedgerLine
from rules.log.state import State
from rules.play.shelf import Shelf
from rules.views.view import SessionView, View


class Scene:
    """`upto` counts the entries of `session` that have happened. `before` marks what changed."""

    def __init__(
        self,
        state: State,
        view: View,
        session: SessionView | None,
        *,
        upto: int | None = None,
        before: State | None = None,
        live: bool = True,
    ) -> None:
        self.state, self.view, self.session = state, view, session
        self.upto = len(session) if session and upto is None else upto or 0
        self.before, self.gm, self.live = before, not view.players, live
        # Lines that wait under the log: an exchange in progress, or what was typed ahead.
        self.pending: list[tuple[str, str]] = []
        # The indices of the entries to show, when a replay is filtered.
        self.only: set[int] | None = None
        # The PCs whose players are at their seats, which only the live table knows.
        self.seated: Collection[str] = ()
        # The encounters and tables, which only the live table has.
        self.shelf = Shelf()

    @cached_property
    def tonight(self) -> list[LedgerLine]:
        return [] if self.session is None else self.session.ledger(self.upto)

    def ledger(self) -> Iterator[LedgerLine]:
        """Every award and purchase so far, latest first."""
        yield from reversed(self.tonight)
        for number in reversed(self.view.sessions):
            if self.session is not None and number < self.session.number:
                yield from reversed(self.view.ledger(number))


# A list outlives many scenes, so it asks for the current one each time it is drawn.
Now = Callable[[], Scene]
