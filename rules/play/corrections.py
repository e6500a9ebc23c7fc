"""Taking entries back and judging them again, without erasing anything."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from rules.dice import Dice, read_dice
from rules.errors import Refusal
from rules.log import events as e
from rules.log.entries import Entry, stamped
from rules.log.events import Ref
from rules.log.history import History
from rules.log.night import Night
from rules.names import listed
from rules.play.answers import Answer, Given, Question
from rules.play.table import Play
from rules.success import dice_for, judge
from rules.telling.changes import changes

Roll = e.Rolled | e.Thrown
# How many sessions back a bare `undo`, `redo` or `reroll` looks for the user's own entry.
_REACH = 3
_RANKS = ("critical failure", "failure", "success", "critical success")


class Entangled(Refusal):
    """Later entries rest on what a correction would take away. `together` undoes them as well."""

    def __init__(self, message: str, together: str) -> None:
        super().__init__(f"{message} To undo those too: {together}")
        self.reason, self.together = message, together


def _history(play: Play) -> History:
    if play.history is None or play.history.tonight is None or play.revisions is not None:
        raise Refusal("There is nothing in the log to correct.")
    return play.history


def now(play: Play) -> int:
    return _history(play).sessions[-1]


def own_standing(play: Play) -> Iterator[tuple[Night, Entry]]:
    """The user's entries that have not been undone, latest first."""
    history = _history(play)
    for session in reversed(history.sessions[-_REACH:]):
        night = history.night(session)
        for entry in reversed(night.entries):
            if entry.number and entry.by == play.user and not night.verdict(entry).undone_by:
                yield night, entry


def _aim(play: Play, ref: Ref) -> dict[str, int]:
    return {"target": ref.entry, "past_session": 0 if ref.session == now(play) else ref.session}


def _undone(play: Play, ref: Ref) -> e.Undone:
    night, place = _history(play).find(ref)
    entry = night.entries[place]
    if by := night.verdict(entry).undone_by:
        raise Refusal(f"Entry {ref} was undone already, by {by}. `undo {by}` brings it back.")
    first = entry.events[0]
    redo = isinstance(first, e.Undone) and not first.redo
    summary = first.summary if isinstance(first, e.Undone) else f"{ref} {entry.line}"
    return e.Undone(summary, redo, **_aim(play, ref))  # type: ignore[arg-type]


def _left_without_a_start(history: History, after: History, targets: Sequence[Ref]) -> list[Ref]:
    orphans = []
    for ref in targets:
        night, place = history.find(ref)
        if any(isinstance(event, e.Started) for event in night.entries[place].events):
            then = after.night(ref.session)
            orphans += [x.ref for x in then.entries[place + 1 :] if x.number and then.effect(x)]
    return orphans


def _conclude(play: Play, events: list[e.Event], asks: bool, offer: Callable[[str], str]) -> None:
    """Fold the log as it would be, refuse what that breaks, and show what it changes."""
    history = _history(play)
    assert history.tonight is not None
    entry = stamped(Ref(now(play), history.tonight.last_number + 1), events, None, "", "")
    after = History(history.archive, extra=[entry])
    known = {fault.ref for fault in history.faults}
    broken = {f.ref: f.problem for f in after.faults if f.ref not in known}
    orphans = _left_without_a_start(history, after, entry.undoes)
    broken = dict.fromkeys(orphans, "belongs to that session") | broken
    if entry.fixes in broken:
        raise Refusal(f"Fixed like that, entry {entry.fixes} {broken[entry.fixes]}.")
    broken = broken or _unsupported(history, after)
    if broken:
        lines = [f"{ref} ({_line(history, ref)}) {why}" for ref, why in sorted(broken.items())]
        together = offer(" ".join(map(str, sorted(broken))))
        raise Entangled(f"Later entries depend on that: {listed(lines, 'and', 4)}.", together)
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
    events: list[e.Event] = [_undone(play, ref) for ref in dict.fromkeys(refs)]
    _conclude(play, events, asks, lambda more: f"undo {' '.join(map(str, refs))} {more}")


def redo(play: Play) -> None:
    for _, entry in own_standing(play):
        if isinstance(first := entry.events[0], e.Undone) and not first.redo:
            events: list[e.Event] = [_undone(play, entry.ref)]
            _conclude(play, events, False, lambda more: f"undo {entry.ref} {more}")  # noqa: B023
            return
    raise Refusal("You have no undo to take back.")


