"""A blocking spell, cast in place of a defence."""

from msgspec.structs import replace

from rules.book.catalogue import Skill
from rules.fights.spells import BLOCKED
from rules.log.steps import Step
from rules.magic import energy
from rules.magic.casting import pay_for, price_of, running
from rules.magic.order import Order, Terms, chosen_energy
from rules.play import maneuvers
from rules.play.abilities import ability_for
from rules.play.defences import stance
from rules.play.effects import ready
from rules.play.play import Play
from rules.sheet.effect import Modifier
from rules.success import Result


def cast(play: Play, who: str, spell: Skill, typed: tuple[Modifier, ...]) -> Result | None:
    """A success stops one hit, whatever its margin."""
    ability, line = ability_for(play.state, who, spell.id), play.profile(who).line(spell)
    cost = chosen_energy(play, who, spell, line.cost)
    order = Order(who, spell, line, Terms(), ability.level, cost)
    energy.require_energy(play, who, "", due := order.due(play))
    check = ready(play.state, who, ability, "action", typed, running(play, who))
    check = replace(check, action="casts", forced=True)
    prompt = f"{play.name(who)} casts {check.working()}, {price_of(play, order, due, [])}"
    result = play.roll(Step.DEFENCE, check, asks=True, prompt=prompt, choices=("dodge", "nodef"))
    if result is None:
        return None
    pay_for(play, order, due, result)
    if play.state.fight:
        play.log(stance(who, BLOCKED))
    maneuvers.end(play, who, "a blocking spell")
    return Result("success", 0) if result.success else result
