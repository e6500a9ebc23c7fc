"""Who is in play, and the turns of a fight."""

from msgspec.structs import replace

from rules.log import event as e
from rules.log.folds.common import (
    Contradiction,
    Folds,
    changed,
    disengaged,
    everyone,
    involved,
    one,
    steadied,
)
from rules.log.state import Character, Fight, Fighter, State
from rules.sheet.build import Build


def _spawned(state: State, event: e.Spawned) -> State:
    if state.setup is None or event.who in state.characters:
        raise Contradiction(f"spawns {event.sheet.name}, who cannot be there twice")
    character = Character(event.who, Build(event.sheet), "in", origin="spawned")
    return replace(state, characters=state.characters | {event.who: character})


def _kept(state: State, event: e.Kept) -> State:
    build = one(state, event.who).build
    build = replace(build, joined=replace(build.joined, name=event.name))
    return involved(state, event.who, build=build, origin="kept")


def _presence(state: State, event: e.PresenceChanged) -> State:
    state = changed(state, event.who, presence=event.presence)
    if event.presence == "in":
        return state
    holds = tuple(hold for hold in state.holds if event.who not in (hold.holder, hold.victim))
    return replace(state, holds=holds)


def _fight(state: State) -> Fight:
    if state.fight is None:
        raise Contradiction("belongs to a fight that did not begin")
    return state.fight


def _fight_began(state: State, event: e.FightBegan) -> State:
    return replace(state, fight=Fight())


def _fight_ended(state: State, event: e.FightEnded) -> State:
    _fight(state)
    return replace(everyone(state, lambda c: steadied(disengaged(c))), fight=None)


def _joined(state: State, event: e.Joined) -> State:
    if state.fight is None:
        return state  # joining is a side effect of an entry that stands without the fight
    fighters = [fighter for fighter in state.fight.fighters if fighter.who != event.who]
    fighters.append(Fighter(event.who, event.speed, event.dx, event.tiebreak))
    fighters.sort(key=lambda fighter: (-fighter.speed, -fighter.dx, -fighter.tiebreak, fighter.who))
    return replace(involved(state, event.who), fight=replace(state.fight, fighters=tuple(fighters)))


def _turn(state: State, event: e.TurnBegan) -> State:
    fight = _fight(state)
    if (last := state.characters.get(fight.turn)) and last.shock:
        state = changed(state, last.id, shock=last.fresh_shock, fresh_shock=0)
    if one(state, event.who).stances:
        state = involved(state, event.who, stances=())
    return replace(state, fight=replace(fight, round=event.round, turn=event.who))


def _attacked(state: State, event: e.Attacked) -> State:
    return involved(involved(state, event.target), event.who, usual=(event.weapon, event.target))


def _committed(state: State, event: e.Committed) -> State:
    stances = one(state, event.who).stances
    return involved(state, event.who, stances=(*stances, event.stance)) if state.fight else state


FOLDS: Folds = {
    e.Spawned: _spawned,
    e.Kept: _kept,
    e.PresenceChanged: _presence,
    e.FightBegan: _fight_began,
    e.FightEnded: _fight_ended,
    e.Joined: _joined,
    e.TurnBegan: _turn,
    e.Attacked: _attacked,
    e.Committed: _committed,
}
