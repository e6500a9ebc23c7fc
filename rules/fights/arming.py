"""Which weapon an attack is made with, when the line names none."""

from fractions import Fraction

from rules.book.conditions import DISARMED
from rules.character.profile import Profile
from rules.character.weapons import Arm, arms
from rules.dice import CONTROL, Damage, read_damage
from rules.errors import Refusal
from rules.fights import spells
from rules.gear import ammunition
from rules.gear.wielding import why_not_at_hand
from rules.log.state import State
from rules.names import key, listed
from rules.play.play import Play
from rules.schema import written
from rules.sheet.sheet import Sheet
from rules.success import chance
from rules.tables import UNARMED, wounding

# In yards, for any melee weapon but a pike.
_LONGEST_REACH = 3
_WEAPON_KEYS_OF_1 = {
    "name", "damage", "skill", "defaults", "level", "bonus", "per_die", "min_st", "rated_st",
    "parry", "block", "db", "fencing", "ranged", "accuracy", "half_damage", "max_range",
    "rate_of_fire", "recoil", "notes",
}  # fmt: skip


def _harm(damage: Damage) -> Fraction:
    if damage.type == CONTROL:
        return Fraction(0)
    dice = damage.dice
    mean = Fraction(dice.count * (dice.sides + 1) * dice.times, 2) + dice.adds
    return max(Fraction(1, 2), mean) * wounding(damage.type, "torso")


def _worth(arm: Arm) -> Fraction:
    """The injury that it can expect to do to an unarmoured torso."""
    assert arm.ability and arm.damage and arm.level is not None
    follows = _harm(read_damage(arm.weapon.follow_up)) if arm.weapon.follow_up else 0
    return chance(arm.level, arm.ability.die) * (_harm(arm.damage) + follows)


def out_of_reach(state: State, who: str, foe: str) -> bool:
    """By the range that is kept for the two."""
    at_grips = state.hold(who, foe) or state.hold(foe, who)
    return not at_grips and (state.distance(who, foe).kept or 0) > _LONGEST_REACH


def arm_against(play: Play, who: str, foe: str, shooting: bool = False) -> Arm:
    """The usual weapon, or one that shoots: if the line is `shooting`, or an NPC is far off."""
    usual = usual_arm(play, who)
    if usual.ranged or not (shooting or (not play[who].pc and out_of_reach(play.state, who, foe))):
        return usual
    guns = [arm for arm in _usable(play, who) if arm.ranged and not arm.weapon.thrown]
    loaded = [arm for arm in guns if ammunition.loaded(play.state, who, arm.name) != 0]
    if not loaded:
        return usual
    return loaded[0] if play[who].pc else max(loaded, key=_worth)


def _usable(play: Play, who: str) -> list[Arm]:
    disarmed = DISARMED in play[who].conditions
    every = (arm for arm in arms(play.profile(who)) if not spells.needs_casting(play, who, arm))
    in_hand = (arm for arm in every if not disarmed or arm.name in UNARMED or arm.weapon.trait)
    return [arm for arm in in_hand if arm.ability and arm.damage]


def _is_shield(who: Profile, arm: Arm) -> bool:
    skill = who.skill(arm.weapon.skill) if arm.weapon.skill else None
    return arm.block is not None or bool(arm.weapon.db) or bool(skill and "shields" in skill.labels)


def _bursts(arm: Arm) -> bool:
    return bool(arm.weapon.thrown and arm.damage and arm.damage.explosive)


def _sensible(who: Profile, usable: list[Arm], best: bool) -> Arm:
    """A real weapon, if they have one: the first that they are trained in, or the `best`."""
    plain = [x for x in usable if not _bursts(x) and f"spell:{key(x.name)}" not in who.skills]
    real = [arm for arm in plain if arm.weapon in who.weapons and not _is_shield(who, arm)]
    if not real:
        # No one kicks whose sheet does not say so.
        makeshift = (arm for arm in plain if arm.name != "Kick")
        return max(makeshift, key=_worth, default=(plain or usable)[0])
    if best:
        # An archer stays an archer.
        return max((arm for arm in real if arm.ranged == real[0].ranged), key=_worth)
    return next((arm for arm in real if arm.ability and not arm.ability.by_default), real[0])


def _format_1_could_read(sheet: Sheet) -> bool:
    """As far as its gear and weapons tell, which is where a later sheet shows it."""
    keys = {name for weapon in sheet.weapons for name in written(weapon)}
    return not (sheet.gear or sheet.money or sheet.sm or sheet.body or keys - _WEAPON_KEYS_OF_1)


def is_makeshift(who: Profile, arm: Arm) -> bool:
    return arm.weapon not in who.weapons or _is_shield(who, arm)


def usual_arm(play: Play, who: str, name: str = "", suggesting: bool = False) -> Arm:
    """The named weapon, or the last one used, or else a sensible one.

    On a sheet of format 1, a PC's line means their first weapon, whatever it is. One who is
    `suggesting` a line can name a better.
    """
    every = arms(play.profile(who))
    if named := [arm for arm in every if key(arm.name) == key(name)]:
        return named[0]
    if name and (why := why_not_at_hand(play.state, who, name)):
        raise Refusal(why)
    if name:
        names = listed(arm.name for arm in every)
        raise Refusal(f"{play.name(who)} has no weapon called {name}. Choose {names}.")
    if ready := [arm for arm in every if spells.charge(play, who, arm)]:
        return ready[0]
    every = [arm for arm in every if not spells.needs_casting(play, who, arm)]
    usable = _usable(play, who)
    # No one throws a second grenade without saying so.
    used = (arm for arm in usable if arm.name == play[who].last_attack.weapon)
    last = [arm for arm in used if not _bursts(arm)]
    first = play[who].pc and not suggesting and _format_1_could_read(play[who].build.joined)
    if last or first or not usable:
        return (last or usable or every)[0]
    return _sensible(play.profile(who), usable, best=not play[who].pc)
