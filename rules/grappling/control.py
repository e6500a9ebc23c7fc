"""A grappler's numbers: the dice for control, Grapple Power, and the roll for each move."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rules.book.bodies import Body
from rules.book.conditions import ARMS, MELEE
from rules.character.profile import Profile
from rules.character.weapons import (
    GRAPPLING,
    Ability,
    attribute_ability,
    reward,
    skill_ability,
    unarmed_ability,
)
from rules.dice import Dice
from rules.log.state import State
from rules.names import family_of, key
from rules.play import status
from rules.play.check import Check
from rules.play.effects import Purpose, ready
from rules.sheet.effect import Modifier
from rules.success import chance

TORSO = "torso"
# The moves that gain or remove control, those that spend it on a blow, and the contests.
GRABS = ("grab", "pin", "break", "reduce")
LOCKS = ("lock", "choke", "wrench")
CONTESTS = ("takedown", "disarm", "throw", "drag")
# Each technique's move, and the part that it goes for if it is named for one.
_TECHNIQUES = {
    "arm-lock": ("lock", "arm"),
    "leg-lock": ("lock", "leg"),
    "finger-lock": ("lock", "hand"),
    "head-lock": ("lock", "neck"),
    "choke-hold": ("choke", "neck"),
    "neck-snap": ("wrench", "neck"),
    "wrench-arm": ("wrench", "arm"),
    "wrench-leg": ("wrench", "leg"),
    "wrench-spine": ("wrench", TORSO),
    "leg-grapple": ("grab", "leg"),
    "breaking-free": ("break", TORSO),
    "takedown": ("takedown", TORSO),
    "disarming": ("disarm", TORSO),
    "judo-throw": ("throw", TORSO),
    "sacrifice-throw": ("throw", TORSO),
}


def power(state: State, actor: str, other: str) -> int:
    settings = state.book.settings
    gap = status.strength(state, actor) - status.strength(state, other)
    return max(0, gap // settings.power_step) if settings.grapple_power else 0


def control_dice(state: State, actor: str, one_hand: bool = False) -> Dice:
    """Before Grapple Power, which is added after the roll is floored at 0."""
    profile = state.profile(actor)
    strength = profile.score("SST")
    if state.book.settings.trained_control:
        strength += status.trained_strength(state, actor)
    per_die = reward(profile.training("Wrestling"), (1, 4)) - (2 if one_hand else 0)
    return profile.muscle(strength)[0].plus(per_die=per_die)


def most_held(state: State, holder: str) -> int | None:
    """Where their grabs stop adding to a hold, if anywhere."""
    return status.control_maximum(state, holder) if state.book.settings.hold_cap else None


def usual_skill(state: State, who: str) -> Ability:
    return unarmed_ability(state.profile(who), GRAPPLING, "Wrestling")


def _barehanded(profile: Profile, parent: str) -> bool:
    """Disarming with a sword is no use in a hold."""
    skill = profile.skill(parent) if parent else None
    return skill is None or skill.name in GRAPPLING or key(family_of(parent)[0]) in _TECHNIQUES


def techniques(state: State, who: str, move: str) -> Iterator[tuple[Ability, str]]:
    """Those on their sheet that serve a move, each with the part that it goes for."""
    profile = state.profile(who)
    for skill in profile.skills.values():
        family, specialty = family_of(skill.name)
        serves, part = _TECHNIQUES.get(key(family)) or _TECHNIQUES.get(skill.id, ("", ""))
        parent = skill.technique_of or profile.line(skill).terms.get("parent") or specialty
        if serves != move or not _barehanded(profile, str(parent)):
            continue
        if ability := skill_ability(profile, skill):
            # One that rests on another technique must still suffer from holds and shock.
            yield replace(ability, base=ability.base or state.book.roles.unarmed), part


def _aim(body: Body, move: str, part: str) -> int:
    """A grab takes half the location's penalty, and a half point goes against the grappler."""
    penalty = body.location(part).to_hit
    return penalty // 2 if move in GRABS else penalty


def attack_check(
    state: State,
    actor: str,
    move: str = "grab",
    foe: str = "",
    part: str = TORSO,
    typed: Sequence[Modifier] = (),
    ability: Ability | None = None,
) -> Check:
    """With `ability`, or else the best of their skill and the techniques for this move and part."""
    move = "grab" if move == "pin" else move
    body = state.profile(foe or actor).body
    ways = [(ability or usual_skill(state, actor), _aim(body, move, part))]
    for technique, own in () if ability else techniques(state, actor, move):
        # A technique's level already allows for aiming at its own part.
        if body.kind(part) == own or (part == TORSO and move in LOCKS):
            ways.append((technique, 0))
    found = (
        ready(state, actor, way, "attack", typed, [(n, part)], counts_as=[MELEE, ARMS], against=foe)
        for way, n in ways
    )
    return max(found, key=lambda check: (chance(check.target, check.ability.die), check.target))


def _best_in_contest(
    state: State, who: str, purpose: Purpose, typed: Sequence[Modifier], move: str = ""
) -> Check:
    """The best of Control Maximum, DX and skill, once holds and shock are counted."""
    profile, training = state.profile(who), [(status.trained_strength(state, who), "training")]
    found = [ready(state, who, attribute_ability(profile, "LST"), purpose, typed, training)]
    abilities = [attribute_ability(profile, "DX"), usual_skill(state, who)]
    if move:
        abilities += [technique for technique, _ in techniques(state, who, move)]
    found += [ready(state, who, one, purpose, typed) for one in abilities if one.die == "3d"]
    return max(found, key=lambda check: check.target)


def struggle(state: State, actor: str, move: str, typed: Sequence[Modifier] = ()) -> Check:
    """The holder's side of a contest."""
    return _best_in_contest(state, actor, "struggle", typed, move)


def resistance(
    state: State, foe: str, move: str, spent: int, typed: Sequence[Modifier] = ()
) -> Check:
    """The victim's side. A throw's control buys damage instead of a penalty."""
    penalty = 0 if move == "throw" else spent * state.book.settings.takedown_penalty
    return _best_in_contest(state, foe, "resist", typed).plus(-penalty, "control spent")


def drag_limit(state: State, holder: str) -> int:
    """In yards."""
    return status.halved(status.move(state, holder))
