"""The events by which effects begin and end, and how turns wear them away."""

from collections.abc import Iterable

from msgspec.structs import replace

from rules.book.conditions import ACTED
from rules.limits import Seconds, Total
from rules.log.clock import expired
from rules.log.event import Event, Sight
from rules.log.folding import changed, character_in, involved
from rules.log.state import State
from rules.log.tallies import tallied
from rules.names import key
from rules.sheet.effect import Effect, Kind


def _bearers(state: State, who: str) -> tuple[Effect, ...]:
    return character_in(state, who).effects if who else state.scene


def _with(state: State, who: str, effects: Iterable[Effect]) -> State:
    if who:
        return involved(state, who, effects=tuple(effects))
    return replace(state, scene=tuple(effects))


def ended(state: State, who: str, name: str, kind: Kind) -> State:
    """With no `name`, every effect of that kind ends."""
    old = _bearers(state, who)
    return _with(
        state, who, (x for x in old if x.kind != kind or key(name) not in ("", key(x.name)))
    )


def begun(state: State, who: str, new: Effect, lasts: int = 0) -> State:
    """It replaces one of its name, but for a stance: each Parry in a turn counts."""
    if new.kind == "stance" and state.fight is None:
        return state
    if new.kind == "condition":
        same = (x for x in _bearers(state, who) if (x.kind, x.name) == (new.kind, new.name))
        new = replace(new, since=next((x.since for x in same), state.clock))
    if lasts:
        new = replace(new, ends=state.clock + lasts, turn_of=state.turn)
        state = replace(state, timing=True)
    state = state if new.kind == "stance" else ended(state, who, new.name, new.kind)
    return _with(state, who, (*_bearers(state, who), new))


def _ticked(state: State, last: str, now: str) -> State:
    """A second passes whenever the order comes round."""
    if state.fight is None:
        return state
    order = [fighter.who for fighter in state.fight.fighters]
    if last in order and now in order and order.index(now) <= order.index(last):
        state = replace(state, clock=state.clock + 1)
    if not state.timing or state.fight is None:
        return state
    return replace(expired(replace(state, fight=replace(state.fight, turn=now))), fight=state.fight)


def _is_acted(one: Effect) -> bool:
    return one.name == ACTED and one.kind == "stance"


def round_passed(state: State) -> State:
    """One who acted early, and was down when their turn came, owes nothing in the next round."""
    for who, character in state.characters.items():
        if character.effects and any(map(_is_acted, character.effects)):
            state = ended(state, who, ACTED, "stance")
    return state


def turn_passed(state: State, last: str, now: str) -> State:
    """`last`'s turn has ended, and `now`'s begins."""
    state = _ticked(state, last, now)
    if last in state.characters and (effects := state.characters[last].effects):
        kept = (x for x in effects if x.until != "turn end")
        aged = (replace(x, until="turn end") if x.until == "next turn end" else x for x in kept)
        state = changed(state, last, effects=tuple(aged))
    if effects := character_in(state, now).effects:
        # For one who acted early the turn began then, so an All-Out Attack made since lasts on.
        began = next((n for n, x in enumerate(effects) if _is_acted(x)), len(effects))
        kept = (x for n, x in enumerate(effects) if x.until != "turn" or n > began)
        state = changed(state, now, effects=tuple(kept))
    return state


class EffectBegan(Event, frozen=True, tag="effect"):
    """On the whole scene when `who` is empty."""

    effect: Effect
    who: str = ""
    # With 0, time does not end it.
    lasts: Seconds = 0
    # Whether the GM gave that duration, and so keeps time.
    keeps: bool = False

    AUDIENCE = "party"

    def fold(self, state: State) -> State:
        state = begun(state, self.who, self.effect, self.lasts)
        if not self.keeps or self.secret:
            return state
        # The clock appears in every header, so only what the players can see may start it.
        bearer = state.characters.get(self.who)
        return replace(state, timed=True) if not bearer or bearer.pc or bearer.seen else state

    def shown(self, sight: Sight) -> Event | None:
        # Anyone can see how a fighter stands.
        plain = self.effect.kind == "stance" and sight.sees(self.who)
        return self if plain else super().shown(sight)


class EffectEnded(Event, frozen=True, tag="effect ended"):
    """With no `name`, all the effects of that sort."""

    name: str = ""
    sort: Kind = "modifier"
    who: str = ""

    AUDIENCE = "party"

    def fold(self, state: State) -> State:
        return ended(state, self.who, self.name, self.sort)

    def shown(self, sight: Sight) -> Event | None:
        plain = self.sort == "condition" and sight.sees(self.who)
        return self if plain else super().shown(sight)


class Tallied(Event, frozen=True, tag="tallied"):
    """Someone's counts for healing, fatigue or sleep were set, or with `adds` were added to."""

    who: str
    counts: dict[str, Total]
    adds: bool = False

    AUDIENCE = "gm"

    def fold(self, state: State) -> State:
        character = character_in(state, self.who)
        had = character.tallies if self.adds else {}
        counts = {name: had.get(name, 0) + count for name, count in self.counts.items()}
        return changed(state, self.who, tallies=tallied(character, counts))
