"""Control gained and lost."""

from msgspec.structs import replace

from rules.limits import Total
from rules.log.event import Event, Sight
from rules.log.folding import appeared
from rules.log.state import Hold, State


class HoldChanged(Event, frozen=True, tag="hold"):
    """Control gained, up to `most`, or removed. With `outright`, the hold becomes `amount`.

    `part` joins the parts that are held, or with `outright` replaces them.
    """

    holder: str
    victim: str
    amount: Total
    most: Total | None = None
    outright: bool = False
    part: str = ""
    # Paid by the holder for a move, as opposed to removed by someone else.
    spent: bool = False

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        state = appeared(appeared(state, self.holder), self.victim)
        pair, old = (self.holder, self.victim), state.control(self.holder, self.victim)
        control = self.amount if self.outright else old + self.amount
        if self.most is not None:
            control = min(control, max(old, self.most))
        holder = state.characters[self.holder]
        if holder.down or holder.presence != "in":
            control = 0
        holds = {(hold.holder, hold.victim): hold for hold in state.holds}
        parts = holds[pair].parts if pair in holds else ()
        if self.part:
            parts = (self.part,) if self.outright else (*parts, self.part)
        parts = tuple(part for part in dict.fromkeys(parts) if part != "torso")
        holds[pair] = Hold(*pair, control, parts=parts)
        return replace(state, holds=tuple(hold for hold in holds.values() if hold.control > 0))

    def shown(self, sight: Sight) -> Event:
        return HoldSeen(self.holder, self.victim, self.outright)


class HoldSeen(Event, frozen=True):
    """A change in a hold, without its control."""

    LOGGED = False

    holder: str
    victim: str
    outright: bool


class Dragged(Event, frozen=True, tag="dragged"):
    """Both have moved. The table keeps no map, so nothing changes."""

    holder: str
    victim: str
    yards: Total

    AUDIENCE = "table"
