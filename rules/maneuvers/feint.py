"""The Feint maneuver."""

from msgspec.structs import replace

from rules.book.conditions import AIM
from rules.errors import Refusal
from rules.fights import feints, turns
from rules.fights.arming import usual_arm
from rules.log.corrections import Revision
from rules.log.steps import Step
from rules.play import maneuvers
from rules.play.abilities import instead
from rules.play.command import Command
from rules.play.play import Play
from rules.rolls.contests import SIDES_OF_A_CONTEST
from rules.rolls.rolls import require_able
from rules.sheet.effect import Modifier


class Feint(Command, frozen=True, tag="feint"):
    """`skill` and `base` are a fix's, in place of the weapon's own."""

    actor: str
    foe: str
    weapon: str
    modifiers: tuple[Modifier, ...] = ()
    secret: bool = False
    nohash: bool = False
    skill: str = ""
    base: str = ""

    def run(self, play: Play) -> None:
        actor, foe = self.actor, self.foe
        if actor == foe:
            raise Refusal(f"{play.name(actor)} needs a foe other than themselves.")
        require_able(play, actor, fighting=True)
        turns.join(play, actor, foe)
        ability = feints.skill_behind(play, actor, usual_arm(play, actor, self.weapon))
        ability = instead(play.state, actor, ability, self.skill, self.base)
        feint = feints.feint_check(play, actor, foe, ability, play.typed(Step.ROLL, self.modifiers))
        feint = play.marked(Step.ROLL, feint, self.secret, self.nohash)
        reading = feints.reading_check(play, foe, Step.VERSUS)
        maneuvers.end(play, actor, "changing maneuver", AIM)
        feints.contest(play, feint, reading, SIDES_OF_A_CONTEST)

    def revised(self, step: str, revision: Revision) -> "Feint":
        if step != Step.ROLL or revision.who not in ("", self.actor):
            return super().revised(step, revision)
        skill, base = revision.trait or self.skill, revision.base or self.base
        return replace(self, foe=revision.against or self.foe, skill=skill, base=base)
