"""What a creature's nature does to damage that has got through: multipliers, divisors, caps."""

from fractions import Fraction
from math import ceil

from msgspec import Struct

from rules.book.qualities import VULNERABLE, qualities_of
from rules.character.profile import Profile
from rules.health.parts import counts_as
from rules.names import words_of
from rules.tables import TOLERANCES, TYPE_WORDS, wounding

# Where the unliving are as easily hurt as anyone.
_WEAK_SPOTS = ("eye", "skull", "brain", "vitals")


class Multiplier(Struct, frozen=True):
    value: Fraction
    working: str


def times(multiplier: Fraction) -> str:
    return f"x{float(multiplier):g}" if multiplier.denominator <= 2 else f"x{multiplier}"


def _sources(who: Profile) -> list[tuple[int, str, tuple[str, ...]]]:
    """Each Vulnerability's multiplier, its name, and the words for what it is to."""
    traits = who.sheet.traits
    return [
        (n, name, qualities_of(name, traits[name]).sources) for n, name in who.bonuses(VULNERABLE)
    ]


def _said(kind: str, weapon: str) -> set[str]:
    return {*TYPE_WORDS.get(kind.rstrip("+-"), ()), *words_of(weapon)}


def vulnerability(who: Profile, kind: str, weapon: str, bane: bool) -> int:
    """The worst that the damage type or the weapon's name meets. `bane` is the GM's word."""
    said = _said(kind, weapon)
    met = [n for n, _, sources in _sources(who) if said.intersection(sources)]
    if bane:
        rare = [n for n, name, _ in _sources(who) if name in _unusual(who)]
        met += rare or [n for n, _, _ in _sources(who)]
    return max(met, default=1)


def _unusual(who: Profile) -> list[str]:
    typed = {word for words in TYPE_WORDS.values() for word in words}
    return [name for _, name, sources in _sources(who) if not typed.issuperset(sources)]


def banes(who: Profile) -> list[str]:
    """Their traits that turn on what a weapon is made of, which only the GM may know."""
    return [*_unusual(who), *(name for _, name in who.bonuses("durable"))]


def gets_past(who: Profile, kind: str, weapon: str, *qualities: str) -> list[str]:
    """Those of their traits with these qualities whose named bane this is."""
    said, traits = _said(kind, weapon), who.sheet.traits
    names = (name for _, name in who.bonuses(*qualities))
    return [name for name in names if said.intersection(qualities_of(name, traits[name]).sources)]


def multiplier(who: Profile, kind: str, part: str, beam: bool, vulnerable: int) -> Multiplier:
    place, why = counts_as(who, part)
    value = wounding(kind, place, beam)
    for name, table in TOLERANCES.items():
        if who.has(name) and kind in table and place not in _WEAK_SPOTS:
            value, why = min(value, Fraction(table[kind])), name.title()
    if not why and value != wounding(kind, who.body.kind(part), beam):
        why = "Diffuse" if who.has("diffuse") else "Homogenous"
    said = [f"{times(value)} {why}".strip()] if value != 1 or why else []
    said += [f"x{vulnerable} Vulnerability"] if vulnerable > 1 else []
    return Multiplier(value * vulnerable, ", ".join(said))


def lessened(who: Profile, kind: str, injury: int, area: bool) -> tuple[int, str]:
    """After Damage Reduction and the most that the Diffuse take, with the working."""
    working = ""
    if injury and (divisor := max((n for n, _ in who.bonuses("damage reduction")), default=1)) > 1:
        injury, working = ceil(Fraction(injury, divisor)), f", /{divisor} Damage Reduction"
    most = 1 if kind.startswith(("imp", "pi")) else 2
    if who.has("diffuse") and not area and injury > most:
        injury, working = most, f"{working}, at most {most} Diffuse"
    return injury, working
