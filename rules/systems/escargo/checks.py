"""What a campaign or a sheet may not declare under ESCARGO."""

from msgspec.structs import replace

from rules.book.catalogue import Skill
from rules.book.settings import Settings
from rules.character.profile import Profile
from rules.errors import BadValue, Refusal
from rules.names import key, suggestion
from rules.sheet.sheet import SkillLine
from rules.systems.escargo import scale
from rules.systems.escargo.kinship import Kinship
from rules.systems.escargo.terms import MOST_EASE, terms_of

_STRENGTHS = ("ST", "SST", "LST")
_BOUNDS = {
    "attribute_scale": (-12, 24),
    "attribute_flat": (0, 1000),
    "attribute_rounding": (1, 1000),
    "combining_margin": (0, 25),
}


def check_settings(settings: Settings) -> None:
    for name, (least, most) in _BOUNDS.items():
        if not least <= settings.options[name] <= most:
            raise BadValue(("settings", name), f"must be from {least} to {most}")


def fault(kin: Kinship, skill: Skill) -> str | None:
    try:
        _check_terms(kin, skill)
        for name, onward in _declared(kin.who, skill).items():
            _check_default(kin, skill, name, onward)
    except Refusal as refusal:
        return f"{skill.name}: {refusal}"
    return None


def mended(kin: Kinship, skill: Skill) -> tuple[SkillLine, str] | None:
    """An imported line without one thing that it may not declare, and what that was."""
    line = kin.who.line(skill)
    if skill.base in _STRENGTHS:
        return replace(line, base="DX"), "no skill rests on ST under these rules, so it rests on DX"
    for name, onward in _declared(kin.who, skill).items() if line.defaults else ():
        try:
            _check_default(kin, skill, name, onward)
        except Refusal:
            rest = {other: add for other, add in skill.defaults.items() if other != name}
            why = f"its default from {name} cannot stand under these rules, and is left out"
            return replace(line, defaults=rest), why
    return None


def _check_terms(kin: Kinship, skill: Skill) -> None:
    who, terms = kin.who, terms_of(skill)
    if skill.base in _STRENGTHS:
        raise Refusal("no skill is based on ST under these rules")
    for name in filter(None, (*terms.overlap, terms.part_of, *terms.parts)):
        if who.skill(name) is None:
            known = [*who.sheet.skills, *who.book.catalogue.names.values()]
            raise Refusal(f'"{name}" is not a known skill.{suggestion(name, known)}')
    if terms.parts and terms.part_of:
        raise Refusal('its Ease comes from "parts" or from "part_of"; keep one')
    abilities = kin.abilities(skill) if terms.abilities.held else set()
    if abilities and (terms.part_of or terms.ease is not None):
        raise Refusal('its Ease comes from its "abilities", so it takes no "ease" or "part_of"')
    if "improved_parry" in abilities and "parry" not in abilities:
        raise Refusal('an "improved parry" needs a "parry" among its abilities')
    if "share" in skill.terms and not terms.part_of:
        raise Refusal('"share" needs "part_of", the skill that it is a share of')
    if len({*map(key, terms.parts)}) < len(terms.parts) or (
        len(terms.parts) == 1 and not abilities
    ):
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


def _check_default(kin: Kinship, skill: Skill, name: str, onward: int) -> None:
    if (other := kin.who.skill(name)) and other.id != skill.id:
        backs = (add for to, add in _declared(kin.who, other).items() if key(to) == skill.id)
        try:
            scale.checked_base(kin.ease(other), kin.ease(skill), onward, next(backs, None))
        except Refusal as refusal:
            raise Refusal(f"from {other.name}, {refusal}") from None
