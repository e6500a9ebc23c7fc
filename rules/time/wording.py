"""The passing of time."""

from rules.log.clock import TimePassed
from rules.telling.narrator import Narrator, tells
from rules.units import duration_text


@tells(TimePassed)
def _passed(narrator: Narrator, event: TimePassed) -> None:
    narrator.add(f"Rested {duration_text(event.seconds)}", tone="quiet")
