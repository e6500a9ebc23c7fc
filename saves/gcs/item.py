"""One row of a library of equipment, as gear that anyone could be given."""

from msgspec.structs import replace

from rules.book.rulebook import Rulebook
from rules.character.packing import checked_item
from rules.character.profile import profile_of
from rules.errors import BadValue, Refusal
from rules.sheet.sheet import Gear, Sheet, Weapon
from saves.gcs import gear
from saves.gcs.armour import convert_armour
from saves.gcs.attributes import Attributes
from saves.gcs.converter import Converter, remarks, title
from saves.gcs.node import Node
from saves.gcs.traits import convert_traits
from saves.gcs.weapons import convert_weapons


def _for_anyone(weapon: Weapon, row: Node, item: Node) -> Weapon:
    """A range that is a multiple of ST is not known until someone holds it."""
    weapon, reach = replace(weapon, gear="", level=None), row.text("range")
    if "x" not in reach.lower() or item.number("rated_strength"):
        return weapon
    notes = remarks(weapon.notes, f"range {reach} of ST is not applied")
    return replace(weapon, half_damage=0, max_range=0, ranged=True, notes=notes)


def item_from(row: Node, book: Rulebook) -> Gear:
    """One of it, with all its uses and without its contents."""
    weapons: list[object] = [one.data | {"calc": {}} for one in row.rows("weapons")]
    data = row.data | {"equipped": True, "quantity": 1, "uses": row.whole("max_uses")}
    calc = {name: row.calc.data[name] for name in ("weight", "value") if row.calc.has(name)}
    data |= {"children": [], "weapons": weapons, "calc": calc}
    converter = Converter(book, Node({"equipment": [data]}), Sheet("anyone"))
    gear.convert_gear(converter)
    if not converter.sheet.gear:
        return Gear(title(row), cost=converter.sheet.money)
    convert_armour(converter)
    attributes = Attributes(converter)
    convert_traits(converter, attributes)
    rows = convert_weapons(converter, attributes, trusted=False)
    arms = tuple(_for_anyone(x, rows[x.name], row) for x in converter.sheet.weapons)
    if kinds := [tag.partition(":")[2] for tag in row.tags if tag.startswith("UsesAmmoType:")]:
        # A library's arrows and bolts are named for their kind.
        ammo = {"Arrow": "Arrow", "Bolt": "Crossbow Bolt"}.get(kinds[0], "")
        arms = tuple(replace(x, ammo=ammo) if x.shots else x for x in arms)
    try:
        anyone = profile_of(book, Sheet("anyone"))
        return checked_item(anyone, replace(converter.sheet.gear[0], weapons=arms))
    except BadValue as error:
        raise Refusal(f"{title(row)} does not fit this campaign's rules ({error}).") from None
