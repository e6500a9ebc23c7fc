"""What a trait does in play, read from its name and the kinds in its brackets.

None of it is a number on a sheet, so it is looked up afresh and never logged.
"""

import re
from functools import cache, lru_cache

import msgspec
from msgspec import Struct

from rules.names import family_of, key, words_of
from rules.schema import packaged
from rules.sheet.sheet import Situation, Trait

# What a trait of the GM's own may give as a bonus, to have the same effect.
QUALITIES = (
    "unliving", "homogenous", "diffuse", "no blood", "no brain", "no eyes", "no head", "no neck",
    "no vitals", "damage reduction", "regeneration", "durable", "unkillable", "unfazeable",
    "magic resistance", "night vision", "mastery", "healing rolls", "unhealing",
)  # fmt: skip
VULNERABLE = "vulnerability"
_LIMITS = frozenset(
    ("only", "limited", "partial", "accessibility", "directional", "lower", "upper")
)
_ITEMS = re.compile(r"[,;()\n]")
_TIMES = re.compile(r"(?:wounding\s*)?(?<![a-z])[x×*]\s*(\d{1,2})\b", re.IGNORECASE)
_IN_A_DAY = {"second": 86400, "turn": 86400, "minute": 1440, "hour": 24, "day": 1}
_RATE = re.compile(
    rf"(\d{{1,3}}) ?(?:HP)? ?(?:/|per|an?|every) ?(\d{{1,3}})? ?({'|'.join(_IN_A_DAY)})s?",
    re.IGNORECASE | re.ASCII,
)
_BANE = re.compile(
    r"\b(?:not vs|not against|except|bane|heel|killed (?:only )?by|vulnerable to)\b([^;\n]*)",
    re.IGNORECASE,
)
# Words in a Vulnerability or a bane that do not say what it is.
_FILLER = frozenset(
    """a an and attack attacks based common damage from occasional of only or rare the to total
    very weapon weapons with wounding""".split()  # noqa: SIM905
)


class _Row(Struct, frozen=True, forbid_unknown_fields=True):
    gives: dict[str, int] = {}
    per_level: dict[str, int] = {}
    kinds: dict[str, dict[str, int]] = {}
    alone: bool = False
    limitable: bool = False
    has_bane: bool = False
    situations: tuple[Situation, ...] = ()
    bears_on: str = ""


class Qualities(Struct, frozen=True):
    """`gives` goes by key. `unread` is what its brackets say that Hashmark cannot apply."""

    gives: dict[str, int] = {}
    situations: tuple[Situation, ...] = ()
    bears_on: str = ""
    unread: tuple[str, ...] = ()
    # The words for what a Vulnerability is to, or for what gets past any other trait.
    sources: tuple[str, ...] = ()


@cache
def _rows() -> dict[str, _Row]:
    rows = msgspec.convert(packaged("qualities"), dict[str, _Row])
    alone = {kind: row for row in rows.values() if row.alone for kind in row.kinds}
    return {key(name): row for name, row in (alone | rows).items()}


def _items(text: str) -> list[str]:
    return [item.strip() for item in _ITEMS.split(text) if key(item)]


def bracketed(name: str) -> list[str]:
    return _items(family_of(name)[1])


def _counted(text: str) -> tuple[str, int | None]:
    """`Hardened 2` as its key and its number."""
    stem, _, last = key(text).rpartition("-")
    return (stem, int(last)) if stem and last.isdecimal() and len(last) < 4 else (key(text), None)


def _row(name: str) -> _Row | None:
    family = family_of(name.replace(":", "(", 1))[0]
    ids = (key(name), _counted(family)[0])
    return next((_rows()[one] for one in ids if one in _rows()), None)


def limited(name: str, trait: Trait) -> bool:
    """Whether it holds only at some times or places, which Hashmark cannot tell."""
    row = _row(name)
    return bool(row and row.limitable and _LIMITS.intersection(words_of(f"{name} {trait.notes}")))


def qualities_of(name: str, trait: Trait) -> Qualities:
    return _qualities(name, trait.level, trait.notes)


@lru_cache(maxsize=2048)
def _qualities(name: str, level: int | None, notes: str) -> Qualities:
    if (row := _row(name)) is None:
        return _resistance(name, notes) if key(name).startswith("resistant") else Qualities()
    if limited(name, Trait(notes=notes)):
        return Qualities(bears_on=row.bears_on)
    family, brackets = family_of(name.replace(":", "(", 1))
    if key(family) == VULNERABLE:
        return _vulnerability(brackets, notes, row)
    levels = next(n for n in (level, _counted(family)[1], 1) if n is not None)
    gives = row.gives | {what: n * levels for what, n in row.per_level.items()}
    banes = _banes(brackets, notes, row) if row.has_bane else ()
    kinds, unread = {key(kind): given for kind, given in row.kinds.items()}, []
    # An import by format 1 put the kinds among the notes.
    for item in (family, *_items(brackets), *_items(notes)):
        kind, number = _counted(item)
        if kind == "no" and number:  # `no. 2` only tells two traits of one name apart
            continue
        if kind == "damage-reduction" and (number := number or level or 0) < 2:
            unread.append(item)
        elif key(family) == "regeneration" and (daily := _daily(item)):
            gives = gives | {"regeneration": daily, "stated rate": 1}
        elif kind in kinds:
            gives = gives | {what: n * (number or 1) for what, n in kinds[kind].items()}
        elif kinds and item in _items(brackets) and not _BANE.search(item):
            unread.append(item)
    by_key = {key(what): n for what, n in gives.items()}
    return Qualities(by_key, row.situations, row.bears_on, tuple(unread), banes)


def _banes(brackets: str, notes: str, row: _Row) -> tuple[str, ...]:
    """What follows `not vs.` and the like; or else what brackets hold, where they hold no kind."""
    clauses = (found[1] for text in (brackets, notes) if (found := _BANE.search(text)))
    words = words_of(" ".join(clauses) or ("" if row.kinds else brackets))
    return tuple(word for word in words if word not in _FILLER and not word.isdecimal())


def _resistance(name: str, notes: str) -> Qualities:
    """`Resistant to Poison (+3)`."""
    if not (bonus := re.search(r"\+(\d)\b", f"{name} {notes}", re.ASCII)):
        return Qualities()
    return Qualities(situations=(Situation("if it applies", int(bonus[1]), to=("HT",)),))


def _daily(rate: str) -> int:
    """`2 HP per second` or `1 per 6 hours`, in HP a day."""
    if not (found := _RATE.fullmatch(rate)):
        return 0
    return int(found[1]) * _IN_A_DAY[found[3].lower()] // max(1, int(found[2] or 1))


def _vulnerability(brackets: str, notes: str, row: _Row) -> Qualities:
    times = _TIMES.search(f"{brackets}; {notes}")
    for text in (brackets, notes):
        words = words_of(_TIMES.sub(" ", text))
        if times and (sources := tuple(word for word in words if word not in _FILLER)):
            return Qualities({VULNERABLE: int(times[1])}, bears_on=row.bears_on, sources=sources)
    return Qualities(bears_on=row.bears_on)
