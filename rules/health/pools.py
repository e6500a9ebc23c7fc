"""Hit points, fatigue and energy, with what follows from them that needs no roll."""

from msgspec.structs import replace

from rules.book.conditions import DEAD, DOWN, SHOCK, UNCONSCIOUS
from rules.health.events import ConditionChanged, PoolChanged, PostureChanged
from rules.log.effects import EffectEnded
from rules.play import status
from rules.play.amount import Amount
from rules.play.command import Command
from rules.play.play import Play
from rules.units import MINUTE, duration_text

REST_MINUTES = 10
REST = "rest"


def condition(play: Play, who: str, name: str, on: bool = True) -> None:
    play.log(ConditionChanged(who, name, on))
    if on and name in DOWN:
        fall(play, who)


def fall(play: Play, who: str) -> None:
    """Logged even for someone who is lying, who must stay so if that is undone."""
    last = play.events[-1] if play.events else None
    if last != (fallen := PostureChanged(who, "lying")):
        play.log(fallen)


def change(play: Play, who: str, name: str, amount: int, reason: str = "") -> None:
    """Each FP lost below 0 also costs 1 HP, and FP go no lower than minus their maximum."""
    left, most = status.pool(play.state, who, name)
    if name != "FP" or amount > 0:
        play.log(PoolChanged(who, name, amount, reason))
    else:
        play.log(PoolChanged(who, name, max(amount, min(0, -most - left)), reason))
        if (injury := min(-amount, -(left + amount))) > 0:
            play.log(PoolChanged(who, "HP", -injury, "fatigue"))
        if left + amount <= -most:
            condition(play, who, UNCONSCIOUS)
    if amount < 0 and name in ("HP", "FP"):
        past_saving(play, who)


def past_saving(play: Play, who: str) -> None:
    left, most = status.pool(play.state, who, "HP")
    if left <= -5 * max(1, most):
        condition(play, who, DEAD)
    if left <= -10 * max(1, most):
        condition(play, who, "destroyed")


def rest(play: Play, seconds: int, people: list[str]) -> None:
    """What each could regain is logged even for a full pool, in case an undo empties it."""
    minutes = seconds // MINUTE
    play.say(f"Rested {duration_text(seconds)}")
    for who in people:
        fit = play.profile(who).bonus("recovery")
        for name, time in {play.book.roles.energy: minutes, "FP": minutes * (1 + fit)}.items():
            if time >= REST_MINUTES:
                change(play, who, name, time // REST_MINUTES, REST)
        play.log(EffectEnded(SHOCK, "shock", who))


class ChangePool(Command, frozen=True, tag="pool"):
    who: tuple[str, ...]
    pool: str
    amount: Amount
    reason: str = ""
    secret: bool = False

    def run(self, play: Play) -> None:
        first = len(play.events)
        for who in self.who:
            with play.part_of(who, self.who):
                amount = self.amount.rolled(play, self.pool, who, self.secret)
            change(play, who, self.pool, amount, self.reason)
        if self.secret:
            play.events[first:] = [replace(event, secret=True) for event in play.events[first:]]
