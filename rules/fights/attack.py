"""An attack from the roll to hit, through the defence, to the wound."""

from msgspec.structs import replace

from rules.book.conditions import ALL_OUT_ATTACK, ARMS, LEGS, MELEE
from rules.character import moves
from rules.character.traits import bonus_with
from rules.character.weapons import Arm, arms
from rules.dice import Damage, read_damage
from rules.errors import Refusal
from rules.fights import defence, turns
from rules.fights.arming import usual_arm as usual_arm
from rules.fights.events import Attacked
from rules.health import parts, wounds
from rules.language.tail import RANDOM
from rules.log.corrections import Revision
from rules.log.rolled import Remarked
from rules.log.state import LastAttack
from rules.log.steps import Step
from rules.names import key
from rules.play.abilities import instead
from rules.play.check import Check
from rules.play.command import Command
from rules.play.defences import DEFENCES, Guard, stance
from rules.play.effects import ready
from rules.play.play import Play
from rules.rolls.rolls import require_able
from rules.sheet.effect import Modifier
from rules.tables import (
    ATTACK_OPTIONS,
    POSTURES,
    hits_scored,
    range_modifier,
    rapid_fire_bonus,
)

_MOVING_CAP = 9


class Attack(Command, frozen=True, tag="attack"):
    """`skill` and `base` are a fix's, in place of the weapon's own."""

    actor: str
    target: str
    weapon: str
    modifiers: tuple[Modifier, ...] = ()
    guard: Guard = Guard()
    part: str = "torso"
    options: tuple[str, ...] = ()
    deceptive: int = 0
    yards: int | None = None
    speed: int = 0
    # In place of the target's own Size Modifier.
    size: int | None = None
    shots: int = 1
    dr: int | None = None
    injury: int | None = None
    skill: str = ""
    base: str = ""
    # A fix has given it to someone who may lack the weapon.
    borrowed: bool = False

    def run(self, play: Play) -> None:
        _attack(play, self)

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


def _melee(play: Play, attack: Attack, arm: Arm) -> list[tuple[int, str]]:
    options = attack.options
    if attack.yards is not None or attack.speed or attack.shots > 1 or "aim" in options:
        raise Refusal("Range, speed, shots and aim are for a ranged weapon. Name one.")
    if attack.deceptive and "telegraphic" in options:
        raise Refusal("An attack cannot be both deceptive and telegraphic.")
    chosen = [name for name in ATTACK_OPTIONS if name in options]
    chosen = [name for name in chosen if name != "allout" or "strong" not in options]
    values = {name: ATTACK_OPTIONS[name].melee or 0 for name in chosen}
    assert arm.ability
    profile, skill, level = play.profile(attack.actor), arm.ability.skill, arm.ability.level
    practised = []
    if "rapid" in values:
        if bonus_with(profile, "mastery", skill) > 0:
            values["rapid"] //= 2
        practised += moves.bought_off(profile, "Rapid Strike", skill, level, values["rapid"])
    if (posture := play[attack.actor].posture) in ("lying", "crawling"):
        penalty = POSTURES[posture].attack
        practised += moves.bought_off(profile, "Ground Fighting", skill, level, penalty)
    found = [(value, ATTACK_OPTIONS[name].label) for name, value in values.items()]
    return [*found, *practised, (-2 * attack.deceptive, "deceptive")]


def _aim(play: Play, attack: Attack, arm: Arm) -> list[tuple[int, str]]:
    """The location's penalty, and what Targeted Attack gives back of it."""
    assert arm.ability
    body, part = play.profile(attack.target).body, attack.part
    penalty, written = body.location(part).to_hit, arm.weapon.damage
    blow = {key(arm.name), read_damage(written).muscle if written else ""}
    if body.kind(part) == "eye" and arm.damage and not _reaches_eye(attack, arm):
        wounds.remark(play, "Only an impaling, piercing or tight-beam attack can aim at an eye")
    names, ability = {part.rpartition(" ")[2], body.kind(part)}, arm.ability
    profile = play.profile(attack.actor)
    return [
        (penalty, part),
        *moves.targeted(profile, ability.skill, ability.level, penalty, names, blow),
    ]


def _is_beam(attack: Attack, arm: Arm) -> bool:
    burns = arm.ranged and arm.damage is not None and arm.damage.type == "burn"
    return "beam" in attack.options or (burns and "beam" in key(arm.weapon.skill))


def _reaches_eye(attack: Attack, arm: Arm) -> bool:
    pointed = arm.damage is not None and arm.damage.type.startswith(("imp", "pi"))
    return pointed or _is_beam(attack, arm)


def _ranged(play: Play, attack: Attack, arm: Arm) -> list[tuple[int, str]]:
    weapon, options, yards = arm.weapon, attack.options, attack.yards or 0
    chosen = {name: row for name, row in ATTACK_OPTIONS.items() if name in options}
    melee_only = (name for name, row in chosen.items() if row.ranged is None)
    wrong = "deceptive" if attack.deceptive else next(melee_only, "")
    if wrong:
        raise Refusal(f"`{wrong}` is for melee attacks, and {arm.name} is a ranged weapon.")
    if weapon.max_range and yards > weapon.max_range:
        play.limit(f"{arm.name} reaches only {weapon.max_range} yards")
    if attack.yards is not None and yards < weapon.min_range:
        play.limit(f"{arm.name} cannot hit anything nearer than {weapon.min_range} yards")
    if weapon.rate_of_fire and attack.shots > weapon.rate_of_fire:
        play.limit(f"{arm.name} has a rate of fire of {weapon.rate_of_fire}")
    posture = play[attack.target].posture
    return [
        (range_modifier(yards + attack.speed), "speed and range" if attack.speed else "range"),
        (POSTURES[posture].target, f"target {posture}"),
        (rapid_fire_bonus(attack.shots), "rapid fire"),
        (weapon.accuracy if "aim" in options else 0, "aim"),
        *((row.ranged or 0, row.label) for row in chosen.values()),
    ]


