"""Old events, raised one format at a time as they are read. Their files stay as they are."""

from collections.abc import Callable, Iterable
from typing import Any

from rules.book.ruleset import ruleset
from rules.errors import Refusal
from rules.log.event import FORMAT

# An event as its file has it, before its keys are checked.
Written = dict[str, Any]


def _settings_of_1(event: Written) -> None:
    """A setting that format 1 lacked takes the value that format 1 played by."""
    setup = event["setup"]
    lacked = dict(ruleset(setup["ruleset"]).format_1)
    settings = setup["settings"]
    settings["options"] = lacked.pop("options", {}) | settings["options"]
    setup["settings"] = lacked | settings


# For each format, what makes each kind of its events one of the next format's.
_STEPS: dict[int, dict[str, Callable[[Written], None]]] = {1: {"setup": _settings_of_1}}


def upgrade(events: Iterable[Written], written_in: int) -> None:
    """Change the events in place. A malformed one is left for the schema to name."""
    for old in range(written_in, FORMAT):
        steps = _STEPS[old]
        for event in events:
            try:
                if step := steps.get(event["kind"]):
                    step(event)
            except (KeyError, TypeError, AttributeError, Refusal):
                continue
