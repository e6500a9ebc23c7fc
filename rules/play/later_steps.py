"""Steps that format 1 lacked. They take no place among a line's dice, and are given by name."""

from collections.abc import Iterator
from contextlib import contextmanager

from rules.log.steps import Step
from rules.play.play import Play


@contextmanager
def unplaced(play: Play) -> Iterator[None]:
    places, play.places = play.places, []
    try:
        yield
    finally:
        play.places = places


def passed_over(play: Play, steps: tuple[str, ...], after: str) -> bool:
    """A script that typed the dice that led to these steps rolls them only by name."""
    given = (*play.named, *play.answers, *play.recorded)
    if play.manner != "defaults" or any(play.step(step) in given for step in steps):
        return False
    led = (play.step(after), play.step(Step.ATTACK))
    known = {s: a.given for s, a in play.answers.items()} | {
        s: old.given for s, old in play.recorded.items()
    }
    return next((dice.typed for step in led if (dice := known.get(step))), False)
