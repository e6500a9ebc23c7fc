"""Hashes, awards and purchases."""

from rules.log import events as e
from rules.names import listed
from rules.points import counted, plain, signed
from rules.telling.wording.teller import Teller, Wording


def tally(teller: Teller, who: str, what: str) -> tuple[str, str]:
    """The hashes after a change, as a note and as a sentence."""
    if not teller.folding:
        return "hash", "Hash."
    old, new = teller.before.characters[who].purse, teller.state.characters[who].purse
    per, count = teller.state.book.settings.hashes_per_point, new.hashes.get(what, 0)
    if points := plain(new.earned - old.earned):
        earned = f"{count or per}/{per}: +{points} CP"
        return f"hash {earned}", f"Hash {earned} tied to {new.names[what]}."
    return f"hash {count}/{per}", f"Hash {count}/{per}."


def _ended(teller: Teller, event: e.Ended) -> None:
    names = listed((teller.name(who) for who in event.paid), "and", 20)
    paid = f"{signed(event.points)} CP to {names}" if names else "no one is paid"
    teller.add(f"Session {teller.state.session} ends: {paid}", tone="points")


def _awarded(teller: Teller, event: e.Awarded) -> None:
    tied = f" tied to {event.to_name}" if event.to else ""
    reason = f" ({event.reason})" if event.reason else ""
    teller.add(f" {signed(event.points)} CP{tied}{reason}", event.who, tone="points")


def _hashes(teller: Teller, event: e.HashesChanged) -> None:
    note, _ = tally(teller, event.who, event.hash)
    teller.add(f" {event.amount:+} to {event.hash_name} hashes", event.who, note)


def _bought(teller: Teller, event: e.Bought) -> None:
    note = ""
    if teller.folding:
        old, new = (state.characters[event.who].purse for state in (teller.before, teller.state))
        tied = event.cost - (old.free - new.free)
        note = f"{f'{plain(tied)} tied, ' if tied else ''}{plain(new.free)} free left"
    bought = f" buys {event.result or event.gain.name} for {counted(event.cost, 'point')}"
    teller.add(bought, event.who, note, "points")


def _changed(teller: Teller, event: e.Changed) -> None:
    if teller.open(event.who):
        teller.add(f": {event.summary}", event.who)


WORDING: Wording = {
    e.Ended: _ended,
    e.Awarded: _awarded,
    e.HashesChanged: _hashes,
    e.Bought: _bought,
    e.Changed: _changed,
}
