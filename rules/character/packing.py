"""Check the gear on a sheet, and put its locations and pools in the rules' spelling."""

from msgspec.structs import replace

from rules import limits
from rules.book.bodies import body_of
from rules.character.profile import Profile
from rules.character.references import ROLL_TARGETS, check_targets, check_weapons
from rules.dice import read_dice
from rules.errors import BadValue, Refusal
from rules.names import key, suggestion
from rules.sheet.sheet import Gear


def checked_gear(who: Profile, rows: tuple[Gear, ...]) -> tuple[Gear, ...]:
    known: dict[str, Gear] = {}
    for gear in rows:
        if not key(gear.name) or len(gear.name) > limits.NAME_LENGTH:
            raise BadValue(("gear",), f"a name needs 1 to {limits.NAME_LENGTH} letters or digits")
        if key(gear.name) in known:
            raise BadValue(("gear", gear.name), "is listed twice; give it a count, or two names")
        known[key(gear.name)] = checked_item(who, gear)
    for gear in rows:
        _check_container(known, gear)
    return tuple(known.values())


def _check_container(known: dict[str, Gear], gear: Gear) -> None:
    path = ("gear", gear.name, "inside")
    for _ in range(limits.NESTING):
        if not gear.inside:
            return
        if key(gear.inside) not in known:
            hint = suggestion(gear.inside, [other.name for other in known.values()])
            raise BadValue(path, f'no gear here is called "{gear.inside}".{hint}')
        gear = known[key(gear.inside)]
    raise BadValue(path, f"it is inside itself, or more than {limits.NESTING} containers")


def checked_item(who: Profile, gear: Gear) -> Gear:
    path = ("gear", gear.name)
    if gear.weight < 0:
        raise BadValue((*path, "weight"), "cannot be negative")
    if gear.used and gear.used >= gear.uses:
        raise BadValue((*path, "used"), f"must be less than its uses, which are {gear.uses}")
    try:
        _ = gear.heals and not gear.heals.isdecimal() and read_dice(gear.heals)
    except Refusal as refusal:
        raise BadValue((*path, "heals"), str(refusal)) from None
    if (pool := who.attribute(gear.pool)) is None or pool not in who.pools:
        raise BadValue((*path, "pool"), f'there is no pool called "{gear.pool}"')
    check_targets(who, (*path, "bonuses"), tuple(gear.bonuses))
    for situation in gear.situations:
        check_targets(who, (*path, "situations"), situation.to, *ROLL_TARGETS)
    check_weapons(who, (*path, "weapons"), gear.weapons)
    # Anyone may carry armour that was made for a human.
    places = {key(part): part for part in ("all", *body_of("", {}).places, *who.body.places)}
    for part in gear.dr:
        if key(part) not in places:
            hint = suggestion(part, places.values())
            raise BadValue((*path, "dr"), f'unknown key "{part}".{hint}')
    return replace(gear, pool=pool, dr={places[key(part)]: dr for part, dr in gear.dr.items()})
