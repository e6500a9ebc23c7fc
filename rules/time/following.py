"""What the clock adds to the commands of other subjects."""

from rules.fights.events import FightEnded, TurnBegan
from rules.health.events import Wounded
from rules.log.clock import TimePassed
from rules.log.corrections import Correction
from rules.play.command import Command
from rules.play.play import Play
from rules.points.learning import Study
from rules.time import bleeding, crippling
from rules.time.passage import Passage
from rules.time.passing import after_a_turn, pass_time
from rules.units import HOUR


def follow(command: Command | None, play: Play) -> None:
    """Called once a command is done. A correction's events belong to an earlier table."""
    kinds = {type(event) for event in play.events}
    if not kinds or TimePassed in kinds or isinstance(play.events[0], Correction):
        return
    if any(kind.MANY_LINES for kind in kinds):
        return  # each line has been followed already
    if Wounded in kinds:
        bleeding.start(play, [event for event in play.events if isinstance(event, Wounded)])
    if isinstance(command, Study):
        pass_time(Passage(play, int(command.hours * HOUR), "study"), keeps=False)
    elif TurnBegan in kinds and command:
        after_a_turn(play)
    elif FightEnded in kinds and play.state.keeps_time:
        crippling.note_unjudged(Passage(play))
