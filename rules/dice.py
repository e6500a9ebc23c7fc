"""Dice and damage as they are written, and their exact distributions."""

import re
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from math import floor

from msgspec import Struct
from msgspec.structs import replace

from rules import limits
from rules.errors import Refusal

# Given a number of sides, the face that comes up.
Roller = Callable[[int], int]

# Control is a hold on the target, in place of a wound.
CONTROL = "ctrl"
DAMAGE_TYPES = (
    "cr", "cut", "imp", "pi-", "pi", "pi+", "pi++", "burn", "cor", "fat", "tox", CONTROL,
)  # fmt: skip
# The divisor `(inf)`, which leaves nothing of any DR that a sheet can hold.
IGNORES_DR = Fraction(10**12)
# The words that may follow the type.
DAMAGE_WORDS = ("dkb", "nkb", "ex")
_LONG_TYPES = {
    "crushing": "cr", "cutting": "cut", "impaling": "imp", "piercing": "pi", "burning": "burn",
    "corrosion": "cor", "fatigue": "fat", "toxic": "tox", "control": CONTROL,
}  # fmt: skip
_SIGNS = str.maketrans({"−": "-", "–": "-", "—": "-", "×": "x", "*": "x"})
_DICE = r"(?P<count>\d{0,30})d(?P<sides>\d{1,30})?(?P<inner>(?:[+-]\d{1,30})*)"
_DICE += r"(?:x(?P<times>\d{1,30})(?P<outer>(?:[+-]\d{1,30})*))?"
_DAMAGE = (
    r"(?P<muscle>sw(?:ing)?|thr(?:ust)?)?(?P<amount>[-+\ddx]*?)"
    r"(?:\((?P<divisor>\d{0,4}\.?\d{1,4}|inf|∞)\))?(?P<type>[a-ce-z][a-z]+[+-]{0,2})?"
)
_MARKS = re.compile(rf"[ ,]({'|'.join(DAMAGE_WORDS)})\b", re.IGNORECASE)
_FRAGMENTS = re.compile(r"\[([^\[\]]{1,40}?)(?: ?cut)?\]")


class Dice(Struct, frozen=True):
    """The sum of the faces, multiplied by `times`, plus `adds`. No dice is a flat number."""

    count: int
    adds: int = 0
    sides: int = 6
    times: int = 1

    def __str__(self) -> str:
        if not self.count:
            return str(self.adds)
        sides = "" if self.sides == 6 else self.sides
        times = "" if self.times == 1 else f"x{self.times}"
        return f"{self.count}d{sides}{times}{f'{self.adds:+}' if self.adds else ''}"

    @property
    def thrown(self) -> str:
        """The physical dice alone."""
        return str(Dice(self.count, 0, self.sides))

    def plus(self, adds: int = 0, per_die: int = 0) -> "Dice":
        return replace(self, adds=self.adds + adds + per_die * self.count)

    def value(self, total: int) -> int:
        return total * self.times + self.adds

    def scaled(self, multiplier: Fraction) -> "Dice":
        """Dice+Adds: part of a die joins the adds at its average, rounded down once."""
        count = self.count * multiplier
        part = (count - floor(count)) * Fraction(self.sides + 1, 2) * self.times
        return replace(self, count=floor(count), adds=floor(self.adds * multiplier + part))

    def odds(self) -> dict[int, Fraction]:
        """The chance of each value."""
        ways, outcomes = _ways(self.count, self.sides), self.sides**self.count
        return {self.value(total): Fraction(count, outcomes) for total, count in ways.items()}


@lru_cache(maxsize=64)
def _ways(count: int, sides: int) -> dict[int, int]:
    ways = Counter({0: 1})
    for _ in range(count):
        before, ways = ways, Counter()
        for total, number in before.items():
            for face in range(1, sides + 1):
                ways[total + face] += number
    return ways


THREE_D = Dice(3)
D100 = Dice(1, sides=100)


