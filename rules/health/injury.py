"""One blow's damage, rolled and taken through armour to the injury that it does."""

from fractions import Fraction
from math import floor

from msgspec import Struct
from msgspec.structs import replace

from rules.dice import IGNORES_DR, Damage, Dice
from rules.health import armour, tolerance
from rules.health.armour import Protection
from rules.play.play import Play


class Blow(Struct, frozen=True):
    """`dr` and `injury` are the GM's, in place of the sheet's and the rules'."""

    damage: Damage
    part: str = "torso"
    half: bool = False
    beam: bool = False
    knockback: bool = True
    dr: int | None = None
    injury: int | None = None
    # Who rolls its dice.
    by: str = ""
    # The weapon's name, and the GM's word that it is what the target is vulnerable to.
    weapon: str = ""
    bane: bool = False
    follow_up: Damage | None = None
    # The modifier of an HT roll that avoids the follow-up, if there is one.
    resist: int | None = None
    # It is itself a follow-up.
    follows: bool = False
    # Whether the app waits for its dice.
    waits: bool = True
    # What its dice came to, if one roll serves for several, and what distance divides that by.
    rolled: int | None = None
    thinned: int = 1
    # Whether all that is worn counts as flexible, as in a fall.
    jarring: bool = False
    # The DR of cover that it passes through, and what all DR is multiplied by.
    cover: int = 0
    dr_times: int = 1


class Injury(Struct, frozen=True):
    """`basic` is the damage before DR and multipliers, and `dr` is what stood in its way."""

    basic: int
    dr: int
    amount: int
    working: str
    # Whether it can kill what ordinary wounds cannot.
    baneful: bool


def _scaled(play: Play, dice: Dice, multiplier: Fraction, dr: int) -> Dice | None:
    """The dice under Dice+Adds; None where the usual order holds."""
    rule = play.book.settings.dice_adds
    if rule == "never" or (rule == "unarmoured" and dr) or multiplier == 1:
        return None
    scaled = dice.scaled(multiplier)
    return scaled if scaled.count else None


def _less_dr(met: Protection, stopped: int, scale: str) -> str:
    if met.divisor == IGNORES_DR and met.worn:
        return f", ignoring DR {met.worn}"
    if not stopped:
        return ""
    sums = met.sums + scale
    return f" - DR {stopped}" + (f" ({sums})" if sums != str(stopped) else "")


def roll_injury(play: Play, who: str, blow: Blow, step: str) -> Injury | None:
    """None if the GM skipped it."""
    profile, damage, kind = play.profile(who), blow.damage, blow.damage.type
    if blow.dr is None:
        met = armour.protection(play.state, who, blow.part, damage)
    else:
        met = Protection(blow.dr, damage.divisor)
    if blow.cover or blow.dr_times > 1:
        met = replace(met, worn=(met.worn + blow.cover) * blow.dr_times)
    vulnerable = tolerance.vulnerability(profile, kind, blow.weapon, blow.bane)
    wounding = tolerance.multiplier(profile, kind, blow.part, blow.beam, vulnerable)
    multiplier, times = wounding.value, tolerance.times(wounding.value)
    scaled = _scaled(play, damage.dice, multiplier, met.dr) if blow.rolled is None else None
    rolled: int | None = damage.dice.adds if blow.rolled is None else blow.rolled
    if damage.dice.count and blow.rolled is None:
        label = f"follow-up ({kind})" if blow.follows else f"damage {damage}"
        label += f" {wounding.working}" if scaled else ""
        rolled = play.throw(step, scaled or damage.dice, label, by=blow.by, asks=blow.waits)
        scaled = None if play.ruled(step) else scaled
    if rolled is None:
        return None
    rolled = max(rolled, int(kind != "cr" and bool(damage.dice.count)))
    working = f"follow-up {rolled} {kind}" if blow.follows else f"{rolled} {kind}"
    if blow.thinned > 1:
        working = f"{rolled}/{blow.thinned} = {rolled // blow.thinned} {kind}"
        rolled //= blow.thinned
    if blow.half:
        rolled //= 2
        working += f", {rolled} at half range"
    stopped = floor(met.dr * multiplier) if scaled else met.dr
    working += _less_dr(met, stopped, times if scaled else "")
    amount = through = max(0, rolled - stopped)
    if through and not scaled:
        amount = max(1, floor(through * multiplier))
        working += f", {wounding.working}" if wounding.working else ""
    amount, lessened = tolerance.lessened(profile, kind, amount, damage.explosive)
    named = tolerance.gets_past(profile, kind, blow.weapon, "durable", "unkillable")
    baneful = blow.bane or bool(named) or (vulnerable > 1 and not profile.has("unkillable"))
    basic = floor(rolled / multiplier) if scaled else rolled
    return Injury(basic, met.dr, amount, working + lessened, baneful)
