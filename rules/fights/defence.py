"""Meeting an attack: which defences it allows, and rolling the chosen one."""

from collections.abc import Sequence

from rules.book.conditions import ALL_OUT_ATTACK
from rules.errors import Refusal
from rules.health import pools, wounds
from rules.log.rolled import Ruled
from rules.log.steps import Step
from rules.names import listed
from rules.play import defences, status
from rules.play.defences import RETREATED, Guard, scores, stance
from rules.play.play import Play
from rules.success import Result


def _helpless(play: Play, who: str) -> str:
    character = play[who]
    if character.down:
        return f"{character.name} is down"
    return "after an all-out attack" if ALL_OUT_ATTACK in character.stances else ""


def _barred(play: Play, who: str, kind: str, allowed: Sequence[str]) -> str:
    if kind not in allowed:
        return f"This attack cannot be met with a {kind.title()}"
    if kind == "block" and kind in play[who].stances:
        return f"{play.name(who)} has already blocked this turn"
    return ""


def _no_retreat(play: Play, who: str) -> str:
    grip = status.held(play.state, who)
    if grip and not play.book.settings.held_may_retreat:
        return f"{play.name(who)} is {grip.name} and cannot retreat"
    if RETREATED in play[who].stances:
        return f"{play.name(who)} has already retreated this turn"
    return ""


def _require(play: Play, who: str, guard: Guard, allowed: Sequence[str]) -> list[str]:
    """The limits that the chosen defence breaks. One that they lack outright is refused."""
    if guard.choice and not scores(play.state, who, guard.choice):
        kinds = [kind for kind in allowed if scores(play.state, who, kind)]
        choices = listed([*kinds, "nodef"])
        raise Refusal(f"{play.name(who)} has no {guard.choice.title()}. Choose {choices}.")
    broken = [guard.choice and _barred(play, who, guard.choice, allowed)]
    return list(filter(None, [*broken, _no_retreat(play, who) if guard.retreat else ""]))


def vet(play: Play, who: str, guard: Guard, allowed: Sequence[str]) -> None:
    """Refuse an impossible defence before any dice are thrown for the attack."""
    if guard.choice != "nodef" and not play.force and play.revisions is None:
        for rule in _require(play, who, guard, allowed):
            play.limit(rule)


def defend(
    play: Play,
    who: str,
    guard: Guard,
    attack: Result,
    allowed: Sequence[str],
    own: Sequence[tuple[int, str]] = (),
    against: str = "",
) -> Result | None:
    """Roll the defence against a hit, if there is one."""
    if guard.choice == "nodef":
        return None
    if why := "critical hit" if attack.critical else _helpless(play, who):
        play.pass_over("defence", why)
        return None
    wounds.remark_unapplied(play, who, "defences")
    answer = play.answer(Step.DEFENCE)
    choice = answer.choice or guard.choice
    if choice == "nodef":
        play.pass_over("defence")
        play.log(Ruled(Step.DEFENCE, "defence", "skip", who))
        return None
    retreat = guard.retreat if answer.retreat is None else answer.retreat
    guard = Guard(choice, retreat, guard.feverish, play.typed(Step.DEFENCE, guard.modifiers))
    for rule in _require(play, who, guard, allowed):
        play.limit(rule)
    kinds = [choice] if choice else []
    kinds += [kind for kind in allowed if kind != choice and not _barred(play, who, kind, allowed)]
    best = {
        kind: found[0]
        for kind in kinds
        if (found := defences.checks(play.state, who, kind, guard, own, against))
    }
    kind = choice or max(best, key=lambda kind: best[kind].target)
    others = [f"{other} ({check.target})" for other, check in best.items() if other != kind]
    others += [] if retreat or _no_retreat(play, who) else ["retreat"]
    result = play.roll(Step.DEFENCE, best[kind], asks=True, choices=(*others, "nodef"))
    if result is None:
        return None
    if play.state.fight:
        if kind != "dodge":
            play.log(stance(who, kind, best[kind].note))
        if retreat:
            play.log(stance(who, RETREATED))
    if guard.feverish:
        pools.exert(play, who, 1, "feverish defence")
    if kind == "dodge" and result.outcome == "critical failure":
        pools.fall(play, who)
    return result
