"""`grant`: a trait, skill or spell from the library, at no cost."""

from msgspec.structs import replace

from rules import limits
from rules.book.library import Found, Kind
from rules.character import copying
from rules.character.budget import new_faults
from rules.character.profile import Profile, bought_as, profile_of
from rules.character.reading import complete_trait
from rules.character.ruling import SheetRuling, patch_for
from rules.errors import Refusal
from rules.language import library, phrases
from rules.language.words import Incomplete, Words
from rules.names import key
from rules.play.play import Play
from rules.rulings.events import Changed
from rules.sheet.build import Patch

_KINDS: dict[str, Kind] = {"trait": "trait", "skill": "skill", "spell": "spell"}


def read_grant(words: Words, play: Play) -> None:
    who = phrases.person(words, play.state)
    kind = _KINDS[words.keyword(*_KINDS) or words.missing("trait, skill or spell")]
    found = _row(words, play, kind)
    level = words.number("the level", 1, limits.NUMBER) if words.at_number() else None
    words.end()
    before = play.profile(who)
    if kind == "trait":
        found = play.shelf.library.find(kind, found.name, level or 1) or found
        patch, told = _trait(before, found, level)
    else:
        patch, told = _skill(before, found, level)
    play.log(Changed(who, patch, f"gains {told}"))
    if faults := new_faults(before, play.profile(who)):
        raise Refusal(f"{faults[0].removesuffix('.')}.")


def _row(words: Words, play: Play, kind: Kind) -> Found:
    shelved = play.shelf.library
    if not shelved.names(kind):
        advice = f"The library has no {kind}s. `hashmark import` takes GCS's lists of them."
        raise Refusal(shelved.trouble(kind) or advice)
    library.offer(words, shelved, kind)
    if found := library.row_ahead(words, shelved, kind):
        return found
    if words.done:
        raise Incomplete(f"Expected the {kind}'s name. Usage: {words.usage}")
    why = library.not_found(shelved, kind, phrases.trait_name(words, play.state))
    raise Refusal(f"{why}." if shelved.trouble(kind) else f"{why[:1].upper()}{why[1:]}.")


def _trait(who: Profile, found: Found, level: int | None) -> tuple[Patch, str]:
    if key(found.name) in map(key, who.sheet.traits):
        raise Refusal(f"{who.name} has {found.name} already. `set` changes it.")
    written = copying.trait_of(who.book, found, level)
    if level is not None and written.level is None:
        raise Refusal(f"{found.name} has no levels. `set` changes its points.")
    name, trait = complete_trait(who.book, found.name, written)
    arms = {who.build.slot(weapon.name): weapon for weapon in copying.new_weapons(who, found)}
    told = name if trait.level is None else f"{name} {trait.level}"
    return Patch(traits={name: trait}, arms=arms), told


def _skill(who: Profile, found: Found, level: int | None) -> tuple[Patch, str]:
    """At its first level, or at the one given, as `set` would rule it."""
    untrained, skill, entered = copying.untrained(who, found)
    if skill.id in who.skills and who.trained(skill):
        raise Refusal(f"{who.name} has {skill.name} already. `set` changes it.")
    if level is None:
        first = who.book.system.offer(untrained, skill, None).gain
        lines = {skill.name: Profile(who.book, untrained.build.gaining(first)).line(skill)}
        patch = Patch(spells=lines) if skill.spell else Patch(skills=lines)
    else:
        patch = patch_for(untrained, SheetRuling(skill.section, skill.name, {"level": level}))
    after = profile_of(who.book, who.build.patched(patch))
    return patch, bought_as(after, replace(entered, name=skill.name))
