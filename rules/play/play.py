"""One command in progress: the state as it goes, the events so far, and where dice come from."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Literal

from msgspec.structs import replace

from rules.book.catalogue import Skill
from rules.book.rulebook import Rulebook
from rules.character.profile import Profile
from rules.dice import Dice, Roller
from rules.errors import Refusal
from rules.log import event as e
from rules.log.event import Modifier
from rules.log.fold import apply
from rules.log.state import Character, State
from rules.play.answers import Answer, Answers, Given, Question, Recorded
from rules.play.check import SHOCK, Check
from rules.success import Result, dice_for, judge, least_attempt

if TYPE_CHECKING:
    from rules.log.history import History

__all__ = ["Check", "Manner", "Play"]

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
        history: "History | None" = None,
        user: str = "",
        first_session: int = 1,
    ) -> None:
        self.start = self.state = state
        self.roller, self.manner = roller, manner
        self.answers = {} if answers is None else answers
        self.history, self.user, self.first_session = history, user, first_session
        self.events: list[e.Event] = []
        self.force = False
        # The dice typed on the line, in their places, and modifiers that belong to no one roll.
        self.places: list[Given] = []
        self.for_every_step: tuple[Modifier, ...] = ()
        # While an old entry is judged again: what the fix changed, and its dice, by step.
        self.revisions: dict[str, e.Revision] | None = None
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

    def log(self, event: e.Event) -> None:
        self.state = apply(self.state, event)
        self.events.append(event)

    def say(self, text: str, *about: str) -> None:
        """Add a remark. One that gives numbers names whom they are `about`."""
        self.log(e.Remarked(text, private=any(not self[who].pc for who in about)))

    def limit(self, rule: str) -> None:
        """Refuse to break a limit of the rules, unless the line ends in `force`."""
        if not self.force:
            raise Refusal(f"{rule}. End the line with `force` to overrule that.")
        self.log(e.Remarked(f"Forced, though {rule}", private=True))

    def foretell(self, forecast: Callable[[], str]) -> None:
        if self.manner == "preview" and not self.forecast:
            self.forecast = forecast()

    def supply(self, dice: Iterable[Given]) -> None:
        """The line's dice. A fix brings its own, since the old line's are in the log."""
        if self.revisions is None:
            self.places = list(dice)

    def revision(self, step: str) -> e.Revision:
        return (self.revisions or {}).get(step, e.Revision())

    def typed(self, step: str, modifiers: Sequence[Modifier] = ()) -> tuple[Modifier, ...]:
        """The GM's own modifiers for a step: the line's and a question's, or a fix's instead."""
        if (revised := self.revision(step).modifiers) is not None:
            return revised
        return (*modifiers, *self.for_every_step, *self.answers.get(step, Answer()).modifiers)

    def marked(self, step: str, check: Check, secret: bool, nohash: bool) -> Check:
        """The roll with the line's `secret` and `nohash`, unless a fix says otherwise."""
        revision = self.revision(step)
        if nohash if revision.nohash is None else revision.nohash:
            check = replace(check, ability=replace(check.ability, hash=""))
        return replace(check, secret=secret if revision.secret is None else revision.secret)

    @property
    def secretive(self) -> bool:
        """Whether any roll so far is secret."""
        return any(getattr(event, "secret", False) for event in self.events)

    def ruled(self, step: str) -> bool:
        """Whether the GM settled a step without dice."""
        return any(isinstance(event, e.Ruled) and event.step == step for event in self.events)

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
            self.log(e.Remarked(told, private=bool(unused)))

    def unused(self, dice: Iterable[Given]) -> None:
        """Dice that were typed for one side alone, and that it did not come to."""
        if self.revisions is None:
            self.places += dice

    def finish(self) -> None:
        if unused := [str(given) for given in self.places if given != Given()]:
            self.log(e.Remarked(f"Not needed: {' '.join(unused)}", private=True))

    def confirm(self, step: str, prompt: str) -> bool:
        """A question whose default is yes."""
        if step not in self.answers and self.manner == "asking":
            raise Question(step, prompt, kind="confirm")
        return self.answers.get(step, Answer()).choice != "no"

    def _dice(self, question: Question, dice: Dice, asks: bool, given: Given | None) -> Given:
        """A step's dice: a fixed entry's own, or an answer, or the line's, or else the app's."""
        if (old := self.recorded.get(question.step)) and old.fits(dice):
            return old.given
        if old and question.kind == "roll":
            raise Refusal(f"That was rolled on {old.dice}, and {question.asked} takes {dice}.")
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
        if self.manner == "asking" and asks and given is None:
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
        given: Given | None = None,
        prompt: str = "",
        choices: tuple[str, ...] = (),
    ) -> Result | None:
        """Make a success roll and log it. None if the GM skipped it."""
        check = self.marked(step, check, check.secret, nohash=False)
        ability, target, name = check.ability, check.target, self.name(check.who)
        if target < least_attempt(ability.die) and not check.forced:
            self.limit(f"{name} cannot try {check.working(odds=False)}: the target is too low")
        title = f"{name}{f' {check.action}' if check.action else ''}"
        title += f" {self.name(check.against)}" if check.against else ""
        prompt = prompt or f"{title}: {check.working()}"
        self.foretell(lambda: prompt)
        question = Question(step, prompt, asked=f"{ability.name} {target}", choices=choices)
        given = self._dice(question, dice_for(ability.die), asks, given)
        if given.total is None or given.ruling:
            label = f"{check.action} {ability.name}".strip()
            ruling = given.ruling or "skip"
            self.log(e.Ruled(step, label, ruling, check.who, secret=check.secret))
            return _RULED.get(ruling)
        result = judge(given.total, target, ability.die)
        self._log_roll(step, check, given, result)
        return result

    def _log_roll(self, step: str, check: Check, given: Given, result: Result) -> None:
        ability, who = check.ability, self[check.who]
        earns = who.pc and self.book.settings.hashes and not result.success
        earns = earns and bool(ability.hash) and who.presence != "retired"
        self.log(
            e.Rolled(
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
                check.secret,
            )
        )
        shaken = any(m.label == SHOCK for m in check.modifiers)
        if shaken and who.shock and self.state.fight is None:
            self.log(e.ShockPassed(who.id))
        if who.pc and result.success and ability.skill and not check.secret:
            self.successes.append((who.id, ability.skill))

    def throw(
        self,
        step: str,
        dice: Dice,
        label: str,
        *,
        who: str = "",
        asks: bool = False,
        given: Given | None = None,
        secret: bool = False,
    ) -> int | None:
        """Roll dice for an amount and log it. None if the GM skipped it."""
        prompt = f"{label[:1].upper()}{label[1:]}"
        # The label names the dice already, unless a multiplier has scaled them.
        prompt += "" if f" {dice} " in f"{label} " else f": {dice}"
        if (revised := self.revision(step).secret) is not None:
            secret = revised
        self.foretell(lambda: prompt)
        question = Question(step, prompt, asked=str(dice), kind="dice", thrown=dice.thrown)
        given = self._dice(question, dice, asks, given)
        if given.ruling or given.total is None:
            self.log(e.Ruled(step, label, given.ruling or "skip", who, given.total or 0, secret))
            return given.total
        value = dice.value(given.total)
        faces, typed = given.faces, given.typed
        self.log(e.Thrown(step, label, str(dice), given.total, value, who, faces, typed, secret))
        return value
