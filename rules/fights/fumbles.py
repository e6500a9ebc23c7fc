"""A critical failure of an attack or a defence, with a weapon or without."""

from msgspec.structs import replace

from rules.amounts import counted
from rules.book.bodies import TORSO
from rules.book.conditions import ARMS, LEGS, UNREADY
from rules.book.criticals import MISS, UNARMED_MISS, Critical
from rules.character.weapons import Arm, arms, use_of
from rules.dice import CONTROL, Damage, Dice, read_damage
from rules.fights import critical_rolls as tables
from rules.gear import wielding
from rules.health import checks, explosions, pools, wounds
from rules.health.injury import Blow
from rules.log.effects import EffectBegan
from rules.log.steps import Step
from rules.names import words_of
from rules.play.later_steps import unplaced
from rules.play.play import Play
from rules.sheet.effect import Effect, effect
from rules.success import Result
from rules.units import MINUTE

# The words, in a weapon's skill, name or notes, of one that is hard to break.
_STURDY = {"guns", "gunner", "beam", "solid", "fine", "magic", "magical", "enchanted"}
_SOLID = {"mace", "maul", "flail", "hammer", "crowbar"}
_KICKING = -4


def _is_bare(play: Play, who: str, arm: Arm | None) -> bool:
    """A fist, a claw or a bite, as opposed to a thing in the hand or a ranged attack."""
    return arm is None or not (arm.ranged or wielding.item_for(play.state, who, arm.name))


def _is_sturdy(arm: Arm) -> bool:
    weapon = arm.weapon
    said = words_of(f"{weapon.skill} {weapon.name} {weapon.notes}")
    return bool(_STURDY.intersection(said) or _SOLID.intersection(words_of(weapon.name)))


def _is_pointed(arm: Arm) -> bool:
    return arm.ranged or (arm.damage is not None and arm.damage.type.startswith(("imp", "pi")))


def _row(play: Play, who: str, arm: Arm | None, table: str, after: str) -> Critical | None:
    row = tables.draw(play, table, who, after)
    if row and arm and table == MISS:
        if row.hurts == "weapon" and _is_pointed(arm):
            row = tables.draw(play, table, who, after, tables.AGAIN) or row
        elif row.weapon == "breaks" and _is_sturdy(arm):
            again = tables.draw(play, table, who, after, tables.AGAIN)
            if again is None or again.weapon != "breaks":
                row = Critical("the weapon holds, but is dropped", weapon="dropped")
    if row and row.ranged and arm and arm.ranged:
        row = tables.row_for(play, table, row.ranged)
    swung = arm is not None and after == Step.ATTACK and use_of(arm.weapon) == "swung"
    if row and row.weapon == "flies" and row.otherwise and not swung:
        row = tables.row_for(play, table, row.otherwise)
    return row


def missed(
    play: Play, who: str, result: Result, arm: Arm | None = None, after: str = Step.ATTACK
) -> Critical | None:
    """The row that befell them, if the roll is a critical failure. With no `arm`, it is bare."""
    if result.outcome != "critical failure":
        return None
    table = UNARMED_MISS if _is_bare(play, who, arm) else MISS
    with unplaced(play):
        if (row := _row(play, who, arm, table, after)) is None:
            return None
        tables.announce(play, table, row)
        # Its wounds and checks are named apart from those of the blow that a parry let through.
        with play.part_of("fumble", ("blow", "fumble")):
            if not (arm and (backfires(row, arm) or is_dud(row, arm))):
                _to_weapon(play, who, arm, row)
                _to_body(play, who, arm, row)
            tables.befall(play, who, row, row.condition)
    return row


def _is_grenade(arm: Arm) -> bool:
    thrown = arm.weapon.thrown or "throwing" in words_of(arm.weapon.skill)
    return thrown and explosions.bursts(arm.damage)


def backfires(row: Critical, arm: Arm) -> bool:
    """Whether an explosive goes off at its user's feet."""
    dropped = _is_grenade(arm) and row.weapon in ("dropped", "flies")
    return dropped or (arm.ranged and explosions.bursts(arm.damage) and row.hurts == "weapon")


def is_dud(row: Critical, arm: Arm) -> bool:
    return _is_grenade(arm) and row.weapon == "breaks"


def defended(play: Play, who: str, result: Result, kind: str, weapon: str) -> None:
    """A Parry is rolled on the same tables as an attack."""
    if kind == "parry":
        arm = next((arm for arm in arms(play.profile(who)) if arm.name == weapon), None)
        missed(play, who, result, arm, Step.DEFENCE)
    elif kind == "block" and result.outcome == "critical failure" and tables.in_use(play, MISS):
        wounds.remark(play, f"Left to you: {play.name(who)}'s shield needs a Ready to block again")


def _to_weapon(play: Play, who: str, arm: Arm | None, row: Critical) -> None:
    if row.weapon == "kept":
        return
    if arm is None or wielding.item_for(play.state, who, arm.name) is None:
        wounds.remark(
            play, f"Not applied: {play.name(who)} has nothing in hand that it could befall"
        )
    elif arm.weapon.thrown:
        wounds.remark(play, f"Not applied: the {arm.name} has left {play.name(who)}'s hand")
    elif row.weapon == "unready":
        tables.lose_turn(play, who, Effect(UNREADY, "condition", weapon=arm.name))
    elif row.weapon == "breaks":
        wielding.shatter(play, who, arm.name)
    else:
        if row.weapon == "flies" and (yards := play.throw("flies", Dice(1), "yards that it flies")):
            play.say(f"{arm.name} lands {counted(yards, 'yard')} away")
        wielding.drop(play, who, arm.name)


def _limb(play: Play, who: str, kind: str) -> str:
    body = play.profile(who).body
    return body.find(kind) or body.find("leg") or TORSO


def _own_blow(play: Play, who: str, arm: Arm | None, row: Critical, limb: str) -> Blow | None:
    if row.hurts == "thrust":
        return Blow(Damage(play.profile(who).muscle()[0]), limb, knockback=False, by=who)
    if row.hurts != "weapon":
        return Blow(read_damage(row.hurts), limb, knockback=False, dr=0, by=who)
    if arm is None or arm.damage is None or arm.damage.type == CONTROL:
        wounds.remark(play, f"Not applied: {play.name(who)}'s weapon does no damage")
        return None
    high = (play.throw("limb", Dice(1), "hit location, 1-3 for an arm:") or 0) > 3
    limb = _limb(play, who, "leg" if high else "arm")
    return Blow(arm.damage, limb, knockback=False, by=who, weapon=arm.name)


def _to_body(play: Play, who: str, arm: Arm | None, row: Critical) -> None:
    kicks = arm is not None and "kick" in words_of(arm.name)
    limb, lasts = _limb(play, who, "leg" if kicks else "arm"), row.minutes * MINUTE
    if row.hurts and (blow := _own_blow(play, who, arm, row, limb)):
        wounds.strike(play, who, replace(blow, grazes=row.half))
    if row.useless and limb != TORSO:
        pools.cripple_for(play, who, limb, lasts)
    if row.strain:
        uses = LEGS if play.profile(who).body.kind(limb) == "leg" else ARMS
        play.log(EffectBegan(effect(f"torn {limb}", "modifier", {uses: row.strain}), who, lasts))
    if row.trips:
        checks.keep_feet(play, who, (_KICKING if kicks else 0, "kicking"))


def warn_if_unready(play: Play, who: str, weapon: str) -> None:
    if any(one.name == UNREADY and one.weapon == weapon for one in play[who].effects):
        wounds.remark(play, f"{play.name(who)}'s {weapon} is unready, and needs a turn of `ready`")
