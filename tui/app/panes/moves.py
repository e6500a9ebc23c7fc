"""What a seat is offered when nothing is asked of it. It is all made from the players' state."""

from collections.abc import Callable, Iterator
from functools import partial

from rules.amounts import plain
from rules.character.weapons import arms
from rules.errors import Refusal
from rules.fights.arming import usual_arm
from rules.language.phrases import typed_name
from rules.log.state import Character, State
from rules.play.play import Play
from rules.success import percent
from rules.telling.rows import short_name
from saves.seat import Seat
from tui.app.menu import Item, Menu, fixed

_ON_A_HELD_FOE = {
    "takedown": "Take down", "lock": "Lock", "choke": "Choke", "throw": "Throw",
    "disarm": "Disarm", "release": "Release",
}  # fmt: skip


def _move(seat: Seat, label: str, line: str, whole: bool = True) -> Iterator[Item]:
    """Nothing, if it would be refused. One that is not `whole` goes on the line to be finished."""
    try:
        intent = seat.read(line)
    except Refusal:
        return
    odds = "" if intent.chance is None or not whole else f"  {percent(intent.chance)}"
    text = (label if whole else f"{label}…", "plain"), (odds, "strong")
    yield Item(text, run=line if whole else "", fill="" if whole else f"{line} ", key=label)


def _foes(state: State, who: str) -> list[Character]:
    last = state.characters[who].last_attack.target
    up = (c for c in state.roster if not c.pc and not c.down)
    return sorted(up, key=lambda c: c.id != last)


def _attacks(seat: Seat, foe: Character, weapons: list[str]) -> Iterator[Item]:
    state = seat.table
    name, typed = short_name(state, foe.id), typed_name(foe.id)
    for arm in (arm for arm in arms(state.profile(seat.who)) if arm.name in weapons):
        line = f'attack {typed} "{arm.name}"'
        label = f"{'Shoot' if arm.ranged else 'Attack'} {name}: {arm.name} {arm.damage or ''}"
        yield from _move(seat, label.strip(), line, whole=not arm.ranged)


def _against(seat: Seat, foe: Character) -> Menu:
    name, typed = short_name(seat.table, foe.id), typed_name(foe.id)
    every = [arm.name for arm in arms(seat.table.profile(seat.who))]
    found = [*_attacks(seat, foe, every), *_move(seat, f"Grab {name}", f"grab {typed}")]
    found += _move(seat, f"All-Out Attack on {name}: +4, no defence", f"attack {typed} allout")
    for verb in ("feint", "evaluate", "aim"):
        found += _move(seat, f"{verb.title()}: {name}", f"{verb} {typed}")
    return fixed(f"Against {name}", found)


def _grappling(seat: Seat) -> Iterator[Item]:
    state = seat.table
    for hold in state.holds:
        if hold.victim == seat.who:
            label = f"Break free of {short_name(state, hold.holder)}"
            yield from _move(seat, label, f"break {typed_name(hold.holder)}")
        elif hold.holder == seat.who:
            name, typed = short_name(state, hold.victim), typed_name(hold.victim)
            yield from _move(seat, f"Grab {name} again", f"grab {typed}")
            for verb, label in _ON_A_HELD_FOE.items():
                yield from _move(seat, f"{label} {name}", f"{verb} {typed}")


def on_turn(seat: Seat) -> list[Item]:
    state, who = seat.table, seat.who
    usual = usual_arm(Play(state, lambda sides: 1, "preview"), who, suggesting=True).name
    foes, found = _foes(state, who), list(_grappling(seat))
    for foe in foes:
        found += _attacks(seat, foe, [usual])
    if state.characters[who].posture != "standing":
        found += _move(seat, "Stand up", "posture standing")
    found += _move(seat, "All-Out Defense", "defend")
    for foe in foes:
        label = f"Something else against {short_name(state, foe.id)}…"
        found.append(Item(((label, "plain"),), opens=partial(_against, seat, foe), key=label))
    return found


def at_any_time(seat: Seat, show_sheet: Callable[[], None]) -> list[Item]:
    """None of these acts at once, so a stray Enter does no harm."""
    profile, account = seat.table.profile(seat.who), seat.table.characters[seat.who].account
    found = [Item((("Your sheet: look something up, or roll it", "plain"),), call=show_sheet)]
    fills = {"Cast a spell…": "cast "} if any(s.spell for s in profile.skills.values()) else {}
    fills |= {f"Spend points: {plain(account.total)} CP…": "spend "} if account.total else {}
    fills |= {"Use some gear…": "use "} if profile.sheet.gear else {}
    fills["Write a note in the log…"] = "note "
    return [*found, *(Item(((label, "plain"),), fill=fill) for label, fill in fills.items())]
