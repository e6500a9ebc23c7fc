"""The table and the players' view a line at a time, for a terminal that cannot show panes."""

import os
import re
import select
import sys
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from itertools import islice

from rules import limits
from rules.errors import Refusal
from rules.interpreter import who_is
from rules.log.event import Ref
from rules.views.narration import sentences
from rules.views.view import SessionView, View
from saves.campaign import Campaign
from saves.health import alarms
from tui.cli.common import complain, say
from tui.reports.plain import sheet_text, table_text
from tui.reports.search import Hit, Index
from tui.reports.story import every_entry, session_named, standings, story, title_of
from tui.settings import POLL_SECONDS

_LAST_ENTRIES = 5
_MOST_HITS = 20


def typed_lines() -> Iterator[tuple[int, str]]:
    """Standard input as it arrives, without blank lines and comments."""
    if sys.stdin is None:
        return
    # Four bytes to a character and a few more, so that an endless line is refused at once.
    most = 4 * limits.LINE_LENGTH + 8
    for number, chunk in enumerate(iter(lambda: sys.stdin.buffer.readline(most), b""), 1):
        if chunk.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            raise Refusal(f"Line {number}: The script is UTF-16. Save it again as UTF-8.")
        # A CR that ends the line is a CRLF's. Any other would run several commands as one.
        if b"\r" in chunk.rstrip():
            problem = "The script's lines end in CR alone. Save it again with LF or CRLF."
            raise Refusal(f"Line {number}: {problem}")
        if len(chunk) == most:
            raise Refusal(f"Line {number}: A line holds at most {limits.LINE_LENGTH} characters.")
        line = chunk.decode("utf-8-sig", "replace").strip()
        if line and not line.startswith("#"):
            yield number, line


def _sheet(campaign: Campaign, rest: str) -> Iterator[str]:
    return sheet_text(campaign.state, who_is(rest, campaign.state))


def _recap(campaign: Campaign, rest: str) -> Iterator[str]:
    words = rest.lower().split()
    named = " ".join(word for word in words if word not in ("all", "players"))
    view = View(campaign.history, players="players" in words)
    session = view.session(session_named(named, view.sessions))
    yield ": ".join(filter(None, (f"Session {session.number}", title_of(session))))
    for beat in every_entry(session, numbered=True) if "all" in words else story(session):
        yield f"{'    ' if beat.within else '  '}{beat.text}"
    for pc in standings(session):
        yield f"{pc.name}: {pc.standing}"
        yield from (f"  {points} CP, {why}" for points, why in pc.changes)


def _find(campaign: Campaign, rest: str) -> Iterator[str]:
    """A screenful, the latest first. `find TEXT before 3.41` goes on from there."""
    more = re.fullmatch(r"(.*) before ([0-9]{1,7})\.([0-9]{1,7})", rest)
    text, before = (more[1], Ref(int(more[2]), int(more[3]))) if more else (rest, None)
    if not text.strip('" '):
        raise Refusal("Say what to look for, as in `find harbour`.")
    hits = (x for x in Index(View(campaign.history)).search(text, before) if isinstance(x, Hit))
    count = 0
    for count, hit in enumerate(islice(hits, _MOST_HITS), 1):
        yield f"{hit.ref} {hit.text}"
        if count == _MOST_HITS:
            yield f"For any earlier: find {text} before {hit.ref}"
    if not count:
        yield f"No {'earlier ' if before else ''}entry has {text}."


_LOOK_UPS = {"sheet": _sheet, "recap": _recap, "find": _find}


def converse(campaign: Campaign) -> None:
    say("\n".join([*table_text(campaign.state), *alarms(campaign), ""]))
    # One may have landed unseen as a connection dropped, and must not be typed twice.
    if night := campaign.history.latest:
        for entry in [entry for entry in night.entries if entry.number][-_LAST_ENTRIES:]:
            say(f"{entry.ref} {entry.by}: {entry.line}")
    say("This terminal cannot show the panes, so type one command a line. Ctrl+D quits.")
    say("`sheet WHO`, `recap [SESSION] [all] [players]` and `find TEXT` look things up.")
    for _, line in typed_lines():
        if line.lower() in ("quit", "exit"):
            return
        try:
            word, _, rest = line.partition(" ")
            if looked_up := _LOOK_UPS.get(word.lower()):
                campaign.poll()
                for found in looked_up(campaign, rest.strip()):
                    say(found)
            else:
                receipt = campaign.do(line)
                say(f"{receipt.entry.ref} {receipt.text}")
        except Refusal as refusal:
            complain(str(refusal))


def news(session: SessionView, told: dict[object, tuple[object, str]]) -> Iterator[str]:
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
                for line in news(session, told):
                    say(line)
            if select.select([sys.stdin], [], [], POLL_SECONDS)[0] and not os.read(0, 4096):
                return
            changed = campaign.poll()
        except Refusal:
            changed = False
