"""Hit points, fatigue and energy, with what follows from them that needs no roll."""

from rules.amounts import counted
from rules.log import event as e
from rules.log.state import DEAD, DOWN, UNCONSCIOUS
from rules.play.play import Play
from rules.play.status import pool

REST_MINUTES = 10


def condition(play: Play, who: str, name: str, on: bool = True) -> None:
    if (name in play[who].conditions) != on:
        play.log(e.ConditionChanged(who, name, on))
    if on and name in DOWN:
        fall(play, who)


def fall(play: Play, who: str) -> None:
    if play[who].posture != "lying":
        play.log(e.PostureChanged(who, "lying"))


def change(play: Play, who: str, name: str, amount: int, reason: str = "") -> None:
    """Each FP lost below 0 also costs 1 HP, and FP go no lower than minus their maximum."""
    left, most = pool(play.state, who, name)
    if name != "FP" or amount > 0:
        play.log(e.PoolChanged(who, name, amount, reason))
    else:
        play.log(e.PoolChanged(who, name, max(amount, min(0, -most - left)), reason))
        if (injury := min(-amount, -(left + amount))) > 0:
            play.log(e.PoolChanged(who, "HP", -injury, "fatigue"))
        if left + amount <= -most:
            condition(play, who, UNCONSCIOUS)
    if amount < 0 and name in ("HP", "FP"):
        past_saving(play, who)


def past_saving(play: Play, who: str) -> None:
    left, most = pool(play.state, who, "HP")
    if left <= -5 * max(1, most):
        condition(play, who, DEAD)
    if left <= -10 * max(1, most):
        condition(play, who, "destroyed")


def rest(play: Play, minutes: int, people: list[str]) -> None:
    play.say(f"Rested {counted(minutes, 'minute')}")
    for who in people:
        fit = play.profile(who).bonus("recovery")
        rates = {play.book.roles.energy: minutes, "FP": minutes * (1 + fit)}
        for name, time in rates.items():
            left, most = pool(play.state, who, name)
            if left < most and time >= REST_MINUTES:
                change(play, who, name, time // REST_MINUTES, "rest")
        if play[who].shock:
            play.log(e.ShockPassed(who))
