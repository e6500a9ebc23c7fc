"""One entry being told: the rows so far, and the table before and after the event in hand."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rules.log.corrections import Fixed
from rules.log.event import Event
from rules.log.folding import Contradiction
from rules.log.rolled import Roll
from rules.log.state import State
from rules.subjects import load
from rules.telling.rows import Row, Tone, short_name


class Moment(Struct, frozen=True):
    """An event as someone may know it, and the table on each side of it as they may know that."""

    event: Event
    before: State
    after: State
    # False once the events stop following from the state, so that totals cannot be given.
    folded: bool = True


def moments(events: Iterable[Event], state: State) -> list[Moment]:
    """A fix's own events belong to an earlier table, which is not at hand."""
    found, folding = [], True
    for event in events:
        before, folding = state, folding and not isinstance(event, Fixed)
        try:
            state = event.fold(state) if folding else state
        except Contradiction:
            folding = False
        found.append(Moment(event, before, state, folding))
    return found


class Narrator:
    """It tells all that it is given. What players may not know never reaches it."""

    def __init__(self, state: State) -> None:
        self.before = self.state = state
        self.rows: list[Row] = []
        self.dice_seen = 0
        self.folding = True

    def tell(self, moment: Moment) -> None:
        self.before, self.state, self.folding = moment.before, moment.after, moment.folded
        if isinstance(moment.event, Roll):
            self.dice_seen += 1
        if wording := _wording(type(moment.event)):
            wording(self, moment.event)

    def name(self, who: str) -> str:
        return self._knowing(who).name(who)

    def short(self, who: str) -> str:
        return short_name(self._knowing(who), who)

    def _knowing(self, who: str) -> State:
        """Someone who has just left the players' sight still has a name."""
        return self.state if who in self.state.characters else self.before

    def add(self, text: str, who: str = "", note: str = "", tone: Tone = "plain") -> None:
        """A line without dice. `text` follows the character's name, if there is one."""
        sentence = f"{self.name(who)}{text}{f': {note}' if note else ''}."
        self.rows.append(Row(f"{self.short(who)}{text}", sentence, note=note, tone=tone))

    def state_of(self, who: str, says: str) -> None:
        """A bare statement, which may share a line with others. `says` begins with its verb."""
        self.add(f" {says}", who)
        self.rows[-1] = replace(self.rows[-1], subject=self.short(who), says=says)

    def retell(self, dice: str, what: str, tone: Tone = "plain") -> None:
        """Put what some dice mean in place of their name, if theirs is the line before."""
        if self.rows and self.rows[-1].what == dice:
            last = self.rows.pop()
            told = f"{last.sentence} {what}."
            self.rows.append(replace(last, what=what, sentence=told, result="", tone=tone))
        else:
            self.add(what, tone=tone)

    def append(self, note: str, sentence: str) -> None:
        """Say more of the line before."""
        if not self.rows or self.rows[-1].note or not self.rows[-1].dice:
            self.rows.append(Row("", sentence, note=note))
        else:
            last = self.rows.pop()
            told = f"{last.sentence} {sentence}".strip()
            self.rows.append(replace(last, note=note, sentence=told))


Wording = Callable[[Narrator, Any], None]
_WORDING: dict[type[Event], Wording] = {}


def _wording(kind: type[Event]) -> Wording | None:
    """The likeliest subjects are loaded first, so that one roll does not wait for them all."""
    if kind not in _WORDING:
        load("wording", "rolls", kind.__module__.split(".")[1])
    if kind not in _WORDING:
        load("wording")
    return _WORDING.get(kind)


def tells(kind: type[Event]) -> Callable[[Wording], Wording]:
    """Register the wording of one kind of event. One that has none goes without saying."""

    def register(wording: Wording) -> Wording:
        _WORDING[kind] = wording
        return wording

    return register
