"""Clearing a gun that has misfired or jammed, and repairing one that is faulty."""

from msgspec.structs import replace

from rules.book.conditions import READY
from rules.character.weapons import Arm, arms, skill_ability
from rules.errors import Refusal
from rules.fights.malfunctions import FAULTY, MISFIRED, condition_of, fault_of
from rules.health import pools
from rules.log.maneuvers import ManeuverTaken
from rules.log.steps import Step
from rules.names import family_of, key
from rules.play import maneuvers
from rules.play.check import Check
from rules.play.command import Command
from rules.play.effects import ready
from rules.play.play import Play
from rules.rolls.rolls import require_able
from rules.sheet.effect import Modifier
from rules.success import chance

_SECONDS = 3


def troubled(play: Play, who: str, name: str) -> Arm:
    guns = (arm for arm in arms(play.profile(who)) if name in ("", arm.name))
    if arm := next((arm for arm in guns if fault_of(play.state, who, arm)), None):
        return arm
    what = f"{play.name(who)}'s {name}" if name else f"any gun of {play.name(who)}'s"
    raise Refusal(f"Nothing is wrong with {what}.")


class Unjam(Command, frozen=True, tag="unjam"):
    who: str
    weapon: str
    modifiers: tuple[Modifier, ...] = ()

    def run(self, play: Play) -> None:
        who, arm = self.who, troubled(play, self.who, self.weapon)
        fault = fault_of(play.state, who, arm)
        require_able(play, who, fighting=True)
        check = self._check(play, arm, fault)
        if fault == FAULTY and play.state.fight:
            play.limit(f"{arm.name} needs an hour's repair, and there is a fight on")
        elif play.state.fight:
            play.log(ManeuverTaken(who, READY, note=f"clearing {arm.name}"))
            spent = maneuvers.taken(play.state, who)
            # Dice on the line say that the time has been spent.
            if spent and spent.turns < _SECONDS and not (play.places or play.recorded):
                play.say(f"A try takes {_SECONDS} seconds, and the last rolls")
                return
        maneuvers.end(play, who)
        result = play.roll(Step.ROLL, check)
        if result and result.success:
            pools.condition(play, who, condition_of(arm, fault), on=False)
        if fault == FAULTY:
            play.say("That took an hour, which `time +1h` would pass")

    def _check(self, play: Play, arm: Arm, fault: str) -> Check:
        """The better of Armoury and the gun's own skill on IQ. A repair takes Armoury."""
        profile, ways = play.profile(self.who), []
        known = [s for s in profile.skills.values() if key(family_of(s.name)[0]) == "armoury"]
        fitting = [s for s in known if "armor" not in key(s.name).removeprefix("armoury")]
        for skill in fitting or filter(None, [profile.skill("Armoury (Small Arms)")]):
            ways.append((skill_ability(profile, skill), 2 if fault == MISFIRED else 0))
        if fault != FAULTY and arm.ability and arm.ability.skill:
            mind = profile.attribute("IQ") or profile.attribute("KN")
            ways.append(
                (skill_ability(profile, arm.ability.skill, mind), 0 if fault == MISFIRED else -4)
            )
        typed = play.typed(Step.ROLL, self.modifiers)
        checks = [
            ready(play.state, self.who, ability, "action", typed, [(bonus, fault)])
            for ability, bonus in ways
            if ability
        ]
        if not checks:
            raise Refusal(
                f"{play.name(self.who)} has no skill for that. `clear` ends it by ruling."
            )
        best = max(checks, key=lambda check: chance(check.target, check.ability.die))
        return replace(best, action=f"works on {arm.name}", forced=True)
