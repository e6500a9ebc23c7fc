"""The moves that are open to someone, each with its exact odds and what it is likely to do."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from rules.amounts import counted
from rules.book.conditions import DISARMED
from rules.book.rulebook import Recent
from rules.dice import Dice
from rules.grappling import control, odds, pins
from rules.grappling.control import TORSO
from rules.health.parts import parts_of
from rules.language.phrases import typed_name
from rules.limits import DICE
from rules.log.state import State
from rules.play.check import Check
from rules.success import contest_chance, least_attempt, percent
from rules.tables import UNARMED

# The control that the GM has chosen to spend, by verb, actor and foe.
Spending = Mapping[tuple[str, str, str], int]
_AVERAGE_DIE = Fraction(7, 2)
_CONTESTS = {
    "takedown": ("take down", "lying"),
    "throw": ("throw", "lying"),
    "drag": ("drag", ""),
    "disarm": ("disarm", "disarmed"),
}


class Option(Struct, frozen=True):
    """`chance` is of the move working: past the best defence, or in a contest.

    `control` (gained or removed) and `damage` (before DR) are averages that count failures as 0.
    """

    verb: str
    who: str
    foe: str
    label: str
    line: str
    # The least that need be typed on their turn.
    short: str
    check: Check | None = None
    chance: Fraction | None = None
    control: Fraction | None = None
    damage: Fraction | None = None
    # What comes of it when it works, in a few words.
    gives: str = ""
    # The chance that this one move makes the pin, or ends the hold.
    finishes: Fraction = Fraction(0)
    # The control that it spends, and the amounts that it could.
    spends: int = 0
    could_spend: range = range(0)
    # Whoever a reduced hold is on.
    victim: str = ""


# The screen asks again at every key.
_OFFERED = Recent[list[Option]](16)


def _option(verb: str, who: str, foe: str, label: str, *more: str) -> Option:
    """A lone name after most verbs is read as the actor, so the short form keeps both."""
    line = " ".join([verb, typed_name(who), typed_name(foe), *filter(None, more)])
    return Option(verb, who, foe, label, line, line)


def _held_by(state: State, who: str) -> list[str]:
    return [hold.victim for hold in state.holds if hold.holder == who]


def strongest_holder(state: State, victim: str) -> str:
    return max(pins.holders(state, victim), key=lambda holder: state.control(holder, victim))


def _contending(state: State, option: Option, most: int | None, goal: int) -> Option:
    """`most` is all the control that can be gained or removed, and `goal` what would finish."""
    who, foe = option.who, option.foe
    check = control.attack_check(state, who, option.verb, foe)
    lands, amounts = (
        odds.landing_chance(state, check, foe),
        odds.control_odds(state, who, foe, most),
    )
    mean = sum((amount * share for amount, share in amounts.items()), Fraction(0))
    finishes = lands * sum(share for amount, share in amounts.items() if 0 < goal <= amount)
    grabs, extra = option.verb == "grab", control.power(state, who, foe)
    gives = f"{'gains' if grabs else 'removes'} {control.control_dice(state, who)}"
    if extra:
        gives += f", power {extra:+}"
    if finishes:
        gives += f"; {'pins' if grabs else 'ends it'} {percent(finishes)}"
    return replace(
        option, check=check, chance=lands, control=lands * mean, gives=gives, finishes=finishes
    )


def _grab(state: State, who: str, foe: str) -> Option:
    has, most = state.control(who, foe), control.most_held(state, who)
    label = "grab again" if has else "grab back" if state.hold(foe, who) else "grab"
    short = "g" if _held_by(state, who) == [foe] else f"g {typed_name(foe)}"
    option = replace(_option("grab", who, foe, label), short=short)
    room = None if most is None else max(0, most - has)
    pin = pins.pin_of(state, foe)
    option = _contending(state, option, room, pin.short)
    if room is not None and room < pin.short and not pin.total:
        return replace(option, gives=f"{option.gives}; no pin alone")
    return option


def _loosen(state: State, who: str, holder: str, victim: str) -> Option:
    if who == victim:
        option = _option("break", who, holder, "break free")
        if holder == strongest_holder(state, who):
            option = replace(option, short="bf")
    else:
        option = replace(
            _option("reduce", who, holder, "pry off", typed_name(victim)), victim=victim
        )
    has = state.control(holder, victim)
    return _contending(state, option, has, has)


def _spending(state: State, verb: str, who: str, foe: str, chosen: Spending) -> tuple[int, range]:
    """What a move spends, which is what its bare line would unless the GM has chosen."""
    has, step = state.control(who, foe), state.book.settings.lock_control
    if verb in ("throw", *control.LOCKS):
        could = range(step, min(has, step * DICE) + 1, step)
    else:
        could = range(has if verb == "drag" else has + 1)
    if not could:
        return 0, could
    usual = could[-1] if verb in control.LOCKS else could[0]
    wanted = chosen.get((verb, who, foe), usual)
    return (wanted if wanted in could else usual), could


def _injuring(state: State, option: Option, chance: Fraction) -> Option:
    dice = Dice(option.spends // state.book.settings.lock_control)
    gives = ", ".join(filter(None, (f"{dice} cr", option.gives)))
    return replace(option, chance=chance, damage=chance * dice.count * _AVERAGE_DIE, gives=gives)


def _targets(state: State, verb: str, who: str, foe: str, usual: str) -> list[str]:
    """A wrench is a lock by another name, so it is offered only to those with a technique."""
    parts = [part for _, part in control.techniques(state, who, verb)]
    wanted = parts if verb == "wrench" else [usual, *parts]
    victim = state.profile(foe)
    found = (victim.body.find(part) for part in wanted)
    return list(dict.fromkeys(part for part in found if part and part in parts_of(victim)))


def _locks(state: State, who: str, foe: str, chosen: Spending) -> Iterator[Option]:
    for verb in control.LOCKS:
        spends, could = _spending(state, verb, who, foe, chosen)
        usual = "neck" if verb == "choke" else TORSO
        for part in _targets(state, verb, who, foe, usual) if could else ():
            check = control.attack_check(state, who, verb, foe, part)
            option = _option(verb, who, foe, verb, str(spends), "" if part == usual else f"@{part}")
            gives = "" if part == TORSO else part
            option = replace(option, check=check, spends=spends, could_spend=could, gives=gives)
            if part == usual and spends == could[-1] and _held_by(state, who) == [foe]:
                option = replace(option, short=verb)
            yield _injuring(state, option, odds.landing_chance(state, check, foe))


def _pointless(state: State, verb: str, who: str, foe: str) -> bool:
    victim = state.characters[foe]
    if verb == "disarm":
        armed = any(weapon.name not in UNARMED for weapon in state.profile(foe).weapons)
        return not armed or DISARMED in victim.conditions
    if verb == "drag":
        return not control.drag_limit(state, who)
    return verb == "takedown" and victim.posture == "lying"


def _contests(state: State, who: str, foe: str, chosen: Spending) -> Iterator[Option]:
    for verb, (label, gives) in _CONTESTS.items():
        spends, could = _spending(state, verb, who, foe, chosen)
        if not could or _pointless(state, verb, who, foe):
            continue
        check = control.struggle(state, who, verb)
        wins = contest_chance(check.target, control.resistance(state, foe, verb, spends).target)
        if verb in ("throw", "drag") and state.characters[foe].down:
            wins = Fraction(1)
        gives = gives or f"up to {counted(control.drag_limit(state, who), 'yard')}"
        option = _option(verb, who, foe, label, str(spends) if spends else "")
        option = replace(
            option, check=check, chance=wins, spends=spends, could_spend=could, gives=gives
        )
        if spends == could[0] and _held_by(state, who) == [foe]:
            option = replace(option, short=verb)
        yield _injuring(state, option, wins) if verb == "throw" else option


def _moves(state: State, who: str, chosen: Spending) -> Iterator[Option]:
    held, holding = _held_by(state, who), pins.holders(state, who)
    for holder in sorted(holding, key=lambda holder: -state.control(holder, who)):
        yield _loosen(state, who, holder, who)
    for foe in held:
        if not pins.at_most(state, who, foe):
            yield _grab(state, who, foe)
        contests = list(_contests(state, who, foe, chosen))
        yield from (option for option in contests if option.verb == "takedown")
        yield from _locks(state, who, foe, chosen)
        yield from (option for option in contests if option.verb != "takedown")
    yield from (_grab(state, who, holder) for holder in holding if holder not in held)
    yield from _interventions(state, who, {who, *held, *holding})


def _interventions(state: State, who: str, engaged: set[str]) -> list[Option]:
    """Joining in against the other side, freeing their own, and either where sides do not say."""
    found: dict[str, Option] = {}
    for hold in state.holds:
        holder, victim = hold.holder, hold.victim
        if who in (holder, victim):
            continue
        friend, unclear = pins.allied(state, who, victim), pins.allied(state, holder, victim)
        if victim not in engaged and (unclear or not friend):
            found[victim] = _grab(state, who, victim)
        if friend or (unclear and victim not in engaged):
            found[f"{holder} {victim}"] = _loosen(state, who, holder, victim)
        if friend and not unclear and holder not in engaged:
            found[holder] = _grab(state, who, holder)
    return list(found.values())


def _allowed(option: Option) -> bool:
    """Only an escape or a contest may be tried at any score."""
    check = option.check
    if check is None or option.verb in ("break", *control.CONTESTS):
        return True
    return check.target >= least_attempt(check.ability.die)


def _able(state: State, who: str) -> bool:
    character = state.characters[who]
    return character.presence == "in" and not character.down and not character.stunned


def offers(state: State, who: str, spending: Spending | None = None) -> list[Option]:
    """All that they can do about the holds at the table, the likeliest first."""
    if not state.holds:
        return []
    if spending:
        return _offers(state, who, spending)
    return list(_OFFERED.get((state, state.characters[who]), lambda: _offers(state, who, {})))


def _offers(state: State, who: str, spending: Spending) -> list[Option]:
    found = list(filter(_allowed, _moves(state, who, spending))) if _able(state, who) else []
    held = _held_by(state, who)
    for foe in held:
        option = replace(_option("release", who, foe, "release"), gives="takes no turn")
        found.append(replace(option, short="release") if len(held) == 1 else option)
    return found


def openings(state: State, who: str) -> list[Option]:
    """A first grab at each of the other side who is not in their grapple already."""
    if not _able(state, who):
        return []
    foes = (foe for foe in pins.at_hand(state) if not pins.allied(state, who, foe))
    fresh = (foe for foe in foes if not state.hold(who, foe) and not state.hold(foe, who))
    return list(filter(_allowed, (_grab(state, who, foe) for foe in fresh)))
