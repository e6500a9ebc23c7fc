"""Running lines to see what they would do, with nothing asked and nothing kept."""

from rules.log.state import State
from rules.play.answers import Resolved
from rules.play.play import Play


def trial(play: Play, state: State) -> Play:
    """Every die shows its middle face."""
    other = Play(state, lambda sides: (sides + 1) // 2, user=play.user)
    other.shelf, other.resolved = play.shelf, Resolved({})
    return other
