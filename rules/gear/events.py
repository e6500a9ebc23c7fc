"""Gear, money and shots change by differences, and none of them can go below 0."""

from decimal import Decimal
from typing import Any, Literal, cast

from msgspec.structs import replace

from rules import limits
from rules.errors import Refusal
from rules.gear import owning
from rules.gear.owning import STASH, Magazine
from rules.limits import Positive, Seconds
from rules.log.event import Event, Sight
from rules.log.folding import Contradiction
from rules.log.state import Spent, State
from rules.names import key
from rules.sheet.inner import InnerRuling, amended, inner_tables
from rules.sheet.keys import with_keys
from rules.sheet.kit import Item
from rules.sheet.sheet import Gear

Why = Literal["given", "looted", "bought", "sold", "lost", "imported"]
Place = Literal["stowed", "carried", "packed", "dropped", "thrown", "broken", "mended"]


class Owners:
    """Players know what the party has, and nothing of what an NPC has."""

    __slots__ = ()

    @property
    def people(self) -> tuple[str, ...]:
        owners = (getattr(self, role, "") for role in ("who", "source"))
        return tuple(owner for owner in owners if owner != STASH)

    def shown(self, sight: Sight) -> Event | None:
        return cast(Event, self) if all(map(sight.knows, self.people)) else None


def _ours(sight: Sight, owner: str) -> bool:
    return owner == STASH or (bool(owner) and sight.knows(owner))


def _seen(sight: Sight, owner: str) -> bool:
    return owner == STASH or sight.sees(owner)


def _item(state: State, who: str, name: str, least: int = 1) -> Item:
    item = owning.items(state, who).get(key(name))
    if item is None or item.count < least:
        raise Contradiction(f"needs {name} that {owning.owner_name(state, who)} would not have")
    return item


def taken(state: State, who: str, name: str, count: int) -> tuple[State, Item, Spent]:
    """The last of a stack go, which are the ones least used, but for any dropped or broken."""
    item = _item(state, who, name, count)
    gear, left = item.gear, item.count - count
    used = max(0, gear.used - left * max(0, gear.uses - 1))
    dropped = min(item.dropped, count)
    broken = min(item.broken, count - dropped)
    rest = replace(gear, count=left, used=gear.used - used)
    state = owning.with_item(
        state, who, Item(rest, item.dropped - dropped, item.broken - broken, item.written)
    )
    gone = {n: x for n, x in owning.spent(state, who).items() if n.startswith(f"{key(name)}/")}
    state = owning.with_spent(state, who, {n: each[:left] for n, each in gone.items()})
    moved = {n.rpartition("/")[2]: each[left:] for n, each in gone.items()}
    return state, Item(replace(gear, count=count, used=used), broken=broken), moved


def _added(state: State, who: str, new: Item, gone: Spent) -> State:
    old = owning.items(state, who).get(key(new.name))
    had = old.count if old else 0
    if had + new.count > limits.NUMBER:
        raise Contradiction(f"makes more than {limits.NUMBER} of {new.name}")
    if old and had:
        gear = replace(old.gear, count=had + new.count, used=old.gear.used + new.gear.used)
        new = replace(old, gear=gear, broken=old.broken + new.broken)
    elif old:
        new = replace(new, written=old.written)
    before, after = owning.spent(state, who), {}
    for number, each in gone.items():
        name = f"{key(new.name)}/{number}"
        after[name] = (*(*before.get(name, ()), *(0,) * had)[:had], *each)
    return owning.with_spent(owning.with_item(state, who, new), who, after)


class GearMoved(Owners, Event, frozen=True, tag="gear"):
    """So many of something went from `source` to `who`. Either may be no one."""

    gear: Gear
    who: str = ""
    source: str = ""
    why: Why = "given"
    # What its source called it, if it had to take another name.
    was: str = ""

    ALTERS_SHEET = True

    AUDIENCE = "party"

    def fold(self, state: State) -> State:
        item, gone = Item(self.gear), Spent()
        if self.source:
            state, had, gone = taken(state, self.source, self.was or item.name, item.count)
            item = replace(had, gear=replace(self.gear, used=had.gear.used))
        return _added(state, self.who, item, gone) if self.who else state

    def shown(self, sight: Sight) -> Event | None:
        if not (_ours(sight, self.who) or _ours(sight, self.source)):
            return None
        who, source = (one if _seen(sight, one) else "" for one in (self.who, self.source))
        return replace(self, who=who, source=source)


class GearUsed(Owners, Event, frozen=True, tag="gear used"):
    """So many of its uses, or so many of it if it has none."""

    who: str
    name: str
    count: Positive = 1
    target: str = ""

    AUDIENCE = "party"

    def shown(self, sight: Sight) -> Event | None:
        return (
            super().shown(sight)
            if sight.sees(self.target)
            else GearUsed(self.who, self.name, self.count).shown(sight)
        )

    def fold(self, state: State) -> State:
        item = _item(state, self.who, self.name)
        gear = item.gear
        if not gear.uses:
            return taken(state, self.who, self.name, self.count)[0]
        finished, used = divmod(gear.used + self.count, gear.uses)
        if finished + bool(used) > gear.count:
            raise Contradiction(f"needs more uses than {self.name} would have")
        state = taken(state, self.who, self.name, finished)[0]
        item = owning.items(state, self.who)[key(self.name)]
        return owning.with_item(state, self.who, replace(item, gear=replace(item.gear, used=used)))


