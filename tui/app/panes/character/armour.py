"""DR as it stands: one figure among the vitals, or a row of its own where it varies."""

from collections import Counter
from collections.abc import Iterator

from rules.book.bodies import TORSO
from rules.character.profile import Profile
from rules.health.armour import dr_now
from rules.log.state import State
from rules.play import status
from rules.sheet.saying import keys_said
from tui.app.panes.character.cells import Cell, Subject

_TYPES = ("cut", "imp", "pi", "cr", "burn", "cor", "fat", "tox")
_QUALITIES = ("flexible", "tough_skin", "ablative", "hardened")


def _figure(state: State, who: str, part: str) -> tuple[str, str]:
    """What most damage meets there, and the exceptions: `4` and `(2 cr)`."""
    met = {kind: dr_now(state, who, part, kind) for kind in _TYPES}
    usual = Counter(met.values()).most_common(1)[0][0]
    others = (
        f"{dr} {'/'.join(kind for kind in met if met[kind] == dr)}"
        for dr in dict.fromkeys(met.values())
        if dr != usual
    )
    told = ", ".join(others)
    return str(usual), f"({told})" if told else ""


def _sources(state: State, who: str, part: str) -> str:
    profile = state.profile(who)
    armour, stated = profile.armour(part), profile.sheet.dr.get(profile.armour_place(part))
    own = profile.own_armour(part).all
    found = [f"{own} {'on the sheet' if stated else 'natural'}"] if own else []
    if not stated or stated.under:
        found += [f"{layer.all} {name}" for name, layer in profile.layers(part)]
    if bone := profile.body.location(part).dr:
        found.append(f"{bone} for the location")
    found += [f"{add:+} {why}" for add, why in profile.bonuses("dr")]
    if spells := status.from_spells(state, who, "dr"):
        found.append(f"{spells:+} from spells")
    if lost := profile.dr(part, "cr") + spells - dr_now(state, who, part, "cr"):
        found.append(f"{lost} worn away")
    kinds = keys_said({n: getattr(armour, n) for n in _QUALITIES if getattr(armour, n)})
    return "; ".join([", ".join(found) or "no armour", *(x.removesuffix(" yes") for x in kinds)])


def _cell(state: State, who: str, name: str, part: str, more: str = "") -> Cell:
    value, others = _figure(state, who, part)

    def told() -> str:
        return f"DR {f'{value} {others}'.strip()} on the {part}: {_sources(state, who, part)}."

    facts = f"{others} {more}".strip()
    return Cell(name, value, facts, told, subject=Subject("dr"), also="dr armour armor")


def _places(profile: Profile) -> list[str]:
    """A side is named only where it has armour of its own."""
    body = profile.body
    sided = [name for name in body.names if name not in body.parts]
    odd = [n for n in sided if profile.armour(n) != profile.armour(n.partition(" ")[2])]
    return [*body.parts, *odd]


def varies(profile: Profile) -> bool:
    """Everyone knows of the skull's own DR, so that alone earns no row."""
    return any(profile.armour(part) != profile.armour(TORSO) for part in _places(profile))


def plain_dr(state: State, who: str) -> Iterator[Cell]:
    if not varies(state.profile(who)):
        yield _cell(state, who, "DR", TORSO)


def by_location(state: State, who: str) -> Iterator[Cell]:
    """`DR 4 except  skull 6  hand/foot 2`"""
    if not varies(profile := state.profile(who)):
        return
    alike: dict[tuple[str, str], list[str]] = {}
    for part in _places(profile):
        alike.setdefault(_figure(state, who, part), []).append(part)
    del alike[_figure(state, who, TORSO)]
    yield _cell(state, who, "DR", TORSO, "except" if alike else "")
    yield from (_cell(state, who, "/".join(parts), parts[0]) for parts in alike.values())
