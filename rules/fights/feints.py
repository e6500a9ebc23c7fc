"""A feint: the contest, and the penalty that it leaves on the foe's defence."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from rules.book.conditions import ARMS, FEINT, MELEE
from rules.character.weapons import Ability, Arm, arms, attribute_ability, skill_ability
from rules.errors import Refusal
from rules.log.maneuvers import ManeuverTaken
from rules.play import maneuvers
from rules.play.check import Check
from rules.play.effects import ready
from rules.play.play import Play
from rules.sheet.effect import Modifier
from rules.success import Result, chance, percent, results

# The names by which an All-Out Attack's line gives the two rolls.
STEPS = FEINT, "foe"
_PERCENT_A_POINT = 5


def feint_check(
    play: Play, who: str, foe: str, ability: Ability, typed: Sequence[Modifier] = ()
) -> Check:
    check = ready(play.state, who, ability, "attack", typed, counts_as=[ARMS, MELEE], against=foe)
    return replace(check, action="feints at", against=foe)


def skill_behind(play: Play, who: str, arm: Arm) -> Ability:
    if arm.ranged or arm.ability is None:
        raise Refusal(f"{play.name(who)} cannot feint with {arm.name}. Name a melee weapon.")
    own = sum(add for add, label in arm.to_hit if label in ("too weak", "encumbrance"))
    return replace(arm.ability, level=arm.ability.level + own)


def reading_check(play: Play, who: str, step: str) -> Check:
    """The foe's best melee skill, Shield or DX."""
    profile = play.profile(who)
    shields = (skill for skill in profile.skills.values() if "shields" in skill.labels)
    abilities = [attribute_ability(profile, play.book.roles.unarmed)]
    abilities += [arm.ability for arm in arms(profile) if arm.ability and not arm.ranged]
    abilities += filter(None, (skill_ability(profile, shield) for shield in shields))
    checks = (ready(play.state, who, one, "resist", play.typed(step)) for one in abilities)
    return max(checks, key=lambda check: (chance(check.target, check.ability.die), check.target))


def _margin(result: Result | None, check: Check) -> int:
    """In the points that a defence is counted in. A failure is worth nothing."""
    if result is None or not result.success:
        return 0
    return max(0, result.margin) // (_PERCENT_A_POINT if check.ability.die == "d100" else 1)


def _forecast(play: Play, feint: Check, reading: Check) -> str:
    odds = [defaultdict[int, Fraction](Fraction) for _ in range(2)]
    for margins, check in zip(odds, (feint, reading), strict=True):
        for result, likely in results(check.target, check.ability.die):
            margins[_margin(result, check)] += likely
    works = sum(p * q for one, p in odds[0].items() for two, q in odds[1].items() if one > two)
    sides = (f"{play.name(c.who)} {c.working(odds=False)}" for c in (feint, reading))
    return f"Feint: {' vs '.join(sides)}; it works {percent(Fraction(works))}"


def contest(play: Play, feint: Check, reading: Check, steps: Sequence[str]) -> None:
    """A foe who fails suffers only the feinter's own margin."""
    play.foretell(lambda: _forecast(play, feint, reading))
    made = play.roll(steps[0], feint, asks=True)
    penalty = 0
    if made and made.success:
        read = play.roll(steps[1], replace(reading, secret=feint.secret), asks=True)
        penalty = _margin(made, feint) - _margin(read, reading)
    else:
        play.pass_over("roll to see through it")
    if penalty > 0:
        taken = ManeuverTaken(feint.who, FEINT, reading.who, penalty=-penalty)
        play.log(replace(taken, secret=feint.secret))
    else:
        maneuvers.end(play, feint.who)
        play.say("The feint gains nothing", feint.who)
