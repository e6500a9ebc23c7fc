"""A ranged attack: its range, aim and cover, its firing mode, and its shells and pellets."""

from msgspec import Struct
from msgspec.structs import replace

from rules.book.conditions import AIM, BRACED, COVER
from rules.character.weapons import Arm
from rules.dice import Damage
from rules.errors import Refusal
from rules.fights.order import GROUND, Order
from rules.gear import ammunition
from rules.health import wounds
from rules.log.state import State
from rules.names import key, listed
from rules.play import maneuvers
from rules.play.play import Play
from rules.sheet.sheet import Weapon
from rules.tables import POSTURES, range_modifier, rapid_fire_bonus

_AT_THE_GROUND = 4


class Volley(Struct, frozen=True):
    """What can hit: shots, or their pellets. Those that land as one are `packed` times as hard."""

    count: int
    recoil: int
    noun: str = "shots"
    packed: int = 1

    def damage(self, each: Damage) -> Damage:
        dice = each.dice
        count, adds = dice.count * self.packed, dice.adds * self.packed
        return replace(each, dice=replace(dice, count=count, adds=adds))


def in_mode(weapon: Weapon, name: str) -> Weapon:
    if not name:
        return weapon
    mode = next((mode for mode in weapon.modes if key(mode.name) == key(name)), None)
    if mode is None:
        known = f" It has {listed(m.name for m in weapon.modes)}." if weapon.modes else ""
        raise Refusal(f"{weapon.name} has no firing mode called {name}.{known}")
    return replace(
        weapon,
        rate_of_fire=mode.rate_of_fire,
        projectiles=mode.projectiles,
        recoil=mode.recoil or weapon.recoil,
        full_auto=mode.full_auto,
        bursts=mode.bursts,
    )


def mode_for(weapon: Weapon, shots: int) -> str:
    """The first mode that can fire so many, if the weapon's own cannot."""
    if fewest_shots(weapon) <= shots <= (weapon.rate_of_fire or shots):
        return ""
    modes = ((mode.name, in_mode(weapon, mode.name)) for mode in weapon.modes)
    return next(
        (name for name, w in modes if fewest_shots(w) <= shots <= (w.rate_of_fire or 1)), ""
    )


def fewest_shots(weapon: Weapon) -> int:
    """A gun that is only automatic fires at least a quarter of its rate."""
    return -(-(weapon.rate_of_fire or 1) // 4) if weapon.full_auto else 1


def yards(state: State, order: Order) -> int | None:
    if order.yards is not None or "close" in order.options:
        return order.yards
    return None if _at_grips(state, order) else state.distance(order.actor, order.target).kept


def wants_range(state: State, order: Order) -> bool:
    """Whether the line says nothing of how far away the target is."""
    typed = any(key(modifier.label) == "range" for modifier in order.modifiers)
    return order.yards is None and not typed and not _close(state, order)


def _at_grips(state: State, order: Order) -> bool:
    return bool(state.hold(order.actor, order.target) or state.hold(order.target, order.actor))


def volley(state: State, order: Order, weapon: Weapon) -> Volley:
    if weapon.projectiles == 1:
        return Volley(order.shots, weapon.recoil)
    if 10 * (yards(state, order) or 0) < weapon.half_damage:
        return Volley(order.shots, weapon.recoil, "shells", weapon.projectiles // 2)
    return Volley(order.shots * weapon.projectiles, 1, "pellets")


def vet(play: Play, order: Order, arm: Arm) -> None:
    weapon, distance = arm.weapon, yards(play.state, order)
    if weapon.max_range and (distance or 0) > weapon.max_range:
        play.limit(f"{arm.name} reaches only {weapon.max_range} yards")
    if distance is not None and distance < weapon.min_range:
        play.limit(f"{arm.name} cannot hit anything nearer than {weapon.min_range} yards")
    if weapon.rate_of_fire and order.shots > weapon.rate_of_fire:
        play.limit(f"{arm.name} has a rate of fire of {weapon.rate_of_fire}")
    last_rounds = order.shots == ammunition.loaded(play.state, order.actor, arm.name)
    if order.shots < (fewest := fewest_shots(weapon)) and not last_rounds:
        play.limit(f"{arm.name} is fully automatic, and fires at least {fewest} shots")
    if weapon.bursts and order.shots > 1:
        wounds.remark(play, "A controlled burst is treated like any other")
    if distance is None and not _close(play.state, order):
        if weapon.min_range:
            wounds.remark(play, f"No range was given, and {arm.name} needs {weapon.min_range}yd")
        elif weapon.projectiles > 1 and weapon.half_damage:
            wounds.remark(play, "With no range given, the pellets strike as one, at point blank")
    strength = play.profile(order.actor).score("LST")
    if weapon.rated_st > strength and "crossbow" not in key(f"{weapon.skill} {weapon.name}"):
        wounds.remark(
            play,
            f"{arm.name} takes ST {weapon.rated_st} to draw, and {play.name(order.actor)} has "
            f"{strength}; its damage and range are not lowered",
        )


def _close(state: State, order: Order) -> bool:
    return "close" in order.options or (order.yards is None and _at_grips(state, order))


def _aim(play: Play, order: Order, arm: Arm) -> list[tuple[int, str]]:
    """The word `aim` stands for one turn of it that was not logged."""
    options, state = order.options, play.state
    aim = maneuvers.aim_at(state, order.actor, order.target, arm.name)
    if (other := maneuvers.taken(state, order.actor, AIM)) and not aim:
        name = play.name(other.against)
        wounds.remark(play, f"The aim was at {name} with {other.weapon}, and is lost")
    if aim is None and AIM not in options:
        if BRACED in options:
            raise Refusal("`braced` helps only an aimed shot. Add `aim`, or aim first.")
        return []
    if "moving" in options:
        wounds.remark(play, "A shot on the move gains nothing from aim")
        return []
    braced = BRACED in options or bool(aim and aim.note)
    return maneuvers.aim_bonus(arm.weapon, aim.turns if aim else 1, braced)


def to_hit(play: Play, order: Order, arm: Arm) -> list[tuple[int, str]]:
    state, posture = play.state, play[order.target].posture
    if _close(state, order):
        far = arm.weapon.bulk, "bulk"
    else:
        penalty = range_modifier((yards(state, order) or 0) + order.speed)
        far = penalty, "speed and range" if order.speed else "range"
    target = [
        (POSTURES[posture].target, f"target {posture}"),
        (maneuvers.cover(state, order.target)[0], COVER),
    ]
    return [
        far,
        *([(_AT_THE_GROUND, "at the ground")] if GROUND in order.options else target),
        (rapid_fire_bonus(volley(state, order, arm.weapon).count), "rapid fire"),
        *_aim(play, order, arm),
    ]
