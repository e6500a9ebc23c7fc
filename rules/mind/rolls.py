"""Fright checks, self-control, reactions and extra effort."""

from msgspec.structs import replace

from rules.character.weapons import Ability
from rules.dice import THREE_D
from rules.errors import Refusal
from rules.health import checks, pools
from rules.log.corrections import Revision
from rules.log.drawn import FRIGHT
from rules.log.rolled import Remarked
from rules.log.steps import Step
from rules.play import status
from rules.play.check import Check
from rules.play.command import Command
from rules.play.offers import REACTION, offers
from rules.play.play import Play
from rules.rolls.drawing import draw
from rules.rolls.rolls import Attempt, GroupRoll, PlainRoll, prepare, require_able
from rules.sheet.effect import Modifier
from rules.tables import reaction

FRIGHT_CAP = 13


def _fright(play: Play, attempt: Attempt, step: str) -> None:
    if play.profile(attempt.who).has("unfazeable") and not play.force:
        play.say(f"{play.name(attempt.who)} is unfazeable, and makes no fright check", attempt.who)
        return
    check = prepare(play, step, attempt, "check", counts_as=["fright"])
    check = check.plus(min(0, FRIGHT_CAP - check.target), f"capped at {FRIGHT_CAP}")
    result = play.roll(step, replace(check, action="fright"))
    if result and not result.success:
        _fright_table(play, Step.TABLE.of(step), check, max(0, -result.margin))


def _fright_table(play: Play, step: str, check: Check, margin: int) -> None:
    """A fault in the GM's own table must not hold up the check, so that gives the bare total."""
    label, table = "Fright Check Table", None
    try:
        if FRIGHT in play.shelf.names("tables"):
            table = play.shelf.table(FRIGHT)
    except Refusal as refusal:
        play.log(Remarked(f"Not looked up: {str(refusal).removesuffix('.')}", private=True))
    if table:
        draw(play, step, table, label, [Modifier(margin)], check.who, check.secret)
    else:
        play.throw(step, THREE_D.plus(margin), label, who=check.who, secret=check.secret)


class Fright(PlainRoll, frozen=True, tag="fright"):
    def run(self, play: Play) -> None:
        _fright(play, self.attempt, Step.ROLL)


class GroupFright(GroupRoll, frozen=True, tag="party fright"):
    def run(self, play: Play) -> None:
        play.foretell(lambda: f"Fright checks for {len(self.who)}, each at WILL and at most 13")
        for step, attempt in self.attempts.items():
            _fright(play, attempt, step)


class SelfControl(Command, frozen=True, tag="selfcontrol"):
    """It is neither a skill nor an attribute, so nothing but the GM modifies it, and no hash."""

    attempt: Attempt
    number: int

    def run(self, play: Play) -> None:
        attempt = self.attempt
        trait = play.profile(attempt.who).sheet.traits.get(attempt.trait)
        if trait and trait.irresistible:
            play.limit(f"{play.name(attempt.who)} gets no roll to resist {attempt.trait}")
        ability, typed = (
            Ability(attempt.trait, self.number),
            play.typed(Step.ROLL, attempt.modifiers),
        )
        check = Check(
            attempt.who, ability, typed, "self-control", secret=attempt.secret, forced=True
        )
        play.roll(Step.ROLL, check)

    def revised(self, step: str, revision: Revision) -> "SelfControl":
        raise Refusal(f"That roll can only be for {self.attempt.trait}, by whoever has it.")


class React(Command, frozen=True, tag="react"):
    """How an NPC takes to someone. `base` is the attribute that they lean on, if any."""

    who: str = ""
    modifiers: tuple[Modifier, ...] = ()
    base: str = ""
    secret: bool = False

    def run(self, play: Play) -> None:
        who, every = self.who, list(play.typed(Step.REACTION, self.modifiers))
        if self.base:
            score = play.profile(who).score(self.base)
            every.append(Modifier(int((score - 10) / 2), f"{self.base} {score}"))
        if who:
            every += (Modifier(*bonus) for bonus in play.profile(who).bonuses("reaction"))
            play.offers = offers(play.profile(who), [REACTION], (m for m in every if m.typed))
        label = " ".join(["reaction", *([f"to {play.name(who)}"] if who else []), *map(str, every)])
        dice = THREE_D.plus(sum(modifier.value for modifier in every))
        if (
            total := play.throw(Step.REACTION, dice, label, who=who, secret=self.secret)
        ) is not None:
            play.say(f"Reaction: {reaction(total)}")


class ExtraEffort(PlainRoll, frozen=True, tag="effort"):
    def run(self, play: Play) -> None:
        check = prepare(play, Step.ROLL, self.attempt)
        require_able(play, check.who)
        hp_before = status.pool(play.state, check.who, "HP")[0]
        play.roll(Step.ROLL, replace(check, action="extra effort"))
        pools.exert(play, check.who, 1, "extra effort")
        checks.death_checks(play, check.who, hp_before)
