"""Counting shots as they are fired."""

from rules.amounts import counted
from rules.character.weapons import Arm
from rules.errors import Refusal
from rules.gear import owning
from rules.gear.events import Fired, GearPlaced, GearUsed
from rules.gear.owning import Magazine, typed_item
from rules.gear.wielding import item_for
from rules.language.phrases import typed_name
from rules.log.effects import EffectEnded
from rules.log.state import State
from rules.names import key
from rules.play.play import Play
from rules.sheet.kit import on_them

RELOADING = "reloading"


def loaded(state: State, who: str, weapon: str) -> int | None:
    """None where shots are not counted."""
    magazine = owning.magazines(state, who).get(key(weapon))
    return magazine.loaded if magazine else None


def spare(state: State, who: str, magazine: Magazine) -> int | None:
    """The rounds that they have on them. None where reloading is free."""
    if not magazine.weapon.ammo:
        return None
    items = owning.items(state, who)
    ammo = items.get(key(magazine.weapon.ammo))
    return ammo.ready if ammo and on_them(items, ammo) else 0


def require(play: Play, who: str, arm: Arm, shots: int = 1) -> Magazine | None:
    """Refuse to fire more than is loaded. None where shots are not counted."""
    magazine = owning.magazines(play.state, who).get(key(arm.name)) if arm.weapon.shots else None
    if magazine and shots > magazine.loaded:
        has = f"has {counted(magazine.loaded, 'shot')} left" if magazine.loaded else "is empty"
        line = f"reload {typed_name(who)} {typed_item(arm.name)}"
        raise Refusal(f"{play.name(who)}'s {arm.name} {has}. `{line}` tops it up.")
    return magazine


def fire(play: Play, who: str, arm: Arm, shots: int = 1) -> None:
    """Use up an attack's shots, or what it throws. Too many are refused."""
    if arm.weapon.thrown:
        _throw(play, who, arm, shots)
    elif shots and (magazine := require(play, who, arm, shots)):
        if any(x.name == RELOADING and x.weapon == magazine.id for x in play[who].effects):
            play.say(f"{play.name(who)} had not finished reloading", who)
            play.log(EffectEnded(RELOADING, "condition", who))
        play.log(Fired(who, arm.name, shots))


def _throw(play: Play, who: str, arm: Arm, shots: int) -> None:
    """What explodes is gone. Anything else lies where it fell, until `carry` takes it up."""
    items, ammo = owning.items(play.state, who), arm.weapon.ammo
    item = items.get(key(ammo)) if ammo else item_for(play.state, who, arm.name)
    if item is None and not ammo:
        return
    if item is None or item.ready < shots or not on_them(items, item):
        raise Refusal(f"{play.name(who)} has too few of {ammo or arm.name} at hand to throw.")
    if arm.damage and "ex" in str(arm.damage).split():
        play.log(GearUsed(who, item.name, shots))
        return
    for _ in range(shots):
        play.log(GearPlaced(who, item.name, "thrown"))
