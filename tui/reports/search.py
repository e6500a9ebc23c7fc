"""Searching the log of every session, the latest first."""

import re
import unicodedata
from collections.abc import Iterator

from msgspec import Struct

from rules.log.event import Ref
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


class _Told(Struct, frozen=True, gc=False):
    ref: Ref
    text: str
    # The text and the line that was typed, folded.
    sought: str
    struck: bool


class Index:
    """Putting entries into words is the slow part, so a second search reuses the first's."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._sessions: dict[int, list[_Told]] = {}

    def _told(self, number: int) -> Iterator[_Told]:
        if number in self._sessions:
            yield from self._sessions[number]
            return
        session, found = self._view.session(number), []
        for place, entry in reversed(list(enumerate(session.log.entries if session.log else []))):
            if entry.number:
                beat = entry_beat(session, place)
                sought = folded(f"{beat.text}\n{entry.line}")
                found.append(
                    _Told(entry.ref, beat.text or entry.line, sought, beat.kind == "struck")
                )
                yield found[-1]
        self._sessions[number] = found

    def search(self, query: str, before: Ref | None = None) -> Iterator[Hit | int]:
        """Each hit, and for every other entry its session's number, so that a caller can pause."""
        wanted = terms(query)
        for number in reversed(self._view.sessions if wanted else []):
            if before and number > before.session:
                continue
            yield number
            for told in self._told(number):
                if all(term in told.sought for term in wanted) and (
                    not before or told.ref < before
                ):
                    yield Hit(told.ref, told.text, _from_best(told.text, wanted), told.struck)
                else:
                    yield number


def _from_best(text: str, wanted: list[str]) -> str:
    best = max(text.split(". "), key=lambda part: sum(term in folded(part) for term in wanted))
    return text[text.index(best) :]
