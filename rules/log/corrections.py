"""The events that speak of earlier entries. They change which events count, not the state."""

from datetime import datetime

from rules.log.event import Event, Ref, Serial
from rules.sheet.effect import Modifier
from rules.sheet.sheet import Record


class Correction(Event, frozen=True, kw_only=True):
    """`past_session` is given only when the target is in an earlier session.

    `target_at` is the target's time, by which it is known if a merge renumbers it.
    """

    target: Serial
    past_session: Serial = 0
    target_at: datetime | None = None

    def aim(self, session: int) -> Ref:
        return Ref(self.past_session or session, self.target)


class Undone(Correction, frozen=True, tag="undone"):
    """A redo is the undoing of an undo."""

    summary: str = ""
    redo: bool = False

    AUDIENCE = "gm"


class Revision(Record, frozen=True):
    """What a fix changed in one step. Later fixes of the same entry carry it forward."""

    who: str = ""
    trait: str = ""
    base: str = ""
    modifiers: tuple[Modifier, ...] | None = None
    secret: bool | None = None
    nohash: bool | None = None
    against: str = ""
    part: str = ""


class Fixed(Correction, frozen=True, tag="fixed"):
    """The events after this one in its entry stand in for the target's."""

    revisions: dict[str, Revision] = {}
    reroll: bool = False

    AUDIENCE = "gm"


class Revealed(Correction, frozen=True, tag="revealed"):
    """The target is no longer secret."""

    summary: str = ""

    AUDIENCE = "gm"
