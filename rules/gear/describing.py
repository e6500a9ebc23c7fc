"""Gear, load and shots in words, for the sheets and the roster."""

from collections.abc import Iterator
from decimal import Decimal

from rules.amounts import counted, dollars, plain
from rules.character.equipment import LIFTS, LOADS
from rules.character.profile import Profile
from rules.gear import owning, reloading
from rules.gear.ammunition import spare
from rules.gear.using import uses_left
from rules.log.state import State
from rules.names import key
from rules.sheet.kit import Item, containers, on_them


def pounds(weight: Decimal) -> str:
    return f"{plain(round(weight, 2))} lb"


def has_gear(state: State, who: str) -> bool:
    """Weapons alone are not worth a list, until one has a weight or play has moved something."""
    profile = state.profile(who)
    return bool(profile.sheet.gear or profile.build.kit.items or profile.load or profile.money)


def nested(state: State, who: str) -> Iterator[tuple[int, Item]]:
    """Each thing with its depth, a container before its contents and the stowed last."""
    items = owning.items(state, who)
    places = {name: place for place, name in enumerate(items)}
    rows = []
    for item in owning.owned(state, who):
        chain = [item, *containers(items, item)][::-1]
        rows.append(([(x.gear.stowed, places[key(x.name)]) for x in chain], item))
    for order, item in sorted(rows, key=lambda row: row[0]):
        yield len(order) - 1, item


def standing(state: State, who: str, item: Item) -> list[str]:
    """Why it is not simply carried, and what is left in it."""
    gear, found = item.gear, []
    for count, word in ((item.dropped, "dropped"), (item.broken, "broken")):
        found += [word if count == item.count else f"{count} {word}"] if count else []
    if item.count > item.dropped and not on_them(owning.items(state, who), item):
        found.append("stowed")
    elif gear.packed and (gear.dr or gear.db or gear.bonuses or owning.uses_of(state, who, item)):
        found.append("packed")
    return found + ([counted(uses_left(gear), "use")] if gear.uses else [])


def gives(item: Item) -> list[str]:
    gear = item.gear
    places: dict[int, list[str]] = {}
    for part, armour in gear.dr.items():
        places.setdefault(armour.all, []).append(part)
    found = [
        f"DR {dr}" + ("" if parts == ["all"] else f" ({', '.join(parts)})")
        for dr, parts in places.items()
        if dr or "all" in gear.dr
    ]
    found += [f"DB {gear.db}"] if gear.db else []
    found += [f"{plain(amount):+} {what}" for what, amount in gear.bonuses.items()]
    return found + ([f"heals {gear.heals} {gear.pool}"] if gear.heals else [])


def described(state: State, who: str, item: Item) -> str:
    gear = item.gear
    sums = [pounds(gear.weight * item.count)] if gear.weight else []
    sums += [dollars(gear.cost * item.count)] if gear.cost else []
    inside = [f"in {x.name}" for x in containers(owning.items(state, who), item)[:1]]
    facts = ", ".join([*sums, *inside, *standing(state, who, item), *gives(item)])
    return "; ".join(filter(None, (facts, gear.notes)))


def load_working(who: Profile) -> str:
    level = f"{LOADS[who.encumbrance]} encumbrance"
    if who.sheet.encumbrance is not None:
        return f"{pounds(who.load)}; {level}, as the sheet states"
    lift = who.lift(who.score("LST"))
    most = pounds(lift * LIFTS[who.encumbrance])
    return f"{pounds(who.load)} is {level}, which goes up to {most} for Basic Lift {plain(lift)}"


def shots(state: State, who: str, weapon: str) -> str:
    """`12/15, 45 spare`, or nothing where shots are not counted."""
    if (magazine := owning.magazines(state, who).get(key(weapon))) is None:
        return ""
    left = spare(state, who, magazine)
    return f"{magazine.loaded}/{magazine.shots}" + ("" if left is None else f", {left} spare")


def rounds(state: State, who: str) -> list[tuple[str, bool]]:
    """For the roster: the weapon in use during a fight, and whether it is empty."""
    character = state.characters[who]
    if character.down or not (state.fight or character.spent):
        return []
    if not any(weapon.shots for weapon in state.profile(who).weapons):
        return []
    found = []
    for magazine in reloading.at_hand(state, who)[:1]:
        name = magazine.item.name if magazine.item else magazine.weapon.name
        short = name.partition(",")[0].partition(" (")[0]
        usual = character.last_attack.weapon or state.profile(who).weapons[0].name
        in_use = owning.magazines(state, who).get(key(usual)) == magazine
        if magazine.loaded < magazine.shots or (state.fight and (in_use or magazine.shots > 1)):
            found.append((f"{short} {magazine.loaded}/{magazine.shots}", not magazine.loaded))
    return found
