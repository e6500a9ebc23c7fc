"""The events of format 1. Each is a fact in the past tense; replay never rolls or judges again."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated, ClassVar, Literal, NamedTuple

from msgspec import Meta, Struct

from rules.amounts import ZERO
from rules.book.catalogue import Skill
from rules.book.settings import Setup
from rules.limits import SIDES, Count, Number, Total
from rules.sheet.build import Gain, Patch
from rules.sheet.sheet import Record, Sheet
from rules.success import Die, Outcome, Result
from rules.tables import PostureName

FORMAT = 2

Serial = Annotated[int, Meta(ge=0, le=10**7)]
Faces = tuple[Annotated[int, Meta(ge=1, le=SIDES)], ...]
Presence = Literal["in", "away", "retired"]
# The rolls that a lasting modifier enters.
Scope = Literal["actions", "attacks", "defences", "checks", "all"]


class Ref(NamedTuple):
    """Where an entry is: `3.41` is entry 41 of session 3."""

    session: int
    entry: int

    def __str__(self) -> str:
        return f"{self.session}.{self.entry}"


class Modifier(Record, frozen=True):
    value: Total
    label: str = ""
    # Typed by the GM, as opposed to added by the rules; `fix` replaces only these.
    typed: bool = False

    def __str__(self) -> str:
        return f"{self.value:+} {self.label}".strip()


class Event(
    Struct,
    frozen=True,
    kw_only=True,
    omit_defaults=True,
    forbid_unknown_fields=True,
    tag_field="kind",
    gc=False,
):
    """`entry` is 0 for an event outside any entry. An entry's first event holds the rest."""

    entry: Serial = 0
    at: datetime | None = None
    by: str = ""
    line: str = ""

    ALTERS_SHEET: ClassVar[bool] = False

    @property
    def people(self) -> tuple[str, ...]:
        return tuple(getattr(self, role, "") for role in ("who", "against", "holder", "victim"))


# What the files said, logged ahead of the first entry that rests on it


class SetupRead(Event, frozen=True, tag="setup"):
    format: Annotated[int, Meta(ge=1, le=FORMAT)]
    setup: Setup


class SheetRead(Event, frozen=True, tag="sheet"):
    who: str
    sheet: Sheet


class SkillsRead(Event, frozen=True, tag="catalogue"):
    skills: tuple[Skill, ...]


# Sessions


class Started(Event, frozen=True, tag="started"):
    session: Serial
    title: str = ""


class Titled(Event, frozen=True, tag="titled"):
    title: str


class Ended(Event, frozen=True, tag="ended"):
    paid: tuple[str, ...]
    points: Decimal


class DayBegan(Event, frozen=True, tag="day"):
    pass


class Noted(Event, frozen=True, tag="noted"):
    text: str
    secret: bool = False


class Remarked(Event, frozen=True, tag="remarked"):
    """Something the rules had to say that changes no state. `private` ones show NPC numbers."""

    text: str
    private: bool = False


# Dice. `step` names a roll's place in its entry, which is how a correction finds it again.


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
    secret: bool = False

    @property
    def result(self) -> Result:
        return Result(self.outcome, self.target - self.total)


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
    secret: bool = False


class Ruled(Event, frozen=True, tag="ruled"):
    """The GM skipped a step, or gave its result without dice."""

    step: str
    label: str
    ruling: Literal["skip", "pass", "fail", "value"]
    who: str = ""
    value: Total = 0
    secret: bool = False


class Discarded(Event, frozen=True, tag="discarded"):
    """A roll that a reroll did not keep."""

    total: Total
    dice: Faces = ()
    typed: bool = False


class Contested(Event, frozen=True, tag="contested"):
    """`winner` is empty for a tie."""

    winner: str
    margin: Total = 0
    secret: bool = False


# Bodies


class PoolChanged(Event, frozen=True, tag="pool"):
    who: str
    pool: str
    amount: Total
    reason: str = ""


class Wounded(Event, frozen=True, tag="wounded"):
    who: str
    injury: Total
    part: str
    working: str
    shock: Count = 0
    most_shock: Count = 4
    major: bool = False


