"""The campaign in figures, gathered from each session's summary."""

from collections import Counter
from decimal import Decimal

from msgspec import Struct

from rules.amounts import ZERO
from rules.log.history import History


class Statistics(Struct, frozen=True):
    sessions: list[int]
    # For each PC: all the CP they had earned by the end of each session, and their failures.
    earned: dict[str, list[Decimal]]
    failures: dict[str, Counter[str]]
    # How often each sum of three dice came up in a success roll.
    totals: Counter[int]


def statistics(history: History, pcs: list[str]) -> Statistics:
    found = Statistics(
        list(history.sessions), {pc: [] for pc in pcs}, {pc: Counter() for pc in pcs}, Counter()
    )
    so_far: dict[str, Decimal] = {}
    for session in history.sessions:
        summary = history.summary(session)
        so_far |= {line.who: line.earned_after for line in summary.ledger}
        found.totals.update(summary.totals)
        for pc in pcs:
            found.earned[pc].append(so_far.get(pc, ZERO))
            found.failures[pc].update(summary.failures.get(pc, {}))
    return found
