"""An attack from the roll to hit, through the defence, to the wound."""

from msgspec.structs import replace

from rules.book.conditions import ALL_OUT_ATTACK, MOVE_AND_ATTACK
from rules.character.weapons import Arm, arms
from rules.dice import Damage, read_damage
from rules.errors import Refusal
from rules.fights import (
    critical_hits,
    defence,
    explosives,
    feints,
    fumbles,
    malfunctions,
    options,
    shooting,
    spells,
    turns,
)
from rules.fights.arming import out_of_reach
from rules.fights.arming import usual_arm as usual_arm
from rules.fights.events import Attacked
from rules.fights.order import GROUND, OFF_HAND, Order
from rules.fights.shooting import Volley
from rules.fights.to_hit import attack_check, is_beam
from rules.gear import ammunition
from rules.health import explosions, parts, wounds
from rules.log.corrections import Revision
from rules.log.ground import RangeSet
from rules.log.rolled import Remarked
from rules.log.state import LastAttack
from rules.log.steps import Step
from rules.names import key
from rules.play import maneuvers
from rules.play.check import Check
from rules.play.defences import DEFENCES, Guard, stance
from rules.play.later_steps import unplaced
from rules.play.play import Play
from rules.rolls.rolls import require_able
from rules.success import Result, least_attempt
from rules.tables import hits_scored

# The steps of a second blow are named apart by this.
_SECOND = "second"


class Attack(Order, frozen=True, tag="attack"):
    def run(self, play: Play) -> None:
        second = _second(self)
        turns.warn_if_acted(play, self.actor)
        if play.revisions is None:
            _rehearse(play, [self, second] if second else [self])
        _blow(play, self)
        if second:
            _follow_on(play, second)
        maneuvers.end(play, self.actor)

    def revised(self, step: str, revision: Revision) -> "Attack":
        if step == Step.DEFENCE and not revision.who:
            return replace(self, guard=self.guard.revised(revision))
        if step != Step.ATTACK:
            return super().revised(step, revision)
        return replace(
            self,
            actor=revision.who or self.actor,
            borrowed=self.borrowed or revision.who not in ("", self.actor),
            target=revision.against or self.target,
            guard=replace(self.guard, choice="") if revision.against else self.guard,
            part=revision.part or self.part,
            skill=revision.trait or self.skill,
            base=revision.base or self.base,
        )


def _second(order: Order) -> Order | None:
    if "dual" not in order.options:
        return order if "double" in order.options else None
    order = replace(order, target=order.foe or order.target, options=(*order.options, OFF_HAND))
    if order.foe:
        order = replace(order, yards=None, size=None)
    if order.off_hand:
        order = replace(order, weapon=order.off_hand, mode="", skill="", base="")
    return order


def _rehearse(play: Play, blows: list[Order], later: bool = False) -> None:
    """Refuse a second blow that cannot be struck, or an empty gun, before any dice are thrown."""
    trial = Play(play.state, play.roller, "preview")
    trial.force = play.force
    for number, blow in enumerate(blows, int(later)):
        order, arm = _readied(trial, blow)
        if number or "feint" in order.options:
            check = attack_check(trial, order, arm)
            if check.target < least_attempt(check.ability.die):
                blow_name = "second blow" if number else "blow"
                trial.limit(f"The {blow_name}, at {check.working(odds=False)}, is too low to try")
        ammunition.fire(trial, order.actor, arm, order.shots)
        spells.release(trial, order.actor, arm)


def _follow_on(play: Play, second: Order) -> None:
    """The first blow may have felled the foe, or cost the attacker the weapon. Its dice stand."""
    target = second.target
    if play[target].down and not play.start.characters[target].down:
        play.say(f"No second blow: {play.name(target)} is down")
        return
    second = replace(second, guard=defence.as_able(play, target, second.guard))
    try:
        _rehearse(play, [second], later=True)
    except Refusal as why:
        play.say(f"No second blow: {str(why).partition('. ')[0].removesuffix('.')}", second.actor)
        return
    with play.part_of(_SECOND, ("first", _SECOND)):
        _blow(play, second, first=False)