class ShockPassed(Event, frozen=True, tag="steadied"):
    who: str


class ConditionChanged(Event, frozen=True, tag="condition"):
    who: str
    condition: str
    on: bool


class PostureChanged(Event, frozen=True, tag="posture"):
    who: str
    posture: PostureName


class ModifierSet(Event, frozen=True, tag="modifier"):
    """On the whole scene when `who` is empty. A value of 0 clears it."""

    label: str
    value: Number
    who: str = ""
    scope: Scope = "actions"


class HoldChanged(Event, frozen=True, tag="hold"):
    """Control gained, up to `most`, or removed. With `outright`, the hold becomes `amount`."""

    holder: str
    victim: str
    amount: Total
    most: Total | None = None
    outright: bool = False


# Fights


class Spawned(Event, frozen=True, tag="spawned"):
    ALTERS_SHEET = True
    who: str
    sheet: Sheet


class Kept(Event, frozen=True, tag="kept"):
    who: str
    name: str


class PresenceChanged(Event, frozen=True, tag="presence"):
    who: str
    presence: Presence


class FightBegan(Event, frozen=True, tag="fight"):
    pass


class FightEnded(Event, frozen=True, tag="peace"):
    pass


class Joined(Event, frozen=True, tag="joined"):
    """A place in the turn order, fixed for the fight."""

    who: str
    speed: Decimal
    dx: Total
    tiebreak: Count


class TurnBegan(Event, frozen=True, tag="turn"):
    who: str
    round: Serial


class Attacked(Event, frozen=True, tag="attacked"):
    who: str
    target: str
    weapon: str

    @property
    def people(self) -> tuple[str, ...]:
        return self.who, self.target


class Committed(Event, frozen=True, tag="committed"):
    """Something used up or taken on until their next turn, such as a Parry or a retreat."""

    who: str
    stance: str


# Character points


class Awarded(Event, frozen=True, tag="awarded"):
    """Free points, unless they are tied `to` an id."""

    who: str
    points: Decimal
    reason: str = ""
    to: str = ""
    to_name: str = ""
    disad: bool = False


class HashesChanged(Event, frozen=True, tag="hashes"):
    who: str
    hash: str
    hash_name: str
    amount: Number


class Bought(Event, frozen=True, tag="bought"):
    """The fold works out how much of the cost was tied."""

    ALTERS_SHEET = True

    who: str
    cost: Decimal
    gain: Gain
    result: str = ""


class Changed(Event, frozen=True, tag="changed"):
    """The sheet changed outside the ledger. `cost` counts in the build, but no balance pays it."""

    ALTERS_SHEET = True

    who: str
    patch: Patch
    summary: str
    cost: Decimal = ZERO
    imported: Sheet | None = None


class Marked(Event, frozen=True, tag="marked"):
    """A tally that a skill system keeps until the next game day or the next session award."""

    who: str
    mark: str
    amount: Decimal
    until: Literal["day", "award"]


# Corrections


class Correction(Event, frozen=True, kw_only=True):
    """`past_session` is given only when the target is in an earlier session.

    `target_at` is the target's time, by which it is known if a merge renumbers it.
    """

    target: Serial
    past_session: Serial = 0
    target_at: datetime | None = None

    def aim(self, session: int) -> Ref:
        return Ref(self.past_session or session, self.target)


class Undone(Correction, frozen=True, tag="undone"):
    """A redo is the undoing of an undo."""

    summary: str = ""
    redo: bool = False


class Revision(Record, frozen=True):
    """What a fix changed in one step. Later fixes of the same entry carry it forward."""

    who: str = ""
    trait: str = ""
    base: str = ""
    modifiers: tuple[Modifier, ...] | None = None
    secret: bool | None = None
    nohash: bool | None = None
    against: str = ""
    part: str = ""


class Fixed(Correction, frozen=True, tag="fixed"):
    """The events after this one in its entry stand in for the target's."""

    revisions: dict[str, Revision] = {}
    reroll: bool = False
