"""Half-stat defaults: the Basic Set's ladder, started from half the base."""

from decimal import Decimal

from rules.book.catalogue import Skill
from rules.book.system import Level
from rules.character.profile import Profile
from rules.systems import basic

# Added to half the base to give the cost base of a skill with no default.
_NO_DEFAULT = {"easy": 1, "average": 0, "hard": -1, "very hard": -1, "wildcard": -1}
_TRAINING = {"easy": 1, "average": 0, "hard": -1, "very hard": -2, "wildcard": -2}


class System(basic.System):
    def _whole(self, skill: Skill) -> bool:
        return skill.spell and not self.settings.options["half_stat_spells"]

    def footing(self, who: Profile, skill: Skill, base: str, untrained: bool) -> int:
        score = super().footing(who, skill, base, untrained)
        return score if self._whole(skill) and not untrained else score // 2 + 5

    def unskilled(self, who: Profile, base: str) -> int:
        return min(who.score(base), 20) // 2 + 5 - self.settings.untrained_penalty

    def attribute_default(self, who: Profile, skill: Skill, base: str, modifier: int) -> Level:
        score = min(who.score(base), 20)
        half = Level(score // 2, (f"{_spoken(base)} {score} / 2",), by_default=True)
        return half.plus(5 + modifier, "default")

    def start(self, who: Profile, skill: Skill) -> Level:
        if self._whole(skill):
            return super().start(who, skill)
        if skill.cost_base is not None:
            offset = skill.cost_base
        else:
            offset = _NO_DEFAULT[skill.difficulty] if skill.default is None else 5 + skill.default
        score = who.score(skill.base)
        half = Level(score // 2, (f"{_spoken(skill.base)} {score} / 2",))
        cost_base = half.plus(offset, "cost base")
        return Level(cost_base.value + self.first_point(skill), cost_base.working)

    def first_point(self, skill: Skill) -> int:
        if self._whole(skill):
            return 0
        return 3 if skill.difficulty in ("very hard", "wildcard") else 4

    def training(self, who: Profile, skill: Skill) -> int | None:
        if not who.trained(skill):
            return None
        line = who.line(skill)
        points: Decimal | None = line.points + line.credit
        if line.level is not None:
            points = self.price(skill, line.level - self.start(who, skill).value)
        return int(points or 0) // 4 + _TRAINING[skill.difficulty]


def _spoken(base: str) -> str:
    return base.lower() if base in ("MELEE", "RANGED") else base
