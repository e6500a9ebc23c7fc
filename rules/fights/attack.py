"""An attack from the roll to hit, through the defence, to the wound."""

from msgspec import Struct
from msgspec.structs import replace

from rules.character.weapons import Arm, arms
from rules.dice import THREE_D, Damage
from rules.errors import Refusal
from rules.fights import defence, turns
from rules.fights.defence import Guard
from rules.health import wounds
from rules.log import event as e
from rules.names import key, listed
from rules.play import status
from rules.play.answers import Given
from rules.play.check import Check
from rules.play.play import Play
from rules.rolls import rolls
from rules.tables import (
    POSTURES,
    UNARMED,
    hits_scored,
    location_of,
    part_rolled,
    range_modifier,
    rapid_fire_bonus,
)

RANDOM = "random"
_MOVING_CAP = 9
_MELEE_ONLY = ("strong", "telegraphic", "rapid")


class Attack(Struct, frozen=True):
    """The words of an attack. With no `weapon`, it is the attacker's usual one."""

    actor: str
    target: str
    weapon: str = ""
    modifiers: tuple[e.Modifier, ...] = ()
    guard: Guard = Guard()
    part: str = "torso"
    options: frozenset[str] = frozenset()
    deceptive: int = 0
    yards: int | None = None
    speed: int = 0
    size: int = 0
    shots: int = 1
    dr: int | None = None
    injury: int | None = None


def usual_arm(play: Play, who: str, name: str = "") -> Arm:
    """The named weapon; or else the last one used, or the first that they can use."""
    every = arms(play.profile(who))
    if named := [arm for arm in every if key(arm.name) == key(name)]:
        return named[0]
    if name:
        names = listed(arm.name for arm in every)
        raise Refusal(f"{play.name(who)} has no weapon called {name}. Choose {names}.")
    disarmed = "disarmed" in play[who].conditions
    usable = [a for a in every if a.ability and a.damage and (a.name in UNARMED or not disarmed)]
    last = [arm for arm in usable if arm.name == play[who].usual[0]]
    return (last or usable or every)[0]


def _melee(play: Play, attack: Attack) -> list[tuple[int, str]]:
    if attack.yards is not None or attack.speed or attack.shots > 1 or "aim" in attack.options:
        raise Refusal("Range, speed, shots and aim are for a ranged weapon. Name one.")
    options, posture = attack.options, play[attack.actor].posture
    if attack.deceptive and "telegraphic" in options:
        raise Refusal("An attack cannot be both deceptive and telegraphic.")
    return [
        (POSTURES[posture].attack, posture),
        (4 * ("allout" in options and "strong" not in options), "all-out"),
        (4 * ("telegraphic" in options), "telegraphic"),
        (-6 * ("rapid" in options), "rapid strike"),
        (-4 * ("moving" in options), "moving"),
        (-2 * attack.deceptive, "deceptive"),
    ]


def _ranged(play: Play, attack: Attack, arm: Arm) -> list[tuple[int, str]]:
    weapon, options, yards = arm.weapon, attack.options, attack.yards or 0
    wrong = "deceptive" if attack.deceptive else next((o for o in _MELEE_ONLY if o in options), "")
    if wrong:
        raise Refusal(f"`{wrong}` is for melee attacks, and {arm.name} is a ranged weapon.")
    if weapon.max_range and yards > weapon.max_range:
        play.limit(f"{arm.name} reaches only {weapon.max_range} yards")
    if weapon.rate_of_fire and attack.shots > weapon.rate_of_fire:
        play.limit(f"{arm.name} has a rate of fire of {weapon.rate_of_fire}")
    posture = play[attack.target].posture
    return [
        (range_modifier(yards + attack.speed), "speed and range" if attack.speed else "range"),
        (POSTURES[posture].target, f"target {posture}"),
        (rapid_fire_bonus(attack.shots), "rapid fire"),
        (weapon.accuracy * ("aim" in options), "aim"),
        (int("allout" in options), "all-out"),
        (-2 * ("moving" in options), "moving"),
    ]


