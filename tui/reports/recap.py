"""A session as Markdown, for the group's wiki or chat."""

import re
from collections.abc import Iterator
from typing import Literal

from rules.names import printable
from rules.views.view import SessionView
from tui.reports.story import Beat, every_entry, standings, story, title_of

Form = Literal["story", "entries", "sections"]

_SECTIONS = {"note": "Notes", "roll": "Notable rolls", "fight": "Fights"}
# Whatever could begin markup, a link, a mention or, at the start of an item, another block.
_MARKUP = re.compile(
    r"""[\\`*\[\]<~|^]
    | (?<![^\W_])_ | _(?![^\W_])       # but not within a word
    | &(?=\#?\w+;)                     # an entity
    | [@#](?=\S) | (?<!\S)\#           # a mention, a tag, or either end of a heading
    | :(?=//|(?!\d\d:)[\w+-]+:) | (?<=mailto): | (?<=xmpp): | (?<=www)\.   # a link or an emoji
    | ^[>:] | ^[-+=](?![\w.])          # a quotation, a list or a rule
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NUMBERED = re.compile(r"^(\d{1,9})([.)])(?=\s|$)")


def literal(text: str) -> str:
    """A user's text as Markdown that shows exactly that text."""
    text = _MARKUP.sub(lambda found: f"\\{found[0]}", printable(text).strip())
    # It takes two dollar signs to make a formula.
    text = text.replace("$", "\\$") if text.count("$") > 1 else text
    return _NUMBERED.sub(r"\1\\\2", text)


def _items(heading: str, beats: list[Beat], nested: bool = True) -> Iterator[str]:
    if beats:
        yield f"\n## {heading}\n"
    for beat in beats:
        yield f"{'  ' if beat.within and nested else ''}- {literal(beat.text)}"


def recap(session: SessionView, form: Form = "story") -> Iterator[str]:
    setup, title = session.state_at(len(session)).setup, title_of(session)
    yield f"# Session {session.number}" + (f": {literal(title)}" if title else "")
    if date := session.date():
        yield f"\n{literal(setup.name if setup else '')}, {date.astimezone():%Y-%m-%d}"
    if form == "entries":
        yield from _items("Every entry", every_entry(session, numbered=True))
    elif form == "story":
        yield from _items("The night", story(session))
    else:
        beats = story(session)
        for kind, heading in _SECTIONS.items():
            yield from _items(heading, [beat for beat in beats if beat.kind == kind], nested=False)
    if found := standings(session):
        yield "\n## Character points\n"
    for pc in found:
        yield f"- **{literal(pc.name)}**: {literal(pc.standing)}"
        yield from (f"  - {points} CP, {literal(why)}" for points, why in pc.changes)
