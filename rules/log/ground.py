"""The ground of a fight: how far apart people are, and who is behind cover."""

from msgspec.structs import replace

from rules.book.conditions import COVER, COVER_DR, SHOT_AT
from rules.limits import Count, Total
from rules.log.effects import begun, ended
from rules.log.event import Event, Sight
from rules.log.folding import changed, character_in
from rules.log.state import Distance, State
from rules.names import key
from rules.sheet.effect import effect


def with_distance(state: State, new: Distance) -> State:
    others = tuple(old for old in state.distances if old.pair != new.pair)
    known = new.kept is not None or new.typed is not None
    return replace(state, distances=(*others, new) if known else others)


def apart_from(state: State, who: str) -> State:
    """With nothing left that refers to someone who has gone, for their id may be used again."""
    for one in state.characters.values():
        if any(x.against == who and x.kind == "maneuver" for x in one.effects):
            effects = tuple(x for x in one.effects if x.against != who or x.kind != "maneuver")
            state = changed(state, one.id, effects=effects)
    return replace(state, distances=tuple(x for x in state.distances if who not in x.pair))


class RangeSet(Event, frozen=True, tag="range"):
    """It holds both ways. With no `yards`, it is forgotten."""

    who: str
    against: str
    yards: Total | None = None

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        # The same attack again is made at the new range.
        for who, foe in ((self.who, self.against), (self.against, self.who)):
            if (last := character_in(state, who).last_attack).target == foe:
                state = changed(state, who, last_attack=replace(last, yards=None))
        return with_distance(
            state, replace(state.distance(self.who, self.against), kept=self.yards, typed=None)
        )


class CoverTaken(Event, frozen=True, tag="cover"):
    """With neither a penalty nor DR, they are in the open."""

    who: str
    penalty: Total = 0
    dr: Count = 0

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        # The same attack again meets the new cover, and not what was typed for the old.
        for one in state.characters.values():
            if (last := one.last_attack).target == self.who:
                typed = tuple(x for x in last.modifiers if key(x.label) != COVER)
                state = changed(state, one.id, last_attack=replace(last, modifiers=typed))
        if not (self.penalty or self.dr):
            return ended(state, self.who, COVER, "cover")
        alters = {SHOT_AT: self.penalty, COVER_DR: self.dr}
        return begun(state, self.who, effect(COVER, "cover", alters))

    def shown(self, sight: Sight) -> Event | None:
        if sight.knows(self.who):
            return self
        return CoverTaken(self.who, self.penalty) if sight.sees(self.who) else None
