"""Judging an old entry again with its own dice, for `fix` and `reroll`."""

import re
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from rules.amounts import counted
from rules.corrections.undoing import aim, conclude, history_of, undone
from rules.dice import Dice
from rules.errors import Refusal
from rules.log import event as e
from rules.log.event import Ref
from rules.play.answers import Answer, Given, Question, Recorded
from rules.play.play import Play
from rules.success import dice_for, judge

Roll = e.Rolled | e.Thrown
# Runs a line; the names are those that it meant at the time.
Runner = Callable[[str, Play, list[str]], None]
_RANKS = ("critical failure", "failure", "success", "critical success")


class Reopened:
    """An old entry, opened to be judged again against the state before it."""

    def __init__(self, play: Play, ref: Ref) -> None:
        history = history_of(play)
        night, place = history.find(ref)
        if original := night.entries[place].fixes:
            night, place = history.find(original)
        self.play, self.entry, self.before = play, night.entries[place], night.states[place]
        self.ref, verdict = self.entry.ref, night.verdict(self.entry)
        if verdict.undone_by:
            raise Refusal(f"Entry {self.ref} is undone. `undo {verdict.undone_by}` restores it.")
        self.events = night.effect(self.entry)
        self.rolls: list[Roll] = [event for event in self.events if isinstance(event, Roll)]
        if not self.rolls:
            raise Refusal(f"Entry {self.ref} has no dice. Undo it and type it again.")
        fixed = verdict.fix.events[0] if verdict.fix else None
        self.revisions = dict(fixed.revisions) if isinstance(fixed, e.Fixed) else {}
        # A step that one fix dropped keeps its dice, should another bring it back.
        self._steps = dict(self._tellings(verdict.fix is not None))
        self.recorded = {step: _recorded(event) for step, event in self._steps.items()}
        self.discarded: list[e.Event] = []

    def _tellings(self, fixed: bool) -> Iterator[tuple[str, Roll | e.Ruled | e.Joined]]:
        """Each step of the entry and then of its standing fixes, oldest first."""
        history, events = history_of(self.play), list(self.entry.events)
        since = [n for n in history.sessions if n >= self.ref.session] if fixed else []
        for session in since:
            near = session in (self.ref.session, history.sessions[-1])
            if near or any(x.fixes == self.ref for x in history.archive.reaching_back(session)):
                night = history.session_log(session)
                fixes = (x for x in night.entries if x.fixes == self.ref)
                events += (x for f in fixes if not night.verdict(f).undone_by for x in f.events)
        for event in events:
            if isinstance(event, e.Joined):
                yield f"seat:{event.who}", event
            elif isinstance(event, Roll | e.Ruled):
                yield event.step, event

    @property
    def party(self) -> list[Roll]:
        """The rolls of a party roll; none for any other entry."""
        own = [roll for roll in self.rolls if roll.step.startswith("roll:")]
        return [] if "roll" in self._steps else own

    def roll(self, number: int) -> Roll:
        if not 1 <= number <= len(self.rolls):
            raise Refusal(f"Entry {self.ref} has {counted(len(self.rolls), 'roll')}, not {number}.")
        return self.rolls[number - 1]

    def revise(self, step: str, **changed: object) -> None:
        self.revisions[step] = replace(self.revisions.get(step, e.Revision()), **changed)

    def defend_with(self, choice: str) -> None:
        self.revise("defence", trait=choice)
        if isinstance(self._steps.get("defence"), e.Ruled):
            del self.recorded["defence"]

    def replace_dice(self, roll: Roll, given: Given) -> None:
        if given.ruling:
            given.require_fit("roll" if isinstance(roll, e.Rolled) else "dice", f"Entry {self.ref}")
        elif misfit := given.misfit(_dice(roll)):
            raise Refusal(f"{misfit}.")
        if given != Given():
            self.recorded[roll.step] = Recorded(given, _dice(roll).thrown)

    def reroll(self, roll: Roll, dice: Sequence[Given], keep: str) -> None:
        """As for Luck: two more rolls unless the table gives its own, and the best one counts."""
        play, tries = self.play, [self.recorded[roll.step].given]
        for number, given in enumerate(dice or (Given(), Given())):
            if given.ruling:
                raise Refusal(f"A reroll takes dice, not {given}. Use `fix` for that.")
            if given.total is None and play.manner == "preview":
                play.foretell(lambda: f"Roll {self.ref} again, and keep the {keep}")
                raise Question("reroll", play.forecast)
            kept = play.answers.get(f"reroll:{number}", Answer()).given or given
            tries.append(kept.thrown(_dice(roll), play.roller, "Reroll"))
            play.answers[f"reroll:{number}"] = Answer(tries[-1])

        def merit(place: int) -> tuple[int, int]:
            total = tries[place].total or 0
            if isinstance(roll, e.Thrown):
                # High is good, but for the Fright Check Table.
                return 0, -total if roll.step.startswith("table:") else total
            rank = _RANKS.index(judge(total, roll.target, roll.die).outcome)
            return rank, total if roll.die == "above" else -total

        places = range(len(tries))
        choices = {"best": max(places, key=merit), "worst": min(places, key=merit), "last": -1}
        self.recorded[roll.step] = Recorded(tries.pop(choices[keep]), _dice(roll).thrown)
        self.discarded = [e.Discarded(g.total or 0, g.faces, g.typed) for g in tries]

    def judge(self, run: Runner, dice: Sequence[Given], undoing: Sequence[Ref], line: str) -> None:
        """Run the old line again with its own dice. Only steps that are new get `dice` or ask."""
        play, again = self.play, self._again(dice)
        rolled = [event for event in self.entry.events if isinstance(event, e.Rolled)]
        names = [name for roll in rolled for name in (roll.who, roll.against, roll.trait)]
        try:
            run(self.entry.line, again, names)
        except Refusal as refusal:
            raise Refusal(f"Entry {self.ref}, judged again: {refusal}") from None
        except Question:
            play.start = self.before  # what led to the question is told as of then
            raise
        finally:
            play.forecast = again.forecast and f"{self.ref}: {again.forecast}"
            play.events = again.events
            # Even if it stopped at a question, which would then be about the wrong people.
            self._require_same_people(again)
        if not self.discarded and not undoing and _facts(again.events) == _facts(self.events):
            raise Refusal(f"That would change nothing in entry {self.ref}.")
        target, past_session = aim(play, self.ref)
        reroll = bool(self.discarded)
        events = [
            e.Fixed(
                self.revisions,
                reroll,
                target=target,
                past_session=past_session,
                target_at=self.entry.at,
            ),
            *self.discarded,
            *again.events,
            *(undone(play, ref) for ref in dict.fromkeys(undoing)),
        ]
        word = "" if undoing else " undoing"
        force = " force" if play.force else ""
        conclude(play, events, True, lambda more: f"{line}{word} {more}{force}")

    def _again(self, dice: Sequence[Given]) -> Play:
        """The table before the entry, knowing what was typed at its questions."""
        play = self.play
        again = Play(self.before, play.roller, play.manner, play.answers, user=play.user)
        again.revisions, again.recorded = dict(self.revisions), self.recorded
        again.places, again.force = list(dice), play.force
        for step, roll in self._steps.items():
            if not isinstance(roll, e.Rolled):
                continue
            if (revision := again.revision(step)).modifiers is None:
                typed = tuple(modifier for modifier in roll.modifiers if modifier.typed)
                again.revisions[step] = replace(revision, modifiers=typed)
            if step == "defence" and not again.revision("attack").against:
                retreat = any(m.label == "retreat" and not m.typed for m in roll.modifiers)
                again.answers[step] = Answer(choice=roll.trait.lower(), retreat=retreat)
        named = {who for r in self.revisions.values() for who in (r.who, r.against)}
        for who in sorted(named - {""}):
            if who not in again.state.characters:
                self._bring(again, who)
        return again

    def _bring(self, again: Play, who: str) -> None:
        """An NPC on file may be named, though the log had not needed them by then."""
        character = self.play.state.characters.get(who)
        if character is None or character.pc or character.origin != "file":
            raise Refusal(f"{self.play.name(who)} was not there yet at entry {self.ref}.")
        again.log(e.SheetRead(who, character.build.joined))

    def _require_same_people(self, again: Play) -> None:
        """`a rook` and `next` depend on whose turn it was, which a correction may have changed."""
        for new in again.events:
            if not isinstance(new, e.Rolled):
                continue
            who, against = again.revision(new.step).who, again.revision(new.step).against
            if who and who != new.who:
                raise Refusal(f"That roll can only be {again.name(new.who)}'s.")
            first = self.rolls[0]
            if not isinstance(first, e.Rolled) or first.step != new.step:
                continue
            if (new.who, new.against) != (who or first.who, against or first.against):
                raise Refusal(
                    f"Other corrections have changed whom entry {self.ref} is about. "
                    "Undo it and type it again."
                )


def _dice(roll: Roll) -> Dice:
    """The physical dice. Their adds may have grown past what can be typed, so are left off."""
    if isinstance(roll, e.Rolled):
        return dice_for(roll.die)
    count, sides = re.findall(r"(\d+)d(\d*)", roll.roll)[0]
    return Dice(int(count), sides=int(sides or 6))


def _recorded(event: Roll | e.Ruled | e.Joined) -> Recorded:
    if isinstance(event, e.Joined):
        return Recorded(Given(event.tiebreak))
    if isinstance(event, e.Ruled):
        return Recorded(
            Given(event.value if event.ruling == "value" else None, ruling=event.ruling)
        )
    return Recorded(Given(event.total, event.dice, event.typed), _dice(event).thrown)


def _facts(events: Sequence[e.Event]) -> list[e.Event]:
    """What happened, without the entry's stamp or what was merely said of it."""
    facts = (x for x in events if not isinstance(x, e.Remarked | e.Discarded | e.Undone))
    return [replace(event, entry=0, at=None, by="", line="") for event in facts]
