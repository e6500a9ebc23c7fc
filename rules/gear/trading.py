"""Handing gear and money over: giving, buying, selling and looting."""

from collections.abc import Sequence
from decimal import Decimal

from msgspec.structs import replace

from rules import limits
from rules.amounts import dollars
from rules.errors import Refusal
from rules.gear import owning
from rules.gear.events import GearMoved, MoneyChanged, Why
from rules.log.state import Character, State
from rules.names import key
from rules.play.amount import Amount
from rules.play.command import Command
from rules.play.play import Play
from rules.sheet.kit import Item, containers
from rules.sheet.sheet import Gear

CENT = Decimal("0.01")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def require(state: State, who: str, item: Item, count: int) -> None:
    if count > item.count:
        name = capital(owning.owner_name(state, who))
        raise Refusal(f"{name} has only {item.count} of {item.name}, not {count}.")


def _require_money(state: State, who: str, amount: Decimal) -> None:
    has, name = owning.money(state, who), capital(owning.owner_name(state, who))
    if has + amount < 0:
        raise Refusal(f"{name} has only {dollars(has)}, not {dollars(-amount)}.")
    if has + amount > limits.MONEY:
        raise Refusal(f"No one can have more than ${limits.MONEY:,}.")


def pay(play: Play, who: str, amount: Decimal, reason: str = "") -> None:
    _require_money(play.state, who, amount)
    if amount:
        play.log(MoneyChanged(who, amount, reason))


def hand_money(play: Play, source: str, who: str, amount: Decimal) -> None:
    _require_money(play.state, source, -amount)
    _require_money(play.state, who, amount)
    if amount:
        play.log(MoneyChanged(who, amount, source=source))


def share(
    play: Play, people: Sequence[str], amount: Decimal, reason: str = "", source: str = ""
) -> None:
    """Equally, to the cent. The odd cents go one each to the first."""
    each, odd = divmod(abs(amount), CENT * len(people))
    for who in people:
        extra = min(odd, CENT)
        odd -= extra
        if not source:
            pay(play, who, (each * CENT + extra).copy_sign(amount), reason)
        elif who != source:
            hand_money(play, source, who, each * CENT + extra)


def add(play: Play, who: str, gear: Gear, why: Why = "given") -> None:
    had = owning.items(play.state, who).get(key(gear.name))
    if had and had.count + gear.count > limits.NUMBER:
        raise Refusal(f"No one can have more than {limits.NUMBER} of one thing.")
    play.log(GearMoved(gear, who, why=why))


def portable(state: State, who: str, item: Item) -> Gear:
    """With the weapons that the sheet lists for it, less what is only their owner's skill."""
    weapons = (replace(x, level=None, gear="") for x in owning.uses_of(state, who, item))
    return replace(item.gear, weapons=tuple(weapons), stowed=False, packed=False, inside="", used=0)


def _figures(gear: Gear) -> object:
    """What must agree for two things of one name to be counted together."""
    weapons = sorted((x.damage, x.shots or 0, key(x.ammo), x.db) for x in gear.weapons)
    return gear.dr, gear.bonuses, gear.db, gear.heals, gear.uses, weapons


def _alike(mine: Gear, other: Gear) -> bool:
    """A weight or a cost that one of them leaves out is no difference."""
    pairs = ((mine.weight, other.weight), (mine.cost, other.cost))
    return _figures(mine) == _figures(other) and all(a == b or not (a and b) for a, b in pairs)


def _named_apart(state: State, source: str, who: str, gear: Gear) -> Gear:
    """The captain's fine pistol does not become one more of the stash's plain ones."""
    items, name, number = owning.items(state, who), gear.name, 1
    while (own := items.get(key(name))) and not _alike(portable(state, who, own), gear):
        if not own.count and not own.written:
            break
        whose = owning.owner_name(state, source).removeprefix("the ")
        name = f"{gear.name} ({whose}{f', no. {number}' if number > 1 else ''})"
        number += 1
    mark = name.removeprefix(gear.name)
    weapons = tuple(replace(weapon, name=weapon.name + mark) for weapon in gear.weapons)
    return replace(gear, name=name, weapons=weapons)


def hand_over(
    play: Play, source: str, who: str, item: Item, count: int, why: Why = "given", into: str = ""
) -> None:
    """The last of a container takes along what is in it."""
    require(play.state, source, item, count)
    inner = [x for x in owning.owned(play.state, source) if key(x.gear.inside) == key(item.name)]
    gear = replace(portable(play.state, source, item), count=count)
    gear = replace(gear, inside=into, packed=item.gear.packed and (bool(into) or why == "looted"))
    gear = _named_apart(play.state, source, who, gear)
    play.log(GearMoved(gear, who, source, why, "" if gear.name == item.name else item.name))
    for one in inner if count == item.count else ():
        hand_over(play, source, who, one, one.count, why, gear.name)


def part_with(play: Play, who: str, item: Item, count: int, why: Why) -> None:
    require(play.state, who, item, count)
    inner = [x for x in owning.owned(play.state, who) if key(x.gear.inside) == key(item.name)]
    play.log(GearMoved(Gear(item.name, count), source=who, why=why))
    if inner and count == item.count:
        play.say(f"What was inside {item.name} is kept", *filter(play.state.characters.get, [who]))


def spoils(state: State, who: str) -> list[Item]:
    """All that they carry or have dropped."""
    items = owning.items(state, who)
    rows = (item for item in items.values() if item.count)
    return [x for x in rows if not any(one.gear.stowed for one in (x, *containers(items, x)))]


def has_loot(state: State, who: str) -> bool:
    return bool(spoils(state, who) or owning.money(state, who))


def fallen(state: State) -> list[Character]:
    """The NPCs who are down, and have not been looted."""
    return [c for c in state.roster if not c.pc and c.down and has_loot(state, c.id)]


def loot(play: Play, source: str, who: str) -> None:
    items = owning.items(play.state, source)
    for item in spoils(play.state, source):
        if not containers(items, item):
            hand_over(play, source, who, item, item.count, "looted")
    hand_money(play, source, who, owning.money(play.state, source))


class Give(Command, frozen=True, tag="give"):
    """A number of new things that is rolled for."""

    who: tuple[str, ...]
    gear: Gear
    count: Amount

    @property
    def people(self) -> list[str]:
        return [who for who in self.who if who != owning.STASH]

    def run(self, play: Play) -> None:
        for who in self.who:
            with play.part_of(who, self.who):
                count = self.count.rolled(play, "how many", who if who in self.people else "")
            if count > 0:
                add(play, who, replace(self.gear, count=count))


class Pay(Command, frozen=True, tag="pay"):
    """A sum that is rolled for."""

    who: tuple[str, ...]
    amount: Amount
    reason: str = ""

    @property
    def people(self) -> list[str]:
        return [who for who in self.who if who != owning.STASH]

    def run(self, play: Play) -> None:
        amount = self.amount.rolled(play, "money", "".join(self.people[:1]))
        share(play, self.who, Decimal(amount), self.reason)
