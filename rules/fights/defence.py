"""Meeting an attack: which defences it allows, and rolling the chosen one."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.book.conditions import ALL_OUT_ATTACK, DOUBLE_DEFENCE, MOVE_AND_ATTACK
from rules.errors import Refusal
from rules.fights import footwork, fumbles, spells
from rules.health import distraction, pools, wounds
from rules.log.rolled import Ruled
from rules.log.steps import Step
from rules.names import listed
from rules.play import defences, maneuvers
from rules.play.check import Check
from rules.play.defences import RETREATED, Guard, scores, stance
from rules.play.later_steps import passed_over, unplaced
from rules.play.play import Play
from rules.success import Result

# The step of an All-Out Defense's second try, and the name by which a line gives its dice.
SECOND_DEFENCE, SECOND = Step.DEFENCE.of("again"), "second"


def _helpless(play: Play, who: str) -> str:
    character = play[who]
    if character.down:
        return f"{character.name} is down"
    return "after an all-out attack" if ALL_OUT_ATTACK in character.stances else ""


def _ranged(allowed: Sequence[str]) -> bool:
    return "parry" not in allowed


def _barred(play: Play, who: str, kind: str, allowed: Sequence[str]) -> str:
    if kind not in allowed:
        return f"This attack cannot be met with a {kind.title()}"
    if kind == "block" and kind in play[who].stances:
        return f"{play.name(who)} has already blocked this turn"
    return ""


def _open(play: Play, who: str, allowed: Sequence[str]) -> list[str]:
    """The kinds of defence that the rules leave them."""
    moved = MOVE_AND_ATTACK in play[who].stances
    kinds = (kind for kind in allowed if not _barred(play, who, kind, allowed))
    return [kind for kind in kinds if not (moved and kind == "parry")]


def _require(play: Play, who: str, guard: Guard, allowed: Sequence[str], foe: str) -> list[str]:
    """The limits that the chosen defence breaks. One that they lack outright is refused."""
    if spells.blocking_spell(play, who, guard.choice):
        return list(filter(None, [spells.barred_blocking(play, who, guard)]))
    if guard.choice and not scores(play.state, who, guard.choice):
        kinds = [kind for kind in allowed if scores(play.state, who, kind)]
        choices = listed([*kinds, "nodef"])
        raise Refusal(f"{play.name(who)} has no {guard.choice.title()}. Choose {choices}.")
    broken = [
        guard.choice and _barred(play, who, guard.choice, allowed),
        footwork.barred_retreat(play, who, foe) if guard.retreat else "",
        footwork.barred_drop(play, who, _ranged(allowed)) if guard.drop else "",
        footwork.barred_tumble(play, who) if guard.acrobatic else "",
    ]
    return list(filter(None, broken))


def vet(play: Play, who: str, guard: Guard, allowed: Sequence[str], foe: str = "") -> None:
    """Refuse an impossible defence before any dice are thrown for the attack."""
    if guard.choice != "nodef" and not play.force and play.revisions is None:
        for rule in _require(play, who, guard, allowed, foe):
            play.limit(rule)
        if guard.retreat and (why := footwork.vain_retreat(play, who, _ranged(allowed))):
            wounds.remark(play, why)


def as_able(play: Play, who: str, guard: Guard) -> Guard:
    """Of several blows, only the first that needs it meets what can be done once a turn."""
    used = play[who].stances
    once = spells.BLOCKED if spells.blocking_spell(play, who, guard.choice) else guard.choice
    return replace(
        guard,
        choice="" if once in ("block", spells.BLOCKED) and once in used else guard.choice,
        retreat=guard.retreat and RETREATED not in used,
        drop=guard.drop and play[who].posture != "lying",
        acrobatic=guard.acrobatic and footwork.TUMBLED not in used,
    )


def _answered(play: Play, guard: Guard) -> Guard:
    """The line's defence, with whatever was typed at the question."""
    answer = play.answer(Step.DEFENCE)
    choice = answer.choice or guard.choice
    drop, acrobatic = (
        word in answer.options or (given and choice == "dodge")
        for word, given in (("drop", guard.drop), ("acrobatic", guard.acrobatic))
    )
    retreat = guard.retreat if answer.retreat is None else answer.retreat
    typed = play.typed(Step.DEFENCE, guard.modifiers)
    return Guard(choice, retreat, guard.feverish, typed, drop, acrobatic)


