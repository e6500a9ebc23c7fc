"""What a name stands for on one character: an attribute, a sense, a skill or a bare number."""

from msgspec.structs import replace

from rules.character.profile import Profile
from rules.character.weapons import Ability, attribute_ability, skill_ability
from rules.errors import Refusal
from rules.log.state import State
from rules.names import key

MAGIC_SENSE = "Magic Sense"


SENSES = ("Vision", "Hearing", "Taste", "Smell", "Touch")


def _sense(who: Profile, sense: str) -> Ability:
    """Perception, with whatever sharpens that one sense. Taste and smell go together."""
    label = "taste smell" if sense in ("Taste", "Smell") else sense
    if own := who.attribute(label):
        return attribute_ability(who, own)
    level = who.score("PER") + who.bonus(label)
    return replace(attribute_ability(who, "PER"), name=sense, level=level, hash_name="PER")


def ability_for(state: State, who: str, trait: str, base: str = "") -> Ability:
    profile = state.profile(who)
    if key(trait) in map(key, SENSES):
        if not (own := profile.attribute(trait)):
            return _sense(profile, trait.title())
        trait = own
    skill = None if trait in profile.attributes else profile.skill(trait)
    if base and not skill:
        raise Refusal(f"Only a skill can be rolled on another attribute, and {trait} is not one.")
    if trait.isdigit():
        return Ability("", int(trait))
    if trait in profile.attributes:
        return attribute_ability(profile, trait)
    if trait == MAGIC_SENSE:
        score = profile.score(state.book.roles.magic_sense) + profile.bonus("magic sense")
        return Ability(MAGIC_SENSE, score)
    if skill is None:
        raise Refusal(f"{profile.name} has no {trait.rpartition(':')[2]}.")
    if (ability := skill_ability(profile, skill, base or None)) is None:
        raise Refusal(f"{profile.name} has no points in {skill.name}, and it has no default.")
    return ability


def instead(state: State, who: str, usual: Ability, skill: str, base: str) -> Ability:
    """For a roll whose skill the rules choose: the one that a fix has named instead, if any."""
    if not skill and not base:
        return usual
    return ability_for(state, who, skill or (usual.skill.id if usual.skill else usual.name), base)
