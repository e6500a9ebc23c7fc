"""From damage to injury: armour, wounding, crippling and shock, then the rolls that follow."""

from fractions import Fraction
from math import floor, prod

from msgspec import Struct
from msgspec.structs import replace

from rules.amounts import counted
from rules.dice import THREE_D, Damage, Dice, read_damage
from rules.health import checks, pools
from rules.health.events import Wounded
from rules.language.tail import RANDOM
from rules.log.steps import Step
from rules.play import status
from rules.play.answers import Given
from rules.play.command import Command
from rules.play.play import Play
from rules.tables import location_of, part_rolled, wounding

# Flexible armour that stops a blow still passes 1 HP for each so much damage.
_BLUNT = {"cr": 5, "cut": 10, "imp": 10, "pi": 10}
# Traits multiply shock, and a sheet could stack them past what the log holds.
_MOST_PAIN = 100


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


class Wound(Struct, frozen=True):
    """What one blow leaves to be rolled for. `knockdown` is that roll's modifier, if due."""

    knockdown: int | None = None
    yards: int = 0


def effective_dr(dr: int, divisor: Fraction) -> int:
    return floor((max(dr, 1) if divisor < 1 else dr) / divisor)


def _times(multiplier: Fraction) -> str:
    return f"x{float(multiplier):g}"


def _scaled(play: Play, dice: Dice, multiplier: Fraction, dr: int) -> Dice | None:
    """The dice under Dice+Adds; None where the usual order holds."""
    rule = play.book.settings.dice_adds
    if rule == "never" or (rule == "unarmoured" and dr) or multiplier == 1:
        return None
    scaled = dice.scaled(multiplier)
    return scaled if scaled.count else None


def _injury(play: Play, who: str, blow: Blow, step: str) -> tuple[int, int, str] | None:
    """The basic damage, the injury and the working; None if the GM skipped it."""
    damage, kind = blow.damage, blow.damage.type
    worn = play.profile(who).dr(blow.part, kind) if blow.dr is None else blow.dr
    dr, multiplier = effective_dr(worn, damage.divisor), wounding(kind, blow.part, blow.beam)
    scaled = _scaled(play, damage.dice, multiplier, dr)
    rolled: int | None = damage.dice.adds
    if damage.dice.count:
        label = f"damage {damage}" + (f" {_times(multiplier)}" if scaled else "")
        rolled = play.throw(step, scaled or damage.dice, label, by=blow.by, asks=True)
        scaled = None if play.ruled(step) else scaled
    if rolled is None:
        return None
    rolled = max(rolled, int(kind != "cr" and bool(damage.dice.count)))
    working = f"{rolled} {kind}"
    if blow.half:
        rolled //= 2
        working += f", {rolled} at half range"
    stopped = floor(dr * multiplier) if scaled else dr
    if stopped:
        sums = f"{worn}/{float(damage.divisor):g}" if damage.divisor != 1 else str(worn)
        sums += _times(multiplier) if scaled else ""
        working += f" - DR {stopped}" + (f" ({sums})" if sums != str(stopped) else "")
    through = max(0, rolled - stopped)
    if scaled:
        return floor(rolled / multiplier), through, working
    if through and multiplier != 1:
        working += f", {_times(multiplier)}"
    return rolled, max(min(through, 1), floor(through * multiplier)), working


def wound(play: Play, who: str, blow: Blow, step: str = Step.EFFECT) -> Wound:
    """Roll one blow's damage and log what it does."""
    if (found := _injury(play, who, blow, step)) is None:
        return Wound()
    basic, injury, working = found
    profile, location, kind = play.profile(who), location_of(blow.part), blow.damage.type
    most = max(1, profile.pools["HP"])
    pushes = blow.knockback and (kind == "cr" or (kind == "cut" and not injury))
    yards = basic // max(1, profile.score("ST") - 2) if pushes else 0
    blunt = _BLUNT.get(kind.rstrip("+-"))
    if not injury and blunt and basic >= blunt and profile.armour(blow.part).flexible:
        injury, working = basic // blunt, f"{working}, blunt trauma"
    if kind == "fat":
        pools.change(play, who, "FP", -(injury if blow.injury is None else blow.injury), working)
        return Wound()
    least = most // location.cripple + 1 if location.cripple else None
    if least and location.limb and injury > least:
        injury, working = least, f"{working}, capped from {injury}"
    if blow.injury is not None:
        injury, working = blow.injury, f"{working}, overruled"
    crippled = least is not None and injury >= least
    major = crippled or 2 * injury > most
    pain = prod(trait.shock for trait in profile.sheet.traits.values() if trait.shock is not None)
    pain *= 2 if location.tender and kind == "cr" and profile.sheet.sex == "male" else 1
    pain = min(pain, _MOST_PAIN)
    shock = min(4, injury // max(1, most // 10))
    play.log(Wounded(who, injury, blow.part, working, shock * pain, 4 * pain, major))
    if crippled:
        pools.condition(play, who, f"crippled {blow.part}")
    pools.past_saving(play, who)
    if major:
        return Wound(location.knockdown, yards)
    return Wound(0 if location.vital and shock * pain else None, yards)


def aftermath(play: Play, who: str, wounds: list[Wound], hp_before: int) -> None:
    """The checks, in their fixed order: knockdown, each death check, and knockback."""
    due = [wound.knockdown for wound in wounds if wound.knockdown is not None]
    for number, modifier in enumerate(due, 1):
        if not play[who].down:
            checks.knockdown(play, who, modifier, Step.KNOCKDOWN.nth(number))
    checks.death_checks(play, who, hp_before)
    if yards := max((wound.yards for wound in wounds), default=0):
        play.say(f"{play.name(who)} is knocked back {counted(yards, 'yard')}")
        if play[who].posture != "lying":
            checks.knockback(play, who, yards)


def strike(play: Play, who: str, blow: Blow, hits: int = 1) -> None:
    hp_before = status.pool(play.state, who, "HP")[0]
    wounds = [wound(play, who, blow, Step.EFFECT.nth(number)) for number in range(1, hits + 1)]
    aftermath(play, who, wounds, hp_before)


def random_part(play: Play, part: str) -> str:
    """The app rolls a random location itself, so it takes no place among the typed dice."""
    if part != RANDOM:
        return part
    total = play.throw(Step.LOCATION, THREE_D, "hit location", given=Given())
    return part_rolled(min(18, max(3, total or 10)))


class Hit(Command, frozen=True, tag="hit"):
    """Damage with no attacker. Each of several takes a roll of their own."""

    who: tuple[str, ...]
    damage: str
    part: str = "torso"
    half: bool = False
    beam: bool = False
    dr: int | None = None
    injury: int | None = None

    def run(self, play: Play) -> None:
        for who in self.who:
            with play.part_of(who, self.who):
                blow = Blow(
                    read_damage(self.damage), random_part(play, self.part), self.half, self.beam
                )
                strike(play, who, replace(blow, dr=self.dr, injury=self.injury))
