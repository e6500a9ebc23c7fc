"""Calls for a roll, in words."""

from rules.errors import Refusal
from rules.log.state import Call, State
from rules.play.abilities import ability_for
from rules.play.defences import DEFENCES
from rules.seats.events import Called, CallEnded, RolledUnseen
from rules.telling.narrator import Narrator, tells


def _trait(state: State, who: str, trait: str) -> str:
    if trait in DEFENCES or who not in state.characters:
        return trait.title()
    try:
        return ability_for(state, who, trait, "").name or trait
    except Refusal:
        return trait


def roll_named(state: State, call: Call) -> str:
    """`Stealth -2 dark, in secret`"""
    parts = [_trait(state, call.who, call.trait), *map(str, call.modifiers)]
    parts += [f"on {call.base}"] if call.base else []
    return " ".join(parts) + (", in secret" if call.secret else "")


def called_for(state: State, call: Call) -> str:
    return f"{state.name(call.who)}: {roll_named(state, call)}"


@tells(Called)
def _called(told: Narrator, event: Called) -> None:
    told.state_of(event.call.who, f"is asked for {roll_named(told.state, event.call)}")


@tells(CallEnded)
def _ended(told: Narrator, event: CallEnded) -> None:
    if event.withdrawn:
        told.state_of(event.who, f"is not to roll {_trait(told.state, event.who, event.trait)}")


@tells(RolledUnseen)
def _unseen(told: Narrator, event: RolledUnseen) -> None:
    told.state_of(event.who, f"rolls {_trait(told.state, event.who, event.trait)} in secret")
