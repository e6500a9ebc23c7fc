"""Skills cut loose from attributes: they start from the race's average, and talent speeds study."""

from decimal import Decimal

from msgspec import Struct

from rules.book.catalogue import Skill
from rules.character.build import Gain
from rules.character.profile import Profile, bought_as
from rules.character.sheet import Trait
from rules.character.weapons import Knack
from rules.errors import Refusal
from rules.limits import Count
from rules.log import events as e
from rules.log.state import Character
from rules.names import key, listed
from rules.play.spending import require_pc
from rules.play.table import Check, Play
from rules.points import ONE, ZERO, plain
from rules.systems import basic
from rules.systems.system import PHYSICAL, Level, Offer

EIGHTH, HALF = Decimal("0.125"), Decimal("0.5")
# The hours that earn a whole point. Half as long earns half, down to an eighth.
HOURS_A_POINT = {"teacher": 100, "self": 200, "job": 400}
_SPELLS_OF_STUDY = tuple(map(Decimal, ("100", "50", "25", "12.5")))
_WAYS = {"teacher": "with a teacher", "self": "alone", "job": "on the job"}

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


def _governing(who: Profile, skill: Skill) -> str:
    parent = who.skill(skill.technique_of) if skill.technique_of else None
    return skill.base or (parent and parent.base) or who.attribute(skill.technique_of) or "DX"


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

    # Study and learning

    def study(self, play: Play, who: str, skill: Skill, hours: Decimal, way: str) -> None:
        if not self.settings.options["study"]:
            raise Refusal("Study is off in this campaign; `study = true` in [settings] allows it.")
        require_pc(play, who)
        allowed = [spell for spell in _SPELLS_OF_STUDY if spell / HOURS_A_POINT[way] >= EIGHTH]
        if hours not in allowed:
            choices = listed(str(plain(spell)) for spell in allowed)
            raise Refusal(
                f"{skill.name} is studied {_WAYS[way]} for {choices} hours, not {plain(hours)}."
            )
        gain = self.offer(play.profile(who), skill, hours / HOURS_A_POINT[way]).gain
        if _aptness(play, "study", who, skill, f"studies {skill.name}"):
            _earn(play, who, gain, f"{plain(hours)} hours of study {_WAYS[way]}")

    def dice_after_success(self) -> int:
        return 2 if self.settings.options["learn_as_you_go"] else 0

    def after_success(self, play: Play, who: str, skill: Skill) -> None:
        character, profile = play[who], play.profile(who)
        today, mark = character.marks.get("day:learned", ZERO), f"learned {skill.id}"
        if not self.settings.options["learn_as_you_go"] or profile.line(skill).level is not None:
            return
        if today >= ONE or f"day:{mark}" in character.marks or character.presence == "retired":
            return
        step = f"learn:{who}:{skill.id}"
        if not play.confirm(step, f"{character.name} may learn from using {skill.name}. Test?"):
            return
        if _test(play, step, who, skill):
            _earn(play, who, self.offer(profile, skill, EIGHTH).gain, "learning by doing")
            play.log(e.Marked(who, mark, EIGHTH, "day"))
            play.log(e.Marked(who, "learned", EIGHTH, "day"))

    def barred(self, character: Character, skill: Skill) -> str | None:
        if self.settings.options["tested_purchases"] and f"award:{skill.id}" in character.marks:
            return f"{skill.name} failed its test, and must wait for the next session award"
        return None

    def allows_purchase(self, play: Play, who: str, skill: Skill, offer: Offer) -> bool:
        if not self.settings.options["tested_purchases"]:
            return True
        profile = play.profile(who)
        one = self.offer(profile, skill, None)
        most, level = (
            Profile(play.book, profile.build.gaining(bought.gain)).bare_level(skill)
            for bought in (one, offer)
        )
        if most and level and level.value > most.value:
            play.limit(
                f"{skill.name} may rise only one level at a purchase, which costs {plain(one.cost)}"
            )
        if _test(play, "purchase", who, skill) is not False:
            return True
        play.log(e.Marked(who, skill.id, ONE, "award"))
        play.say(f"No points are lost, but {skill.name} must wait for the next session award")
        return False


def _passes(play: Play, step: str, who: str, knack: Knack, action: str) -> bool | None:
    """None if the GM skipped the roll. Wounds and darkness have no part in learning."""
    check = Check(who, knack, play.typed(step), action, forced=True)
    # A test that follows another roll waits, so that the table can throw its own dice.
    result = play.roll(step, check, asks=bool(play.successes))
    return result.success if result else None


def _aptness(play: Play, step: str, who: str, skill: Skill, action: str) -> bool | None:
    profile = play.profile(who)
    base = _governing(profile, skill)
    return _passes(play, step, who, Knack(base, profile.score(base), "test"), action)


def _test(play: Play, step: str, who: str, skill: Skill) -> bool | None:
    """At or under the real attribute, and then above the skill, if it has a level to beat."""
    apt = _aptness(play, f"{step}:attribute", who, skill, f"learns {skill.name}")
    level = play.profile(who).level(skill)
    if not apt or level is None:
        play.pass_over("second roll")
        return apt
    knack = Knack(skill.name, level.value, "above")
    return _passes(play, f"{step}:skill", who, knack, "rolls above")


def _earn(play: Play, who: str, gain: Gain, reason: str) -> None:
    """The points pass through the ledger, tied to the skill and spent at once."""
    after = play.book.profile(play[who].build.gaining(gain))
    play.log(e.Awarded(who, gain.points, reason, gain.id, gain.name))
    play.log(e.Bought(who, gain.points, gain, bought_as(after, gain)))
