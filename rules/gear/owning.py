"""What a character or the stash has, and the changes that the gear events are made of."""

from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from rules.character.equipment import every_weapon
from rules.log.folding import changed, character_in
from rules.log.state import Spent, State
from rules.names import key
from rules.sheet.kit import Item, Kit, item_of, items_of
from rules.sheet.sheet import Sheet, Weapon

# No character's id can be this.
STASH = "/stash"
_NO_SHEET = Sheet("stash")


class Magazine(Struct, frozen=True):
    """The shots that one or more uses of a weapon share."""

    id: str
    weapon: Weapon
    item: Item | None
    loaded: int

    @property
    def shots(self) -> int:
        return self.weapon.shots or 0


def sheet_of(state: State, owner: str) -> Sheet:
    return _NO_SHEET if owner == STASH else state.profile(character_in(state, owner).id).sheet


def kit_of(state: State, owner: str) -> Kit:
    return state.stash.kit if owner == STASH else character_in(state, owner).build.kit


def items(state: State, owner: str) -> dict[str, Item]:
    """By key, with what is used up."""
    if owner == STASH:
        return items_of(_NO_SHEET, state.stash.kit)
    return state.profile(character_in(state, owner).id).items


def owned(state: State, owner: str) -> list[Item]:
    return [item for item in items(state, owner).values() if item.count]


def money(state: State, owner: str) -> Decimal:
    if owner == STASH:
        return state.stash.kit.money
    return state.profile(character_in(state, owner).id).money


def spent(state: State, owner: str) -> Spent:
    return state.stash.spent if owner == STASH else character_in(state, owner).spent


def owner_name(state: State, owner: str) -> str:
    return "the stash" if owner == STASH else state.name(owner)


def typed_item(name: str) -> str:
    """The words that name an item or a weapon on a command line."""
    return name if name.isalpha() else '"{}"'.format(name.replace('"', " "))


def uses_of(state: State, owner: str, item: Item) -> list[Weapon]:
    """The weapons that an item is, whether the sheet lists them or the item does."""
    rows = every_weapon(sheet_of(state, owner), items(state, owner))
    return [weapon for weapon, its in rows if its and key(its.name) == key(item.name)]


def magazines(state: State, owner: str) -> dict[str, Magazine]:
    """By the key of each weapon that counts its shots."""
    sheet, gone = sheet_of(state, owner), spent(state, owner)
    found: dict[str, Magazine] = {}
    kinds: dict[str, list[tuple[int, str]]] = {}
    for weapon, item in every_weapon(sheet, items(state, owner)):
        if weapon.shots and not weapon.thrown and (item is None or item.count):
            thing = key(item.name if item else item_of(sheet, weapon) or weapon.name)
            kind, known = (weapon.shots, key(weapon.ammo)), kinds.setdefault(thing, [])
            known += [] if kind in known else [kind]
            name = f"{thing}/{known.index(kind)}"
            loaded = max(0, weapon.shots - next(iter(gone.get(name, ())), 0))
            found.setdefault(key(weapon.name), Magazine(name, weapon, item, loaded))
    return found


def with_kit(state: State, owner: str, kit: Kit) -> State:
    if owner == STASH:
        return replace(state, stash=replace(state.stash, kit=kit))
    return changed(state, owner, build=replace(character_in(state, owner).build, kit=kit))


def with_item(state: State, owner: str, item: Item) -> State:
    kit = kit_of(state, owner)
    return with_kit(state, owner, replace(kit, items=kit.items | {key(item.name): item}))


def with_spent(state: State, owner: str, changes: Spent) -> State:
    gone = {name: each for name, each in (spent(state, owner) | changes).items() if any(each)}
    if owner == STASH:
        return replace(state, stash=replace(state.stash, spent=gone))
    return changed(state, owner, spent=gone)
