"""Hit points, fatigue and energy, with what follows from them that needs no roll."""

from msgspec.structs import replace

from rules.book.conditions import DEAD, DOWN, UNCONSCIOUS
from rules.character import traits
from rules.health import armour
from rules.health.events import ConditionChanged, PoolChanged, PostureChanged
from rules.log.effects import EffectBegan, Tallied
from rules.log.tallies import HALF_FP, SPELL_FP
from rules.play import status
from rules.play.amount import Amount
from rules.play.command import Command
from rules.play.play import Play
from rules.sheet.effect import Effect

# The reason that format 1 gave for what a rest restored.
REST = "rest"


def condition(play: Play, who: str, name: str, on: bool = True) -> None:
    play.log(ConditionChanged(who, name, on))
    if on and name in DOWN:
        fall(play, who)


def cripple_for(play: Play, who: str, part: str, seconds: int) -> None:
    """A crippling that would last longer is left as it is."""
    name, ends = f"crippled {part}", play.state.clock + seconds
    if all(x.name != name or (x.ends or ends) < ends for x in play[who].effects):
        play.log(EffectBegan(Effect(name, "condition"), who, seconds))


def fall(play: Play, who: str) -> None:
    """Logged even for someone who is lying, who must stay so if that is undone."""
    last = play.events[-1] if play.events else None
    if last != (fallen := PostureChanged(who, "lying")):
        play.log(fallen)


def change(play: Play, who: str, name: str, amount: int, reason: str = "") -> None:
    """Each FP lost below 0 also costs 1 HP, and FP go no lower than minus their maximum."""
    left, most = status.pool(play.state, who, name)
    if amount < 0 and name in traits.reserves(play.profile(who)):
        play.log(PoolChanged(who, name, max(amount, min(0, -left)), reason))
    elif name != "FP" or amount > 0:
        play.log(PoolChanged(who, name, amount, reason))
    else:
        play.log(PoolChanged(who, name, max(amount, min(0, -most - left)), reason))
        if (injury := min(-amount, -(left + amount))) > 0:
            play.log(PoolChanged(who, "HP", -injury, "fatigue"))
        if left + amount <= -most:
            condition(play, who, UNCONSCIOUS)
    if amount > 0 and name == "HP":
        armour.mend(play, who, amount)
    if amount < 0 and name in ("HP", "FP"):
        past_saving(play, who)


def past_saving(play: Play, who: str) -> None:
    left, most = status.pool(play.state, who, "HP")
    profile = play.profile(who)
    if profile.has("durable") and DEAD not in play[who].conditions:
        return
    if left <= (-10 if profile.has("unkillable") else -5) * max(1, most):
        condition(play, who, DEAD)
    if left <= -10 * max(1, most):
        condition(play, who, "destroyed")


def exert(play: Play, who: str, cost: int, reason: str) -> None:
    """FP lost to effort, which depend on how fit they are. Half a point is carried over."""
    factor, carried = traits.fp_lost(play.profile(who)), play[who].tallies.get(HALF_FP, 0)
    lost, half = divmod(int(2 * cost * factor) + carried, 2)
    if factor != 1:
        reason += f", {cost} {'doubled for being unfit' if factor > 1 else 'halved for being fit'}"
    if half != carried:
        play.log(Tallied(who, {HALF_FP: half}))
    if lost:
        change(play, who, "FP", -lost, reason)
    else:
        play.say(f"{play.name(who)} has lost half an FP ({reason})", who)


def spend(play: Play, who: str, name: str, cost: int, reason: str) -> None:
    """Energy for a spell. Being fit does not bring these FP back any sooner."""
    had = play[who].lost.get(name, 0)
    change(play, who, name, -cost, reason)
    if name == "FP" and traits.fp_regained(play.profile(who)) != 1:
        play.log(Tallied(who, {SPELL_FP: play[who].lost.get(name, 0) - had}, adds=True))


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
