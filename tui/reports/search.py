"""Searching the log of every session, the latest first."""

import re
import unicodedata
from collections.abc import Iterator

from msgspec import Struct

from rules.log.event import Ref
from rules.views.narration import sentences
from rules.views.view import View
from tui.reports.story import entry_beat

_TERM = re.compile(r'"([^"]+)"?|([^\s"]+)')
_ACCENTS = re.compile("[\u0300-\u036f]")


class Hit(Struct, frozen=True):
    ref: Ref
    text: str
    # From the sentence that has most of the words, when an entry has several.
    best: str
    # It was undone, or could not be applied.
    struck: bool


def folded(text: str) -> str:
    """Without case or accents, so that `zoe` finds Zoë."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text.replace("’", "'"))).casefold()


def terms(query: str) -> list[str]:
    """An entry must have each word somewhere, and words in quotes together."""
    return [folded(phrase or word) for phrase, word in _TERM.findall(query)]


def search(view: View, query: str, before: Ref | None = None) -> Iterator[Hit | int]:
    """Each hit, and for every other entry its session's number, so that a caller can pause."""
    wanted = terms(query)
    for number in reversed(view.sessions if wanted else []):
        if before and number > before.session:
            continue
        yield number
        session = view.session(number)
        entries = session.log.entries if session.log else []
        for place, entry in reversed(list(enumerate(entries))):
            if not entry.number or (before and entry.ref >= before):
                continue
            beat = entry_beat(session, place)
            told = folded(f"{beat.text}\n{entry.line}")
            if all(term in told for term in wanted):
                text, said = beat.text or entry.line, sentences(session.rows(place))
                best = max(said, key=lambda x: sum(t in folded(x) for t in wanted), default=text)
                yield Hit(entry.ref, text, text[max(0, text.find(best)) :], beat.kind == "struck")
            else:
                yield number
