"""What someone's maneuver and cover are worth just now, and losing a maneuver."""

from rules.book.conditions import AIM, BRACED, COVER_DR, EVALUATE, FEINT, SHOT_AT
from rules.character.weapons import arms
from rules.log.maneuvers import ManeuverEnded
from rules.log.state import State
from rules.names import key
from rules.play.play import Play
from rules.sheet.effect import Effect
from rules.sheet.sheet import Weapon

# What further turns of Aim can add to Accuracy.
_STEADIEST = 2


def taken(state: State, who: str, name: str = "") -> Effect | None:
    """Their maneuver, if they have one; or only if it has that name."""
    found = state.characters[who].of_kind("maneuver")
    return next((one for one in found if name in ("", one.name)), None)


def aim_at(state: State, who: str, target: str, weapon: str) -> Effect | None:
    aim = taken(state, who, AIM)
    return aim if aim and (aim.against, key(aim.weapon)) == (target, key(weapon)) else None


def aim_bonus(weapon: Weapon, turns: int, braced: bool) -> list[tuple[int, str]]:
    return [
        (weapon.accuracy + min(_STEADIEST, turns - 1), AIM),
        (min(turns, weapon.scope, weapon.accuracy), "scope"),
        (int(braced), BRACED),
    ]


def bonus(state: State, who: str) -> int:
    """What their Aim or Evaluate would add to an attack just now."""
    if aim := taken(state, who, AIM):
        guns = (arm.weapon for arm in arms(state.profile(who)) if arm.name == aim.weapon)
        weapon = next(guns, None)
        return sum(n for n, _ in aim_bonus(weapon, aim.turns, bool(aim.note))) if weapon else 0
    return evaluated.value if (evaluated := taken(state, who, EVALUATE)) else 0


def feinted(state: State, who: str, foe: str) -> list[tuple[int, str]]:
    """What someone's feint does to the foe's defence."""
    feint = taken(state, who, FEINT) if who else None
    return [(feint.value, FEINT)] if feint and feint.against == foe else []


def cover(state: State, who: str) -> tuple[int, int]:
    """The penalty to shoot them, and the DR that a shot must pass."""
    found = state.characters[who].of_kind("cover")
    alters = found[0].alters if found else {}
    return int(alters.get(SHOT_AT, 0)), int(alters.get(COVER_DR, 0))


def end(play: Play, who: str, why: str = "", name: str = "") -> None:
    """With no `why` it has been used, which goes without saying."""
    if maneuver := taken(play.state, who, name):
        play.log(ManeuverEnded(who, maneuver.name, why))
