"""How one character's skills stand to each other: each one's Ease, and the base between two."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from rules.book.catalogue import Skill
from rules.book.system import PHYSICAL, Use
from rules.character.profile import Profile
from rules.errors import Refusal
from rules.names import family_of, key
from rules.systems.escargo import scale
from rules.systems.escargo.terms import Terms, is_weapon, terms_of, weapon_steps

# A wildcard costs three times what a Very Hard skill does.
EASE = {"easy": 1, "average": 0, "hard": -1, "very hard": -2, "wildcard": -5}
_HOBBY = 2
_DEEPEST = 20
# Where every weapon is filed, as each one defaults from all the others.
_WEAPONS = ""

Mentions = dict[str, list[str]]


class Link(NamedTuple):
    """The base of a default, which is the default with both Eases taken off."""

    base: int
    kind: Literal["overlap", "weapon", "to the whole"] = "overlap"


def _defaults(skill: Skill) -> dict[str, int]:
    specialty = f"({family_of(skill.name)[1]})"
    return {name.replace("(*)", specialty): add for name, add in skill.defaults.items()}


def _ids(skill: Skill) -> tuple[str, str]:
    """A default may name a skill, or its whole family."""
    return skill.id, key(family_of(skill.name)[0])


def _named(skill: Skill) -> list[str]:
    terms = terms_of(skill)
    return list(filter(None, (*_defaults(skill), *terms.overlap, terms.part_of, *terms.parts)))


def mentions(skills: Iterable[Skill]) -> Mentions:
    """For each skill, those that name it. Defaults run both ways, but are written only once."""
    found: Mentions = defaultdict(list)
    for skill in skills:
        for name in [*map(key, _named(skill)), *([_WEAPONS] if is_weapon(skill) else [])]:
            found[name].append(skill.name)
    return found


class Kinship:
    def __init__(self, who: Profile, catalogued: Mentions) -> None:
        self.who = who
        self._mentions = catalogued, mentions(who.skills.values())
        self._eases: dict[str, int] = {}
        self._links: dict[str, list[tuple[Skill, Link]]] = {}
        self._open: list[str] = []

    def holds_for(self, other: Profile) -> bool:
        who = self.who
        alike = who.skills == other.skills
        return alike and all(who.score(name) == other.score(name) for name in who.attributes)

    def ease(self, skill: Skill) -> int:
        if skill.base in PHYSICAL:
            return self.own_ease(skill)
        return self.own_ease(skill) + self.who.book.settings.options["mental_ease"]

    def own_ease(self, skill: Skill) -> int:
        if skill.id not in self._eases:
            if skill.name in self._open:
                loop = " > ".join([*self._open[self._open.index(skill.name) :], skill.name])
                raise Refusal(f"a skill cannot be made from itself, as in {loop}")
            if len(self._open) > _DEEPEST:
                raise Refusal(f"parts cannot lie more than {_DEEPEST} deep in each other")
            self._open.append(skill.name)
            try:
                self._eases[skill.id] = self._ease(skill, terms_of(skill))
            finally:
                self._open.pop()
        return self._eases[skill.id]

    def _ease(self, skill: Skill, terms: Terms) -> int:
        hobby = _HOBBY if terms.hobby else 0
        if whole := self.whole(skill):
            part = self.own_ease(whole) - _base(terms.share)
            return part if terms_of(whole).hobby else part + hobby
        if (parts := self.parts(skill)) or terms.abilities.held:
            return self._combined(parts, terms) + hobby
        return (EASE[skill.difficulty] if terms.ease is None else terms.ease) + hobby

    def _combined(self, parts: list[Skill], terms: Terms) -> int:
        eases = [self.own_ease(part) for part in parts]
        margin = self.who.book.settings.options["combining_margin"]
        costs = [scale.part_cost(ease) for ease in terms.abilities.held.values()]
        if terms.combining == "differences":
            return scale.combined([*costs, *(scale.cost(0) for _ in parts)], margin)
        for place, (part, ease) in enumerate(zip(parts, eases, strict=True)):
            earlier = zip(parts[:place], eases, strict=False) if terms.combining != "level" else ()
            defaults = (
                link.base + ease - its for one, its in earlier if (link := self.link(one, part))
            )
            costs.append(scale.part_cost(ease, max(defaults, default=None)))
        return scale.combined(costs, margin)

    def whole(self, skill: Skill) -> Skill | None:
        name = skill.terms.get("part_of")
        return self.who.skill(name) if name else None

    def parts(self, skill: Skill) -> list[Skill]:
        return list(filter(None, map(self.who.skill, skill.terms.get("parts", ()))))

    def abilities(self, skill: Skill) -> set[str]:
        """Its own, and those of the skills that it combines. Empty if it is not built from any."""
        built, whole, seen, waiting = set[str](), set[str](), {skill.id}, [skill]
        while waiting:
            last = waiting.pop()
            held, parts = terms_of(last).abilities.held, self.parts(last)
            built.update(held)
            if last.fighting and not (held or parts or self.whole(last)):
                whole |= {"strike", "parry"}
                whole |= {"improved_parry"} if "fencing" in last.labels else set()
            waiting += [part for part in parts if part.id not in seen]
            seen.update(part.id for part in parts)
        return built | whole if built else built

    def part_base(self, style: Skill, part: Skill) -> int:
        """A part is as far above its own attribute as the style is above the style's."""
        gap = self.who.score(part.base) - self.who.score(style.base)
        kept = terms_of(style).combining == "differences"
        return gap + self.own_ease(style) - (0 if kept else self.own_ease(part))

    def link(self, lender: Skill, skill: Skill, use: Use | None = None) -> Link | None:
        """What is declared of a pair comes before what their weapons' properties would give."""
        theirs, mine = terms_of(lender), terms_of(skill)
        for terms, other in ((mine, lender), (theirs, skill)):
            if key(terms.part_of) == other.id:
                return Link(_base(terms.share))
            for name, share in terms.overlap.items():
                if key(name) == other.id:
                    return Link(_base(share))
        if skill.id in map(key, theirs.parts):
            return Link(self.part_base(lender, skill))
        if lender.id in map(key, mine.parts):
            kept = mine.combining == "differences"
            base = self.own_ease(skill) - (0 if kept else self.own_ease(lender))
            return Link(min(-1, base), "to the whole")
        for one, other in ((skill, lender), (lender, skill)):
            if written := [add for name, add in _defaults(one).items() if key(name) in _ids(other)]:
                return Link(min(-1, max(written) - self.ease(one) + self.ease(other)))
        if is_weapon(lender) and is_weapon(skill):
            return Link(sum(weapon_steps(theirs, mine, use).values()), "weapon")
        return None

    def borrowers(self, lender: Skill, weapons: bool) -> list[tuple[Skill, Link]]:
        """The skills that default from this one; without `weapons`, by declared links alone."""
        weapons = weapons and is_weapon(lender)
        if (memo := f"{lender.id} {weapons}") not in self._links:
            filed = [*_ids(lender), *([_WEAPONS] if weapons else [])]
            names = [name for index in self._mentions for id in filed for name in index.get(id, ())]
            found = filter(None, map(self.who.skill, dict.fromkeys([*_named(lender), *names])))
            self._links[memo] = [
                (skill, link)
                for skill in found
                if skill.id != lender.id
                and takes_part(skill)
                and (link := self.link(lender, skill))
                and (weapons or link.kind != "weapon")
            ]
        return self._links[memo]


def takes_part(skill: Skill) -> bool:
    return not (skill.spell or skill.technique_of)


def _base(share: object) -> int:
    return scale.overlap_base(scale.read_share(share))
