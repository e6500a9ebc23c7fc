"""Plain rolls, for one or for several."""

from collections.abc import Collection, Sequence
from typing import Self

from msgspec.structs import replace

from rules.book.conditions import DOWN, LOSES_TURN
from rules.dice import read_dice
from rules.errors import Refusal
from rules.log.corrections import Revision
from rules.log.rolled import Remarked
from rules.log.steps import Step
from rules.play import defences
from rules.play.abilities import ability_for
from rules.play.check import Check
from rules.play.command import Command
from rules.play.defences import DEFENCES, Guard
from rules.play.effects import Purpose, ready
from rules.play.play import Play
from rules.sheet.effect import Modifier
from rules.sheet.sheet import Record
from rules.success import chance, least_attempt, percent
from rules.telling.rows import short_name


class Attempt(Record, frozen=True):
    """One side's roll as it was typed. `trait` is a name, an id or a bare number."""

    who: str
    trait: str
    modifiers: tuple[Modifier, ...] = ()
    base: str = ""
    secret: bool = False
    nohash: bool = False
    # For extra time, or for haste.
    time: int = 0

    def revised(self, revision: Revision) -> "Attempt":
        base = revision.base or ("" if revision.trait else self.base)
        return replace(
            self, who=revision.who or self.who, trait=revision.trait or self.trait, base=base
        )


def prepare(
    play: Play,
    step: str,
    attempt: Attempt,
    purpose: Purpose = "action",
    own: Sequence[tuple[int, str]] = (),
    counts_as: Collection[str] = (),
) -> Check:
    """`own` are the modifiers of this kind of roll."""
    who, trait, base = attempt.who, attempt.trait, attempt.base
    typed = play.typed(step, attempt.modifiers)
    own = [(attempt.time, "extra time" if attempt.time > 0 else "haste"), *own]
    if trait in DEFENCES and not base:
        if not (found := defences.checks(play.state, who, trait, Guard(modifiers=typed), own)):
            raise Refusal(f"{play.name(who)} has no {trait.title()}.")
        check = found[0]
    else:
        ability = ability_for(play.state, who, trait, base)
        check = ready(play.state, who, ability, purpose, typed, own, counts_as=counts_as)
    note = ", ".join(filter(None, (check.note, base and f"on {base}")))
    return play.marked(step, replace(check, note=note), attempt.secret, attempt.nohash)


def require_able(play: Play, who: str, fighting: bool = False) -> None:
    character = play[who]
    if character.presence == "retired":
        play.limit(f"{character.name} has retired")
    elif character.down:
        play.limit(f"{character.name} is {next(c for c in DOWN if c in character.conditions)}")
    elif fighting and character.stunned:
        play.limit(f"{character.name} is stunned")
    elif fighting and any(x.name == LOSES_TURN and x.passing for x in character.effects):
        play.remarks.append(f"{character.name} is {LOSES_TURN}, and should do nothing this turn")


def note_unpaid(play: Play, *checks: Check) -> None:
    """A spell that is only rolled has not been cast."""
    if any(check.ability.skill and check.ability.skill.spell for check in checks):
        energy = play.book.roles.energy
        play.remarks.append(f"A bare roll: no {energy} was paid, as `cast` would")


class PlainRoll(Command, frozen=True, tag="roll"):
    attempt: Attempt

    def run(self, play: Play) -> None:
        check = prepare(play, Step.ROLL, self.attempt)
        # Someone out cold still rolls HT, as to wake up.
        if check.ability.name != "HT":
            require_able(play, check.who)
        note_unpaid(play, check)
        play.roll(Step.ROLL, check)

    def revised(self, step: str, revision: Revision) -> Self:
        if step != Step.ROLL:
            return super().revised(step, revision)
        return replace(self, attempt=self.attempt.revised(revision))


class GroupRoll(Command, frozen=True, tag="party"):
    """The same roll for several, each under a step of their own name."""

    who: tuple[str, ...]
    attempt: Attempt
    # Those whose roll a fix has made different, by step.
    own: dict[str, Attempt] = {}

    @property
    def attempts(self) -> dict[str, Attempt]:
        return {Step.ROLL.of(who): replace(self.attempt, who=who) for who in self.who} | self.own

    def revised(self, step: str, revision: Revision) -> Self:
        if step not in self.attempts:
            return super().revised(step, revision)
        return replace(self, own=self.own | {step: self.attempts[step].revised(revision)})

    def run(self, play: Play) -> None:
        """Whoever cannot make the roll is named and passed over."""
        able, unable = {}, []
        for step, attempt in self.attempts.items():
            try:
                able[step] = _able(play, step, attempt)
            except Refusal as refusal:
                if play.step(step) in play.named:
                    raise
                unable.append(str(refusal))
        if not able:
            raise Refusal(" ".join(unable))

        def odds(check: Check) -> str:
            likely = percent(chance(check.target, check.ability.die))
            return f"{short_name(play.state, check.who)} {check.target} ({likely})"

        first = next(iter(able.values()))
        heading = " ".join(
            ["Party", first.ability.name, *(str(m) for m in first.modifiers if m.typed)]
        )
        play.foretell(lambda: f"{heading}: {', '.join(map(odds, able.values()))}")
        note_unpaid(play, *able.values())
        for step, check in able.items():
            play.roll(step, check)
        for why in unable:
            play.log(Remarked(why.removesuffix("."), secret=play.secretive))


def _able(play: Play, step: str, attempt: Attempt) -> Check:
    check = prepare(play, step, attempt)
    if play[check.who].down:
        raise Refusal(f"{play.name(check.who)} is down.")
    if check.target < least_attempt(check.ability.die) and not (check.forced or play.force):
        raise Refusal(f"{play.name(check.who)} cannot try at {check.target}.")
    return check


class LooseDice(Command, frozen=True, tag="dice"):
    dice: str
    label: str
    secret: bool = False

    def run(self, play: Play) -> None:
        play.throw(Step.DICE, read_dice(self.dice), self.label, secret=self.secret)
