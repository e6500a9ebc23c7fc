"""The table of verbs: the one source for dispatch, completion, the help screen and the manual."""

from collections.abc import Callable

from msgspec import Struct

from rules.language.words import Words
from rules.play.play import Play

Reader = Callable[[Words, Play], None]
TOPICS = (
    "Sessions",
    "Rolls",
    "Grappling",
    "Fights",
    "Magic and the mind",
    "Points",
    "Rulings",
    "Corrections",
)


class Verb(Struct, frozen=True):
    name: str
    topic: str
    usage: str
    help: str
    read: Reader
    short: str = ""
    # Whether the rest of the line is free text, in which `force` is only a word.
    text: bool = False


VERBS: dict[str, Verb] = {}


def verb(
    topic: str, usage: str, help: str, short: str = "", text: bool = False
) -> Callable[[Reader], Reader]:
    """Register a reader under each name that begins `usage`, as in `hp|fp|qp WHO ±N`."""

    def register(read: Reader) -> Reader:
        for name in usage.split()[0].split("|"):
            VERBS[name] = Verb(name, topic, usage, help, read, short, text)
        return read

    return register


def spoken(words: Words) -> str:
    """Which of a reader's names began the line."""
    return words.tokens[0].text.lower()
