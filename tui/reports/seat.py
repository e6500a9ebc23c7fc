"""The table for one seat, as text and as JSON: its own whole sheet, and the others in brief."""

from collections.abc import Iterator
from typing import Any

from rules.log.state import State
from rules.play import status
from rules.play.clock import clock_json
from rules.views.marks import marks
from saves.seat import Done, Seat
from tui.reports.data import character_json, roll_json
from tui.reports.plain import heading


def done_json(done: Done, state: State) -> dict[str, Any]:
    rolls = [roll_json(state, roll) for roll in done.rolls]
    return {"session": done.ref.session, "entry": done.ref.entry, "text": done.text, "rolls": rolls}


def _pools(state: State, who: str) -> dict[str, tuple[int, int]]:
    known = () if state.characters[who].veiled else ("HP", "FP")
    return {name: status.pool(state, who, name) for name in known}


def _in_brief(state: State, who: str) -> dict[str, Any]:
    character, pools = state.characters[who], _pools(state, who)
    found: dict[str, Any] = {
        "id": who,
        "name": character.name,
        "kind": "pc" if character.pc else "npc",
        "presence": character.presence,
        "conditions": status.conditions(state, who),
    }
    if pools:
        found["pools"] = {name: {"current": x, "max": most} for name, (x, most) in pools.items()}
    return found


def seat_json(seat: Seat, only: str = "") -> dict[str, Any]:
    state, fight = seat.table, seat.table.fight
    order = [fighter.who for fighter in fight.fighters] if fight else []
    return {
        "seat": seat.who,
        "session": state.session,
        "title": state.title,
        "open": state.open,
        "characters": [
            character_json(state, who) if who == seat.who else _in_brief(state, who)
            for who in sorted(state.characters)
            if only in ("", who)
        ],
        "holds": [
            {"holder": hold.holder, "victim": hold.victim, "reaches": hold.reaches or None}
            for hold in state.holds
        ],
        "scene": [{"value": row.value, "label": row.name} for row in state.scene],
        "fight": fight and {"round": fight.round, "turn": fight.turn, "order": order},
        "clock": clock_json(state),
        "asked": [{"who": seat.who, "text": asked.text} for asked in seat.asked()],
    }


def table_lines(seat: Seat, only: str = "") -> Iterator[str]:
    state = seat.table
    yield ", ".join(heading(state))
    if state.fight:
        turn = f": {state.name(state.turn)}'s turn" if state.turn else ""
        yield f"Round {state.fight.round}{turn}"
    yield from (f"Scene: {row}" for row in state.scene)
    for one in (one for one in state.roster if only in ("", one.id)):
        pools = [f"{name} {left}/{most}" for name, (left, most) in _pools(state, one.id).items()]
        told = ", ".join([*pools, *(mark.text for mark in marks(state, one.id))])
        yield f"{one.name}: {told}" if told else one.name


def waiting_lines(seat: Seat) -> Iterator[str]:
    yield from seat.waits()
    for asked in seat.asked():
        yield from asked.so_far
        yield f"Asked of you: {' / '.join(way.text for way in asked.ways)}"
