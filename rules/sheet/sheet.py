"""A character sheet, in the shape that its TOML file has."""

from decimal import Decimal
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct

from rules.amounts import ZERO, Money
from rules.limits import Count, Number, Positive
from rules.strength import StrengthTable

Difficulty = Literal["easy", "average", "hard", "very hard", "wildcard"]
Path = Literal["mundane", "supernatural"]
SpellClass = Literal["regular", "blocking", "information", "area", "missile", "melee", "other"]


class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Data that is written to a file: defaults are left out, and strange keys are refused."""


class SkillFacts(Record, frozen=True):
    """What the catalogue, a campaign or a sheet says of a skill. Each overrides the one before."""

    base: str | None = None
    difficulty: Difficulty | None = None
    # From its own base; `false` takes the default away.
    default: Number | bool | None = None
    # From other skills or attributes. `Guns` is any specialty, `Guns (*)` the same one.
    defaults: dict[str, Number] | None = None
    cost_base: Number | None = None
    groups: tuple[str, ...] | None = None
    encumbrance: Count | None = None
    technique_of: str | None = None
    limit: Number | None = None
    # Keys that only one skill system reads, written beside the others.
    terms: dict[str, Any] = {}


class SkillLine(SkillFacts, frozen=True):
    """A skill or spell that a character has."""

    SHORT: ClassVar = "points"

    points: Decimal = ZERO
    level: Number | None = None
    bonus: Number = 0
    # Points that count towards the level but were never paid.
    credit: Decimal = ZERO
    # The default it was bought up from, or `none`.
    default_from: str | None = None
    notes: str = ""
    # Spells only.
    cost: Count | None = None
    time: Count | None = None
    kind: SpellClass = "regular"
    # With this, `cost` is the least energy and the caster chooses. `magery` is `cost` a level.
    most: Positive | Literal["magery", "any"] | None = None
    # The energy that buys what it heals, does or gives, once over.
    per: Positive | None = None
    # For an area: the yards of radius that its cost buys.
    radius: Positive = 1
    # Whether `time` is for each point of energy.
    time_each: bool = False
    # Such as `1min` or `2d days`; or `instant`, `permanent`, or `lasting` until it is cleared.
    duration: str = ""
    maintain: Count | Literal["same", "half"] | None = None
    heals: Count = 0
    damage: str = ""
    # For a missile that the sheet has no weapon for.
    accuracy: Count = 0
    half_damage: Count = 0
    max_range: Count = 0
    # Bonuses to its subject.
    gives: dict[str, Number] = {}
    # The attribute that resists it, such as `HT` or `Will-2`.
    resisted: str = ""
    colleges: tuple[str, ...] = ()
    # Its prerequisites, such as `Magery 1`, `Shape Fire or IQ 13` or `6 Air spells`.
    needs: tuple[str, ...] = ()
    # A book's own words for whichever of these is asked for at the table.
    varies: dict[Literal["cost", "maintain", "time", "duration"], str] = {}


SPELL_KEYS = SkillLine.__struct_fields__[SkillLine.__struct_fields__.index("cost") :]


class Situation(Record, frozen=True):
    """A modifier that the GM is offered, since only they can tell whether it holds."""

    when: str
    bonus: Number = 0
    per_level: Number = 0
    # The rolls that it could bear on. With none, they are those that `when` names.
    to: tuple[str, ...] = ()


class Trait(Record, frozen=True):
    SHORT: ClassVar = "points"

    points: Decimal | None = None
    level: Count | None = None
    self_control: Annotated[int, Meta(ge=3, le=18)] | None = None
    bonuses: dict[str, Decimal] = {}
    per_level: dict[str, Decimal] = {}
    # The skills or groups that gain its level.
    talent: tuple[str, ...] = ()
    # The only skills or groups with which its Parry and its mastery count, or `unarmed`.
    covers: tuple[str, ...] = ()
    shock: Count | None = None
    supernatural: bool = False
    disadvantage: bool | None = None
    notes: str = ""
    situations: tuple[Situation, ...] = ()
    # No self-control roll is allowed.
    irresistible: bool = False
    # The sheet's numbers include it already, so its name adds nothing to them.
    counted: bool = False

    @property
    def levels(self) -> int:
        return 1 if self.level is None else self.level


class Mode(Record, frozen=True):
    """Another way of firing a weapon."""

    name: str
    rate_of_fire: Positive = 1
    projectiles: Positive = 1
    # With none, it is the weapon's own.
    recoil: Positive | None = None
    full_auto: bool = False
    bursts: bool = False


class Weapon(Record, frozen=True):
    name: str
    damage: str = ""
    skill: str = ""
    # Other skills or attributes it can be used with, each with its penalty.
    defaults: dict[str, Number] = {}
    level: Number | None = None
    bonus: Number = 0
    per_die: Number = 0
    min_st: Count = 0
    # The ST of a bow or crossbow, which replaces its user's.
    rated_st: Count = 0
    # Modifiers; `false` where the defence is not possible.
    parry: Number | bool | None = None
    block: Number | bool | None = None
    db: Count = 0
    fencing: bool | None = None
    ranged: bool | None = None
    accuracy: Count = 0
    half_damage: Count = 0
    max_range: Count = 0
    rate_of_fire: Positive | None = None
    recoil: Positive = 1
    notes: str = ""
    # Damage that follows a hit, with no roll of its own to hit.
    follow_up: str = ""
    # The modifier of an HT roll that avoids the follow-up, if there is such a roll.
    resist: Number | None = None
    min_range: Count = 0
    # The trait that it comes from, such as Sharp Claws.
    trait: str = ""
    # The gear that it is a use of, where their names differ.
    gear: str = ""
    weight: Decimal = ZERO
    # What it holds when full. With none, nothing is counted.
    shots: Positive | None = None
    # The gear that reloads it. With none, reloading is free.
    ammo: str = ""
    # Seconds, which are for each round if `reload_each`.
    reload: Count = 0
    reload_each: bool = False
    # It leaves the hand with each attack.
    thrown: bool = False
    bulk: Annotated[int, Meta(ge=-30, le=0)] = 0
    # The pellets in each shot.
    projectiles: Positive = 1
    # What a telescopic sight adds to Accuracy.
    scope: Count = 0
    malfunction: Annotated[int, Meta(ge=3, le=19)] | None = None
    # It cannot fire single shots; or it fires in controlled bursts, too fast to be spread.
    full_auto: bool = False
    bursts: bool = False
    modes: tuple[Mode, ...] = ()


class Armour(Record, frozen=True):
    """DR at one location. A damage type's own figure replaces `all`."""

    SHORT: ClassVar = "all"

    all: Count = 0
    cr: Count | None = None
    cut: Count | None = None
    imp: Count | None = None
    pi: Count | None = None
    burn: Count | None = None
    cor: Count | None = None
    fat: Count | None = None
    tox: Count | None = None
    flexible: bool = False
    tough_skin: bool = False
    ablative: bool | Literal["semi"] = False
    hardened: Annotated[int, Meta(ge=0, le=6)] = 0
    # It lies under their gear, whose DR is added. Otherwise it is the total.
    under: bool = False

    def against(self, damage_type: str) -> int:
        own: int | None = getattr(self, damage_type.rstrip("+-"), None)
        return self.all if own is None else own


