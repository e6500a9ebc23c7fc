"""What is worth keeping of a folded session: its last state, its ledger and its counts."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal

from msgspec import Struct

from rules.amounts import ZERO
from rules.log.event import Event, Ref
from rules.log.rolled import Rolled
from rules.log.session import Fault, SessionLog
from rules.log.state import Account, State


class LedgerLine(Struct, frozen=True, array_like=True):
    """An award or a purchase, with the balances after it."""

    ref: Ref
    who: str
    name: str
    kind: str
    points: Decimal
    # How much of `points` was tied, and to what.
    tied: Decimal
    what: str
    reason: str
    free_after: Decimal
    tied_after: Decimal
    earned_after: Decimal


class Summary(Struct, frozen=True):
    session: int
    title: str
    date: datetime | None
    entries: int
    rolls: int
    ledger: list[LedgerLine]
    # How often each sum of three dice came up, and each PC's failures by trait.
    totals: dict[int, int]
    failures: dict[str, dict[str, int]]

    @property
    def points(self) -> Decimal:
        awards = (line for line in self.ledger if line.kind not in ("purchase", "carried"))
        return sum((line.points for line in awards), ZERO)


class Snapshot(Struct, frozen=True):
    """`faults` are those of every session so far."""

    state: State
    faults: list[Fault]


def ledger(night: SessionLog, start: int = 0) -> Iterator[LedgerLine]:
    """The lines of a session, from the entry at index `start`."""
    states = night.states
    for place in range(start, len(night.entries)):
        if states[place].payments == states[place + 1].payments:
            continue
        state, entry = states[place], night.entries[place]
        for event in (events := night.effect(entry)):
            before, state = state, event.fold(state) if events[1:] else states[place + 1]
            if state.payments != before.payments:
                paid = (w for w, c in state.characters.items() if c is not before.characters.get(w))
                lines = (_line(entry.ref, event, who, before, state) for who in paid)
                yield from (line for line in lines if line.points or line.tied)


def _line(ref: Ref, event: Event, who: str, before: State, after: State) -> LedgerLine:
    old = before.characters[who].account if who in before.characters else Account()
    new = after.characters[who].account
    kind, what, reason = event.in_ledger(after)
    points, held = new.total - old.total, new.total - new.free
    tied = points - (new.free - old.free)
    name = after.name(who)
    return LedgerLine(ref, who, name, kind, points, tied, what, reason, new.free, held, new.earned)


def summary(night: SessionLog) -> Summary:
    rolls = [
        event for entry in night.entries for event in night.effect(entry) if type(event) is Rolled
    ]
    characters = night.state.characters
    failures: dict[str, dict[str, int]] = {who: {} for who, c in characters.items() if c.pc}
    for roll in rolls:
        if roll.who in failures and roll.outcome.endswith("failure"):
            failures[roll.who][roll.trait] = failures[roll.who].get(roll.trait, 0) + 1
    return Summary(
        night.session,
        night.state.title if night.state.session == night.session else "",
        next((entry.at for entry in night.entries if entry.number), None),
        night.last_number,
        len(rolls),
        list(ledger(night)),
        dict(Counter(roll.total for roll in rolls if roll.die != "d100")),
        failures,
    )
