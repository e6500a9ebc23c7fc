"""The state of the table: frozen, so that every past moment can share its parts."""

from decimal import Decimal
from typing import Literal, NamedTuple

from msgspec import Struct

from rules.amounts import ZERO
from rules.book.calendar import Start, read_start
from rules.book.catalogue import Skill
from rules.book.conditions import DEAD, DOWN, MENTALLY_STUNNED, STUNNED
from rules.book.rulebook import Rulebook, rulebook
from rules.book.settings import Setup
from rules.character.profile import Profile, profile_of
from rules.limits import Total
from rules.names import key
from rules.sheet.build import Build
from rules.sheet.effect import Effect, Kind, Modifier
from rules.sheet.kit import Kit
from rules.sheet.sheet import Record
from rules.tables import PostureName
from rules.units import DAY


class Unseen(NamedTuple):
    """Secret hashes: those short of a point, and those that have gone into one."""

    loose: int = 0
    earned: int = 0


class Account(Struct, frozen=True):
    """`tied` and `hashes` go by id and leave out zeros; `names` spells those ids."""

    free: Decimal = ZERO
    tied: dict[str, Decimal] = {}
    hashes: dict[str, int] = {}
    names: dict[str, str] = {}
    earned: Decimal = ZERO
    disad: Decimal = ZERO
    # What a lowered `[carried]` could not take back, having been used. Raising it pays this first.
    owed: dict[str, Decimal] = {}
    # Only in the log without its secrets: the hashes that players have not seen.
    unseen: dict[str, Unseen] = {}

    @property
    def total(self) -> Decimal:
        return self.free + sum(self.tied.values(), ZERO)


class LastAttack(Record, frozen=True):
    """What it takes to make the same attack again."""

    weapon: str = ""
    target: str = ""
    part: str = ""
    yards: Total | None = None
    speed: Total = 0
    size: Total | None = None
    shots: Total = 1
    modifiers: tuple[Modifier, ...] = ()
    mode: str = ""


# The shots that are gone from each magazine: one figure for each copy, the one in hand first.
Spent = dict[str, tuple[int, ...]]


class Stash(Struct, frozen=True):
    """The party's common store."""

    kit: Kit = Kit()
    spent: Spent = {}


class Character(Struct, frozen=True):
    id: str
    build: Build
    # An NPC who is on file but not in play is `off`.
    presence: Literal["in", "off", "away", "retired"]
    account: Account = Account()
    # What each pool is short of its maximum.
    lost: dict[str, int] = {}
    posture: PostureName = "standing"
    # Conditions, lasting modifiers, shock and stances, oldest first.
    effects: tuple[Effect, ...] = ()
    marks: dict[str, Decimal] = {}
    # The counts that healing, fatigue and sleep go by, as named in `tallies.py`. None is 0.
    tallies: dict[str, int] = {}
    last_attack: LastAttack = LastAttack()
    origin: Literal["file", "spawned", "kept"] = "file"
    # For an NPC: whether the players know that they are there, and whether they were made ready
    # between sessions, and so wait for the next.
    seen: bool = False
    prepared: bool = False
    # In the players' view: only their name and looks are known, and the sheet is a blank.
    veiled: bool = False
    spent: Spent = {}

    @property
    def name(self) -> str:
        return str(self.build.patch.keys.get("name", self.build.joined.name))

    @property
    def pc(self) -> bool:
        return self.build.joined.kind == "pc"

    def of_kind(self, kind: Kind) -> list[Effect]:
        return [one for one in self.effects if one.kind == kind]

    @property
    def conditions(self) -> tuple[str, ...]:
        return tuple(one.name for one in self.effects if one.kind == "condition")

    @property
    def stances(self) -> tuple[str, ...]:
        return tuple(one.name for one in self.effects if one.kind == "stance")

    @property
    def modifiers(self) -> list[Effect]:
        return self.of_kind("modifier")

    @property
    def shock(self) -> int:
        return -min((one.value for one in self.of_kind("shock")), default=0)

    @property
    def down(self) -> bool:
        return any(condition in DOWN for condition in self.conditions)

    @property
    def in_time(self) -> bool:
        """Whether time works on them. An NPC who is out of play is left as they were."""
        here = self.presence == "in" or (self.pc and self.presence == "away")
        return here and DEAD not in self.conditions

    @property
    def stunned(self) -> bool:
        return STUNNED in self.conditions or MENTALLY_STUNNED in self.conditions


class Hold(Struct, frozen=True):
    holder: str
    victim: str
    control: int
    # Players see no control, only the threshold that the holds on the victim reach.
    reaches: str = ""
    # The parts of the victim that have been grabbed, besides the torso.
    parts: tuple[str, ...] = ()


class Fighter(Struct, frozen=True):
    who: str
    speed: Decimal
    dx: int
    tiebreak: int


class Fight(Struct, frozen=True):
    fighters: tuple[Fighter, ...] = ()
    round: int = 0
    turn: str = ""


class Distance(Struct, frozen=True):
    """The yards between two people: those that are `kept`, and those that an attack gave since."""

    pair: tuple[str, str]
    kept: int | None = None
    typed: int | None = None

    @property
    def latest(self) -> int | None:
        return self.kept if self.typed is None else self.typed


