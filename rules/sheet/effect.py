"""The one kind of effect, and the one place where effects are added up."""

from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from typing import Literal

from rules.amounts import ZERO
from rules.limits import Seconds, Total
from rules.names import key
from rules.sheet.sheet import Record

Kind = Literal[
    "trait",
    "spell",
    "modifier",
    "condition",
    "shock",
    "stance",
    "posture",
    "hold",
    "maneuver",
    "cover",
]
# `turn` is the start of the bearer's next turn, and `turn end` the end of their coming or present
# one. Outside a fight there are no turns, so those end on `use`: with the first roll they enter.
# `healed` is when HP are full again, and `never` marks a crippling that is for good.
Until = Literal[
    "cleared", "use", "turn", "turn end", "next turn end", "fight end", "healed", "never"
]
# It ends the label of a modifier whose source the players must not learn.
SECRET = " (secret)"


class Modifier(Record, frozen=True):
    """One line of a roll's working."""

    value: Total
    label: str = ""
    # Typed by the GM, as opposed to added by the rules; `fix` replaces only these.
    typed: bool = False

    def __str__(self) -> str:
        return f"{self.value:+} {self.label}".strip()


class Casting(Record, frozen=True):
    """What its caster has in a spell that is on."""

    spell: str = ""
    # One duration, and what another costs; or the book's words, where that has to be asked.
    lasts: Seconds = 0
    upkeep: Total | None = None
    upkeep_words: str = ""
    # The pool that pays, if it is not the usual one.
    pool: str = ""
    # For a missile or a jet, at the energy that was put into it. A missile is used up.
    damage: str = ""
    thrown: bool = False
    area: bool = False


class Effect(Record, frozen=True):
    """Anything that bears on someone's numbers. `name` is its source, as the working shows it."""

    name: str
    kind: Kind = "modifier"
    # What it adds to each thing, by that thing's key: `dodge`, `stealth`, `attacks`.
    alters: dict[str, Decimal] = {}
    # The only foe that it bears on, if there is one.
    against: str = ""
    until: Until = "cleared"
    # For a Parry that has been used, or an aim: what with.
    weapon: str = ""
    # Whose spell it is, and whether they cast it in secret.
    caster: str = ""
    casting: Casting | None = None
    secret: bool = False
    # The fold sets these, so that they move when an earlier passage of time is undone: the clock
    # at its start and at its end, and whose turn it began in.
    since: Total = 0
    ends: Total | None = None
    turn_of: str = ""
    # For a maneuver: how many turns have gone into it, and what was said of it.
    turns: Total = 0
    note: str = ""

    @property
    def label(self) -> str:
        return self.name + SECRET if self.secret else self.name

    @property
    def value(self) -> int:
        """For an effect that alters one thing."""
        return int(next(iter(self.alters.values()), 0))

    @property
    def passing(self) -> bool:
        """Whether a fight, or its turns, will end it."""
        return self.until in ("turn", "turn end", "next turn end", "fight end")

    def __str__(self) -> str:
        return f"{self.value:+} {self.name}" if self.alters else self.name


def effect(name: str, kind: Kind, alters: Mapping[str, int], until: Until = "cleared") -> Effect:
    return Effect(name, kind, {key(what): Decimal(n) for what, n in alters.items()}, until=until)


def bearing(
    effects: Iterable[Effect], targets: Collection[str], against: str = ""
) -> list[tuple[Decimal, Effect]]:
    """What each effect adds to any of the targets. Of two with one name, the later counts."""
    found: dict[str, tuple[Decimal, Effect]] = {}
    for one in effects:
        if one.against in ("", against):
            amounts = [amount for what, amount in one.alters.items() if what in targets]
            if amounts:
                found[key(one.name)] = sum(amounts, ZERO), one
    return list(found.values())


def working(effects: Iterable[Effect], targets: Collection[str]) -> list[tuple[int, str]]:
    """Each whole amount that bears on the targets, with its source."""
    return [(int(amount), one.name) for amount, one in bearing(effects, targets) if int(amount)]
