"""A slam: two bodies meet, each hurts the other, and one may go down."""

from msgspec.structs import replace

from rules.book.conditions import ALL_OUT_ATTACK, MELEE
from rules.character.weapons import unarmed_ability
from rules.dice import Damage, Dice
from rules.errors import Refusal
from rules.fights import critical_hits, defence, fumbles, turns
from rules.health import checks, pools, wounds
from rules.health.harm import wound
from rules.health.injury import Blow, basic_damage
from rules.impacts.collisions import collision_dice
from rules.log.corrections import Revision
from rules.log.steps import Step
from rules.play import maneuvers, status
from rules.play.abilities import instead
from rules.play.check import Check
from rules.play.command import Command
from rules.play.defences import DEFENCES, Guard, stance
from rules.play.effects import ready
from rules.play.play import Play
from rules.rolls.rolls import require_able
from rules.sheet.effect import Modifier
from rules.tables import ATTACK_OPTIONS

_SKILLS = ("Brawling", "Sumo Wrestling")
_STRONG = 2


class Slam(Command, frozen=True, tag="slam"):
    """`speed` is the closing speed. `skill` and `base` are a fix's, in place of the best."""

    actor: str
    target: str
    speed: int
    modifiers: tuple[Modifier, ...] = ()
    guard: Guard = Guard()
    options: tuple[str, ...] = ()
    skill: str = ""
    base: str = ""

    def run(self, play: Play) -> None:
        _slam(play, self)
        maneuvers.end(play, self.actor)

    def revised(self, step: str, revision: Revision) -> "Slam":
        if step == Step.DEFENCE and not revision.who:
            return replace(self, guard=self.guard.revised(revision))
        if step != Step.ATTACK:
            return super().revised(step, revision)
        if revision.part:
            raise Refusal("A slam is at the whole body, and has no hit location.")
        return replace(
            self,
            actor=revision.who or self.actor,
            target=revision.against or self.target,
            guard=replace(self.guard, choice="") if revision.against else self.guard,
            skill=revision.trait or self.skill,
            base=revision.base or self.base,
        )


def _check(play: Play, slam: Slam) -> Check:
    actor, target = slam.actor, slam.target
    best = unarmed_ability(play.profile(actor), _SKILLS, "Brawling")
    own = [(play.profile(target).sheet.sm, "size")]
    if "allout" in slam.options and "strong" not in slam.options:
        own.append((ATTACK_OPTIONS["allout"].melee or 0, ATTACK_OPTIONS["allout"].label))
    ability = instead(play.state, actor, best, slam.skill, slam.base)
    typed = play.typed(Step.ATTACK, slam.modifiers)
    check = ready(
        play.state, actor, ability, "attack", typed, own, counts_as=[MELEE], against=target
    )
    check = replace(check, action="slams", against=target)
    return play.marked(Step.ATTACK, check, "secret" in slam.options, "nohash" in slam.options)


def _dice(play: Play, slam: Slam, who: str) -> Dice:
    dice = collision_dice(play.profile(who).pools["HP"], slam.speed)
    if who == slam.actor and "strong" in slam.options:
        return dice.plus(max(_STRONG, dice.count))
    return dice


def _slam(play: Play, slam: Slam) -> None:
    actor, target = slam.actor, slam.target
    if actor == target:
        raise Refusal(f"{play.name(actor)} cannot slam themselves. Use `fall` or `hit`.")
    require_able(play, actor, fighting=True)
    defence.vet(play, target, slam.guard, DEFENCES, actor)
    turns.join(play, actor, target)
    check = _check(play, slam)
    if play.state.fight and {"allout", "strong"}.intersection(slam.options):
        play.log(stance(actor, ALL_OUT_ATTACK))
    dice = f"{_dice(play, slam, actor)} against {_dice(play, slam, target)} cr"
    prompt = f"{play.name(actor)} slams {play.name(target)}: {check.working()}, {dice}"
    result = play.roll(Step.ATTACK, check, asks=True, prompt=prompt)
    if result:
        fumbles.missed(play, actor, result)
    if result is None or not result.success:
        return
    defended = defence.defend(play, target, slam.guard, result, DEFENCES, against=actor)
    if not (defended and defended.success):
        blow = Blow(Damage(_dice(play, slam, actor)), knockback=False, by=actor)
        with critical_hits.landing(play, target, blow, result.critical) as blow:
            _collide(play, slam, blow)


def _rolled(play: Play, blow: Blow, step: str) -> Blow:
    if blow.critical and blow.critical.maximum:
        return replace(blow, rolled=basic_damage(play, blow))
    label = f"damage {blow.damage} from {play.name(blow.by)}"
    rolled = play.throw(step, blow.damage.dice, label, by=blow.by, asks=True)
    return replace(blow, rolled=max(0, rolled or 0))


def _collide(play: Play, slam: Slam, blow: Blow) -> None:
    """Both roll before either is hurt. Who falls goes by the rolls, whatever armour stops."""
    actor, target = slam.actor, slam.target
    back = Blow(Damage(_dice(play, slam, target)), knockback=False, by=target)
    blows = {
        target: _rolled(play, blow, Step.EFFECT),
        actor: _rolled(play, back, Step.EFFECT.of(2)),
    }
    dealt, taken = (basic_damage(play, blows[who]) for who in (target, actor))
    floored = target if dealt >= 2 * taken else actor if taken >= 2 * dealt else ""
    for who, one in blows.items():
        hp_before = status.pool(play.state, who, "HP")[0]
        with play.part_of(who, blows):
            hurt = [wound(play, who, one)]
            if who == floored and (dealt or taken):
                pools.fall(play, who)
            elif who == target and not floored and dealt >= taken:
                checks.keep_feet(play, who)
            wounds.remark_on(play, who, one, hurt)
            wounds.aftermath(play, who, hurt, hp_before)
