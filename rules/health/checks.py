"""Rolls that are called for rather than chosen. An NPC's roll themselves; a PC's wait for dice."""

from collections.abc import Callable
from typing import Literal

from msgspec.structs import replace

from rules.book.conditions import DEAD, MENTALLY_STUNNED, MORTAL, STUNNED, UNCONSCIOUS
from rules.character.profile import Profile
from rules.character.weapons import attribute_ability, skill_ability
from rules.errors import Refusal
from rules.health import pools
from rules.log.steps import Step
from rules.play import status
from rules.play.command import Command
from rules.play.effects import ready
from rules.play.play import Play
from rules.sheet.effect import Modifier
from rules.success import Result


def _roll(
    play: Play, who: str, attribute: str, action: str, step: str = "", *own: tuple[int, str]
) -> Result | None:
    step, ability = step or action, attribute_ability(play.profile(who), attribute)
    typed = play.typed(step, play.for_checks)
    check = ready(play.state, who, ability, "check", typed, own, counts_as=[action])
    return play.roll(step, replace(check, action=action), asks=play[who].pc)


def _durable(play: Play, who: str) -> bool:
    return play.profile(who).has("durable")


def resists(play: Play, who: str, modifier: int, step: str) -> bool:
    """An HT roll against a follow-up, such as venom. If the GM skips it, it has been avoided."""
    result = _roll(play, who, "HT", "resists", step, (modifier, "follow-up"))
    return result is None or result.success


def knockdown(play: Play, who: str, modifier: int = 0, step: str = Step.KNOCKDOWN) -> None:
    if _durable(play, who):
        return
    result = _roll(play, who, "HT", "knockdown", step, (modifier, "location"))
    if result and not result.success:
        out = result.critical or result.margin <= -5
        pools.condition(play, who, UNCONSCIOUS if out else STUNNED)
        pools.fall(play, who)


def death(play: Play, who: str, step: str = Step.DEATH) -> None:
    profile = play.profile(who)
    if profile.has("unnatural"):
        play.pass_over("death check", "the unnatural always fail it")
        pools.condition(play, who, DEAD)
    elif (result := _roll(play, who, "HT", "death", step)) is None:
        return
    elif not result.success:
        # A second mortal wound is the end, and what is brittle shatters.
        lingers = result.margin >= -2 and MORTAL not in play[who].conditions
        pools.condition(play, who, MORTAL if lingers and not profile.has("brittle") else DEAD)
    elif not (result.critical or play.ruled(step)) and result.margin < _hard_to_kill(profile):
        play.say(f"{play.name(who)} collapses, and seems to be dead")
        pools.condition(play, who, UNCONSCIOUS)


def _hard_to_kill(who: Profile) -> int:
    feigning = {name for _, name in who.bonuses("feigns death")}
    return sum(amount for amount, name in who.bonuses("death") if name in feigning)


def death_checks(play: Play, who: str, hp_before: int, baneful: bool = False) -> None:
    """One roll for each multiple of HP below zero that a blow has reached."""
    if not baneful and (play.profile(who).has("unkillable") or _durable(play, who)):
        return
    left, most = status.pool(play.state, who, "HP")
    for multiple in range(1, 5):
        if left <= -multiple * most < hp_before and DEAD not in play[who].conditions:
            death(play, who, Step.DEATH.of(multiple))


def knockback(play: Play, who: str, yards: int) -> None:
    profile = play.profile(who)
    skills = filter(None, map(profile.skill, ("Acrobatics", "Judo")))
    abilities = [attribute_ability(profile, "DX"), *(skill_ability(profile, s) for s in skills)]
    best = max(filter(None, abilities), key=lambda ability: ability.odds)
    own = [(1 - yards, "yards")]
    check = ready(
        play.state, who, best, "check", play.typed(Step.KNOCKBACK), own, counts_as=["knockback"]
    )
    result = play.roll(Step.KNOCKBACK, replace(check, action="knockback"), asks=play[who].pc)
    if result and not result.success:
        pools.fall(play, who)


def keep_feet(play: Play, who: str, *own: tuple[int, str]) -> None:
    """A DX roll to stay up, after a slam or a trip."""
    if play[who].posture != "lying":
        result = _roll(play, who, "DX", "balance", "", *own)
        if result and not result.success:
            pools.fall(play, who)


def consciousness(play: Play, who: str) -> None:
    if _durable(play, who):
        return
    left, most = status.pool(play.state, who, "HP")
    below = (-(max(0, -left) // max(1, most)), "below 0 HP")
    result = _roll(play, who, "HT", "consciousness", "", below)
    if result and not result.success:
        pools.condition(play, who, UNCONSCIOUS)


def stun(play: Play, who: str) -> None:
    """Shake off whichever kinds of stun they have."""
    kinds = ((STUNNED, "HT", "stun"), (MENTALLY_STUNNED, play.book.roles.mind, "mental stun"))
    for condition, attribute, action in kinds:
        if condition in play[who].conditions:
            result = _roll(play, who, attribute, action)
            if result and result.success:
                pools.condition(play, who, condition, on=False)


def exhaustion(play: Play, who: str) -> None:
    result = _roll(play, who, "WILL", "exhaustion")
    if result and not result.success:
        play.say(f"{play.name(who)} is too exhausted to act")


CALLED: dict[str, Callable[[Play, str], None]] = {
    "knockdown": knockdown,
    "consciousness": consciousness,
    "death": death,
    "stun": stun,
}


class CallCheck(Command, frozen=True, tag="check"):
    who: tuple[str, ...]
    check: Literal["knockdown", "consciousness", "death", "stun"]
    modifiers: tuple[Modifier, ...] = ()

    def run(self, play: Play) -> None:
        play.for_checks = self.modifiers
        for who in self.who:
            if self.check == "stun" and not play[who].stunned:
                raise Refusal(f"{play.name(who)} is not stunned.")
            if self.check in ("knockdown", "consciousness") and _durable(play, who):
                play.say(f"{play.name(who)} is supernaturally durable, and needs no such roll", who)
            with play.part_of(who, self.who):
                CALLED[self.check](play, who)
