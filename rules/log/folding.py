"""The small changes that the events' folds are made of."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from rules.errors import Refusal
from rules.log.state import Account, Character, LastAttack, State
from rules.log.tallies import following


class Contradiction(Refusal):
    """An event cannot follow from the state before it, as when a correction took its ground."""


def character_in(state: State, who: str) -> Character:
    if who not in state.characters:
        raise Contradiction(f"uses {who}, who is not there")
    return state.characters[who]


def changed(state: State, who: str, **changes: Any) -> State:
    old = character_in(state, who)
    character = replace(old, **changes)
    if "lost" in changes:
        character = following(old, character)
    return replace(state, characters=state.characters | {who: character})


def involved(state: State, who: str, **changes: Any) -> State:
    """As `changed`, but whatever an NPC does or suffers also brings them into play."""
    character = character_in(state, who)
    if not character.pc:
        if character.presence in ("off", "away"):
            changes["presence"] = "in"
        if not state.open and not character.prepared:
            changes["prepared"] = True
    return changed(state, who, **changes) if changes else state


def appeared(state: State, who: str, **changes: Any) -> State:
    """As `involved`, for what happens in front of the players."""
    character = character_in(state, who)
    if not character.seen and not character.pc:
        changes["seen"] = True
    return involved(state, who, **changes)


def everyone(state: State, change: Callable[[Character], Character]) -> State:
    return replace(state, characters={who: change(c) for who, c in state.characters.items()})


def paid(state: State, who: str, new: Account, **changes: Any) -> State:
    old = character_in(state, who).account
    if new.free != old.free or new.tied != old.tied:
        if new.free < 0 or any(points < 0 for points in new.tied.values()):
            raise Contradiction(f"spends points that {state.name(who)} would not have")
        state = replace(state, payments=state.payments + 1)
    return changed(state, who, account=new, **changes)


def disengaged(character: Character) -> Character:
    """The weapon in hand stays, but the next Guard 1 is someone else."""
    last = character.last_attack
    return replace(character, last_attack=LastAttack(last.weapon)) if last.target else character


def steadied(character: Character) -> Character:
    """Without whatever the turns of a fight, or its end, would have ended."""
    kept = tuple(x for x in character.effects if not (x.passing or x.kind in ("maneuver", "cover")))
    return character if len(kept) == len(character.effects) else replace(character, effects=kept)
