"""Clearing up after a fight: the holds, the spawned NPCs and the scene's modifiers."""

from collections.abc import Collection

from rules.errors import Refusal
from rules.fights import turns
from rules.fights.events import Dismissed, HoldsCleared
from rules.gear.describing import has_gear
from rules.gear.trading import has_loot
from rules.log.effects import EffectEnded
from rules.log.ground import CoverTaken, RangeSet
from rules.log.state import Character, State
from rules.play.play import Play


def spawned(state: State) -> list[Character]:
    return [one for one in state.characters.values() if one.origin == "spawned"]


def anything_left(state: State) -> bool:
    return bool(state.holds or state.scene or spawned(state))


def ground(state: State) -> list[str]:
    """What goes with the end of a fight, whatever else is kept: `cover`, `ranges`."""
    covered = any(one.of_kind("cover") for one in state.characters.values())
    kept = any(distance.kept is not None for distance in state.distances)
    return [what for what, there in (("cover", covered), ("ranges", kept)) if there]


def clear_up(play: Play, spared: Collection[str], holds: bool, scene: bool) -> None:
    """End the fight, if it is still on, and clear what is asked for."""
    if not (play.state.fight or anything_left(play.state) or ground(play.state)):
        raise Refusal("There is no fight, and nothing is left of one to clear.")
    if play.state.fight:
        turns.finish(play)
    for one in play.state.characters.values():
        if one.of_kind("cover"):
            play.log(CoverTaken(one.id))
    for distance in play.state.distances:
        play.log(RangeSet(*distance.pair))
    if holds and play.state.holds:
        play.log(HoldsCleared())
    for one in spawned(play.state):
        if one.id not in spared:
            if one.down and has_gear(play.state, one.id) and has_loot(play.state, one.id):
                play.say(f"{one.name} was not looted", one.id)
            play.log(Dismissed(one.id))
    for effect in play.state.scene if scene else ():
        play.log(EffectEnded(effect.name, effect.kind))
