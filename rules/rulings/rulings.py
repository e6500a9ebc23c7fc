"""The GM's changes to a sheet, at no cost."""

from decimal import Decimal

from msgspec.structs import replace

from rules.amounts import counted, plain
from rules.character.budget import new_faults
from rules.character.profile import profile_of
from rules.character.reading import complete_trait, has_levels
from rules.errors import Refusal
from rules.log import event as e
from rules.names import key, suggestion
from rules.play.play import Play
from rules.sheet.build import Patch, id_of
from rules.sheet.sheet import Armour, Trait, Weapon
from rules.tables import PostureName


def _change(play: Play, who: str, patch: Patch, summary: str) -> None:
    before = play.profile(who)
    play.log(e.Changed(who, patch, summary))
    if faults := new_faults(before, play.profile(who)):
        raise Refusal(f"{faults[0].removesuffix('.')}.")


def set_attribute(play: Play, who: str, name: str, score: Decimal) -> None:
    profile = play.profile(who)
    if score < 0 or score % profile.attributes[name].step:
        raise Refusal(f"{name} cannot be {plain(score)}.")
    old = profile.exact(name)
    patch = Patch(levels={name: profile.levels[name] + score - old})
    _change(play, who, patch, f"{name} {plain(old)} to {plain(score)}")


def set_skill(play: Play, who: str, name: str, value: Decimal, in_points: bool) -> None:
    """A PC's level is set by a bonus, so that it still rises with points and attributes."""
    profile, system = play.profile(who), play.book.system
    if (skill := profile.skill(name)) is None:
        raise Refusal(f"{name} is not something that can be set.")
    if value < 0 or (not in_points and value % 1):
        raise Refusal(f"{skill.name} cannot be {plain(value)}.")
    line, old = profile.line(skill), profile.level(skill)
    if ruled := system.ruled_line(profile, skill, value, in_points):
        line = ruled
    elif in_points:
        line = replace(line, points=value, level=None if system.fixed_level(line) else line.level)
    else:
        if not profile.trained(skill):
            build = profile.build.gaining(system.offer(profile, skill, None).gain)
            profile = profile_of(play.book, build)
        level, line = profile.level(skill), profile.line(skill)
        line = replace(line, bonus=line.bonus + int(value) - (level.value if level else 0))
    patch = Patch(spells={skill.name: line}) if skill.spell else Patch(skills={skill.name: line})
    before = f" {old.value}" if old and not in_points else ""
    after = counted(value, "point") if in_points else plain(value)
    _change(play, who, patch, f"{skill.name}{before} to {after}")


def set_trait(play: Play, who: str, name: str, value: Decimal | None, in_points: bool) -> None:
    """`value` is the level of a trait that has levels, and otherwise its points."""
    own = {key(n): (n, trait) for n, trait in play.profile(who).sheet.traits.items()}
    name, old = own.get(key(name), (name, None))
    if value is None:
        if old is None:
            raise Refusal(f"{play.name(who)} has no {name}.")
        _change(play, who, Patch(dropped=(id_of("trait", name),)), f"{name} removed")
        return
    usual = old or complete_trait(play.book, name, Trait())[1]
    if has_levels(play.book, name, usual) and not in_points and value >= 0 and not value % 1:
        name, trait = complete_trait(play.book, name, replace(usual, level=int(value), points=None))
        trait, shown = replace(trait, points=trait.points or usual.points), f"level {int(value)}"
    else:
        fresh = replace(usual, points=value, disadvantage=None)
        (name, trait), shown = complete_trait(play.book, name, fresh), counted(value, "point")
    _change(play, who, Patch(traits={name: trait}), f"{name} at {shown}")


def set_posture(play: Play, who: str, posture: PostureName) -> None:
    rising = (play[who].posture, posture) == ("lying", "standing")
    play.log(e.PostureChanged(who, posture))
    if rising and play.state.fight:
        play.say("Standing up from lying takes two changes of posture")


def set_weapon(play: Play, who: str, name: str, skill: str, damage: str) -> None:
    """Give a weapon, or change one. Without `skill`, a new one takes the skill of its name."""
    profile = play.profile(who)
    old = next((w for w in profile.sheet.weapons if key(w.name) == key(name)), None)
    if old is None:
        named = profile.skill(skill or name)
        if not named or not damage:
            wanted = "`damage sw+1 cut`" if named else "`skill SKILL`"
            raise Refusal(f"{play.name(who)} has no {name} yet, so it needs {wanted}.")
        weapon = Weapon(f"{name[:1].upper()}{name[1:]}", damage, named.name)
        weapons = (*profile.sheet.weapons, weapon)
    else:
        weapon = replace(old, skill=skill or old.skill, damage=damage or old.damage)
        weapons = tuple(weapon if other is old else other for other in profile.sheet.weapons)
    told = ", ".join(filter(None, (weapon.name, weapon.damage, weapon.skill)))
    _change(play, who, Patch(weapons=weapons), f"weapon {told}")


def remove_weapon(play: Play, who: str, name: str) -> None:
    held = play.profile(who).sheet.weapons
    if (old := next((weapon for weapon in held if key(weapon.name) == key(name)), None)) is None:
        hint = suggestion(name, (weapon.name for weapon in held))
        raise Refusal(f"{play.name(who)} has no weapon called {name}.{hint}")
    _change(play, who, Patch(weapons=tuple(w for w in held if w is not old)), f"{old.name} removed")


def set_dr(play: Play, who: str, part: str, dr: int) -> None:
    """With no part, everywhere: the locations that had their own DR take the new one too."""
    parts = [part] if part else ["all", *play.profile(who).sheet.dr]
    patch = Patch(dr={name: Armour(dr) for name in parts})
    _change(play, who, patch, f"DR {dr}{f' on the {part}' if part else ''}")


def set_encumbrance(play: Play, who: str, level: int) -> None:
    _change(play, who, Patch(encumbrance=level), f"encumbrance level {level}")
