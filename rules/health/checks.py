"""Rolls that are called for rather than chosen. An NPC's roll themselves; a PC's wait for dice."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.character.weapons import Ability, attribute_ability, skill_ability
from rules.dice import THREE_D
from rules.health import pools
from rules.log import event as e
from rules.log.state import DEAD, MENTALLY_STUNNED, MORTAL, STUNNED, UNCONSCIOUS
from rules.play import status
from rules.play.check import Check
from rules.play.play import Play
from rules.rolls import rolls
from rules.rolls.rolls import Attempt
from rules.success import Result
from rules.tables import reaction

FRIGHT_CAP = 13


def _ready(
    play: Play, who: str, attribute: str, action: str, step: str, own: Sequence[tuple[int, str]]
) -> Check:
    profile = play.profile(who)
    ability, rules = attribute_ability(profile, attribute), [*own, *profile.bonuses(action)]
    check = status.ready(play.state, who, ability, "check", play.typed(step), rules)
    return replace(check, action=action)


def _roll(
    play: Play, who: str, attribute: str, action: str, step: str = "", *own: tuple[int, str]
) -> Result | None:
    step = step or action
    return play.roll(step, _ready(play, who, attribute, action, step, own), asks=play[who].pc)


def knockdown(play: Play, who: str, modifier: int = 0, step: str = "knockdown") -> None:
    result = _roll(play, who, "HT", "knockdown", step, (modifier, "location"))
    if result and not result.success:
        out = result.critical or result.margin <= -5
        pools.condition(play, who, UNCONSCIOUS if out else STUNNED)
        pools.fall(play, who)


def death(play: Play, who: str, step: str = "death") -> None:
    result = _roll(play, who, "HT", "death", step)
    if result and not result.success:
        # A second mortal wound is the end.
        lingers = result.margin >= -2 and MORTAL not in play[who].conditions
        pools.condition(play, who, MORTAL if lingers else DEAD)


def death_checks(play: Play, who: str, hp_before: int) -> None:
    """One roll for each multiple of HP below zero that a blow has reached."""
    left, most = status.pool(play.state, who, "HP")
    for multiple in range(1, 5):
        if left <= -multiple * most < hp_before and DEAD not in play[who].conditions:
            death(play, who, f"death:{multiple}")


def knockback(play: Play, who: str, yards: int) -> None:
    profile = play.profile(who)
    skills = filter(None, map(profile.skill, ("Acrobatics", "Judo")))
    abilities = [attribute_ability(profile, "DX"), *(skill_ability(profile, s) for s in skills)]
    best = max(filter(None, abilities), key=lambda ability: ability.odds)
    own = [(1 - yards, "yards")]
    check = status.ready(play.state, who, best, "check", play.typed("knockback"), own)
    result = play.roll("knockback", replace(check, action="knockback"), asks=play[who].pc)
    if result and not result.success:
        pools.fall(play, who)


def consciousness(play: Play, who: str) -> None:
    left, most = status.pool(play.state, who, "HP")
    below = (-(max(0, -left) // max(1, most)), "below 0 HP")
    result = _roll(play, who, "HT", "consciousness", "", below)
    if result and not result.success:
        pools.condition(play, who, UNCONSCIOUS)


def stun(play: Play, who: str) -> None:
    """Shake off whichever kinds of stun they have."""
    kinds = ((STUNNED, "HT", "stun"), (MENTALLY_STUNNED, play.book.roles.mind, "mental stun"))
    for condition, attribute, action in kinds:
        if condition in play[who].conditions:
            result = _roll(play, who, attribute, action)
            if result and result.success:
                pools.condition(play, who, condition, on=False)


def exhaustion(play: Play, who: str) -> None:
    result = _roll(play, who, "WILL", "exhaustion")
    if result and not result.success:
        play.say(f"{play.name(who)} is too exhausted to act")


def fright(play: Play, attempt: Attempt, step: str = "roll") -> None:
    bonuses = play.profile(play.revision(step).who or attempt.who).bonuses("fright")
    check = rolls.prepare(play, step, attempt, "check", bonuses)
    check = check.plus(min(0, FRIGHT_CAP - check.target), f"capped at {FRIGHT_CAP}")
    result = play.roll(step, replace(check, action="fright"), given=attempt.given(play))
    if result and not result.success:
        table = THREE_D.plus(max(0, -result.margin))
        label, given = "Fright Check Table", attempt.given(play, 1)
        play.throw(f"table:{step}", table, label, who=check.who, given=given, secret=check.secret)
    else:
        play.unused(attempt.dice[1:])


def self_control(play: Play, attempt: Attempt, number: int) -> None:
    """It is neither a skill nor an attribute, so nothing but the GM modifies it, and no hash."""
    ability, typed = Ability(attempt.trait, number), play.typed("roll", attempt.modifiers)
    check = Check(attempt.who, ability, typed, "self-control", secret=attempt.secret, forced=True)
    play.roll("roll", check)


def react(play: Play, who: str, modifiers: Sequence[e.Modifier], secret: bool) -> None:
    """How an NPC takes to someone."""
    typed = play.typed("reaction", modifiers)
    bonuses = play.profile(who).bonuses("reaction") if who else []
    every = [*typed, *(e.Modifier(*bonus) for bonus in bonuses)]
    label = " ".join(["reaction", *([f"to {play.name(who)}"] if who else []), *map(str, every)])
    dice = THREE_D.plus(sum(modifier.value for modifier in every))
    if (total := play.throw("reaction", dice, label, secret=secret)) is not None:
        play.log(e.Remarked(f"Reaction: {reaction(total)}", private=play.secretive))


def extra_effort(play: Play, attempt: Attempt) -> None:
    check = rolls.prepare(play, "roll", attempt)
    rolls.require_able(play, check.who)
    hp_before = status.pool(play.state, check.who, "HP")[0]
    play.roll("roll", replace(check, action="extra effort"))
    pools.change(play, check.who, "FP", -1, "extra effort")
    death_checks(play, check.who, hp_before)
