"""The Basic Set's skills: a ladder of points that starts near the attribute."""

from decimal import Decimal

from rules.amounts import ONE, counted, plain
from rules.book.catalogue import Skill
from rules.book.system import Level, Offer, SkillSystem
from rules.character.profile import Profile
from rules.errors import Refusal
from rules.names import key
from rules.sheet.build import Gain
from rules.systems.defaults import best_default

START = {"easy": 0, "average": -1, "hard": -2, "very hard": -3, "wildcard": -3}
_LANGUAGE = "language"


class System(SkillSystem[Profile]):
    """A system with another ladder overrides `start`, `steps` and `price`."""

    # The smallest share of a point that can be put into a skill.
    grain = ONE
    # The lowest rung of the ladder, in steps from the start.
    lowest_step = 0

    def start(self, who: Profile, skill: Skill) -> Level:
        """The level that one point buys."""
        score = who.score(skill.base)
        return Level(score, (f"{skill.base} {score}",)).plus(
            START[skill.difficulty], skill.difficulty
        )

    def first_point(self, skill: Skill) -> int:
        """How much of the start is shown as bought with the points, and not in its own working."""
        return 0

    def steps(self, skill: Skill, points: Decimal) -> int | None:
        """The levels above the start that these points pay for; None if they pay for none."""
        whole = int(points) // 3 if skill.difficulty == "wildcard" else int(points)
        if whole < 1:
            return None
        return 1 + whole // 4 if whole > 1 else 0

    def price(self, skill: Skill, steps: int) -> Decimal | None:
        """The points for a level so far above the start; None if it is below the ladder."""
        if steps < 0:
            return None
        points = 4 * (steps - 1) if steps > 1 else steps + 1
        return Decimal(points * 3 if skill.difficulty == "wildcard" else points)

    def attribute_default(self, who: Profile, skill: Skill, base: str, modifier: int) -> Level:
        footing = self.footing(who, skill, base, untrained=True)
        capped = " (counts as 20)" if who.score(base) > 20 else ""
        start = Level(footing, (f"{base} {who.score(base)}{capped}",), by_default=True)
        return start.plus(modifier, "default")

    def lends(self, who: Profile, skill: Skill) -> bool:
        """Whether other skills may default from this one."""
        return who.trained(skill)

    def unaided(self, who: Profile, skill: Skill) -> int:
        """The level from its own points alone, which ranks two skills that feed each other."""
        line = who.line(skill)
        if line.level is not None:
            return line.level
        if skill.technique_of:
            return 0
        return self.start(who, skill).value + (self.steps(skill, line.points + line.credit) or 0)

    def level(self, who: Profile, skill: Skill) -> Level | None:
        if skill.technique_of:
            return self._technique(who, skill)
        default = best_default(self, who, skill)
        line = who.line(skill)
        points = line.points + line.credit
        if not points:
            return default
        start = self.start(who, skill)
        credit = self.credit(skill, start, default)
        steps = self.steps(skill, points + credit)
        if steps is None or (default and default.value > start.value + steps):
            return default
        paid = f"{steps + self.first_point(skill):+} for {counted(points, 'point')}"
        if credit and default:
            paid += f" and {plain(credit)} from its default, {' '.join(default.working)}"
        source = default.source if credit and default else ""
        return Level(start.value + steps, (*start.working, paid), source=source)

    def credit(self, skill: Skill, start: Level, default: Level | None) -> Decimal:
        """A default counts as the points that its level would cost."""
        return (default and self.price(skill, default.value - start.value)) or Decimal(0)

    def _technique(self, who: Profile, skill: Skill) -> Level | None:
        if (parent := who.rests_on(skill.technique_of)) is None:
            return None
        line = who.line(skill)
        points = int(line.points + line.credit)
        bought = max(0, points - 1) if skill.difficulty in ("hard", "very hard") else points
        level = Level(parent, (f"{skill.technique_of} {parent}",), by_default=not points)
        level = level.plus(skill.default or 0, "default")
        return level.plus(bought, f"for {counted(points, 'point')}")

    def offer(self, who: Profile, skill: Skill, points: Decimal | None) -> Offer:
        line, level = who.line(skill), who.bare_level(skill)
        if points is not None and points % self.grain:
            raise Refusal(f"Points go into {skill.name} in steps of {plain(self.grain)}.")
        if line.level is not None:
            raise Refusal(f"{skill.name} has a fixed level on the sheet; give it points instead.")
        if skill.id == _LANGUAGE and skill.id not in who.skills:
            raise Refusal("Name the language in brackets, as in `language (french)`.")
        if skill.technique_of:
            points = points or self._next_technique(who, skill)
            return Offer(points, Gain(skill.section, skill.name, points))
        start, default = self.start(who, skill), best_default(self, who, skill)
        credit = self.credit(skill, start, default)
        if points is None:
            steps = self.lowest_step if level is None else level.value + 1 - start.value
            price = self.price(skill, max(steps, self.lowest_step)) or ONE
            points = max(self.grain, price - credit - line.points - line.credit)
        # Keeping the direction stops two skills from trading places as one of them rises.
        source = default.source if credit and default and default.source else None
        return Offer(points, Gain(skill.section, skill.name, points, default_from=source))

    def _next_technique(self, who: Profile, skill: Skill) -> Decimal:
        parent, level = who.rests_on(skill.technique_of), who.level(skill)
        if parent is None or level is None:
            raise Refusal(f"{skill.name} needs {skill.technique_of} first.")
        if skill.limit is not None and level.value >= parent + skill.limit:
            raise Refusal(f"{skill.name} is at its limit of {level.value}.")
        hard = skill.difficulty in ("hard", "very hard")
        return Decimal(2 if hard and not who.line(skill).points else 1)

    def relatives(self, who: Profile, skill: Skill) -> list[Skill]:
        parent = who.skill(skill.technique_of) if skill.technique_of else None
        return [parent] if parent and key(parent.name) != skill.id else []
