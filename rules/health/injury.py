"""One blow's damage, rolled and taken through armour to the injury that it does."""

from fractions import Fraction
from math import floor

from msgspec import Struct
from msgspec.structs import replace

from rules.book.criticals import Critical
from rules.dice import IGNORES_DR, Damage, Dice
from rules.health import armour, tolerance
from rules.health.armour import Protection
from rules.play.answers import Given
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
    # Whether it is a fumble's, at half damage.
    grazes: bool = False
    # The row of a critical hit. That is for the first hit alone, and the others land as `aimed`.
    critical: Critical | None = None
    aimed: str = ""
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


def _after_critical(blow: Blow, dr: int) -> tuple[int, str]:
    """It is halved after any armour divisor."""
    rule = blow.critical.dr if blow.critical else "whole"
    if rule == "whole":
        return dr, ""
    return {"half down": dr // 2, "half up": -(-dr // 2), "none": 0}[rule], ", halved"


def _fixed(play: Play, blow: Blow) -> int | None:
    """The damage, if it needs no dice of its own."""
    dice = blow.damage.dice
    if dice.count and blow.critical and blow.critical.maximum:
        # Dice that the line gave for it must not slide on to the next roll.
        if blow.rolled is None and play.places and play.revisions is None:
            unused = play.places.pop(0)
            play.remarks += [] if unused == Given() else [f"Not needed: {unused}"]
        return dice.value(dice.count * dice.sides)
    if blow.rolled is not None:
        return blow.rolled
    return None if dice.count else dice.adds


def _basic(blow: Blow, rolled: int) -> tuple[int, str]:
    """What the roll comes to before DR, with the working."""
    kind = blow.damage.type
    rolled = max(rolled, int(kind != "cr" and bool(blow.damage.dice.count)))
    working = f"follow-up {rolled} {kind}" if blow.follows else f"{rolled} {kind}"
    if blow.thinned > 1:
        working = f"{rolled}/{blow.thinned} = {rolled // blow.thinned} {kind}"
        rolled //= blow.thinned
    if blow.half or blow.grazes:
        rolled //= 2
        working += f", {rolled} at half {'range' if blow.half else 'damage'}"
    if blow.critical and blow.critical.times > 1:
        rolled *= blow.critical.times
        working += f", x{blow.critical.times} critical = {rolled}"
    return rolled, working


def basic_damage(play: Play, blow: Blow) -> int:
    """What a blow that has been `rolled` comes to before DR."""
    return _basic(blow, _fixed(play, blow) or 0)[0]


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
    dr, eased = _after_critical(blow, met.dr)
    scaled, rolled = None, _fixed(play, blow)
    if rolled is None:
        scaled = _scaled(play, damage.dice, multiplier, dr)
        label = f"follow-up ({kind})" if blow.follows else f"damage {damage}"
        label += f" {wounding.working}" if scaled else ""
        rolled = play.throw(step, scaled or damage.dice, label, by=blow.by, asks=blow.waits)
        scaled = None if play.ruled(step) else scaled
    if rolled is None:
        return None
    rolled, working = _basic(blow, rolled)
    stopped = floor(dr * multiplier) if scaled else dr
    working += _less_dr(met, stopped, eased + (times if scaled else ""))
    amount = through = max(0, rolled - stopped)
    if through and not scaled:
        amount = max(1, floor(through * multiplier))
        working += f", {wounding.working}" if wounding.working else ""
    amount, lessened = tolerance.lessened(profile, kind, amount, damage.explosive)
    named = tolerance.gets_past(profile, kind, blow.weapon, "durable", "unkillable")
    baneful = blow.bane or bool(named) or (vulnerable > 1 and not profile.has("unkillable"))
    basic = floor(rolled / multiplier) if scaled else rolled
    return Injury(basic, dr, amount, working + lessened, baneful)
