"""Taking entries back without erasing anything, and what any correction must not break."""

from collections.abc import Callable, Iterator, Sequence

from rules.errors import Refusal
from rules.log import event as e
from rules.log.entries import Entry, stamped
from rules.log.event import Ref
from rules.log.history import History
from rules.log.session import SessionLog
from rules.play.answers import Answer, Question
from rules.play.play import Play
from rules.telling.changes import changes

# How many sessions back a bare `undo`, `redo` or `reroll` looks for the user's own entry.
_REACH = 3
# How many dependent entries are described; the offered line numbers them all.
_MOST_NAMED = 3
# How many past sessions a preview may fold again, since it runs at every key.
_MOST_PREVIEWED = 2


class Entangled(Refusal):
    """Later entries rest on what a correction would take away. `together` undoes them as well."""

    def __init__(self, message: str, together: str) -> None:
        super().__init__(f"{message} To undo those too: {together}")
        self.reason, self.together = message, together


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


def undone(play: Play, ref: Ref) -> e.Undone:
    night, place = history_of(play).find(ref)
    entry = night.entries[place]
    if by := night.verdict(entry).undone_by:
        raise Refusal(f"Entry {ref} was undone already, by {by}. `undo {by}` brings it back.")
    first = entry.events[0]
    redo = isinstance(first, e.Undone) and not first.redo
    summary = first.summary if isinstance(first, e.Undone) else f"{ref} {entry.line}"
    target, past_session = aim(play, ref)
    return e.Undone(summary, redo, target=target, past_session=past_session, target_at=entry.at)


def _touched(after: History, targets: Sequence[Ref]) -> Iterator[tuple[SessionLog, int]]:
    """The entries that these undos take away or, by undoing an undo, bring back."""
    for ref in targets:
        night, place = after.find(ref)
        yield night, place
        yield from _touched(after, night.entries[place].undoes)


def _left_without_a_start(after: History, targets: Sequence[Ref]) -> Iterator[Ref]:
    for night, place in _touched(after, targets):
        entry = night.entries[place]
        if isinstance(entry.events[0], e.Started) and night.verdict(entry).undone_by:
            for later, state in zip(night.entries[place:], night.states[place + 1 :], strict=True):
                if later.number and night.effect(later) and state.session != night.session:
                    yield later.ref


def _keep_to_the_disad_limit(play: Play, after: History, targets: Sequence[Ref]) -> None:
    """An award may come back after another was given in its place."""
    for night, place in _touched(after, targets):
        for event in night.effect(night.entries[place]):
            if isinstance(event, e.Awarded) and event.disad and not play.force:
                most = night.states[place].book.settings.disad_limit
                then, last = (
                    state.characters[event.who] for state in (night.states[place + 1], night.state)
                )
                if last.account.disad > most and last.account.disad > then.account.disad:
                    play.limit(f"{last.name} would have more than {most} for disadvantages")


def conclude(play: Play, events: list[e.Event], asks: bool, offer: Callable[[str], str]) -> None:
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
    broken = broken or _unsupported(history, after)
    if broken:
        lines = [f"{ref} ({_line(history, ref)}) {why}" for ref, why in sorted(broken.items())]
        together = offer(" ".join(map(str, sorted(broken))))
        if len(lines) > _MOST_NAMED + 1:
            lines[_MOST_NAMED:] = [f"and {len(lines) - _MOST_NAMED} more"]
        raise Entangled(f"Later entries depend on that: {'; '.join(lines)}.", together)
    _keep_to_the_disad_limit(play, after, entry.undoes)
    play.events, play.state = events, after.state
    play.changes = changes(history.state, after.state)
    if asks and play.manner == "asking" and "confirm" not in play.answers:
        raise Question("confirm", "Make this correction?", kind="confirm")
    if play.answers.get("confirm", Answer()).choice == "no":
        raise Refusal("Nothing was changed.")


def _unsupported(history: History, after: History) -> dict[Ref, str]:
    """Purchases that the skill system would not have allowed without what is taken away."""
    for pc in after.state.pcs:
        was = history.state.characters.get(pc.id)
        if was is None or was.build == pc.build:
            continue
        system = after.state.book.system
        faults = system.faults(after.state.profile(pc.id))
        if faults and not system.faults(history.state.profile(pc.id)):
            lines = (line for s in after.sessions for line in after.summary(s).ledger)
            bought = [line for line in lines if line.who == pc.id and line.kind == "purchase"]
            named = [line for line in bought if line.what in faults[0]] or bought[-1:]
            if not named:
                raise Refusal(f"That would leave {pc.name} with a broken sheet: {faults[0]}")
            return {named[-1].ref: f"would break a rule: {faults[0].removesuffix('.')}"}
    return {}


def _line(history: History, ref: Ref) -> str:
    night, place = history.find(ref)
    return night.entries[place].line


def undo(play: Play, refs: Sequence[Ref]) -> None:
    """With no entry named, the user's own latest that is not itself an undo or a redo."""
    asks = bool(refs)
    if not refs:
        own = (x for _, x in own_standing(play) if not isinstance(x.events[0], e.Undone))
        if (latest := next(own, None)) is None:
            raise Refusal("You have no entry to undo. Name another's, as in `undo 3.41`.")
        refs = [latest.ref]
    events: list[e.Event] = [undone(play, ref) for ref in dict.fromkeys(refs)]
    conclude(play, events, asks, lambda more: f"undo {' '.join(map(str, refs))} {more}")


def redo(play: Play) -> None:
    firsts = ((entry.ref, entry.events[0]) for _, entry in own_standing(play))
    undos = (ref for ref, first in firsts if isinstance(first, e.Undone) and not first.redo)
    if (ref := next(undos, None)) is None:
        raise Refusal("You have no undo to take back.")
    conclude(play, [undone(play, ref)], False, lambda more: f"undo {ref} {more}")
