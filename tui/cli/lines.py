"""The table and the players' view a line at a time, for a terminal that cannot show panes."""

import os
import select
import sys
from collections.abc import Iterator

from rules.errors import Refusal
from rules.views.narration import sentences
from rules.views.view import SessionView, View
from saves.campaign import Campaign
from saves.health import alarms
from tui.cli.common import complain, say
from tui.cli.playing import typed_lines
from tui.reports.plain import table_text
from tui.settings import POLL_SECONDS

_LAST_ENTRIES = 5


def converse(campaign: Campaign) -> None:
    say("\n".join([*table_text(campaign.state), *alarms(campaign), ""]))
    # One may have landed unseen as a connection dropped, and must not be typed twice.
    if night := campaign.history.latest:
        for entry in [entry for entry in night.entries if entry.number][-_LAST_ENTRIES:]:
            say(f"{entry.ref} {entry.by}: {entry.line}")
    say("This terminal cannot show the panes, so type one command a line. Ctrl+D quits.")
    for _, line in typed_lines():
        if line.lower() in ("quit", "exit"):
            return
        try:
            receipt = campaign.do(line)
            say(f"{receipt.entry.ref} {receipt.text}")
        except Refusal as refusal:
            complain(str(refusal))


def _news(session: SessionView, told: dict[object, tuple[object, str]]) -> Iterator[str]:
    """What players have not yet been told of a session, or were told and no longer stands."""
    for place, (entry, version) in enumerate(session.versions()):
        was, old = told.get(entry, (None, ""))
        if version != was:
            text = " ".join(sentences(session.rows(place)))
            told[entry] = version, text
            if text != old:
                yield (f"Corrected: {text}" if old else text) if text else f"Taken back: {old}"


def follow(campaign: Campaign) -> None:
    """Print the players' lines as they come, until standard input closes."""
    told: dict[object, tuple[object, str]] = {}
    first, changed = max(campaign.history.sessions, default=0), True
    while True:
        try:
            view = View(campaign.history, players=True) if changed else None
            for session in (view.session(n) for n in view.sessions if n >= first) if view else ():
                first = session.number
                for line in _news(session, told):
                    say(line)
            if select.select([sys.stdin], [], [], POLL_SECONDS)[0] and not os.read(0, 4096):
                return
            changed = campaign.poll()
        except Refusal:
            changed = False
