"""The library's names on a line. It never takes a word that has a meaning without it."""

import re

from rules.book.library import Found, Kind, Library, blank_in, stem_of
from rules.book.rulebook import Recent
from rules.errors import Refusal
from rules.language import phrases
from rules.language.matching import Name, Names, Typed
from rules.language.words import Words
from rules.log.state import State
from rules.names import key, listed, nearest

_TIERS = Recent[Names](8)
_LONGEST = 12
_PLAIN = re.compile(r"\(?[^\W\d][\w'/!,:.)-]*")
# The words that would end a name on one of the lines that take it.
_KEYWORDS = ("cost", "vh", "force", "from", "weight", "heals", "uses", "dr", "db")


def typed(name: str) -> str:
    """A name with a blank stops short, for the user to finish."""
    if blank_in(name):
        return stem_of(name) or name
    words = name.lower().split()
    if all(_PLAIN.fullmatch(word) and word not in _KEYWORDS for word in words):
        return name
    return '"{}"'.format(name.replace('"', " "))


def tier(library: Library, kind: Kind) -> Names:
    names = library.names(kind)
    return _TIERS.get(
        (names,), lambda: Names((Name(n, n, typed=typed(n)) for n in names), letters=2)
    )


def offer(words: Words, library: Library, kind: Kind) -> None:
    """Add to the completions, if a name is being typed here. The cursor stays where it is."""
    ahead = words.tokens[words.place :]
    typing = bool(ahead) != words.line[-1:].isspace()
    if words.completing and typing and all(token.kind in ("word", "quoted") for token in ahead):
        words.offer(tier(library, kind))


def not_found(library: Library, kind: Kind, name: str) -> str:
    """Why the library has given nothing, if it might have."""
    if trouble := library.trouble(kind):
        return trouble.removesuffix(".")
    if not library.names(kind):
        return ""
    wanted = key(name)
    near = tier(library, kind).matches([Typed((wanted[:2].strip("-"),))])
    alike = list(dict.fromkeys(match.name.value for match in near if match.anchored))
    close = [other for other in alike if key(other).startswith(wanted)] or nearest(name, alike)
    hint = f" (it has {listed(close, 'and', 4)})" if close else ""
    return f'the library has no {kind} called "{name}"{hint}'


def name_ahead(words: Words) -> tuple[str, int]:
    """The words up to a number or a keyword, and how many they are."""
    ahead, found = words.fork(), list[str]()
    while ahead.at_name() and not ahead.at_number() and len(found) < _LONGEST:
        found.append(ahead.take().text)
    return " ".join(found), len(found)


def row_ahead(words: Words, library: Library, kind: Kind) -> Found | None:
    """The row that all the words ahead name, in full or by the start of each, which are taken."""
    name, count = name_ahead(words)
    found = library.find(kind, name) if count else None
    if found is None and count:
        ahead = words.fork(words.tokens[: words.place + count])
        meant = [m.name.value for m in ahead.matches(tier(library, kind)) if m.run == count]
        if len(meant) > 1:
            raise Refusal(f'"{name}" could be {listed(sorted(meant))}.')
        if meant and blank_in(meant[0]):
            raise Refusal(f"Type {meant[0]} with your own words in place of the angle brackets.")
        found = library.find(kind, meant[0]) if meant else None
    words.place += count if found else 0
    return found


def beyond_catalogue(words: Words, state: State, who: str) -> bool:
    """Whether the words ahead are more than their own skills and the catalogue can account for."""
    count = name_ahead(words)[1]
    if not count or not words.current or phrases.unlisted(words.fork(), state):
        return False
    return all(m.run < count for m in words.fork().matches(*phrases.trait_tiers(state, who)))
