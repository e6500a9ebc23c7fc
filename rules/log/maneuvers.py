"""Maneuvers that carry over to a later turn. Someone has one at a time, as an effect."""

from decimal import Decimal

from msgspec.structs import replace

from rules.book.conditions import AIM, EVALUATE, FEINT, FOE_DEFENCES, MELEE, WAIT
from rules.limits import Total
from rules.log.event import Event, Sight
from rules.log.folding import appeared, changed, character_in, involved
from rules.log.state import State
from rules.sheet.effect import Effect, Until

MOST_EVALUATED = 3


def dropped(state: State, who: str, name: str = "") -> State:
    """Without their maneuver, or only if it has that name."""
    effects = character_in(state, who).effects
    kept = tuple(x for x in effects if x.kind != "maneuver" or name not in ("", x.name))
    return state if len(kept) == len(effects) else changed(state, who, effects=kept)


class ManeuverTaken(Event, frozen=True, tag="maneuver"):
    """One turn of it. `note` is a Wait's trigger, what is being readied, or `braced`."""

    who: str
    name: str
    against: str = ""
    weapon: str = ""
    note: str = ""
    # What a feint takes off the foe's defence.
    penalty: Total = 0

    AUDIENCE = "table"

    def _goes_on(self, old: Effect) -> bool:
        same = (old.name, old.against, old.weapon) == (self.name, self.against, self.weapon)
        return same and (self.name == AIM or self.note.casefold() in ("", old.note.casefold()))

    def _until(self, state: State) -> Until:
        if self.name == AIM:
            return "cleared"
        if self.name == WAIT:
            return "turn"
        return "next turn end" if state.turn == self.who else "turn end"

    def fold(self, state: State) -> State:
        had = character_in(state, self.who).of_kind("maneuver")
        old = next(filter(self._goes_on, had), Effect(""))
        turns, alters = old.turns + 1, {}
        if self.name == EVALUATE:
            alters = {MELEE: Decimal(min(MOST_EVALUATED, turns))}
        elif self.name == FEINT:
            alters = {FOE_DEFENCES: Decimal(self.penalty)}
        new = Effect(self.name, "maneuver", alters, self.against, self._until(state), self.weapon)
        new = replace(new, turns=turns, note=self.note or old.note)
        state = dropped(appeared(state, self.against) if self.against else state, self.who)
        # A hidden sniper stays hidden while he aims.
        return involved(state, self.who, effects=(*state.characters[self.who].effects, new))

    def shown(self, sight: Sight) -> Event | None:
        if sight.knows(self.who):
            return self
        return ManeuverTaken(self.who, self.name, self.against) if sight.sees(self.who) else None


class ManeuverEnded(Event, frozen=True, tag="maneuver ended"):
    """It was used, or else it was lost, and `why` says to what."""

    who: str
    name: str
    why: str = ""

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        return dropped(state, self.who, self.name)