def _footing(play: Play, who: str, guard: Guard, allowed: Sequence[str], foe: str) -> Guard:
    """With a retreat that still serves, and without one that is in vain."""
    vain = footwork.vain_retreat(play, who, _ranged(allowed))
    if guard.retreat and vain and not play.force:
        wounds.remark(play, vain)
        return replace(guard, retreat=False)
    serves = not vain and footwork.retreating_from(play, who, foe)
    return replace(guard, retreat=True) if serves else guard


def _further_words(
    play: Play, who: str, guard: Guard, allowed: Sequence[str], foe: str
) -> list[str]:
    """What else the question may be answered with."""
    ranged = _ranged(allowed)
    cannot = {
        "retreat": footwork.barred_retreat(play, who, foe)
        or footwork.vain_retreat(play, who, ranged),
        "drop": footwork.barred_drop(play, who, ranged),
        "acrobatic": footwork.barred_tumble(play, who),
    }
    words = [word for word, why in cannot.items() if not (why or getattr(guard, word))]
    return [*spells.blocking_choices(play, who), *words]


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
    guard = _answered(play, guard)
    if guard.choice == "nodef":
        play.pass_over("defence")
        play.log(Ruled(Step.DEFENCE, "defence", "skip", who))
        return None
    for rule in _require(play, who, guard, allowed, against):
        play.limit(rule)
    if spell := spells.blocking_spell(play, who, guard.choice):
        return spells.Blocking.cast(play, who, spell, guard.modifiers)
    if guard.choice == "parry" and MOVE_AND_ATTACK in play[who].stances:
        wounds.remark(play, "There is no Parry after a Move and Attack, but it was rolled as typed")
    guard = _footing(play, who, guard, allowed, against)
    own = [*own, *maneuvers.feinted(play.state, against, who)]
    tumbled = footwork.tumble(play, who, guard)
    best = {
        kind: found[0]
        for kind in dict.fromkeys(filter(None, (guard.choice, *_open(play, who, allowed))))
        if (found := defences.checks(play.state, who, kind, guard, own, against))
    }
    kind = guard.choice or max(best, key=lambda kind: best[kind].target)
    check = best.pop(kind)
    for value, label in tumbled:
        check = check.plus(value, label)
    choices = (*_named(best), *_further_words(play, who, guard, allowed, against), "nodef")
    result = play.roll(Step.DEFENCE, check, asks=True, choices=choices)
    if result is None:
        return None
    _made(play, check, kind, result)
    if not result.success and DOUBLE_DEFENCE in play[who].stances and best:
        result = _again(play, best) or result
    if guard.retreat and play.state.fight and not footwork.retreating_from(play, who, against):
        play.log(stance(who, RETREATED, against=against))
    if guard.feverish:
        pools.exert(play, who, 1, "feverish defence")
    if guard.drop:
        pools.fall(play, who)
    distraction.defended(play, who)
    return result


def _named(checks: dict[str, Check]) -> list[str]:
    return [f"{kind} ({check.target})" for kind, check in checks.items()]


def _made(play: Play, check: Check, kind: str, result: Result) -> None:
    if play.state.fight and kind != "dodge":
        play.log(stance(check.who, kind, check.note))
    if kind == "dodge" and result.outcome == "critical failure":
        pools.fall(play, check.who)
    fumbles.defended(play, check.who, result, kind, check.note)


def _again(play: Play, others: dict[str, Check]) -> Result | None:
    """The different, second defence of an All-Out Defense."""
    if passed_over(play, (SECOND_DEFENCE,), Step.DEFENCE):
        wounds.remark(play, f"The second defence was not rolled; `{SECOND}=?` would roll it")
        return None
    choice = play.answer(SECOND_DEFENCE).choice
    if choice == "nodef":
        return None
    if choice and choice not in others:
        raise Refusal(f"The second defence must be another: {listed([*others, 'nodef'])}.")
    kind = choice or max(others, key=lambda kind: others[kind].target)
    check = others.pop(kind)
    check = replace(check, modifiers=(*check.modifiers, *play.typed(SECOND_DEFENCE)))
    with unplaced(play):
        result = play.roll(SECOND_DEFENCE, check, asks=True, choices=(*_named(others), "nodef"))
    if result:
        _made(play, check, kind, result)
    return result
