"""Old events, raised one format at a time as they are read. Their files stay as they are."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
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


def _modifier_of_1(event: Written) -> None:
    label, value, scope = event.pop("label"), event.pop("value"), event.pop("scope", "actions")
    if value:
        event.update(kind="effect", effect={"name": label, "alters": {scope: value}})
    else:
        event.update(kind="effect ended", name=label)


def _stance_of_1(event: Written) -> None:
    stance = {"name": event.pop("stance"), "kind": "stance", "until": "turn"}
    event.update(kind="effect", effect=stance)


def _purchase_of_1(event: Written) -> None:
    gain = event["gain"]
    gain["dated"] = str(sum(Decimal(str(gain.get(part, 0))) for part in ("points", "credit")))


def _remark_of_1(event: Written) -> None:
    """A rest left only this remark to say how long it was."""
    if rested := re.fullmatch(r"Rested (\d{1,6}) minutes?", event["text"], re.ASCII):
        del event["text"]
        event.update(kind="time", seconds=60 * int(rested[1]), spent="rest", inert=True)


# For each format, what makes each kind of its events one of the next format's.
_STEPS: dict[int, dict[str, Callable[[Written], None]]] = {
    1: {
        "setup": _settings_of_1,
        "sheet": lambda event: event.update(beneath=True),
        "started": lambda event: event.update(sweeps=True, unannounced=not event.get("entry")),
        "bought": _purchase_of_1,
        "remarked": _remark_of_1,
        "day": lambda event: event.update(moves=True),
        "modifier": _modifier_of_1,
        "committed": _stance_of_1,
        "steadied": lambda event: event.update(kind="effect ended", sort="shock", name="shock"),
    }
}


def upgrade(events: Iterable[Written], written_in: int) -> None:
    """Change the events in place. A malformed one is left for the schema to name."""
    for old in range(written_in, FORMAT):
        steps = _STEPS[old]
        for event in events:
            try:
                if step := steps.get(event["kind"]):
                    step(event)
            except (KeyError, TypeError, AttributeError, ArithmeticError, Refusal):
                continue
