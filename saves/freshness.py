"""How far an open campaign can be trusted to match its files."""

from msgspec import Struct

# One poll in so many looks at the old sessions too.
_POLLS = 10


class Freshness(Struct):
    # What the sheets looked like at the last good look. With none, everything is read afresh.
    sheets: object = None
    # The session files that held anything then. One that goes must come back.
    filled: set[str] = set()
    polls: int = 0

    @property
    def stale(self) -> bool:
        return self.sheets is None

    def distrust(self) -> None:
        self.sheets = None

    def full_look_due(self) -> bool:
        """Counts a poll."""
        self.polls += 1
        return self.stale or self.polls % _POLLS == 0
