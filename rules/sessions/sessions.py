"""Starting and ending a session, and who is there."""

from rules.errors import Refusal
from rules.fights import turns
from rules.fights.events import Presence, PresenceChanged
from rules.log.rolled import Rolled
from rules.play.play import Play
from rules.points.spending import require_pc
from rules.sessions.events import Ended, Started
from rules.sessions.numbering import next_session


def _only_prepared(play: Play) -> bool:
    """A campaign's first entry opens its session, but the night begins with a PC's first roll."""
    night = play.history.latest if play.history else None
    if not play.state.unannounced or night is None:
        return False
    rolls = (x for entry in night.entries for x in night.effect(entry) if isinstance(x, Rolled))
    return not any(roll.who in play.state.characters and play[roll.who].pc for roll in rolls)


def start(play: Play, title: str) -> None:
    if play.state.open and _only_prepared(play):
        play.log(Started(play.state.session, title or play.state.title))
        return
    if play.state.open:
        session = play.state.session
        raise Refusal(f"Session {session} is still open. `end` closes it, and `title` renames it.")
    play.log(Started(next_session(play), title))


def end(play: Play, left_out: list[str]) -> None:
    state = play.state
    if not state.open:
        raise Refusal(f"Session {state.session} has ended already, and its points are paid.")
    for who in left_out:
        require_pc(play, who)
    paid = tuple(pc.id for pc in state.pcs if pc.id not in left_out)
    play.log(Ended(paid, state.book.settings.session_award))


def change_presence(play: Play, who: str, presence: Presence) -> None:
    now = play[who].presence
    # An NPC who was only made ready has still to be shown to the players.
    hidden = presence == "in" and not play[who].pc and not play[who].seen
    if now == presence and not hidden:
        state = {"in": "here", "away": "away", "retired": "retired"}[presence]
        raise Refusal(f"{play.name(who)} is {state} already.")
    if now == "retired":
        play.limit(f"{play.name(who)} has retired for good")
    play.log(PresenceChanged(who, presence))
    if presence == "in":
        turns.join(play, who)
