"""Topping a weapon up, and the time that it takes."""

from rules.amounts import counted
from rules.character.weapons import Ability, skill_ability
from rules.errors import Refusal
from rules.gear import owning
from rules.gear.ammunition import RELOADING, spare
from rules.gear.events import Reloaded
from rules.gear.owning import Magazine
from rules.limits import Count
from rules.log.effects import EffectBegan
from rules.log.state import State
from rules.log.steps import Step
from rules.names import key
from rules.play import maneuvers
from rules.play.command import Command
from rules.play.effects import ready
from rules.play.play import Play
from rules.rolls.rolls import require_able
from rules.sheet.effect import Effect, Modifier

# A crossbow that is 3 or 4 ST too strong is cocked with a lever, in this many seconds.
_WITH_A_LEVER = 20


def at_hand(state: State, who: str) -> list[Magazine]:
    """Each magazine once, that of the weapon last used first."""
    every, last = owning.magazines(state, who), state.characters[who].last_attack.weapon
    names = sorted((key(x.name) for x in state.profile(who).weapons), key=lambda n: n != key(last))
    found: dict[str, Magazine] = {}
    for magazine in filter(None, map(every.get, names)):
        found.setdefault(magazine.id, magazine)
    return list(found.values())


def wanted(state: State, who: str) -> Magazine | None:
    """The weapon in use, if it is too low for another attack like the last and can be filled."""
    character = state.characters[who]
    if not character.spent or character.down:
        return None
    for magazine in at_hand(state, who)[:1]:
        low = magazine.loaded < min(character.last_attack.shots, magazine.shots)
        if low and spare(state, who, magazine) != 0:
            return magazine
    return None


def _fast_draw(state: State, who: str, magazine: Magazine) -> Ability | None:
    profile = state.profile(who)
    kind = "arrow" if key(magazine.weapon.skill) in ("bow", "crossbow") else "ammo"
    own = (s for s in profile.skills.values() if s.id.startswith(f"fast-draw-{kind}"))
    skill = next(own, None) or profile.skills.get("fast-draw")
    return skill_ability(profile, skill) if skill and profile.trained(skill) else None


def _seconds(play: Play, who: str, magazine: Magazine, rounds: int) -> tuple[int, str]:
    weapon = magazine.weapon
    seconds = weapon.reload * rounds if weapon.reload_each else weapon.reload
    over = weapon.rated_st - play.profile(who).score("LST")
    if over <= 0 or key(weapon.skill) not in ("bow", "crossbow"):
        return seconds, ""
    if over >= 5 or key(weapon.skill) == "bow":
        play.limit(f"{weapon.name} needs {over} more ST than {play.name(who)} has")
        return seconds, ""
    if over <= 2:
        return 2 * seconds, f"doubled for {over} ST too few"
    return _WITH_A_LEVER, f"with a lever, for {over} ST too few"


class Reload(Command, frozen=True, tag="reload"):
    """With no `rounds`, as many as will go in. `slow` does without Fast-Draw."""

    who: str
    weapon: str
    rounds: Count = 0
    slow: bool = False
    modifiers: tuple[Modifier, ...] = ()

    def run(self, play: Play) -> None:
        who, name = self.who, play.name(self.who)
        if (magazine := owning.magazines(play.state, who).get(key(self.weapon))) is None:
            raise Refusal(f"{name} has no {self.weapon} that counts its shots.")
        weapon, has = magazine.weapon, spare(play.state, who, magazine)
        if not (room := magazine.shots - magazine.loaded):
            raise Refusal(
                f"{name}'s {weapon.name} is full, with {counted(magazine.shots, 'shot')}."
            )
        if has == 0:
            raise Refusal(f"{name} has no {weapon.ammo} on them. `give` or `carry` supplies some.")
        require_able(play, who, fighting=True)
        rounds = min(room, has or room, self.rounds or room)
        seconds, why = _seconds(play, who, magazine, rounds)
        fast = None if self.slow else _fast_draw(play.state, who, magazine)
        if fast and seconds > 1 and (play.state.fight or play.places or play.recorded):
            check = ready(play.state, who, fast, "action", play.typed(Step.ROLL, self.modifiers))
            if (result := play.roll(Step.ROLL, check, asks=True)) and result.success:
                seconds, why = seconds - 1, ", ".join(filter(None, (why, "1 saved by Fast-Draw")))
        maneuvers.end(play, who, "reloading")
        play.log(Reloaded(who, weapon.name, rounds, weapon.ammo, seconds, why))
        if play.state.fight and seconds:
            busy = Effect(RELOADING, "condition", until="fight end", weapon=magazine.id)
            play.log(EffectBegan(busy, who, seconds))
