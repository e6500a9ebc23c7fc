"""How awards, hashes and purchases move a PC's points."""

from decimal import Decimal
from typing import TypeVar

from msgspec.structs import replace

from rules.amounts import ZERO
from rules.log.folding import character_in, paid
from rules.log.state import Account, State, Unseen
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


def _per_point(state: State) -> int:
    return state.setup.settings.hashes_per_point if state.setup else 3


def _counted(account: Account, what: str, name: str, amount: int, per_point: int) -> Account:
    points, left = divmod(max(0, account.hashes.get(what, 0) + amount), per_point)
    hashes = _setting(account.hashes, what, left)
    account = replace(account, hashes=hashes, names=_naming(account, what, name))
    return awarded(account, Decimal(points), what, name) if points else account


def hashed(
    state: State, who: str, what: str, name: str, amount: int, secret: bool = False
) -> State:
    """Only the log without its secrets has `secret` hashes, which it keeps apart."""
    account, per_point = character_in(state, who).account, _per_point(state)
    if secret or what in account.unseen:
        loose, earned = account.unseen.get(what, Unseen())
        seen = account.hashes.get(what, 0)
        completes = (seen + loose + earned) % per_point + amount >= per_point
        loose = max(0, loose + (amount if secret else min(0, seen + amount)))
        unseen = Unseen(0, earned + loose) if completes else Unseen(loose, earned)
        names = _naming(account, what, name)
        account = replace(account, unseen=account.unseen | {what: unseen}, names=names)
    return paid(state, who, account if secret else _counted(account, what, name, amount, per_point))


def uncovered(state: State, who: str, what: str) -> State:
    """The secret hashes that have gone into a point join those that the players have seen."""
    account = character_in(state, who).account
    loose, earned = account.unseen[what]
    account = replace(account, unseen=account.unseen | {what: Unseen(loose)})
    return paid(state, who, _counted(account, what, account.names[what], earned, _per_point(state)))


def charged(account: Account, what: str, cost: Decimal) -> Account:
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
    return replace(
        account, free=free, tied=tied, hashes=hashes, names=names, earned=earned, owed=owed
    )


def _carried_id(sheet: Sheet, name: str) -> str:
    if key(name) in map(key, sheet.skills):
        return id_of("skill", name)
    if key(name) in map(key, sheet.spells):
        return id_of("spell", name)
    # The sheet's reader spells attributes in capitals.
    return id_of("attribute" if name.isupper() else "skill", name)
