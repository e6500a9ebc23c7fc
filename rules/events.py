"""Every kind of event that a session file may hold: those of the log and of each subject."""

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Union

from rules.log.corrections import Correction
from rules.log.event import Event
from rules.subjects import load

for _module in (
    "files",
    "rolled",
    "drawn",
    "effects",
    "spells",
    "maneuvers",
    "ground",
    "corrections",
):
    import_module(f"rules.log.{_module}")
load("events")


def _logged(kind: type[Event]) -> Iterator[type[Event]]:
    for sub in kind.__subclasses__():
        if sub.LOGGED and sub is not Correction:
            yield sub
        yield from _logged(sub)


KINDS = tuple(_logged(Event))
if TYPE_CHECKING:
    AnyEvent = Event
else:
    AnyEvent = Union[KINDS]  # noqa: UP007
