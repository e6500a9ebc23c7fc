"""A session as Markdown, for the group's wiki or chat."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from rules.amounts import counted, plain, signed
from rules.book.conditions import DEAD, MORTAL, UNCONSCIOUS
from rules.health.events import ConditionChanged
from rules.log.effects import EffectEnded
from rules.log.rolled import Rolled, RollSeen, Thrown
from rules.log.state import State
from rules.names import listed, printable
from rules.points.ledger import described, progress
from rules.sessions.events import Noted
from rules.telling.narrator import Moment
from rules.views.narration import narrated, sentences
from rules.views.view import SessionView

_FALLEN = (DEAD, MORTAL, UNCONSCIOUS)
# Whatever could begin markup, a link, a mention or, at the start of an item, another block.
_MARKUP = re.compile(
    r"[\\`*_\[\]<>&~|#$@^]|:(?=\S)|^[-+=]|(?<=^\d)[.)]|(?<=\d\d)[.)](?= |$)|(?<=www)\."
)


def literal(text: str) -> str:
    """A user's text as Markdown that shows exactly that text."""
    return _MARKUP.sub(lambda found: f"\\{found[0]}", printable(text).strip())


def _notable(happened: list[Moment]) -> Iterator[str]:
    """Criticals, secrets, and the failures that earned a point."""
    for moment in happened:
        event = moment.event
        if isinstance(event, Rolled | RollSeen):
            old, new = (state.characters.get(event.who) for state in (moment.before, moment.after))
            earned = old and new and old.account.earned != new.account.earned
            notable = event.outcome.startswith("critical") or event.secret or earned
        else:
            notable = isinstance(event, Thrown) and event.secret
        if notable:
            yield " ".join(sentences(narrated([moment])))


def _fights(happened: list[Moment], last: State) -> Iterator[str]:
    fallen: dict[str, str] = {}

    def told(state: State, going: bool) -> str:
        assert state.fight
        names = listed((state.name(fighter.who) for fighter in state.fight.fighters), "and", 20)
        down = [f"{state.name(who)} {how}" for who, how in fallen.items() if how]
        text = f"{names}: {counted(state.fight.round, 'round')}{', still going' if going else ''}."
        return f"{text} Down: {', '.join(down)}." if down else text

    for moment in (moment for moment in happened if moment.before.fight):
        event = moment.event
        if isinstance(event, ConditionChanged) and event.condition in _FALLEN:
            fallen[event.who] = event.condition if event.on else ""
        elif isinstance(event, EffectEnded) and event.sort == "condition":
            fallen.pop(event.who, None)
        elif not moment.after.fight:
            yield told(moment.before, going=False)
            fallen.clear()
    if last.fight:
        yield told(last, going=True)


def _points(session: SessionView) -> Iterator[str]:
    lines, state = session.ledger(), session.state_at(len(session))
    # Downtime logs the edits made since the night, and they are no part of it.
    played = next(
        (past for past in map(session.state_at, range(len(session), -1, -1)) if past.open), state
    )
    there = {*played.characters, *(line.who for line in lines if line.kind != "carried")}
    state = replace(state, setup=played.setup)
    for pc in (pc for pc in state.pcs if pc.id in there):
        standing = ", ".join([f"{plain(pc.account.free)} free CP", *progress(state, pc.id)])
        yield f"- **{literal(pc.name)}**: {literal(standing)}"
        for line in (line for line in lines if line.who == pc.id):
            yield f"  - {signed(line.points)} CP, {literal(described(line))}"


def recap(session: SessionView) -> Iterator[str]:
    state = session.state_at(len(session))
    title = f": {literal(state.title)}" if state.title and state.session == session.number else ""
    yield f"# Session {session.number}{title}"
    if date := session.date():
        yield f"\n{literal(state.setup.name if state.setup else '')}, {date.astimezone():%Y-%m-%d}"
    happened = [moment for place in range(len(session)) for moment in session.moments(place)]
    noted = (moment.event for moment in happened if isinstance(moment.event, Noted))
    notes = [f"(secret) {note.text}" if note.secret else note.text for note in noted]
    sections = {
        "Notes": notes,
        "Notable rolls": _notable(happened),
        "Fights": _fights(happened, state),
    }
    for heading, items in sections.items():
        if lines := [f"- {literal(item)}" for item in items]:
            yield from (f"\n## {heading}\n", *lines)
    if state.pcs:
        yield from ("\n## Character points\n", *_points(session))
