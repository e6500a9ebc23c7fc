"""The subjects of play. Each is a folder, in which these three files mean the same thing."""

from pathlib import Path
from typing import Literal

SUBJECTS = (
    "sessions", "rolls", "grappling", "fights", "maneuvers", "impacts", "health", "gear", "magic",
    "mind", "time", "points", "rulings", "preparing", "corrections", "seats",
)  # fmt: skip


def subject_modules(part: Literal["events", "verbs", "wording"]) -> list[str]:
    """Importing one registers what it holds."""
    folder = Path(__file__).parent
    return [f"rules.{name}.{part}" for name in SUBJECTS if (folder / name / f"{part}.py").exists()]
