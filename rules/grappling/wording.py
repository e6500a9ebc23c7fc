"""Holds."""

from msgspec.structs import replace

from rules.amounts import counted
from rules.grappling import pins
from rules.grappling.events import Dragged, HoldChanged, HoldSeen
from rules.names import listed
from rules.play import status
from rules.telling.narrator import Narrator, tells
from rules.telling.rows import Row


def _tell_plight(narrator: Narrator, holder: str, victim: str, control: str = "") -> None:
    state = narrator.state
    hold = state.hold(holder, victim)
    told = f"{narrator.name(holder)} {'holds' if hold else 'has no hold on'}"
    parts = f" by the {listed(hold.parts, 'and')}" if hold and hold.parts else ""
    if grip := status.held(state, victim):
        plight = f"is {grip.name}"
    else:
        plight = "has no penalty" if any(h.victim == victim for h in state.holds) else "is free"
    name = narrator.name(victim)
    narrator.append(
        f"{narrator.short(victim)} {plight}", f"{told} {name}{parts}{control}; {name} {plight}."
    )


def _tell_outright(narrator: Narrator, holder: str, victim: str, amount: str = "") -> None:
    verb = "holds" if narrator.state.hold(holder, victim) else "lets go of"
    narrator.rows.append(
        Row(f"{narrator.short(holder)} {verb} {narrator.short(victim)}", "", " ", amount)
    )


@tells(HoldSeen)
def _seen(narrator: Narrator, hold: HoldSeen) -> None:
    if hold.outright:
        _tell_outright(narrator, hold.holder, hold.victim)
    _tell_plight(narrator, hold.holder, hold.victim)


def _doing(hold: HoldChanged, old: int, new: int) -> str:
    if hold.spent:
        return f"spends {old - new} control; {new or 'none'} left"
    if hold.amount < 0:
        return f"removes {old - new} control; {new or 'none'} left"
    if new == old:
        return f"no change; {new} control" if new else "gains no control"
    return f"gains {new - old} control" + (f"; now {new}" if old else "")


def _tell_cap(narrator: Narrator, hold: HoldChanged, lost: int) -> None:
    """Say why the hold has stopped growing, and what a pin would take."""
    state, name = narrator.state, narrator.short(hold.holder)
    told = f"{lost} lost. " if lost else ""
    if pins.pin_of(state, hold.victim).short:
        told += pins.prospect(state, hold.holder, hold.victim)
    else:
        told += f"{name} can hold only {hold.most}"
    narrator.add(told, tone="note")


@tells(HoldChanged)
def _changed(narrator: Narrator, hold: HoldChanged) -> None:
    holder, victim, rows = hold.holder, hold.victim, narrator.rows
    if not narrator.folding:
        amount = f"{hold.amount} control" if hold.outright else f"{hold.amount:+} control"
        narrator.append(amount, f"{narrator.name(holder)} on {narrator.name(victim)}: {amount}.")
        return
    old, new = (state.control(holder, victim) for state in (narrator.before, narrator.state))
    # The control goes beside the dice that made it, or else on a row of its own.
    if hold.outright:
        _tell_outright(narrator, holder, victim, f"{new} control" if new else "")
    elif rows and rows[-1].result.startswith("= "):
        rows[-1] = replace(rows[-1], result=_doing(hold, old, new))
    else:
        whose = narrator.short(holder) if hold.spent else "control"
        rows.append(Row(whose, "", " ", _doing(hold, old, new)))
    told = f" with {new} control" + ("" if hold.outright else f" ({new - old:+})")
    _tell_plight(narrator, holder, victim, told if new else "")
    if hold.most is not None and hold.amount > 0 and new >= hold.most:
        _tell_cap(narrator, hold, old + hold.amount - new)


@tells(Dragged)
def _dragged(narrator: Narrator, drag: Dragged) -> None:
    yards = counted(drag.yards, "yard")
    narrator.add(f" drags {narrator.short(drag.victim)} for {yards}", drag.holder)