class GearPlaced(Owners, Event, frozen=True, tag="gear placed"):
    """`count` are dropped; one is thrown, broken or mended; all are stowed, packed or carried."""

    who: str
    name: str
    place: Place
    count: Positive = 1

    AUDIENCE = "party"

    def fold(self, state: State) -> State:
        item = _item(state, self.who, self.name)
        if self.place == "thrown" and not item.ready:
            raise Contradiction(f"throws {self.name}, which would not be at hand")
        if self.place in ("dropped", "thrown"):
            item = replace(item, dropped=item.dropped + min(self.count, item.ready))
        elif self.place == "broken":
            item = replace(item, broken=item.broken + min(1, item.ready))
        elif self.place == "mended":
            item = replace(item, broken=max(0, item.broken - 1))
        else:
            gear = replace(item.gear, stowed=self.place == "stowed", packed=self.place == "packed")
            item = replace(item, gear=gear, dropped=0)
        return owning.with_item(state, self.who, item)


class GearAmended(Owners, Event, frozen=True, tag="gear amended"):
    """Some of an item's keys, as a file would have them. None is the usual value."""

    who: str
    name: str
    keys: dict[str, Any]
    inner: InnerRuling | None = None

    AUDIENCE = "party"

    def made_of(self, gear: Gear) -> Gear:
        """Raises a Refusal."""
        gear = with_keys(gear, self.keys)
        if self.inner is None:
            return gear
        name = self.inner.key
        table = amended(inner_tables(Gear)[name], getattr(gear, name), self.inner)
        return with_keys(gear, {name: table})

    def fold(self, state: State) -> State:
        item = _item(state, self.who, self.name)
        try:
            gear = self.made_of(item.gear)
        except Refusal as refusal:
            raise Contradiction(f"could not be ruled: {str(refusal).removesuffix('.')}") from None
        return owning.with_item(state, self.who, replace(item, gear=gear))


def _paid(state: State, who: str, amount: Decimal) -> State:
    now, name = owning.money(state, who) + amount, owning.owner_name(state, who)
    if now < 0:
        raise Contradiction(f"spends money that {name} would not have")
    if now > limits.MONEY:
        raise Contradiction(f"gives {name} more than ${limits.MONEY:,}")
    change = now - owning.sheet_of(state, who).money
    return owning.with_kit(state, who, replace(owning.kit_of(state, who), money=change))


class MoneyChanged(Owners, Event, frozen=True, tag="money"):
    who: str
    amount: Decimal
    reason: str = ""
    # Whom it comes from, if anyone at the table.
    source: str = ""

    AUDIENCE = "party"

    def fold(self, state: State) -> State:
        state = _paid(state, self.source, -self.amount) if self.source else state
        return _paid(state, self.who, self.amount)

    def shown(self, sight: Sight) -> Event | None:
        if _ours(sight, self.who):
            return self if _seen(sight, self.source) else replace(self, source="")
        if _ours(sight, self.source):
            return MoneyChanged(self.source, -self.amount)
        return None


def _loaded(state: State, who: str, magazine: Magazine, change: int) -> State:
    others = owning.spent(state, who).get(magazine.id, ())[1:]
    gone = magazine.shots - magazine.loaded - change
    return owning.with_spent(state, who, {magazine.id: (gone, *others)})


def _magazine(state: State, who: str, weapon: str) -> Magazine:
    if (magazine := owning.magazines(state, who).get(key(weapon))) is None:
        raise Contradiction(f"needs {weapon}, which {state.name(who)} would not have")
    return magazine


class Fired(Owners, Event, frozen=True, tag="fired"):
    who: str
    weapon: str
    shots: Positive = 1

    AUDIENCE = "party"

    def fold(self, state: State) -> State:
        magazine = _magazine(state, self.who, self.weapon)
        if self.shots > magazine.loaded:
            raise Contradiction(f"fires shots that {self.weapon} would not hold")
        return _loaded(state, self.who, magazine, -self.shots)


class Reloaded(Owners, Event, frozen=True, tag="reloaded"):
    """Up to so many rounds go in. Any that would not fit stay among the `ammo`."""

    who: str
    weapon: str
    rounds: Positive
    ammo: str = ""
    seconds: Seconds = 0
    # What changed the usual time.
    why: str = ""

    AUDIENCE = "party"

    def fold(self, state: State) -> State:
        magazine = _magazine(state, self.who, self.weapon)
        rounds = min(self.rounds, magazine.shots - magazine.loaded)
        if self.ammo and rounds:
            state = taken(state, self.who, self.ammo, rounds)[0]
        return _loaded(state, self.who, magazine, rounds)
