"""What GCS will work out from a file, by its own arithmetic and without the file's saved levels."""

import json
import re
from collections import Counter
from copy import deepcopy
from decimal import Decimal
from functools import cache
from math import floor

from msgspec.structs import replace

from rules.amounts import ZERO
from rules.book.catalogue import Skill
from rules.book.rulebook import Rulebook
from rules.book.ruleset import ruleset
from rules.book.settings import Setup
from rules.book.system import Level
from rules.character.profile import Profile, profile_of
from rules.character.weapons import Arm, arms
from rules.names import key
from rules.sheet.sheet import Sheet
from rules.systems import basic
from saves.gcs.attributes import Attributes
from saves.gcs.body import convert_size, places
from saves.gcs.convert import convert
from saves.gcs.converter import Converter
from saves.gcs.node import Node
from saves.gcs_export.rows import Row, every_row, put

# A sum of attributes and numbers, perhaps divided and rounded down. No formula is ever run.
_TERM = r"(?:\$\w+|\d{1,4})"
_FORMULA = re.compile(
    rf"((?:math\.)?floor)?\(*({_TERM}(?:\+{_TERM})*)\)?(?:/([1-9]))?\)?", re.ASCII
)


class _Halved(Level, frozen=True):
    whole: int = 0


class _HalfStats(basic.System):
    """GCS's option, which builds on the difficulty and leaves spells alone."""

    def footing(self, who: Profile, skill: Skill, base: str, untrained: bool) -> int:
        whole = super().footing(who, skill, base, untrained)
        return whole if skill.spell else whole // 2 + 5

    def unskilled(self, who: Profile, base: str) -> int:
        return self.footing(who, Skill(base), base, True)

    def start(self, who: Profile, skill: Skill) -> Level:
        level = self.footing(who, skill, skill.base, False) + basic.START[skill.difficulty]
        return _Halved(level, (), whole=super().start(who, skill).value)

    def credit(self, skill: Skill, start: Level, default: Level | None) -> Decimal:
        """It measures a default against the start that it would have had unhalved."""
        whole = start.whole if isinstance(start, _Halved) else start.value
        return super().credit(skill, Level(whole, ()), default)

    def training(self, who: Profile, skill: Skill) -> int | None:
        whole = super().training(who, skill)
        halving = who.score(skill.base) - self.footing(who, skill, skill.base, False)
        return None if whole is None else whole + halving


@cache
def basic_set(halved: bool = False) -> Rulebook:
    book = Rulebook(Setup("GCS", "gurps4e", ruleset("gurps4e").settings))
    if halved:
        book.system = _HalfStats(book.settings)
    return book


class Sums:
    """The attributes and DR of a file, which take no more than adding up."""

    def __init__(self, file: Row) -> None:
        self.converter = Converter(basic_set(), Node(file), Sheet("GCS"))
        convert_size(self.converter)
        self.scores = Attributes(self.converter).scores
        # The ids of the attributes whose formula is past following.
        self.opaque: set[str] = set()
        self._values: dict[str, Decimal] = {}
        for name in self.scores:
            self.value(name)

    def bonus(self, name: str, limitation: str = "") -> Decimal:
        found = (
            f for f in self.converter.of_kind("attribute_bonus") if f.row.text("attribute") == name
        )
        limits = {limitation} if limitation else {"", "none"}
        return sum((f.total for f in found if f.row.text("limitation") in limits), ZERO)

    def value(self, name: str) -> Decimal:
        if name not in self._values and (score := self.scores.get(name)):
            self._values[name] = ZERO  # one that rests on itself
            value = self._base(name) + score.row.number("adj") + self.bonus(name)
            decimal = score.definition.text("type").startswith("decimal")
            self._values[name] = value if decimal else Decimal(floor(value))
        return self._values.get(name, ZERO)

    def cost(self, name: str) -> Decimal:
        score = self.scores[name]
        return replace(score, row=Node({"adj": score.row.data.get("adj")})).points

    def _base(self, name: str) -> Decimal:
        if not (found := _FORMULA.fullmatch(self.scores[name].formula.replace(" ", ""))):
            self.opaque.add(name)
            return ZERO
        terms = (self.value(t[1:]) if t[0] == "$" else Decimal(t) for t in found[2].split("+"))
        total = sum(terms, ZERO) / int(found[3] or 1)
        if self.opaque.intersection(re.findall(r"\w+", found[2])):
            self.opaque.add(name)
        return Decimal(floor(total)) if found[1] else total

    def dr(self, place: Node) -> Counter[str]:
        found = Counter({"all": place.whole("dr_bonus")})
        for feature in self.converter.of_kind("dr_bonus"):
            where = set(map(str.lower, feature.row.texts("locations", "location")))
            if {"all", place.text("id").lower()} & where:
                found[feature.row.text("specialization").lower() or "all"] += int(feature.total)
        return found

    @property
    def places(self) -> list[Node]:
        return [place.row for place in places(self.converter)]

    @property
    def spent(self) -> Decimal:
        converter = self.converter
        rows = (row.number("points") for row in (*converter.skills, *converter.spells))
        return sum(
            (*converter.costs.values(), *(s.points for s in self.scores.values()), *rows), ZERO
        )


class Reckoning:
    """The character that GCS would show, with the skill and the weapon of each row by its id."""

    def __init__(self, file: Row) -> None:
        file = deepcopy(file)
        halved = Node(file).table("settings").flag("use_half_stat_defaults")
        put(file.get("settings") or {}, use_half_stat_defaults=False)
        put(file.get("profile") or {}, portrait="")
        for row in every_row(file):
            put(row.get("calc") or {}, level=0)
            for weapon in row.get("weapons") or ():
                forget_figures(weapon)
        read = convert(basic_set(), json.dumps(file).encode(), "GCS", npc=True)
        sheet, self.converter = read.sheet, read.origins.converter
        self.who = who = profile_of(basic_set(halved), sheet)
        # GCS adds up the bonuses of every shield.
        self.db = sum(gear.db for gear in who.worn)
        self.attributes = read.origins.attributes
        self.skills = {e.row.text("id"): who.skills[e.id] for e in self.converter.entries}
        held = {key(arm.name): arm for arm in arms(who)}
        rows = ((row, held.get(key(name))) for name, row in read.origins.weapons.items())
        self.arms: dict[str, Arm] = {row.text("id"): arm for row, arm in rows if arm}

    def level(self, row_id: str) -> int | None:
        level = self.who.level(self.skills[row_id]) if row_id in self.skills else None
        return level.value if level else None


def forget_figures(weapon: Row) -> None:
    """Its saved damage stays unless it follows ST, since it may come from a script."""
    calc = put(weapon.get("calc") or {}, level=0, parry="", block="")
    if Node(weapon).table("damage").has("st"):
        calc.pop("damage", None)
    # An import takes a level that rests on a plain number from what was saved.
    for default in Node(weapon).rows("defaults"):
        if default.text("type") == "10":
            weapon["calc"] = calc | {"level": 10 + default.whole("modifier")}
