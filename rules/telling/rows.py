"""One line of the log, both as columns for a pane and as a sentence."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rules.log.state import State
from rules.names import given_name, is_title

Tone = Literal["plain", "good", "bad", "great", "awful", "note", "points", "quiet", "struck"]
# What a row is to the exchange that it belongs to.
Part = Literal["", "attack", "defence", "damage", "wound", "check", "remark", "turn"]


class Row(Struct, frozen=True):
    what: str
    sentence: str
    dice: str = ""
    result: str = ""
    note: str = ""
    tone: Tone = "plain"
    # Its number among the entry's dice, counted from 1, or 0 if it has none.
    roll: int = 0
    margin: int = 0
    # The two halves of a bare statement, such as `Guard 1` and `is stunned`.
    subject: str = ""
    says: str = ""
    part: Part = ""
    # `what` without its working, for where that does not fit.
    brief: str = ""
    # A wound's injury, which players do not see of an NPC.
    injury: int | None = None


def packed(rows: Iterable[Row]) -> list[Row]:
    """For a short pane: lines without dice that say several things of one, or one of several."""
    found: list[Row] = []
    for row in rows:
        last = found[-1] if found else None
        if last and last.subject == row.subject and last.says[:3] == row.says[:3] == "is ":
            says = f"{last.says}, {row.says.removeprefix('is ')}"
            found[-1] = replace(last, says=says, what=f"{last.subject} {says}")
        elif last and row.says and last.says == row.says:
            several = f"{last.subject}, {row.subject}"
            found[-1] = replace(last, subject=several, what=f"{several} {_plural(row.says)}")
        else:
            found.append(row)
    return found


def _plural(says: str) -> str:
    verb, space, rest = says.partition(" ")
    return f"{'are' if verb == 'is' else verb.removesuffix('s')}{space}{rest}"


def short_name(state: State, who: str) -> str:
    """The word that the table would use: the id if it is in the name, else the given name."""
    character = state.characters.get(who)
    if character is None:
        return who
    words = character.name.split()
    if character.origin == "spawned":
        return " ".join(words[-2:])
    own = (word for word in words if word.casefold() == who.casefold() and not is_title(word))
    # A monster's first word is seldom its name: the Stone Golem is not Stone.
    described = not character.pc and not is_title(words[0]) and not words[0].endswith(",")
    word = next(own, character.name if described else given_name(character.name).rstrip(","))
    others = (other.name for other in state.characters.values() if other is not character)
    shared = any(word in name.split() and not name[-1].isdigit() for name in others)
    return character.name if shared or len(word) < 3 or word.endswith(".") else word
