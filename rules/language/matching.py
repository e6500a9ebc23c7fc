"""Matching typed words to names: the longest run wins, each word by its start."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from msgspec import Struct

from rules.names import words_of
from rules.schema import packaged


class Name(Struct, frozen=True):
    """`value` is what it stands for, `shown` is for messages, and completion types `typed`."""

    value: str
    shown: str
    aliases: tuple[str, ...] = ()
    typed: str = ""
    # The value of a name that stands for this one too, and wins where both match.
    under: str = ""


class Typed(Struct, frozen=True):
    """One word on the line. A keyword can be part of a name only when it is all of that word."""

    parts: tuple[str, ...]
    whole: bool = False


class Match(Struct, frozen=True):
    name: Name
    run: int
    # Whether it matched from the name's first word, and whether it matched all of the name.
    anchored: bool
    exact: bool


class Names:
    """One tier of names. With `exact`, nothing shorter than a whole name will do.

    They are filed under the first `letters` of each word, so a long list wants more than one.
    """

    def __init__(self, names: Iterable[Name], exact: bool = False, letters: int = 1) -> None:
        self.names = list(names)
        self.exact, self._letters = exact, letters
        self._by_initial: defaultdict[str, list[tuple[Name, tuple[str, ...]]]] = defaultdict(list)
        for name in self.names:
            spellings = {words_of(spelling) for spelling in (name.shown, *name.aliases)}
            # `fasttalk` is Fast-Talk.
            spellings |= {("".join(words),) for words in spellings if len(words) > 1}
            for words in spellings:
                for initial in {word[: n + 1] for word in words for n in range(letters)}:
                    self._by_initial[initial].append((name, words))

    def matches(self, typed: Sequence[Typed], loosely: bool = False) -> list[Match]:
        if not typed or not typed[0].parts:
            return []
        rows = self._by_initial.get(typed[0].parts[0][: self._letters], [])
        found = filter(None, (_match(name, words, typed) for name, words in rows))
        return [match for match in found if match.exact or loosely or not self.exact]


def _match(name: Name, words: tuple[str, ...], typed: Sequence[Typed]) -> Match | None:
    place, run, seen = 0, 0, list[str]()
    for number, word in enumerate(typed, 1):
        at = place
        for part in word.parts:
            whole = word.whole or part.isdigit()
            while at < len(words) and not (
                words[at] == part if whole else words[at].startswith(part)
            ):
                at += 1
            at += 1
        if at > len(words):
            break
        if word.parts:
            place, run = at, number
            seen += word.parts
    return Match(name, run, words[0].startswith(seen[0]), tuple(seen) == words) if run else None


def best(tiers: Sequence[Names], typed: Sequence[Typed]) -> list[Match]:
    """The matches that share first place; more than one is an ambiguity."""
    ranked = [
        ((-match.run, not match.anchored, tier, not match.exact), match)
        for tier, names in enumerate(tiers)
        for match in names.matches(typed)
    ]
    top = min((rank for rank, _ in ranked), default=None)
    found = [match for rank, match in ranked if rank == top]
    if top and not found[0].exact:
        # `med` begins Meditation, and also the last word of one's own Electronics (Medical).
        found += [match for rank, match in ranked if rank[0] == top[0] and rank[2] < top[2]]
    distinct = {match.name.value: match for match in found}
    return [m for m in distinct.values() if not m.name.under or m.name.under not in distinct]


@cache
def _abbreviations() -> dict[str, str]:
    return packaged("abbreviations")


def abbreviated(word: str) -> tuple[str, ...]:
    """The words that `smg` stands for; none, if it is no abbreviation."""
    return words_of(_abbreviations().get(word.lower(), ""))
