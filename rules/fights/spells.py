"""Spells in an exchange of blows: a missile as the weapon, and a blocking spell as the defence."""

from collections.abc import Callable
from typing import ClassVar

from msgspec.structs import replace

from rules.book.catalogue import Skill
from rules.character.weapons import Arm, skill_ability
from rules.dice import read_damage
from rules.errors import Refusal
from rules.health import wounds
from rules.language.matching import Name, Names
from rules.language.phrases import typed_name
from rules.language.words import Words
from rules.names import key
from rules.play.defences import DEFENCES, Guard
from rules.play.play import Play
from rules.play.spells import SpellOn, charges
from rules.sheet.effect import Modifier
from rules.success import Result

# The stance of someone who has cast one this turn.
BLOCKED = "blocking spell"


class Blocking:
    """Casting lies above this folder, and fills this in."""

    cast: ClassVar[Callable[[Play, str, Skill, tuple[Modifier, ...]], Result | None]]


def charge(play: Play, who: str, arm: Arm) -> SpellOn | None:
    return next((x for x in charges(play.state, who) if key(x.effect.name) == key(arm.name)), None)


def needs_casting(play: Play, who: str, arm: Arm) -> bool:
    profile = play.profile(who)
    spell = profile.skills.get(f"spell:{key(arm.name)}")
    return spell is not None and bool(profile.line(spell).damage)


def charged(play: Play, who: str, arm: Arm) -> Arm:
    """A spell's weapon does the damage of the energy that was put into it."""
    if spell := charge(play, who, arm):
        damage = spell.casting.damage
        return replace(arm, damage=read_damage(damage), weapon=replace(arm.weapon, damage=damage))
    if needs_casting(play, who, arm):
        cast = f"`cast {typed_name(who)} {arm.name} cost N`"
        # A weapon of the sheet's own could be attacked with before spells had damage.
        if arm.weapon in play.profile(who).sheet.weapons:
            wounds.remark(play, f"{arm.name} was not cast, so is at its least; {cast} comes first")
        else:
            play.limit(f"{play.name(who)} has no {arm.name} ready; {cast} comes first")
    return arm


def release(play: Play, who: str, arm: Arm) -> None:
    """A missile is gone, hit or miss. A jet lasts as long as its spell."""
    if (spell := charge(play, who, arm)) and spell.casting.thrown:
        play.log(spell.endings("thrown")[0])


def _blocking_spells(play: Play, who: str) -> list[Skill]:
    profile = play.profile(who)
    spells = (skill for skill in profile.skills.values() if skill.spell)
    return [spell for spell in spells if profile.line(spell).kind == "blocking"]


def blocking_spell(play: Play, who: str, choice: str) -> Skill | None:
    if choice in ("", "nodef", *DEFENCES):
        return None
    return next((s for s in _blocking_spells(play, who) if key(s.name) == key(choice)), None)


def read_blocking(words: Words, play: Play, who: str) -> str:
    if not (spells := _blocking_spells(play, who)):
        raise Refusal(f'{play.name(who)} has no spell whose kind is "blocking".')
    return words.name(
        "a blocking spell of theirs", Names(Name(s.name, s.name) for s in spells)
    ).value


def barred_blocking(play: Play, who: str, guard: Guard) -> str:
    if play[who].stunned:
        return f"{play.name(who)} is stunned, and cannot cast"
    if guard.retreat or guard.feverish or guard.drop or guard.acrobatic:
        return "A blocking spell takes no retreat or other option of a defence"
    used = BLOCKED in play[who].stances
    return f"{play.name(who)} has already cast a blocking spell this turn" if used else ""


def blocking_choices(play: Play, who: str) -> list[str]:
    """For the question at a defence."""
    spells = [] if barred_blocking(play, who, Guard()) else _blocking_spells(play, who)
    abilities = filter(None, (skill_ability(play.profile(who), spell) for spell in spells))
    return [f"cast {ability.name} ({ability.level})" for ability in abilities]
