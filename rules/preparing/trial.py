"""Running lines to see what they would do, with nothing asked and nothing kept."""

from rules.log.state import State
from rules.play.answers import Resolved
from rules.play.play import Play
from rules.play.shelf import Shelf


def trial(state: State, shelf: Shelf) -> Play:
    """Every die shows its middle face."""
    other = Play(state, lambda sides: (sides + 1) // 2)
    other.shelf, other.resolved = shelf, Resolved({})
    return other