class Dose(Record, frozen=True):
    """A cyclic poison: whom it is in, what a cycle does, and the modifier to resist it."""

    who: str
    damage: str
    resist: Total = 0


class Timer(Struct, frozen=True):
    """It is next `due` at that time on the clock, and has so many `times` to go."""

    number: int
    text: str
    due: int
    every: int
    times: int = 1
    # Whether the text is a command.
    runs: bool = False
    dose: Dose | None = None
    turn_of: str = ""

    @property
    def acts(self) -> bool:
        return self.runs or self.dose is not None


class Call(Record, frozen=True):
    """A roll that the GM has asked a PC for. The player is not shown how a `secret` one went."""

    who: str
    trait: str
    modifiers: tuple[Modifier, ...] = ()
    base: str = ""
    secret: bool = False
    nohash: bool = False
    time: Total = 0

    @property
    def open(self) -> "Call":
        """As much of it as the players know."""
        return Call(self.who, self.trait, base=self.base, secret=True) if self.secret else self


class State(Struct, frozen=True):
    setup: Setup | None = None
    skills: dict[str, Skill] = {}
    session: int = 0
    title: str = ""
    open: bool = False
    # Whether the session was opened by a campaign's first entry, and still awaits its `start`.
    unannounced: bool = False
    # The seconds since the campaign began, and whether a line has asked for time to be kept.
    clock: int = 0
    timed: bool = False
    # Whether anything has ever been given an end on the clock.
    timing: bool = False
    timers: tuple[Timer, ...] = ()
    characters: dict[str, Character] = {}
    holds: tuple[Hold, ...] = ()
    scene: tuple[Effect, ...] = ()
    fight: Fight | None = None
    distances: tuple[Distance, ...] = ()
    # Oldest first, each with the session in which it was made.
    calls: tuple[tuple[int, Call], ...] = ()
    # Counts the changes to anyone's points, so that the ledger knows which entries to look at.
    payments: int = 0
    stash: Stash = Stash()

    @property
    def book(self) -> Rulebook:
        assert self.setup is not None, "the fold takes nothing before the setup"
        return rulebook(self.setup, self.skills)

    @property
    def start(self) -> Start:
        return read_start(self.setup.settings.starts if self.setup else "")

    @property
    def day(self) -> int:
        return (self.start.hour + self.clock) // DAY + 1

    @property
    def keeps_time(self) -> bool:
        """Until it does, the clock runs unseen and calls for no rolls."""
        if self.timed or self.setup is None:
            return self.timed
        settings = self.setup.settings
        return bool(settings.starts) or settings.bleeding or settings.missed_sleep

    def profile(self, who: str) -> Profile:
        return profile_of(self.book, self.characters[who].build)

    def name(self, who: str) -> str:
        return self.characters[who].name if who in self.characters else who

    def hold(self, holder: str, victim: str) -> Hold | None:
        return next((h for h in self.holds if (h.holder, h.victim) == (holder, victim)), None)

    def distance(self, one: str, other: str) -> Distance:
        pair = min(one, other), max(one, other)
        return next((x for x in self.distances if x.pair == pair), Distance(pair))

    @property
    def turn(self) -> str:
        """Whose turn it is, if anyone's."""
        return self.fight.turn if self.fight and self.fight.turn in self.characters else ""

    @property
    def called(self) -> list[Call]:
        """The rolls that wait. Those of an earlier session have lapsed."""
        return [x for when, x in self.calls if when == self.session and x.who in self.characters]

    def copies(self, who: str) -> list[Character]:
        """Those spawned from someone's sheet, who are numbered after its name."""
        stem = key(self.name(who))
        spawned = (c for c in self.characters.values() if c.origin == "spawned")
        return [c for c in spawned if key(c.name).rpartition("-")[0] == stem]

    def control(self, holder: str, victim: str) -> int:
        return sum(h.control for h in self.holds if (h.holder, h.victim) == (holder, victim))

    @property
    def pcs(self) -> list[Character]:
        """Those still in the campaign, present or not."""
        return [c for c in self.characters.values() if c.pc and c.presence != "retired"]

    @property
    def party(self) -> list[Character]:
        return [c for c in self.pcs if c.presence == "in" and DEAD not in c.conditions]

    @property
    def leaving(self) -> dict[str, Character]:
        """The NPCs that the next session starts without: all but the busy and the prepared."""
        busy = {who for hold in self.holds for who in (hold.holder, hold.victim)}
        busy |= {fighter.who for fighter in self.fight.fighters} if self.fight else set()
        busy |= {who for who, c in self.characters.items() if c.prepared and not c.down}
        npcs = {who: c for who, c in self.characters.items() if not c.pc and who not in busy}
        return npcs if self.session else {}

    @property
    def roster(self) -> list[Character]:
        """The PCs and the NPCs in play; in a fight, in turn order."""
        npcs = [c for c in self.characters.values() if not c.pc and c.presence == "in"]
        order = (
            {fighter.who: n for n, fighter in enumerate(self.fight.fighters)} if self.fight else {}
        )
        return sorted([*self.pcs, *npcs], key=lambda c: order.get(c.id, len(order)))
