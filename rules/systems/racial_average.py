"""Skills cut loose from attributes: they start from the race's average."""

from decimal import Decimal

from msgspec import Struct

from rules.amounts import ZERO
from rules.book.catalogue import Skill
from rules.book.system import PHYSICAL, Level
from rules.character.profile import Profile
from rules.limits import Count
from rules.names import key
from rules.sheet.sheet import Trait
from rules.systems import basic

EIGHTH, HALF = Decimal("0.125"), Decimal("0.5")

# The first level's price, and the group of skills that it helps.
APTITUDES = {
    "Business Sense": (3, "business"),
    "Driving Aptitude": (3, "land and water vehicles"),
    "Great Communicator": (3, "social"),
    "Military Genius": (3, "military science"),
    "Seat of the Pants": (3, "aircraft"),
    "Salty Dog": (4, "seafaring"),
    "Soldier's Spirit": (5, "military"),
    "Craftsman": (6, "crafts"),
    "Deadeye": (6, "projectile"),
    "Scientific Aptitude (Hard)": (6, "hard science"),
    "Scientific Aptitude (Soft)": (6, "soft science"),
}
EXPERIENCE = {"IQ": "Mentally Experienced", "DX": "Physically Experienced"}
_MOST_APTITUDE = 3


class Averages(Struct, frozen=True, rename="upper"):
    st: Count | None = None
    dx: Count | None = None
    iq: Count | None = None
    ht: Count | None = None
    will: Count | None = None
    per: Count | None = None


class Race(Struct, frozen=True):
    racial_average: Averages = Averages()


def average(who: Profile, base: str) -> int:
    """Will and Per follow the race's IQ, as a character's follow their own."""
    given: dict[str, int] = who.sheet.terms.get("racial_average", {})
    if base in given:
        return given[base]
    if base not in who.attributes:
        return who.score(base)
    row = who.attributes[base]
    return sum(average(who, part) for part in row.of) // row.divide if row.of else 10


def _is(name: str, known: str) -> bool:
    """A sheet may write the level into the name, as in `Deadeye 2`."""
    return f"{key(name)}-".startswith(f"{key(known)}-")


class System(basic.System):
    SheetTerms = Race
    grain = EIGHTH
    lowest_step = -3

    # The base and the costs

    def _averaged(self, skill: Skill, base: str, untrained: bool) -> bool:
        usual = "DX" if skill.base in PHYSICAL else "IQ"
        return bool(self.settings.options["racial_base"]) and (not untrained or base == usual)

    def footing(self, who: Profile, skill: Skill, base: str, untrained: bool) -> int:
        if self._averaged(skill, base, untrained):
            return average(who, base)
        return super().footing(who, skill, base, untrained)

    def start(self, who: Profile, skill: Skill) -> Level:
        if not self._averaged(skill, skill.base, untrained=False):
            return super().start(who, skill)
        score = average(who, skill.base)
        level = Level(score, (f"average {skill.base} {score}",))
        return level.plus(basic.START[skill.difficulty], skill.difficulty)

    def attribute_default(self, who: Profile, skill: Skill, base: str, modifier: int) -> Level:
        if not self._averaged(skill, base, untrained=True):
            return super().attribute_default(who, skill, base, modifier)
        score = average(who, base)
        level = Level(score, (f"average {base} {score}",), True).plus(modifier, "default")
        return level.plus(self._levels(who, EXPERIENCE[base]), EXPERIENCE[base])

    def _ladder(self, skill: Skill) -> tuple[int, int]:
        """The step at which the cost stops doubling, and what each level costs from there."""
        if skill.base in PHYSICAL:
            return 3, 8
        return (2, 4) if skill.difficulty in ("very hard", "wildcard") else (1, 2)

    def price(self, skill: Skill, steps: int) -> Decimal | None:
        if steps < self.lowest_step:
            return None
        last, each = self._ladder(skill)
        points = Decimal(2) ** steps if steps <= last else Decimal(each * (steps - last + 1))
        return points * 3 if skill.difficulty == "wildcard" else points

    def steps(self, skill: Skill, points: Decimal) -> int | None:
        eighths = int(points * 8) // (3 if skill.difficulty == "wildcard" else 1)
        last, each = self._ladder(skill)
        if eighths >= each * 8:
            return last - 1 + eighths // (each * 8)
        return eighths.bit_length() - 4 if eighths else None

    def credit(self, skill: Skill, start: Level, default: Level | None) -> Decimal:
        """Only another skill's default counts, or a high attribute would buy levels after all."""
        return super().credit(skill, start, default) if default and default.source else ZERO

    def lends(self, who: Profile, skill: Skill) -> bool:
        line = who.line(skill)
        return line.level is not None or line.points + line.credit >= HALF

    def training(self, who: Profile, skill: Skill) -> int | None:
        if (above := super().training(who, skill)) is None:
            return None
        return above + who.score(skill.base) - self.footing(who, skill, skill.base, False)

    # Aptitudes

    def _levels(self, who: Profile, aptitude: str) -> int:
        return who.trait_level(aptitude) if self.settings.options["aptitudes"] else 0

    def skill_bonuses(self, who: Profile, skill: Skill) -> list[tuple[int, str]]:
        labels = skill.labels if self.lends(who, skill) else set()
        helping = (name for name, (_, group) in APTITUDES.items() if key(group) in labels)
        return [(self._levels(who, name), name) for name in helping]

    def trait_points(self, name: str, level: int) -> Decimal | None:
        if any(_is(name, known) for known in EXPERIENCE.values()):
            return Decimal(6 * level)
        cheaper = int(self.settings.options["racial_base"])
        for known, (first, _) in APTITUDES.items():
            if _is(name, known):
                return Decimal(sum(max(1, first - cheaper * n) for n in range(level)))
        return None

    def check_trait(self, who: Profile, name: str, trait: Trait) -> str | None:
        if self.trait_points(name, 1) is None:
            return None
        held = f"{name} at level {trait.levels}"
        if not self.settings.options["aptitudes"]:
            return f"{held} is an aptitude, and aptitudes are off in this campaign"
        for base, known in EXPERIENCE.items():
            if _is(name, known):
                most = max(0, who.score(base) - average(who, base))
                rule = f"one level for each point of {base} over the average, which allows {most}"
                return f"{held} is past {rule}" if trait.levels > most else None
        most = _MOST_APTITUDE
        return f"{held} is past an aptitude's limit of {most}" if trait.levels > most else None
