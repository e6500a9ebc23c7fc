"""Which events of an entry the players may know of at all."""

from collections.abc import Sequence

from rules.log import event as e

# The steps that are someone's own roll, and so can be open beside another's secret one.
_OWN_STEPS = ("roll", "versus", "table")


def is_secret(event: e.Event) -> bool:
    return bool(getattr(event, "secret", False))


def _for_the_gm(event: e.Event) -> bool:
    return isinstance(event, e.Discarded) or (isinstance(event, e.Remarked) and event.private)


def public(events: Sequence[e.Event]) -> tuple[e.Event, ...]:
    """When the first roll is secret, so is all that followed from it."""
    steps = [event for event in events if isinstance(event, e.Rolled | e.Thrown | e.Ruled)]
    if steps and steps[0].secret:
        return tuple(x for x in steps if not x.secret and x.step.partition(":")[0] in _OWN_STEPS)
    return tuple(event for event in events if not is_secret(event) and not _for_the_gm(event))
