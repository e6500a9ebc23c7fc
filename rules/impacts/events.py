"""A fall. Explosions are among the events of health, since attacks lead to them too."""

from rules.limits import Total
from rules.log.event import Event
from rules.log.folding import appeared
from rules.log.state import State


class Fell(Event, frozen=True, tag="fell"):
    """`speed` is in yards a second, after the yards that a `broken` fall takes off."""

    who: str
    feet: Total
    speed: Total
    broken: bool = False

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        return appeared(state, self.who)
