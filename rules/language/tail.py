"""All that may follow the names in a command: modifiers, dice, options and a hit location."""

import re
from collections.abc import Collection
from fractions import Fraction
from math import ceil

from msgspec import Struct

from rules import limits
from rules.errors import Refusal
from rules.language import phrases
from rules.language.labels import require_label
from rules.language.matching import Name, Names
from rules.language.words import Words
from rules.log.state import Character, State
from rules.names import words_of
from rules.play.answers import Given
from rules.play.defences import DEFENCES, Guard
from rules.sheet.effect import Modifier
from rules.tables import PARTS, size_modifier
from rules.units import YARDS

ROLL_WORDS = ("on", "secret", "nohash")
GUARD_WORDS = (*DEFENCES, "nodef", "retreat", "feverish")
LATER_GUARD_WORDS = ("drop", "acrobatic")
RANDOM = "random"
# Wherever damage is done: this is what the target is vulnerable to.
BANE = "bane"
PLACES = Names(Name(part, part) for part in (*PARTS, RANDOM))
_SPELLINGS = {"all-out": "allout", "aoa": "allout", "one-hand": "onehand"}
# The only distances that format 1 knew. Any other is a label when it follows a modifier.
_YARDS_OF_1 = dict.fromkeys(("y", "yd", "yds", "yard", "yards"), Fraction(1))
_TIME = re.compile(r"([x×*/])(\d{1,6})", re.ASCII | re.IGNORECASE)
_BURST = re.compile(r"[x×](\d{1,6})", re.ASCII | re.IGNORECASE)
_MOST_EXTRA_TIME = 5


def dice(words: Words) -> Given:
    text = words.take().text[1:].lower()
    if text == "?":
        return Given()
    if text in ("skip", "pass", "fail"):
        return Given(ruling=text)  # type: ignore[arg-type]
    if not re.fullmatch(r"!\d+|\d+(,\d+)*", text, re.ASCII):
        raise Refusal(f'"={text[:20]}" is not dice. Give a sum (=11), the faces (=3,4,4) or =?.')
    numbers = tuple(map(int, text.removeprefix("!").split(",")))
    if text[0] == "!":
        if numbers[0] > limits.NUMBER:
            raise Refusal(f'"={text[:20]}" is past the limit of {limits.NUMBER}.')
        return Given(numbers[0], ruling="value")
    if sum(numbers) > limits.DICE * limits.SIDES:
        raise Refusal(f'"={text[:20]}" is more than any dice can show.')
    return Given(sum(numbers), numbers if len(numbers) > 1 else ())


class Tail(Struct):
    modifiers: list[Modifier] = []
    dice: list[Given] = []
    flags: set[str] = set()
    numbers: dict[str, int] = {}
    # Dice for the steps that take no place among the others.
    named: dict[str, Given] = {}
    base: str = ""
    part: str = ""
    defence: str = ""
    defence_modifiers: list[Modifier] = []

    @property
    def guard(self) -> Guard:
        flags, modifiers = self.flags, tuple(self.defence_modifiers)
        if self.defence == "nodef" and (extra := flags & {"retreat", "feverish"}):
            raise Refusal(f"`{min(extra)}` needs a defence, and the line says `nodef`.")
        dodges = flags.intersection(LATER_GUARD_WORDS)
        if dodges and self.defence not in ("", "dodge"):
            raise Refusal(f"`{min(dodges)}` goes with a dodge, and the line says `{self.defence}`.")
        choice, ways = "dodge" if dodges else self.defence, ("drop" in flags, "acrobatic" in flags)
        return Guard(choice, "retreat" in flags, "feverish" in flags, modifiers, *ways)

    def at_most(self, places: int, what: str) -> list[Given]:
        if len(self.dice) > places:
            raise Refusal(f"{what}, but the line gives {len(self.dice)}.")
        return self.dice


def expect(words: Words, flags: Collection[str], stop: Collection[str] = ()) -> None:
    """Declare a command's keywords before its names are read."""
    words.keywords = {*flags, *stop, *(s for s, flag in _SPELLINGS.items() if flag in flags)}


def read_tail(
    words: Words,
    state: State,
    who: str,
    flags: Collection[str],
    numbers: Collection[str] = (),
    located: bool = False,
    into: Tail | None = None,
    steps: Collection[str] = (),
    later: Collection[str] = (),
    unless: Names | None = None,
) -> Tail:
    """Read until a word that is none of these. `numbers` are keywords only before a number.

    `later` are flags that format 1 lacked: none ends a label, and a name in `unless` comes first.
    """
    found = into or Tail()
    spellings = [s for s, flag in _SPELLINGS.items() if flag in flags]
    while True:
        if words.at("modifier"):
            typed = modifier(words, state, numbers, steps)
            *others, last = typed.label.lower().split() or [""]
            if words.current and others and (last in later or (later and _BURST.fullmatch(last))):
                words.remarks.append(f"`{last}` is read as a label; it counts before the modifiers")
            after_defence = found.defence in DEFENCES
            (found.defence_modifiers if after_defence else found.modifiers).append(typed)
        elif step := _named_dice(words, steps):
            words.take()
            given = dice(words)
            _once(words, f"`{step}`", found.named.get(step), given)
            found.named[step] = given
        elif words.at("dice"):
            found.dice.append(dice(words))
        elif words.at("place") and located:
            words.take()
            part = _part(words, state)
            _once(words, "the hit location", found.part or None, part)
            found.part = part
        elif measured := _measured(words, numbers):
            _once(words, f"`{measured[0]}`", found.numbers.get(measured[0]), measured[1])
            found.numbers[measured[0]] = measured[1]
        elif "injury" in numbers and words.current and words.keyword(BANE):
            found.flags.add(BANE)
        elif word := words.keyword(*flags) or words.keyword(*spellings):
            _flag(words, state, who, found, _SPELLINGS.get(word, word))
        elif not (later and words.current) or (unless and words.at_name() and words.knows(unless)):
            return found
        elif "shots" in numbers and at_burst(words):
            shots = int(words.take().text[1:])
            _once(words, "`shots`", found.numbers.get("shots"), shots)
            found.numbers["shots"] = shots
        elif word := words.keyword(*later):
            found.flags.add(word)
            if word in LATER_GUARD_WORDS and not found.defence:
                found.defence = "dodge"
        else:
            return found


