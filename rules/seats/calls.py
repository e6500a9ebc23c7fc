"""Making the rolls that the GM has called for."""

from typing import Self

from msgspec.structs import asdict, replace

from rules.errors import Refusal
from rules.log.corrections import Revision
from rules.log.state import Call
from rules.log.steps import Step
from rules.play.check import Check
from rules.play.command import Command
from rules.play.play import Play
from rules.rolls.rolls import Attempt, prepare
from rules.seats.events import CallEnded, RolledUnseen


def check_for(play: Play, call: Call, step: str = Step.ROLL) -> Check:
    return prepare(play, step, Attempt(**asdict(call)))


class CalledRolls(Command, frozen=True, tag="answer"):
    """One call each, of one PC or of several. `rolled` is what a fix has made of them."""

    calls: tuple[Call, ...]
    rolled: dict[str, Call] = {}

    @property
    def steps(self) -> dict[str, Call]:
        if len(self.calls) == 1:
            return {str(Step.ROLL): self.calls[0]}
        return {Step.ROLL.of(call.who): call for call in self.calls}

    def revised(self, step: str, revision: Revision) -> Self:
        if step not in self.steps:
            return super().revised(step, revision)
        attempt = Attempt(**asdict((self.steps | self.rolled)[step])).revised(revision)
        return replace(self, rolled=self.rolled | {step: Call(**asdict(attempt))})

    def run(self, play: Play) -> None:
        for step, call in self.steps.items():
            if call not in play.state.called and play.revisions is None:
                raise Refusal(f"That roll is no longer asked of {play.name(call.who)}.")
            check = check_for(play, self.rolled.get(step, call), step)
            # It was the GM who asked, so it is rolled however low the target has since become.
            play.roll(step, replace(check, forced=True))
            rolled = (x for x in reversed(play.events) if getattr(x, "step", "") == play.step(step))
            ending = RolledUnseen if next(rolled).secret else CallEnded
            play.log(ending(call.who, call.trait))
