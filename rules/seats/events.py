"""The GM's calls for a roll."""

from msgspec.structs import replace

from rules.log.event import Event, Sight
from rules.log.folding import character_in
from rules.log.state import Call, State


class Called(Event, frozen=True, tag="called"):
    call: Call

    AUDIENCE = "party"

    @property
    def people(self) -> tuple[str, ...]:
        return (self.call.who,)

    def fold(self, state: State) -> State:
        character_in(state, self.call.who)
        calls = [*state.called, self.call]
        return replace(state, calls=tuple((state.session, call) for call in calls))

    def shown(self, sight: Sight) -> Event:
        return Called(self.call.open)


class CallEnded(Event, frozen=True, tag="call ended"):
    """Someone's oldest call for this trait has been answered or withdrawn."""

    who: str
    trait: str
    withdrawn: bool = False

    AUDIENCE = "party"

    def fold(self, state: State) -> State:
        calls = state.called
        if call := next((x for x in calls if (x.who, x.trait) == (self.who, self.trait)), None):
            calls.remove(call)
        return replace(state, calls=tuple((state.session, call) for call in calls))


class RolledUnseen(CallEnded, frozen=True, tag="rolled unseen"):
    """A secret call has been answered. The players know that much, though not how it went."""

    AUDIENCE = "party"
    # The roll marks its own secrets, so that this stays open beside it.
    MANY_LINES = True