def _check(play: Play, attack: Attack, arm: Arm) -> Check:
    if arm.ability is None:
        skill = arm.weapon.skill
        raise Refusal(f"{play.name(attack.actor)} has no {skill}, which has no default.")
    ability = rolls.revised_ability(play, "attack", attack.actor, arm.ability)
    own = [*arm.to_hit, *(_ranged(play, attack, arm) if arm.ranged else _melee(play, attack))]
    own.append((attack.size, "size"))
    if attack.part != RANDOM:
        own.append((location_of(attack.part).to_hit, attack.part))
    typed = play.typed("attack", attack.modifiers)
    check = status.ready(play.state, attack.actor, ability, "attack", typed, own)
    if "moving" in attack.options and not arm.ranged and ability.die == "3d":
        check = check.plus(min(0, _MOVING_CAP - check.target), f"capped at {_MOVING_CAP}")
    check = replace(check, action="attacks", against=attack.target)
    return play.marked("attack", check, "secret" in attack.options, "nohash" in attack.options)


def _defences(arm: Arm) -> tuple[str, ...]:
    if not arm.ranged:
        return rolls.DEFENCES
    # Bullets and beams are too fast to block.
    fast = arm.damage and arm.damage.type not in ("imp", "cr", "cut")
    return ("dodge",) if fast else ("dodge", "block")


def random_part(play: Play, part: str) -> str:
    """The app rolls a random location itself, so it takes no place among the typed dice."""
    if part != RANDOM:
        return part
    total = play.throw("location", THREE_D, "hit location", given=Given())
    return part_rolled(min(18, max(3, total or 10)))


def attack(play: Play, attack: Attack) -> None:
    if (other := play.revision("attack").who) and other != attack.actor:
        has = any(key(arm.name) == key(attack.weapon) for arm in arms(play.profile(other)))
        attack = replace(attack, actor=other, weapon=attack.weapon if has else "")
    aim = play.revision("attack")
    attack = replace(attack, target=aim.against or attack.target, part=aim.part or attack.part)
    if aim.against:
        attack = replace(attack, guard=replace(attack.guard, choice=""))
    actor, target, options = attack.actor, attack.target, attack.options
    if actor == target:
        raise Refusal(f"{play.name(actor)} cannot attack themselves. Use `hit` for an accident.")
    arm = usual_arm(play, actor, attack.weapon)
    rolls.require_able(play, actor, fighting=True)
    defence.vet(play, target, attack.guard, _defences(arm))
    turns.join(play, actor, target)
    check = _check(play, attack, arm)
    damage: Damage | None = arm.damage
    if damage and "strong" in options:
        damage = replace(damage, dice=damage.dice.plus(2))
    play.log(e.Attacked(actor, target, arm.name))
    if play.state.fight and options & {"allout", "strong"}:
        play.log(e.Committed(actor, defence.ALL_OUT_ATTACK))
    prompt = f"{play.name(actor)} attacks {play.name(target)}: {check.working()}, {arm.name}"
    result = play.roll("attack", check, asks=True, prompt=f"{prompt} {damage or ''}".strip())
    if result is None:
        return
    part = attack.part
    if not result.success:
        near = part != RANDOM and location_of(part).near_miss and result.margin == -1
        if not near or result.critical or play.ruled("attack"):
            return
        part = "torso"
        play.say("A miss by 1 hits the torso")
    hits = hits_scored(attack.shots, result.margin, arm.weapon.recoil)
    if attack.shots > 1:
        play.say(f"{hits} of {attack.shots} shots hit", actor)
    own = [(-attack.deceptive, "deceptive"), (2 * ("telegraphic" in options), "telegraphic")]
    defended = defence.defend(play, target, attack.guard, result, _defences(arm), own)
    if defended and defended.success:
        # A dodge avoids one shot, and one more for each point of its margin.
        hits -= hits if defended.critical else 1 + max(0, defended.margin)
        if hits > 0:
            play.say(f"{hits} still hit{'s' * (hits == 1)}", actor, target)
    if hits > 0 and damage:
        half = 0 < arm.weapon.half_damage < (attack.yards or 0)
        beam = arm.ranged and damage.type == "burn" and "beam" in key(arm.weapon.skill)
        blow = wounds.Blow(damage, random_part(play, part), half, beam or "beam" in options)
        wounds.strike(play, target, replace(blow, dr=attack.dr, injury=attack.injury), hits)
