"""What is done to a body outside a fight: First Aid, bandages, surgery, toil and poison."""

from typing import Self

from msgspec.structs import replace

from rules.book.conditions import DEAD, MORTAL, UNCONSCIOUS
from rules.character.traits import healing_factor
from rules.dice import Dice
from rules.errors import Refusal
from rules.health import checks, pools
from rules.log.corrections import Revision
from rules.log.effects import Tallied
from rules.log.state import Dose
from rules.log.steps import Step
from rules.log.tallies import AIDED, BANDAGED, STABLE
from rules.play import status
from rules.play.command import Command
from rules.play.play import Play
from rules.rolls.rolls import Attempt, prepare, require_able
from rules.success import Result
from rules.time import bleeding, dying, timers
from rules.time.passage import Passage
from rules.time.passing import pass_time
from rules.time.recovery import FIRST_AID
from rules.units import HOUR, MINUTE, duration_text

# From each tech level, best first: the minutes that First Aid takes, and what it adds to 1d.
_FIRST_AID = (
    (9, 10, 1),
    (8, 10, 0),
    (6, 20, -1),
    (5, 20, -2),
    (4, 30, -2),
    (2, 30, -3),
    (0, 30, -4),
)
_BOTCHED = -2


def first_aid_at(tech_level: int) -> tuple[int, Dice]:
    """The seconds that it takes, and the HP that it gives."""
    minutes, adds = next(row[1:] for row in _FIRST_AID if tech_level >= row[0])
    return minutes * MINUTE, Dice(1, adds)


def _require_patient(play: Play, healer: str, patient: str) -> None:
    require_able(play, healer)
    if DEAD in play[patient].conditions:
        play.limit(f"{play.name(patient)} is dead")
    elif "HP" not in play[patient].lost and not play[patient].conditions:
        play.remarks.append(f"{play.name(patient)} was not hurt")


def _spend(play: Play, seconds: int, meanwhile: bool) -> None:
    if meanwhile:
        timers.keep_time(play)
        return
    if play.state.fight:
        play.remarks.append("The fight is still on; `fight end` ends it")
    pass_time(Passage(play, seconds, "aid"))


class Treatment(Command, frozen=True):
    """One done `meanwhile` shares the time that has just passed, and takes none of its own."""

    attempt: Attempt
    target: str
    meanwhile: bool = False

    def revised(self, step: str, revision: Revision) -> Self:
        if step != Step.ROLL:
            return super().revised(step, revision)
        return replace(self, attempt=self.attempt.revised(revision))

    def _roll(self, play: Play, action: str, terms: str, *own: tuple[int, str]) -> Result | None:
        check = prepare(play, Step.ROLL, self.attempt, own=own)
        check = replace(check, action=action, against=self.target)
        title = f"{play.name(check.who)} {action} {play.name(self.target)}"
        return play.roll(Step.ROLL, check, prompt=f"{title}: {check.working()}; {terms}")


class FirstAid(Treatment, frozen=True, tag="aid"):
    def run(self, play: Play) -> None:
        who = self.target
        _require_patient(play, self.attempt.who, who)
        seconds, dice = first_aid_at(play.book.settings.tech_level)
        factor, tallies = healing_factor(play.profile(who)), play[who].tallies
        if tallies.get(AIDED):
            play.limit(f"{play.name(who)} has had First Aid for these wounds already")
        scale = f" x{factor}" if factor > 1 else ""
        result = self._roll(play, "aids", f"{dice} HP{scale}, {duration_text(seconds)}")
        if result and result.success:
            self._heal(play, dice, result.critical)
        elif result and result.critical:
            hp_before = status.pool(play.state, who, "HP")[0]
            pools.change(play, who, "HP", _BOTCHED, "botched First Aid")
            with Passage(play).holding_dice():
                checks.death_checks(play, who, hp_before)
        _spend(play, seconds, self.meanwhile)

    def _heal(self, play: Play, dice: Dice, critical: bool) -> None:
        who, healer = self.target, self.attempt.who
        rolled: int | None = dice.value(dice.sides)
        if not critical:
            rolled = play.throw(Step.AMOUNT, dice, "HP", who=who, by=healer, asks=True)
        bleeding.stop(play, who)
        if rolled is None:
            return
        factor, bandaged = healing_factor(play.profile(who)), play[who].tallies.get(BANDAGED, 0)
        working = [FIRST_AID, "the most" if critical else "at least 1" if rolled < 1 else ""]
        working.append(f"{max(1, rolled)} x{factor}" if factor > 1 else "")
        working.append(f"less {bandaged} from bandages" if bandaged else "")
        amount = max(0, max(1, rolled) * factor - bandaged)
        pools.change(play, who, "HP", amount, ", ".join(filter(None, working)))
        if "HP" in play[who].lost:
            play.log(Tallied(who, {AIDED: 1}))


class Bandage(Command, frozen=True, tag="bandage"):
    actor: str
    target: str
    meanwhile: bool = False

    def run(self, play: Play) -> None:
        who, factor = self.target, healing_factor(play.profile(self.target))
        _require_patient(play, self.actor, who)
        if play[who].tallies.get(BANDAGED) or play[who].tallies.get(AIDED):
            play.limit(f"{play.name(who)}'s wounds have been dressed already")
        pools.change(play, who, "HP", factor, f"bandaged by {play.name(self.actor)}")
        if "HP" in play[who].lost:
            play.log(Tallied(who, {BANDAGED: factor}))
        bleeding.stop(play, who)
        _spend(play, MINUTE, self.meanwhile)


class Stabilize(Treatment, frozen=True, tag="stabilize"):
    def run(self, play: Play) -> None:
        who, patient = self.target, play[self.target]
        _require_patient(play, self.attempt.who, who)
        sinking = UNCONSCIOUS in patient.conditions and dying.near_death(play.state, who)
        if MORTAL not in patient.conditions and not sinking:
            raise Refusal(f"{patient.name} is not dying. `aid` treats lesser wounds.")
        left, most = status.pool(play.state, who, "HP")
        depth = -4 if left <= -4 * most else -2 if left <= -3 * most else 0
        result = self._roll(play, "operates on", "1 hour", (depth, "wounds"))
        if result and result.success:
            play.log(Tallied(who, {STABLE: 1}))
            bleeding.stop(play, who)
            if MORTAL in patient.conditions:
                dying.pull_through(Passage(play), who)
            play.say(f"{patient.name} is out of danger")
        _spend(play, HOUR, self.meanwhile)


class Exert(Command, frozen=True, tag="exert"):
    who: tuple[str, ...]
    cost: int
    reason: str

    def run(self, play: Play) -> None:
        for who in self.who:
            hp_before = status.pool(play.state, who, "HP")[0]
            pools.exert(play, who, self.cost, self.reason)
            with play.part_of(who, self.who):
                checks.death_checks(play, who, hp_before)


class Poison(Command, frozen=True, tag="poison"):
    """With no delay, the first roll to resist is made at once."""

    who: tuple[str, ...]
    damage: str
    every: int
    cycles: int = 1
    after: int = 0
    resist: int = 0

    def run(self, play: Play) -> None:
        earlier = play.state.timers
        for who in self.who:
            text = f"poison in {play.name(who)}, {self.damage}"
            dose = Dose(who, self.damage, self.resist)
            timers.set_timer(play, text, self.after, self.every, self.cycles, dose)
        passage = Passage(play, placed=("poison", "dose"))
        with passage.holding_dice():
            for timer in () if self.after else play.state.timers[len(earlier) :]:
                timers.ring(passage, timer)
