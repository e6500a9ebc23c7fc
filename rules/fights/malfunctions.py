"""A gun that fails to fire, and what it takes to put it right."""

from rules.character.weapons import Arm
from rules.dice import THREE_D
from rules.health import pools, wounds
from rules.log.rolled import Rolled
from rules.log.state import State
from rules.log.steps import Step
from rules.names import key
from rules.play.later_steps import passed_over, unplaced
from rules.play.play import Play
from rules.tables import MALFUNCTIONS

# The name by which a line gives the table's dice.
MALFUNCTION = "malfunction"
MISFIRED, JAMMED, FAULTY = "misfired", "jammed", "faulty"


def condition_of(arm: Arm, fault: str) -> str:
    """A gun's trouble is a condition of whoever holds it, which `clear` can also end."""
    return f"{arm.weapon.gear or arm.name} {fault}"


def fault_of(state: State, who: str, arm: Arm) -> str:
    if arm.weapon.malfunction is None:
        return ""
    had = set(map(key, state.characters[who].conditions))
    return next((fault for fault in MALFUNCTIONS if key(condition_of(arm, fault)) in had), "")


def require_working(play: Play, who: str, arm: Arm) -> None:
    if fault := fault_of(play.state, who, arm):
        mend = "needs an hour's repair" if fault == FAULTY else "must be cleared"
        state = f"has {fault}" if fault == MISFIRED else f"is {fault}"
        play.limit(f"{play.name(who)}'s {arm.name} {state} and {mend}, with `unjam`")


def befalls(play: Play, who: str, arm: Arm) -> str:
    """What the dice of the attack that was just rolled do to the gun, if anything."""
    least, step = arm.weapon.malfunction, play.step(Step.ATTACK)
    rolls = (x for x in play.events if isinstance(x, Rolled) and x.step == step and x.die == "3d")
    if least is None or all(roll.total < least for roll in rolls):
        return ""
    if passed_over(play, (MALFUNCTION,), Step.ATTACK):
        wounds.remark(play, f"{arm.name}'s malfunction was not rolled; `{MALFUNCTION}=?` would")
        return ""
    with unplaced(play):
        total = play.throw(MALFUNCTION, THREE_D, MALFUNCTION, by=who, asks=True)
    if total is None:
        return ""
    fault = next((fault for fault, totals in MALFUNCTIONS.items() if total in totals), FAULTY)
    pools.condition(play, who, condition_of(arm, fault))
    return fault
