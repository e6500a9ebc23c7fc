"""Sessions, days and notes."""

from decimal import Decimal

from msgspec.structs import replace

from rules.amounts import ZERO
from rules.log.account import awarded
from rules.log.clock import lapsed_marks, new_day, until_morning
from rules.log.event import Event, Serial
from rules.log.folding import Contradiction, character_in, disengaged, everyone, paid, steadied
from rules.log.spells import orphaned
from rules.log.state import Character, State


class Started(Event, frozen=True, tag="started"):
    session: Serial
    title: str = ""
    # A campaign's first entry opens a session, whatever it is.
    unannounced: bool = False
    # In format 1, NPCs who had been made ready since the last session left with the rest.
    sweeps: bool = False

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        """A new night clears the stage."""
        if self.session == state.session:
            if self.unannounced:
                return state
            if not (state.unannounced and state.open):
                # An undone `start` has come back, and the session was begun again meanwhile.
                raise Contradiction(f"starts session {self.session} a second time")
            return replace(state, title=self.title, unannounced=False)
        state = everyone(state, _unprepared) if self.sweeps else state
        leaving, characters = state.leaving, {}
        for who, character in state.characters.items():
            character = _unprepared(character if state.fight else disengaged(character))
            if character.pc:
                characters[who] = replace(character, account=replace(character.account, disad=ZERO))
            elif who not in leaving:
                characters[who] = character
            elif character.origin != "spawned":
                presence = "off" if character.presence == "in" else character.presence
                characters[who] = replace(character, presence=presence, seen=False)
        state = replace(state, session=self.session, title=self.title, characters=characters)
        return replace(orphaned(state), open=True, unannounced=self.unannounced)


def _unprepared(character: Character) -> Character:
    return replace(character, prepared=False) if character.prepared else character


class Titled(Event, frozen=True, tag="titled"):
    title: str

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        return replace(state, title=self.title)


class Ended(Event, frozen=True, tag="ended"):
    paid: tuple[str, ...]
    points: Decimal

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        if not state.open:
            raise Contradiction("ends a session that is not open")
        for who in self.paid:
            character = character_in(state, who)
            account = awarded(character.account, self.points)
            state = paid(state, who, account, marks=lapsed_marks(character, "award"))
        state = replace(state, open=False)
        return state if state.fight else replace(everyone(state, steadied), distances=())

    def uncovers(self, who: str, what: str) -> bool:
        return True

    def in_ledger(self, after: State) -> tuple[str, str, str]:
        return "session", "", f"session {after.session}"


class DayBegan(Event, frozen=True, tag="day"):
    # Format 1 logged no time with it, so there it moves the clock itself.
    moves: bool = False

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        if self.moves:
            state = replace(state, clock=state.clock + until_morning(state))
        return new_day(state)


class Noted(Event, frozen=True, tag="noted"):
    text: str

    AUDIENCE = "table"
