"""A session as Markdown, for the group's wiki or chat."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from rules.amounts import counted, plain, signed
from rules.log import event as e
from rules.log.digest import ledger
from rules.log.fold import fold
from rules.log.session import SessionLog
from rules.log.state import DEAD, MORTAL, UNCONSCIOUS
from rules.names import listed, printable
from rules.points.ledger import described, progress
from rules.telling.narration import narrate, sentences
from rules.telling.players import players_night
from rules.telling.secrets import is_secret, public

_FALLEN = (DEAD, MORTAL, UNCONSCIOUS)
# Whatever could begin markup, a link, a mention or, at the start of an item, another block.
_MARKUP = re.compile(
    r"[\\`*_\[\]<>&~|#$@^]|:(?=\S)|^[-+=]|(?<=^\d)[.)]|(?<=\d\d)[.)](?= |$)|(?<=www)\."
)


def literal(text: str) -> str:
    """A user's text as Markdown that shows exactly that text."""
    return _MARKUP.sub(lambda found: f"\\{found[0]}", printable(text).strip())


def _notable(night: SessionLog, gm: bool) -> Iterator[str]:
    for place, entry in enumerate(night.entries):
        events = night.effect(entry)
        visible = events if gm else public(events)
        for number, event in enumerate(events):
            if not isinstance(event, e.Rolled | e.Thrown) or not any(event is v for v in visible):
                continue
            critical = isinstance(event, e.Rolled) and event.result.critical
            hashed = isinstance(event, e.Rolled) and bool(event.hash)
            if not (critical or hashed or is_secret(event)):
                continue
            before = fold(night.states[place], events[:number])
            if critical or is_secret(event) or fold(before, [event]).payments != before.payments:
                yield " ".join(sentences(narrate([event], before, gm)))


def _fights(night: SessionLog) -> Iterator[str]:
    fallen: dict[str, str] = {}
    for place, entry in enumerate(night.entries):
        state, after = night.states[place], night.states[place + 1]
        if state.fight:
            for event in night.effect(entry):
                if isinstance(event, e.ConditionChanged) and event.condition in _FALLEN:
                    fallen[event.who] = event.condition if event.on else ""
        last = place == len(night.entries) - 1
        fight = state.fight if not after.fight else after.fight if last else None
        if fight:
            names = listed((state.name(fighter.who) for fighter in fight.fighters), "and", 20)
            down = [f"{after.name(who)} {how}" for who, how in fallen.items() if how]
            told = f"{names}: {counted(fight.round, 'round')}{', still going' * bool(after.fight)}."
            yield f"{told} Down: {', '.join(down)}." if down else told
            fallen = {}


def _points(night: SessionLog) -> Iterator[str]:
    lines, state = list(ledger(night)), night.state
    # Downtime logs the edits made since the night, and they are no part of it.
    played = next((past for past in reversed(night.states) if past.open), state)
    there = {*played.characters, *(line.who for line in lines if line.kind != "carried")}
    state = replace(state, setup=played.setup)
    for pc in (pc for pc in state.pcs if pc.id in there):
        standing = ", ".join([f"{plain(pc.account.free)} free CP", *progress(state, pc.id)])
        yield f"- **{literal(pc.name)}**: {literal(standing)}"
        for line in (line for line in lines if line.who == pc.id):
            yield f"  - {signed(line.points)} CP, {literal(described(line))}"


def recap(night: SessionLog, gm: bool = False) -> Iterator[str]:
    night = night if gm else players_night(night)
    state = night.state
    title = f": {literal(state.title)}" if state.title and state.session == night.session else ""
    yield f"# Session {night.session}{title}"
    if date := next((entry.at for entry in night.entries if entry.at), None):
        yield f"\n{literal(state.setup.name if state.setup else '')}, {date.astimezone():%Y-%m-%d}"
    notes = [
        f"{'(secret) ' * event.secret}{event.text}"
        for entry in night.entries
        for event in night.effect(entry)
        if isinstance(event, e.Noted) and (gm or not event.secret)
    ]
    sections = {"Notes": notes, "Notable rolls": _notable(night, gm), "Fights": _fights(night)}
    for heading, items in sections.items():
        if lines := [f"- {literal(item)}" for item in items]:
            yield from (f"\n## {heading}\n", *lines)
    if state.pcs:
        yield from ("\n## Character points\n", *_points(night))
