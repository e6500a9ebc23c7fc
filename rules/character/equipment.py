"""What carried gear comes to: encumbrance, layers of armour, and weapons."""

from collections.abc import Sequence
from decimal import Decimal

from msgspec.structs import replace

from rules.names import key
from rules.sheet.kit import Item, acts, item_of
from rules.sheet.sheet import Armour, Sheet, Weapon

# The most that each level of encumbrance carries, in Basic Lifts.
LIFTS = (1, 2, 3, 6, 10)
LOADS = ("no", "light", "medium", "heavy", "extra-heavy")
DAMAGE_KINDS = ("cr", "cut", "imp", "pi", "burn", "cor", "fat", "tox")


def encumbrance_of(load: Decimal, lift: Decimal) -> int:
    return sum(load > lift * most for most in LIFTS[:-1])


def layered(layers: Sequence[Armour]) -> Armour:
    """DR adds up. It is flexible, or of any other kind, only if every layer is."""
    layers = [one for one in layers if any(map(one.against, DAMAGE_KINDS))]
    if len(layers) < 2:
        return layers[0] if layers else Armour()
    whole = sum(one.all for one in layers)
    kinds = {kind: sum(one.against(kind) for one in layers) for kind in DAMAGE_KINDS}
    total = Armour(
        whole,
        flexible=all(one.flexible or one.tough_skin for one in layers),
        tough_skin=all(one.tough_skin for one in layers),
        ablative=all(one.ablative == layers[0].ablative for one in layers) and layers[0].ablative,
        hardened=min(one.hardened for one in layers),
    )
    return replace(total, **{kind: dr for kind, dr in kinds.items() if dr != whole})


def every_weapon(sheet: Sheet, items: dict[str, Item]) -> list[tuple[Weapon, Item | None]]:
    """The sheet's weapons and then the gear's, each with the item that it is a use of."""
    found = [(weapon, items.get(key(item_of(sheet, weapon)))) for weapon in sheet.weapons]
    own = {key(weapon.name) for weapon in sheet.weapons}
    for item in items.values():
        found += [(weapon, item) for weapon in item.gear.weapons if key(weapon.name) not in own]
    return found


def weapons_at_hand(sheet: Sheet, items: dict[str, Item]) -> tuple[Weapon, ...]:
    rows = every_weapon(sheet, items)
    return tuple(weapon for weapon, item in rows if item is None or acts(items, item))
