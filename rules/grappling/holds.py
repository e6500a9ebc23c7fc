"""What a move requires of a hold, and the GM's own setting of one."""

from rules import limits
from rules.dice import read_dice
from rules.errors import Refusal
from rules.grappling.events import HoldChanged
from rules.health.parts import aimed_at
from rules.log.steps import Step
from rules.play.command import Command
from rules.play.play import Play


def require_hold(play: Play, holder: str, victim: str) -> int:
    if not (control := play.state.control(holder, victim)):
        raise Refusal(f"{play.name(holder)} has no hold on {play.name(victim)}.")
    return control


def require_control(play: Play, holder: str, victim: str, control: int) -> None:
    if control > (has := require_hold(play, holder, victim)):
        raise Refusal(f"{play.name(holder)} has only {has} control on {play.name(victim)}.")


def require_here(play: Play, *people: str) -> None:
    """Leaving ends every hold, so none may begin with someone who has left."""
    for who in people:
        if play[who].presence == "retired":
            raise Refusal(f"{play.name(who)} has retired.")
        if play[who].presence == "away" and play[who].pc:
            raise Refusal(f"{play.name(who)} is away. Bring them in with `back`.")


def _require_able(play: Play, holder: str, victim: str) -> None:
    if holder == victim:
        raise Refusal(f"{play.name(holder)} cannot hold themselves.")
    require_here(play, holder, victim)
    if play[holder].down:
        raise Refusal(f"{play.name(holder)} is down, and cannot hold anyone.")


def set_hold(play: Play, holder: str, victim: str, control: int, part: str = "") -> None:
    if not control and holder != victim:
        require_hold(play, holder, victim)
    _require_able(play, holder, victim)
    part = part and aimed_at(play, victim, part)
    play.log(HoldChanged(holder, victim, control, outright=True, part=part))


class RolledHold(Command, frozen=True, tag="hold"):
    """A hold set to what some dice show, as for a net or a tentacle."""

    actor: str
    victim: str
    dice: str
    part: str = ""

    def run(self, play: Play) -> None:
        _require_able(play, self.actor, self.victim)
        part = self.part and aimed_at(play, self.victim, self.part)
        # As a control roll, it is hidden from the players.
        rolled = play.throw(Step.EFFECT, read_dice(self.dice), "control", who=self.actor)
        if rolled is not None:
            control = min(max(0, rolled), limits.NUMBER)
            play.log(HoldChanged(self.actor, self.victim, control, outright=True, part=part))
