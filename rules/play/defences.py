"""Dodge, Parry and Block: which of them someone has, and at what score just now."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from rules.book.conditions import ARMS, DISARMED, LEGS
from rules.character.profile import Profile
from rules.character.traits import bonus_with
from rules.character.weapons import Ability, Arm, arms, bare_hands, skill_ability
from rules.errors import Refusal
from rules.log.corrections import Revision
from rules.log.effects import EffectBegan
from rules.log.state import State
from rules.names import family_of, key, words_of
from rules.play import status
from rules.play.check import Check
from rules.play.effects import ready
from rules.sheet.effect import Effect, Modifier
from rules.sheet.sheet import Record
from rules.tables import UNARMED

DEFENCES = ("dodge", "parry", "block")
RETREATED = "retreated"
_BARE = "unarmed"
# Each further Parry: for anyone, for a fencer or a master, and for one who is both.
_FURTHER = (-4, -2, -1)
_USES = ("swing", "swung", "sw", "thrust", "thr", "cut", "stab", "slash", "pommel", "butt")


class Guard(Record, frozen=True):
    """How the line says to defend. With no `choice`, the best defence is used."""

    choice: str = ""
    retreat: bool = False
    feverish: bool = False
    modifiers: tuple[Modifier, ...] = ()
    drop: bool = False
    acrobatic: bool = False

    def revised(self, revision: Revision) -> "Guard":
        if revision.base or revision.trait not in ("", *DEFENCES, "nodef"):
            raise Refusal("A defence can only become another: dodge, parry, block or nodef.")
        return replace(self, choice=revision.trait or self.choice)


class Score(Struct, frozen=True):
    """A defence before the moment's modifiers."""

    ability: Ability
    weapon: str = ""
    fencing: bool = False


def _behind(name: str, score: int, skill: Ability) -> Ability:
    """A failed Parry or Block is a hash for the skill behind it."""
    return Ability(name, score, hash=skill.hash, hash_name=skill.name, skill=skill.skill)


def _is_spell(who: Profile, arm: Arm) -> bool:
    """GCS gives a Parry to a spell cast by touch, which is only that of the bare hand."""
    skill = arm.ability.skill if arm.ability else None
    return f"spell:{key(arm.name)}" in who.skills and (skill is None or skill.unarmed)


def scores(state: State, who: str, kind: str) -> list[Score]:
    profile = state.profile(who)
    if kind not in state.book.roles.defences:
        return []
    if kind == "dodge":
        return [Score(Ability("Dodge", profile.dodge))]
    armed = [] if DISARMED in state.characters[who].conditions else arms(profile)
    found = [
        Score(_behind(kind.title(), score, arm.ability), arm.name, arm.fencing)
        for arm in armed
        if (score := arm.parry if kind == "parry" else arm.block) is not None
        and arm.ability
        and arm.name not in UNARMED
        and not _is_spell(profile, arm)
    ]
    if kind == "parry":
        hands = bare_hands(profile)
        if hands.parry is not None and hands.ability:
            found.append(Score(_behind("Parry", hands.parry, hands.ability), _BARE, hands.fencing))
    elif not found:
        shields = (skill for skill in profile.skills.values() if "shields" in skill.labels)
        for ability in filter(None, (skill_ability(profile, shield) for shield in shields)):
            if ability.die == "3d":
                score = ability.level // 2 + 3 + profile.bonus(kind)
                found.append(Score(_behind("Block", score, ability)))
    return found


def checks(
    state: State,
    who: str,
    kind: str,
    guard: Guard = Guard(),  # noqa: B008
    own: Sequence[tuple[int, str]] = (),
    against: str = "",
) -> list[Check]:
    """Every way to make one kind of defence, the best first."""
    profile, found = state.profile(who), []
    for score in scores(state, who, kind):
        rules = _weariness(state, who, score.ability.level) if kind == "dodge" else []
        rules.append((profile.db, "shield"))
        if kind == "parry":
            rules.append((_further(state, who, score), "further parry"))
        if guard.retreat:
            rules.append((3 if kind == "dodge" or score.fencing else 1, "retreat"))
        if guard.drop and kind == "dodge":
            rules.append((3, "drop"))
        if guard.feverish:
            rules.append((2, "feverish"))
        check = ready(
            state,
            who,
            score.ability,
            "defence",
            guard.modifiers,
            [*rules, *own],
            against=against,
            counts_as=[LEGS if kind == "dodge" else ARMS],
        )
        found.append(replace(check, note=score.weapon))
    return sorted(found, key=lambda check: -check.target)


def _in_hand(weapon: str) -> tuple[str, ...]:
    """`Sabre (Thrust)` and `Sabre swing` are two uses of one weapon."""
    return tuple(word for word in words_of(family_of(weapon)[0]) if word not in _USES)


def _further(state: State, who: str, score: Score) -> int:
    """Parries count by weapon. Whoever has parried with one has no fresh hand to turn to."""
    made = [one.weapon for one in state.characters[who].of_kind("stance") if one.name == "parry"]
    if not made:
        return 0
    bare, held = score.weapon == _BARE, _in_hand(score.weapon)
    count = sum(bare or not weapon or _in_hand(weapon) == held for weapon in made)
    master = bonus_with(state.profile(who), "mastery", score.ability.skill, bare) > 0
    return count * _FURTHER[score.fencing + master]


def _weariness(state: State, who: str, dodge: int) -> list[tuple[int, str]]:
    """Reeling and tiredness halve Dodge as it is before encumbrance, and leave at least 1."""
    burden, found = state.profile(who).encumbrance, []
    unburdened = dodge + burden
    for why in status.halvings(state, who):
        unburdened = status.halved(unburdened)
        left = min(dodge, max(1, unburdened - burden))
        found.append((left - dodge, why))
        dodge = left
    return found


def dodge(state: State, who: str) -> int:
    """Dodge as it stands now."""
    return checks(state, who, "dodge")[0].target


def stance(who: str, name: str, weapon: str = "", against: str = "") -> EffectBegan:
    """Something used up or taken on until their next turn, such as a Parry or a retreat."""
    return EffectBegan(Effect(name, "stance", against=against, until="turn", weapon=weapon), who)