class Gear(Record, frozen=True):
    """`weight`, `cost` and `uses` are for each one."""

    name: str
    count: Count = 1
    weight: Decimal = ZERO
    cost: Money = ZERO
    # Owned, but not on them.
    stowed: bool = False
    # On them, but neither worn nor at hand.
    packed: bool = False
    # The gear that holds it, and the percentage that it takes off the weight of its own contents.
    inside: str = ""
    lightens: Annotated[int, Meta(ge=0, le=100)] = 0
    uses: Count = 0
    # The uses that are gone from the one that is open.
    used: Count = 0
    # What using it restores, and to which pool.
    heals: str = ""
    pool: str = "HP"
    dr: dict[str, Armour] = {}
    bonuses: dict[str, Decimal] = {}
    situations: tuple[Situation, ...] = ()
    db: Count = 0
    weapons: tuple[Weapon, ...] = ()
    notes: str = ""


class Part(Record, frozen=True):
    """One location of a body. What it leaves out is as for the location that it is `like`."""

    SHORT: ClassVar = "rolls"

    # The totals of 3d on which a random blow lands here.
    rolls: tuple[Annotated[int, Meta(ge=3, le=18)], ...] = ()
    like: str = ""
    to_hit: Number | None = None
    # Its own DR, under whatever is worn.
    dr: Count | None = None


class Custom(Record, frozen=True):
    """An attribute or pool that the ruleset lacks. With a `base`, it rises as that does."""

    SHORT: ClassVar = "value"

    value: Decimal
    base: str = ""
    cost: Decimal = ZERO
    points: Decimal = ZERO
    pool: bool = False


class StartingPoints(Record, frozen=True):
    """What a campaign that ran on paper brings with it."""

    earned: Decimal = ZERO
    free: Decimal = ZERO
    tied: dict[str, Decimal] = {}
    hashes: dict[str, Count] = {}
    # What each pool is short of its maximum.
    lost: dict[str, Count] = {}


class Sheet(Record, frozen=True):
    name: str
    kind: Literal["pc", "npc"] = "pc"
    path: Path | None = None
    player: str = ""
    sex: Literal["male", "female", "other"] | None = None
    human: bool = True
    # Size Modifier.
    sm: Annotated[int, Meta(ge=-30, le=30)] = 0
    # A body plan's name, or its locations. With neither, it is humanoid.
    body: str | dict[str, Part] = ""
    notes: str = ""
    budget: Decimal | None = None
    # With none, it follows from the load.
    encumbrance: Annotated[int, Meta(ge=0, le=4)] | None = None
    strength: StrengthTable | None = None
    attributes: dict[str, Decimal] = {}
    custom: dict[str, Custom] = {}
    dr: dict[str, Armour] = {}
    traits: dict[str, Trait] = {}
    skills: dict[str, SkillLine] = {}
    spells: dict[str, SkillLine] = {}
    weapons: tuple[Weapon, ...] = ()
    money: Money = ZERO
    gear: tuple[Gear, ...] = ()
    carried: StartingPoints = StartingPoints()
    # Tables that only one skill system reads, written beside the others.
    terms: dict[str, Any] = {}