class Revisit:
    """An old entry, opened to be judged again against the state before it."""

    def __init__(self, play: Play, ref: Ref) -> None:
        night, place = _history(play).find(ref)
        if original := night.entries[place].fixes:
            night, place = _history(play).find(original)
        self.play, self.entry, self.before = play, night.entries[place], night.states[place]
        verdict, self.events = night.verdict(self.entry), night.effect(self.entry)
        if verdict.undone_by:
            raise Refusal(
                f"Entry {self.entry.ref} is undone. `undo {verdict.undone_by}` restores it."
            )
        self.rolls: list[Roll] = [event for event in self.events if isinstance(event, Roll)]
        if not self.rolls:
            raise Refusal(f"Entry {self.entry.ref} has no dice. Undo it and type it again.")
        fixed = verdict.fix.events[0] if verdict.fix else None
        self.revisions = dict(fixed.revisions) if isinstance(fixed, e.Fixed) else {}
        self.recorded = _recorded(self.events)
        self.discarded: list[e.Event] = []

    def roll(self, number: int) -> Roll:
        if not 1 <= number <= len(self.rolls):
            raise Refusal(f"Entry {self.entry.ref} has {len(self.rolls)} rolls, not {number}.")
        return self.rolls[number - 1]

    def revise(self, step: str, **changed: object) -> None:
        self.revisions[step] = replace(self.revisions.get(step, e.Revision()), **changed)

    def replace_dice(self, roll: Roll, given: Given) -> None:
        if given.total is not None and not given.ruling and (misfit := given.misfit(_dice(roll))):
            raise Refusal(f"{misfit}.")
        if given != Given():
            self.recorded[roll.step] = given

    def reroll(self, roll: Roll, dice: Sequence[Given], keep: str) -> None:
        """As for Luck: two more rolls unless the table gives its own, and the best one counts."""
        play, tries = self.play, [self.recorded[roll.step]]
        for number, given in enumerate(dice or (Given(), Given())):
            if given.ruling:
                raise Refusal(f"A reroll takes dice, not {given}. Use `fix` for that.")
            if given.total is None and play.manner == "preview":
                play.foretell(lambda: f"Roll {self.entry.ref} again, and keep the {keep}")
                raise Question("reroll", play.forecast)
            kept = play.answers.get(f"reroll:{number}", Answer()).given or given
            tries.append(kept.thrown(_dice(roll), play.roller, "Reroll"))
            play.answers[f"reroll:{number}"] = Answer(tries[-1])

        def merit(given: Given) -> tuple[int, int]:
            total = given.total or 0
            if isinstance(roll, e.Thrown):
                return 0, total
            return _RANKS.index(judge(total, roll.target, roll.die).outcome), -total

        chosen = tries[-1] if keep == "last" else (max if keep == "best" else min)(tries, key=merit)
        self.recorded[roll.step] = chosen
        others = (given for given in tries if given is not chosen)
        self.discarded = [e.Discarded(g.total or 0, g.faces, g.typed) for g in others]

    def judge(
        self,
        run: Callable[[str, Play, list[str]], None],
        dice: Sequence[Given],
        undoing: Sequence[Ref],
        line: str,
    ) -> None:
        """Run the old line again with its own dice. Only steps that are new get `dice` or ask."""
        play = self.play
        again = Play(self.before, play.roller, play.manner, play.answers, user=play.user)
        again.revisions, again.recorded = dict(self.revisions), self.recorded
        again.places, again.force = list(dice), play.force
        rolled = [event for event in self.events if isinstance(event, e.Rolled)]
        for roll in rolled:
            if (revision := again.revision(roll.step)).modifiers is None:
                typed = tuple(modifier for modifier in roll.modifiers if modifier.typed)
                again.revisions[roll.step] = replace(revision, modifiers=typed)
            if roll.step == "defence":
                retreat = any(m.label == "retreat" and not m.typed for m in roll.modifiers)
                again.answers["defence"] = Answer(choice=roll.trait.lower(), retreat=retreat)
        for who in {revision.who for revision in self.revisions.values()} - {""}:
            self._bring(again, who)
        names = [name for roll in rolled for name in (roll.who, roll.against, roll.trait)]
        try:
            run(self.entry.line, again, names)
        finally:
            play.forecast = again.forecast and f"{self.entry.ref}: {again.forecast}"
            play.events = again.events
        aim = _aim(play, self.entry.ref)
        fixed = e.Fixed(self.revisions, bool(self.discarded), **aim)  # type: ignore[arg-type]
        events = [fixed, *self.discarded, *again.events, *(_undone(play, ref) for ref in undoing)]
        word = "" if undoing else " undoing"
        _conclude(play, events, True, lambda more: f"{line}{word} {more}")

    def _bring(self, again: Play, who: str) -> None:
        """An NPC on file may be named, though the log had not needed them by then."""
        if who not in again.state.characters:
            character = self.play[who]
            if character.pc or character.origin != "file":
                raise Refusal(f"{character.name} was not there yet at entry {self.entry.ref}.")
            again.log(e.SheetRead(who, character.build.joined))


def _dice(roll: Roll) -> Dice:
    return dice_for(roll.die) if isinstance(roll, e.Rolled) else read_dice(roll.roll)


def _recorded(events: Sequence[e.Event]) -> dict[str, Given]:
    recorded = {}
    for event in events:
        if isinstance(event, Roll):
            recorded[event.step] = Given(event.total, event.dice, event.typed)
        elif isinstance(event, e.Ruled):
            value = event.value if event.ruling == "value" else None
            recorded[event.step] = Given(value, ruling=event.ruling)
        elif isinstance(event, e.Joined):
            recorded[f"seat:{event.who}"] = Given(event.tiebreak)
    return recorded
