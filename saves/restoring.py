"""Putting back entries that were erased from the log."""

from collections.abc import Iterable
from itertools import groupby

from msgspec.structs import replace

from rules.errors import Refusal
from rules.log.entries import Entry
from rules.log.event import Correction, Event, Ref
from saves.campaign import Campaign
from saves.disk import Overtaken
from saves.locking import locked
from saves.log import Log
from saves.session_file import inserted, render


def restore(campaign: Campaign) -> dict[Ref, Ref]:
    """Gives each entry's old ref and its new one, which differ if its number has been taken."""
    moved: dict[Ref, Ref] = {}
    with locked(campaign.folder):
        campaign.refresh(thorough=True)
        try:
            for session, erased in groupby(campaign.erased, lambda entry: entry.session):
                campaign.log.rewrite(session, _mended(campaign.log, session, erased, moved))
        except Overtaken:
            raise Refusal("The file was saved again just now. Try once more.") from None
        finally:
            campaign.refresh(thorough=True)
    return moved


def _mended(log: Log, session: int, erased: Iterable[Entry], moved: dict[Ref, Ref]) -> bytes:
    """An entry goes back in its own place if that is free, since later ones may rest on it.

    Once one has had to go at the end, so do those after it, which keeps them in order.
    """
    data = log.text(session)
    held = [x for y in log.entries(session) for x in y.events] if session in log.sessions() else []
    ahead: list[Event] = []
    displaced = False
    for entry in erased:
        if not entry.number:
            ahead = list(entry.events)
            continue
        numbers = [event.entry for event in held]
        displaced = displaced or entry.number in numbers
        number = max(numbers) + 1 if displaced else entry.number
        place = max((n for n, other in enumerate(numbers, 1) if 0 < other < number), default=0)
        # The sheets and settings that were logged ahead of it may still be there.
        if held[place : place + len(ahead)] == ahead:
            place, ahead = place + len(ahead), []
        events = [*ahead, *(_renumbered(x, session, number, moved) for x in entry.events)]
        moved[entry.ref] = Ref(session, number)
        text = render(Entry(session, number, tuple(events)), f"{moved[entry.ref]} Restored")
        data, held[place:place], ahead = inserted(data, place, text), events, []
    return data


def _renumbered(event: Event, session: int, number: int, moved: dict[Ref, Ref]) -> Event:
    if isinstance(event, Correction) and event.aim(session) in moved:
        event = replace(event, target=moved[event.aim(session)].entry)
    return replace(event, entry=number)


def forget(campaign: Campaign) -> None:
    """Accept the log as it is."""
    campaign.recent.forget()
    campaign.refresh(thorough=True)
