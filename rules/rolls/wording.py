"""Rolls, other dice, and the GM's rulings in their place."""

from rules.log import event as e
from rules.points.wording import tally
from rules.telling.narrator import Narrator, Wording
from rules.telling.rows import Row, Tone

_TONES: dict[str, Tone] = {
    "critical success": "great",
    "success": "good",
    "failure": "bad",
    "critical failure": "awful",
}
_RULINGS = {"skip": "skipped", "pass": "ruled a success", "fail": "ruled a failure"}
# These are worked out from the other side's score, so they would give it away.
_TELLTALE = ("Rule of 16", "long contest")
_MOST_FACES = 12


def _score(roll: e.Rolled) -> str:
    """`Stealth 12 (default) -2 dark`"""
    marks = ", ".join(filter(None, (roll.note, "secret" * roll.secret)))
    level = "" if roll.trait == str(roll.level) else f" {roll.level}"
    score = f"{roll.trait}{level}{'%' * (roll.die == 'd100')}{f' ({marks})' if marks else ''}"
    return " ".join([score, *map(str, roll.modifiers)])


def _rolled(narrator: Narrator, roll: e.Rolled) -> None:
    result = roll.result
    telltale = any(modifier.label in _TELLTALE for modifier in roll.modifiers)
    if narrator.gm or (narrator.open(roll.who) and not telltale):
        score, dice, margin = _score(roll), str(roll.total), result.margin
        # An automatic result has no margin worth the name.
        agrees = (margin >= 0) == result.success and roll.die != "above"
        outcome = f"{roll.outcome} by {abs(margin)}" if agrees else roll.outcome
        told = f"{score}, rolled {dice}, {outcome}"
        score += f" = {roll.target}" if roll.modifiers else ""
    else:
        score = "rolls" if roll.trait == str(roll.level) else roll.trait
        dice, margin, outcome, told = "-", 0, roll.outcome, f"{score}, {roll.outcome}"
    short, full = (
        " ".join(filter(None, (named(roll.who), roll.action, named(roll.against))))
        for named in (narrator.short, narrator.name)
    )
    what = f"{'vs ' * roll.step.startswith('versus')}{short}{':' * bool(roll.action)} {score}"
    tone = _TONES[roll.outcome]
    narrator.rows.append(
        Row(what, f"{full}: {told}.", dice, outcome, "", tone, narrator.dice_seen, margin)
    )
    if roll.hash:
        narrator.append(*tally(narrator, roll.who, roll.hash))


def _thrown(narrator: Narrator, thrown: e.Thrown) -> None:
    if not narrator.open(thrown.who) or (not narrator.gm and thrown.step.startswith("effect")):
        return
    label, roll = thrown.label, thrown.roll
    if label.startswith((f"damage {roll} ", f"damage {roll}(")):
        what = label
    elif not thrown.step.startswith("effect"):
        what = f"{label} {roll}"
    elif label.startswith("control"):
        what = label.replace("control", f"control {roll}")
    else:
        what = f"{label} as {roll}"  # Dice+Adds has changed the dice
    what += " (secret)" * thrown.secret
    faces = f" ({', '.join(map(str, thrown.dice))})" if 1 < len(thrown.dice) <= _MOST_FACES else ""
    total = f", total {thrown.value}" if thrown.value != thrown.total else ""
    sentence = f"{what[:1].upper()}{what[1:]}, rolled {thrown.total}{faces}{total}."
    narrator.rows.append(
        Row(what, sentence, str(thrown.total), f"= {thrown.value}", roll=narrator.dice_seen)
    )


def _ruled(narrator: Narrator, ruled: e.Ruled) -> None:
    # The label of damage or control holds the dice of whoever dealt it.
    if ruled.step.startswith("effect") and not narrator.gm:
        return
    verdict = _RULINGS.get(ruled.ruling, f"ruled {ruled.value}" if narrator.gm else "ruled")
    label = f"{ruled.label or 'roll'}{' (secret)' * ruled.secret}"
    narrator.add(f" {label}" if ruled.who else label, ruled.who, verdict, "quiet")


def _discarded(narrator: Narrator, roll: e.Discarded) -> None:
    narrator.rows.append(Row("not kept", f"Not kept: {roll.total}.", str(roll.total), tone="quiet"))


def _contested(narrator: Narrator, contest: e.Contested) -> None:
    by = f" by {contest.margin}" if contest.margin and narrator.gm else ""
    if who := contest.winner:
        narrator.append(f"{narrator.short(who)} wins{by}", f"{narrator.name(who)} wins{by}.")
    else:
        narrator.append("a tie", "A tie.")


WORDING: Wording = {
    e.Rolled: _rolled,
    e.Thrown: _thrown,
    e.Ruled: _ruled,
    e.Discarded: _discarded,
    e.Contested: _contested,
}
