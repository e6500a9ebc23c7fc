"""Giving ground in a defence: retreating, dropping flat, and tumbling aside."""

from msgspec.structs import replace

from rules.book.conditions import MOVE_AND_ATTACK
from rules.character.weapons import Ability, skill_ability
from rules.play import status
from rules.play.defences import RETREATED, Guard, stance
from rules.play.effects import ready
from rules.play.later_steps import unplaced
from rules.play.play import Play

# The name by which a line gives the roll's dice, and the stance that it leaves.
ACROBATICS, TUMBLED = "acrobatics", "tumbled"


def retreating_from(play: Play, who: str, foe: str) -> bool:
    """One retreat serves against all of that foe's blows until the defender's next turn."""
    stances = play[who].of_kind("stance")
    return bool(foe) and any((x.name, x.against) == (RETREATED, foe) for x in stances)


def barred_retreat(play: Play, who: str, foe: str) -> str:
    """Why a retreat is refused."""
    grip = status.held(play.state, who)
    if grip and not play.book.settings.held_may_retreat:
        return f"{play.name(who)} is {grip.name} and cannot retreat"
    if RETREATED in play[who].stances and not retreating_from(play, who, foe):
        return f"{play.name(who)} has already retreated this turn"
    return ""


def vain_retreat(play: Play, who: str, ranged: bool) -> str:
    """Why a retreat gives nothing. Lines that ask for these were once taken, and still are."""
    character = play[who]
    if ranged:
        return "A retreat gives nothing against a ranged attack; `drop` gives +3"
    if character.stunned or character.posture in ("kneeling", "sitting"):
        plight = "stunned" if character.stunned else character.posture
        return f"{character.name} is {plight}, so the retreat gives nothing"
    if MOVE_AND_ATTACK in character.stances:
        return "A retreat gives nothing after a Move and Attack"
    return ""


def barred_drop(play: Play, who: str, ranged: bool) -> str:
    if not ranged:
        return "`drop` is for dodging a ranged attack; against this one, `retreat`"
    return f"{play.name(who)} is lying down already" if play[who].posture == "lying" else ""


def _acrobatics(play: Play, who: str) -> Ability | None:
    profile = play.profile(who)
    return skill_ability(profile, skill) if (skill := profile.skill("Acrobatics")) else None


def barred_tumble(play: Play, who: str) -> str:
    ability = _acrobatics(play, who)
    if ability is None or ability.by_default:
        return f"{play.name(who)} is not trained in Acrobatics"
    if TUMBLED in play[who].stances:
        return f"{play.name(who)} has already made an acrobatic dodge this turn"
    return ""


def tumble(play: Play, who: str, guard: Guard) -> list[tuple[int, str]]:
    """Roll Acrobatics ahead of a dodge, and give what that does to it."""
    if not guard.acrobatic or (ability := _acrobatics(play, who)) is None:
        return []
    check = ready(play.state, who, ability, "action", play.typed(ACROBATICS))
    with unplaced(play):
        result = play.roll(ACROBATICS, replace(check, forced=True), asks=True)
    if result is None:
        return []
    if play.state.fight:
        play.log(stance(who, TUMBLED))
    return [(2 if result.success else -2, "acrobatic")]
