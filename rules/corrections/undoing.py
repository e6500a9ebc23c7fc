"""Taking entries back without erasing anything, and what any correction must not break."""

from collections.abc import Callable, Iterator, Sequence

from rules.corrections.dependents import resting_on, unsupported
from rules.errors import Entangled, Refusal
from rules.log.corrections import Revealed, Undone
from rules.log.entries import Entry, stamped
from rules.log.event import Event, Ref
from rules.log.history import History
from rules.log.session import SessionLog
from rules.log.steps import Step
from rules.play.answers import Answer, Question
from rules.play.command import Command
from rules.play.play import Play
from rules.points.events import Awarded
from rules.sessions.events import Started
from rules.views.changes import changes

# How many sessions back a bare `undo`, `redo` or `reroll` looks for the user's own entry.
_REACH = 3
# How many dependent entries are described; the offered line numbers them all.
_MOST_NAMED = 3
# How many past sessions a preview may fold again, since it runs at every key.
_MOST_PREVIEWED = 2


def history_of(play: Play) -> History:
    if play.history is None or play.history.latest is None or play.revisions is not None:
        raise Refusal("There is nothing in the log to correct.")
    return play.history


def now(play: Play) -> int:
    return history_of(play).sessions[-1]


def own_standing(play: Play) -> Iterator[tuple[SessionLog, Entry]]:
    """The user's entries that have not been undone, latest first."""
    history = history_of(play)
    for session in reversed(history.sessions[-_REACH:]):
        night = history.session_log(session)
        for entry in reversed(night.entries):
            if entry.number and entry.by == play.user and not night.verdict(entry).undone_by:
                yield night, entry


def aim(play: Play, ref: Ref) -> tuple[int, int]:
    """A correction's `target` and `past_session`."""
    return ref.entry, 0 if ref.session == now(play) else ref.session


def undone(play: Play, ref: Ref) -> Undone:
    night, place = history_of(play).find(ref)
    entry = night.entries[place]
    if by := night.verdict(entry).undone_by:
        raise Refusal(f"Entry {ref} was undone already, by {by}. `undo {by}` brings it back.")
    first = entry.events[0]
    redo = isinstance(first, Undone) and not first.redo
    summary = first.summary if isinstance(first, Undone) else f"{ref} {entry.line}"
    target, past_session = aim(play, ref)
    return Undone(summary, redo, target=target, past_session=past_session, target_at=entry.at)


def _touched(after: History, targets: Sequence[Ref]) -> Iterator[tuple[SessionLog, int]]:
    """The entries that these undos take away or, by undoing an undo, bring back."""
    for ref in targets:
        night, place = after.find(ref)
        yield night, place
        yield from _touched(after, night.entries[place].undoes)


def _left_without_a_start(after: History, targets: Sequence[Ref]) -> Iterator[Ref]:
    for night, place in _touched(after, targets):
        entry = night.entries[place]
        if isinstance(entry.events[0], Started) and night.verdict(entry).undone_by:
            for later, state in zip(night.entries[place:], night.states[place + 1 :], strict=True):
                if later.number and night.effect(later) and state.session != night.session:
                    yield later.ref


def _keep_to_the_disad_limit(play: Play, after: History, targets: Sequence[Ref]) -> None:
    """An award may come back after another was given in its place."""
    for night, place in _touched(after, targets):
        for event in night.effect(night.entries[place]):
            if isinstance(event, Awarded) and event.disad and not play.force:
                most = night.states[place].book.settings.disad_limit
                then, last = (
                    state.characters[event.who] for state in (night.states[place + 1], night.state)
                )
                if last.account.disad > most and last.account.disad > then.account.disad:
                    play.limit(f"{last.name} would have more than {most} for disadvantages")


