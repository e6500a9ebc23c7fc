"""The phrases of the verbs for time: hours, repeats, a physician, and named dice."""

import re
from collections import Counter

from rules import limits
from rules.book.calendar import read_hour
from rules.errors import Refusal
from rules.language import phrases
from rules.language.tail import dice
from rules.language.words import Token, Words
from rules.play.play import Play
from rules.time.passage import ROLLS, Physician, dice_name
from rules.time.recovery import PHYSICIAN, medical

_TIMES = re.compile(r"[x×*](\d{1,30})", re.ASCII | re.IGNORECASE)


def take_dice(words: Words, play: Play, placed: bool = True) -> None:
    """Take named dice, as `wake=9`, off the line; and if they are `placed`, the others too."""
    counts, taken, loose = Counter[str](), list[Token](), []
    for place in range(words.place, len(words.tokens)):
        token, name = words.tokens[place], words.tokens[place - 1]
        if token.kind != "dice":
            continue
        at = words.fork()
        at.place, kind = place, name.text.lower()
        if name.kind == "word" and kind in ROLLS:
            counts[kind] += 1
            play.supply_for(dice_name(kind, counts[kind]), dice(at))
            taken += [name, token]
        elif placed:
            loose.append(dice(at))
            taken.append(token)
    words.strike(taken)
    play.supply(loose)


def unsign(words: Words) -> None:
    """Make plain words of `+10min` and `+3days`, which read as a modifier and a label."""
    first, second = words.peek(), words.peek(1)
    if first and first.text == "+" and second is None:
        words.take()
    if first is None or first.kind not in ("modifier", "throw"):
        return
    if first.text[0] == "-":
        raise Refusal("Time never runs backward. `undo` takes a passage of time back.")
    joined = second is not None and second.kind == "word" and second.text[0].isalpha()
    text = first.text[1:] + (second.text if second and joined else "")
    words.tokens[words.place : words.place + 1 + joined] = [Token("word", text, first.start)]


def typed_hour(words: Words) -> int | None:
    for length in (2, 1):
        tokens = words.tokens[words.place :][:length]
        if (hour := read_hour(" ".join(token.text for token in tokens))) is not None:
            words.place += len(tokens)
            return hour
    if words.at("word") and ":" in (text := words.tokens[words.place].text):
        raise Refusal(f'"{text[:20]}" is not an hour. They run from 00:00 to 23:59.')
    return None


def take_physician(words: Words, play: Play) -> Physician | None:
    """Take `under WHO` or `under 14` off the end of the line."""
    for place in range(words.place + 1, len(words.tokens) + 1):
        ahead = words.fork()
        ahead.place = place
        if not ahead.keyword("under"):
            continue
        if ahead.at_number():
            found = Physician(skill=ahead.number("the physician's skill", 3, 99))
        else:
            found = Physician(phrases.person(ahead, play.state))
            if not medical(play.state, found.who, PHYSICIAN):
                raise Refusal(f"{play.name(found.who)} cannot roll {PHYSICIAN}.")
        words.strike(words.tokens[place : ahead.place])
        return found
    return None


def repeats(words: Words) -> int | None:
    token = words.peek()
    if not token or token.kind != "word" or not (found := _TIMES.fullmatch(token.text)):
        return None
    if not 1 <= int(found[1]) <= limits.REPEATS:
        raise Refusal(f"A timer comes round from 1 to {limits.REPEATS} times.")
    words.take()
    return int(found[1])
