"""Hashes, awards and purchases."""

from rules.amounts import counted, plain, signed
from rules.log import event as e
from rules.names import listed
from rules.telling.narrator import Narrator, Wording


def tally(narrator: Narrator, who: str, what: str) -> tuple[str, str]:
    """The hashes after a change, as a note and as a sentence."""
    if not narrator.folding:
        return "hash", "Hash."
    old, new = narrator.before.characters[who].account, narrator.state.characters[who].account
    per, count = narrator.state.book.settings.hashes_per_point, new.hashes.get(what, 0)
    if points := plain(new.earned - old.earned):
        earned = f"{count or per}/{per}: +{points} CP"
        return f"hash {earned}", f"Hash {earned} tied to {new.names[what]}."
    return f"hash {count}/{per}", f"Hash {count}/{per}."


def _ended(narrator: Narrator, event: e.Ended) -> None:
    names = listed((narrator.name(who) for who in event.paid), "and", 20)
    paid = f"{signed(event.points)} CP to {names}" if names else "no one is paid"
    narrator.add(f"Session {narrator.state.session} ends: {paid}", tone="points")


def _awarded(narrator: Narrator, event: e.Awarded) -> None:
    tied = f" tied to {event.to_name}" if event.to else ""
    reason = f" ({event.reason})" if event.reason else ""
    narrator.add(f" {signed(event.points)} CP{tied}{reason}", event.who, tone="points")


def _hashes(narrator: Narrator, event: e.HashesChanged) -> None:
    note, _ = tally(narrator, event.who, event.hash)
    narrator.add(f" {event.amount:+} to {event.hash_name} hashes", event.who, note)


def _bought(narrator: Narrator, event: e.Bought) -> None:
    note = ""
    if narrator.folding:
        old, new = (
            state.characters[event.who].account for state in (narrator.before, narrator.state)
        )
        tied = event.cost - (old.free - new.free)
        note = f"{f'{plain(tied)} tied, ' if tied else ''}{plain(new.free)} free left"
    bought = f" buys {event.result or event.gain.name} for {counted(event.cost, 'point')}"
    narrator.add(bought, event.who, note, "points")


def _changed(narrator: Narrator, event: e.Changed) -> None:
    if narrator.open(event.who):
        narrator.add(f": {event.summary}", event.who)


WORDING: Wording = {
    e.Ended: _ended,
    e.Awarded: _awarded,
    e.HashesChanged: _hashes,
    e.Bought: _bought,
    e.Changed: _changed,
}
