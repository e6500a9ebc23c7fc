"""Names as people type them: ids that ignore case and accents, and text safe to print."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

# Controls, bidirectional overrides, and the halves of bytes that were not UTF-8.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# `!` marks a wildcard skill, and `+` and `#` tell C++ and C# from C.
_WORD = re.compile(r"\d+|[^\W\d_]+(?:[!#]|\+(?!\d))*")
_ACCENTS = re.compile("[\u0300-\u036f'’]")
# Letters that Unicode does not split into a base and an accent.
_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)


_TITLES = frozenset(
    """a abbess abbot admiral agent an aunt baron baroness bishop brother captain chief colonel
    commander constable corporal count countess dame detective doc doctor dr duchess duke elder
    emperor empress father fr friar general inspector jarl judge king lady lieutenant lord lt madam
    madame major master miss mister mistress mother mr mrs ms officer old prince princess prior
    private prof professor queen rabbi reverend saint sergeant sgt sheriff sir sister the uncle
    young""".split()  # noqa: SIM905
)


def printable(text: str) -> str:
    """The text with nothing in it that a terminal would obey."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda found: " " if found[0] in "\t\r\n" else "\ufffd", text)


def tidy(text: str) -> str:
    return " ".join(printable(text).split())


@lru_cache(maxsize=8192)
def words_of(name: str) -> tuple[str, ...]:
    if name.isascii():
        return tuple(_WORD.findall(name.lower().replace("'", "")))
    folded = _ACCENTS.sub("", unicodedata.normalize("NFKD", name).casefold())
    return tuple(_WORD.findall(folded.translate(_LETTERS)))


@lru_cache(maxsize=8192)
def key(name: str) -> str:
    """A name's stable id: `Guns (Rifle)` and `guns  rifle` are both `guns-rifle`."""
    return "-".join(words_of(name))


def family_of(name: str) -> tuple[str, str]:
    """Split `Guns (Rifle)` into the skill and its specialty."""
    family, _, specialty = name.partition("(")
    return family.strip(), specialty.strip().removesuffix(")").strip()


def nearest(typed: str, known: Iterable[str], most: int = 3) -> list[str]:
    from difflib import get_close_matches  # only a mistake pays for the import

    by_key = {key(name): name for name in known}
    return [by_key[found] for found in get_close_matches(key(typed), by_key, most, 0.5)]


def listed(names: Iterable[str], last: str = "or", most: int = 8) -> str:
    """`A, B or C`, cut short when there are many."""
    found = list(names)
    if len(found) > most:
        found[most - 1 :] = [f"{len(found) - most + 1} more"]
    return f"{', '.join(found[:-1])} {last} {found[-1]}" if len(found) > 1 else "".join(found)


def suggestion(typed: str, known: Iterable[str]) -> str:
    """A sentence to follow a refusal: the nearest names, or else the choices."""
    known = list(known)
    if close := nearest(typed, known):
        return f" Did you mean {listed(close)}?"
    return f" Choose from {listed(known, most=12)}." if 0 < len(known) <= 30 else ""


def given_name(name: str) -> str:
    """The word by which the table would call someone: Orlo, for Father Orlo."""
    words = name.split()
    return next((word for word in words if not is_title(word)), words[-1])


def is_title(word: str) -> bool:
    return key(word) in _TITLES or word.endswith(".")
