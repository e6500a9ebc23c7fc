"""What a line may say of a spell that overrules its sheet, and so is the GM's to say."""

from rules.log.state import State
from rules.magic.casting import Cast
from rules.magic.upkeep import Maintain
from rules.play.command import Command


def ruling_in(state: State, command: Command) -> str:
    """The word that makes one, if there is any."""
    if isinstance(command, Maintain):
        return "" if command.cost is None else "cost"
    if not isinstance(command, Cast):
        return ""
    profile, terms = state.profile(command.attempt.who), command.terms
    if (spell := profile.skills.get(command.attempt.trait)) is None:
        return ""
    line = profile.line(spell)
    chooses = line.cost is None or line.most or line.heals or line.damage or line.per
    overruled = {
        "cost": command.cost not in (None, line.cost) and not chooses,
        "running": command.running is not None,
        "for": terms.lasts and "duration" not in line.varies,
        "lasting": terms.lasting and "duration" not in line.varies,
        "takes": terms.takes and "time" not in line.varies,
    }
    return next((word for word, typed in overruled.items() if typed), "")
