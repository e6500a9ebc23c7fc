"""The game itself, pure: no files but its own tables, no clock, and dice passed in.

Only the names in `__all__` are promised to programs; docs/scripts.md describes them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Refusal", "chance", "judge", "read_dice"]

if TYPE_CHECKING:
    from rules.dice import read_dice
    from rules.errors import Refusal
    from rules.success import chance, judge
else:
    _HOMES = {"Refusal": "errors", "chance": "success", "judge": "success", "read_dice": "dice"}

    def __getattr__(name: str) -> object:
        """Import on first use, so that one small module never pays for the rest."""
        if name not in _HOMES:
            raise AttributeError(f"module 'rules' has no attribute {name!r}")
        return getattr(import_module(f"rules.{_HOMES[name]}"), name)
