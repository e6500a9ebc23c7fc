"""Rolling on a critical table, and the results that hits and misses share."""

from msgspec.structs import replace

from rules.book.conditions import ACTED, DOWN, LOSES_TURN
from rules.book.criticals import HEAD, HIT, MISS, UNARMED_MISS, Critical, row_at
from rules.dice import THREE_D
from rules.fights.events import CriticalRead
from rules.health import pools, wounds
from rules.log.effects import EffectBegan
from rules.play.later_steps import passed_over
from rules.play.play import Play
from rules.sheet.effect import Effect, Until, effect
from rules.units import MINUTE

# The names of the dice on a line: the table's, and those of a second roll on it.
NAMED_STEPS = CRIT, AGAIN = "crit", "crit2"
TITLES = {
    HIT: "critical hit",
    HEAD: "critical head blow",
    MISS: "critical miss",
    UNARMED_MISS: "unarmed critical miss",
}


def in_use(play: Play, table: str) -> bool:
    return play.book.settings.critical_tables and table in play.book.setup.criticals


def row_for(play: Play, table: str, total: int) -> Critical:
    return row_at(play.book.setup.criticals[table], total)


def draw(play: Play, table: str, who: str, after: str, step: str = CRIT) -> Critical | None:
    """None if the table is off, or is passed over or skipped. `after` is the critical roll."""
    if not in_use(play, table):
        return None
    if step == CRIT and passed_over(play, (CRIT,), after):
        # Only a fix can name one roll among several.
        how = f"`fix` on that roll with `{CRIT}=?`" if play.step("") else f"`{CRIT}=?`"
        wounds.remark(play, f"The {TITLES[table]} table was not rolled; {how} would roll it")
        return None
    label = f"{TITLES[table]} table{', again' if step == AGAIN else ''}"
    total = play.throw(step, THREE_D, label, by=who, asks=True)
    return None if total is None else row_for(play, table, total)


def announce(play: Play, table: str, row: Critical) -> None:
    play.log(CriticalRead(TITLES[table], row.text))
    if row.gm:
        wounds.remark(play, f"Left to you: {row.gm}")


def through_next_turn(play: Play, who: str) -> Until:
    acting = play.state.turn == who or ACTED in play[who].stances
    return "next turn end" if acting else "turn end"


def befall(play: Play, who: str, row: Critical, condition: str) -> None:
    """What a row does to someone, other than by a wound or through their weapon."""
    if condition and row.minutes and condition not in play[who].conditions:
        play.log(EffectBegan(Effect(condition, "condition"), who, row.minutes * MINUTE))
    elif condition:
        pools.condition(play, who, condition)
    if row.falls or condition in DOWN:
        pools.fall(play, who)
    if play[who].down:
        return
    if row.defences:
        play.log(
            EffectBegan(effect("off balance", "modifier", {"defences": row.defences}, "turn"), who)
        )
    if row.loses_turn:
        lose_turn(play, who, Effect(LOSES_TURN, "condition"))


def lose_turn(play: Play, who: str, why: Effect) -> None:
    if play.state.fight:
        play.log(EffectBegan(replace(why, until=through_next_turn(play, who)), who))
    else:
        wounds.remark(play, f"With no fight there are no turns, so {play.name(who)} loses none")
