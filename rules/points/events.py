"""Hashes, awards and purchases."""

from decimal import Decimal
from typing import Literal

from msgspec.structs import replace

from rules.amounts import ZERO
from rules.character.profile import bought_as
from rules.limits import Number
from rules.log.account import awarded, charged, hashed
from rules.log.event import Event
from rules.log.folding import character_in, involved, paid
from rules.log.state import State
from rules.sheet.build import Gain


class Awarded(Event, frozen=True, tag="awarded"):
    """Free points, unless they are tied `to` an id."""

    who: str
    points: Decimal
    reason: str = ""
    to: str = ""
    to_name: str = ""
    disad: bool = False

    AUDIENCE = "party"

    def fold(self, state: State) -> State:
        new = awarded(character_in(state, self.who).account, self.points, self.to, self.to_name)
        if self.disad:
            new = replace(new, disad=new.disad + self.points)
        return paid(state, self.who, new)

    def uncovers(self, who: str, what: str) -> bool:
        return self.points < 0 and (who, what) == (self.who, self.to)

    def in_ledger(self, after: State) -> tuple[str, str, str]:
        return "disad" if self.disad else "award", self.to_name, self.reason


class HashesChanged(Event, frozen=True, tag="hashes"):
    who: str
    hash: str
    hash_name: str
    amount: Number

    AUDIENCE = "party"

    def fold(self, state: State) -> State:
        return hashed(state, self.who, self.hash, self.hash_name, self.amount)

    def uncovers(self, who: str, what: str) -> bool:
        return self.amount < 0 and (who, what) == (self.who, self.hash)

    def in_ledger(self, after: State) -> tuple[str, str, str]:
        return "hashes", self.hash_name, "hashes from the GM"


class Bought(Event, frozen=True, tag="bought"):
    """The fold works out how much of the cost was tied."""

    ALTERS_SHEET = True

    who: str
    cost: Decimal
    gain: Gain
    result: str = ""
    # Whether what was asked for was the next level, at whatever price, and not so many points.
    level: bool = False

    AUDIENCE = "party"

    def fold(self, state: State) -> State:
        character = character_in(state, self.who)
        new = charged(character.account, self.gain.id, self.cost)
        return paid(state, self.who, new, build=character.build.gaining(self.gain, self.cost))

    def uncovers(self, who: str, what: str) -> bool:
        return (who, what) == (self.who, self.gain.id)

    def in_ledger(self, after: State) -> tuple[str, str, str]:
        # Not `result`, since an earlier purchase may have been undone.
        return "purchase", self.gain.name, bought_as(after.profile(self.who), self.gain)


class Marked(Event, frozen=True, tag="marked"):
    """A tally that a skill system keeps until the next game day or the next session award."""

    who: str
    mark: str
    amount: Decimal
    until: Literal["day", "award"]

    AUDIENCE = "gm"

    def fold(self, state: State) -> State:
        marks, mark = character_in(state, self.who).marks, f"{self.until}:{self.mark}"
        return involved(state, self.who, marks=marks | {mark: marks.get(mark, ZERO) + self.amount})
