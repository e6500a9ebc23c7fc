"""What a skill may say under ESCARGO, and the steps between two weapons."""

from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict

from rules.book.catalogue import Skill
from rules.book.system import Use

MOST_EASE = 60
Ease = Annotated[int, Meta(ge=-MOST_EASE, le=MOST_EASE)]
Length = Literal["close", "short", "medium", "long"]
Balance = Literal["balanced", "semi-balanced", "unbalanced"]
Hands = Literal["one", "two", "more"]
Grip = Literal["close", "centre", "wide"]
Flexibility = Literal["rigid", "one joint", "flexible"]

PROPERTIES: dict[str, tuple[str, ...]] = {
    "length": get_args(Length),
    "balance": get_args(Balance),
    "hands": get_args(Hands),
    "grip": get_args(Grip),
    "flexibility": get_args(Flexibility),
    "use": get_args(Use),
}


class AbilityEases(Struct, frozen=True):
    """The abilities that a combat skill is built from, each with the Ease it would have alone."""

    strike: Ease | None = None
    parry: Ease | None = None
    improved_parry: Ease | None = None
    damage_bonus: Ease | None = None
    off_hand_use: Ease | None = None

    @property
    def held(self) -> dict[str, int]:
        return {name: ease for name, ease in asdict(self).items() if ease is not None}


class Terms(Struct, frozen=True):
    ease: Ease | None = None
    hobby: bool = False
    overlap: dict[str, float | str] = {}
    # A specialty or a maneuver: this share of another skill.
    part_of: str = ""
    share: float | str = "1/3"
    # A combined skill or a style.
    parts: tuple[str, ...] = ()
    abilities: AbilityEases = AbilityEases()
    combining: Literal["level", "differences", "defaults"] = "level"
    # A skill that gives any of these is a weapon, and like a sword in the rest.
    length: Length = "medium"
    balance: Balance = "balanced"
    hands: tuple[Hands, ...] = ("one",)
    grip: Grip = "close"
    flexibility: Flexibility = "rigid"
    use: tuple[Use, ...] = ("swung", "thrust")


_PLAIN = Terms()


def terms_of(skill: Skill) -> Terms:
    return msgspec.convert(skill.terms, Terms) if skill.terms else _PLAIN


def is_weapon(skill: Skill) -> bool:
    return not PROPERTIES.keys().isdisjoint(skill.terms)


def uses(terms: Terms) -> tuple[Use, ...]:
    return terms.use or _PLAIN.use


def _apart(name: str, first: str, second: str) -> int:
    return abs(PROPERTIES[name].index(first) - PROPERTIES[name].index(second))


def weapon_steps(known: Terms, held: Terms, use: Use | None = None) -> dict[str, int]:
    """The penalty for each difference. With no `use`, the weapon is put to the first it lists."""
    use = use or uses(held)[0]
    strange_use = -6 if use == "thrown" or known.use == ("thrown",) else -2
    hands = (_apart("hands", mine, its) for mine in known.hands for its in held.hands)
    steps = {
        "length": -2 * _apart("length", known.length, held.length),
        "balance": (-1 if use == "thrust" else -2) * _apart("balance", known.balance, held.balance),
        "hands": -2 * min(hands, default=0),
        "grip": -2 * ((known.grip == "close") != (held.grip == "close")),
        "flexibility": -2 * _apart("flexibility", known.flexibility, held.flexibility),
        "use": 0 if use in known.use else strange_use,
    }
    return {name: penalty for name, penalty in steps.items() if penalty}
