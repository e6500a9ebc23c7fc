"""The events of the dice, which every subject shares."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from rules.limits import SIDES, Total
from rules.log.account import hashed
from rules.log.event import Event, Sight
from rules.log.folding import appeared, character_in
from rules.log.state import State
from rules.log.steps import Step
from rules.sheet.effect import SECRET, Modifier
from rules.success import Die, Outcome, Result

Faces = tuple[Annotated[int, Meta(ge=1, le=SIDES)], ...]
# These are worked out from the other side's score, so they would give it away.
RULE_OF_16, LONG_CONTEST = "Rule of 16", "long contest"


class RollSeen(Event, frozen=True):
    """A roll as players see an NPC's: what was tried, and how it went."""

    LOGGED = False

    step: str
    who: str
    trait: str
    outcome: Outcome
    action: str
    against: str
    hash: str


class Rolled(Event, frozen=True, tag="rolled"):
    step: str
    who: str
    trait: str
    level: Total
    target: Total
    total: Annotated[int, Meta(ge=1, le=100)]
    outcome: Outcome
    modifiers: tuple[Modifier, ...] = ()
    dice: Faces = ()
    typed: bool = False
    die: Die = "3d"
    # What the roll was for, such as `knockdown`, and whom it was aimed at.
    action: str = ""
    against: str = ""
    # Set when the level is a default or rests on another base.
    note: str = ""
    # The id and name of what earned a hash.
    hash: str = ""
    hash_name: str = ""

    @property
    def result(self) -> Result:
        return Result(self.outcome, self.target - self.total)

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        character = character_in(state, self.who)
        if self.against:
            state = appeared(state, self.against)
        if self.hash:
            return hashed(state, self.who, self.hash, self.hash_name or self.trait, 1)
        # A secret roll must not put its NPC on the roster.
        return state if character.pc or self.secret else appeared(state, self.who)

    def shown(self, sight: Sight) -> Event:
        telltale = any(m.label in (RULE_OF_16, LONG_CONTEST) for m in self.modifiers)
        if sight.knows(self.who) and not telltale:
            # They may see that something bears on the roll, but not what.
            veiled = (Modifier(m.value) if m.label.endswith(SECRET) else m for m in self.modifiers)
            return replace(self, modifiers=tuple(veiled))
        trait = "rolls" if self.trait == str(self.level) else self.trait
        return RollSeen(
            self.step, self.who, trait, self.outcome, self.action, self.against, self.hash
        )

    def in_ledger(self, after: State) -> tuple[str, str, str]:
        return "hashes", self.hash_name or self.trait, "failed rolls"


class Thrown(Event, frozen=True, tag="thrown"):
    """Dice that are not a success roll. `value` is what the faces came to, adds included."""

    step: str
    label: str
    roll: str
    total: Total
    value: Total
    who: str = ""
    dice: Faces = ()
    typed: bool = False

    AUDIENCE = "party"

    def shown(self, sight: Sight) -> Event | None:
        # Damage and control tell of whoever dealt them, and a reaction of whoever earned it.
        if Step.EFFECT.names(self.step) or (Step.REACTION.names(self.step) and not self.who):
            return None
        return super().shown(sight)


class Ruled(Event, frozen=True, tag="ruled"):
    """The GM skipped a step, or gave its result without dice."""

    step: str
    label: str
    ruling: Literal["skip", "pass", "fail", "value"]
    who: str = ""
    value: Total = 0
    action: str = ""
    against: str = ""

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        for who in (self.who, self.against) if self.against and not self.secret else ():
            state = appeared(state, who)
        return state

    def shown(self, sight: Sight) -> Event | None:
        if any(kind.names(self.step) for kind in (Step.EFFECT, Step.REACTION, Step.UPKEEP)):
            return None
        if self.ruling == "value" and not sight.knows(self.who):
            return None
        return super().shown(sight)


class Discarded(Event, frozen=True, tag="discarded"):
    """A roll that a reroll did not keep."""

    total: Total
    dice: Faces = ()
    typed: bool = False

    AUDIENCE = "gm"


class Contested(Event, frozen=True, tag="contested"):
    """`winner` is empty for a tie."""

    winner: str
    margin: Total = 0

    AUDIENCE = "table"

    def shown(self, sight: Sight) -> Event:
        return replace(self, margin=0)


class Remarked(Event, frozen=True, tag="remarked"):
    """Something the rules had to say that changes no state. `private` ones show NPC numbers."""

    text: str
    private: bool = False

    AUDIENCE = "table"

    def shown(self, sight: Sight) -> Event | None:
        return None if self.private else self


Roll = Rolled | Thrown
