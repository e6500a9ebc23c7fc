"""The lines by which the panes reach time and healing. Give them the GM's state only."""

from typing import NamedTuple

from rules.book.conditions import DEAD, MORTAL, UNCONSCIOUS
from rules.language.phrases import typed_name
from rules.log.state import State
from rules.log.tallies import AIDED, BANDAGED, STABLE
from rules.telling.rows import short_name
from rules.time.dying import near_death
from rules.time.passing import timed_effects
from rules.time.recovery import FIRST_AID, PHYSICIAN, SURGERY, best_at
from rules.units import brief_duration


class Line(NamedTuple):
    """One that is not `whole` goes on the command line, to be finished there."""

    label: str
    command: str
    whole: bool = True


def _under(state: State) -> str:
    doctor = best_at(state, PHYSICIAN, trained=True)
    return f" under {typed_name(doctor)}" if doctor else ""


def for_table(state: State) -> list[Line]:
    lines = [Line("Let time pass", "time +", whole=False)]
    if state.timers or any(timed_effects(state)):
        lines.append(Line("Go on to what is next due", "time next"))
    lines += [
        Line("Rest 10 minutes", "rest 10"),
        Line("Rest for a while", "rest ", whole=False),
        Line("Sleep 8 hours", "sleep 8h"),
        Line("Recover for a day", f"recover 1{_under(state)}"),
        Line("Recover for some days", "recover ", whole=False),
        Line("Go on to the next morning", "day"),
        Line("Set a secret timer", "timer ", whole=False),
    ]
    for timer in sorted(state.timers, key=lambda timer: timer.due):
        left = brief_duration(max(1, timer.due - state.clock))
        lines.append(Line(f"Cancel {timer.text} ({left})", f"timer cancel {timer.number}"))
    return lines


def for_character(state: State, who: str) -> list[Line]:
    """Only what they need now, each by the party's best at it."""
    character, name, lines = state.characters[who], typed_name(who), []
    conditions, tallies = character.conditions, character.tallies
    if DEAD in conditions:
        return []

    def treat(label: str, verb: str, healer: str) -> None:
        if healer:
            by = short_name(state, healer)
            lines.append(Line(f"{label} by {by}", f"{verb} {typed_name(healer)} {name}"))

    sinking = UNCONSCIOUS in conditions and near_death(state, who) and not tallies.get(STABLE)
    if MORTAL in conditions or sinking:
        treat("Surgery", "stabilize", best_at(state, SURGERY))
    if "HP" in character.lost:
        if not tallies.get(AIDED):
            treat("First Aid", "aid", best_at(state, FIRST_AID))
        if not tallies.get(AIDED) and not tallies.get(BANDAGED):
            able = (pc.id for pc in state.party if not pc.down and pc.id != who)
            treat("Bandage", "bandage", next(able, "" if character.down else who))
        lines.append(Line("Recover for a day", f"recover 1 {name}{_under(state)}"))
    if set(character.lost) - {"HP"}:
        lines.append(Line("Rest 10 minutes", f"rest 10 {name}"))
    lines.append(Line("Tire", f"exert {name} ", whole=False))
    return [*lines, Line("Poison", f"poison {name} ", whole=False)]
