"""A ranged weapon's figures, and whatever in them Hashmark has no rule for."""

import re
from decimal import Decimal

from msgspec import Struct

from rules import limits
from rules.amounts import ZERO
from rules.sheet.sheet import Mode
from saves.gcs.node import Node, leading_number

_YARDS_IN_A_MILE = 1760
_N = r"(\d{1,9}(?:\.\d{1,9})?|\.\d{1,9})"
_RANGE = re.compile(rf"(?:{_N}/)?(?:{_N}-)?{_N}(mi(?:les?|\.)?)?(?:y(?:ar)?ds?\.?)?", re.ASCII)
_MODE = re.compile(r"(\d{1,9})([!#]*)(?:x(\d{1,9}))?([!#]*)", re.ASCII)
_PAIR = re.compile(r"\+?(\d{1,9})(?:[+/](\d{1,9}))?", re.ASCII)
_SHOTS = re.compile(r"(t|\d{1,9})(?:\+(\d{1,9}))?(?:\((\d{1,9})(i?)\))?", re.ASCII)


class Shooting(Struct):
    accuracy: int = 0
    half_damage: int = 0
    min_range: int = 0
    max_range: int = 0
    rate_of_fire: int = 0
    recoil: int = 0
    scope: int = 0
    bulk: int = 0
    shots: int = 0
    reload: int = 0
    reload_each: bool = False
    thrown: bool = False
    mode: Mode = Mode("")
    modes: tuple[Mode, ...] = ()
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
    _shots(found, row)
    found.bulk = max(-30, min(0, leading_number(_squeezed(row, "bulk"))))
    for field in ("accuracy", "recoil"):
        text = _squeezed(row, field)
        if pair := _PAIR.fullmatch(text):
            setattr(found, field, count(pair[1]))
            if field == "accuracy":
                found.scope = count(pair[2])
            elif pair[2]:
                found.unapplied.append(f"recoil {pair[2]} with slugs")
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


def _mode(text: str) -> Mode | None:
    if not (parts := _MODE.fullmatch(text)):
        return None
    rate, pellets = count(parts[1]) or 1, count(parts[3]) or 1
    name = "bursts" if "#" in text else "auto" if rate > 3 else "shot" if pellets > 1 else "single"
    return Mode(name, rate, pellets, full_auto="!" in text, bursts="#" in text)


def _rate(found: Shooting, row: Node) -> None:
    text = _squeezed(row, "rate_of_fire")
    first, _, second = text.partition("/")
    if not (mode := _mode(first)):
        if text.strip("-"):
            found.unapplied.append(f"rate of fire {stat(row, 'rate_of_fire')}")
        return
    found.rate_of_fire, found.mode = mode.rate_of_fire, mode
    if other := _mode(second):
        found.modes = (other,)
    elif second:
        found.unapplied.append(f"a second rate of fire, {second}")


def _shots(found: Shooting, row: Node) -> None:
    """`30+1(3)`, `6(3i)` or `T(1)`."""
    text = _squeezed(row, "shots")
    if not (parts := _SHOTS.fullmatch(text)):
        found.unapplied += [f"shots {stat(row, 'shots')}"] if text.strip("-") else []
        return
    found.thrown, found.reload, found.reload_each = parts[1] == "t", count(parts[3]), bool(parts[4])
    found.shots = 0 if found.thrown else count(int(parts[1]) + int(parts[2] or 0))
