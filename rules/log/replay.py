"""A session for replay: at each entry, the log as the table saw it then."""

from bisect import bisect_right

from rules.log.event import Ref
from rules.log.history import Archive, History, require_session
from rules.log.session import SessionLog
from rules.log.state import State


class Replay:
    """A frame is a numbered entry. Between two corrections every frame shares one fold."""

    def __init__(self, archive: Archive, session: int) -> None:
        require_session(archive.sessions(), session)
        self.session = session
        self.entries = list(archive.entries(session))
        # The index in `entries` of each frame.
        self.places = [place for place, entry in enumerate(self.entries) if entry.number]
        self._archive = archive
        self._cuts = [n for n, place in enumerate(self.places) if self.entries[place].corrects]
        self._seen: dict[int, History] = {}

    def __len__(self) -> int:
        return len(self.places)

    def ref(self, frame: int) -> Ref:
        return self.entries[self.places[frame]].ref

    def history(self, frame: int) -> History:
        """It may run past the frame, but holds no correction that was made after it."""
        stretch = bisect_right(self._cuts, frame)
        if stretch not in self._seen:
            last = self._cuts[stretch] - 1 if stretch < len(self._cuts) else len(self) - 1
            self._seen[stretch] = History(self._archive, self.ref(last))
        return self._seen[stretch]

    def session_log(self, frame: int) -> SessionLog:
        return self.history(frame).session_log(self.session)

    def state(self, frame: int) -> State:
        return self.session_log(frame).states[self.places[frame] + 1]

    def before(self, frame: int) -> State:
        """The table just before the frame's entry."""
        if not self.entries[self.places[frame]].corrects:
            return self.session_log(frame).states[self.places[frame]]
        return self.state(frame - 1) if frame else self.session_log(frame).states[0]
