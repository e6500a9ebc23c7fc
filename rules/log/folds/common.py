"""The small changes that every topic's folds are made of."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from rules.errors import Refusal
from rules.log.state import Account, Character, State

# For each kind of event, the function that takes a state and such an event to the next state.
Folds = dict[type, Callable[[State, Any], State]]


class Contradiction(Refusal):
    """An event cannot follow from the state before it, as when a correction took its ground."""


def one(state: State, who: str) -> Character:
    if who not in state.characters:
        raise Contradiction(f"uses {who}, who is not there")
    return state.characters[who]


def changed(state: State, who: str, **changes: Any) -> State:
    character = replace(one(state, who), **changes)
    return replace(state, characters=state.characters | {who: character})


def involved(state: State, who: str, **changes: Any) -> State:
    """As `changed`, but whatever an NPC does or suffers also brings them into play."""
    character = one(state, who)
    if character.presence in ("off", "away") and not character.pc:
        changes["presence"] = "in"
    return changed(state, who, **changes) if changes else state


def everyone(state: State, change: Callable[[Character], Character]) -> State:
    return replace(state, characters={who: change(c) for who, c in state.characters.items()})


def paid(state: State, who: str, new: Account, **changes: Any) -> State:
    old = one(state, who).account
    if new.free != old.free or new.tied != old.tied:
        if new.free < 0 or any(points < 0 for points in new.tied.values()):
            raise Contradiction(f"spends points that {state.name(who)} would not have")
        state = replace(state, payments=state.payments + 1)
    return changed(state, who, account=new, **changes)


def disengaged(character: Character) -> Character:
    """The weapon in hand stays, but the next Guard 1 is someone else."""
    return replace(character, usual=(character.usual[0], "")) if character.usual[1] else character


def steadied(character: Character) -> Character:
    shaken = character.shock or character.stances
    return replace(character, shock=0, fresh_shock=0, stances=()) if shaken else character
