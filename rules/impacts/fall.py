"""A fall from a height."""

from fractions import Fraction

from msgspec.structs import replace

from rules.character.weapons import skill_ability
from rules.dice import Damage, Dice
from rules.health import parts, pools, wounds
from rules.health.injury import Blow
from rules.impacts.collisions import collision_dice, falling_speed
from rules.impacts.events import Fell
from rules.log.steps import Step
from rules.play.check import Check
from rules.play.command import Command
from rules.play.effects import ready
from rules.play.later_steps import passed_over, unplaced
from rules.play.play import Play
from rules.sheet.effect import Modifier

ACROBATICS = "acrobatics"
_BROKEN_BY = 5


class Fall(Command, frozen=True, tag="fall"):
    """Each of several takes a roll of their own. `limp` is a fall that cannot be broken."""

    who: tuple[str, ...]
    feet: int
    soft: bool = False
    limp: bool = False
    part: str = "torso"
    modifiers: tuple[Modifier, ...] = ()
    dr: int | None = None
    injury: int | None = None

    def run(self, play: Play) -> None:
        aimed = {who: parts.aimed_at(play, who, self.part) for who in self.who}
        play.foretell(lambda: "; ".join(_forecast(play, self, who) for who in self.who))
        for who in self.who:
            with play.part_of(who, self.who):
                _fall(play, replace(self, part=aimed[who]), who)


def _dice(play: Play, fall: Fall, who: str, yards: Fraction) -> Dice:
    hit_points = play.profile(who).pools["HP"]
    return collision_dice(hit_points if fall.soft else 2 * hit_points, falling_speed(yards))


def _landing(play: Play, fall: Fall, who: str) -> Check | None:
    """The roll to break a fall, for someone who has learned to and is able."""
    profile, character = play.profile(who), play[who]
    skill = profile.skill("Acrobatics")
    if fall.limp or character.down or character.stunned or not skill:
        return None
    ability, typed = skill_ability(profile, skill), play.typed(ACROBATICS, fall.modifiers)
    asked = bool(typed) or play.step(ACROBATICS) in (*play.named, *play.recorded, *play.answers)
    if ability is None or (ability.by_default and not asked):
        return None
    return replace(ready(play.state, who, ability, "action", typed), action="lands", forced=True)


def _forecast(play: Play, fall: Fall, who: str) -> str:
    yards = Fraction(fall.feet, 3)
    told = (
        f"{play.name(who)} falls at {falling_speed(yards)} yd/s: {_dice(play, fall, who, yards)} cr"
    )
    if (check := _landing(play, fall, who)) is None:
        return told
    less = f"{_dice(play, fall, who, yards - _BROKEN_BY)} cr" if yards > _BROKEN_BY else "nothing"
    return f"{told}, or {less} with {check.working()}"


def _broken(play: Play, fall: Fall, who: str) -> bool:
    if (check := _landing(play, fall, who)) is None:
        return False
    typed = play.places[0].total is not None if play.places else False
    known = play.step(ACROBATICS) in (*play.named, *play.answers, *play.recorded)
    if not known and play.manner == "defaults" and (typed or passed_over(play, (), Step.EFFECT)):
        wounds.remark(play, f"Acrobatics was not rolled; `{ACROBATICS}=?` would roll it")
        return False
    with unplaced(play):
        result = play.roll(ACROBATICS, check, asks=True)
    return result is not None and result.success


def _fall(play: Play, fall: Fall, who: str) -> None:
    yards = Fraction(fall.feet, 3)
    if broken := _broken(play, fall, who):
        yards = max(Fraction(0), yards - _BROKEN_BY)
    play.log(Fell(who, fall.feet, falling_speed(yards), broken))
    if yards:
        damage, part = (
            Damage(_dice(play, fall, who, yards)),
            parts.random_part(play, who, fall.part),
        )
        blow = Blow(damage, part, knockback=False, dr=fall.dr, injury=fall.injury, jarring=True)
        wounds.strike(play, who, blow)
        pools.fall(play, who)
