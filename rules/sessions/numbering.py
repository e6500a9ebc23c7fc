"""Which session comes next."""

from rules.play.play import Play


def next_session(play: Play) -> int:
    """A session whose start was undone is used again."""
    latest = play.history.sessions[-1] if play.history and play.history.sessions else 0
    if not play.state.session:
        return latest or play.first_session
    return max(play.state.session + 1, latest)