def _readied(play: Play, order: Order) -> tuple[Order, Arm]:
    actor, target = order.actor, order.target
    if actor == target:
        raise Refusal(f"{play.name(actor)} cannot attack themselves. Use `hit` for an accident.")
    lacks = order.borrowed and all(
        key(a.name) != key(order.weapon) for a in arms(play.profile(actor))
    )
    arm = usual_arm(play, actor, "" if lacks else order.weapon)
    arm = replace(arm, weapon=shooting.in_mode(arm.weapon, "" if lacks else order.mode))
    require_able(play, actor, fighting=True)
    malfunctions.require_working(play, actor, arm)
    fumbles.warn_if_unready(play, actor, arm.name)
    arm = spells.charged(play, actor, arm)
    explosives.vet(play, order, arm)
    if OFF_HAND in order.options and not arm.ranged:
        # A blade beside a gun takes none of what the line says of the shot.
        order = replace(order, yards=None, speed=0, shots=1)
    order = replace(order, part=parts.aimed_at(play, target, order.part))
    defence.vet(play, target, order.guard, _defences(arm), actor)
    return order, arm


def _defences(arm: Arm) -> tuple[str, ...]:
    if not arm.ranged:
        return DEFENCES
    # Bullets and beams are too fast to block.
    fast = arm.damage and arm.damage.type not in ("imp", "cr", "cut")
    return ("dodge",) if fast else ("dodge", "block")


def _begin(play: Play, order: Order, arm: Arm, check: Check) -> None:
    typed, part = tuple(m for m in check.modifiers if m.typed), order.part.removeprefix("torso")
    how = LastAttack("", "", part, order.yards, order.speed, order.size, order.shots, typed)
    how = replace(how, mode=order.mode)
    play.log(Attacked(order.actor, order.target, arm.name, None if how == LastAttack() else how))
    if not arm.ranged and out_of_reach(play.state, order.actor, order.target):
        # They have closed, and a later shot must not pay for the old range.
        play.log(RangeSet(order.actor, order.target, 1))
    if play.state.fight and order.all_out:
        play.log(stance(order.actor, ALL_OUT_ATTACK))
    elif play.state.fight and "moving" in order.options:
        play.log(stance(order.actor, MOVE_AND_ATTACK))


def _feint(play: Play, order: Order, arm: Arm) -> None:
    actor, target, (own, foes) = order.actor, order.target, feints.STEPS
    ability = feints.skill_behind(play, actor, arm)
    feint = feints.feint_check(play, actor, target, ability, play.typed(own))
    feint = replace(feint, secret="secret" in order.options)
    with unplaced(play):
        reading = feints.reading_check(play, target, foes)
        feints.contest(play, feint, reading, feints.STEPS)


def _prompt(play: Play, order: Order, arm: Arm, check: Check, damage: Damage | None) -> str:
    names = f"{play.name(order.actor)} attacks {play.name(order.target)}"
    weapon = " ".join(filter(None, (arm.name, order.mode, str(damage or ""))))
    twice = ", then again" if _second(order) and play.step("") == "" else ""
    if damage and explosions.bursts(damage):
        shot = explosives.shot_of(play, order, arm, wounds.Blow(damage, by=order.actor))
        weapon += f" ({explosives.told(play, explosives.on_target(shot))})"
    feinted = maneuvers.feinted(play.state, order.actor, order.target)
    opened = "".join(f"; {penalty} to defend, for the feint" for penalty, _ in feinted)
    return f"{names}: {check.working()}, {weapon}{_how_far(play, order, arm)}{twice}{opened}"


def _how_far(play: Play, order: Order, arm: Arm) -> str:
    """What the working cannot show, since it adds nothing to the roll."""
    if not arm.ranged:
        kept = play.start.distance(order.actor, order.target).kept
        far = out_of_reach(play.start, order.actor, order.target)
        return f", closing from {kept}yd" if far else ""
    unknown = shooting.wants_range(play.state, order) and shooting.yards(play.state, order) is None
    shots = f", {order.shots} shots" if order.shots > 1 else ""
    return f"{shots}, no range given" if unknown else shots


