"""What a row of the library becomes on someone's sheet."""

from decimal import Decimal

from msgspec.structs import replace

from rules.book.catalogue import Skill
from rules.book.library import Found
from rules.book.rulebook import Rulebook
from rules.character.profile import Profile
from rules.character.reading import complete_trait, has_levels
from rules.character.references import check_skill, check_weapons
from rules.character.spells import as_described, over
from rules.errors import BadValue, Refusal
from rules.names import key
from rules.sheet.build import Gain
from rules.sheet.sheet import SkillLine, Trait, Weapon


def line_of(book: Rulebook, found: Found, typed: SkillLine | None = None) -> SkillLine:
    """What is typed outranks campaign.toml, and both it and the catalogue outrank the library."""
    if found.kind == "spell":
        return over(found.line, as_described(book.setup, found.name, typed or SkillLine()))
    return SkillLine() if book.catalogue.find(found.name) else found.line


def untrained(who: Profile, found: Found) -> tuple[Profile, Skill, Gain]:
    """Them with the skill or spell on their sheet and no points in it, and what put it there."""
    line = line_of(who.book, found)
    if found.kind == "spell":
        gain = Gain("spell", found.name, spell=line)
    else:
        gain = Gain("skill", found.name, skill=line)
    after = Profile(who.book, who.build.gaining(gain))
    try:
        check_skill(after, (found.name,), found.name, line)
    except BadValue:
        if not line.technique_of:
            raise
        raise Refusal(
            f"{found.name} rests on {line.technique_of}, which {who.name} lacks."
        ) from None
    return after, after.skills[gain.id], gain


def trait_of(book: Rulebook, found: Found, level: int | None = None) -> Trait:
    """As a file would have it. One that Hashmark knows by name keeps its own effects and price."""
    trait, known = found.trait, book.traits.lists(found.name)
    if known:
        usual = complete_trait(book, found.name, Trait())[1]
        if has_levels(book, found.name, usual) and usual.points:
            return Trait(level=1 if level is None else level, notes=trait.notes)
        exact = key(found.name) in map(key, book.traits.names)
        points = usual.points if exact and usual.points else trait.points
        trait = Trait(points, trait.level, notes=trait.notes, counted=trait.counted)
    if level is None or not found.prices:
        return trait
    if not 0 < level <= len(found.prices):
        raise Refusal(f"The library prices {found.name} from level 1 to {len(found.prices)}.")
    return replace(trait, level=level, points=found.prices[level - 1])


def price_of(book: Rulebook, found: Found, level: int | None = None) -> Decimal:
    return complete_trait(book, found.name, trait_of(book, found, level))[1].points or Decimal(0)


def new_weapons(who: Profile, found: Found) -> tuple[Weapon, ...]:
    """A trait's attacks, but for any that their sheet has a weapon for already."""
    held = {key(name) for weapon in who.sheet.weapons for name in (weapon.name, weapon.trait)}
    if key(found.name) in held:
        return ()
    return tuple(w for w in found.weapons if key(w.name) not in held and _usable(who, w))


def _usable(who: Profile, weapon: Weapon) -> bool:
    try:
        check_weapons(who, (), (weapon,))
    except BadValue:
        return False
    return True