class Damage(Struct, frozen=True):
    """`muscle` is `thr`, `sw` or empty; with muscle, `dice` is what is added to it."""

    dice: Dice
    type: str = "cr"
    divisor: Fraction = Fraction(1)
    muscle: str = ""
    # What the yards of knockback are multiplied by: 2 for `dkb`, and 0 for `nkb`.
    knockback: int = 1
    explosive: bool = False
    fragments: Dice | None = None

    def __str__(self) -> str:
        amount = str(self.dice)
        if self.muscle:
            amount = self.muscle + ("" if amount == "0" else f"+{amount}".replace("+-", "-"))
        divisor = "" if self.divisor == 1 else f"({divisor_text(self.divisor)})"
        words = [f"{amount}{divisor}", f"[{self.fragments}]" if self.fragments else "", self.type]
        words += ["ex" if self.explosive else "", ("nkb", "", "dkb")[self.knockback]]
        return " ".join(filter(None, words))

    def swung(self, thrust: Dice, swing: Dice) -> "Damage":
        """The damage of someone with this strength."""
        if not self.muscle:
            return self
        own = thrust if self.muscle == "thr" else swing
        dice = replace(self.dice, count=own.count + self.dice.count, adds=own.adds + self.dice.adds)
        return replace(self, dice=dice, muscle="")


def divisor_text(divisor: Fraction) -> str:
    return "inf" if divisor == IGNORES_DR else f"{float(divisor):g}"


def _squeezed(text: str) -> str:
    if re.search(r"\d\s+\d|d\s+\d", text, re.IGNORECASE):
        return "?"  # `1 2d` must not become 12d
    return "".join(text.lower().translate(_SIGNS).split())


def _adds(text: str | None) -> int:
    return sum(int(add) for add in re.findall(r"[+-]?\d+", text or ""))


def read_dice(text: str) -> Dice:
    match = re.fullmatch(_DICE, _squeezed(text), re.ASCII)
    if not match:
        raise Refusal(f'"{text}" is not dice. Write them like 3d, 2d+1, 6dx2 or 1d20.')
    times = int(match["times"] or 1)
    adds = _adds(match["inner"]) * times + _adds(match["outer"])
    dice = Dice(int(match["count"] or 1), adds, int(match["sides"] or 6), times)
    if not 1 <= dice.count <= limits.DICE:
        raise Refusal(f"A roll takes from 1 to {limits.DICE} dice, not {dice.count}.")
    if not 2 <= dice.sides <= limits.SIDES:
        raise Refusal(f"A die has from 2 to {limits.SIDES} sides, not {dice.sides}.")
    if not 1 <= times <= limits.NUMBER or abs(adds) > limits.NUMBER:
        raise Refusal(f'The numbers in "{text}" are past the limit of {limits.NUMBER}.')
    return dice


def read_damage(text: str) -> Damage:
    """Read `2d-1(2) cut`, `sw+1 cr dkb` or `8d [2d] cr ex`. With no type, it is crushing."""
    marks = {word.lower() for word in _MARKS.findall(text)}
    if {"dkb", "nkb"} <= marks:
        raise Refusal("Damage cannot have both `dkb` and `nkb`.")
    fragments = _FRAGMENTS.search(text)
    plain = _FRAGMENTS.sub(" ", _MARKS.sub("", text), 1)
    match = re.fullmatch(_DAMAGE, _squeezed(plain), re.ASCII)
    if not match or not (match["muscle"] or match["amount"]):
        raise Refusal(f'"{text}" is not damage. Write it like 7 cut, 2d-1(2) pi or sw+1 cut.')
    kind = _LONG_TYPES.get(match["type"], match["type"] or "cr")
    if kind not in DAMAGE_TYPES:
        raise Refusal(f'"{kind}" is not a damage type. They are {", ".join(DAMAGE_TYPES)}.')
    amount = match["amount"]
    if re.fullmatch(r"(?:[+-]?\d{1,30}(?:[+-]\d{1,30})*)?", amount):
        dice = Dice(0, _adds(amount))
        if abs(dice.adds) > limits.NUMBER:
            raise Refusal(f'The numbers in "{text}" are past the limit of {limits.NUMBER}.')
    else:
        dice = read_dice(amount.removeprefix("+"))
    if not match["muscle"] and not dice.count and dice.adds < 0:
        raise Refusal(f'Damage cannot be negative, as "{text}" is.')
    divisor = IGNORES_DR if match["divisor"] in ("inf", "∞") else Fraction(match["divisor"] or 1)
    if not divisor:
        raise Refusal("An armour divisor cannot be 0.")
    muscle = {"s": "sw", "t": "thr", "": ""}[(match["muscle"] or "")[:1]]
    knockback = 2 if "dkb" in marks else 0 if "nkb" in marks else 1
    pieces = read_dice(fragments[1]) if fragments else None
    return Damage(dice, kind, divisor, muscle, knockback, "ex" in marks, pieces)
