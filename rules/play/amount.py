"""An amount that a command gives, which may have to be rolled."""

from rules import limits
from rules.dice import read_dice
from rules.limits import Total
from rules.log.steps import Step
from rules.play.play import Play
from rules.sheet.sheet import Record


class Amount(Record, frozen=True):
    """With `dice`, the `number` is only their sign."""

    number: Total
    dice: str = ""

    def rolled(self, play: Play, label: str, who: str = "", secret: bool = False) -> int:
        """Dice that come to less than nothing give 0, and never turn the sign round."""
        if not self.dice:
            return self.number
        thrown = play.throw(Step.AMOUNT, read_dice(self.dice), label, who=who, secret=secret)
        return self.number * min(max(0, thrown or 0), limits.NUMBER)
