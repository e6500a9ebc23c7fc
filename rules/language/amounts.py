"""An amount on a line, which may be a number or dice: `-3`, `+1d`."""

import re
from collections.abc import Sequence
from fractions import Fraction
from math import ceil

from rules import limits
from rules.dice import read_dice
from rules.errors import Refusal
from rules.language.tail import dice
from rules.language.words import Words
from rules.play.amount import Amount
from rules.play.play import Play
from rules.units import DAY, SECONDS


def signed_amount(words: Words, what: str) -> Amount:
    if not words.at("throw"):
        return Amount(words.change(what))
    text = words.take().text
    return Amount(-1 if text[0] == "-" else 1, str(read_dice(text[1:])))


def dice_amount(words: Words) -> Amount | None:
    """Dice at the cursor, with or without a sign."""
    if words.at("throw"):
        return signed_amount(words, "")
    token = words.peek()
    if token and token.kind == "word" and re.fullmatch(r"\d+d\d*([-+x]\d+)*", token.text.lower()):
        return Amount(1, str(read_dice(words.take().text)))
    return None


def supply_amounts(words: Words, play: Play, amount: Amount, people: Sequence[str]) -> None:
    """Take the line's dice off it, wherever they are. One set serves for everyone."""
    if not amount.dice:
        return
    typed = words.fork([token for token in words.tokens if token.kind == "dice"])
    typed.place, given = 0, []
    while not typed.done:
        given.append(dice(typed))
    if len(given) not in (0, 1, len(people)):
        each = f", or one for each of the {len(people)}" if len(people) > 1 else ""
        raise Refusal(f"The amount takes one set of dice{each}, but the line gives {len(given)}.")
    words.strike(typed.tokens)
    play.supply(given * len(people) if len(given) == 1 else given)


def duration(words: Words, bare: int = 0) -> int:
    """In seconds. With `bare`, a number with no unit is so many of those."""
    seconds = words.measure(SECONDS)
    while seconds is not None and (more := words.measure(SECONDS)) is not None:
        seconds += more
    if seconds is None:
        if not bare or not words.at_number():
            words.missing("a duration, such as 30s, 10min, 2h or 3 days")
        seconds = Fraction(bare * words.number("the minutes", 1))
    if not 1 <= seconds <= limits.YEARS * 365 * DAY:
        raise Refusal(f"A duration runs from 1 second to {limits.YEARS} years.")
    return ceil(seconds)
