"""Putting back entries that were erased from the log."""

from itertools import groupby

from rules.errors import Refusal
from saves.campaign import Campaign
from saves.disk import Overtaken, make_folder, write_file
from saves.grafting import Graft, Grafted
from saves.locking import locked


def restore(campaign: Campaign) -> Grafted:
    done, log = Grafted(), campaign.log
    with locked(campaign.folder):
        campaign.refresh(thorough=True)
        try:
            for session, erased in groupby(campaign.erased, lambda entry: entry.session):
                parts, stamps = log.parts(session), log.files.stamps.get(session, {})
                into = log.writable(session, parts)
                graft = Graft(session, parts, into, done)
                graft.add(erased, "Restored")
                graft.undo_repeats(campaign.user)
                make_folder(log.files.folder)
                write_file(into.path, graft.text(), stamps.get(into.path.name))
                log.scan()
        except Overtaken:
            raise Refusal("The file was saved again just now. Try once more.") from None
        finally:
            campaign.refresh(thorough=True)
    return done


def forget(campaign: Campaign) -> None:
    """Accept the log as it is."""
    campaign.recent.forget()
    campaign.refresh(thorough=True)
