"""The DR that one blow meets: divisors, hardening, and ablative DR as it wears and heals."""

from fractions import Fraction
from math import floor

from msgspec import Struct

from rules.dice import IGNORES_DR, Damage, divisor_text
from rules.health.events import PoolChanged
from rules.log.state import State
from rules.play import status
from rules.play.play import Play

# Lost DR is kept beside lost HP, under this and the row of `[dr]`.
DR = "DR"
_DIVISORS = (IGNORES_DR, *map(Fraction, (100, 10, 5, 3, 2, 1)))
_SEMI_ABLATIVE = 10


class Protection(Struct, frozen=True):
    """`worn` is the DR that is there, and `divisor` what is left of the attack's."""

    worn: int
    divisor: Fraction
    hardened: bool = False

    @property
    def dr(self) -> int:
        return effective_dr(self.worn, self.divisor)

    @property
    def sums(self) -> str:
        if self.divisor == 1:
            return f"{self.worn}, hardened" if self.hardened else str(self.worn)
        return f"{self.worn}/{divisor_text(self.divisor)}{', hardened' if self.hardened else ''}"


def effective_dr(dr: int, divisor: Fraction) -> int:
    return floor((max(dr, 1) if divisor < 1 else dr) / divisor)


def against_hardened(divisor: Fraction, levels: int) -> Fraction:
    """A divisor that is between two steps starts from the lower."""
    if not levels or divisor <= 1:
        return divisor
    start = next(place for place, step in enumerate(_DIVISORS) if step <= divisor)
    return _DIVISORS[min(start + levels, len(_DIVISORS) - 1)]


def _pool(state: State, who: str, part: str) -> str:
    return f"{DR} {state.profile(who).armour_place(part)}".removesuffix(" all")


def _left(state: State, who: str, part: str, kind: str) -> int:
    """What has not worn away of the armour itself."""
    armour = state.profile(who).armour(part)
    lost = state.characters[who].lost.get(_pool(state, who, part), 0) if armour.ablative else 0
    return max(0, armour.against(kind) - lost)


def dr_now(state: State, who: str, part: str, kind: str) -> int:
    profile = state.profile(who)
    lost = profile.armour(part).against(kind) - _left(state, who, part, kind)
    return max(0, profile.dr(part, kind) - lost + status.from_spells(state, who, "dr"))


def protection(state: State, who: str, part: str, damage: Damage) -> Protection:
    divisor = against_hardened(damage.divisor, state.profile(who).armour(part).hardened)
    return Protection(dr_now(state, who, part, damage.type), divisor, divisor != damage.divisor)


def wear(play: Play, who: str, part: str, kind: str, basic: int, dr: int) -> None:
    """Ablative DR loses what it stopped, and semi-ablative 1 for each full 10 that was rolled."""
    if ablative := play.profile(who).armour(part).ablative:
        left = _left(play.state, who, part, kind)
        if lost := min(left, basic // _SEMI_ABLATIVE if ablative == "semi" else min(basic, dr)):
            play.log(PoolChanged(who, _pool(play.state, who, part), -lost, f"{left - lost} left"))


def is_dr(pool: str) -> bool:
    return pool.partition(" ")[0] == DR


def mend(play: Play, who: str, amount: int) -> None:
    """Lost DR heals as HP do, and alongside them."""
    for pool in filter(is_dr, play[who].lost):
        if pool not in play.profile(who).pools:
            play.log(PoolChanged(who, pool, amount))
