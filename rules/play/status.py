"""How a character stands right now: their pools, the holds on them, and their Move."""

from rules.book.conditions import ARMS, BODILY, LEGS, SHOCK
from rules.book.settings import Threshold
from rules.character.weapons import reward
from rules.log.state import State
from rules.sheet.effect import Effect, effect
from rules.tables import POSTURES

# Fifths of Move that are left at each level of encumbrance.
_FIFTHS = (5, 4, 3, 2, 1)
# The rolls that a grabbed part hampers, and by how much.
_USED_FOR = {"arm": ARMS, "hand": ARMS, "leg": LEGS, "foot": LEGS}
_GRABBED_PART = -2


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
    low = [word for word, name in (("reeling", "HP"), ("tired", "FP")) if _low(state, who, name)]
    if "reeling" in low and state.profile(who).has("durable") and pool(state, who, "HP")[0] >= 0:
        low.remove("reeling")
    return low


def halved(score: int) -> int:
    return -(-score // 2)


def strength(state: State, who: str, name: str = "LST") -> int:
    score = state.profile(who).score(name)
    return halved(score) if name in state.book.roles.tired and _low(state, who, "FP") else score


def trained_strength(state: State, who: str) -> int:
    """What Wrestling or Sumo adds to their strength in a grapple."""
    profile = state.profile(who)
    return max(reward(profile.training(name), (1, 2)) for name in ("Wrestling", "Sumo Wrestling"))


def control_maximum(state: State, who: str) -> int:
    return max(1, strength(state, who) + trained_strength(state, who))


def control_on(state: State, who: str) -> int:
    return sum(hold.control for hold in state.holds if hold.victim == who)


def held(state: State, who: str) -> Threshold | None:
    """The highest threshold that the holds on someone reach together."""
    reaches = next((h.reaches for h in state.holds if h.victim == who and h.reaches), "")
    if reaches:
        return next(row for row in state.book.settings.thresholds if row.name == reaches)
    if not (total := control_on(state, who)):
        return None
    most = control_maximum(state, who)
    reached = [row for row in state.book.settings.thresholds if total >= row.least(most)]
    return max(reached, key=lambda row: row.at, default=None)


def hold_effects(state: State, who: str) -> list[Effect]:
    """What being held does to their rolls."""
    if (grip := held(state, who)) is None:
        return []
    alters = {BODILY: grip.dx, "dodge": grip.dodge, "parry": grip.parry, "block": grip.parry}
    parts = (part for hold in state.holds if hold.victim == who for part in hold.parts)
    # However many arms or legs are held, a roll suffers once.
    kinds = map(state.profile(who).body.kind, parts)
    limbs = {_USED_FOR[kind]: kind for kind in kinds if kind in _USED_FOR}
    hampered = (effect(f"{kind} held", "hold", {use: _GRABBED_PART}) for use, kind in limbs.items())
    return [effect(grip.name.lower(), "hold", alters), *hampered]


def from_spells(state: State, who: str, what: str) -> int:
    return sum(int(one.alters.get(what, 0)) for one in state.characters[who].of_kind("spell"))


def move(state: State, who: str) -> int:
    profile, posture = state.profile(who), POSTURES[state.characters[who].posture]
    yards = max(0, profile.score("MOVE") + from_spells(state, who, "move"))
    for _ in halvings(state, who):
        yards = halved(yards)
    yards = max(min(yards, 1), yards * _FIFTHS[min(4, profile.encumbrance)] // 5)
    return min(yards, posture.yards) if posture.yards else yards * posture.thirds // 3


def conditions(state: State, who: str) -> list[str]:
    """Those that were set, and those that follow from pools, holds and posture."""
    character, grip = state.characters[who], held(state, who)
    found = [*character.conditions, *halvings(state, who)]
    found += ["exhausted"] if pool(state, who, "FP")[0] <= 0 else []
    found += [grip.name.lower()] if grip else []
    found += [character.posture] if character.posture != "standing" else []
    return found + ([SHOCK] if character.shock else [])
