"""Putting back entries that were erased from the log."""

from msgspec.structs import replace

from rules.errors import Refusal
from rules.log.entries import Entry
from rules.log.events import Correction, Event, Ref
from saves.campaign import Campaign
from saves.disk import Overtaken
from saves.locking import locked
from saves.session_file import render


def restore(campaign: Campaign) -> dict[Ref, Ref]:
    """Each goes at the end of its own session, under the next number. Gives old refs and new."""
    moved: dict[Ref, Ref] = {}
    with locked(campaign.folder):
        campaign.refresh(thorough=True)
        log, erased = campaign.log, campaign.erased
        for session in sorted({entry.session for entry in erased}):
            present = log.entries(session) if session in log.sessions() else ()
            last, entries = max((entry.number for entry in present), default=0), []
            for entry in (entry for entry in erased if entry.session == session):
                if entry.number:
                    last += 1
                    moved[entry.ref] = Ref(session, last)
                number = last if entry.number else 0
                events = (_renumbered(event, session, number, moved) for event in entry.events)
                entries.append(Entry(session, number, tuple(events)))
            try:
                log.append(session, entries, b"".join(render(x, "Restored") for x in entries))
            except Overtaken:
                raise Refusal("The file was saved again just now. Try once more.") from None
        campaign.refresh(thorough=True)
    return moved


def _renumbered(event: Event, session: int, number: int, moved: dict[Ref, Ref]) -> Event:
    if isinstance(event, Correction) and event.aim(session) in moved:
        event = replace(event, target=moved[event.aim(session)].entry)
    return replace(event, entry=number)


def forget(campaign: Campaign) -> None:
    """Accept the log as it is."""
    campaign.recent.forget()
    campaign.refresh(thorough=True)
