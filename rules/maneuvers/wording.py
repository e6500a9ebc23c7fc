"""Maneuvers, range and cover."""

from msgspec.structs import replace

from rules.amounts import counted
from rules.book.conditions import AIM, CONCENTRATE, EVALUATE, FEINT, READY, WAIT
from rules.log.ground import CoverTaken, RangeSet
from rules.log.maneuvers import ManeuverEnded, ManeuverTaken
from rules.play import maneuvers
from rules.telling.narrator import Narrator, tells

_DOES = {
    AIM: "aims at",
    EVALUATE: "evaluates",
    FEINT: "has feinted at",
    WAIT: "waits",
    READY: "readies",
    CONCENTRATE: "concentrates",
}
_LOSES = {AIM: "the aim", CONCENTRATE: "concentration", WAIT: "the Wait"}


def _worth(narrator: Narrator, event: ManeuverTaken) -> str:
    if event.name == FEINT:
        return f"{event.penalty} to defend" if event.penalty else ""
    state = narrator.state
    known = narrator.folding and event.who in state.characters
    taken = maneuvers.taken(state, event.who, event.name) if known else None
    if taken is None:
        return event.note
    if bonus := maneuvers.bonus(state, event.who):
        return ", ".join(filter(None, (taken.note, f"{bonus:+} next turn")))
    turns = counted(taken.turns, "turn") if taken.turns > 1 and event.name != WAIT else ""
    return ", ".join(filter(None, (taken.note, turns)))


@tells(ManeuverTaken)
def _taken(narrator: Narrator, event: ManeuverTaken) -> None:
    does, worth = _DOES.get(event.name, event.name), _worth(narrator, event)
    narrator.add(f" {does} {narrator.name(event.against)}".rstrip(), event.who, worth)
    short = f"{narrator.short(event.who)} {does} {narrator.short(event.against)}".rstrip()
    narrator.rows[-1] = replace(narrator.rows[-1], what=short)


@tells(ManeuverEnded)
def _ended(narrator: Narrator, event: ManeuverEnded) -> None:
    if event.why and event.name in _LOSES:
        narrator.add(f" loses {_LOSES[event.name]} by {event.why}", event.who, tone="quiet")


@tells(RangeSet)
def _range(narrator: Narrator, event: RangeSet) -> None:
    """The pairs that one line sets share a row."""
    far = "no range kept" if event.yards is None else f"{event.yards}yd"
    who, foe, rows = narrator.short(event.who), narrator.short(event.against), narrator.rows
    near, others = [who], [foe]
    if rows and rows[-1].what.startswith("Range: ") and rows[-1].note == far:
        left, _, right = rows[-1].what.removeprefix("Range: ").partition(" to ")
        old_near, old_others = left.split(", "), right.split(", ")
        if who in old_others or foe in old_near:
            who, foe = foe, who
        # Pairs with no one in common would read as if each side were as far from both.
        if (who in old_near or foe in old_others) and who not in old_others and foe not in old_near:
            rows.pop()
            near, others = [*old_near, who], [*old_others, foe]
    sides = (", ".join(dict.fromkeys(side)) for side in (near, others))
    narrator.add(f"Range: {' to '.join(sides)}", note=far, tone="quiet")


@tells(CoverTaken)
def _cover(narrator: Narrator, event: CoverTaken) -> None:
    worth = f" {event.penalty}{f', DR {event.dr}' if event.dr else ''}"
    narrator.state_of(
        event.who, f"is in cover{worth}" if event.penalty or event.dr else "is in the open"
    )
