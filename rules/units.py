"""Durations and distances, as they are typed and as they are told."""

import re
from collections.abc import Mapping
from fractions import Fraction

from rules.amounts import counted

MINUTE, HOUR, DAY = 60, 3600, 86400
# A turn is a second.
_SECONDS = {
    1: "s sec secs second seconds turn turns round rounds",
    MINUTE: "min mins minute minutes",
    HOUR: "h hr hrs hour hours",
    DAY: "d day days",
    7 * DAY: "w wk wks week weeks",
    30 * DAY: "month months",
    365 * DAY: "yr year years",
}
# A metre counts as a yard.
_YARDS = {
    Fraction(1): "y yd yds yard yards m metre metres meter meters",
    Fraction(1, 3): "ft foot feet",
    Fraction(1000): "km",
    Fraction(1760): "mi mile miles",
}
SECONDS = {unit: Fraction(size) for size, units in _SECONDS.items() for unit in units.split()}
YARDS = {unit: size for size, units in _YARDS.items() for unit in units.split()}
_SPANS = (
    (365 * DAY, "year", "yr"),
    (DAY, "day", "d"),
    (HOUR, "hour", "h"),
    (MINUTE, "minute", "min"),
    (1, "second", "s"),
)
_PART = re.compile(r"(\d{1,12}(?:\.\d{1,6})?|\.\d{1,6}) ?([a-z]+)", re.ASCII)


def measure(text: str, units: Mapping[str, Fraction]) -> Fraction | None:
    """`20yd`, `3 days` or `1h30min`, in the smallest unit. None for anything else."""
    text = text.lower()
    parts = _PART.findall(text)
    if not parts or _PART.sub("", text) or any(unit not in units for _, unit in parts):
        return None
    return sum((Fraction(number) * units[unit] for number, unit in parts), Fraction(0))


def duration_text(seconds: int) -> str:
    """`8 hours`, or `1 day 30 minutes`."""
    parts = []
    for size, name, _ in _SPANS:
        count, seconds = divmod(seconds, size)
        if count:
            parts.append(counted(count, name))
    return " ".join(parts) or "no time"


def brief_duration(seconds: int) -> str:
    """For a narrow pane: `45s`, `10min`, `3h` or `40d`, rounded up."""
    size, _, unit = next(
        (span for span in _SPANS if seconds >= 2 * span[0] or not seconds % span[0]), _SPANS[-1]
    )
    return f"{-(-seconds // size)}{unit}"
