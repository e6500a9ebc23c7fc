"""Pools, wounds, conditions, lasting modifiers and holds."""

from msgspec.structs import replace

from rules.log import event as e
from rules.log.folds.common import (
    Folds,
    involved,
    one,
)
from rules.log.state import Character, Hold, Lasting, State
from rules.names import key


def _losing(character: Character, pool: str, amount: int) -> dict[str, int]:
    lost = character.lost | {pool: character.lost.get(pool, 0) + amount}
    return {name: short for name, short in lost.items() if short > 0}


def _pool(state: State, event: e.PoolChanged) -> State:
    return involved(
        state, event.who, lost=_losing(one(state, event.who), event.pool, -event.amount)
    )


def _wounded(state: State, event: e.Wounded) -> State:
    character = one(state, event.who)
    own_turn = state.fight is not None and state.fight.turn == event.who

    def added(shock: int) -> int:
        return max(shock, min(event.most_shock, shock + event.shock))

    return involved(
        state,
        event.who,
        lost=_losing(character, "HP", event.injury),
        shock=added(character.shock),
        fresh_shock=added(character.fresh_shock) if own_turn else 0,
    )


def _shock_passed(state: State, event: e.ShockPassed) -> State:
    return involved(state, event.who, shock=0, fresh_shock=0)


def _condition(state: State, event: e.ConditionChanged) -> State:
    others = tuple(c for c in one(state, event.who).conditions if key(c) != key(event.condition))
    state = involved(
        state, event.who, conditions=(*others, event.condition) if event.on else others
    )
    if state.characters[event.who].down:
        state = replace(state, holds=tuple(h for h in state.holds if h.holder != event.who))
    return state


def _posture(state: State, event: e.PostureChanged) -> State:
    return involved(state, event.who, posture=event.posture)


def _modifier(state: State, event: e.ModifierSet) -> State:
    old = one(state, event.who).modifiers if event.who else state.scene
    new = tuple(lasting for lasting in old if key(lasting.label) != key(event.label))
    new += (Lasting(event.label, event.value, event.scope),) if event.value else ()
    return involved(state, event.who, modifiers=new) if event.who else replace(state, scene=new)


def _hold(state: State, event: e.HoldChanged) -> State:
    state = involved(involved(state, event.holder), event.victim)
    pair, old = (event.holder, event.victim), state.control(event.holder, event.victim)
    control = event.amount if event.outright else old + event.amount
    if event.most is not None:
        control = min(control, max(old, event.most))
    holder = state.characters[event.holder]
    if holder.down or holder.presence != "in":
        control = 0
    holds = {(hold.holder, hold.victim): hold for hold in state.holds}
    holds[pair] = Hold(*pair, control)
    return replace(state, holds=tuple(hold for hold in holds.values() if hold.control > 0))


FOLDS: Folds = {
    e.PoolChanged: _pool,
    e.Wounded: _wounded,
    e.ShockPassed: _shock_passed,
    e.ConditionChanged: _condition,
    e.PostureChanged: _posture,
    e.ModifierSet: _modifier,
    e.HoldChanged: _hold,
}
