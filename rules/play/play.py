"""One command in progress: the state as it goes, the events so far, and where dice come from."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Literal

from msgspec.structs import replace

from rules.book.catalogue import Skill
from rules.book.rulebook import Rulebook
from rules.character.profile import Profile
from rules.dice import Dice, Roller
from rules.errors import Refusal
from rules.log.corrections import Revision
from rules.log.effects import EffectEnded
from rules.log.event import Event
from rules.log.history import History
from rules.log.rolled import Remarked, Rolled, Ruled, Thrown
from rules.log.secrets import secrets_in
from rules.log.state import Character, State
from rules.log.steps import Step
from rules.play.answers import (
    Answer,
    Answers,
    Exchange,
    Given,
    Question,
    Recorded,
    Resolved,
    take_seen,
)
from rules.play.check import Check
from rules.play.offers import Offer
from rules.play.shelf import Running, Shelf
from rules.sheet.effect import Modifier
from rules.success import Result, chance, dice_for, judge, least_attempt

# `do` never asks, the app asks at the steps that wait for it, and a preview stops at any dice.
Manner = Literal["defaults", "asking", "preview"]
# A ruled failure is the narrowest one, so it stuns rather than knocks out.
_RULED = {"pass": Result("success", 0), "fail": Result("failure", -1)}


class Play:
    def __init__(
        self,
        state: State,
        roller: Roller,
        manner: Manner = "defaults",
        answers: Answers | None = None,
        history: History | None = None,
        user: str = "",
        first_session: int = 1,
    ) -> None:
        self.start = self.state = state
        self.roller, self.manner = roller, manner
        self.answers = {} if answers is None else answers
        self._seen = take_seen(self.answers)
        self.history, self.user, self.first_session = history, user, first_session
        self.shelf, self.running = Shelf(), Running()
        self.events: list[Event] = []
        self.force = False
        # The PC whose seat made this roll unasked and out of turn, so that it earns no hash.
        self.unasked = ""
        # The dice typed on the line, in their places or for a named step, and what the line meant.
        self.places: list[Given] = []
        self.named: dict[str, Given] = {}
        self.resolved: Resolved | None = None
        # The questions that wait at the table, and the one that this command carries on.
        self.waiting: Sequence[Exchange] = ()
        self.exchange: Exchange | None = None
        # Modifiers for whichever checks the command leads to.
        self.for_checks: tuple[Modifier, ...] = ()
        self.remarks: list[str] = []
        # The modifiers that the line's own roll could take, for the preview.
        self.offers: tuple[Offer, ...] = ()
        self._whose_part = ""
        # While an old entry is judged again: what the fix changed, and its dice, by step.
        self.revisions: dict[str, Revision] | None = None
        self.recorded: dict[str, Recorded] = {}
        # What the preview shows, what a correction changes, and the skills that PCs used well.
        self.forecast = ""
        self.changes: list[str] = []
        self.successes: list[tuple[str, Skill]] = []

    @property
    def book(self) -> Rulebook:
        return self.state.book

    def __getitem__(self, who: str) -> Character:
        return self.state.characters[who]

    def profile(self, who: str) -> Profile:
        return self.state.profile(who)

    def name(self, who: str) -> str:
        return self.state.name(who)

    def log(self, event: Event) -> None:
        self.state = event.fold(self.state)
        self.events.append(event)

    def say(self, text: str, *about: str) -> None:
        """Add a remark. One that gives numbers names whom they are `about`."""
        self.log(Remarked(text, private=any(not self[who].pc for who in about)))

    def limit(self, rule: str) -> None:
        """Refuse to break a limit of the rules, unless the line ends in `force`."""
        if not self.force:
            raise Refusal(f"{rule}. End the line with `force` to overrule that.")
        self.log(Remarked(f"Forced, though {rule}", private=True))

    def foretell(self, forecast: Callable[[], str]) -> None:
        if (self.manner == "preview" or self._seen) and not self.forecast:
            self.forecast = forecast()

    def supply(self, dice: Iterable[Given]) -> None:
        """The line's dice. A fix brings its own, since the old line's are in the log."""
        if self.revisions is None:
            self.places = list(dice)

    def supply_for(self, step: str, given: Given) -> None:
        """Dice that the line gives for one step, which take no place among the others."""
        if self.revisions is None:
            self.named[self.step(step)] = given

    @contextmanager
    def part_of(self, who: str, among: Collection[str]) -> Iterator[None]:
        """Where several go through the same steps in one entry, each one's are named apart."""
        outer = self._whose_part
        self._whose_part += f":{who}" if len(among) > 1 else ""
        try:
            yield
        finally:
            self._whose_part = outer

    @contextmanager
    def aside(self, part: str) -> Iterator["Play"]:
        """For a whole line inside this entry, with steps, dice and secrets of its own.

        Its events join these unless it is refused.
        """
        line = copy(self)
        line.events, line.places, line.named, line.for_checks = [], [], {}, ()
        line.remarks, line.successes, line.forecast = [], [], ""
        line._whose_part += f":{part}"
        try:
            yield line
        except Question:
            self._take_in(line)
            raise
        self._take_in(line)

    def _take_in(self, line: "Play") -> None:
        marks = zip(line.events, secrets_in(line.events), strict=True)
        self.events += [replace(event, secret=secret) for event, secret in marks]
        self.state = line.state

    def step(self, step: str) -> str:
        """A step's whole name."""
        return f"{step}{self._whose_part}"

    def answer(self, step: str) -> Answer:
        return self.answers.get(self.step(step), Answer())

    def revision(self, step: str) -> Revision:
        return (self.revisions or {}).get(self.step(step), Revision())

    def typed(self, step: str, modifiers: Sequence[Modifier] = ()) -> tuple[Modifier, ...]:
        """The GM's own modifiers for a step: the line's and a question's, or a fix's instead."""
        if (revised := self.revision(step).modifiers) is not None:
            return revised
        return (*modifiers, *self.answer(step).modifiers)

    def marked(self, step: str, check: Check, secret: bool, nohash: bool) -> Check:
        """The roll with the line's `secret` and `nohash`, unless a fix says otherwise."""
        revision = self.revision(step)
        if nohash if revision.nohash is None else revision.nohash:
            check = replace(check, ability=replace(check.ability, hash=""))
        return replace(check, secret=secret if revision.secret is None else revision.secret)

    @property
    def secretive(self) -> bool:
        """Whether any roll so far is secret."""
        return any(event.secret for event in self.events)

    def ruled(self, step: str) -> bool:
        """Whether the GM settled a step without dice."""
        return any(isinstance(x, Ruled) and x.step == self.step(step) for x in self.events)

    def lot(self, step: str, sides: int) -> int:
        """A die that no one at the table throws. It stands through questions and fixes."""
        given = self.recorded[step].given if step in self.recorded else None
        given = given or self.answers.get(step, Answer()).given
        if given and given.total:
            return given.total
        drawn = 1 if self.manner == "preview" else self.roller(sides)
        self.answers[step] = Answer(Given(drawn))
        return drawn

    def pass_over(self, what: str, why: str = "") -> None:
        """Give up a place that turned out not to be needed."""
        given = self.places.pop(0) if self.places and self.revisions is None else Given()
        misfits = [given.misfit(dice_for(die)) for die in ("3d", self.book.system.die)]
        if not given.ruling and all(misfits):
            raise Refusal(f"{what.capitalize()}: {misfits[-1]}.")
        unused = f" ({given} not used)" if given != Given() else ""
        if why or unused:
            told = f"No {what}{f': {why}' if why else ''}{unused}"
            self.log(Remarked(told, private=bool(unused)))

    def finish(self) -> None:
        for remark in self.remarks:
            self.log(Remarked(remark, private=True))
        if unused := [str(x) for x in (*self.places, *self.named.values()) if x != Given()]:
            self.log(Remarked(f"Not needed: {' '.join(unused)}", private=True))

    def confirm(self, step: str, prompt: str, who: str = "") -> bool:
        """A question whose default is yes."""
        if step not in self.answers and self.manner == "asking":
            raise Question(step, prompt, kind="confirm", who=who)
        return self.answers.get(step, Answer()).choice != "no"

    def _dice(
        self, question: Question, dice: Dice, asks: bool, given: Given | None = None
    ) -> Given:
        """A step's dice: a fixed entry's own, or an answer, or the line's, or else the app's."""
        assert self.resolved, "whatever rolls dice must be carried out as a Command"
        seen, self._seen = self._seen, ""
        shown = bool(seen) and seen.startswith(self.forecast.removesuffix("."))
        # Only the table's own dice are waited for.
        npc = question.who in self.state.characters and not self[question.who].pc
        if (old := self.recorded.get(question.step)) and old.fits(dice):
            return old.given
        if old and question.kind == "roll":
            raise Refusal(f"That was rolled on {old.dice}, and {question.asked} takes {dice}.")
        given = self.named.pop(question.step, given)
        given = self.places.pop(0) if given is None and self.places else given
        answer = self.answers.get(question.step, Answer())
        if answer.given and (answer.given.ruling or answer.asked in ("", question.asked)):
            given = answer.given
        elif answer.given:
            fits = answer.given.total is not None and not answer.given.misfit(dice)
            question.stale = answer.given if fits else None
            if self.manner == "asking":
                raise question
            given = question.stale
        if self.manner == "asking" and asks and given is None and not (npc or shown):
            raise question
        given = given or Given()
        if self.manner == "preview" and given == Given():
            raise question
        what = question.prompt.partition(":")[0]
        if given.ruling:
            given.require_fit(question.kind, what)
        else:
            given = given.thrown(dice, self.roller, what)
        self.answers[question.step] = replace(answer, given=given, asked=question.asked)
        return given

    def roll(
        self,
        step: str,
        check: Check,
        *,
        asks: bool = False,
        prompt: str = "",
        choices: tuple[str, ...] = (),
    ) -> Result | None:
        """Make a success roll and log it. None if the GM skipped it."""
        check = self.marked(step, check, check.secret, nohash=check.who == self.unasked)
        ability, target, name = check.ability, check.target, self.name(check.who)
        if target < least_attempt(ability.die) and not check.forced:
            self.limit(f"{name} cannot try {check.working(odds=False)}: the target is too low")
        title = " ".join(filter(None, (name, check.action, self.name(check.against))))
        prompt = prompt or f"{title}: {check.working()}"
        self.foretell(lambda: prompt)
        if step in (Step.ROLL, Step.ATTACK):
            self.offers = check.offers
        if check.offers:
            choices = (*map(str, check.offers), *(choices or ("pass", "fail", "skip")))
        step, asked = self.step(step), f"{ability.name} {target}"
        odds = chance(target, ability.die) if self.manner == "preview" else None
        question = Question(step, prompt, asked=asked, choices=choices, who=check.who, chance=odds)
        question.check, question.secret = check, check.secret
        given = self._dice(question, dice_for(ability.die), asks)
        if given.total is None or given.ruling:
            ruling = given.ruling or "skip"
            self.log(
                Ruled(
                    step,
                    ability.name,
                    ruling,
                    check.who,
                    0,
                    check.action,
                    check.against,
                    secret=check.secret,
                )
            )
            return _RULED.get(ruling)
        result = judge(given.total, target, ability.die)
        self._log_roll(step, check, given, result)
        return result

    def _log_roll(self, step: str, check: Check, given: Given, result: Result) -> None:
        ability, who = check.ability, self[check.who]
        earns = who.pc and self.book.settings.hashes and not result.success
        earns = earns and bool(ability.hash) and who.presence != "retired"
        self.log(
            Rolled(
                step,
                who.id,
                ability.name or str(ability.level),
                ability.level,
                check.target,
                given.total or 0,
                result.outcome,
                check.modifiers,
                given.faces,
                given.typed,
                ability.die,
                check.action,
                check.against,
                check.note,
                ability.hash if earns else "",
                ability.hash_name if earns else "",
                secret=check.secret,
            )
        )
        for spent in check.spends:
            self.log(EffectEnded(spent.name, spent.kind, who.id, secret=check.secret))
        if who.pc and result.success and ability.skill and not check.secret:
            self.successes.append((who.id, ability.skill))

    def throw(
        self,
        step: str,
        dice: Dice,
        label: str,
        *,
        who: str = "",
        by: str = "",
        asks: bool = False,
        given: Given | None = None,
        secret: bool = False,
    ) -> int | None:
        """Roll dice for an amount and log it. None if the GM skipped it.

        The amount is `who`'s, and so are the dice unless they are thrown `by` someone else.
        """
        prompt = f"{label[:1].upper()}{label[1:]}"
        # The label names the dice already, unless a multiplier has scaled them.
        prompt += "" if f" {dice} " in f"{label} " else f": {dice}"
        if (revised := self.revision(step).secret) is not None:
            secret = revised
        self.foretell(lambda: prompt)
        step, thrown = self.step(step), dice.thrown
        question = Question(
            step, prompt, asked=str(dice), kind="dice", thrown=thrown, who=by or who
        )
        question.secret = secret
        given = self._dice(question, dice, asks, given)
        if given.ruling or given.total is None:
            self.log(
                Ruled(step, label, given.ruling or "skip", who, given.total or 0, secret=secret)
            )
            return given.total
        value = dice.value(given.total)
        faces, typed = given.faces, given.typed
        self.log(
            Thrown(step, label, str(dice), given.total, value, who, faces, typed, secret=secret)
        )
        return value
