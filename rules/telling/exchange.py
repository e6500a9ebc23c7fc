"""An exchange in two or three lines: the attack, the defence, and what came of them."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from rules.telling.rows import Row, packed

# A remark of up to this many letters goes beside the roll that it is about.
_ASIDE = 32


def summed(rows: Sequence[Row]) -> list[Row]:
    """Dice for damage and the checks that follow give way to their result. Nothing else is lost."""
    if not any(row.part in ("attack", "wound") for row in rows):
        return packed(rows)
    return [row for exchange in _exchanges(rows) for row in _summed(exchange)]


def _exchanges(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """An entry may hold several, and a fixed one is told twice."""
    for _, alike in groupby(rows, lambda row: row.tone == "struck"):
        found: list[Row] = []
        for row in alike:
            hurt = {x.subject for x in found if x.part == "wound"}
            if found and (row.part == "attack" or (row.part == "wound" and hurt - {row.subject})):
                yield found
                found = []
            found.append(row)
        yield found


def _summed(rows: list[Row]) -> list[Row]:
    wounds = [row for row in rows if row.part == "wound"]
    kept: list[Row] = []
    states: list[str] = []
    notes: list[str] = []
    for row in rows:
        last = kept[-1] if kept else None
        if wounds and row.part in ("damage", "wound", "check"):
            # A hash, or the mark of a correction, must still be seen.
            if row.note and (row.part != "wound" or row.tone == "struck"):
                notes.append(row.note)
        elif wounds and row.says and row.subject == wounds[0].subject:
            states.append(row.says.removeprefix("is "))
        elif wounds and row.part == "remark" and " is knocked back " in row.what:
            states.append(row.what.rpartition(" is ")[2])
        elif row.part == "remark" and last and last.part in ("attack", "defence") and _aside(row):
            aside = f"{row.what[:1].lower()}{row.what[1:]}"
            kept[-1] = replace(last, note=", ".join(filter(None, (last.note, aside))))
        else:
            kept.append(row)
    return [*packed(kept), _result(wounds, [*states, *notes])] if wounds else packed(kept)


def _aside(row: Row) -> bool:
    return len(row.what) <= _ASIDE and (row.what[:1].isdigit() or row.what.startswith("No "))


def _result(wounds: list[Row], after: list[str]) -> Row:
    """`Gunman 2 takes 31 in 4 hits: HP -21/10, major wound, unconscious`"""
    last = wounds[-1]
    if last.injury is None:
        hurt = next((wound for wound in wounds if wound.says == "is wounded"), last)
        return Row(", ".join([hurt.what, *after]), "", tone=last.tone)
    injury = sum(wound.injury or 0 for wound in wounds)
    places = {wound.brief for wound in wounds}
    told = f"takes {injury}{places.pop() if len(places) == 1 else ''}" if injury else "is not hurt"
    # The last wound has the HP that are left; an earlier one may have been the major wound.
    notes = [wound.note.split(", ") for wound in wounds if wound.tone != "struck"]
    marks = [mark for note in notes for mark in note if not mark.startswith(("HP ", "shock "))]
    left = [mark for mark in notes[-1] if mark.startswith("HP ")] if notes and injury else []
    shock = [mark for note in notes for mark in note if mark.startswith("shock ")]
    parts = dict.fromkeys(
        filter(None, [*left, *marks, *(shock if len(shock) == 1 else ()), *after])
    )
    what = f"{last.subject} {told}{': ' if parts else ''}{', '.join(parts)}"
    return Row(what, "", tone="bad" if injury and last.tone != "struck" else last.tone)
