"""What a defence or a wound does to someone who is aiming or concentrating."""

from msgspec.structs import replace

from rules.book.conditions import AIM, CONCENTRATE
from rules.log.steps import Step
from rules.play import maneuvers
from rules.play.abilities import ability_for
from rules.play.effects import ready
from rules.play.later_steps import passed_over, unplaced
from rules.play.play import Play

# The name by which a line gives the roll's dice.
WILL = "will"
_DISTRACTED = -3
_KEEPS = {AIM: "to keep the aim", CONCENTRATE: "to keep concentrating"}


def _keep(play: Play, who: str, name: str, why: str, after: str) -> None:
    # A defence and a wound in one attack are a roll each.
    rolled = any(getattr(event, "step", "") == play.step(WILL) for event in play.events)
    step = f"{WILL}:2" if rolled else WILL
    if passed_over(play, (WILL, step), after):
        told = f"{play.name(who)}'s Will roll {_KEEPS[name]} was not made"
        play.remarks.append(f"{told}; `{WILL}=?` would roll it")
        return
    ability = ability_for(play.state, who, play.profile(who).attribute("WILL") or "IQ")
    own = [(_DISTRACTED if name == CONCENTRATE else 0, "distracted")]
    check = ready(play.state, who, ability, "check", play.typed(step), own)
    with unplaced(play):
        result = play.roll(step, replace(check, action=f"tries {_KEEPS[name]}"), asks=play[who].pc)
    if result and not result.success:
        maneuvers.end(play, who, why)


def defended(play: Play, who: str) -> None:
    maneuvers.end(play, who, "defending", AIM)
    if maneuvers.taken(play.state, who, CONCENTRATE):
        _keep(play, who, CONCENTRATE, "defending", Step.DEFENCE)


def injured(play: Play, who: str) -> None:
    if (maneuver := maneuvers.taken(play.state, who)) and maneuver.name in _KEEPS:
        _keep(play, who, maneuver.name, "being hurt", Step.EFFECT)
