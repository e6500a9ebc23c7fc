"""Holds, wounds, pools, conditions and lasting modifiers."""

from msgspec.structs import replace

from rules.log import events as e
from rules.play import standing
from rules.telling.rows import Row, Tone
from rules.telling.wording.teller import Teller, Wording


def _hold(teller: Teller, hold: e.HoldChanged) -> None:
    holder, victim = teller.name(hold.holder), teller.name(hold.victim)
    if not teller.folding:
        amount = f"{hold.amount:+} control" if teller.gm else "control changes"
        teller.append(amount, f"{holder} on {victim}: {amount}.")
        return
    old, new = (s.control(hold.holder, hold.victim) for s in (teller.before, teller.state))
    lost = old + hold.amount - new if hold.amount > 0 and not hold.outright else 0
    _hold_row(teller, hold, new, lost)
    told = f"{holder} {'holds' if new else 'has no hold on'} {victim}"
    if teller.gm and new:
        told += f" with {new} control" + ("" if hold.outright else f" ({hold.amount:+})")
        told += f", {lost} lost over the maximum" if lost else ""
    if grip := standing.held(teller.state, hold.victim):
        plight = f"is {grip.name}"
    else:
        plight = "has no penalty" if standing.control_on(teller.state, hold.victim) else "is free"
    teller.append(f"{teller.short(hold.victim)} {plight}", f"{told}; {victim} {plight}.")


def _hold_row(teller: Teller, hold: e.HoldChanged, control: int, lost: int) -> None:
    """The control goes beside the dice that made it, or else on a row of its own."""
    rows, amount = teller.rows, f"{control} ctrl{f', {lost} lost' if lost else ''}"
    if hold.outright:
        verb = "holds" if control else "lets go of"
        what = f"{teller.short(hold.holder)} {verb} {teller.short(hold.victim)}"
        rows.append(Row(what, "", " ", amount if control and teller.gm else ""))
    elif teller.gm and rows and rows[-1].result.startswith("= "):
        rows[-1] = replace(rows[-1], result=f"{hold.amount:+}: {amount}")
    elif teller.gm:
        rows.append(Row("control", "", " ", f"{hold.amount:+}: {amount}"))


def _left(teller: Teller, who: str, pool: str) -> str:
    """What is left of a pool, and what that has just brought on."""
    if not teller.folding:
        return ""
    left, most = standing.pool(teller.state, who, pool)
    already = standing.halvings(teller.before, who)
    fresh = (word for word in standing.halvings(teller.state, who) if word not in already)
    return ", ".join([f"{pool} {left}/{most}", *fresh])


def _wounded(teller: Teller, wound: e.Wounded) -> None:
    who = wound.who
    if not teller.open(who):
        teller.add(f" is {'wounded' if wound.injury else 'not hurt'}", who)
        return
    marks = ["major wound" * wound.major, f"shock {-wound.shock}" * bool(wound.shock)]
    injury = f"{wound.injury} injury"
    note = ", ".join(filter(None, (_left(teller, who, "HP"), *marks)))
    working = f"{wound.part}: {wound.working}" if teller.gm else wound.part
    sentence = f"{teller.name(who)}, {working}: {injury}{f'; {note}' if note else ''}."
    tone: Tone = "bad" if wound.injury else "plain"
    teller.rows.append(Row(f"{teller.short(who)} {working}", sentence, " ", injury, note, tone))


def _pool(teller: Teller, change: e.PoolChanged) -> None:
    if teller.open(change.who):
        reason = f" ({change.reason})" if change.reason else ""
        text = f" {change.amount:+} {change.pool}{reason}"
        teller.add(text, change.who, _left(teller, change.who, change.pool))


def _condition(teller: Teller, event: e.ConditionChanged) -> None:
    if event.condition.startswith("crippled "):
        part = event.condition.removeprefix("crippled ")
        teller.add(f"'s {part} is {'' if event.on else 'no longer '}crippled", event.who)
    else:
        teller.state_of(event.who, f"is {'' if event.on else 'no longer '}{event.condition}")


def _posture(teller: Teller, event: e.PostureChanged) -> None:
    teller.state_of(event.who, f"is {event.posture}")


def _shock_passed(teller: Teller, event: e.ShockPassed) -> None:
    # After a roll or a rest it goes without saying.
    if not teller.rows and teller.open(event.who):
        teller.add(" is over the shock", event.who)


def _modifier(teller: Teller, event: e.ModifierSet) -> None:
    if teller.open(event.who):
        scope = "" if event.scope == "actions" else f" on {event.scope}"
        told = f"{event.value:+} {event.label}{scope}" if event.value else f"no {event.label}"
        teller.add(f"{'' if event.who else 'The scene'}: {told}", event.who)


WORDING: Wording = {
    e.HoldChanged: _hold,
    e.Wounded: _wounded,
    e.PoolChanged: _pool,
    e.ConditionChanged: _condition,
    e.PostureChanged: _posture,
    e.ShockPassed: _shock_passed,
    e.ModifierSet: _modifier,
}
