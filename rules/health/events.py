"""Pools, wounds, conditions and posture."""

from msgspec.structs import replace

from rules.book.conditions import SHAKEN, SHOCK
from rules.limits import Count, Total
from rules.log.effects import begun, ended
from rules.log.event import Event, Sight
from rules.log.folding import appeared, character_in, involved
from rules.log.maneuvers import dropped
from rules.log.state import Character, State
from rules.log.tallies import SCARRED, tallied
from rules.sheet.effect import Effect, Until, effect
from rules.tables import PostureName


def _losing(character: Character, pool: str, amount: int) -> dict[str, int]:
    lost = character.lost | {pool: character.lost.get(pool, 0) + amount}
    return {name: short for name, short in lost.items() if short > 0}


class PoolChanged(Event, frozen=True, tag="pool"):
    """`amount` is what was given. The fold stops it at the pool's maximum."""

    who: str
    pool: str
    amount: Total
    reason: str = ""

    AUDIENCE = "party"

    def fold(self, state: State) -> State:
        lost = _losing(character_in(state, self.who), self.pool, -self.amount)
        return involved(state, self.who, lost=lost)


class WoundSeen(Event, frozen=True):
    """A wound as players see an NPC's."""

    LOGGED = False

    who: str
    hurt: bool


class Wounded(Event, frozen=True, tag="wounded"):
    who: str
    injury: Total
    part: str
    working: str
    shock: Count = 0
    most_shock: Count = 4
    major: bool = False
    # The damage type, which format 1 did not log.
    type: str = ""
    # Whether it is of the kind that their Regeneration does not heal.
    scarring: bool = False

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        character = character_in(state, self.who)
        had = {one.until: -one.value for one in character.of_kind("shock")}
        effects = [one for one in character.effects if one.kind != "shock"]
        # Shock taken during their own turn outlasts that turn. The whole of it comes last.
        spans: list[Until] = ["next turn end"] if state.turn == self.who else []
        for until in (*spans, "turn end"):
            old = had.get(until, 0)
            if shock := max(old, min(self.most_shock, old + self.shock)):
                effects.append(effect(SHOCK, "shock", {SHAKEN: -shock}, until))
        lost = _losing(character, "HP", self.injury)
        scarred = character.tallies.get(SCARRED, 0) + (self.injury if self.scarring else 0)
        tallies = tallied(character, {SCARRED: scarred})
        return appeared(state, self.who, lost=lost, effects=tuple(effects), tallies=tallies)

    def shown(self, sight: Sight) -> Event:
        if sight.knows(self.who):
            return replace(self, working="")
        return WoundSeen(self.who, self.injury > 0)


class ConditionChanged(Event, frozen=True, tag="condition"):
    who: str
    condition: str
    on: bool

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        if not self.on:
            return ended(state, self.who, self.condition, "condition")
        state = begun(state, self.who, Effect(self.condition, "condition"))
        if state.characters[self.who].down or state.characters[self.who].stunned:
            state = dropped(state, self.who)
        if state.characters[self.who].down:
            state = replace(state, holds=tuple(h for h in state.holds if h.holder != self.who))
        return state


class PostureChanged(Event, frozen=True, tag="posture"):
    who: str
    posture: PostureName

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        return involved(state, self.who, posture=self.posture)


class Exploded(Event, frozen=True, tag="exploded"):
    """`caught` is how many were within its reach."""

    damage: str = ""
    caught: Count = 0

    AUDIENCE = "table"

    def shown(self, sight: Sight) -> Event:
        return replace(self, damage="", caught=1)


class Caught(Event, frozen=True, tag="caught"):
    """How far someone was from an explosion, and how many of its fragments hit them."""

    who: str
    yards: Total
    fragments: Count = 0
    reached: bool = True

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        character_in(state, self.who)
        return state


class Placed(Event, frozen=True, tag="placed"):
    """The GM's answer to who was near an explosion. It stands in a fix that lands it the same."""

    step: str
    landing: str
    words: str

    AUDIENCE = "gm"


class Scattered(Event, frozen=True, tag="scattered"):
    """Where an explosive that missed came down, as `3 yards long`."""

    landing: str

    AUDIENCE = "table"
