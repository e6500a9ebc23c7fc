"""An exchange that is half answered: the user's own, kept outside the log until its last step."""

from msgspec import Struct

from rules.log.events import Ref
from rules.play.answers import Answers
from saves.campaign import Campaign


class Draft(Struct, frozen=True):
    line: str
    answers: Answers
    # The latest entry when it was saved.
    after: Ref


def save(campaign: Campaign, line: str, answers: Answers) -> None:
    night = campaign.history.tonight
    after = Ref(night.session, night.last_number) if night else Ref(0, 0)
    campaign.private.save("draft", Draft(line, answers, after))


def discard(campaign: Campaign) -> None:
    campaign.private.remove("draft")


def unfinished(campaign: Campaign) -> Draft | None:
    """A process can die between committing an exchange and discarding its draft."""
    draft, night = campaign.private.load("draft", Draft), campaign.history.tonight
    if draft and night:
        since = (entry for entry in night.entries if entry.number and entry.ref > draft.after)
        if any((entry.by, entry.line) == (campaign.user, draft.line.strip()) for entry in since):
            return None
    return draft
