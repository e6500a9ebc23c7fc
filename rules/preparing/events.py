"""Encounters. What their lines do is logged by the events of those lines."""

from msgspec.structs import replace

from rules.book.library import Copy
from rules.log.event import Event
from rules.log.folding import involved
from rules.log.state import State
from rules.play.shelf import Encounter


class EncounterBegan(Event, frozen=True, tag="encounter"):
    """It holds a copy, by which a fix runs the lines as they were."""

    encounter: Encounter

    AUDIENCE = "gm"
    MANY_LINES = True


class LibraryRead(Event, frozen=True, tag="library read"):
    """What an encounter's lines found in the library, by which a fix finds it again."""

    rows: tuple[Copy, ...]

    AUDIENCE = "gm"


class EncounterSaved(Event, frozen=True, tag="encounter saved"):
    """The file is written as this is committed, and stays if it is undone."""

    encounter: Encounter

    AUDIENCE = "gm"


class Entered(Event, frozen=True, tag="entered"):
    """An NPC is in play, with nothing left of what had befallen them."""

    who: str

    AUDIENCE = "gm"

    def fold(self, state: State) -> State:
        state = involved(
            state, self.who, presence="in", lost={}, posture="standing", effects=(), tallies={}
        )
        holds = tuple(hold for hold in state.holds if self.who not in (hold.holder, hold.victim))
        return replace(state, holds=holds)
