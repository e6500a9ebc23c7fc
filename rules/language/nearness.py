"""Who is how far from an explosion: `ivo 0yd mara rook 4yd guards 6yd`."""

from collections.abc import Callable

from rules.errors import Refusal
from rules.language import phrases
from rules.language.words import Words
from rules.limits import NUMBER
from rules.log.state import State
from rules.names import key
from rules.sheet.sheet import Record
from rules.units import YARDS

# In place of a distance: it cannot reach them, as behind a wall.
OUT = "out"
_FARTHEST = 10 * NUMBER


class Near(Record, frozen=True):
    """With no `yards`, they are out of it."""

    who: str
    yards: int | None = None


def _at_distance(words: Words) -> bool:
    token = words.peek()
    out = token is not None and token.kind == "word" and token.text.lower() == OUT
    return out or words.fork().measure(YARDS) is not None


def _band(words: Words, state: State) -> list[str]:
    """`party`, one name, or `guards` for each of the numbered Guards."""
    if words.keyword("party"):
        return phrases.party(state)
    token = words.peek()
    typed = key(token.text) if token and token.kind == "word" else ""
    spawned = (c for c in state.characters.values() if c.origin == "spawned" and c.presence == "in")
    band = [c.id for c in spawned if typed in _plurals(key(c.name).rpartition("-")[0])]
    if band:
        words.take()
        return band
    # In `guard 2 yd` the number is the distance's, and no part of a name.
    ahead = words.fork()
    for place in range(words.place + 1, len(words.tokens)):
        ahead.place = place
        if _at_distance(ahead):
            own = words.fork(words.tokens[: ahead.place])
            who = phrases.person(own, state)
            words.place = own.place
            return [who]
    return [phrases.person(words, state)]


def _plurals(stem: str) -> list[str]:
    names = (stem, stem.rpartition("-")[2]) if stem else ()
    return [f for n in names for f in (f"{n}s", f"{n}es", f"{n.removesuffix('man')}men")]


def read_near(
    words: Words, state: State, more: Callable[[Words], bool] = lambda words: False
) -> tuple[Near, ...]:
    """One distance or several, each after its names, for as long as there is `more`."""
    found, singled = dict[str, Near](), list[str]()
    while not found or more(words):
        names = _band(words, state)
        while not _at_distance(words):
            words.keyword("and", ",")
            if not words.at_name() or words.at_number():
                words.missing(f"how far {state.name(names[-1])} is from it, such as 4yd")
            names += _band(words, state)
        exact = None if words.keyword(OUT) else words.measure(YARDS)
        if exact is not None and exact > _FARTHEST:
            raise Refusal(f"A distance is at most {_FARTHEST} yards.")
        yards = None if exact is None else int(2 * exact + 1) // 2
        # `party 6yd mara 2yd` singles one out.
        if len(names) == 1 and names[0] in singled:
            raise Refusal(f"The line gives two distances for {state.name(names[0])}. Keep one.")
        found |= {who: Near(who, yards) for who in names if who not in singled}
        singled += names if len(names) == 1 else []
        words.keyword("and", ",")
    if words.done:  # only to offer the names
        words.maybe(phrases.characters(state))
    return tuple(found.values())
