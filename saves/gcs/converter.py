"""A conversion in progress: the file's rows that count, the sheet so far and what to report."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rules import limits
from rules.book.rulebook import Rulebook
from rules.character.profile import Profile
from rules.character.reading import complete_trait
from rules.errors import Refusal
from rules.names import family_of, key, listed
from rules.sheet.build import Build
from rules.sheet.sheet import Sheet
from rules.systems import basic
from saves.gcs.features import Feature, features_of
from saves.gcs.node import Node, enabled, walk
from saves.gcs.pricing import trait_costs

# Leaves room for what tells two rows of one name apart.
_LONGEST = limits.NAME_LENGTH - 20


class Entry(Struct, frozen=True):
    """A skill, technique or spell of the file, under the name that it has on the sheet."""

    name: str
    row: Node
    spell: bool = False
    # It rests on an attribute or a skill that the sheet lacks.
    adrift: bool = False

    @property
    def id(self) -> str:
        return f"spell:{key(self.name)}" if self.spell else key(self.name)


def _worn(item: Node) -> bool:
    # A version 2 container has no quantity.
    lone = item.text("type") == "equipment_container" and "quantity" not in item.data
    return item.flag("equipped") and (lone or item.number("quantity") > 0)


class Converter:
    def __init__(self, book: Rulebook, file: Node, sheet: Sheet) -> None:
        self.book, self.file, self.sheet = book, file, sheet
        self.settings = file.table("settings")
        self.traits = list(walk(file.rows("traits", "advantages"), enabled))
        self.skills = [row for row in walk(file.rows("skills")) if not row.container]
        self.spells = [row for row in walk(file.rows("spells")) if not row.container]
        self.gear = list(walk(file.rows("equipment"), _worn))
        self.equipment = list(walk(file.rows("equipment") + file.rows("other_equipment")))
        lists = self.traits, self.skills, self.spells, self.equipment, file.rows("attributes")
        if max(map(len, lists)) > limits.TABLE_ROWS:
            raise Refusal(f"has a list of more than {limits.TABLE_ROWS} rows. Trim it in GCS.")
        self.features = [f for row in self.traits for f in features_of(row, not row.container)]
        for row in (*self.skills, *self.spells, *self.gear):
            self.features += features_of(row)
        worn = {row.where for row in self.gear}
        self.unequipped = [row for row in self.equipment if row.where not in worn]
        for row in self.unequipped:
            self.features += [f for f in features_of(row) if f.selection == "this_weapon"]
        multiplicative = self.settings.flag("use_multiplicative_modifiers")
        priced = trait_costs(file.rows("traits", "advantages"), multiplicative)
        self.costs = {row.where: cost for row, cost in priced}
        self.entries: list[Entry] = []
        self.notes: list[str] = []
        self.left_out: list[str] = []
        self.kept: list[str] = []
        # By a row's place in the file: the name of the trait that it became, whether its effect
        # is already in the sheet's numbers, and where its DR is mixed with DR of another kind.
        self.names: dict[str, str] = {}
        # Likewise, the name of the gear that each row of equipment became.
        self.items: dict[str, str] = {}
        self.held: set[str] = set()
        self.layered: dict[str, list[str]] = {}
        # By weapon, what its row says that Hashmark has no rule for.
        self.unapplied: dict[str, list[str]] = {}
        # Traits that give a bonus to Parry here, where GCS adds nothing.
        self.reminded: list[str] = []
        # The figures that were made to agree with GCS's, and so prove nothing by agreeing.
        self.copied: set[str] = set()

    @property
    def standard(self) -> bool:
        """Whether the campaign rests skills on the attributes that GCS does."""
        return self.book.ruleset.skill_base == "attribute"

    @property
    def alike(self) -> bool:
        """Whether the file and the campaign work levels out in the same way."""
        halved = self.settings.flag("use_half_stat_defaults")
        return self.standard and type(self.book.system) is basic.System and not halved

    def update(self, **parts: Any) -> None:
        self.sheet = replace(self.sheet, **parts)

    def profile(self, **parts: Any) -> Profile:
        """The character so far, with these parts in place of the sheet's."""
        traits = dict(complete_trait(self.book, *row) for row in self.sheet.traits.items())
        return Profile(self.book, Build(replace(self.sheet, traits=traits, **parts)))

    def of_kind(self, kind: str) -> list[Feature]:
        return [feature for feature in self.features if feature.kind == kind]

    def hold(self, features: Iterable[Feature]) -> None:
        self.held.update(feature.owner.where for feature in features)

    def known(self, name: str) -> str | None:
        """The spelling of a skill or a family of skills that the sheet may refer to."""
        if not key(name) or len(name) > limits.NAME_LENGTH:
            return None
        if skill := self.book.catalogue.find(name):
            return skill.name
        own = (entry.name for entry in self.entries if not entry.spell)
        spellings = (spelled for full in own for spelled in (full, family_of(full)[0]))
        return next((spelled for spelled in spellings if key(spelled) == key(name)), None)

    def leave_out(self, what: str, names: Iterable[str]) -> None:
        if found := list(dict.fromkeys(names)):
            self.left_out.append(f"{what}: {listed(found, 'and', most=12)}")


def title(row: Node) -> str:
    name = row.text("name", "description")[:_LONGEST].strip()
    return name if key(name) else "Unnamed"


def qualified(name: str, *details: str) -> str:
    """`Guns (Rifle)`, from the name and whichever details there are."""
    detail = ", ".join(filter(key, details))
    return f"{name} ({detail})"[:_LONGEST].strip() if detail else name


def unused(taken: Iterable[str], name: str, *details: str) -> str:
    """The name, or else the name with the first of the details that sets it apart."""
    keys = set(map(key, taken))
    family, specialty = family_of(name)
    choices = [name, *(qualified(family, specialty, detail) for detail in details)]
    choices += [f"{name} (no. {number})" for number in range(2, len(keys) + 2)]
    return next(choice for choice in choices if key(choice) not in keys)


def remarks(*parts: str) -> str:
    return "; ".join(dict.fromkeys(filter(None, parts)))
