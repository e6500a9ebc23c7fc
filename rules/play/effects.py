"""All the effects on someone at this moment, and the roll that they make of an ability."""

from collections.abc import Collection, Sequence
from typing import Literal

from msgspec.structs import replace

from rules.book.conditions import BODILY, MELEE, SHAKEN
from rules.character.weapons import Ability
from rules.log.state import State
from rules.names import key
from rules.play import status
from rules.play.check import Check
from rules.play.darkness import seen_through
from rules.play.offers import offers
from rules.sheet.effect import Effect, Modifier, bearing, effect, working
from rules.tables import POSTURES

# An action is by choice, resisting is not, and a check is what a wound or a fright calls for.
# A struggle is a takedown or a disarm: by choice, but a contest and not a blow.
Purpose = Literal["action", "attack", "struggle", "resist", "defence", "check"]
# The kinds of roll that a lasting modifier may be put on.
SCOPES = ("actions", "attacks", "defences", "checks", "all")
_SCOPES_OF: dict[Purpose, tuple[str, ...]] = {
    "action": ("actions", "all"),
    "attack": ("actions", "attacks", "all"),
    "struggle": ("actions", "attacks", "all"),
    "resist": ("checks", "all"),
    "defence": ("defences", "all"),
    "check": ("checks", "all"),
}


def in_force(state: State, who: str) -> list[Effect]:
    """All but their traits, in the order of the working. Their own come after the scene's."""
    character, found = state.characters[who], status.hold_effects(state, who)
    found += character.of_kind("shock")
    if character.posture != "standing":
        posture = POSTURES[character.posture]
        alters = {MELEE: posture.attack, "defences": posture.defence}
        found.append(effect(character.posture, "posture", alters))
    known, own = state.book.conditions, []
    for one in character.effects:
        if one.kind in ("condition", "stance") and not one.alters and key(one.name) in known:
            found.append(known[key(one.name)])
        elif one.kind != "shock":
            own.append(one)
    return [*found, *state.scene, *own]


def _targets(state: State, ability: Ability, purpose: Purpose) -> set[str]:
    """Every key by which an effect can reach this roll."""
    roles, labels = state.book.roles, ability.skill.labels if ability.skill else set()
    targets = {*_SCOPES_OF[purpose], key(ability.name)}
    if purpose != "defence":
        targets |= labels
        if ability.base in roles.bodily:
            targets.add(BODILY)
    if "actions" in targets and ability.base in roles.shocked:
        targets.add(SHAKEN)
    if purpose == "attack" and "melee-combat" in labels:
        targets.add(MELEE)
    return targets


def ready(
    state: State,
    who: str,
    ability: Ability,
    purpose: Purpose,
    typed: Sequence[Modifier] = (),
    own: Sequence[tuple[int, str]] = (),
    *,
    counts_as: Collection[str] = (),
    against: str = "",
) -> Check:
    """A roll with all that bears on it. A typed label replaces the rule of that name.

    `own` are the modifiers of this kind of roll. `counts_as` are further keys by which effects
    reach it, such as `knockdown`. Traits are in the ability's level already, but for those.
    """
    if purpose == "action" and ability.skill and ability.skill.fighting:
        purpose = "attack"
    found, situation = list(own), set(map(key, counts_as))
    if not ability.skill and ability.name in state.book.roles.tired:
        found.append((status.strength(state, who, ability.name) - ability.level, "tired"))
    if not ability.skill and ability.name == "HT":
        situation.add("ht-rolls")
    found += working(state.profile(who).effects, situation)
    borne = bearing(in_force(state, who), _targets(state, ability, purpose) | situation, against)
    found += [(int(amount), one.label) for amount, one in borne]
    replaced = {key(modifier.label) for modifier in typed}
    rules = (Modifier(n, label) for n, label in dict.fromkeys(found) if key(label) not in replaced)
    if purpose == "check" and not state.book.settings.check_hashes:
        ability = replace(ability, hash="")
    profile, modifiers = state.profile(who), (*typed, *(one for one in rules if one.value))
    modifiers += tuple(seen_through(profile, modifiers))
    named = {*_targets(state, ability, purpose), *situation, key(f"{ability.base} based")}
    return Check(
        who,
        ability,
        modifiers,
        offers=offers(profile, named, modifiers),
        note="default" if ability.by_default else "",
        forced=purpose not in ("action", "attack"),
        spends=tuple(x for _, x in borne if _is_spent(state, x)),
    )


def _is_spent(state: State, one: Effect) -> bool:
    """A maneuver is ended by the attack that it was for, which may be more than one roll."""
    return one.until == "use" or (one.passing and not state.fight and one.kind != "maneuver")
