"""Where the clock and the dispatcher meet. Each fills in its own part when it is loaded."""

from collections.abc import Callable
from typing import ClassVar

from rules.language.verbs import Verb
from rules.language.words import Words
from rules.log.state import State
from rules.play.command import Command
from rules.play.play import Play

TOPIC = "Time and healing"
# Empty until a verb other than `roll` is used, since no plain roll needs the clock.
AFTER_A_COMMAND: list[Callable[[Command | None, Play], None]] = []


class Dispatcher:
    """How a timer's text is read. The dispatcher lies above this folder, and fills these in."""

    verb_of: ClassVar[Callable[[Words, State], tuple[Verb, Words]]]
    resolve: ClassVar[Callable[[Words, Play], Command | None]]