def at_burst(words: Words) -> bool:
    """`x9` is short for `shots 9`."""
    return words.at("word") and bool(_BURST.fullmatch(words.tokens[words.place].text))


def at_later(words: Words, flags: Collection[str]) -> bool:
    return words.at("word") and words.tokens[words.place].text.lower() in flags


def _part(words: Words, state: State) -> str:
    """A human's locations keep their short forms, whatever other bodies are at the table."""
    bodies = (state.profile(c.id).body for c in state.characters.values() if _has_body(c))
    others = dict.fromkeys(name for body in bodies for name in body.names if name not in PARTS)
    names = Names(Name(name, name) for name in others)
    if words.knows(PLACES) and not any(match.exact for match in words.matches(names)):
        return words.name("a hit location", PLACES).value
    return words.name("a hit location", PLACES, names).value


def _has_body(character: Character) -> bool:
    return bool(character.build.joined.body or "body" in character.build.patch.keys)


def _named_dice(words: Words, steps: Collection[str]) -> str:
    """The step whose dice come next, as in `followup=7`."""
    token, after = words.peek(), words.peek(1)
    if not (
        words.current and token and after and after.kind == "dice" and after.start == token.end
    ):
        return ""
    return token.text.lower() if token.kind == "word" and token.text.lower() in steps else ""


def _once(words: Words, what: str, old: object, new: object) -> None:
    if old not in (None, new) and words.current:
        raise Refusal(f"The line gives {what} twice, as {old} and as {new}. Keep one.")


def distance(words: Words) -> int | None:
    """In whole yards, rounded up."""
    yards = words.measure(YARDS if words.current else _YARDS_OF_1)
    if yards is not None and yards > 10 * limits.NUMBER:
        raise Refusal(f"A distance is at most {10 * limits.NUMBER} yards.")
    return None if yards is None else ceil(yards)


def _measured(words: Words, numbers: Collection[str]) -> tuple[str, int] | None:
    """A keyword and its number, or a bare distance, which is the range."""
    if "range" in numbers and (yards := distance(words)) is not None:
        return "range", yards
    token, after, start = words.peek(), words.peek(1), words.place
    word = token.text.lower() if token and token.kind == "word" else ""
    if word not in numbers or after is None:
        return None
    words.take()
    if word == "time":
        if words.current and (pace := _TIME.fullmatch(after.text)) and int(pace[2]):
            words.take()
            return word, _pace(pace[1] == "/", int(pace[2]))
    elif (
        word == "size"
        and (side := words.measure(YARDS if words.current else _YARDS_OF_1)) is not None
    ):
        # A target's longest side, in place of its Size Modifier.
        return word, size_modifier(side)
    elif word in ("range", "speed") and (yards := distance(words)) is not None:
        return word, yards
    elif words.at_number():
        least = -limits.NUMBER if word == "size" else 0
        return word, words.number(f"a number after `{word}`", least)
    words.place = start
    return None


def _pace(haste: bool, factor: int) -> int:
    """+1 for each whole doubling of the time, and -1 for each halving or part of one."""
    return -(factor - 1).bit_length() if haste else min(_MOST_EXTRA_TIME, factor.bit_length() - 1)


def modifier(
    words: Words,
    state: State | None = None,
    numbers: Collection[str] = (),
    steps: Collection[str] = (),
) -> Modifier:
    """`-4 range` is a label, where `range 20` and `20yd` are not."""
    value, label = words.number("a modifier", -limits.NUMBER), []
    while words.at_name() and not _named_dice(words, steps):
        token, after = words.tokens[words.place], words.peek(1)
        counted = after is not None and after.kind == "word" and after.text[0].isdigit()
        word = token.text.lower() if token.kind == "word" else ""
        if word == "force" or (word in numbers and word != "time" and counted):
            break
        if "range" in numbers and words.fork().measure(_YARDS_OF_1) is not None:
            break
        later_distance = "range" in numbers and words.fork().measure(YARDS) is not None
        later_time = word == "time" and word in numbers and after and _TIME.fullmatch(after.text)
        if (later_distance or later_time) and words.current:
            words.remarks.append(
                f"`{token.text}` is read as a label; it counts before the modifiers"
            )
        label.append(words.take())
    if words.current:
        people = state.characters.values() if state else ()
        require_label(label, "the label", {w for one in people for w in words_of(one.name)})
    text = " ".join(" ".join(token.text for token in label).split())
    return Modifier(value, text.rstrip(",; "), typed=True)


def _flag(words: Words, state: State, who: str, found: Tail, word: str) -> None:
    if word == "on":
        attributes = phrases.attributes(state, who)
        if words.peek() and not words.knows(attributes) and words.knows(phrases.characters(state)):
            raise Refusal("`on` takes an attribute. Name someone only if they resist, after `vs`.")
        base = words.name("an attribute", attributes).value
        _once(words, "`on`", found.base or None, base)
        found.base = base
    elif word in (*DEFENCES, "nodef"):
        if found.defence not in ("", word):
            raise Refusal(f"Choose one defence, not both {found.defence} and {word}.")
        found.defence = word
    else:
        found.flags.add(word)
