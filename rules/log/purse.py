"""How awards, hashes and purchases move a PC's points."""

from decimal import Decimal
from typing import TypeVar

from msgspec.structs import replace

from rules.character.build import id_of
from rules.character.sheet import Carried, Sheet
from rules.log.state import Purse
from rules.names import key
from rules.points import ZERO

N = TypeVar("N", int, Decimal)


def _setting(amounts: dict[str, N], what: str, amount: N) -> dict[str, N]:
    if amount:
        return amounts | {what: amount}
    return {other: held for other, held in amounts.items() if other != what}


def _naming(purse: Purse, what: str, name: str) -> dict[str, str]:
    return purse.names if purse.names.get(what) == name else purse.names | {what: name}


def awarded(purse: Purse, points: Decimal, to: str = "", name: str = "") -> Purse:
    purse = replace(purse, earned=purse.earned + points)
    if not to:
        return replace(purse, free=purse.free + points)
    tied = _setting(purse.tied, to, purse.tied.get(to, ZERO) + points)
    return replace(purse, tied=tied, names=_naming(purse, to, name))


def hashed(purse: Purse, what: str, name: str, amount: int, per_point: int) -> Purse:
    points, left = divmod(max(0, purse.hashes.get(what, 0) + amount), per_point)
    hashes = _setting(purse.hashes, what, left)
    purse = replace(purse, hashes=hashes, names=_naming(purse, what, name))
    return awarded(purse, Decimal(points), what, name) if points else purse


def spent(purse: Purse, what: str, cost: Decimal) -> Purse:
    """Tied points go first."""
    held = purse.tied.get(what, ZERO)
    tied = min(held, cost)
    return replace(
        purse, free=purse.free - (cost - tied), tied=_setting(purse.tied, what, held - tied)
    )


def carried(purse: Purse, old: Sheet | None, new: Sheet) -> Purse:
    """Apply what an edit changed under `[carried]`. Points already spent stay spent."""
    before, now = old.carried if old else Carried(), new.carried
    if before == now:
        return purse
    tied, hashes, names, owed = purse.tied, purse.hashes, purse.names, purse.owed

    def moved(debt: str, held: Decimal | int, change: Decimal | int) -> Decimal:
        nonlocal owed
        balance = held + change - owed.get(debt, ZERO)
        owed = _setting(owed, debt, max(ZERO, -balance))
        return max(ZERO, balance)

    for name in sorted({*before.tied, *now.tied, *before.hashes, *now.hashes}):
        what = _carried_id(new, name)
        points = now.tied.get(name, ZERO) - before.tied.get(name, ZERO)
        count = now.hashes.get(name, 0) - before.hashes.get(name, 0)
        tied = _setting(tied, what, moved(f"CP tied to {name}", tied.get(what, ZERO), points))
        hashes = _setting(hashes, what, int(moved(f"hashes in {name}", hashes.get(what, 0), count)))
        names = names | {what: name}
    free = moved("free CP", purse.free, now.free - before.free)
    earned = purse.earned + now.earned - before.earned
    return Purse(free, tied, hashes, names, earned, purse.disad, owed)


def _carried_id(sheet: Sheet, name: str) -> str:
    if key(name) in map(key, sheet.skills):
        return id_of("skill", name)
    if key(name) in map(key, sheet.spells):
        return id_of("spell", name)
    # The sheet's reader spells attributes in capitals.
    return id_of("attribute" if name.isupper() else "skill", name)
