"""A character's standing numbers, worked out from their build: attributes, skills and bonuses."""

from collections import defaultdict
from decimal import Decimal
from functools import cached_property
from math import floor
from typing import Any

from msgspec.structs import replace

from rules.amounts import ZERO, plain
from rules.book.bodies import Body, body_of
from rules.book.catalogue import Skill
from rules.book.qualities import qualities_of
from rules.book.rulebook import Rulebook
from rules.book.ruleset import Attribute
from rules.book.system import Level
from rules.character.equipment import encumbrance_of, every_weapon, layered, weapons_at_hand
from rules.dice import Dice
from rules.names import key
from rules.sheet.build import Build, Gain, id_of
from rules.sheet.effect import Effect, bearing, working
from rules.sheet.kit import Item, acts, items_of, load_of
from rules.sheet.sheet import Armour, Gear, Sheet, SkillLine, Weapon
from rules.strength import basic_lift, thrust_and_swing

_UNTRAINED = SkillLine()
_TEN = Decimal(10)
# A bonus to Parry with only the skills that its trait covers.
COVERED_PARRY = "covered-parry"


class Profile:
    """Nothing here depends on wounds, holds or the scene; `play.status` adds those."""

    def __init__(self, book: Rulebook, build: Build) -> None:
        self.book, self.build = book, build
        self.sheet = build.sheet()
        self.name = self.sheet.name
        self.pc = self.sheet.kind == "pc"
        # For whatever is worked out once per build, under a key of the caller's own.
        self.memo: dict[str, Any] = {}
        self._exact: dict[tuple[str, bool], Decimal] = {}
        self._bare: dict[str, Level | None] = {}

    # Attributes

    @cached_property
    def attributes(self) -> dict[str, Attribute]:
        """The ruleset's attributes and then the sheet's own."""
        own = {
            name: Attribute(
                of=(custom.base,) if custom.base else (),
                step=Decimal(1) if custom.value == int(custom.value) else Decimal("0.01"),
                pool=custom.pool,
            )
            for name, custom in self.sheet.custom.items()
        }
        return self.book.ruleset.attributes | own

    @cached_property
    def _spellings(self) -> dict[str, str]:
        rows = self.attributes.items()
        return {key(alias): name for name, row in rows for alias in (name, *row.aliases)}

    def attribute(self, name: str) -> str | None:
        """The attribute that a name means, if it means one."""
        return self._spellings.get(key(name))

    def _start(self, name: str, scores: dict[str, Decimal]) -> Decimal:
        attribute = self.attributes[name]
        if not attribute.of:
            return _TEN
        mean = sum((scores[part] for part in attribute.of), ZERO) / attribute.divide
        return floor(mean / attribute.step) * attribute.step

    @cached_property
    def levels(self) -> dict[str, Decimal]:
        """How far above its start each attribute has been bought."""
        build, scores, levels = self.build, dict[str, Decimal](), {}
        stated = build.joined.attributes | {n: c.value for n, c in self.sheet.custom.items()}
        for name in self.attributes:
            start = self._start(name, scores)
            scores[name] = stated.get(name, start)
            gain = build.gains.get(id_of("attribute", name))
            levels[name] = build.patch.levels.get(name, scores[name] - start)
            levels[name] += gain.levels if gain else ZERO
        return levels

    def exact(self, name: str, bonuses: bool = True) -> Decimal:
        """An attribute with its fractions; without `bonuses`, as it was bought."""
        if (name, bonuses) not in self._exact:
            parts = {part: self.exact(part, bonuses) for part in self.attributes[name].of}
            value = self._start(name, parts) + self.levels[name]
            if bonuses:
                labels = {key(alias) for alias in (name, *self.attributes[name].aliases)}
                value += sum(amount for amount, _ in bearing(self.effects, labels))
            self._exact[name, bonuses] = value
        return self._exact[name, bonuses]

    def score(self, name: str) -> int:
        """A skill may also rest on a plain number, or on an attribute that has since gone."""
        if name in self.attributes:
            return floor(self.exact(name))
        return int(name) if name.isascii() and name.isdigit() else 10

    @cached_property
    def pools(self) -> dict[str, int]:
        return {name: self.score(name) for name, row in self.attributes.items() if row.pool}

    # Gear

    @cached_property
    def items(self) -> dict[str, Item]:
        return items_of(self.sheet, self.build.kit)

    @property
    def money(self) -> Decimal:
        return max(ZERO, self.sheet.money + self.build.kit.money)

    @cached_property
    def worn(self) -> list[Gear]:
        """The gear that acts just now."""
        return [item.gear for item in self.items.values() if acts(self.items, item)]

    @cached_property
    def weapons(self) -> tuple[Weapon, ...]:
        """Those of the sheet and of the gear that are not stowed, dropped, broken or gone."""
        return weapons_at_hand(self.sheet, self.items)

    @cached_property
    def db(self) -> int:
        """That of all their gear, and of the best shield that is only listed as a weapon."""
        rows = every_weapon(self.sheet, self.items)
        others = (x.db for x, item in rows if x in self.weapons and not (item and item.gear.db))
        return sum(gear.db for gear in self.worn) + max(others, default=0)

    @cached_property
    def load(self) -> Decimal:
        return load_of(self.items)

    @cached_property
    def encumbrance(self) -> int:
        """A level that is stated is the total."""
        if self.sheet.encumbrance is not None or not self.load:
            return self.sheet.encumbrance or 0
        return encumbrance_of(self.load, self.lift(self.score("LST")))

    # Bonuses from traits and gear

    @cached_property
    def effects(self) -> tuple[Effect, ...]:
        """What their traits and gear do, for as long as they have them."""
        found = []
        for name, trait in self.sheet.traits.items():
            alters = defaultdict[str, Decimal](Decimal)
            levelled = ((what, n * trait.levels) for what, n in trait.per_level.items())
            for what, amount in (*trait.bonuses.items(), *levelled):
                alters[key(what)] += amount
            for what, number in qualities_of(name, trait).gives.items():
                alters.setdefault(what, Decimal(number))
            if trait.covers and "parry" in alters:
                alters[COVERED_PARRY] = alters.pop("parry")
            if alters:
                found.append(Effect(name, "trait", dict(alters)))
        for gear in self.worn:
            if gear.bonuses:
                given = {key(what): amount for what, amount in gear.bonuses.items()}
                found.append(Effect(gear.name, "trait", given))
        return tuple(found)

    def bonuses(self, *targets: str) -> list[tuple[int, str]]:
        """Each bonus to any of the targets, with the trait that gives it."""
        return working(self.effects, set(map(key, targets))) if self.effects else []

    def bonus(self, *targets: str) -> int:
        return sum(amount for amount, _ in self.bonuses(*targets))

    def has(self, quality: str) -> bool:
        return self.bonus(quality) > 0

    def trait_level(self, name: str) -> int:
        rows = self.sheet.traits.items()
        return sum(t.levels for n, t in rows if f"{key(n)}-".startswith(f"{key(name)}-"))

    # Skills

    @cached_property
    def skills(self) -> dict[str, Skill]:
        """The skills and spells on the sheet, by id."""
        found = [
            (self.book.catalogue.find(name) or Skill(name)).amended(line)
            for name, line in self.sheet.skills.items()
        ]
        found += [
            Skill(name, self.book.roles.spells, "hard", spell=True).amended(line)
            for name, line in self.sheet.spells.items()
        ]
        return {skill.id: skill for skill in found}

    @cached_property
    def _lines(self) -> dict[str, SkillLine]:
        lines = {id_of("skill", name): line for name, line in self.sheet.skills.items()}
        return lines | {id_of("spell", name): line for name, line in self.sheet.spells.items()}

    def skill(self, name: str) -> Skill | None:
        """By name or id: the character's own, or else the catalogue's."""
        own = self.skills.get(name) or self.skills.get(key(name))
        return own or self.book.catalogue.find(name)

    def line(self, skill: Skill) -> SkillLine:
        return self._lines.get(skill.id, _UNTRAINED)

    def trained(self, skill: Skill) -> bool:
        line = self.line(skill)
        return bool(line.points or line.credit or line.level is not None)

    def bare_level(self, skill: Skill) -> Level | None:
        """The level before bonuses, which is what other skills default from."""
        if skill.id not in self._bare:
            self._bare[skill.id] = None  # a technique that rests on itself has no level
            fixed = self.book.system.fixed_level(skill, self.line(skill))
            self._bare[skill.id] = (
                self.book.system.level(self, skill)
                if fixed is None
                else Level(fixed, (f"{fixed} as written",))
            )
        return self._bare[skill.id]

    def trait_bonuses(self, skill: Skill) -> list[tuple[int, str]]:
        """What each trait and talent adds to a skill."""
        labels = skill.labels
        return self.bonuses(*sorted(labels - {skill.id} if skill.spell else labels)) + [
            (trait.levels, name)
            for name, trait in self.sheet.traits.items()
            if labels.intersection(map(key, trait.talent))
        ]

    def level(self, skill: Skill) -> Level | None:
        """The level that the sheet prints; None if the skill cannot be rolled."""
        if (level := self.bare_level(skill)) is None:
            return None
        line = self.line(skill)
        level = level.plus(line.bonus, "bonus")
        if self.book.system.fixed_level(skill, line) is not None:
            return level.plus(-self._added_load * skill.encumbrance, "encumbrance")
        for amount, why in self.trait_bonuses(skill) + self.book.system.skill_bonuses(self, skill):
            level = level.plus(amount, why)
        if skill.technique_of and skill.limit is not None:
            most = (self.rests_on(skill.technique_of) or 0) + skill.limit
            level = level.plus(min(0, most - level.value), "at its limit")
        return level.plus(-self.encumbrance * skill.encumbrance, "encumbrance")

    @property
    def _added_load(self) -> int:
        """A level that is stated allows for the encumbrance that was stated with it."""
        if not self.book.settings.stated_levels_follow_load:
            return 0
        stated = self.build.imported or self.build.joined
        return self.encumbrance - profile_of(self.book, stated).encumbrance

    def rests_on(self, name: str) -> int | None:
        """The score behind a technique: a skill, an attribute, Dodge, or `Judo Parry`."""
        if attribute := self.attribute(name):
            # It is a default like any other, so half-stat rules halve it.
            return self.book.system.footing(self, Skill(name, attribute), attribute, False)
        if key(name) == "dodge":
            return self.dodge
        skill_name, _, defence = name.rpartition(" ")
        if not self.skill(name) and key(defence) in ("parry", "block"):
            behind = self.rests_on(skill_name)
            return None if behind is None else behind // 2 + 3 + self.bonus(defence)
        skill = self.skill(name)
        level = self.level(skill) if skill else None
        return level.value if level else None

    def training(self, name: str) -> int | None:
        skill = self.skill(name)
        return self.book.system.training(self, skill) if skill else None

    # Derived values

    @property
    def dodge(self) -> int:
        """Unhurt and standing."""
        return max(1, self.score("SPEED") + 3 + self.bonus("dodge") - self.encumbrance)

    def muscle(self, strength: int | None = None) -> tuple[Dice, Dice]:
        """Thrust and swing, at Striking ST unless another strength is given."""
        table = self.sheet.strength or self.book.settings.strength
        return thrust_and_swing(table, self.score("SST") if strength is None else strength)

    def lift(self, strength: int) -> Decimal:
        return basic_lift(self.sheet.strength or self.book.settings.strength, strength)

    @cached_property
    def body(self) -> Body:
        return body_of(self.sheet.body, self.book.setup.bodies)

    def armour_place(self, part: str) -> str:
        """The row of `[dr]` that covers a location."""
        return next((place for place in self.body.covering(part) if place in self.sheet.dr), "all")

    def armour(self, part: str) -> Armour:
        """What protects a location, not counting the skull's own DR. A stated DR is the total."""
        stated, own = self.sheet.dr.get(self.armour_place(part)), self.own_armour(part)
        layers = [] if stated and not stated.under else self.layers(part)
        own = replace(own, under=False) if own.under else own
        return layered([own, *(armour for _, armour in layers)]) if layers else own

    def layers(self, part: str) -> list[tuple[str, Armour]]:
        """Each piece of gear that covers a location."""
        found = []
        for gear in self.worn:
            places = (*self.body.covering(part), "all") if gear.dr else ()
            found += [(gear.name, gear.dr[place]) for place in places if place in gear.dr][:1]
        return found

    def own_armour(self, part: str) -> Armour:
        """Without their gear."""
        stated = self.sheet.dr.get(self.armour_place(part))
        hide = 0 if self.body.kind(part) == "eye" else max(0, self.bonus("natural dr"))
        if not hide or (stated is not None and replace(stated, under=False) != Armour(hide)):
            return stated or Armour()
        # All of it is their own hide, so it is whatever kind the trait says.
        return replace(
            Armour(hide, flexible=self.has("flexible dr"), tough_skin=self.has("tough skin")),
            ablative="semi" if self.has("semi-ablative") else self.has("ablative"),
            hardened=max(0, min(6, self.bonus("hardened"))),
        )

    def dr(self, part: str, damage_type: str) -> int:
        own = self.body.location(part).dr
        return self.armour(part).against(damage_type) + own + self.bonus("dr")

    @cached_property
    def powers(self) -> list[str]:
        """Whatever a mundane character may not have."""
        traits = [name for name, trait in self.sheet.traits.items() if trait.supernatural]
        return [*traits, *self.sheet.spells]

    @property
    def path(self) -> str | None:
        """With none written, it follows from the sheet that the character joined with."""
        if not self.book.settings.paths or not self.pc:
            return None
        if self.sheet.path:
            return self.sheet.path
        return "supernatural" if profile_of(self.book, self.build.joined).powers else "mundane"


def profile_of(book: Rulebook, build: Build | Sheet) -> Profile:
    """Each build is worked out once, for as long as it stays the same object."""
    profile: Profile = book.profiles.get(
        (build,), lambda: Profile(book, build if isinstance(build, Build) else Build(build))
    )
    return profile


def shown_level(who: Profile, gain: Gain) -> str:
    if gain.section == "attribute":
        # A payment for several changes at once names no attribute.
        return str(plain(who.exact(gain.name))) if gain.name in who.attributes else ""
    if gain.section == "trait":
        level = next(
            (t.level for n, t in who.sheet.traits.items() if key(n) == key(gain.name)), None
        )
        return "" if level is None else str(level)
    skill = who.skill(gain.id) or who.skill(gain.name)
    found = who.level(skill) if skill else None
    return str(found.value) if found else ""


def bought_as(who: Profile, gain: Gain) -> str:
    """`Stealth 13`, for someone who has just made the purchase."""
    note = who.book.system.purchase_note(who, gain)
    return f"{gain.name} {shown_level(who, gain)}".strip() + (f" ({note})" if note else "")
