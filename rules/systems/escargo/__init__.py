"""ESCARGO: every skill on one exponential scale of costs, shifted by its Ease."""

from decimal import Decimal
from typing import ClassVar

from msgspec.structs import replace

from rules import limits
from rules.amounts import ONE, ZERO, counted, plain
from rules.book.catalogue import Skill
from rules.book.settings import Settings
from rules.book.system import Abilities, Level, Offer, Use
from rules.character.profile import Profile, profile_of
from rules.errors import BadValue, Refusal
from rules.names import key
from rules.sheet.build import Gain
from rules.sheet.sheet import Difficulty, SkillFacts, SkillLine
from rules.systems import basic
from rules.systems.escargo import checks, scale
from rules.systems.escargo.chains import Chains
from rules.systems.escargo.kinship import EASE, Kinship, Mentions, mentions, takes_part
from rules.systems.escargo.terms import Terms, is_weapon, terms_of, uses

_UNTRAINED = -5
_EIDETIC, _MEMORY = "eidetic-memory", "memory"
_DIFFICULTIES: dict[int, Difficulty] = {1: "easy", 0: "average", -1: "hard", -2: "very hard"}


class System(basic.System):
    """Only an imported technique is still priced as the Basic Set has it."""

    SkillTerms = Terms
    corrections: ClassVar = {
        "combining_margin": "a combination that costs just over a step now takes that step",
        "hobby_skill": "Hobby Skill now has a hobby's +2 to Ease",
    }

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._mentions: Mentions | None = None
        self._latest: Kinship | None = None

    def adopt(self, skill: Skill) -> Skill:
        """A default that is the usual one is dropped, so that it follows a change of Ease."""
        if skill.name.startswith("Hobby Skill") and self.settings.options["hobby_skill"]:
            skill = replace(skill, terms=skill.terms | {"hobby": True})
        if skill.default == _UNTRAINED + EASE[skill.difficulty]:
            return replace(skill, default=None)
        return replace(skill, no_default=skill.default is None)

    def kin(self, who: Profile) -> Kinship:
        if self._mentions is None:
            catalogue = who.book.catalogue
            self._mentions = mentions(filter(None, map(catalogue.find, catalogue.names.values())))
        if "kinship" not in who.memo:
            # The ledger prices every skill's next level, and points change no link.
            if self._latest is None or not self._latest.holds_for(who):
                self._latest = Kinship(who, self._mentions)
            who.memo["kinship"] = self._latest
        kin: Kinship = who.memo["kinship"]
        return kin

    # Levels

    def _rung(self, who: Profile, skill: Skill, level: int) -> int:
        """Where a level is on the scale."""
        return level - who.score(skill.base) - self.kin(who).ease(skill)

    def _attribute_default(self, who: Profile, skill: Skill) -> Level | None:
        kin, bases = self.kin(who), dict[str, int]()
        if skill.default is not None:
            bases[skill.base] = skill.default
        elif not any(one.no_default or one.spell for one in (skill, *kin.parts(skill))):
            bases[skill.base] = _UNTRAINED + kin.ease(skill)
        bases |= {
            base: add for name, add in skill.defaults.items() if (base := who.attribute(name))
        }
        found = (self.attribute_default(who, skill, base, add) for base, add in bases.items())
        return max(found, key=lambda level: level.value, default=None)

    def _default(
        self, who: Profile, skill: Skill, chains: Chains, use: Use | None = None
    ) -> Level | None:
        usual = self._attribute_default(who, skill)
        if not takes_part(skill):
            return usual
        if (reach := chains.asked(skill, use) if use else chains.default(skill)) is None:
            return usual
        value, (source, *between) = reach.height + chains.kin.ease(skill), reach.chain
        if usual and usual.value > value:
            return usual
        through = f" through {', '.join(one.name for one in between)}" if between else ""
        return Level(value, (f"{value} by default from {source.name}{through}",), True, source.name)

    def _default_worth(self, who: Profile, skill: Skill, chains: Chains) -> Decimal:
        """What another skill's default would cost on the scale. An attribute's is worth nothing."""
        default = self._default(who, skill, chains)
        if default is None or not default.source:
            return ZERO
        return scale.points(self._rung(who, skill, default.value))

    def _chains(self, who: Profile, credits: dict[str, Decimal] | None = None) -> Chains:
        """With `credits` to fill, each skill is first bought up from those that come before it."""
        kin, chains = self.kin(who), Chains(self.kin(who))

        def height(skill: Skill) -> int:
            line = who.line(skill)
            if line.level is not None:
                return line.level - kin.ease(skill)
            credit = self._head_start(who, skill) if credits is None else credits.get(skill.id, 0)
            return who.score(skill.base) + scale.level_paid(line.points + line.credit + credit)

        def order(skill: Skill) -> tuple[bool, int, str]:
            follows = who.line(skill).default_from not in (None, "none") or kin.whole(skill)
            return bool(follows), -height(skill), skill.id

        trained = (s for s in who.skills.values() if takes_part(s) and self.lends(who, s))
        for skill in sorted(trained, key=order):
            line = who.line(skill)
            if credits is not None and not line.credit and line.default_from != "none":
                credits[skill.id] = self._default_worth(who, skill, chains)
            chains.spread(skill, height(skill))
        return chains

    def lends(self, who: Profile, skill: Skill) -> bool:
        line = who.line(skill)
        return line.level is not None or line.points + line.credit > 0

    def practised(self, who: Profile, skill: Skill) -> bool:
        """To have bought a style is to have trained in each of its parts."""
        level = who.bare_level(skill)
        source = who.skill(level.source) if level and level.source else None
        return who.trained(skill) or bool(source and skill in self.kin(who).parts(source))

    def _head_start(self, who: Profile, skill: Skill) -> Decimal:
        """The default that a skill was bought up from on the starting sheet. It never moves."""
        first = profile_of(who.book, who.build.joined)
        if "credits" not in first.memo:
            credits: dict[str, Decimal] = {}
            self._chains(first, credits)
            first.memo["credits"] = credits
        credit: Decimal = first.memo["credits"].get(skill.id, ZERO)
        return credit

    def _current(self, who: Profile) -> Chains:
        if "chains" not in who.memo:
            who.memo["chains"] = self._chains(who)
        chains: Chains = who.memo["chains"]
        return chains

    def _held(self, who: Profile, skill: Skill) -> Decimal:
        line = who.line(skill)
        own = line.points + line.credit
        return own + self._head_start(who, skill) if own > 0 else ZERO

    def level(self, who: Profile, skill: Skill, use: Use | None = None) -> Level | None:
        if skill.technique_of:
            return super().level(who, skill)
        default = self._default(who, skill, self._current(who), use)
        if not (held := self._held(who, skill)):
            return default
        score, points, rung = who.score(skill.base), who.line(skill).points, scale.level_paid(held)
        paid = f"{rung:+} for {counted(points, 'point')}"
        if held > points:
            paid += f" and {plain(held - points)} from a default"
        own = Level(score + rung, (f"{skill.base} {score}", paid))
        own = own.plus(self.kin(who).ease(skill), "Ease")
        return default if default and default.value > own.value else own

    def offer(self, who: Profile, skill: Skill, points: Decimal | None) -> Offer:
        if skill.id == _MEMORY and skill.technique_of:
            raise Refusal("Memory is an IQ roll, which only IQ and Eidetic Memory raise.")
        if skill.technique_of or who.line(skill).level is not None:
            return super().offer(who, skill, points)
        held, level = self._held(who, skill), who.bare_level(skill)
        # The credit goes into the log, so the level bought stays put when its parent rises.
        credit = max(ZERO, self._default_worth(who, skill, self._current(who)) - held)
        if points is None and level:
            points = scale.points(self._rung(who, skill, level.value + 1)) - held - credit
        points = points if points and points > 0 else ONE
        if max(points, credit) > limits.NUMBER:
            raise Refusal(f"{skill.name} would cost more than the limit of {limits.NUMBER} points.")
        return Offer(points, Gain(skill.section, skill.name, points, credit=credit))

    # Weapons

    def _wielded(self, who: Profile, skill: Skill, use: Use | None) -> Level | None:
        usual = use in (None, uses(terms_of(skill))[0]) or not is_weapon(skill)
        if usual or who.line(skill).level is not None or not self.settings.options["wrong_weapon"]:
            return who.bare_level(skill)
        return self.level(who, skill, use)

    def use_modifier(self, who: Profile, skill: Skill, use: Use) -> int:
        usual, level = who.bare_level(skill), self._wielded(who, skill, use)
        return level.value - usual.value if level and usual else 0

    def teacher(
        self, who: Profile, own: Skill, rolled: Skill | None, use: Use | None
    ) -> Skill | None:
        if not self.settings.options["wrong_weapon"]:
            return own
        if rolled is None or who.trained(rolled):
            return rolled
        level = self._wielded(who, rolled, use)
        source = who.skill(level.source) if level and level.source else None
        if source is None or terms_of(source).abilities.held:
            return source
        if self.practised(who, rolled):
            return rolled
        # A style lends through whichever of its parts is a weapon.
        reach = self._current(who).asked(rolled, use)
        return next(filter(is_weapon, reach.chain if reach else ()), source)

    def abilities(self, who: Profile, skill: Skill) -> Abilities | None:
        held = self.kin(who).abilities(skill)
        return Abilities(**dict.fromkeys(held, True)) if held else None

    # Other prices

    def _attribute_cost(self, score: int) -> Decimal:
        recipe = (self.settings.options[f"attribute_{n}"] for n in ("scale", "flat", "rounding"))
        return scale.attribute_cost(score, *recipe)

    def attribute_points(self, name: str, start: Decimal, levels: Decimal) -> Decimal:
        if name in ("DX", "IQ", "HT"):
            return self._attribute_cost(int(start + levels))
        return super().attribute_points(name, start, levels)

    def trait_points(self, name: str, level: int) -> Decimal | None:
        return self._attribute_cost(10 + level) if key(name).startswith(_EIDETIC) else None

    def skill_bonuses(self, who: Profile, skill: Skill) -> list[tuple[int, str]]:
        return [(who.trait_level(_EIDETIC), "Eidetic Memory")] if skill.id == _MEMORY else []

    # Checks, and what the sheet and the log need

    def check_catalogue(self, anyone: Profile) -> None:
        checks.check_settings(self.settings)
        book, kin = anyone.book, Kinship(anyone, {})
        for skill in filter(None, map(book.catalogue.find, book.setup.skills)):
            if fault := checks.fault(kin, skill):
                raise BadValue(("skills",), fault)

    def faults(self, who: Profile) -> list[str]:
        kin = Kinship(who, {})
        found = list(filter(None, (checks.fault(kin, skill) for skill in who.skills.values())))
        for name, trait in who.sheet.traits.items():
            named = set(map(key, trait.talent)) if key(name).startswith(_EIDETIC) else set()
            found += [
                f"{skill.name}: Eidetic Memory never adds to spells or psi"
                for skill in who.skills.values()
                if named & skill.labels and (skill.spell or "psi" in skill.labels)
            ]
        return found

    def admitted(self, who: Profile, skill: Skill) -> tuple[SkillLine, str] | None:
        return checks.mended(self.kin(who), skill)

    def relatives(self, who: Profile, skill: Skill) -> list[Skill]:
        kin, reach = self.kin(who), self._current(who).default(skill)
        chain = reach.chain if reach else ()
        found = {one.id: one for one in (*super().relatives(who, skill), *chain)}
        waiting = [skill]
        while waiting:
            last = waiting.pop()
            new = [one for one in (kin.whole(last), *kin.parts(last)) if one]
            waiting += [one for one in new if one.id not in found]
            found |= {one.id: one for one in new}
        return list(found.values())

    def remark(self, who: Profile, skill: Skill) -> str:
        if skill.technique_of:
            return ""
        kin = self.kin(who)
        ease = kin.ease(skill)
        found = [f"Ease {ease:+}, cost x{float(scale.multiplier(ease)):g}" if ease else "Ease 0"]
        if held := kin.abilities(skill):
            names = (name for name in Abilities.__struct_fields__ if name in held)
            found.append(", ".join(name.replace("_", " ") for name in names))
        if is_weapon(skill) and (level := who.level(skill)):
            found += [
                f"{level.value + gap} if {use}"
                for use in uses(terms_of(skill))
                if (gap := self.use_modifier(who, skill, use))
            ]
        return "; ".join(found)

    def portable(self, who: Profile, skill: Skill) -> SkillFacts | None:
        facts, ease = super().portable(who, skill), self.kin(who).own_ease(skill)
        if facts is None or skill.technique_of or skill.difficulty == "wildcard":
            return facts
        if ease not in _DIFFICULTIES:
            return None
        usual = None if skill.no_default or skill.spell else _UNTRAINED + ease
        default = usual if skill.default is None else skill.default
        return replace(facts, difficulty=_DIFFICULTIES[ease], default=default)
