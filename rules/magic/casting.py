"""Spells and psi."""

from msgspec.structs import replace

from rules.errors import Refusal
from rules.health import checks, pools
from rules.log.corrections import Revision
from rules.log.steps import Step
from rules.play import status
from rules.play.check import Check
from rules.play.command import Command
from rules.play.play import Play
from rules.rolls.contests import Contest, resisted
from rules.rolls.rolls import Attempt, prepare, require_able
from rules.sheet.sheet import SkillLine
from rules.success import Outcome

LOW_MANA = -5


def reduced_cost(cost: int, level: int, blocking: bool) -> int:
    """1 less at skill 15, 2 less at 20, and so on."""
    return cost if blocking else max(0, cost - max(0, (level - 10) // 5))


def casting_time(seconds: int, level: int) -> int:
    if level <= 9:
        return 2 * seconds
    return max(min(seconds, 1), -(-seconds // 2 ** max(0, (level - 15) // 5)))


def paid_for(outcome: Outcome, cost: int, information: bool) -> int:
    if outcome == "critical success":
        return 0
    return min(cost, 1) if outcome == "failure" and not information else cost


def _require_power(play: Play, who: str, power: str) -> None:
    require_able(play, who, fighting=True)
    if play.profile(who).path == "mundane":
        play.limit(f"{play.name(who)} is on the mundane path, and has no {power}")


def _cost(play: Play, who: str, line: SkillLine, listed: int, level: int) -> int:
    discount = play.book.settings.magery_discount * play.profile(who).trait_level("Magery")
    cost = max(0, reduced_cost(listed, level, line.kind == "blocking") - discount)
    energy = play.book.roles.energy
    left = status.pool(play.state, who, energy)[0]
    if cost and cost > left and not play.book.settings.cast_on_credit:
        raise Refusal(f"{play.name(who)} has {left} {energy}, and the spell costs {cost}.")
    return cost


class Cast(Command, frozen=True, tag="cast"):
    """`cost` replaces the sheet's, and `subject` is whoever resists."""

    attempt: Attempt
    subject: Attempt | None = None
    cost: int | None = None
    yards: int = 0
    running: int = 0
    concentrating: int = 0
    low_mana: bool = False

    def revised(self, step: str, revision: Revision) -> "Cast":
        if step == Step.VERSUS and self.subject:
            return replace(self, subject=self.subject.revised(revision))
        if step == Step.ROLL:
            return replace(self, attempt=self.attempt.revised(revision))
        return super().revised(step, revision)

    def _area(self, play: Play) -> bool:
        profile = play.profile(self.attempt.who)
        spell = profile.skill(self.attempt.trait)
        return spell is not None and profile.line(spell).kind == "area"

    def _resistance(self, play: Play) -> list[tuple[int, str]]:
        """The subject's Magic Resistance."""
        return play.profile(self.subject.who).bonuses("magic resistance") if self.subject else []

    def _check(self, play: Play) -> Check:
        if self.attempt.base in play.book.roles.never_casts and play.revisions is None:
            raise Refusal(f"{self.attempt.base} resists spells, and never casts one.")
        own = [
            (-self.yards, "range"),
            (-self.running, "spells running"),
            (-3 * self.concentrating, "concentrating"),
            (LOW_MANA if self.low_mana else 0, "low mana"),
        ]
        own += [(-level, name) for level, name in self._resistance(play) if not self._area(play)]
        return replace(prepare(play, Step.ROLL, self.attempt, own=own), action="casts")

    def run(self, play: Play) -> None:
        who, energy = self.attempt.who, play.book.roles.energy
        _require_power(play, who, "spells")
        check = self._check(play)
        if (spell := check.ability.skill) is None or not spell.spell:
            raise Refusal(f"{check.ability.name} is not a spell.")
        line = play.profile(who).line(spell)
        if (full := line.cost if self.cost is None else self.cost) is None:
            raise Refusal(f"The sheet gives no cost for {spell.name}. Add `cost N` to the line.")
        level = check.ability.level + (LOW_MANA if self.low_mana else 0)
        due = _cost(play, who, line, full, level)
        time = f", {casting_time(line.time, level)} s to cast" if line.time else ""
        price = f"{due} {energy}" + (f" (full cost {full})" if due != full else "") + time
        hp_before = status.pool(play.state, who, "HP")[0]
        if self.subject:
            doubled = 2 if self._area(play) else 1
            own = [(doubled * level, name) for level, name in self._resistance(play)]
            result = resisted(play, check, self.subject, f"; {price}", own)
        else:
            prompt = f"{play.name(who)} casts {check.working()}, {price}"
            result = play.roll(Step.ROLL, check, prompt=prompt)
        paid = paid_for(result.outcome, due, line.kind == "information") if result else 0
        if paid:
            reason = spell.name + (f", full cost {full}" if paid != full else "")
            pools.spend(play, who, energy, paid, reason + time)
            checks.death_checks(play, who, hp_before)
        else:
            play.say(f"No {energy} spent", who)


class Psi(Contest, frozen=True, tag="psi"):
    def run(self, play: Play) -> None:
        _require_power(play, self.first.who, "psi")
        check = prepare(play, Step.ROLL, self.first)
        if check.ability.base not in (allowed := play.book.roles.psi):
            play.limit(f"Psi uses {' or '.join(allowed)}, and {check.ability.name} does not")
        resisted(play, replace(check, action="psi"), self.second)
