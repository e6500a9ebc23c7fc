"""Lines that grow as an entry is told, so that a week's rolls and what came of them take one."""

from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from rules.telling.narrator import Narrator
from rules.telling.rows import Row
from rules.time.events import Routine

_MOST_DICE = 10
# The reasons for a change that is the outcome of the routine roll just before it.
_ROLLED_FOR = ("recovery", "care", "bleeding", "poison")


@dataclass
class _Series:
    """Someone's rolls of one kind. `number` is the first one's among the entry's dice."""

    place: int
    number: int
    rolls: list[Routine] = field(default_factory=list)
    pools: dict[str, int] = field(default_factory=dict)


@dataclass
class _Gathered:
    lines: dict[object, tuple[int, list[Any]]] = field(default_factory=dict)
    series: dict[tuple[str, str, str], _Series] = field(default_factory=dict)
    latest: _Series | None = None
    # What is left of each pool, by whose it is and its name.
    left: dict[tuple[str, str], str] = field(default_factory=dict)


_GATHERED: WeakKeyDictionary[Narrator, _Gathered] = WeakKeyDictionary()


def _opened(narrator: Narrator) -> int:
    narrator.rows.append(Row("", ""))
    return len(narrator.rows) - 1


def gather(narrator: Narrator, about: object, item: object) -> tuple[int, list[Any]]:
    """The line for something, which the first of its kind opens, and all of its kind so far."""
    lines = _GATHERED.setdefault(narrator, _Gathered()).lines
    if about not in lines:
        lines[about] = _opened(narrator), []
    lines[about][1].append(item)
    return lines[about]


def _patient(series: _Series) -> str:
    return series.rolls[0].against or series.rolls[0].who


def _changes(gathered: _Gathered, series: _Series) -> str:
    """Only the last line about a pool says what is left, since that is how it stands at the end."""
    who, told = _patient(series), []
    later = [x for x in gathered.series.values() if x.place > series.place and _patient(x) == who]
    for pool, amount in series.pools.items():
        left = "" if any(pool in x.pools for x in later) else gathered.left[who, pool]
        told.append(f"{amount:+} to {left}" if left else f"{amount:+} {pool}")
    return ", ".join(told)


def _tell(narrator: Narrator, gathered: _Gathered, series: _Series) -> None:
    rolls, first, last = series.rolls, series.rolls[0], series.rolls[-1]
    passed, several = sum(one.result.success for one in rolls), len(rolls) > 1
    score = " ".join([f"{first.trait} {first.level}", *map(str, first.modifiers)])
    score += f" = {first.target}" if first.modifiers else ""
    score += f", then {last.target}" if last.target != first.target else ""
    outcome = f"{passed} of {len(rolls)}" if several else str(last.outcome)
    thrown = ", ".join(str(one.total) for one in rolls[:_MOST_DICE])
    thrown += f" and {len(rolls) - _MOST_DICE} more" if len(rolls) > _MOST_DICE else ""
    short, full = (
        " ".join(filter(None, (named(first.who), first.action, named(first.against))))
        for named in (narrator.short, narrator.name)
    )
    note = _changes(gathered, series)
    sentence = (
        f"{full}: {score}, rolled {thrown}{f': {outcome} made' if several else f', {outcome}'}"
    )
    narrator.rows[series.place] = Row(
        f"{short}: {score}",
        f"{sentence}; {note}." if note else f"{sentence}.",
        f"x{len(rolls)}" if several else thrown,
        outcome,
        note,
        "good" if 2 * passed >= len(rolls) else "bad",
        series.number,
    )


def roll(narrator: Narrator, rolled: Routine) -> None:
    gathered = _GATHERED.setdefault(narrator, _Gathered())
    about = (rolled.who, rolled.action, rolled.against)
    if about not in gathered.series:
        gathered.series[about] = _Series(_opened(narrator), narrator.dice_seen)
    series = gathered.latest = gathered.series[about]
    series.rolls.append(rolled)
    _tell(narrator, gathered, series)


def came_of_rolls(
    narrator: Narrator, who: str, pool: str, reason: str, amount: int, left: str
) -> bool:
    """Tell a pool's change on the line of the rolls that made it, if it has one."""
    gathered = _GATHERED.setdefault(narrator, _Gathered())
    series = gathered.latest
    if reason not in _ROLLED_FOR or series is None or _patient(series) != who:
        return False
    series.pools[pool] = series.pools.get(pool, 0) + amount
    gathered.left[who, pool] = left
    for other in (x for x in gathered.series.values() if _patient(x) == who):
        _tell(narrator, gathered, other)
    return True
