"""The skills a campaign knows: the packaged list, under the ruleset's and the GM's changes."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any, Literal

from msgspec.structs import replace

from rules.book.ruleset import Ruleset, ruleset
from rules.book.settings import Setup
from rules.limits import Count, Number
from rules.names import family_of, key
from rules.schema import packaged, written
from rules.sheet.sheet import Difficulty, Record, SkillFacts

_FACTS = frozenset(SkillFacts.__struct_fields__) - {"terms"}


class Skill(Record, frozen=True):
    """A skill or spell with every question answered. The log keeps the ones in use."""

    name: str
    base: str = ""
    difficulty: Difficulty = "average"
    default: Number | None = None
    defaults: dict[str, Number] = {}
    cost_base: Number | None = None
    groups: tuple[str, ...] = ()
    encumbrance: Count = 0
    technique_of: str = ""
    limit: Number | None = None
    spell: bool = False
    # Known to have no default, for a system that gives one to a skill which names none.
    no_default: bool = False
    terms: dict[str, Any] = {}

    @property
    def id(self) -> str:
        return f"spell:{key(self.name)}" if self.spell else key(self.name)

    @property
    def section(self) -> Literal["skill", "spell"]:
        return "spell" if self.spell else "skill"

    @property
    def labels(self) -> set[str]:
        """Every key by which a bonus or a talent can reach it."""
        if self.spell:
            return {self.id, key(self.name), "spells"}
        return {self.id, key(family_of(self.name)[0]), *map(key, self.groups)}

    @property
    def fighting(self) -> bool:
        return bool(self.labels & {"melee-combat", "ranged-combat"})

    @property
    def unarmed(self) -> bool:
        return "unarmed" in self.labels

    def amended(self, facts: SkillFacts) -> "Skill":
        changes = {name: value for name in _FACTS if (value := getattr(facts, name)) is not None}
        if "default" in changes:
            changes["no_default"] = isinstance(facts.default, bool)
            changes["default"] = None if changes["no_default"] else facts.default
        if not changes and not facts.terms:
            return self
        return replace(self, **changes, terms=self.terms | facts.terms)


@cache
def _rows(file: str) -> dict[str, tuple[str, dict[str, Any]]]:
    """Each packaged skill and specialty by id, with its name and its raw row."""
    rows = {}
    for name, row in packaged(file).items():
        specialties = row.pop("specialties", {})
        rows[key(name)] = name, row
        for specialty, own in specialties.items():
            full = f"{name} ({specialty})"
            defaults = row.get("defaults", {}) | own.get("defaults", {})
            rows[key(full)] = full, row | own | {"defaults": defaults}
    return rows


def _facts(row: dict[str, Any]) -> SkillFacts:
    facts = {name: value for name, value in row.items() if name in _FACTS}
    if "groups" in facts:
        facts["groups"] = tuple(facts["groups"])
    terms = {name: value for name, value in row.items() if name not in (*_FACTS, "attribute")}
    return SkillFacts(**facts, terms=written(terms))


class Catalogue:
    """`pinned` holds the entries in the log, which outrank whatever is installed today."""

    def __init__(
        self,
        setup: Setup,
        pinned: dict[str, Skill] | None = None,
        adopt: Callable[[Skill], Skill] = lambda skill: skill,
    ) -> None:
        self._adopt = adopt
        self._rules: Ruleset = ruleset(setup.ruleset)
        self._changes = {key(name): (name, _facts(row)) for name, row in self._rules.skills.items()}
        self._own = {key(name): (name, facts) for name, facts in setup.skills.items()}
        self._found: dict[str, Skill | None] = dict(pinned or {})
        self._pinned = pinned or {}

    @cached_property
    def names(self) -> dict[str, str]:
        """The name of each listed skill, by id. Any skill also takes unlisted specialties."""
        layers = self._own | self._changes, _rows(self._rules.catalogue)
        names = {skill: row[0] for layer in layers for skill, row in layer.items()}
        return names | {skill: pinned.name for skill, pinned in self._pinned.items()}

    def find(self, name: str) -> Skill | None:
        """Look up a name or an id. An unlisted specialty takes after its family."""
        if (found := self._found.get(key(name))) is None:
            found = self._found[key(name)] = self._build(name)
        return found

    def groups_of(self, family: str) -> Sequence[str]:
        """Without building a skill that no one has changed, since this is asked of them all."""
        skill_id = key(family)
        if any(skill_id in layer for layer in (self._pinned, self._changes, self._own)):
            return skill.groups if (skill := self.find(family)) else ()
        return tuple(_rows(self._rules.catalogue)[skill_id][1].get("groups", ()))

    def _build(self, name: str) -> Skill | None:
        skill_id, skill = key(name), None
        family, specialty = family_of(self.names.get(skill_id, name))
        if packaged_row := _rows(self._rules.catalogue).get(skill_id):
            skill = self._adopt(self._packaged(*packaged_row))
            for layer in (self._changes, self._own):
                if specialty and key(family) in layer:
                    skill = skill.amended(layer[key(family)][1])
        elif specialty and (parent := self.find(family)):
            skill = replace(parent, name=f"{parent.name} ({specialty})")
        for layer in (self._changes, self._own):
            if skill_id in layer:
                own_name, facts = layer[skill_id]
                skill = (skill or Skill(own_name)).amended(facts)
        return skill

    def _packaged(self, name: str, row: dict[str, Any]) -> Skill:
        rules = self._rules
        skill = Skill(name).amended(_facts(row | {"base": row.get(rules.skill_base, "").upper()}))
        if rules.second_defaults:
            return skill
        attributes = {*rules.attributes, *rules.stand_ins}
        from_skills = {name: add for name, add in skill.defaults.items() if name not in attributes}
        return replace(skill, defaults=from_skills)
