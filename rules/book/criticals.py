"""The critical tables as data: the usual ones, with a campaign's own rows in their place."""

import re
from functools import cache
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import asdict

from rules.dice import read_damage
from rules.errors import BadValue, Refusal
from rules.limits import NAME_LENGTH, Count, Number
from rules.names import key, listed, suggestion
from rules.schema import Where, packaged, read
from rules.sheet.sheet import Record

HIT, HEAD, MISS, UNARMED_MISS = TABLES = "hit", "head", "miss", "unarmed"
TOTALS = range(3, 19)
_SPAN = re.compile(r"(\d{1,2})(?: ?[-–—] ?(\d{1,2}))?", re.ASCII)
_LONGEST_TEXT = 200
ThreeDice = Annotated[int, Meta(ge=3, le=18)]


class Critical(Record, frozen=True):
    """One row. A bare text is a row that is left to the GM."""

    SHORT = "text"

    text: str
    # What Hashmark leaves to the GM, and says so.
    gm: str = ""
    # These befall the victim of a hit, or whoever missed.
    condition: str = ""
    loses_turn: bool = False
    falls: bool = False
    defences: Number = 0
    minutes: Count = 0
    # The row to read instead: where this one cannot happen, and for a ranged attack.
    otherwise: ThreeDice | None = None
    ranged: ThreeDice | None = None
    # For a hit.
    times: Annotated[int, Meta(ge=1, le=10)] = 1
    maximum: bool = False
    dr: Literal["whole", "half down", "half up", "none"] = "whole"
    major: bool = False
    shock: bool = False
    eye: bool = False
    drops: Literal["nothing", "weapon", "all"] = "nothing"
    if_crushing: str = ""
    # For a miss. `hurts` is `weapon`, `thrust`, or injury as dice or a number.
    weapon: Literal["kept", "breaks", "dropped", "flies", "unready"] = "kept"
    hurts: str = ""
    half: bool = False
    useless: bool = False
    strain: Number = 0
    trips: bool = False


# Each table's rows, by a total or a span of them.
Tables = dict[str, dict[str, Critical]]
_FOR_HITS = ("times", "maximum", "dr", "major", "shock", "eye", "drops", "if_crushing")
_FOR_MISSES = ("weapon", "hurts", "half", "useless", "strain", "trips")


def _totals(span: str) -> range:
    found = _SPAN.fullmatch(span)
    return range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)


def row_at(rows: dict[str, Critical], total: int) -> Critical:
    """A total past either end takes that end."""
    total = min(TOTALS[-1], max(TOTALS[0], total))
    return next(row for span, row in rows.items() if total in _totals(span))


@cache
def _usual() -> Tables:
    return read(Tables, packaged("criticals"))


def read_criticals(typed: object) -> Tables:
    """The `[criticals]` of campaign.toml, over the usual tables. One that is off is left out."""
    if isinstance(typed, bool):
        return _usual() if typed else {}
    found = dict(_usual())
    for name, rows in read(
        dict[str, dict[str, Critical] | bool], typed or {}, ("criticals",)
    ).items():
        path, table = ("criticals", name), key(name)
        if table not in TABLES:
            hint = suggestion(name, TABLES)
            raise BadValue(
                path, f"is not one of the tables, which are {listed(TABLES, 'and')}.{hint}"
            )
        if rows is False:
            del found[table]
        elif rows is not True:
            found[table] = _replaced(path, table, rows)
    return found


def _replaced(path: Where, table: str, own: dict[str, Critical]) -> dict[str, Critical]:
    given: dict[int, Critical] = {}
    for span, row in own.items():
        totals = _totals(span)
        if not totals or totals[0] not in TOTALS or totals[-1] not in TOTALS:
            raise BadValue((*path, span), "must be a total from 3 to 18, or a span such as 9-11")
        if twice := [total for total in totals if total in given]:
            raise BadValue((*path, span), f"there is a row for {twice[0]} already")
        _check((*path, span), table, row)
        given |= dict.fromkeys(totals, row)
    return {str(total): given.get(total) or row_at(_usual()[table], total) for total in TOTALS}


def _check(path: Where, table: str, row: Critical) -> None:
    hits, plain = table in (HIT, HEAD), asdict(Critical(""))
    for name in _FOR_MISSES if hits else _FOR_HITS:
        if getattr(row, name) != plain[name]:
            raise BadValue((*path, name), f"is only for a {'miss' if hits else 'hit'}")
    if not row.text or max(len(row.text), len(row.gm)) > _LONGEST_TEXT:
        raise BadValue(path, f"needs a text, of at most {_LONGEST_TEXT} characters")
    for name in filter(None, (row.condition, row.if_crushing)):
        if not key(name) or len(name) > NAME_LENGTH:
            raise BadValue(path, f"a condition needs a name, of at most {NAME_LENGTH} characters")
    if (row.useless or row.strain) and not row.minutes:
        raise BadValue(path, 'needs "minutes", for how long the limb suffers')
    if row.hurts not in ("", "weapon", "thrust"):
        try:
            damage = read_damage(row.hurts)
        except Refusal:
            damage = None
        if damage is None or damage.muscle or damage.type != "cr":
            raise BadValue((*path, "hurts"), 'must be "weapon", "thrust", or dice such as "1d-3"')
