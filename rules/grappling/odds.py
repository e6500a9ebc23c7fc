"""The exact odds of a grappling move, and of an escape over several turns."""

from collections import defaultdict
from fractions import Fraction

from msgspec.structs import replace

from rules.book.conditions import ALL_OUT_ATTACK
from rules.grappling.control import attack_check, control_dice, power
from rules.grappling.events import HoldChanged
from rules.log.folding import steadied
from rules.log.state import Hold, State
from rules.play import defences
from rules.play.check import Check
from rules.success import chance, results

DEFENCES = ("dodge", "parry")
# Past this much control, or this many dice, a forecast is too slow to be worth showing.
_FORECAST_CONTROL, _FORECAST_DICE = 80, 20


def landing_chance(state: State, check: Check, foe: str) -> Fraction:
    """The chance to hit and get past the best defence."""
    character = state.characters[foe]
    guards = (c for kind in DEFENCES for c in defences.checks(state, foe, kind, against=check.who))
    through = Fraction(1)
    if not character.down and ALL_OUT_ATTACK not in character.stances:
        through -= max((chance(guard.target) for guard in guards), default=0)
    hits = [(r, odds) for r, odds in results(check.target, check.ability.die) if r.success]
    return sum((odds if r.critical else odds * through for r, odds in hits), Fraction(0))


def control_odds(
    state: State, actor: str, foe: str, most: int | None = None
) -> dict[int, Fraction]:
    """The chance of each amount that a control roll gains or removes, up to `most`."""
    extra, found = power(state, actor, foe), defaultdict[int, Fraction](Fraction)
    for rolled, odds in control_dice(state, actor).odds().items():
        amount = max(0, rolled) + extra
        found[amount if most is None else min(amount, most)] += odds
    return found


def escape_forecast(state: State, hold: Hold, turns_tried: int = 5) -> list[Fraction]:
    """The chance of being free of a hold after each turn of trying.

    The holder defends at their best and gains nothing more; shock and spent parries are over.
    """
    holder, victim = hold.holder, hold.victim
    if state.characters[victim].down:
        return [Fraction(0)] * turns_tried
    if hold.control > _FORECAST_CONTROL or control_dice(state, victim).count > _FORECAST_DICE:
        return []
    calm = {w: steadied(state.characters[w]) for w in (holder, victim)}
    state = replace(state, characters=state.characters | calm)
    removed, lands = control_odds(state, victim, holder), dict[int, Fraction]()
    spread, free = {hold.control: Fraction(1)}, []
    for _ in range(turns_tried):
        before, spread = spread, {0: spread.get(0, Fraction(0))}
        for control, odds in before.items():
            if not control:
                continue
            if control not in lands:
                then = HoldChanged(holder, victim, control, outright=True).fold(state)
                check = attack_check(then, victim, "break", holder)
                lands[control] = landing_chance(then, check, holder)
            spread[control] = spread.get(control, 0) + odds * (1 - lands[control])
            for amount, share in removed.items():
                left = max(0, control - amount)
                spread[left] = spread.get(left, 0) + odds * lands[control] * share
        free.append(spread[0])
    return free
