"""What a spell that has worked does: it heals, or it stays on someone."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import count

from msgspec.structs import replace

from rules import limits
from rules.character.spellbook import INSTANT, LASTING, Span, is_missile, span_of
from rules.character.traits import healing_factor
from rules.dice import read_damage
from rules.health import pools
from rules.log.spells import SpellBegan
from rules.magic.order import Order
from rules.names import key
from rules.play.later_steps import unplaced
from rules.play.play import Play
from rules.play.spells import spells_on
from rules.sheet.effect import Casting, Effect
from rules.units import DAY, duration_text

DURATION = "duration"


def damage_of(order: Order) -> str:
    """Adds are multiplied with the dice."""
    if not order.line.damage:
        return ""
    damage = read_damage(order.line.damage)
    dice = replace(
        damage.dice, count=damage.dice.count * order.times, adds=damage.dice.adds * order.times
    )
    # Reading it back refuses more dice than there may be.
    return str(read_damage(str(replace(damage, dice=dice))))


def healed(play: Play, order: Order, who: str) -> int:
    return order.line.heals * order.times * healing_factor(play.profile(who))


def bonuses(order: Order) -> dict[str, Decimal]:
    times = order.times if order.line.per else 1
    return {key(what): Decimal(amount * times) for what, amount in order.line.gives.items()}


def span(order: Order) -> Span:
    if order.terms.lasts:
        return Span(order.terms.lasts)
    return Span(word=LASTING) if order.terms.lasting else span_of(order.line.duration)


def _seconds(play: Play, order: Order, secret: bool) -> int:
    lasts = span(order)
    if lasts.dice is None:
        return lasts.seconds
    label = f"duration {lasts.dice} x {duration_text(lasts.seconds)}"
    with unplaced(play):
        rolled = play.throw(DURATION, lasts.dice, label, who=order.who, secret=secret)
    return min(max(1, rolled or 0) * lasts.seconds, limits.YEARS * 365 * DAY)


def _name(play: Play, order: Order) -> str:
    """A spell replaces its like on one subject, but each area is a place of its own."""
    name = order.spell.name
    taken = {spell.effect.name for spell in spells_on(play.state) if spell.casting.area}
    names = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(n for n in names if n not in taken) if order.line.kind == "area" else name


def take_effect(play: Play, order: Order, subjects: Sequence[str], secret: bool) -> None:
    """With no subjects, it is on a place or a thing, and is listed with its caster."""
    line, lasts, damage = order.line, span(order), damage_of(order)
    for who in subjects if line.heals else ():
        if amount := healed(play, order, who):
            pools.change(play, who, "HP", amount, order.spell.name)
    alters = bonuses(order) if subjects and lasts.word != INSTANT else {}
    if not (lasts.seconds or lasts.word == LASTING or alters or damage):
        return
    seconds = _seconds(play, order, secret)
    casting = Casting(
        order.spell.id,
        seconds,
        order.upkeep(play),
        line.varies.get("maintain", "") if line.maintain is None else "",
        order.terms.pool,
        damage,
        thrown=is_missile(line),
        area=line.kind == "area",
    )
    spell = Effect(_name(play, order), "spell", alters, caster=order.who, casting=casting)
    for who in subjects if subjects and not damage else [order.who]:
        play.log(SpellBegan(who, spell, seconds, secret=secret))
