"""What a campaign or a sheet may not declare under ESCARGO."""

from rules.book.catalogue import Skill
from rules.character.profile import Profile
from rules.errors import Refusal
from rules.names import key, suggestion
from rules.systems.escargo import scale
from rules.systems.escargo.kinship import Kinship
from rules.systems.escargo.terms import MOST_EASE, terms_of


def fault(kin: Kinship, skill: Skill) -> str | None:
    try:
        _check_terms(kin, skill)
        _check_defaults(kin, skill)
    except Refusal as refusal:
        return f"{skill.name}: {refusal}"
    return None


def _check_terms(kin: Kinship, skill: Skill) -> None:
    who, terms = kin.who, terms_of(skill)
    if skill.base in ("ST", "SST", "LST"):
        raise Refusal("no skill is based on ST under these rules")
    for name in filter(None, (*terms.overlap, terms.part_of, *terms.parts)):
        if who.skill(name) is None:
            known = [*who.sheet.skills, *who.book.catalogue.names.values()]
            raise Refusal(f'"{name}" is not a known skill.{suggestion(name, known)}')
    if terms.parts and terms.part_of:
        raise Refusal('its Ease comes from "parts" or from "part_of"; keep one')
    if "share" in skill.terms and not terms.part_of:
        raise Refusal('"share" needs "part_of", the skill that it is a share of')
    if len({*map(key, terms.parts)}) < len(terms.parts) or len(terms.parts) == 1:
        raise Refusal("a combined skill needs two or more parts, each named once")
    if abs(kin.ease(skill)) > MOST_EASE:
        raise Refusal(f"its Ease comes to {kin.ease(skill):+}, past the limit of {MOST_EASE}")
    for name, written in terms.overlap.items():
        share, other = scale.read_share(written), who.skill(name)
        scale.overlap_base(share)
        if key(name) == skill.id:
            raise Refusal("a skill cannot overlap itself")
        for back, theirs in terms_of(other).overlap.items() if other else ():
            if key(back) == skill.id and scale.read_share(theirs) != share:
                raise Refusal(f"an overlap runs both ways, but is {share} here, {theirs} in {name}")


def _declared(who: Profile, skill: Skill) -> dict[str, int]:
    """The defaults that the GM wrote. The catalogue's were not made to pass this check."""
    own = [facts for name, facts in who.book.setup.skills.items() if key(name) == skill.id]
    written = any(facts.defaults is not None for facts in (who.line(skill), *own))
    return skill.defaults if written else {}


def _check_defaults(kin: Kinship, skill: Skill) -> None:
    who = kin.who
    for name, onward in _declared(who, skill).items():
        if (other := who.skill(name)) and other.id != skill.id:
            backs = (add for to, add in _declared(who, other).items() if key(to) == skill.id)
            try:
                scale.checked_base(kin.ease(other), kin.ease(skill), onward, next(backs, None))
            except Refusal as refusal:
                raise Refusal(f"from {other.name}, {refusal}") from None
