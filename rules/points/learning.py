"""Study, learning by doing and tested purchases, for campaigns whose settings have them."""

from decimal import Decimal
from typing import Literal

from rules.amounts import ONE, ZERO, plain
from rules.book.catalogue import Skill
from rules.book.rulebook import Rulebook
from rules.book.system import Offer
from rules.character.prerequisites import unprepared
from rules.character.profile import Profile, bought_as, profile_of
from rules.character.weapons import Ability
from rules.errors import Refusal
from rules.log.state import Character
from rules.names import listed
from rules.play.check import Check
from rules.play.command import Command
from rules.play.play import Play
from rules.points.events import Awarded, Bought, Marked
from rules.sheet.build import Gain
from rules.sheet.effect import Modifier

EIGHTH = Decimal("0.125")
# The hours that earn a whole point. Half as long earns half, down to an eighth.
HOURS_A_POINT = {"teacher": 100, "self": 200, "job": 400}
_SPELLS_OF_STUDY = tuple(map(Decimal, ("100", "50", "25", "12.5")))
_WAYS = {"teacher": "with a teacher", "self": "alone", "job": "on the job"}


def study(play: Play, who: str, skill: Skill, hours: Decimal, way: str) -> None:
    if "study" not in play.book.settings.options:
        raise Refusal("These rules have no study. Use `award WHO N to SKILL` for time spent.")
    if not play.book.settings.options["study"]:
        raise Refusal("Study is off in this campaign; `study = true` in [settings] allows it.")
    allowed = [spell for spell in _SPELLS_OF_STUDY if spell / HOURS_A_POINT[way] >= EIGHTH]
    if hours not in allowed:
        choices = listed(str(plain(spell)) for spell in allowed)
        raise Refusal(
            f"{skill.name} is studied {_WAYS[way]} for {choices} hours, not {plain(hours)}."
        )
    profile = play.profile(who)
    gain = play.book.system.offer(profile, skill, hours / HOURS_A_POINT[way]).gain
    if lacks := unprepared(profile, profile_of(play.book, profile.build.gaining(gain)), skill):
        play.limit(lacks)
    if _aptness(play, "study", who, skill, f"studies {skill.name}"):
        _earn(play, who, gain, f"{plain(hours)} hours of study {_WAYS[way]}")


def after_success(play: Play, who: str, skill: Skill) -> None:
    """Called once a command is done, for each skill that a PC used with success."""
    character, profile = play[who], play.profile(who)
    today, mark = character.marks.get("day:learned", ZERO), f"learned {skill.id}"
    if (
        not play.book.settings.options.get("learn_as_you_go")
        or profile.line(skill).level is not None
    ):
        return
    if today >= ONE or f"day:{mark}" in character.marks or character.presence == "retired":
        return
    step = f"learn:{who}:{skill.id}"
    if not play.confirm(step, f"{character.name} may learn from using {skill.name}. Test?", who):
        return
    if _test(play, step, who, skill):
        _earn(play, who, play.book.system.offer(profile, skill, EIGHTH).gain, "learning by doing")
        play.log(Marked(who, mark, EIGHTH, "day"))
        play.log(Marked(who, "learned", EIGHTH, "day"))


def barred(book: Rulebook, character: Character, skill: Skill) -> str | None:
    """Why the skill cannot be bought just now, if that is so."""
    if book.settings.options.get("tested_purchases") and f"award:{skill.id}" in character.marks:
        return f"{skill.name} failed its test, and must wait for the next session award"
    if (
        book.settings.options.get("tested_purchases")
        and f"award:bought {skill.id}" in character.marks
    ):
        return f"{skill.name} has had its one purchase, and must wait for the next session award"
    return None


def allows_purchase(play: Play, who: str, skill: Skill, offer: Offer) -> bool:
    """Make any rolls that a purchase needs. False leaves the points unspent."""
    if not play.book.settings.options.get("tested_purchases"):
        return True
    profile = play.profile(who)
    one = play.book.system.offer(profile, skill, None)
    most, level = (
        Profile(play.book, profile.build.gaining(bought.gain)).bare_level(skill)
        for bought in (one, offer)
    )
    if most and level and level.value > most.value:
        play.limit(
            f"{skill.name} may rise only one level at a purchase, which costs {plain(one.cost)}"
        )
    if _test(play, "purchase", who, skill) is not False:
        play.log(Marked(who, f"bought {skill.id}", ONE, "award"))
        return True
    play.log(Marked(who, skill.id, ONE, "award"))
    play.say(f"No points are lost, but {skill.name} must wait for the next session award")
    return False


def _governing(who: Profile, skill: Skill) -> str:
    parent = who.skill(skill.technique_of) if skill.technique_of else None
    return skill.base or (parent and parent.base) or who.attribute(skill.technique_of) or "DX"


def _passes(play: Play, step: str, who: str, ability: Ability, action: str) -> bool | None:
    """None if the GM skipped the roll. Wounds and darkness have no part in learning."""
    check = Check(who, ability, play.typed(step, play.for_checks), action, forced=True)
    # A test that follows another roll waits, so that the table can throw its own dice.
    result = play.roll(step, check, asks=bool(play.successes))
    return result.success if result else None


def _aptness(play: Play, step: str, who: str, skill: Skill, action: str) -> bool | None:
    profile = play.profile(who)
    base = _governing(profile, skill)
    return _passes(play, step, who, Ability(base, profile.score(base), "test"), action)


def _test(play: Play, step: str, who: str, skill: Skill) -> bool | None:
    """At or under the real attribute, and then above the skill, if it has a level to beat."""
    apt = _aptness(play, f"{step}:attribute", who, skill, f"learns {skill.name}")
    level = play.profile(who).level(skill)
    if not apt or level is None:
        play.pass_over("second roll")
        return apt
    ability = Ability(skill.name, level.value, "above")
    return _passes(play, f"{step}:skill", who, ability, "rolls above")


def _earn(play: Play, who: str, gain: Gain, reason: str) -> None:
    """The points pass through the ledger, tied to the skill and spent at once."""
    after = profile_of(play.book, play[who].build.gaining(gain))
    play.log(Awarded(who, gain.points, reason, gain.id, gain.name))
    play.log(Bought(who, gain.points, gain, bought_as(after, gain)))


class Study(Command, frozen=True, tag="study"):
    who: str
    skill: str
    hours: Decimal
    way: Literal["teacher", "self", "job"]
    modifiers: tuple[Modifier, ...] = ()

    def run(self, play: Play) -> None:
        profile = play.profile(self.who)
        if (skill := profile.skill(self.skill)) is None or self.skill in profile.attributes:
            raise Refusal(f"Only a skill can be studied, and {self.skill} is not one.")
        play.for_checks = self.modifiers
        study(play, self.who, skill, self.hours, self.way)
