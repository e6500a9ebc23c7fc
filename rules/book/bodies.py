"""Body plans: which locations a creature has, and which rules each of them follows."""

from collections.abc import Mapping
from functools import cache, cached_property

from msgspec.structs import replace

from rules.errors import BadValue
from rules.names import key, listed, suggestion, words_of
from rules.schema import Where, packaged, read
from rules.sheet.sheet import Part
from rules.tables import KINDS_OF_PART, LOCATIONS, Location

Plan = dict[str, Part]

HUMANOID, TORSO, RANDOM = "humanoid", "torso", "random"
_SIDES = ("left", "right")
_MOST_PARTS = 100
# Either name finds the other, on a body that has only that one.
_TWINS = {"skull": "brain", "brain": "skull"}


@cache
def known_plans() -> dict[str, Plan]:
    return {HUMANOID: _humanoid().parts} | read(dict[str, Plan], packaged("bodies"))


def _unsided(part: str) -> str:
    side, _, rest = part.partition(" ")
    return rest if side in _SIDES and rest else part


def _kind(name: str, part: Part) -> str:
    return part.like or name.rpartition(" ")[2]


class Body:
    def __init__(self, name: str, parts: Plan) -> None:
        self.name, self.parts = name, parts

    def _own(self, part: str) -> str:
        return part if part in self.parts else _unsided(part)

    def kind(self, part: str) -> str:
        """The location whose rules a part follows: `leg`, for a left foreleg."""
        name = self._own(part)
        kind = _kind(name, self.parts.get(name, Part()))
        return kind if kind in KINDS_OF_PART else TORSO

    def location(self, part: str) -> Location:
        usual, own = KINDS_OF_PART[self.kind(part)], self.parts.get(self._own(part), Part())
        to_hit = usual.to_hit if own.to_hit is None else own.to_hit
        return replace(usual, to_hit=to_hit, dr=usual.dr if own.dr is None else own.dr)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Its locations, and then each side of those that come in pairs."""
        paired = (n for n in self.parts if self.location(n).cripple and n == _unsided(n) != "tail")
        sided = (f"{side} {name}" for name in paired for side in _SIDES)
        return tuple(dict.fromkeys((*self.parts, *sided)))

    @cached_property
    def has_arms(self) -> bool:
        return any(self.kind(part) in ("arm", "hand") for part in self.parts)

    @property
    def places(self) -> tuple[str, ...]:
        """What `[dr]` may name: `leg` covers forelegs and hindlegs alike."""
        covers = (place for name in self.names for place in self.covering(name))
        return tuple(dict.fromkeys((*self.names, *covers)))

    def covering(self, part: str) -> list[str]:
        """The rows of `[dr]` that could cover a part, the nearest first."""
        kind = self.kind(part)
        return list(filter(None, (part, _unsided(part), kind, KINDS_OF_PART[kind].armour)))

    def find(self, part: str) -> str | None:
        """Its own name for a location, if it has one: a quadruped's `leg` is a foreleg."""
        if part in self.names:
            return part
        plain = _unsided(part)
        for kind in (plain, _TWINS.get(plain)):
            for name in self.parts:
                if kind in (self.kind(name), _unsided(name)):
                    sided = part.removesuffix(plain) + _unsided(name)
                    return sided if sided in self.names else name
        return None

    def rolled(self, total: int) -> str:
        """Where a random blow lands. The lower half of a limb's totals are its right side."""
        for name, part in self.parts.items():
            if total in part.rolls:
                if len(part.rolls) == 1 or f"right {name}" not in self.names:
                    return name
                lower = 2 * sorted(part.rolls).index(total) < len(part.rolls)
                return f"{'right' if lower else 'left'} {name}"
        return TORSO


@cache
def _humanoid() -> Body:
    return Body(HUMANOID, {name: Part(row.rolls) for name, row in LOCATIONS.items()})


def plan_named(name: str, own: Mapping[str, Plan]) -> str | None:
    """A campaign's own come first. `Quadruped, Winged` is the winged quadruped."""
    wanted = sorted(words_of(name))
    return next((n for n in (*own, *known_plans()) if sorted(words_of(n)) == wanted), None)


def body_of(body: str | Plan, own: Mapping[str, Plan]) -> Body:
    if not body:
        return _humanoid()
    if isinstance(body, dict):
        return Body("custom", body)
    name = plan_named(body, own)
    return Body(name, own.get(name) or known_plans()[name]) if name else _humanoid()


def checked_body(body: str | Plan, own: Mapping[str, Plan]) -> str | Plan:
    """A sheet's `body`, in its usual spelling. Raises a BadValue."""
    if isinstance(body, dict):
        return _checked_plan(("body",), body)
    if not body:
        return ""
    if not (name := plan_named(body, own)):
        hint = suggestion(body, [*own, *known_plans()])
        raise BadValue(("body",), f'there is no body plan "{body}".{hint}')
    return name


def read_bodies(typed: object) -> dict[str, Plan]:
    """The `[bodies]` of campaign.toml."""
    plans = read(dict[str, Plan], typed or {}, ("bodies",))
    return {name: _checked_plan(("bodies", name), plan) for name, plan in plans.items()}


def _checked_plan(path: Where, plan: Plan) -> Plan:
    """Every body has a torso, which takes the totals that no other part does."""
    if len(plan) > _MOST_PARTS:
        raise BadValue(path, f"has more than {_MOST_PARTS} locations")
    found, taken = {TORSO: Part()}, dict[int, str]()
    for typed, part in plan.items():
        name, part = " ".join(words_of(typed)), replace(part, like=key(part.like))
        if name in ("all", RANDOM):
            raise BadValue((*path, typed), "cannot be the name of a location")
        if _kind(name, part) not in KINDS_OF_PART:
            kinds = listed(KINDS_OF_PART, most=len(KINDS_OF_PART))
            raise BadValue((*path, typed), f'needs "like", which is one of {kinds}')
        for total in part.rolls:
            if taken.setdefault(total, name) != name:
                raise BadValue((*path, typed), f"a roll of {total} is already the {taken[total]}")
        found[name] = part
    return found
