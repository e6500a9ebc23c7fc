"""The brackets in a note, and what each needs to become a line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from rules.errors import Refusal
from rules.language.brackets import Bracket, found_in, read_bracket
from rules.log.state import State
from rules.rolls import choosing

# Whose names go in front: no one's, one character's, any number, or an attacker's and a target's.
# Damage may be rolled alone or dealt, and a modifier is for the scene or for a roll.
Needs = Literal["no one", "one", "any", "foe", "damage", "modifier"]


class Pick(Struct, frozen=True):
    """One with a `problem` cannot be rolled."""

    written: str
    needs: Needs = "no one"
    problem: str = ""


def _needs(bracket: Bracket) -> Needs:
    choice = bracket.choices[0]
    match bracket.kind:
        case "dice" if choice.name[0].lower() in "st":
            return "one"
        case "dice":
            return "damage"
        case "attack":
            return "foe"
        case "modifier":
            return "modifier"
        case "table":
            return "no one"
        case "control" | "weapon damage":
            return "one"
    return "one" if choice.prefix == "sp" else "any"


def _anyone_rolls(state: State, people: Sequence[str], bracket: Bracket) -> bool:
    for who in people:
        try:
            choosing.best(state, who, bracket.choices)
        except Refusal:
            continue
        return True
    return False


def picks(state: State, notes: Iterable[str], people: Sequence[str]) -> Iterator[Pick]:
    """Plain words, such as `[sic]`, count only if one of these people could roll them."""
    for written in found_in(" ".join(notes)):
        plain = not re.search(r"[\d:|!/@]", written)
        try:
            bracket = read_bracket(written)
        except Refusal as refusal:
            if not plain:
                yield Pick(written, problem=str(refusal))
            continue
        if not plain or bracket.kind != "roll" or _anyone_rolls(state, people, bracket):
            yield Pick(written, _needs(bracket))
