"""An exchange that is half answered: the user's own, kept outside the log until its last step."""

from msgspec import Struct

from rules.log.event import Ref
from rules.names import printable
from rules.play.answers import Answers
from saves.campaign import Campaign


class Draft(Struct, frozen=True):
    line: str
    answers: Answers
    # The latest entry when it was saved.
    after: Ref


def save(campaign: Campaign, line: str, answers: Answers) -> None:
    night = campaign.history.latest
    after = Ref(night.session, night.last_number) if night else Ref(0, 0)
    campaign.private.save("draft", Draft(line, answers, after))


def discard(campaign: Campaign) -> None:
    campaign.private.remove("draft")


def unfinished(campaign: Campaign) -> Draft | None:
    """A process can die between committing an exchange and discarding its draft."""
    draft, history = campaign.private.load("draft", Draft), campaign.history
    if draft is None:
        return None
    nights = (history.session_log(n) for n in history.sessions if n >= draft.after.session)
    since = (x for night in nights for x in night.entries if x.number and x.ref > draft.after)
    typed = campaign.user, printable(draft.line).strip()
    return None if any((entry.by, entry.line) == typed for entry in since) else draft
