"""The steps of a command that need dice or a choice, and what has been given for each."""

from datetime import datetime
from fractions import Fraction
from typing import Any, Literal

from msgspec import Struct

from rules.dice import Dice, Roller
from rules.errors import Refusal
from rules.play.check import Check
from rules.sheet.effect import Modifier

Ruling = Literal["skip", "pass", "fail", "value"]


class Given(Struct, frozen=True):
    """Dice, or the GM's ruling in their place. With nothing in it, the app is to roll."""

    total: int | None = None
    faces: tuple[int, ...] = ()
    typed: bool = True
    ruling: Ruling | None = None

    def __str__(self) -> str:
        if self.ruling:
            return f"=!{self.total}" if self.ruling == "value" else f"={self.ruling}"
        return f"={','.join(map(str, self.faces)) or ('?' if self.total is None else self.total)}"

    def misfit(self, dice: Dice) -> str | None:
        """Why these cannot be the faces of those dice."""
        least, most = dice.count, dice.count * dice.sides
        if self.faces and len(self.faces) != dice.count:
            return f"{self} gives {len(self.faces)} faces, and the roll is {dice.thrown}"
        if any(not 1 <= face <= dice.sides for face in self.faces):
            return f"{self} is not possible: each die shows from 1 to {dice.sides}"
        if self.total is not None and not least <= self.total <= most:
            return f"{self} is not possible on {dice.thrown}, which gives {least} to {most}"
        return None

    def require_fit(self, kind: str, what: str) -> None:
        """Only a success roll passes or fails, and only an amount has a value."""
        allowed = ("skip", "value") if kind == "dice" else ("skip", "pass", "fail")
        if self.ruling not in allowed:
            other = "=skip or =!N" if kind == "dice" else "=skip, =pass or =fail"
            raise Refusal(f"{what}: {self} does not fit here. It takes dice, {other}.")

    def thrown(self, dice: Dice, roller: Roller, what: str) -> "Given":
        """These dice, checked; or the app's own if none were given."""
        if self.total is None:
            faces = tuple(roller(dice.sides) for _ in range(dice.count))
            return Given(sum(faces), faces, typed=False)
        if misfit := self.misfit(dice):
            raise Refusal(f"{what}: {misfit}.")
        return self


class Recorded(Struct, frozen=True):
    """What settled a step of an old entry. `dice` are the physical ones, such as `2d`."""

    given: Given
    dice: str = ""

    def fits(self, dice: Dice) -> bool:
        """A sum of two dice says nothing of three, though it could be one."""
        return self.given.ruling is not None or self.dice == dice.thrown


class Answer(Struct, frozen=True):
    """`asked` is the target or the dice that it answered, so a change can be noticed."""

    given: Given | None = None
    asked: str = ""
    choice: str = ""
    retreat: bool | None = None
    modifiers: tuple[Modifier, ...] = ()
    # `drop` and `acrobatic`, for a dodge.
    options: tuple[str, ...] = ()


Answers = dict[str, Answer]
_SEEN = "seen"


def seen(preview: str) -> Answers:
    """Enter was pressed on this preview, so the roll that it showed need not be asked for."""
    return {_SEEN: Answer(asked=preview)}


def take_seen(answers: Answers) -> str:
    """The preview that was showing. It answers the first dice of a command, and no others."""
    return answers.pop(_SEEN, Answer()).asked


class Resolved(Struct, frozen=True):
    """What a line meant when it was read, and the dice that it gave: in order, and by step."""

    meant: dict[str, Any]
    places: tuple[Given, ...] = ()
    named: dict[str, Given] = {}


class Question(Exception):
    """A command has stopped at a step. Deciding it again with an answer carries it on."""

    def __init__(
        self,
        step: str,
        prompt: str,
        *,
        asked: str = "",
        kind: Literal["roll", "dice", "confirm", "words", "amount"] = "roll",
        choices: tuple[str, ...] = (),
        thrown: str = "",
        who: str = "",
        chance: Fraction | None = None,
        usual: str = "",
    ) -> None:
        super().__init__(prompt)
        # The character whose dice or choice it is; with none, it is the GM's.
        self.who = who
        self.step, self.prompt, self.asked, self.kind = step, prompt, asked, kind
        self.choices, self.chance = choices, chance
        # For a choice, or for words: what Enter alone means. A choice is otherwise yes.
        self.usual = usual
        # For an amount: the dice to pick up, without their adds.
        self.thrown = thrown
        # For a success roll: its working. A secret question is never put to a seat.
        self.check: Check | None = None
        self.secret = False
        # Dice that were given before the target changed.
        self.stale: Given | None = None
        # Every answer so far, with the dice that the app rolled, and what they led to.
        self.answers: Answers = {}
        self.so_far: list[str] = []
        # The command that asked, bound to its characters.
        self.resolved: Resolved | None = None
        self.exchange: Exchange | None = None


class Exchange(Struct, frozen=True):
    """A command that has stopped at a question, which any window may answer, once."""

    id: str
    line: str
    by: str
    at: datetime
    resolved: Resolved
    answers: Answers
    step: str
    prompt: str
    # The character whose question it is; with none, it is the GM's.
    who: str = ""
    secret: bool = False

    @property
    def dice(self) -> list[Given]:
        """What has been rolled so far."""
        given = (answer.given for answer in self.answers.values())
        return [dice for dice in given if dice and dice != Given()]
