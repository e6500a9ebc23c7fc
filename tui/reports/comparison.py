"""A comparison of rulesets as plain text and as JSON."""

from math import log
from textwrap import wrap
from typing import Any

from rules.amounts import plain
from rules.book.ruleset import RULESETS
from rules.success import percent
from rules.workshop.compare import Cell, Comparison, Step

# Each ruleset's initial marks its curve.
MARKS = {name: name[0].upper() for name in RULESETS}
_SHARED = "*"
_NARROWEST_NAME = 10
_CELL = 10
_TICKS = (0, 1, 2, 4, 8, 16, 32, 64, 125, 250, 500, 1000, 2000, 4000, 8000)


def table(comparison: Comparison, width: int = 78) -> list[str]:
    """What the same points buy, what today's roll would cost, and then whatever is missing."""
    rows = comparison.rows
    if not rows:
        return [f"{comparison.who} has no skills to compare."]
    room = max(_NARROWEST_NAME, width - 6 - _CELL * len(RULESETS))
    room = min(room, max(_NARROWEST_NAME, *(len(row.name) + 1 for row in rows)))

    def line(name: str, first: object, cells: list[str]) -> str:
        name = name if len(name) < room else f"{name[: room - 2]}~"
        return f"{name:<{room}}{first!s:>6}{''.join(f'{cell:>{_CELL}}' for cell in cells)}"

    heads = [name if len(name) < _CELL else name.partition("-")[0] for name in RULESETS]
    title = f"{comparison.who}, built under {comparison.ruleset}: what the same points give"
    lines = [*wrap(title, width), line("Level", "Points", heads)]
    lines += [line(r.name, plain(r.points), [*map(_bought, r.cells.values())]) for r in rows]
    lines += ["", *wrap("Points for as good a roll as today's, buying each skill alone", width)]
    lines.append(line("Cost", "Today", heads))
    for row in rows:
        today = row.cells[comparison.ruleset].bought
        costs = [str(plain(c.match.cost)) if c.match else "-" for c in row.cells.values()]
        lines.append(line(row.name, today.level if today else "-", costs))
    notes = [
        row for note in _notes(comparison) for row in wrap(note, width, subsequent_indent="  ")
    ]
    return [*lines, "", *notes] if notes else lines


def _bought(cell: Cell) -> str:
    return f"{cell.bought.level} {percent(cell.bought.chance):>4}" if cell.bought else "-"


def _notes(comparison: Comparison) -> list[str]:
    skills: dict[tuple[str, str], list[str]] = {}
    for name in RULESETS:
        for row in comparison.rows:
            if note := row.cells[name].note:
                skills.setdefault((name, note), []).append(row.name)
    rulesets: dict[str, list[str]] = {}
    for (name, note), found in skills.items():
        rulesets.setdefault(f"{note} ({', '.join(found)})", []).append(name)
    return [f"{', '.join(names)}: {note}." for note, names in rulesets.items()]


def plot(comparison: Comparison, skill_name: str, width: int = 78, height: int = 18) -> list[str]:
    """Chance against cost. Costs run from an eighth to thousands, so that axis is logarithmic."""
    row = comparison.row(skill_name)
    curves = {name: cell.curve for name, cell in row.cells.items() if cell.curve}
    legend = wrap("  ".join(f"{MARKS[name]}:{name}" for name in curves) + "  *:several", width)
    missing = [name for name in RULESETS if name not in curves]
    legend += wrap(f"No counterpart under {', '.join(missing)}.", width) if missing else []
    columns, rows = max(10, width - 6), max(3, height - 3 - len(legend))
    dearest = float(max((step.cost for curve in curves.values() for step in curve), default=0))

    def across(cost: float) -> int:
        return round(log(1 + 2 * cost) / log(1 + 2 * max(dearest, 1)) * (columns - 1))

    grid = [[" "] * columns for _ in range(rows)]
    for name, curve in curves.items():
        for step in curve:
            marks, x = grid[round((1 - step.chance) * (rows - 1))], across(float(step.cost))
            marks[x] = MARKS[name] if marks[x] in (" ", MARKS[name]) else _SHARED
    labels = {round((1 - share / 100) * (rows - 1)): f"{share}%" for share in (25, 75, 50, 0, 100)}
    axis, numbers = ["-"] * columns, ""
    for tick in (tick for tick in _TICKS if tick <= dearest):
        x = across(tick)
        if (not numbers or len(numbers) < x) and x + len(str(tick)) <= columns:
            axis[x], numbers = "+", f"{numbers:<{x}}{tick}"
    return [
        f"{row.name}: chance of success against points spent"[:width],
        *(f"{labels.get(y, ''):>4} |{''.join(marks)}".rstrip() for y, marks in enumerate(grid)),
        f"     +{''.join(axis)}",
        f"      {numbers}",
        *legend,
    ]


def as_json(comparison: Comparison) -> dict[str, Any]:
    found: dict[str, Any] = {"skills": {}, "spells": {}}
    for row in comparison.rows:
        found["spells" if row.spell else "skills"][row.name] = {
            name: _roll(cell.bought)
            | {
                "points": plain(row.points),
                "cost": plain(cell.match.cost) if cell.match else None,
                "curve": [{"cost": plain(step.cost)} | _roll(step) for step in cell.curve],
                "note": cell.note or None,
            }
            for name, cell in row.cells.items()
        }
    return found | {"who": comparison.who, "ruleset": comparison.ruleset}


def _roll(step: Step | None) -> dict[str, Any]:
    return {
        "level": step.level if step else None,
        "chance": round(float(step.chance), 4) if step else None,
    }
