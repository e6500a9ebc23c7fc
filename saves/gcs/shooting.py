"""A ranged weapon's figures, and whatever in them Hashmark has no rule for."""

import re
from decimal import Decimal

from msgspec import Struct

from rules import limits
from rules.amounts import ZERO
from saves.gcs.node import Node

_YARDS_IN_A_MILE = 1760
_N = r"(\d{1,9}(?:\.\d{1,9})?|\.\d{1,9})"
_RANGE = re.compile(rf"(?:{_N}/)?(?:{_N}-)?{_N}(mi(?:les?|\.)?)?(?:y(?:ar)?ds?\.?)?", re.ASCII)
_MODE = re.compile(r"(\d{1,9})([!#]*)(?:x(\d{1,9}))?([!#]*)", re.ASCII)
_PAIR = re.compile(r"\+?(\d{1,9})(?:[+/](\d{1,9}))?", re.ASCII)
_MARKS = {"!": "full auto only", "#": "high-cyclic bursts"}


class Shooting(Struct):
    accuracy: int = 0
    half_damage: int = 0
    min_range: int = 0
    max_range: int = 0
    rate_of_fire: int = 0
    recoil: int = 0
    # In words, for the weapon's notes and the report.
    unapplied: list[str] = []


def stat(row: Node, field: str) -> str:
    """The saved figure has the bonuses in it, and the user's ST."""
    return row.calc.text(field) or row.text(field)


def count(number: Decimal | int | str | None) -> int:
    return max(0, min(limits.NUMBER, int(Decimal(number or 0))))


def _squeezed(row: Node, field: str) -> str:
    return re.sub(r"[ ,]", "", stat(row, field).lower().replace("×", "x").replace("–", "-"))


def shooting(row: Node, strength: int) -> Shooting:
    """`strength` is what a range such as `x10/x15` multiplies."""
    found = Shooting()
    _range(found, row, strength)
    _rate(found, row)
    for field, second in (("accuracy", "a scope's +{}"), ("recoil", "recoil {} with slugs")):
        text = _squeezed(row, field)
        if pair := _PAIR.fullmatch(text):
            setattr(found, field, count(pair[1]))
            found.unapplied += [second.format(pair[2])] if pair[2] else []
        elif text.strip("-") not in ("", "jet"):
            found.unapplied.append(f"{field} {stat(row, field)}")
    return found


def _range(found: Shooting, row: Node, strength: int) -> None:
    text = _squeezed(row, "range")
    if not (parts := _RANGE.fullmatch(re.sub("x|st|^c/|^-/", "", text))):
        found.unapplied += [f"range {stat(row, 'range')}"] if text.strip("-") else []
        return
    scale = (strength if "x" in text else 1) * (_YARDS_IN_A_MILE if parts[4] else 1)
    half, least, most = (Decimal(part) * scale if part else ZERO for part in parts.groups()[:3])
    found.half_damage, found.min_range, found.max_range = count(half), count(least), count(most)
    if most > limits.NUMBER:
        found.unapplied.append(f"range past {limits.NUMBER} yards ({stat(row, 'range')})")


def _rate(found: Shooting, row: Node) -> None:
    text = _squeezed(row, "rate_of_fire")
    first, _, second = text.partition("/")
    if not (mode := _MODE.fullmatch(first)):
        if text.strip("-"):
            found.unapplied.append(f"rate of fire {stat(row, 'rate_of_fire')}")
        return
    found.rate_of_fire = count(mode[1])
    if mode[3]:
        found.unapplied.append(f"{mode[3]} projectiles a shot")
    found.unapplied += [said for mark, said in _MARKS.items() if mark in first]
    if second:
        found.unapplied.append(f"a second rate of fire, {second}")
