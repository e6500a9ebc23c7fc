"""The table and a session as plain text."""

from collections.abc import Iterator

from rules.log.replay import Replay
from rules.log.state import State
from rules.play import defences, status
from rules.play.clock import shown_clock
from rules.seats.wording import called_for
from rules.views.narration import narrate, sentences
from tui.reports.sheet import sheet_lines, summary


def heading(state: State) -> list[str]:
    name = state.setup.name if state.setup else "Hashmark"
    if not state.session:
        return [name, "no session yet"]
    session = f"session {state.session}{'' if state.open else ' (ended)'}"
    return [name, session, *filter(None, [state.title, shown_clock(state)])]


def table_text(state: State) -> Iterator[str]:
    yield ", ".join(heading(state))
    if state.fight:
        yield f"Round {state.fight.round}: {state.name(state.fight.turn)}'s turn"
    for row in state.scene:
        yield f"Scene: {row}"
    for call in state.called:
        yield f"Asked of {called_for(state, call)}"
    shown = {character.id: character for character in state.roster} | state.characters
    for who, character in shown.items():
        marks = [who, *(["NPC"] if not character.pc else [])]
        marks += [character.presence] if character.presence in ("away", "retired") else []
        first, *rest = summary(state, who)
        yield f"\n{character.name} ({', '.join(marks)})"
        yield f"  Dodge {defences.dodge(state, who)}  {first}"
        yield from (f"  {line}" for line in rest)
    for hold in state.holds:
        grip = status.held(state, hold.victim)
        names = f"{state.name(hold.holder)} holds {state.name(hold.victim)}"
        yield f"\n{names} with {hold.control} control ({grip.name if grip else 'no penalty'})"


def sheet_text(state: State, who: str) -> Iterator[str]:
    yield state.name(who)
    for line in sheet_lines(state, who):
        yield f"\n{line.text}" if line.heading else f"  {line.text}  {line.working}".rstrip()


def session_text(replay: Replay, upto: int | None = None) -> Iterator[str]:
    """Each entry as it was told at the table, marked if the session went on to correct it."""
    frames = [n for n in range(len(replay)) if upto is None or replay.ref(n).entry <= upto]
    if not frames:
        return
    final = replay.session_log(frames[-1])
    yield ", ".join(heading(replay.state(frames[-1])))
    for frame in frames:
        entry = replay.entries[replay.places[frame]]
        verdict, told = final.verdict(entry), narrate(entry.events, replay.before(frame))
        mark = f" [fixed by {verdict.fix.ref}]" if verdict.fix else ""
        mark = f" [undone by {verdict.undone_by}]" if verdict.undone_by else mark
        yield f"{entry.ref} {' '.join(sentences(told))}{mark}"
