"""A character's DR in words."""

from rules.character.profile import Profile

_TYPES = ("cr", "cut", "imp", "pi", "burn", "cor", "fat", "tox")


def armour_text(who: Profile, part: str) -> str:
    """`4 (2 cr, flexible)`: all that protects a location, with its own DR."""
    armour = who.armour(part)
    extra = who.dr(part, "cr") - armour.against("cr")
    amounts = ((kind, armour.against(kind)) for kind in _TYPES)
    words = [f"{amount + extra} {kind}" for kind, amount in amounts if amount != armour.all]
    marks = {
        "flexible": armour.flexible,
        "tough skin": armour.tough_skin,
        "semi-ablative" if armour.ablative == "semi" else "ablative": armour.ablative,
        f"hardened {armour.hardened}": armour.hardened,
    }
    words += [word for word, holds in marks.items() if holds]
    return f"{armour.all + extra}" + (f" ({', '.join(words)})" if words else "")


def locations(who: Profile) -> list[str]:
    """Each location once, or once for each side where the sides are protected differently."""
    found = []
    for part in who.body.parts:
        sides = [name for name in who.body.names if name in (f"left {part}", f"right {part}")]
        alike = all(armour_text(who, side) == armour_text(who, part) for side in sides)
        found += [part] if alike else sides
    return found


def places_by_dr(who: Profile) -> dict[str, list[str]]:
    """The locations that have each DR, the torso's first."""
    found: dict[str, list[str]] = {armour_text(who, "torso"): []}
    for part in locations(who):
        found.setdefault(armour_text(who, part), []).append(part)
    return found
