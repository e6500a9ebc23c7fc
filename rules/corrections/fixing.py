"""Judging an old entry again with its own dice, for `fix` and `reroll`."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec.structs import asdict, replace

from rules.amounts import counted
from rules.corrections.undoing import aim, conclude, history_of, undone
from rules.dice import Dice
from rules.dispatch import complete, resolve
from rules.errors import Refusal
from rules.fights.events import Attacked, Joined, Spawned
from rules.health.events import Placed, PostureChanged
from rules.language.words import Words
from rules.log.corrections import Fixed, Revision, Undone
from rules.log.drawn import TableRead
from rules.log.event import Event, Ref
from rules.log.files import SheetRead
from rules.log.rolled import Discarded, Remarked, Roll, Rolled, Ruled, Thrown
from rules.log.secrets import made_open
from rules.log.steps import Step
from rules.play.answers import Answer, Given, Question, Recorded
from rules.play.command import Command, command_from
from rules.play.play import Play
from rules.preparing.copies import AsItWas
from rules.success import dice_for, judge

_RANKS = ("critical failure", "failure", "success", "critical success")


class Reopened:
    """An old entry, opened to be judged again against the state before it."""

    def __init__(self, play: Play, ref: Ref) -> None:
        history = history_of(play)
        night, place = history.find(ref)
        if original := night.entries[place].fixes:
            night, place = history.find(original)
        self.play, self.entry, self.before = play, night.entries[place], night.states[place]
        self._so_far = night.entries[: place + 1]
        self.ref, verdict = self.entry.ref, night.verdict(self.entry)
        if verdict.undone_by:
            raise Refusal(f"Entry {self.ref} is undone. `undo {verdict.undone_by}` restores it.")
        self.events, self.revealed_by = night.effect(self.entry), verdict.revealed_by
        self.rolls: list[Roll] = [event for event in self.events if isinstance(event, Roll)]
        if not self.rolls:
            raise Refusal(f"Entry {self.ref} has no dice. Undo it and type it again.")
        fixed = verdict.fix.events[0] if verdict.fix else None
        self.revisions = dict(fixed.revisions) if isinstance(fixed, Fixed) else {}
        # A step that one fix dropped keeps its dice, should another bring it back.
        self._steps = dict(self._tellings(verdict.fix is not None))
        self.recorded = {step: _recorded(event) for step, event in self._steps.items()}
        self.discarded: list[Event] = []
        self.named: dict[str, Given] = {}

    def _tellings(self, fixed: bool) -> Iterator[tuple[str, Roll | Ruled | Joined]]:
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
            if isinstance(event, Joined):
                yield Step.PLACE.of(event.who), event
            elif isinstance(event, Roll | Ruled):
                yield event.step, event

    @property
    def party(self) -> list[Roll]:
        """The rolls of a party roll; none for any other entry."""
        own = [roll for roll in self.rolls if roll.step.startswith(Step.ROLL.of(""))]
        return [] if Step.ROLL in self._steps else own

    def roll(self, number: int) -> Roll:
        if not 1 <= number <= len(self.rolls):
            raise Refusal(f"Entry {self.ref} has {counted(len(self.rolls), 'roll')}, not {number}.")
        return self.rolls[number - 1]

    def revise(self, step: str, **changed: object) -> None:
        if changed.get("secret") and self.revealed_by:
            raise Refusal(
                f"Entry {self.ref} has been revealed. `undo {self.revealed_by}` hides it."
            )
        self.revisions[step] = replace(self.revisions.get(step, Revision()), **changed)

    def at_step(self, step: str) -> Roll:
        if (roll := next((roll for roll in self.rolls if roll.step == step), None)) is None:
            raise Refusal(f"Entry {self.ref} no longer has that roll.")
        return roll

    def unskip(self, step: str) -> None:
        if isinstance(self._steps.get(step), Ruled):
            del self.recorded[step]

    def name_dice(self, named: dict[str, Given]) -> None:
        self.named = named
        for step, given in named.items():
            old = self.recorded.get(step)
            if old and (given != Given() or old.given.ruling):
                del self.recorded[step]

    def replace_dice(self, roll: Roll, given: Given) -> None:
        if given.ruling:
            given.require_fit("roll" if isinstance(roll, Rolled) else "dice", f"Entry {self.ref}")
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
                raise Question(Step.REROLL, play.forecast)
            kept = play.answers.get(Step.REROLL.of(number), Answer()).given or given
            tries.append(kept.thrown(_dice(roll), play.roller, "Reroll"))
            play.answers[Step.REROLL.of(number)] = Answer(tries[-1])

        def merit(place: int) -> tuple[int, int]:
            total = tries[place].total or 0
            if isinstance(roll, Thrown):
                # High is good, but for the Fright Check Table.
                return 0, -total if Step.TABLE.names(roll.step) else total
            rank = _RANKS.index(judge(total, roll.target, roll.die).outcome)
            return rank, total if roll.die == "above" else -total

        places = range(len(tries))
        choices = {"best": max(places, key=merit), "worst": min(places, key=merit), "last": -1}
        self.recorded[roll.step] = Recorded(tries.pop(choices[keep]), _dice(roll).thrown)
        self.discarded = [Discarded(g.total or 0, g.faces, g.typed) for g in tries]

    def _meant(self) -> Command:
        """The entry's command. Format 1 kept only the line, which is read by its words."""
        if meant := self.entry.events[0].meant:
            return command_from(meant)
        rolled = [event for event in self.entry.events if isinstance(event, Rolled)]
        names = [name for roll in rolled for name in (roll.who, roll.against, roll.trait)]
        reading = Play(self.before, self.play.roller, "preview")
        reading.revisions = {}
        command = resolve(Words(self.entry.line, names, written_in=1), reading)
        if command is None:
            raise Refusal("its line rolls no dice.")
        if rolled and self._strays(command, rolled[0]):
            # `a rook` and `next` depend on whose turn it was.
            raise Refusal(
                "other corrections have changed whom it is about. Undo it and type it again."
            )
        return replace(command, force=reading.force)

    @staticmethod
    def _strays(command: Command, first: Rolled) -> bool:
        return not {first.who, first.against} <= {*command.people, ""} or (
            getattr(command, "actor", first.who) != first.who
        )

    def judge(self, dice: Sequence[Given], undoing: Sequence[Ref], line: str) -> None:
        """Run the old command with its own dice. Only steps that are new get `dice` or ask."""
        play, again = self.play, self._again(dice)
        try:
            command = self._meant()
            for step, revision in sorted(self.revisions.items()):
                if replace(revision, modifiers=None, secret=None, nohash=None) != Revision():
                    command = command.revised(step, revision)
            for who in (*command.people, *self._templates()):
                self._bring(again, who)
            complete(command, again)
        except Refusal as refusal:
            raise Refusal(f"Entry {self.ref}, judged again: {refusal}") from None
        except Question:
            play.start = self.before  # what led to the question is told as of then
            raise
        finally:
            play.forecast = again.forecast and f"{self.ref}: {again.forecast}"
            play.events = again.events
        if (
            not self.discarded
            and not undoing
            and _facts(made_open(again.events) if self.revealed_by else again.events)
            == _facts(self.events)
        ):
            raise Refusal(f"That would change nothing in entry {self.ref}.")
        target, past_session = aim(play, self.ref)
        reroll = bool(self.discarded)
        events = [
            Fixed(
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

    def _templates(self) -> list[str]:
        """The sheets that an encounter's lines spawned from."""
        return [x.source for x in self.entry.events if isinstance(x, Spawned) and x.source]

    def _again(self, dice: Sequence[Given]) -> Play:
        """The table before the entry, knowing what was typed at its questions."""
        play = self.play
        again = Play(self.before, play.roller, play.manner, play.answers, user=play.user)
        again.revisions, again.recorded = dict(self.revisions), self.recorded
        again.shelf = AsItWas(play.shelf, self._so_far)
        again.places, again.force = list(dice), play.force
        again.named = {s: given for s, given in self.named.items() if s not in self.recorded}
        for said in (event for event in self.events if isinstance(event, Placed)):
            again.answers.setdefault(said.step, Answer(choice=said.words, asked=said.landing))
        for step, roll in self._steps.items():
            if not isinstance(roll, Rolled):
                continue
            if (revision := again.revision(step)).modifiers is None:
                typed = tuple(modifier for modifier in roll.modifiers if modifier.typed)
                again.revisions[step] = replace(revision, modifiers=typed)
            attack = step.replace(Step.DEFENCE, Step.ATTACK, 1)
            if Step.DEFENCE.names(step) and not again.revision(attack).against:
                retreat = any(m.label == "retreat" and not m.typed for m in roll.modifiers)
                choice = again.revision(step).trait or roll.trait.lower()
                again.answers[step] = Answer(choice=choice, retreat=retreat)
        return again

    def _bring(self, again: Play, who: str) -> None:
        """An NPC on file may be named, though the log had not needed them by then."""
        if who in again.state.characters:
            return
        character = self.play.state.characters.get(who)
        if character is None or character.pc or character.origin != "file":
            raise Refusal(f"{self.play.name(who)} was not there yet at entry {self.ref}.")
        again.log(SheetRead(who, character.build.joined))


def _dice(roll: Roll) -> Dice:
    """The physical dice. Their adds may have grown past what can be typed, so are left off."""
    if isinstance(roll, Rolled):
        return dice_for(roll.die)
    count, sides = re.findall(r"(\d+)d(\d*)", roll.roll)[0]
    return Dice(int(count), sides=int(sides or 6))


def _recorded(event: Roll | Ruled | Joined) -> Recorded:
    if isinstance(event, Joined):
        return Recorded(Given(event.tiebreak))
    if isinstance(event, Ruled):
        return Recorded(
            Given(event.value if event.ruling == "value" else None, ruling=event.ruling)
        )
    return Recorded(Given(event.total, event.dice, event.typed), _dice(event).thrown)


def _facts(events: Sequence[Event]) -> list[Event]:
    """What happened, without the entry's stamp or what was merely said of it."""
    said = Remarked | Discarded | Undone | Attacked | PostureChanged | SheetRead | TableRead
    return [event.unstamped() for event in events if not isinstance(event, said)]


class Fix(Command, frozen=True, tag="fix"):
    """`changes` are by step. `mended` are the dice to replace, and `more` are for new steps."""

    entry: Ref
    line: str
    changes: dict[str, Revision] = {}
    mended: dict[str, Given] = {}
    more: tuple[Given, ...] = ()
    undoing: tuple[Ref, ...] = ()
    # Dice for steps that take no place, whether or not they were rolled before.
    named: dict[str, Given] = {}

    @property
    def people(self) -> list[str]:
        """Those in an old entry need not be here now."""
        return []

    def run(self, play: Play) -> None:
        old = Reopened(play, self.entry)
        for step, revision in self.changes.items():
            usual = asdict(Revision())
            old.revise(step, **{k: v for k, v in asdict(revision).items() if v != usual[k]})
            if Step.DEFENCE.names(step) and revision.trait:
                old.unskip(step)
        for step, given in self.mended.items():
            old.replace_dice(old.at_step(step), given)
        old.name_dice(self.named)
        old.judge(self.more, self.undoing, self.line)


class Reroll(Command, frozen=True, tag="reroll"):
    entry: Ref
    step: str
    keep: Literal["best", "worst", "last"]
    dice: tuple[Given, ...] = ()
    undoing: tuple[Ref, ...] = ()

    def run(self, play: Play) -> None:
        old = Reopened(play, self.entry)
        roll = old.at_step(self.step)
        old.reroll(roll, self.dice, self.keep)
        # Should later entries have to go too, the offered line must keep these same dice.
        dice = " ".join(str(a.given) for step, a in play.answers.items() if Step.REROLL.names(step))
        line = f"reroll {old.ref}.{old.rolls.index(roll) + 1} {self.keep} {dice}"
        line += f" undoing {' '.join(map(str, self.undoing))}" if self.undoing else ""
        old.judge((), self.undoing, line)
