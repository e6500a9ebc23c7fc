"""Holds."""

from msgspec.structs import replace

from rules.grappling.events import HoldChanged, HoldSeen
from rules.play import status
from rules.telling.narrator import Narrator, tells
from rules.telling.rows import Row


def _tell_plight(narrator: Narrator, holder: str, victim: str, control: str = "") -> None:
    state = narrator.state
    told = f"{narrator.name(holder)} {'holds' if state.hold(holder, victim) else 'has no hold on'}"
    if grip := status.held(state, victim):
        plight = f"is {grip.name}"
    else:
        plight = "has no penalty" if any(h.victim == victim for h in state.holds) else "is free"
    name = narrator.name(victim)
    narrator.append(
        f"{narrator.short(victim)} {plight}", f"{told} {name}{control}; {name} {plight}."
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


@tells(HoldChanged)
def _changed(narrator: Narrator, hold: HoldChanged) -> None:
    holder, victim, rows = hold.holder, hold.victim, narrator.rows
    if not narrator.folding:
        amount = f"{hold.amount:+} control"
        narrator.append(amount, f"{narrator.name(holder)} on {narrator.name(victim)}: {amount}.")
        return
    old, new = (state.control(holder, victim) for state in (narrator.before, narrator.state))
    lost = old + hold.amount - new if hold.amount > 0 and not hold.outright else 0
    change = hold.amount if hold.amount > 0 else new - old
    amount = f"{new} ctrl{f', {lost} lost' if lost else ''}"
    # The control goes beside the dice that made it, or else on a row of its own.
    if hold.outright:
        _tell_outright(narrator, holder, victim, amount if new else "")
    elif rows and rows[-1].result.startswith("= "):
        rows[-1] = replace(rows[-1], result=f"{change:+}: {amount}")
    else:
        rows.append(Row("control", "", " ", f"{change:+}: {amount}"))
    told = f" with {new} control" + ("" if hold.outright else f" ({change:+})")
    told += f", {lost} lost over the maximum" if lost else ""
    _tell_plight(narrator, holder, victim, told if new else "")
