"""The state of the table: frozen, so that every past moment can share its parts."""

from decimal import Decimal
from typing import Literal

from msgspec import Struct

from rules.amounts import ZERO
from rules.book.catalogue import Skill
from rules.book.rulebook import Rulebook, rulebook
from rules.book.settings import Setup
from rules.character.profile import Profile, profile_of
from rules.limits import Number
from rules.log.event import Scope
from rules.sheet.build import Build
from rules.tables import PostureName

DEAD, UNCONSCIOUS = "dead", "unconscious"
STUNNED, MENTALLY_STUNNED, MORTAL = "stunned", "mentally stunned", "mortally wounded"
# The conditions in which someone can neither act, defend nor hold on, the worst first.
DOWN = (DEAD, MORTAL, UNCONSCIOUS)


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

    @property
    def total(self) -> Decimal:
        return self.free + sum(self.tied.values(), ZERO)


class Lasting(Struct, frozen=True):
    label: str
    value: Number
    scope: Scope


class Character(Struct, frozen=True):
    id: str
    build: Build
    # An NPC who is on file but not in play is `off`.
    presence: Literal["in", "off", "away", "retired"]
    account: Account = Account()
    # What each pool is short of its maximum.
    lost: dict[str, int] = {}
    conditions: tuple[str, ...] = ()
    posture: PostureName = "standing"
    shock: int = 0
    # Shock taken during their own turn, which outlasts that turn.
    fresh_shock: int = 0
    stances: tuple[str, ...] = ()
    modifiers: tuple[Lasting, ...] = ()
    marks: dict[str, Decimal] = {}
    # The weapon and the target of their last attack.
    usual: tuple[str, str] = ("", "")
    origin: Literal["file", "spawned", "kept"] = "file"

    @property
    def name(self) -> str:
        return self.build.joined.name

    @property
    def pc(self) -> bool:
        return self.build.joined.kind == "pc"

    @property
    def down(self) -> bool:
        return any(condition in self.conditions for condition in DOWN)

    @property
    def stunned(self) -> bool:
        return STUNNED in self.conditions or MENTALLY_STUNNED in self.conditions


class Hold(Struct, frozen=True):
    holder: str
    victim: str
    control: int


class Fighter(Struct, frozen=True):
    who: str
    speed: Decimal
    dx: int
    tiebreak: int


class Fight(Struct, frozen=True):
    fighters: tuple[Fighter, ...] = ()
    round: int = 0
    turn: str = ""


class State(Struct, frozen=True):
    setup: Setup | None = None
    skills: dict[str, Skill] = {}
    session: int = 0
    title: str = ""
    open: bool = False
    day: int = 1
    characters: dict[str, Character] = {}
    holds: tuple[Hold, ...] = ()
    scene: tuple[Lasting, ...] = ()
    fight: Fight | None = None
    # Counts the changes to anyone's points, so that the ledger knows which entries to look at.
    payments: int = 0

    @property
    def book(self) -> Rulebook:
        assert self.setup is not None, "the fold takes nothing before the setup"
        return rulebook(self.setup, self.skills)

    def profile(self, who: str) -> Profile:
        return profile_of(self.book, self.characters[who].build)

    def name(self, who: str) -> str:
        return self.characters[who].name if who in self.characters else who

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
        """The NPCs that the next session starts without: all but those in a fight or a hold."""
        busy = {who for hold in self.holds for who in (hold.holder, hold.victim)}
        busy |= {fighter.who for fighter in self.fight.fighters} if self.fight else set()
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
