"""GCS's features: the bonuses that traits, skills and gear give, and what each one reaches."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from math import floor

from msgspec import Struct

from rules.amounts import ZERO
from saves.gcs.node import Node, enabled, walk

_TESTS: dict[str, Callable[[str, str], bool]] = {
    "is": str.__eq__,
    "contains": str.__contains__,
    "starts_with": str.startswith,
    "ends_with": str.endswith,
}
_NEGATIONS = {
    "is_not": "is",
    "does_not_contain": "contains",
    "does_not_start_with": "starts_with",
    "does_not_end_with": "ends_with",
}


class Criterion(Struct, frozen=True):
    compare: str = "any"
    qualifier: str = ""

    def accepts(self, *values: str, listed: bool = False) -> bool:
        """A positive test needs one hit among the values; a negative one allows none."""
        if (test := _TESTS.get(_NEGATIONS.get(self.compare, self.compare))) is None:
            return True
        wanted = self.qualifier.split(",") if listed else [self.qualifier]
        pairs = ((value, word) for value in values or [""] for word in wanted)
        hit = any(test(value.casefold(), word.strip().casefold()) for value, word in pairs)
        return hit != (self.compare in _NEGATIONS)

    @property
    def open(self) -> bool:
        return self.compare not in _TESTS and self.compare not in _NEGATIONS


def criterion(row: Node, *names: str) -> Criterion:
    """Before 5.43, a default has plain text where a feature has a criteria object."""
    name = next(filter(row.has, names), None)
    if name is None:
        return Criterion()
    if not isinstance(row.data[name], dict):
        return Criterion("is", row.text(name))
    test = row.table(name)
    return Criterion(test.text("compare").lower().replace(" ", "_"), test.text("qualifier"))


def in_range(test: Node, value: Decimal | int) -> bool:
    """The numeric kind of criteria object."""
    limit = test.number("qualifier")
    tests = {"is": value == limit, "is_not": value != limit}
    tests |= {"at_least": value >= limit, "at_most": value <= limit}
    return tests.get(test.text("compare"), True)


def fits(tests: Node, name: str, specialties: Iterable[str], tags: list[str]) -> bool:
    return (
        criterion(tests, "name").accepts(name)
        and criterion(tests, "specialization").accepts(*specialties)
        and criterion(tests, "tags", "category").accepts(*tags, listed=True)
    )


def names_skill(tests: Node, skill: Node) -> bool:
    """Whether a default's or a feature's criteria pick out this skill."""
    optional = skill.text("optional_specialization")
    specialties = [skill.text("specialization"), *filter(None, [optional])]
    narrowed = criterion(tests, "optional_specialization").accepts(optional)
    return narrowed and fits(tests, skill.text("name"), specialties, skill.tags)


class Feature(Struct, frozen=True):
    row: Node
    owner: Node
    kind: str
    amount: Decimal
    # The owner's levels, which multiply the amount, if it is given per level.
    levels: Decimal | None = None

    @property
    def total(self) -> Decimal:
        return self.amount if self.levels is None else self.amount * self.levels

    @property
    def selection(self) -> str:
        usual = "skills_with_name" if "skill" in self.kind else "weapons_with_required_skill"
        return self.row.text("selection_type") or usual

    def reaches_skill(self, skill: Node) -> bool:
        return self.selection == "skills_with_name" and names_skill(self.row, skill)

    def reaches_spell(self, spell: Node) -> bool:
        values = {
            "college_name": spell.texts("college"),
            "power_source_name": [spell.text("power_source")],
            "spell_name": [spell.text("name")],
        }.get(self.row.text("match"))
        tagged = criterion(self.row, "tags", "category").accepts(*spell.tags, listed=True)
        return tagged and (values is None or criterion(self.row, "name").accepts(*values))


def levels_of(row: Node) -> Decimal:
    levels = row.calc.number("current_level") or row.number("levels", "level")
    return max(ZERO, levels)


def features_of(owner: Node, own: bool = True) -> list[Feature]:
    """Those of a row, unless it is only a folder, and those of its enabled modifiers."""
    found = []
    for holder in ([owner] if own else []) + list(walk(owner.rows("modifiers"), enabled)):
        follows = holder is owner or holder.flag("use_level_from_trait") or owner.has("description")
        for row in holder.rows("features"):
            if row.flag("switchable") and not (
                holder.flag("switched_on") or owner.flag("switched_on")
            ):
                continue
            kind = row.text("type")
            # On a weapon's damage, `per_level` is the old word for each die.
            each = row.flag("leveled") or (row.flag("per_level") and not kind.startswith("weapon_"))
            amount = row.number("amount") * (levels_of(holder) if each and not follows else 1)
            levels = levels_of(owner) if each and follows else None
            found.append(Feature(row, owner, kind, round(amount, 4), levels))
    if owner.text("cr_adj") == "major_cost_of_living_increase" and owner.whole("cr"):
        penalty = Decimal(owner.whole("cr") // 3 - 6)
        found.append(Feature(Node({"name": "Merchant"}), owner, "skill_bonus", penalty))
    return found


def summed(features: Iterable[Feature]) -> int:
    return floor(sum((feature.total for feature in features), ZERO))
