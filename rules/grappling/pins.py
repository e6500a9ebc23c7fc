"""How far the holds on someone are from a pin, and who could supply the rest."""

from collections.abc import Sequence

from msgspec import Struct

from rules.grappling.control import most_held
from rules.log.state import State
from rules.names import listed
from rules.play import status
from rules.telling.rows import short_name

_MOST_NAMED = 3


class Pin(Struct, frozen=True):
    """`total` is all the control on the victim, and `needs` the total that pins them."""

    victim: str
    total: int
    needs: int

    @property
    def short(self) -> int:
        return max(0, self.needs - self.total)

    def __str__(self) -> str:
        if self.short:
            return f"{self.total} of {self.needs} to pin"
        return f"{self.total} control, pin at {self.needs}"


def pin_of(state: State, victim: str) -> Pin:
    """A pin is the last threshold, whatever a campaign calls it."""
    most = status.control_maximum(state, victim)
    needs = max((row.least(most) for row in state.book.settings.thresholds), default=0)
    return Pin(victim, status.control_on(state, victim), needs)


def victims(state: State) -> list[str]:
    return list(dict.fromkeys(hold.victim for hold in state.holds))


def holders(state: State, victim: str) -> list[str]:
    return [hold.holder for hold in state.holds if hold.victim == victim]


def at_most(state: State, holder: str, victim: str) -> bool:
    """Whether grabbing again would add nothing."""
    most = most_held(state, holder)
    return most is not None and state.control(holder, victim) >= most


def room(state: State, holder: str, pin: Pin) -> int:
    """How much of what the pin lacks their own grabs could add."""
    most = most_held(state, holder)
    if most is None:
        return pin.short
    return min(pin.short, max(0, most - state.control(holder, pin.victim)))


def at_hand(state: State) -> list[str]:
    """Those who are present, awake, and in the fight if there is one."""
    fighting = {fighter.who for fighter in state.fight.fighters} if state.fight else None
    able = (c.id for c in state.roster if c.presence == "in" and not c.down)
    return [who for who in able if fighting is None or who in fighting]


def allied(state: State, one: str, other: str) -> bool:
    """The PCs are one side and the NPCs the other."""
    return state.characters[one].pc == state.characters[other].pc


def suppliers(state: State, pin: Pin, counted: Sequence[str], lacking: int) -> str:
    """Who besides the `counted` holders could add so much: `Bo or Cy`, `Bo and Cy`, or no one."""
    holding = holders(state, pin.victim)
    friends = [who for who in at_hand(state) if allied(state, who, counted[0])]
    rooms = {
        who: room(state, who, pin)
        for who in (*holding, *friends)
        if who not in (*counted, pin.victim)
    }
    alone = [who for who, adds in rooms.items() if adds >= lacking]
    if alone := [who for who in alone if who in holding] or alone:
        return listed((short_name(state, who) for who in alone), most=_MOST_NAMED)
    together = []
    for who in sorted(rooms, key=lambda who: -rooms[who]):
        together.append(short_name(state, who))
        if (lacking := lacking - rooms[who]) <= 0:
            return listed(together, "and", _MOST_NAMED)
    return ""


def outlook(state: State, holder: str, victim: str) -> str:
    """Whether the holder can finish the pin alone, and if not, who could supply the rest."""
    pin, name = pin_of(state, victim), short_name(state, holder)
    if not pin.short:
        return ""
    if not (lacking := pin.short - room(state, holder, pin)):
        helped = pin.total > state.control(holder, victim)
        return f"{name} can add the other {pin.short}" if helped else f"{name} can get there alone"
    told = f"{name} can hold only {most_held(state, holder)}"
    if others := suppliers(state, pin, [holder], lacking):
        return f"{told}; {others} could add the other {lacking}"
    return f"{told}; no one here can add the other {lacking}"


def prospect(state: State, holder: str, victim: str) -> str:
    """`6 of 20 to pin: Ada can hold only 12; Bo could add the other 8`"""
    return ": ".join(filter(None, (str(pin_of(state, victim)), outlook(state, holder, victim))))
