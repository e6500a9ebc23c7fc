"""Gear and money on a fresh import. What both the file and play have changed counts once."""

from collections.abc import Callable
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from rules.amounts import ZERO, dollars
from rules.character.profile import Profile
from rules.gear.events import GearMoved, MoneyChanged
from rules.names import listed
from rules.play.play import Play
from rules.sheet.sheet import Gear


class Belongings(Struct, frozen=True):
    """What they are to have once the import is in: money, and a count by each item's key."""

    money: Decimal
    counts: dict[str, int]


def merged(
    old: Profile, new: Profile, own: Profile, once: Callable[[Decimal, Decimal, Decimal], Decimal]
) -> Belongings:
    counts = {}
    for name in own.items | new.items:
        sides = (Decimal(p.items[name].count if name in p.items else 0) for p in (old, new, own))
        counts[name] = max(0, int(once(*sides)))
    return Belongings(max(ZERO, once(old.money, new.money, own.money)), counts)


def changes(own: Profile, after: Profile, due: Belongings) -> list[str]:
    found: dict[str, list[str]] = {"added": [], "removed": [], "changed": []}
    for name, count in due.counts.items():
        was, now = own.items.get(name), after.items.get(name)
        had, item = was.count if was else 0, now or was
        if item and had and count and had != count:
            found["changed"].append(f"{item.name} {had} to {count}")
        elif item and had != count:
            found["added" if count else "removed"].append(item.name)
        elif was and now and count and replace(was.gear, count=0) != replace(now.gear, count=0):
            found["changed"].append(now.name)
    told = [f"gear {how} ({listed(names, 'and', most=6)})" for how, names in found.items() if names]
    money = f"money {dollars(own.money)} to {dollars(due.money)}"
    return [*told, money] if own.money != due.money else told


def settle(play: Play, who: str, due: Belongings) -> None:
    """The patch has applied the file's changes on top of play's. This takes back the overlap."""
    for name, item in play.profile(who).items.items():
        change = due.counts.get(name, item.count) - item.count
        if change > 0:
            play.log(GearMoved(replace(item.gear, count=change, used=0), who, why="imported"))
        elif change < 0:
            play.log(GearMoved(Gear(item.name, -change), source=who, why="imported"))
    if amount := due.money - play.profile(who).money:
        play.log(MoneyChanged(who, amount, "counted already"))
