"""Rolls, other dice, and the GM's rulings in their place."""

from msgspec.structs import replace

from rules.amounts import plain
from rules.log.rolled import Contested, Discarded, Remarked, Rolled, RollSeen, Ruled, Thrown
from rules.log.steps import Step
from rules.telling.narrator import Narrator, tells
from rules.telling.rows import Part, Row, Tone

_TONES: dict[str, Tone] = {
    "critical success": "great",
    "success": "good",
    "failure": "bad",
    "critical failure": "awful",
}
_RULINGS = {"skip": "skipped", "pass": "ruled a success", "fail": "ruled a failure"}
_MOST_FACES = 12
_DEFENDS = {"Dodge": "dodges", "Parry": "parries", "Block": "blocks"}
_HITS = {
    "success": "hits",
    "failure": "misses",
    "critical success": "critical hit",
    "critical failure": "critical miss",
}
_PARTS: dict[str, Part] = {
    Step.ATTACK: "attack",
    Step.DEFENCE: "defence",
    Step.KNOCKDOWN: "check",
    Step.DEATH: "check",
    Step.KNOCKBACK: "check",
    "balance": "check",
}


def tally(narrator: Narrator, who: str, what: str) -> tuple[str, str]:
    """The hashes after a change, as a note and as a sentence."""
    if not narrator.folding:
        return "hash", "Hash."
    old, new = narrator.before.characters[who].account, narrator.state.characters[who].account
    per, count = narrator.state.book.settings.hashes_per_point, new.hashes.get(what, 0)
    if points := plain(new.earned - old.earned):
        earned = f"{count or per}/{per}: +{points} CP"
        return f"hash {earned}", f"Hash {earned} tied to {new.names[what]}."
    return f"hash {count}/{per}", f"Hash {count}/{per}."


def _score(roll: Rolled) -> str:
    """`Stealth 12 (default) -2 dark`"""
    marks = ", ".join(filter(None, (roll.note, "secret" if roll.secret else "")))
    level = "" if roll.trait == str(roll.level) else f" {roll.level}"
    score = (
        f"{roll.trait}{level}{'%' if roll.die == 'd100' else ''}{f' ({marks})' if marks else ''}"
    )
    return " ".join([score, *map(str, roll.modifiers)])


def _tell_roll(narrator: Narrator, roll: Rolled | RollSeen, row: Row) -> None:
    """`row` has the score and how it went; this puts whose it is in front."""
    short, full = (
        " ".join(filter(None, (named(roll.who), roll.action, named(roll.against))))
        for named in (narrator.short, narrator.name)
    )
    short = f"vs {short}" if Step.VERSUS.names(roll.step) else short
    what = f"{short}{':' if roll.action else ''} {row.what}"
    part, result = _PARTS.get(roll.step.partition(":")[0], ""), row.result
    at = f" at {roll.target}" if isinstance(roll, Rolled) else ""
    brief = f"{short}{at}" if part else ""
    if part == "defence" and roll.action == "casts":
        brief = f"{short} {roll.trait}{at}"
    elif part == "defence" and roll.trait in _DEFENDS:
        brief = f"{narrator.short(roll.who)} {_DEFENDS[roll.trait]}{at}"
        what = what if isinstance(roll, Rolled) and roll.modifiers else brief
    elif roll.action in ("attacks", "slams"):
        result = result.replace(roll.outcome, _HITS[roll.outcome])
    if roll.secret and brief:
        brief += " (secret)"
    sentence, tone = f"{full}: {row.sentence}.", _TONES[roll.outcome]
    narrator.rows.append(
        replace(row, what=what, sentence=sentence, result=result, tone=tone, part=part, brief=brief)
    )
    if roll.hash:
        narrator.append(*tally(narrator, roll.who, roll.hash))


@tells(Rolled)
def _rolled(narrator: Narrator, roll: Rolled) -> None:
    result, score = roll.result, _score(roll)
    # An automatic result has no margin worth the name.
    agrees = (result.margin >= 0) == result.success and roll.die != "above"
    outcome = f"{roll.outcome} by {abs(result.margin)}" if agrees else roll.outcome
    what = f"{score} = {roll.target}" if roll.modifiers else score
    told = f"{score}, rolled {roll.total}, {outcome}"
    row = Row(what, told, str(roll.total), outcome, roll=narrator.dice_seen, margin=result.margin)
    _tell_roll(narrator, roll, row)


@tells(RollSeen)
def _roll_seen(narrator: Narrator, roll: RollSeen) -> None:
    _tell_roll(narrator, roll, Row(roll.trait, f"{roll.trait}, {roll.outcome}", "-", roll.outcome))


@tells(Ruled)
def _ruled(narrator: Narrator, ruled: Ruled) -> None:
    if Step.UPKEEP.names(ruled.step):
        return  # the spell tells of it
    verdict = _RULINGS.get(ruled.ruling, f"ruled {ruled.value}")
    label = f"{ruled.label or 'roll'}{' (secret)' if ruled.secret else ''}"
    if ruled.against:
        label = f"{ruled.action} {narrator.name(ruled.against)} with {label}"
    elif ruled.action:
        label = f"{ruled.action} {label}"
    told = f" {label}" if ruled.who else f"{label[:1].upper()}{label[1:]}"
    narrator.add(told, ruled.who, verdict, "quiet")
    if Step.ATTACK.names(ruled.step):
        narrator.rows[-1] = replace(narrator.rows[-1], part="attack")
    elif ruled.ruling == "value" and ruled.label.startswith("damage "):
        narrator.rows[-1] = replace(narrator.rows[-1], part="damage", note="")


@tells(Remarked)
def _remarked(narrator: Narrator, remark: Remarked) -> None:
    narrator.rows.append(Row(remark.text, f"{remark.text}.", tone="quiet", part="remark"))


@tells(Thrown)
def _thrown(narrator: Narrator, thrown: Thrown) -> None:
    label, roll = thrown.label, thrown.roll
    if label.startswith((f"damage {roll} ", f"damage {roll}(")):
        what = label
    elif not Step.EFFECT.names(thrown.step):
        what = f"{label} {roll}"
    elif label.startswith("control"):
        what = label.replace("control", f"control {roll}")
    else:
        what = f"{label} as {roll}"  # Dice+Adds has changed the dice
    what += " (secret)" if thrown.secret else ""
    faces = f" ({', '.join(map(str, thrown.dice))})" if 1 < len(thrown.dice) <= _MOST_FACES else ""
    total = f", total {thrown.value}" if thrown.value != thrown.total else ""
    sentence = f"{what[:1].upper()}{what[1:]}, rolled {thrown.total}{faces}{total}."
    part: Part = "damage" if label.startswith(("damage ", "hit location", "fragments at ")) else ""
    row = Row(what, sentence, str(thrown.total), f"= {thrown.value}", roll=narrator.dice_seen)
    narrator.rows.append(replace(row, part=part))


@tells(Discarded)
def _discarded(narrator: Narrator, roll: Discarded) -> None:
    narrator.rows.append(Row("not kept", f"Not kept: {roll.total}.", str(roll.total), tone="quiet"))


@tells(Contested)
def _contested(narrator: Narrator, contest: Contested) -> None:
    by = f" by {contest.margin}" if contest.margin else ""
    if who := contest.winner:
        narrator.append(f"{narrator.short(who)} wins{by}", f"{narrator.name(who)} wins{by}.")
    else:
        narrator.append("a tie", "A tie.")
