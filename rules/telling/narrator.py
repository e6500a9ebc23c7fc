"""One entry being told: the rows so far, and the table before and after the event in hand."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from rules.log import event as e
from rules.log.fold import apply
from rules.log.folds.common import Contradiction
from rules.log.state import State
from rules.telling.rows import Row, Tone, short_name


class Narrator:
    def __init__(self, state: State, gm: bool) -> None:
        self.before = self.state = state
        self.gm = gm
        self.rows: list[Row] = []
        self.dice_seen = 0
        # False once the events stop following from the state, so that totals cannot be given.
        self.folding = True

    def advance(self, event: e.Event) -> None:
        self.before = self.state
        if self.folding:
            try:
                self.state = apply(self.state, event)
            except Contradiction:
                self.folding = False
        self.dice_seen += isinstance(event, e.Rolled | e.Thrown)

    def name(self, who: str) -> str:
        return self.state.name(who)

    def short(self, who: str) -> str:
        return short_name(self.state, who)

    def open(self, who: str) -> bool:
        """Whether a character's numbers may be shown. The scene's, with no `who`, always may."""
        character = self.state.characters.get(who)
        return self.gm or not who or (character is not None and character.pc)

    def add(self, text: str, who: str = "", note: str = "", tone: Tone = "plain") -> None:
        """A line without dice. `text` follows the character's name, if there is one."""
        sentence = f"{self.name(who)}{text}{f': {note}' if note else ''}."
        self.rows.append(Row(f"{self.short(who)}{text}", sentence, note=note, tone=tone))

    def state_of(self, who: str, says: str) -> None:
        """A bare statement, which may share a line with others. `says` begins with its verb."""
        self.add(f" {says}", who)
        self.rows[-1] = replace(self.rows[-1], subject=self.short(who), says=says)

    def append(self, note: str, sentence: str) -> None:
        """Say more of the line before."""
        if not self.rows or self.rows[-1].note or not self.rows[-1].dice:
            self.rows.append(Row("", sentence, note=note))
        else:
            last = self.rows.pop()
            told = f"{last.sentence} {sentence}".strip()
            self.rows.append(replace(last, note=note, sentence=told))


# For each kind of event, the function that tells one.
Wording = dict[type, Callable[[Narrator, Any], None]]
