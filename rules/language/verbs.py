"""The table of verbs: the one source for dispatch, completion, the help screen and the manual."""

import re
from collections.abc import Callable, Iterator, Mapping

from msgspec import Struct

from rules.language.verb_names import NAMES
from rules.language.words import Words
from rules.play.command import Command
from rules.play.play import Play
from rules.subjects import load

# One that rolls no dice logs its events itself. Any other gives the command to carry out.
Reader = Callable[[Words, Play], Command | None]
TOPICS = (
    "Sessions",
    "Rolls",
    "Grappling",
    "Fights",
    "Gear and money",
    "Magic and the mind",
    "Time and healing",
    "Points",
    "Rulings",
    "Preparing",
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
    # The format whose release first had it.
    since: int = 1
    # Whether any word may follow the name, so that a mistyped name could pass for one.
    free_words: bool = False

    @property
    def takes_actor(self) -> bool:
        """Whether it is about someone, who may then come before it, or be left out in a fight."""
        return bool(re.match(r"\S+ \[?(WHO|A|HEALER)\b", self.usage))

    @property
    def two_sided(self) -> bool:
        return bool(re.match(r"\S+ (A|HEALER) ", self.usage))


REGISTERED: dict[str, Verb] = {}


class _Verbs(Mapping[str, Verb]):
    """Any verb but `roll` loads them all, since one subject's rules hook into another's."""

    def __getitem__(self, name: str) -> Verb:
        if name == "roll":
            load("verbs", "rolls")
        elif name in NAMES:
            load("verbs")
        return REGISTERED[name]

    def __iter__(self) -> Iterator[str]:
        return iter(NAMES)

    def __len__(self) -> int:
        return len(NAMES)


VERBS = _Verbs()


def verb(
    topic: str,
    usage: str,
    help: str,
    short: str = "",
    text: bool = False,
    since: int = 1,
    free_words: bool = False,
) -> Callable[[Reader], Reader]:
    """Register a reader under each name that begins `usage`, as in `hp|fp|qp WHO ±N`."""

    def register(read: Reader) -> Reader:
        for name in usage.split()[0].split("|"):
            REGISTERED[name] = Verb(name, topic, usage, help, read, short, text, since, free_words)
        return read

    return register
