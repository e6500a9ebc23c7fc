"""Quick and Regular Contests, and powers that are resisted."""

from collections.abc import Sequence
from typing import Literal, Self

from msgspec.structs import replace

from rules.errors import Refusal
from rules.limits import CONTEST_ROUNDS
from rules.log.corrections import Revision
from rules.log.rolled import LONG_CONTEST, RULE_OF_16, Contested
from rules.log.steps import Step
from rules.play.check import Check
from rules.play.command import Command
from rules.play.play import Play
from rules.rolls.rolls import Attempt, note_unpaid, prepare, require_able
from rules.success import (
    Result,
    chance,
    contest_chance,
    overcomes,
    percent,
    quick_contest,
    regular_scores,
    rule_of_16,
)

SIDES_OF_A_CONTEST = (Step.ROLL, Step.VERSUS)


def _same_dice(play: Play, first: Check, second: Check) -> None:
    if first.who == second.who:
        raise Refusal(f"{play.name(first.who)} cannot be on both sides of a contest.")
    if first.ability.die != second.ability.die:
        raise Refusal(
            f"A contest compares margins on the same dice, but {first.ability.name} is rolled on "
            f"{first.ability.die} and {second.ability.name} on {second.ability.die}."
        )


def versus(play: Play, first: Check, second: Check, resisted: bool = False) -> str:
    odds = percent(contest_chance(first.target, second.target, first.ability.die, resisted))
    sides = (f"{play.name(c.who)} {c.working(odds=False)}" for c in (first, second))
    return f"{' vs '.join(sides)}; {play.name(first.who)} wins {odds}"


def quick(
    play: Play,
    first: Check,
    second: Check,
    asks: bool = False,
) -> Literal["won", "lost", "tied"]:
    """A Quick Contest, from the first side's point of view."""
    _same_dice(play, first, second)
    play.foretell(lambda: versus(play, first, second))
    one = play.roll(Step.ROLL, first, asks=asks)
    two = play.roll(Step.VERSUS, replace(second, forced=True), asks=asks)
    if one is None or two is None:
        return "tied"
    winner, margin = quick_contest(one, two)
    play.log(Contested(("", first.who, second.who)[winner], margin, secret=play.secretive))
    return ("tied", "won", "lost")[winner]


class Contest(Command, frozen=True, tag="contest"):
    first: Attempt
    second: Attempt
    regular: bool = False

    def run(self, play: Play) -> None:
        sides = [prepare(play, Step.ROLL, self.first), prepare(play, Step.VERSUS, self.second)]
        for side in sides:
            require_able(play, side.who)
        note_unpaid(play, *sides)
        if self.regular:
            _regular(play, sides)
        else:
            quick(play, sides[0], sides[1])

    def revised(self, step: str, revision: Revision) -> Self:
        if Step.ROLL.names(step):
            return replace(self, first=self.first.revised(revision))
        if Step.VERSUS.names(step):
            return replace(self, second=self.second.revised(revision))
        return super().revised(step, revision)


def _regular(play: Play, sides: list[Check]) -> None:
    """Both roll until exactly one succeeds."""
    _same_dice(play, *sides)
    if sides[0].ability.die == "3d":
        scores = regular_scores(sides[0].target, sides[1].target)
        sides = [c.plus(s - c.target, LONG_CONTEST) for c, s in zip(sides, scores, strict=True)]
    one, two = (chance(check.target, check.ability.die) for check in sides)
    if not (decided := one * (1 - two) + two * (1 - one)):
        raise Refusal("At these scores the contest would never end.")
    names = " vs ".join(f"{play.name(c.who)} {c.working(odds=False)}" for c in sides)
    odds = percent(one * (1 - two) / decided)
    play.foretell(lambda: f"{names}; {play.name(sides[0].who)} wins {odds}")
    for turn in range(CONTEST_ROUNDS):
        passed = []
        for step, check in zip(SIDES_OF_A_CONTEST, sides, strict=True):
            result = play.roll(step.nth(turn + 1), replace(check, forced=True))
            passed.append(bool(result and result.success))
        if passed[0] != passed[1]:
            play.log(Contested(sides[passed[1]].who, secret=play.secretive))
            return
    play.log(Contested("", secret=play.secretive))


def resisted(
    play: Play,
    attack: Check,
    subject: Attempt,
    price: str = "",
    own: Sequence[tuple[int, str]] = (),
) -> Result | None:
    """A power against WILL, under the Rule of 16. Gives the attacker's own result.

    `own` are the subject's modifiers.
    """
    subject = replace(subject, secret=subject.secret or attack.secret)
    resistance = replace(prepare(play, Step.VERSUS, subject, "resist", own), action="resists")
    _same_dice(play, attack, resistance)
    attack = attack.plus(rule_of_16(attack.target, resistance.target) - attack.target, RULE_OF_16)
    play.foretell(lambda: versus(play, attack, resistance, resisted=True) + price)
    result = play.roll(Step.ROLL, attack)
    if result is None or not result.success:
        play.pass_over("resistance")
        return result
    waits = play[resistance.who].pc
    answer = play.roll(Step.VERSUS, resistance, asks=waits)
    worked = answer is None or overcomes(result, answer)
    margin = quick_contest(result, answer)[1] if answer else 0
    play.log(Contested(attack.who if worked else resistance.who, margin, secret=play.secretive))
    return result
