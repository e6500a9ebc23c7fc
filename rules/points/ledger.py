"""A PC's points: where they stand, what they could buy, and where they came from."""

from collections.abc import Iterator

from rules.amounts import plain
from rules.log.digest import LedgerLine
from rules.log.history import History
from rules.log.state import State
from rules.points.spending import Prospect, prospect
from rules.sheet.build import id_of


def progress(state: State, who: str) -> list[str]:
    """Tied points, then hashes with the nearest to a point first."""
    account, per = state.characters[who].account, state.book.settings.hashes_per_point
    tied = [f"{account.names[what]} +{plain(points)} tied" for what, points in account.tied.items()]
    hashes = sorted(account.hashes.items(), key=lambda row: -row[1])
    return tied + [f"{account.names[what]} {count}/{per}" for what, count in hashes]


def prospects(state: State, who: str) -> list[Prospect]:
    """The next level of all that they have, or have points or hashes towards."""
    profile, account = state.profile(who), state.characters[who].account
    names = {what: account.names[what] for what in (*account.tied, *account.hashes)}
    names |= {skill.id: skill.name for _, skill in state.book.system.outline(profile)}
    rows = profile.attributes.items()
    priced = (name for name, row in rows if name in state.book.settings.costs and not row.derived)
    names |= {id_of("attribute", name): name for name in priced}
    return [prospect(state, who, what, name) for what, name in names.items()]


def every_line(history: History, who: str = "") -> Iterator[LedgerLine]:
    for session in history.sessions:
        yield from (line for line in history.summary(session).ledger if who in ("", line.who))


def described(line: LedgerLine) -> str:
    if line.kind == "purchase":
        return f"bought {line.reason or line.what}" + (
            f" ({plain(-line.tied)} tied)" if line.tied else ""
        )
    tied = f"tied to {line.what}" if line.what else ""
    return ": ".join(filter(None, (tied, line.reason))) or "award"
