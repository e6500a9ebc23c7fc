"""The log without its secrets: what the table would be, had only the open things happened."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from rules.log.account import hashed, uncovered
from rules.log.clock import TimePassed
from rules.log.event import Event
from rules.log.rolled import Rolled, Ruled, Thrown
from rules.log.state import State
from rules.log.steps import Step

# The steps that are someone's own roll, and so can be open beside another's secret one.
_OWN_STEPS = (Step.ROLL, Step.VERSUS, Step.TABLE)


class HashHidden(Event, frozen=True):
    """All that is left of a secret failure. It waits until it is part of a point."""

    LOGGED = False

    who: str
    hash: str
    hash_name: str

    def fold(self, state: State) -> State:
        return hashed(state, self.who, self.hash, self.hash_name, 1, secret=True)


class HashesUncovered(Event, frozen=True):
    LOGGED = False
    AUDIENCE = "party"

    who: str
    hash: str

    def fold(self, state: State) -> State:
        return uncovered(state, self.who, self.hash)

    def in_ledger(self, after: State) -> tuple[str, str, str]:
        return "hashes", after.characters[self.who].account.names[self.hash], "failed rolls"


def secrets_in(events: Sequence[Event]) -> list[bool]:
    """For each event of an entry. When the first roll is secret, so is all that came of it."""
    first = next((x for x in events if isinstance(x, Rolled | Thrown | Ruled)), None)
    # In a passage of time a secret roll is one happening among many, and marks what came of it.
    marked = (isinstance(x, TimePassed) or x.MANY_LINES for x in events)
    if first is None or not first.secret or any(marked):
        return [event.secret for event in events]
    return [event.secret or not _is_own_roll(event) for event in events]


def _is_own_roll(event: Event) -> bool:
    step = event.step if isinstance(event, Rolled | Thrown | Ruled) else ""
    return any(own.names(step) for own in _OWN_STEPS)


def without_secrets(events: Sequence[Event], state: State) -> tuple[Event, ...]:
    """`state` is the one before the entry, in this same log."""
    owed = [
        (who, what)
        for who, character in state.characters.items()
        for what, unseen in character.account.unseen.items()
        if unseen.earned
    ]
    found: list[Event] = []
    for event, secret in zip(events, secrets_in(events), strict=True):
        if not secret:
            found += [HashesUncovered(*point) for point in owed if event.uncovers(*point)]
            found.append(event)
        elif isinstance(event, Rolled) and event.hash:
            found.append(HashHidden(event.who, event.hash, event.hash_name or event.trait))
    return tuple(found)


def made_open(events: Iterable[Event]) -> tuple[Event, ...]:
    return tuple(replace(event, secret=False) if event.secret else event for event in events)
