"""A sheet's values as they would be typed, and rulings on them in words."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from rules.amounts import plain
from rules.sheet.inner import InnerRuling

# The value that puts a key back to what it is when a file leaves it out.
USUAL = "usual"
_KEYS = {"encumbrance": "encumbrance level", "sm": "Size Modifier", "dr": "DR", "db": "DB"}
# What one row of each table is called.
ROWS = {
    "situations": "situation",
    "modes": "mode",
    "prerequisites": "prerequisite",
    "body": "location",
    "dr": "location",
}
_SIGNED = ("bonus", "per_level", "to_hit")


def said(value: object) -> str:
    """A value as it would be typed."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Decimal):
        return str(plain(value))
    if isinstance(value, dict):
        rows = ((name, n if isinstance(n, str) else f"{plain(n):+}") for name, n in value.items())
        return ", ".join(map(" ".join, rows))
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return USUAL if value is None else str(value)


def keys_said(values: Mapping[str, Any]) -> list[str]:
    """`rate of fire 3`, for each key."""
    return [
        f"{_KEYS.get(name, name.replace('_', ' '))} {said(value) or 'none'}"
        for name, value in values.items()
    ]


def row_said(values: Mapping[str, Any]) -> str:
    """`bonus +2, to Stealth`"""
    shown = {
        "dr" if name == "all" else name: f"{x:+}" if name in _SIGNED and isinstance(x, int) else x
        for name, x in values.items()
    }
    return ", ".join(keys_said(shown))


def inner_said(ruling: InnerRuling) -> str:
    if not ruling.row:
        return f"{ruling.key.replace('_', ' ')}: {row_said(ruling.ruled)}"
    row = f'"{ruling.row}"' if ruling.key == "situations" else ruling.row
    what = f"{ROWS.get(ruling.key, ruling.key)} {row}"
    return f"{what}: {row_said(ruling.ruled)}" if ruling.ruled else f"{what} removed"
