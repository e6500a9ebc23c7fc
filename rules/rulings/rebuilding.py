"""A character reopened in the builder. What changes is one entry; their file stays as it is."""

from decimal import Decimal

from msgspec.structs import replace

from rules.amounts import ZERO, counted, plain
from rules.book.rulebook import Rulebook
from rules.character import budget
from rules.character.builder import SheetBuilder
from rules.character.profile import Profile, profile_of
from rules.character.reading import as_written, read_sheet, sheet_tables
from rules.errors import Refusal
from rules.log.state import Character
from rules.names import listed
from rules.play.play import Play
from rules.points.events import Bought
from rules.rulings.events import Changed
from rules.rulings.reimport import Merge, merge
from rules.sheet.build import Build, Gain, id_of
from rules.sheet.sheet import Sheet, StartingPoints

# What the ledger calls it. No attribute has this name, so only free CP pay and nothing is raised.
_PURCHASE = Gain("attribute", "changes in the builder")


def unused_budget(book: Rulebook, character: Character) -> Decimal | None:
    """Points that are neither on the sheet nor in the ledger. An NPC has no budget."""
    who, account = profile_of(book, character.build), character.account
    if (allowed := budget.budget(who)) is None:
        return None
    return allowed + account.earned - account.total - budget.spent(who)


def _scores(who: Profile) -> dict[str, Decimal]:
    bought = (name for name in who.book.settings.costs if who.levels[name])
    return {name: who.exact(name, bonuses=False) for name in bought}


def _paid_for(who: Profile) -> dict[str, Decimal]:
    """The levels of each attribute and the points in everything else, by id."""
    held = {id_of("attribute", name): levels for name, levels in who.levels.items()}
    held |= {skill.id: who.line(skill).points for skill in who.skills.values()}
    return held | {id_of("trait", n): t.points or ZERO for n, t in who.sheet.traits.items()}


class Rebuilder(SheetBuilder):
    """`profile` is the character as saving would leave them."""

    def __init__(self, book: Rulebook, character: Character) -> None:
        self._character = character
        self._before = who = profile_of(book, character.build)
        traits = {name: as_written(book, name, trait) for name, trait in who.sheet.traits.items()}
        sheet = replace(who.sheet, attributes=_scores(who), traits=traits, carried=StartingPoints())
        self._opened = read_sheet(book, sheet_tables(sheet))
        self._merge: Merge | None = None
        super().__init__(book, sheet)

    def _accept(self, sheet: Sheet) -> None:
        build, edited = self._character.build, read_sheet(self.book, sheet_tables(sheet))
        found = merge(self.book, replace(build, imported=self._opened), edited)
        after = profile_of(self.book, build.patched(found.patch, found.cost) if found else build)
        self._keep_purchases(build, after)
        self._merge, self.profile, self.sheet = found, after, sheet

    def _keep_purchases(self, build: Build, after: Profile) -> None:
        before, now = _paid_for(self._before), _paid_for(after)
        for what in build.gains.keys() & before.keys():
            if now.get(what, ZERO) < before[what]:
                name = build.gains[what].name
                raise Refusal(f"{name} was raised in play. `undo` that purchase to lower it.")

    def set_attribute(self, name: str, score: Decimal) -> None:
        """Whatever follows it keeps the levels that were bought on top."""
        gain = Gain("attribute", name, levels=score - self.profile.exact(name, bonuses=False))
        self.change(attributes=_scores(Profile(self.book, self.profile.build.gaining(gain))))

    @property
    def changes(self) -> list[str]:
        return self._merge.changes if self._merge else []

    @property
    def cost(self) -> Decimal:
        return self._merge.cost if self._merge else ZERO

    @property
    def left(self) -> Decimal | None:
        if (unused := unused_budget(self.book, self._character)) is None:
            return None
        return max(ZERO, unused) + self._character.account.free - self.cost

    def save(self, play: Play) -> None:
        """The budget pays first, and then free CP. Points given back return to the budget."""
        character = play[self._character.id]
        if character.build != self._character.build or play.book.setup != self.book.setup:
            raise Refusal(
                f"{character.name}'s sheet or the rules have changed since the builder opened. "
                "Nothing was saved; leave, and `edit` them again."
            )
        if self._merge is None or not self.changes:
            raise Refusal("Nothing has changed. Esc leaves.")
        old = budget.broken_limits(self._before)
        if broken := [rule for rule in budget.broken_limits(self.profile) if rule not in old]:
            raise Refusal(f"For {character.name}, {broken[0]}.")
        unused, free = unused_budget(play.book, character), character.account.free
        due = ZERO if unused is None else max(ZERO, self.cost - max(ZERO, unused))
        if due > free:
            raise Refusal(
                f"That takes {counted(due, 'point')}, and {character.name} has {plain(free)} free. "
                "Lower something, or `award` the rest."
            )
        told = listed(self.changes, "and")
        play.log(Changed(character.id, self._merge.patch, told, self.cost - due))
        if due:
            play.log(Bought(character.id, due, _PURCHASE, _PURCHASE.name))
