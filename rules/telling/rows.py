"""One line of the log, both as columns for a pane and as a sentence."""

from typing import Literal

from msgspec import Struct

from rules.log.state import State

Tone = Literal["plain", "good", "bad", "great", "awful", "note", "points", "quiet", "struck"]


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


def short_name(state: State, who: str) -> str:
    """The one word that the table would use: the id if it is part of the name, else the first."""
    character = state.characters.get(who)
    if character is None:
        return who
    words = character.name.split()
    if character.origin == "spawned":
        return " ".join(words[-2:])
    word = next((word for word in words if word.casefold() == who.casefold()), words[0])
    others = (other.name for other in state.characters.values() if other is not character)
    shared = any(word in name.split() and not name[-1].isdigit() for name in others)
    return character.name if shared or len(word) < 3 or word.endswith(".") else word
