"""The words of a random table: its ranges, and the dice and other tables inside a result."""

import re
from collections.abc import Iterator
from itertools import pairwise
from math import inf
from typing import Any

from msgspec import Struct

from rules import limits
from rules.dice import Dice, read_dice
from rules.errors import BadValue, Refusal
from rules.log.drawn import FRIGHT, Table
from rules.names import key, tidy
from rules.schema import read

_NUMBER = r"[-+]?\d{1,6}"
_RANGE = (
    rf"(?P<low>{_NUMBER})(?: ?(?:-|to|\.\.) ?(?P<high>{_NUMBER}))?"
    rf"|(?P<up>{_NUMBER}) ?(?:\+|(?:or|and) (?:more|higher|above|up))"
    rf"|(?P<down>{_NUMBER}) ?(?:-|(?:or|and) (?:less|lower|below|under))"
    rf"|(?:>=|≥) ?(?P<least>{_NUMBER})|(?:<=|≤) ?(?P<most>{_NUMBER})"
)
_DICE = r"(?:\d+d\d*|d\d+)(?:(?:[-+−–x×*]| [x×*] )\d+(?:,\d{3})*)*"
_PIECE = (
    r"\[ *(?i:table|/rolltable) +(?P<table>[^\]]+?)(?: +(?P<add>[-+−–]\d{1,5}))? *\]"
    rf"|\[(?P<alone>{_DICE})\]"
    # Any other bracket is kept, to be picked and rolled.
    r"|\[(?:[^\[\]]|\[[^\[\]]*\])*\]"
    rf"|(?<![\w.])(?P<dice>{_DICE})(?![\w])"
)
_DASHES = str.maketrans("−–—", "---")


class Onward(Struct, frozen=True):
    """A roll on another table."""

    name: str
    add: int = 0


def pieces(result: str) -> Iterator[str | Dice | Onward]:
    place = 0
    for found in re.finditer(_PIECE, result):
        if found["table"]:
            yield result[place : found.start()]
            yield Onward(key(found["table"]), int((found["add"] or "0").translate(_DASHES)))
        elif dice := found["alone"] or found["dice"]:
            yield result[place : found.start()]
            yield read_dice(dice.replace(",", ""))
        else:
            continue
        place = found.end()
    yield result[place:]


class _TableFile(Struct):
    dice: str = ""
    title: str = ""
    results: Any = None


def read_table(name: str, data: dict[str, Any]) -> tuple[Table, dict[str, str]]:
    """Also the tables that it names, each with a range that does. A BadValue names the key."""
    file = read(_TableFile, data)
    rows, written = file.results, file.dice or ("3d" if name == FRIGHT else "")
    if isinstance(rows, list):
        written = written or f"1d{max(2, len(rows))}"
        rows = {str(number): text for number, text in enumerate(rows, _least(_dice(written)))}
    if not isinstance(rows, dict) or not rows:
        raise BadValue(("results",), 'needs rows under [results], such as "3-8" = "Rain"')
    if len(rows) > limits.TABLE_ROWS:
        raise BadValue(("results",), f"has more than {limits.TABLE_ROWS} rows")
    if not written:
        raise BadValue((), 'the key "dice" is missing. It goes above [results], as dice = "3d"')
    dice = _dice(written)
    spans = sorted((*_span(typed, dice), typed) for typed in rows)
    for (_, high, before), (low, _, typed) in pairwise(spans):
        if low <= high:
            raise BadValue(("results", typed), f'overlaps "{before}"')
        if low > high + 1:
            gap = f"{high + 1}" if low == high + 2 else f"{high + 1} to {low - 1}"
            raise BadValue(("results", typed), f'leaves a gap after "{before}": nothing has {gap}')
    results, named = [], dict[str, str]()
    for low, high, typed in spans:
        text, onward = _result(typed, rows[typed])
        results.append((int(high if high < inf else low), text))
        named.update((other, typed) for other in onward)
    return Table(name, str(dice), tuple(results), file.title), named


def _least(dice: Dice) -> int:
    return dice.value(dice.count)


def _dice(written: str) -> Dice:
    try:
        return read_dice(written.replace("%", "100"))
    except Refusal as refusal:
        raise BadValue(("dice",), str(refusal)) from None


def _span(typed: str, dice: Dice) -> tuple[float, float]:
    found = re.fullmatch(_RANGE, tidy(typed).translate(_DASHES).lower(), re.ASCII)
    if not found:
        above = key(typed) in ("dice", "title")
        problem = "goes above [results]" if above else 'is not a range such as "3-8", "9" or "17+"'
        raise BadValue(("results", typed), problem)

    def number(text: str) -> int:
        # Percentile dice show 100 as 00.
        return 100 if text == "00" and dice.sides == 100 else int(text)

    if least := found["up"] or found["least"]:
        return number(least), inf
    if most := found["down"] or found["most"]:
        return -inf, number(most)
    low, high = number(found["low"]), number(found["high"] or found["low"])
    if low > high:
        raise BadValue(("results", typed), "runs backward; put the lower number first")
    return low, high


def _result(typed: str, value: object) -> tuple[str, list[str]]:
    path = ("results", typed)
    text = read(str, str(value) if type(value) is int else value, path)
    if not 0 < len(text) <= limits.LINE_LENGTH:
        raise BadValue(path, f"needs from 1 to {limits.LINE_LENGTH} characters of text")
    try:
        return text, [piece.name for piece in pieces(text) if isinstance(piece, Onward)]
    except Refusal as refusal:
        raise BadValue(path, str(refusal)) from None
