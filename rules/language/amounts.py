"""An amount on a line, which may be a number or dice: `-3`, `+1d`."""

import re
from collections.abc import Sequence
from fractions import Fraction
from math import ceil

from rules import limits
from rules.dice import read_dice
from rules.errors import Refusal
from rules.language.tail import dice
from rules.language.words import Token, Words
from rules.play.amount import Amount
from rules.play.play import Play
from rules.units import DAY, SECONDS

_NUMERALS = "one two three four five six seven eight nine ten eleven twelve"
_COUNTS = {"a": 1, "an": 1} | {word: n for n, word in enumerate(_NUMERALS.split(), 1)}
_UNIT = "|".join(unit for unit in SECONDS if len(unit) > 2)
_SPELLED = re.compile(
    r"(?:(?P<part>(?:an? )?(?:half|quarter))(?: of)?(?: an?)?"
    rf"|(?P<count>{'|'.join(_COUNTS)}|\d{{1,4}})"
    rf"(?P<before> and a half)?) (?P<unit>{_UNIT})(?P<after> and a half)?(?!\S)",
    re.ASCII,
)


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


def in_figures(words: Words, anywhere: bool = False) -> None:
    """Turn `a week` or `half an hour` into a measure, at the cursor or `anywhere` after it."""
    place = words.place
    while words.current and place < len(words.tokens):
        ahead = words.tokens[place : place + 8]
        typed = " ".join(token.text.lower() if token.kind == "word" else "?" for token in ahead)
        if (found := _SPELLED.match(typed)) and not re.fullmatch(r"\d+ \w+", found[0]):
            if found["part"]:
                count = 0.5 if found["part"].endswith("half") else 0.25
            else:
                count = _COUNTS.get(found["count"]) or int(found["count"])
                count += 0.5 if found["before"] or found["after"] else 0
            figure = Token("word", f"{count}{found['unit']}", ahead[0].start)
            rest = words.tokens[place + len(found[0].split()) :]
            words.tokens = [*words.tokens[:place], figure, *rest]
        if not anywhere:
            return
        place += 1


def duration(words: Words, bare: int = 0) -> int:
    """In seconds. With `bare`, a number with no unit is so many of those."""
    in_figures(words)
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