def _check(play: Play, attack: Attack, arm: Arm) -> Check:
    if arm.ability is None:
        skill = arm.weapon.skill
        raise Refusal(f"{play.name(attack.actor)} has no {skill}, which has no default.")
    ability = instead(play.state, attack.actor, arm.ability, attack.skill, attack.base)
    own = [*arm.to_hit, *(_ranged(play, attack, arm) if arm.ranged else _melee(play, attack, arm))]
    own.append(
        (play.profile(attack.target).sheet.sm if attack.size is None else attack.size, "size")
    )
    if attack.part != RANDOM:
        own += _aim(play, attack, arm)
    counts_as = [LEGS if arm.name == "Kick" else ARMS, *([] if arm.ranged else [MELEE])]
    typed = play.typed(Step.ATTACK, attack.modifiers)
    check = ready(
        play.state,
        attack.actor,
        ability,
        "attack",
        typed,
        own,
        counts_as=counts_as,
        against=attack.target,
    )
    if "moving" in attack.options and not arm.ranged and ability.die == "3d" and not play.force:
        check = check.plus(min(0, _MOVING_CAP - check.target), f"capped at {_MOVING_CAP}")
    check = replace(check, action="attacks", against=attack.target)
    return play.marked(Step.ATTACK, check, "secret" in attack.options, "nohash" in attack.options)


def _defences(arm: Arm) -> tuple[str, ...]:
    if not arm.ranged:
        return DEFENCES
    # Bullets and beams are too fast to block.
    fast = arm.damage and arm.damage.type not in ("imp", "cr", "cut")
    return ("dodge",) if fast else ("dodge", "block")


def _to_repeat(attack: Attack, check: Check) -> LastAttack | None:
    typed, part = tuple(m for m in check.modifiers if m.typed), attack.part.removeprefix("torso")
    how = LastAttack("", "", part, attack.yards, attack.speed, attack.size, attack.shots, typed)
    return None if how == LastAttack() else how


def _attack(play: Play, attack: Attack) -> None:
    actor, target, options = attack.actor, attack.target, attack.options
    if actor == target:
        raise Refusal(f"{play.name(actor)} cannot attack themselves. Use `hit` for an accident.")
    lacks = attack.borrowed and all(
        key(a.name) != key(attack.weapon) for a in arms(play.profile(actor))
    )
    arm = usual_arm(play, actor, "" if lacks else attack.weapon)
    require_able(play, actor, fighting=True)
    attack = replace(attack, part=parts.aimed_at(play, target, attack.part))
    defence.vet(play, target, attack.guard, _defences(arm))
    turns.join(play, actor, target)
    check = _check(play, attack, arm)
    damage: Damage | None = arm.damage
    if damage and "strong" in options:
        damage = replace(damage, dice=damage.dice.plus(2))
    play.log(Attacked(actor, target, arm.name, _to_repeat(attack, check)))
    if play.state.fight and {"allout", "strong"}.intersection(options):
        play.log(stance(actor, ALL_OUT_ATTACK))
    prompt = f"{play.name(actor)} attacks {play.name(target)}: {check.working()}, {arm.name}"
    result = play.roll(Step.ATTACK, check, asks=True, prompt=f"{prompt} {damage or ''}".strip())
    if result is None:
        return
    part = attack.part
    if not result.success:
        near = play.profile(target).body.location(part).near_miss and result.margin == -1
        if not near or result.critical or play.ruled(Step.ATTACK):
            return
        part = "torso"
        play.say("A miss by 1 hits the torso")
    hits = hits_scored(attack.shots, result.margin, arm.weapon.recoil)
    if attack.shots > 1:
        play.say(f"{hits} of {attack.shots} shots hit", actor)
    own = [(-attack.deceptive, "deceptive"), (2 if "telegraphic" in options else 0, "telegraphic")]
    defended = defence.defend(play, target, attack.guard, result, _defences(arm), own, actor)
    if defended and defended.success:
        # A dodge avoids one shot, and one more for each point of its margin.
        hits -= hits if defended.critical else 1 + max(0, defended.margin)
        if hits > 0:
            play.say(f"{hits} still {'hits' if hits == 1 else 'hit'}", actor, target)
    if hits > 0:
        _land(play, replace(attack, part=part), arm, damage, hits)


def _land(play: Play, attack: Attack, arm: Arm, damage: Damage | None, hits: int) -> None:
    weapon = arm.weapon
    if weapon.notes:
        play.log(Remarked(f"{arm.name}: {weapon.notes}", private=True))
    if damage is None:
        return
    follow_up = read_damage(weapon.follow_up) if weapon.follow_up else None
    blow = wounds.Blow(
        damage,
        parts.random_part(play, attack.target, attack.part),
        half=0 < weapon.half_damage < (attack.yards or 0),
        beam=_is_beam(attack, arm),
        dr=attack.dr,
        injury=attack.injury,
        by=attack.actor,
        weapon=arm.name,
        bane="bane" in attack.options,
        follow_up=follow_up and follow_up.swung(*play.profile(attack.actor).muscle()),
        resist=weapon.resist,
    )
    wounds.strike(play, attack.target, blow, hits)
