"""How awards, hashes and purchases move a PC's points."""

from decimal import Decimal
from typing import TypeVar

from msgspec.structs import replace

from rules.amounts import ZERO
from rules.log.state import Account
from rules.names import key
from rules.sheet.build import id_of
from rules.sheet.sheet import Sheet, StartingPoints

N = TypeVar("N", int, Decimal)


def _setting(amounts: dict[str, N], what: str, amount: N) -> dict[str, N]:
    if amount:
        return amounts | {what: amount}
    return {other: held for other, held in amounts.items() if other != what}


def _naming(account: Account, what: str, name: str) -> dict[str, str]:
    return account.names if account.names.get(what) == name else account.names | {what: name}


def awarded(account: Account, points: Decimal, to: str = "", name: str = "") -> Account:
    account = replace(account, earned=account.earned + points)
    if not to:
        return replace(account, free=account.free + points)
    tied = _setting(account.tied, to, account.tied.get(to, ZERO) + points)
    return replace(account, tied=tied, names=_naming(account, to, name))


def hashed(account: Account, what: str, name: str, amount: int, per_point: int) -> Account:
    points, left = divmod(max(0, account.hashes.get(what, 0) + amount), per_point)
    hashes = _setting(account.hashes, what, left)
    account = replace(account, hashes=hashes, names=_naming(account, what, name))
    return awarded(account, Decimal(points), what, name) if points else account


def spent(account: Account, what: str, cost: Decimal) -> Account:
    """Tied points go first."""
    held = account.tied.get(what, ZERO)
    tied = min(held, cost)
    return replace(
        account, free=account.free - (cost - tied), tied=_setting(account.tied, what, held - tied)
    )


def carried(account: Account, old: Sheet | None, new: Sheet) -> Account:
    """Apply what an edit changed under `[carried]`. Points already spent stay spent."""
    before, now = old.carried if old else StartingPoints(), new.carried
    if before == now:
        return account
    tied, hashes, names, owed = account.tied, account.hashes, account.names, account.owed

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
    free = moved("free CP", account.free, now.free - before.free)
    earned = account.earned + now.earned - before.earned
    return Account(free, tied, hashes, names, earned, account.disad, owed)


def _carried_id(sheet: Sheet, name: str) -> str:
    if key(name) in map(key, sheet.skills):
        return id_of("skill", name)
    if key(name) in map(key, sheet.spells):
        return id_of("spell", name)
    # The sheet's reader spells attributes in capitals.
    return id_of("attribute" if name.isupper() else "skill", name)
