"""Hashes, awards and purchases, and other changes to a build."""

from msgspec.structs import replace

from rules.amounts import ZERO
from rules.log import account
from rules.log import event as e
from rules.log.folds.common import (
    Folds,
    changed,
    involved,
    one,
    paid,
)
from rules.log.state import State


def _per_point(state: State) -> int:
    return state.setup.settings.hashes_per_point if state.setup else 3


def _rolled(state: State, event: e.Rolled) -> State:
    character = one(state, event.who)
    if event.against:
        state = involved(state, event.against)
    if event.hash:
        name = event.hash_name or event.trait
        hashed = account.hashed(character.account, event.hash, name, 1, _per_point(state))
        return paid(state, event.who, hashed)
    # A secret roll must not put its NPC on a roster that players may see.
    return state if character.presence == "in" or event.secret else involved(state, event.who)


def _hashes(state: State, event: e.HashesChanged) -> State:
    old = one(state, event.who).account
    new = account.hashed(old, event.hash, event.hash_name, event.amount, _per_point(state))
    return paid(state, event.who, new)


def _awarded(state: State, event: e.Awarded) -> State:
    new = account.awarded(one(state, event.who).account, event.points, event.to, event.to_name)
    if event.disad:
        new = replace(new, disad=new.disad + event.points)
    return paid(state, event.who, new)


def _bought(state: State, event: e.Bought) -> State:
    character = one(state, event.who)
    new = account.spent(character.account, event.gain.id, event.cost)
    return paid(state, event.who, new, build=character.build.gaining(event.gain, event.cost))


def _changed(state: State, event: e.Changed) -> State:
    character = one(state, event.who)
    build = character.build.patched(event.patch, event.cost)
    build = replace(build, imported=event.imported) if event.imported else build
    return changed(state, event.who, build=build)


def _marked(state: State, event: e.Marked) -> State:
    marks, mark = one(state, event.who).marks, f"{event.until}:{event.mark}"
    return involved(state, event.who, marks=marks | {mark: marks.get(mark, ZERO) + event.amount})


FOLDS: Folds = {
    e.Rolled: _rolled,
    e.HashesChanged: _hashes,
    e.Awarded: _awarded,
    e.Bought: _bought,
    e.Changed: _changed,
    e.Marked: _marked,
}