def conclude(play: Play, events: list[Event], asks: bool, offer: Callable[[str], str]) -> None:
    """Fold the log as it would be, refuse what that breaks, and show what it changes."""
    history = history_of(play)
    assert history.latest is not None
    entry = stamped(Ref(now(play), history.latest.last_number + 1), events, None, "", "")
    after = History(history.archive, extra=[entry])
    if play.manner == "preview" and after.distance(history) > _MOST_PREVIEWED:
        play.events, play.changes = events, ["What that changes is worked out at Enter."]
        return
    known = {fault.ref for fault in history.faults} - {entry.fixes}
    broken = {f.ref: f.problem for f in after.faults if f.ref not in known}
    orphans = _left_without_a_start(after, entry.undoes)
    broken = dict.fromkeys(orphans, "belongs to that session") | broken
    if entry.fixes in broken:
        raise Refusal(f"Fixed like that, entry {entry.fixes} {broken[entry.fixes]}.")
    broken = broken or resting_on(history, after) or unsupported(history, after)
    if broken:
        lines = [f"{ref} ({_line(history, ref)}) {why}" for ref, why in sorted(broken.items())]
        together = offer(" ".join(map(str, sorted(broken))))
        if len(lines) > _MOST_NAMED + 1:
            lines[_MOST_NAMED:] = [f"and {len(lines) - _MOST_NAMED} more"]
        raise Entangled(f"Later entries depend on that: {'; '.join(lines)}.", together)
    _keep_to_the_disad_limit(play, after, entry.undoes)
    play.events, play.state = events, after.state
    play.changes = changes(history.state, after.state)
    if asks and play.manner == "asking" and Step.CONFIRM not in play.answers:
        raise Question(Step.CONFIRM, "Make this correction?", kind="confirm")
    if play.answers.get(Step.CONFIRM, Answer()).choice == "no":
        raise Refusal("Nothing was changed.")


def _line(history: History, ref: Ref) -> str:
    night, place = history.find(ref)
    return night.entries[place].line


class Undo(Command, frozen=True, tag="undo"):
    """An undo that names its entries asks before it is made."""

    entries: tuple[Ref, ...]
    asks: bool = False

    def run(self, play: Play) -> None:
        events: list[Event] = [undone(play, ref) for ref in dict.fromkeys(self.entries)]
        named = " ".join(map(str, self.entries))
        conclude(play, events, self.asks, lambda more: f"undo {named} {more}")


def latest_own(play: Play) -> Ref:
    """The user's own latest entry that is not itself an undo or a redo."""
    own = (x for _, x in own_standing(play) if not isinstance(x.events[0], Undone))
    if (latest := next(own, None)) is None:
        raise Refusal("You have no entry to undo. Name another's, as in `undo 3.41`.")
    return latest.ref


def latest_undo(play: Play) -> Ref:
    firsts = ((entry.ref, entry.events[0]) for _, entry in own_standing(play))
    undos = (ref for ref, first in firsts if isinstance(first, Undone) and not first.redo)
    if (ref := next(undos, None)) is None:
        raise Refusal("You have no undo to take back.")
    return ref


def reveal(play: Play, refs: Sequence[Ref]) -> None:
    events: list[Event] = []
    for named in dict.fromkeys(refs):
        night, place = history_of(play).find(named)
        if original := night.entries[place].fixes:
            night, place = history_of(play).find(original)
        entry = night.entries[place]
        verdict = night.verdict(entry)
        if verdict.undone_by or verdict.revealed_by:
            why = "is undone" if verdict.undone_by else f"was revealed by {verdict.revealed_by}"
            raise Refusal(f"Entry {entry.ref} {why}.")
        if not any(event.secret for event in night.effect(entry)):
            raise Refusal(f"Entry {entry.ref} is not secret.")
        target, past_session = aim(play, entry.ref)
        summary = f"{entry.ref} {entry.line}"
        events.append(
            Revealed(summary, target=target, past_session=past_session, target_at=entry.at)
        )
    conclude(play, events, False, lambda more: f"undo {more}")
