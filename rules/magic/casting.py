"""Spells and psi."""

from msgspec.structs import replace

from rules.errors import Refusal
from rules.health import checks, pools
from rules.play import status
from rules.play.play import Play
from rules.rolls import rolls
from rules.rolls.rolls import Attempt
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
    rolls.require_able(play, who, fighting=True)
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


def cast(
    play: Play,
    attempt: Attempt,
    subject: Attempt | None,
    cost: int | None = None,
    own: tuple[tuple[int, str], ...] = (),
    low_mana: bool = False,
) -> None:
    """`cost` replaces the sheet's, and `own` are the modifiers for distance and other spells."""
    _require_power(play, play.revision("roll").who or attempt.who, "spells")
    rules = [*own, (LOW_MANA * low_mana, "low mana")]
    check = rolls.prepare(play, "roll", attempt, own=rules)
    who, spell, energy = check.who, check.ability.skill, play.book.roles.energy
    if spell is None or not spell.spell:
        raise Refusal(f"{check.ability.name} is not a spell.")
    line = play.profile(who).line(spell)
    if (listed := line.cost if cost is None else cost) is None:
        raise Refusal(f"The sheet gives no cost for {spell.name}. Add `cost N` to the line.")
    level = check.ability.level + LOW_MANA * low_mana
    due = _cost(play, who, line, listed, level)
    check = replace(check, action="casts")
    time = f", {casting_time(line.time, level)} s to cast" if line.time else ""
    price = f"{due} {energy}" + (f" (full cost {listed})" if due != listed else "") + time
    hp_before = status.pool(play.state, who, "HP")[0]
    if subject:
        result = rolls.resisted(play, check, subject, f"; {price}")
    else:
        prompt = f"{play.name(who)} casts {check.working()}, {price}"
        result = play.roll("roll", check, prompt=prompt)
    paid = paid_for(result.outcome, due, line.kind == "information") if result else 0
    if paid:
        reason = spell.name + (f", full cost {listed}" if paid != listed else "")
        pools.change(play, who, energy, -paid, reason + time)
        checks.death_checks(play, who, hp_before)
    else:
        play.say(f"No {energy} spent", who)


def psi(play: Play, attempt: Attempt, subject: Attempt) -> None:
    _require_power(play, play.revision("roll").who or attempt.who, "psi")
    check = rolls.prepare(play, "roll", attempt)
    if check.ability.base not in (allowed := play.book.roles.psi):
        play.limit(f"Psi uses {' or '.join(allowed)}, and {check.ability.name} does not")
    rolls.resisted(play, replace(check, action="psi"), subject)
