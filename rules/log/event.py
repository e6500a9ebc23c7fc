"""What every event is: a fact in the past tense, with its fold and its audience.

Replay never rolls or judges again. Each subject's folder holds its own events.
"""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from rules.log.state import Character, State

FORMAT = 2

Serial = Annotated[int, Meta(ge=0, le=10**7)]
# Who may know of an event that is not secret. For `party`, it must be about a PC or about no one;
# for `table`, it may also be about any NPC whom the players can see.
Audience = Literal["gm", "party", "table"]


class Ref(NamedTuple):
    """Where an entry is: `3.41` is entry 41 of session 3."""

    session: int
    entry: int

    def __str__(self) -> str:
        return f"{self.session}.{self.entry}"


class Sight(Struct, frozen=True):
    """The table on each side of an event, by which to tell what the players see of it."""

    before: State
    after: State

    def _either(self, who: str) -> list[Character]:
        return [s.characters[who] for s in (self.before, self.after) if who in s.characters]

    def sees(self, who: str) -> bool:
        return not who or any(one.pc or one.seen for one in self._either(who))

    def knows(self, who: str) -> bool:
        """Whether someone's numbers are open to the players."""
        return not who or any(one.pc for one in self._either(who))


class Event(
    Struct,
    frozen=True,
    kw_only=True,
    omit_defaults=True,
    forbid_unknown_fields=True,
    tag_field="kind",
    gc=False,
):
    """`entry` is 0 for an event outside any entry. An entry's first event holds its stamp."""

    secret: bool = False
    entry: Serial = 0
    at: datetime | None = None
    by: str = ""
    line: str = ""
    # The command that the line was resolved to, if it can roll, and the exchange that it ended.
    meant: dict[str, Any] | None = None
    exchange: str = ""

    # What declares nothing is hidden.
    AUDIENCE: ClassVar[Audience] = "gm"
    ALTERS_SHEET: ClassVar[bool] = False
    # Whether its entry holds several lines, each of which has marked its own secrets.
    MANY_LINES: ClassVar[bool] = False
    # False for what stands in for another event in the players' view, and is never written.
    LOGGED: ClassVar[bool] = True

    @property
    def people(self) -> tuple[str, ...]:
        return tuple(getattr(self, role, "") for role in ("who", "against", "holder", "victim"))

    def fold(self, state: State) -> State:
        """The table after it. Raises a Contradiction if it cannot have happened."""
        return state

    def shown(self, sight: Sight) -> "Event | None":
        """As much of it as the players may know."""
        if self.AUDIENCE == "gm" or not all(map(sight.sees, self.people)):
            return None
        return self if self.AUDIENCE == "table" or sight.knows(getattr(self, "who", "")) else None

    def uncovers(self, who: str, what: str) -> bool:
        """Whether it lets the players see a point that a PC's secret hashes have earned."""
        return False

    def in_ledger(self, after: State) -> tuple[str, str, str]:
        """For one that moves points: the line's kind, what it is tied to, and the reason."""
        return "carried", "", "carried in"

    def unstamped(self) -> "Event":
        return replace(self, entry=0, at=None, by="", line="", meant=None, exchange="")


def fold(state: State, events: Iterable[Event]) -> State:
    """It reads nothing but the log, so the past never moves."""
    for event in events:
        state = event.fold(state)
    return state