def _blow(play: Play, order: Order, first: bool = True) -> None:
    order, arm = _readied(play, order)
    turns.join(play, order.actor, order.target)
    check = attack_check(play, order, arm)
    if "feint" in order.options:
        _feint(play, order, arm)
        check = attack_check(play, order, arm) if check.spends else check
    volley, damage = (
        shooting.volley(play.state, order, arm.weapon),
        options.damage_of(play, order, arm),
    )
    damage = damage and volley.damage(damage)
    if first:
        _begin(play, order, arm, check)
    result = play.roll(
        Step.ATTACK, check, asks=True, prompt=_prompt(play, order, arm, check, damage)
    )
    fault = malfunctions.befalls(play, order.actor, arm)
    if fault == malfunctions.JAMMED:
        order = replace(order, shots=1)
        volley = shooting.volley(play.state, order, arm.weapon)
    elif fault:
        return
    ammunition.fire(play, order.actor, arm, order.shots)
    spells.release(play, order.actor, arm)
    # A jam is trouble enough, and takes the place of a critical miss.
    if result and not (fault and result.outcome == "critical failure"):
        _resolve(play, order, arm, result, volley, damage)
        options.pay(play, order)


def _resolve(
    play: Play, order: Order, arm: Arm, result: Result, volley: Volley, damage: Damage | None
) -> None:
    actor, target = order.actor, order.target
    if not result.success:
        near = play.profile(target).body.location(order.part).near_miss and result.margin == -1
        if not near or result.critical or play.ruled(Step.ATTACK):
            row = fumbles.missed(play, actor, result, arm)
            explosives.stray(play, order, replace(arm, damage=damage), -result.margin, row)
            return
        order = replace(order, part="torso")
        play.say("A miss by 1 hits the torso")
    hits = hits_scored(volley.count, result.margin, volley.recoil)
    if volley.count > 1:
        play.say(f"{hits} of {volley.count} {volley.noun} hit", actor)
    own = options.on_defence(order)
    guard = Guard("nodef") if GROUND in order.options else order.guard
    defended = defence.defend(play, target, guard, result, _defences(arm), own, actor)
    if defended and defended.success:
        # A dodge avoids one shot, and one more for each point of its margin.
        hits -= hits if defended.critical else 1 + max(0, defended.margin)
        if hits > 0:
            play.say(f"{hits} still {'hits' if hits == 1 else 'hit'}", actor, target)
        else:
            explosives.stray(play, order, replace(arm, damage=damage), defended.margin)
    if hits > 0:
        _land(play, order, arm, damage, hits, volley.packed, result.critical)


def _land(
    play: Play,
    order: Order,
    arm: Arm,
    damage: Damage | None,
    hits: int,
    packed: int,
    critical: bool,
) -> None:
    weapon = arm.weapon
    if weapon.notes:
        play.log(Remarked(f"{arm.name}: {weapon.notes}", private=True))
    if damage is None:
        return
    follow_up = read_damage(weapon.follow_up) if weapon.follow_up else None
    blow = wounds.Blow(
        damage,
        parts.random_part(play, order.target, order.part),
        half=arm.ranged and 0 < weapon.half_damage < (shooting.yards(play.state, order) or 0),
        beam=is_beam(order, arm),
        dr=order.dr,
        injury=order.injury,
        by=order.actor,
        weapon=arm.name,
        bane="bane" in order.options,
        follow_up=follow_up and follow_up.swung(*play.profile(order.actor).muscle()),
        resist=weapon.resist,
        cover=maneuvers.cover(play.state, order.target)[1] if arm.ranged else 0,
        dr_times=packed,
    )
    critical = critical and GROUND not in order.options
    with critical_hits.landing(play, order.target, blow, critical, arm.ranged) as blow:
        if explosions.bursts(damage):
            explosives.hit(play, explosives.shot_of(play, order, arm, blow), hits)
        else:
            wounds.strike(play, order.target, blow, hits)
