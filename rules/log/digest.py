"""What is worth keeping of a folded session: its last state, its ledger and its counts."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal

from msgspec import Struct

from rules.amounts import ZERO
from rules.character.profile import bought_as
from rules.log import event as e
from rules.log.fold import apply
from rules.log.session import Fault, SessionLog
from rules.log.state import Account, State


class LedgerLine(Struct, frozen=True, array_like=True):
    """An award or a purchase, with the balances after it."""

    ref: e.Ref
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
        for event in night.effect(entry):
            before, state = state, apply(state, event)
            if state.payments != before.payments:
                paid = event.paid if isinstance(event, e.Ended) else (getattr(event, "who", ""),)
                lines = (_line(entry.ref, event, who, before, state) for who in paid)
                yield from (line for line in lines if line.points or line.tied)


def _line(ref: e.Ref, event: e.Event, who: str, before: State, after: State) -> LedgerLine:
    old = before.characters[who].account if who in before.characters else Account()
    new = after.characters[who].account
    match event:
        case e.Bought():
            # Not `event.result`, since an earlier purchase may have been undone.
            reason = bought_as(after.profile(who), event.gain)
            kind, what = "purchase", event.gain.name
        case e.Awarded():
            kind, what, reason = "disad" if event.disad else "award", event.to_name, event.reason
        case e.Ended():
            kind, what, reason = "session", "", f"session {after.session}"
        case e.Rolled():
            kind, what, reason = "hashes", event.hash_name or event.trait, "failed rolls"
        case e.HashesChanged():
            kind, what, reason = "hashes", event.hash_name, "hashes from the GM"
        case _:
            kind, what, reason = "carried", "", "carried in"
    points, held = new.total - old.total, new.total - new.free
    tied = points - (new.free - old.free)
    name = after.name(who)
    return LedgerLine(ref, who, name, kind, points, tied, what, reason, new.free, held, new.earned)


def summary(night: SessionLog) -> Summary:
    rolls = [
        event for entry in night.entries for event in night.effect(entry) if type(event) is e.Rolled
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
