"""The subjects of play. Each is a folder, in which these three files mean the same thing."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Literal

SUBJECTS = (
    "sessions", "rolls", "grappling", "fights", "maneuvers", "impacts", "health", "gear", "magic",
    "mind", "time", "points", "rulings", "preparing", "corrections", "seats",
)  # fmt: skip


@cache
def load(part: Literal["events", "verbs", "wording"], *subjects: str) -> None:
    """Import that file of these subjects, or of all. It registers what it holds."""
    for name in SUBJECTS:
        if (
            name in (subjects or SUBJECTS)
            and Path(__file__).parent.joinpath(name, f"{part}.py").exists()
        ):
            import_module(f"rules.{name}.{part}")
