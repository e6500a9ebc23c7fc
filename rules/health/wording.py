"""Holds, wounds, pools, conditions and lasting modifiers."""

from msgspec.structs import replace

from rules.log import event as e
from rules.play import status
from rules.telling.narrator import Narrator, Wording
from rules.telling.rows import Row, Tone


def _hold(narrator: Narrator, hold: e.HoldChanged) -> None:
    holder, victim = narrator.name(hold.holder), narrator.name(hold.victim)
    if not narrator.folding:
        amount = f"{hold.amount:+} control" if narrator.gm else "control changes"
        narrator.append(amount, f"{holder} on {victim}: {amount}.")
        return
    old, new = (s.control(hold.holder, hold.victim) for s in (narrator.before, narrator.state))
    lost = old + hold.amount - new if hold.amount > 0 and not hold.outright else 0
    _hold_row(narrator, hold, new, lost)
    told = f"{holder} {'holds' if new else 'has no hold on'} {victim}"
    if narrator.gm and new:
        told += f" with {new} control" + ("" if hold.outright else f" ({hold.amount:+})")
        told += f", {lost} lost over the maximum" if lost else ""
    if grip := status.held(narrator.state, hold.victim):
        plight = f"is {grip.name}"
    else:
        plight = "has no penalty" if status.control_on(narrator.state, hold.victim) else "is free"
    narrator.append(f"{narrator.short(hold.victim)} {plight}", f"{told}; {victim} {plight}.")


def _hold_row(narrator: Narrator, hold: e.HoldChanged, control: int, lost: int) -> None:
    """The control goes beside the dice that made it, or else on a row of its own."""
    rows, amount = narrator.rows, f"{control} ctrl{f', {lost} lost' if lost else ''}"
    if hold.outright:
        verb = "holds" if control else "lets go of"
        what = f"{narrator.short(hold.holder)} {verb} {narrator.short(hold.victim)}"
        rows.append(Row(what, "", " ", amount if control and narrator.gm else ""))
    elif narrator.gm and rows and rows[-1].result.startswith("= "):
        rows[-1] = replace(rows[-1], result=f"{hold.amount:+}: {amount}")
    elif narrator.gm:
        rows.append(Row("control", "", " ", f"{hold.amount:+}: {amount}"))


def _left(narrator: Narrator, who: str, pool: str) -> str:
    """What is left of a pool, and what that has just brought on."""
    if not narrator.folding:
        return ""
    left, most = status.pool(narrator.state, who, pool)
    already = status.halvings(narrator.before, who)
    fresh = (word for word in status.halvings(narrator.state, who) if word not in already)
    return ", ".join([f"{pool} {left}/{most}", *fresh])


def _wounded(narrator: Narrator, wound: e.Wounded) -> None:
    who = wound.who
    if not narrator.open(who):
        narrator.add(f" is {'wounded' if wound.injury else 'not hurt'}", who)
        return
    marks = ["major wound" * wound.major, f"shock {-wound.shock}" * bool(wound.shock)]
    injury = f"{wound.injury} injury"
    note = ", ".join(filter(None, (_left(narrator, who, "HP"), *marks)))
    working = f"{wound.part}: {wound.working}" if narrator.gm else wound.part
    sentence = f"{narrator.name(who)}, {working}: {injury}{f'; {note}' if note else ''}."
    tone: Tone = "bad" if wound.injury else "plain"
    narrator.rows.append(Row(f"{narrator.short(who)} {working}", sentence, " ", injury, note, tone))


def _pool(narrator: Narrator, change: e.PoolChanged) -> None:
    if narrator.open(change.who):
        reason = f" ({change.reason})" if change.reason else ""
        text = f" {change.amount:+} {change.pool}{reason}"
        narrator.add(text, change.who, _left(narrator, change.who, change.pool))


def _condition(narrator: Narrator, event: e.ConditionChanged) -> None:
    if event.condition.startswith("crippled "):
        part = event.condition.removeprefix("crippled ")
        narrator.add(f"'s {part} is {'' if event.on else 'no longer '}crippled", event.who)
    else:
        narrator.state_of(event.who, f"is {'' if event.on else 'no longer '}{event.condition}")


def _posture(narrator: Narrator, event: e.PostureChanged) -> None:
    narrator.state_of(event.who, f"is {event.posture}")


def _shock_passed(narrator: Narrator, event: e.ShockPassed) -> None:
    # After a roll or a rest it goes without saying.
    if not narrator.rows and narrator.open(event.who):
        narrator.add(" is over the shock", event.who)


def _modifier(narrator: Narrator, event: e.ModifierSet) -> None:
    if narrator.open(event.who):
        scope = "" if event.scope == "actions" else f" on {event.scope}"
        told = f"{event.value:+} {event.label}{scope}" if event.value else f"no {event.label}"
        narrator.add(f"{'' if event.who else 'The scene'}: {told}", event.who)


WORDING: Wording = {
    e.HoldChanged: _hold,
    e.Wounded: _wounded,
    e.PoolChanged: _pool,
    e.ConditionChanged: _condition,
    e.PostureChanged: _posture,
    e.ShockPassed: _shock_passed,
    e.ModifierSet: _modifier,
}
