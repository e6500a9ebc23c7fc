"""Character points. Eighths and ESCARGO's tenths are all exact as decimals."""

import re
from decimal import Decimal
from typing import Annotated

from msgspec import Meta

from rules import limits

ZERO = Decimal(0)
ONE = Decimal(1)
Money = Annotated[Decimal, Meta(title="money")]
_FINEST = Decimal("0.0001")
_WRITTEN = re.compile(r"([+-]?\d{1,9}(?:\.\d{1,9})?|[+-]?\.\d{1,9})(?:/([1-9]\d{0,3}))?", re.ASCII)
_MONEY = re.compile(
    r"([+-]?)\$?([+-]?)((?:\d{1,3}(?:,\d{3}){1,4}|\d{1,13})(?:\.\d{1,4})?|\.\d{1,4})", re.ASCII
)


def in_range(points: Decimal) -> bool:
    return points.is_finite() and abs(points) <= limits.NUMBER and points % _FINEST == 0


def read_points(text: str) -> Decimal | None:
    """Read `2`, `0.5` or `1/8`. None for anything else, thirds included."""
    if not (match := _WRITTEN.fullmatch(text.strip())):
        return None
    points = Decimal(match[1]) / int(match[2] or 1)
    return points if in_range(points) else None


def read_money(text: str) -> Decimal | None:
    """Read `120`, `-0.5` or `$1,200`. None for anything else."""
    if not (match := _MONEY.fullmatch(text.strip())):
        return None
    amount = Decimal(f"{match[1] or match[2]}{match[3].replace(',', '')}")
    return amount if abs(amount) <= limits.MONEY else None


def dollars(amount: Decimal) -> str:
    """`$1,200`, `$0.50` or `-$3`."""
    places = 0 if amount == int(amount) else 2 if amount == round(amount, 2) else 4
    return f"{'-' if amount < 0 else ''}${abs(amount):,.{places}f}"


def why_not_points(text: str) -> str:
    """The reason that `read_points` gave nothing for something that looks like a number."""
    if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(/\d+)?", text, re.ASCII) or text.endswith("."):
        return "it is not a number"
    top, _, bottom = text.partition("/")
    if bottom and not int(bottom):
        return "nothing can be divided by 0"
    if abs(Decimal(top)) > limits.NUMBER * int(bottom or 1):
        return f"numbers go up to {limits.NUMBER}"
    return "numbers go to four decimal places at most"


def plain(points: Decimal | int) -> int | float:
    """The same number as JSON and TOML write it."""
    return int(points) if points == int(points) else float(points)


def signed(points: Decimal | int) -> str:
    return f"{plain(points):+}"


def counted(number: Decimal | int, noun: str, plural: str = "") -> str:
    return f"{plain(number)} {noun if number == 1 else plural or noun + 's'}"
