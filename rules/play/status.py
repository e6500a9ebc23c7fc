"""How a character stands right now: pools, holds on them, and what enters their rolls."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from rules.book.settings import Threshold
from rules.character.weapons import Ability, reward
from rules.log.event import Modifier, Scope
from rules.log.state import State
from rules.names import key
from rules.play.check import SHOCK, Check
from rules.tables import POSTURES

# An action is by choice, resisting is not, and a check is what a wound or a fright calls for.
# A struggle is a takedown or a disarm: by choice, but a contest and not a blow.
Purpose = Literal["action", "attack", "struggle", "resist", "defence", "check"]

_SCOPES: dict[Purpose, tuple[Scope, ...]] = {
    "action": ("actions", "all"),
    "attack": ("actions", "attacks", "all"),
    "struggle": ("actions", "attacks", "all"),
    "resist": ("checks", "all"),
    "defence": ("defences", "all"),
    "check": ("checks", "all"),
}
# Fifths of Move that are left at each level of encumbrance.
_FIFTHS = (5, 4, 3, 2, 1)


def pool(state: State, who: str, name: str) -> tuple[int, int]:
    """What is left of a pool, and its maximum."""
    most = state.profile(who).pools.get(name, 0)
    return most - state.characters[who].lost.get(name, 0), most


def is_low(left: int, most: int) -> bool:
    return 3 * left < most


def _low(state: State, who: str, name: str) -> bool:
    return is_low(*pool(state, who, name))


def halvings(state: State, who: str) -> list[str]:
    """What is halving their Move and Dodge."""
    return [word for word, name in (("reeling", "HP"), ("tired", "FP")) if _low(state, who, name)]


def halved(score: int) -> int:
    return -(-score // 2)


def strength(state: State, who: str, name: str = "LST") -> int:
    score = state.profile(who).score(name)
    return halved(score) if name in state.book.roles.tired and _low(state, who, "FP") else score


def control_maximum(state: State, who: str) -> int:
    profile = state.profile(who)
    trained = (reward(profile.training(name), (1, 2)) for name in ("Wrestling", "Sumo Wrestling"))
    return max(1, strength(state, who) + max(trained))


def control_on(state: State, who: str) -> int:
    return sum(hold.control for hold in state.holds if hold.victim == who)


def held(state: State, who: str) -> Threshold | None:
    """The highest threshold that the holds on someone reach together."""
    if not (total := control_on(state, who)):
        return None
    most = control_maximum(state, who)
    reached = [row for row in state.book.settings.thresholds if total >= row.least(most)]
    return max(reached, key=lambda row: row.at, default=None)


def move(state: State, who: str) -> int:
    profile, posture = state.profile(who), POSTURES[state.characters[who].posture]
    yards = max(0, profile.score("MOVE"))
    yards = max(min(yards, 1), yards * _FIFTHS[min(4, profile.sheet.encumbrance)] // 5)
    for _ in halvings(state, who):
        yards = halved(yards)
    return min(yards, posture.yards) if posture.yards else yards * posture.thirds // 3


def conditions(state: State, who: str) -> list[str]:
    """Those that were set, and those that follow from pools, holds and posture."""
    character, grip = state.characters[who], held(state, who)
    found = [*character.conditions, *halvings(state, who)]
    found += ["exhausted"] if pool(state, who, "FP")[0] <= 0 else []
    found += [grip.name.lower()] if grip else []
    found += [character.posture] if character.posture != "standing" else []
    return found + ([SHOCK] if character.shock else [])


def ready(
    state: State,
    who: str,
    ability: Ability,
    purpose: Purpose,
    typed: Sequence[Modifier] = (),
    own: Sequence[tuple[int, str]] = (),
) -> Check:
    """A roll with all that bears on it. A typed label replaces the rule of that name."""
    character, roles = state.characters[who], state.book.roles
    labels = ability.skill.labels if ability.skill else set()
    if purpose == "action" and ability.skill and ability.skill.fighting:
        purpose = "attack"
    found = list(own)
    if not ability.skill and ability.name in roles.tired:
        found.append((strength(state, who, ability.name) - ability.level, "tired"))
    if not ability.skill and ability.name == "HT":
        found += state.profile(who).bonuses("HT rolls")
    if purpose != "defence" and ability.base in roles.bodily and (grip := held(state, who)):
        found.append((grip.dx, grip.name.lower()))
    if purpose in ("action", "attack", "struggle") and ability.base in roles.shocked:
        found.append((-character.shock, SHOCK))
    if purpose == "attack" and "melee-combat" in labels:
        found.append((POSTURES[character.posture].attack, character.posture))
    # Someone's own modifier replaces the scene's of the same label.
    rows = (row for row in (*state.scene, *character.modifiers) if row.scope in _SCOPES[purpose])
    found += {key(row.label): (row.value, row.label) for row in rows}.values()
    replaced = {key(modifier.label) for modifier in typed}
    rules = (Modifier(v, label) for v, label in dict.fromkeys(found) if key(label) not in replaced)
    modifiers = (*typed, *(modifier for modifier in rules if modifier.value))
    if purpose == "check" and not state.book.settings.check_hashes:
        ability = replace(ability, hash="")
    note = "default" if ability.by_default else ""
    forced = purpose not in ("action", "attack")
    return Check(who, ability, modifiers, note=note, forced=forced)
