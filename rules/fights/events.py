"""Who is in play, and the turns of a fight."""

from decimal import Decimal
from typing import Literal

from msgspec.structs import replace

from rules.amounts import ZERO
from rules.limits import Count, Total
from rules.log.effects import round_passed, turn_passed
from rules.log.event import Event, Serial, Sight
from rules.log.folding import (
    Contradiction,
    appeared,
    changed,
    character_in,
    disengaged,
    everyone,
    involved,
    steadied,
)
from rules.log.ground import apart_from, with_distance
from rules.log.spells import orphaned
from rules.log.state import Character, Fight, Fighter, LastAttack, State
from rules.sheet.build import Build
from rules.sheet.sheet import Sheet

Presence = Literal["in", "away", "retired"]


def _fight(state: State) -> Fight:
    if state.fight is None:
        raise Contradiction("belongs to a fight that did not begin")
    return state.fight


class Spawned(Event, frozen=True, tag="spawned"):
    ALTERS_SHEET = True
    who: str
    sheet: Sheet
    # The character whose sheet was copied.
    source: str = ""

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        if state.setup is None or self.who in state.characters:
            raise Contradiction(f"spawns {self.sheet.name}, who cannot be there twice")
        character = Character(self.who, Build(self.sheet), "in", origin="spawned")
        return appeared(
            replace(state, characters=state.characters | {self.who: character}), self.who
        )

    def shown(self, sight: Sight) -> Event:
        return Spawned(self.who, Sheet(self.sheet.name, "npc"))


class Kept(Event, frozen=True, tag="kept"):
    who: str
    name: str

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        build = character_in(state, self.who).build
        build = replace(build, joined=replace(build.joined, name=self.name))
        return involved(state, self.who, build=build, origin="kept")


class PresenceChanged(Event, frozen=True, tag="presence"):
    who: str
    presence: Presence

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        if self.presence == "in":
            return appeared(state, self.who, presence="in")
        state = changed(state, self.who, presence=self.presence, seen=False)
        holds = tuple(hold for hold in state.holds if self.who not in (hold.holder, hold.victim))
        return replace(state, holds=holds)


class FightBegan(Event, frozen=True, tag="fight"):
    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        return replace(state, fight=Fight())


class FightEnded(Event, frozen=True, tag="peace"):
    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        _fight(state)
        state = everyone(state, lambda c: steadied(disengaged(c)))
        return replace(state, fight=None, distances=())


class Joined(Event, frozen=True, tag="joined"):
    """A place in the turn order, fixed for the fight."""

    who: str
    speed: Decimal
    dx: Total
    tiebreak: Count

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        if state.fight is None:
            return state  # joining is a side effect of an entry that stands without the fight
        order = [fighter for fighter in state.fight.fighters if fighter.who != self.who]
        order.append(Fighter(self.who, self.speed, self.dx, self.tiebreak))
        order.sort(
            key=lambda fighter: (-fighter.speed, -fighter.dx, -fighter.tiebreak, fighter.who)
        )
        return replace(appeared(state, self.who), fight=replace(state.fight, fighters=tuple(order)))

    def shown(self, sight: Sight) -> Event:
        return Joined(self.who, ZERO, 0, 0)


class TurnBegan(Event, frozen=True, tag="turn"):
    who: str
    round: Serial

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        fight = _fight(state)
        if self.round != fight.round:
            state = round_passed(state)
        state = turn_passed(state, fight.turn, self.who)
        return replace(state, fight=replace(fight, round=self.round, turn=self.who))


class Attacked(Event, frozen=True, tag="attacked"):
    who: str
    target: str
    weapon: str
    how: LastAttack | None = None

    @property
    def people(self) -> tuple[str, ...]:
        return self.who, self.target

    AUDIENCE = "gm"

    def fold(self, state: State) -> State:
        last = replace(self.how or LastAttack(), weapon=self.weapon, target=self.target)
        if last.yards is not None:
            distance = state.distance(self.who, self.target)
            if distance.latest != last.yards:
                state = with_distance(state, replace(distance, typed=last.yards))
        return appeared(appeared(state, self.target), self.who, last_attack=last)


class Dismissed(Event, frozen=True, tag="dismissed"):
    """A spawned NPC leaves for good, and their number is free for the next."""

    who: str

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        state = apart_from(PresenceChanged(self.who, "away").fold(state), self.who)
        characters = {who: c for who, c in state.characters.items() if who != self.who}
        if fight := state.fight:
            fight = replace(fight, fighters=tuple(x for x in fight.fighters if x.who != self.who))
        timers = tuple(x for x in state.timers if not (x.dose and x.dose.who == self.who))
        return orphaned(replace(state, characters=characters, fight=fight, timers=timers))


class HoldsCleared(Event, frozen=True, tag="holds cleared"):
    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        return replace(state, holds=())


class CriticalRead(Event, frozen=True, tag="critical"):
    """The row of a critical table that came up. What it does is in the events that follow."""

    table: str
    text: str

    AUDIENCE = "table"
