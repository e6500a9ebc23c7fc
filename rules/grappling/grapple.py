"""Grappling with control points: gaining a hold, losing one, and what a hold can be spent on."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from msgspec.structs import replace

from rules.book.conditions import ALL_OUT_ATTACK, DISARMED, MELEE
from rules.character.weapons import GRAPPLING, Ability, attribute_ability, reward, unarmed_ability
from rules.dice import Damage, Dice
from rules.errors import Refusal
from rules.fights import defence, turns
from rules.grappling.events import HoldChanged
from rules.health import pools, wounds
from rules.limits import DICE
from rules.log.corrections import Revision
from rules.log.folding import steadied
from rules.log.state import Hold, State
from rules.log.steps import Step
from rules.play import defences, status
from rules.play.abilities import instead
from rules.play.check import Check
from rules.play.command import Command
from rules.play.defences import Guard
from rules.play.effects import Purpose, ready
from rules.play.play import Play
from rules.rolls.contests import quick
from rules.rolls.rolls import require_able
from rules.sheet.effect import Modifier
from rules.success import chance, results
from rules.tables import location_of

_DEFENCES = ("dodge", "parry")
_DOING = {
    "grab": "grabs",
    "break": "breaks free of",
    "reduce": "loosens the grip of",
    "lock": "locks",
    "choke": "chokes",
    "wrench": "wrenches",
}
# Past this much control a forecast is too slow to be worth showing.
_FORECAST_CONTROL = 80


class Move(Command, frozen=True, tag="grapple"):
    """`foe` is whoever may defend, and `victim` whoever a reduced hold is on.

    `skill` and `base` are a fix's, in place of the best.
    """

    move: Literal["grab", "break", "reduce", "lock", "choke", "wrench", "takedown", "disarm"]
    actor: str
    foe: str
    victim: str = ""
    control: int | None = None
    modifiers: tuple[Modifier, ...] = ()
    guard: Guard = Guard()
    part: str = "torso"
    one_hand: bool = False
    secret: bool = False
    nohash: bool = False
    skill: str = ""
    base: str = ""

    def run(self, play: Play) -> None:
        if self.move in ("grab", "break", "reduce"):
            _contend(play, self)
        elif self.move in ("takedown", "disarm"):
            _overpower(play, self)
        else:
            _lock(play, self)

    def revised(self, step: str, revision: Revision) -> "Move":
        if step == Step.DEFENCE and not revision.who:
            return replace(self, guard=self.guard.revised(revision))
        if step not in (Step.ATTACK, Step.ROLL):
            return super().revised(step, revision)
        return replace(
            self,
            actor=revision.who or self.actor,
            foe=revision.against or self.foe,
            guard=replace(self.guard, choice="") if revision.against else self.guard,
            part=revision.part or self.part,
            skill=revision.trait or self.skill,
            base=revision.base or self.base,
        )


def power(state: State, actor: str, other: str) -> int:
    settings = state.book.settings
    gap = status.strength(state, actor) - status.strength(state, other)
    return max(0, gap // settings.power_step) if settings.grapple_power else 0


def control_dice(state: State, actor: str, one_hand: bool = False) -> Dice:
    """Before Grapple Power, which is added after the roll is floored at 0."""
    profile = state.profile(actor)
    per_die = reward(profile.training("Wrestling"), (1, 4)) - (2 if one_hand else 0)
    return profile.muscle()[0].plus(per_die=per_die)


def _skill(state: State, who: str) -> Ability:
    return unarmed_ability(state.profile(who), GRAPPLING, "Wrestling")


def attack_check(
    state: State,
    actor: str,
    typed: Sequence[Modifier] = (),
    aim: tuple[int, str] = (0, ""),
    ability: Ability | None = None,
) -> Check:
    ability = ability or _skill(state, actor)
    return ready(state, actor, ability, "attack", typed, [aim], counts_as=[MELEE])


def _begin(play: Play, move: Move, aim: int) -> Check:
    if move.actor == move.foe:
        raise Refusal(f"{play.name(move.actor)} cannot grapple with themselves.")
    require_able(play, move.actor, fighting=True)
    defence.vet(play, move.foe, move.guard, _DEFENCES)
    turns.join(play, move.actor, move.foe)
    typed = play.typed(Step.ATTACK, move.modifiers)
    ability = instead(play.state, move.actor, _skill(play.state, move.actor), move.skill, move.base)
    check = attack_check(play.state, move.actor, typed, (aim, move.part), ability)
    check = replace(check, action=_DOING[move.move], against=move.foe)
    return play.marked(Step.ATTACK, check, move.secret, move.nohash)


def _lands(play: Play, move: Move, check: Check, effect: str) -> bool:
    prompt = f"{play.name(move.actor)} {check.action} {play.name(move.foe)}: {check.working()}"
    result = play.roll(Step.ATTACK, check, asks=True, prompt=f"{prompt}, {effect}")
    if result is None or not result.success:
        return False
    defended = defence.defend(play, move.foe, move.guard, result, _DEFENCES, against=move.actor)
    return not (defended and defended.success)


def _require_hold(play: Play, holder: str, victim: str) -> int:
    if not (control := play.state.control(holder, victim)):
        raise Refusal(f"{play.name(holder)} has no hold on {play.name(victim)}.")
    return control


def _require_here(play: Play, *people: str) -> None:
    """Leaving ends every hold, so none may begin with someone who has left."""
    for who in people:
        if play[who].presence == "retired":
            raise Refusal(f"{play.name(who)} has retired.")
        if play[who].presence == "away" and play[who].pc:
            raise Refusal(f"{play.name(who)} is away. Bring them in with `back`.")


def _contend(play: Play, move: Move) -> None:
    """Grab the foe, or take control off their hold on the actor or on the victim."""
    action, actor = move.move, move.actor
    holder, victim = (actor, move.foe) if action == "grab" else (move.foe, move.victim or actor)
    if action != "grab":
        _require_hold(play, holder, victim)
    _require_here(play, holder, victim)
    # Half the location's penalty, and a half point goes against the grappler.
    check = _begin(play, move, location_of(move.part).to_hit // 2)
    check = replace(check, forced=action == "break")
    dice, extra = control_dice(play.state, actor, move.one_hand), power(play.state, actor, move.foe)
    bonus = f", power {extra:+}" if extra else ""
    if not _lands(play, move, check, f"{'gains' if action == 'grab' else 'removes'} {dice}{bonus}"):
        return
    rolled = play.throw(Step.EFFECT, dice, f"control{bonus}", who=actor, asks=True)
    if rolled is None:
        return
    amount = max(0, rolled) + (0 if play.ruled(Step.EFFECT) else extra)
    if action == "grab":
        capped = play.book.settings.hold_cap
        most = status.control_maximum(play.state, actor) if capped else None
        play.log(HoldChanged(holder, victim, amount, most))
    else:
        play.log(HoldChanged(holder, victim, -amount))


def set_hold(play: Play, holder: str, victim: str, control: int) -> None:
    if holder == victim:
        raise Refusal(f"{play.name(holder)} cannot hold themselves.")
    if not control:
        _require_hold(play, holder, victim)
    _require_here(play, holder, victim)
    play.log(HoldChanged(holder, victim, control, outright=True))
    if play.state.control(holder, victim) != control:
        raise Refusal(f"{play.name(holder)} is down, and cannot hold anyone.")


def _spend(play: Play, holder: str, victim: str, control: int) -> None:
    if control > (has := _require_hold(play, holder, victim)):
        raise Refusal(f"{play.name(holder)} has only {has} control on {play.name(victim)}.")


def _lock(play: Play, move: Move) -> None:
    """Trade control for crushing damage. With no amount, as much as the hold allows."""
    step = play.book.settings.lock_control
    actor, control = move.actor, move.control
    has = _require_hold(play, actor, move.foe)
    control = max(step, has - has % step) if control is None else control
    if control <= 0 or control % step or control // step > DICE:
        raise Refusal(f"A lock spends control in steps of {step}, for 1d each, not {control}.")
    _spend(play, actor, move.foe, control)
    check = _begin(play, move, location_of(move.part).to_hit)
    damage = Damage(Dice(control // step))
    if _lands(play, move, check, f"{control} control for {damage}"):
        play.log(HoldChanged(actor, move.foe, -control))
        wounds.strike(play, move.foe, wounds.Blow(damage, move.part, knockback=False, by=actor))


def best_in_contest(
    state: State, who: str, typed: Sequence[Modifier] = (), resisting: bool = False
) -> Check:
    """The best of Lifting ST, DX and skill, once holds and shock are counted."""
    profile = state.profile(who)
    abilities = [
        attribute_ability(profile, "LST"),
        attribute_ability(profile, "DX"),
        _skill(state, who),
    ]
    purpose: Purpose = "resist" if resisting else "struggle"
    found = (ready(state, who, k, purpose, typed) for k in abilities if k.die == "3d")
    return max(found, key=lambda check: check.target)


def _overpower(play: Play, move: Move) -> None:
    action, actor, foe, control = move.move, move.actor, move.foe, move.control or 0
    _spend(play, actor, foe, control)
    require_able(play, actor, fighting=True)
    first = best_in_contest(play.state, actor, play.typed(Step.ROLL, move.modifiers))
    first = play.marked(Step.ROLL, replace(first, action=action), move.secret, move.nohash)
    second = best_in_contest(play.state, foe, play.typed(Step.VERSUS), resisting=True)
    second = replace(second, action="resists", secret=first.secret)
    second = second.plus(-control * play.book.settings.takedown_penalty, "control spent")
    won = quick(play, first, second, asks=True) == "won"
    if control:
        play.log(HoldChanged(actor, foe, -control))
    if won and action == "takedown":
        pools.fall(play, foe)
    elif won:
        pools.condition(play, foe, DISARMED)


def landing_chance(state: State, check: Check, foe: str) -> Fraction:
    """The chance to hit and get past the best defence."""
    character = state.characters[foe]
    guards = [c.target for kind in _DEFENCES for c in defences.checks(state, foe, kind)]
    helpless = character.down or ALL_OUT_ATTACK in character.stances
    through = Fraction(1) if helpless else 1 - chance(max(guards))
    hits = [(r, odds) for r, odds in results(check.target, check.ability.die) if r.success]
    return sum((odds * (1 if r.critical else through) for r, odds in hits), Fraction(0))


def escape_forecast(state: State, hold: Hold, turns_tried: int = 5) -> list[Fraction]:
    """The chance of being free of a hold after each turn of trying.

    The holder defends at their best and gains nothing more; shock and spent parries are over.
    """
    holder, victim = hold.holder, hold.victim
    dice, extra = control_dice(state, victim), power(state, victim, holder)
    if state.characters[victim].down:
        return [Fraction(0)] * turns_tried
    if hold.control > _FORECAST_CONTROL or dice.count > _FORECAST_CONTROL // 4:
        return []
    calm = {w: steadied(state.characters[w]) for w in (holder, victim)}
    state = replace(state, characters=state.characters | calm)
    removed, lands = dice.odds(), dict[int, Fraction]()
    spread, free = {hold.control: Fraction(1)}, []
    for _ in range(turns_tried):
        before, spread = spread, {0: spread.get(0, Fraction(0))}
        for control, odds in before.items():
            if not control:
                continue
            if control not in lands:
                then = HoldChanged(holder, victim, control, outright=True).fold(state)
                lands[control] = landing_chance(then, attack_check(then, victim), holder)
            spread[control] = spread.get(control, 0) + odds * (1 - lands[control])
            for amount, share in removed.items():
                left = max(0, control - max(0, amount) - extra)
                spread[left] = spread.get(left, 0) + odds * lands[control] * share
        free.append(spread[0])
    return free
