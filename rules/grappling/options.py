"""What can be done about a hold, each with its odds, its dice and its Grapple Power."""

from fractions import Fraction

from msgspec import Struct

from rules.grappling import grapple
from rules.log.state import Hold, State
from rules.success import chance, contest_chance


class Option(Struct, frozen=True):
    """`people` follow the verb on a command line. `lands` also counts the best defence."""

    verb: str
    people: tuple[str, ...]
    target: int | None = None
    hits: Fraction | None = None
    lands: Fraction | None = None
    dice: str = ""
    power: int | None = None


def _contending(state: State, verb: str, *people: str) -> Option:
    actor, foe = people[:2]
    check = grapple.attack_check(state, actor)
    return Option(
        verb,
        people,
        check.target,
        chance(check.target, check.ability.die),
        grapple.landing_chance(state, check, foe),
        str(grapple.control_dice(state, actor)),
        grapple.power(state, actor, foe),
    )


def options(state: State, hold: Hold) -> list[Option]:
    holder, victim = pair = hold.holder, hold.victim
    grab = _contending(state, "grab", *pair)
    found = [_contending(state, "break", victim, holder), grab]
    if dice := hold.control // state.book.settings.lock_control:
        found.append(Option("lock", pair, grab.target, grab.hits, grab.lands, f"{dice}d cr"))
    mine, theirs = (grapple.best_in_contest(state, who).target for who in pair)
    wins = contest_chance(mine, theirs)
    found += [Option(verb, pair, mine, None, wins) for verb in ("takedown", "disarm")]
    found.append(Option("release", pair))
    others = (c for c in state.roster if c.id not in pair and c.presence == "in")
    found += [_contending(state, "reduce", c.id, *pair) for c in others]
    able = {c.id for c in state.characters.values() if not c.down and not c.stunned}
    return [option for option in found if option.people[0] in able or option.verb == "release"]
