"""The words of `set`, read into a ruling on a sheet."""

import re
from itertools import pairwise
from typing import Any

from msgspec import Struct

from rules import limits
from rules.amounts import plain
from rules.book.catalogue import Skill
from rules.character.budget import new_faults
from rules.character.profile import Profile
from rules.character.reading import complete_trait, has_levels
from rules.character.ruling import SheetRuling, patch_for
from rules.dice import read_damage
from rules.errors import Refusal
from rules.language import phrases
from rules.language.matching import Name, Names
from rules.language.tail import expect
from rules.language.words import Words
from rules.log.state import State
from rules.names import key
from rules.play.play import Play
from rules.rolls.reading import notation
from rules.rulings.events import SheetSet
from rules.sheet.keys import keys_of
from rules.sheet.sheet import Armour, Sheet, SkillLine, Trait, Weapon
from rules.tables import PARTS

# Those keys of a sheet that are one plain value, and that no other verb or ruling has.
_SHEET_KEYS = ("encumbrance", "sm", "notes", "player", "sex", "human", "budget", "strength")
_YES_OR_NO = {"true": True, "yes": True, "false": False, "no": False}


def rule_on(play: Play, who: str, ruling: SheetRuling) -> None:
    before = play.profile(who)
    patch_for(before, ruling)  # for its refusal, in its own words
    play.log(SheetSet(who, ruling))
    if faults := new_faults(before, play.profile(who)):
        raise Refusal(f"{faults[0].removesuffix('.')}.")


def read_ruling(words: Words, state: State, who: str) -> SheetRuling:
    profile = state.profile(who)
    own = Names(Name(f"trait:{name}", name) for name in profile.sheet.traits)
    known = Names(Name(f"trait:{name}", name) for name in state.book.traits.names)
    # Weapon Master begins with a keyword, and Strength is one.
    whole = words.matches(own, known, phrases.attributes(state, who))
    is_name = (
        whole
        and whole[0].exact
        and (whole[0].run > 1 or words.at_number(1))
        and not words.fork().keyword("sm")
    )
    word = None if is_name else words.keyword("dr", "trait", "weapon", "spell", *_SHEET_KEYS)
    if word == "weapon":
        return _weapon(words, state, who)
    if word == "dr":
        return _dr(words)
    if word == "trait":
        return _trait(words, profile, phrases.trait_name(words, state))
    if word == "spell":
        spells = Names(Name(s.id, s.name) for s in profile.skills.values() if s.spell)
        return _skill(words, profile.skills[words.name("one of their spells", spells).value])
    if word:
        return _last(words, SheetRuling("sheet", "", {word: _value(words, word, Sheet)}))
    what = phrases.trait_to_gain(words, state, who, also=(own, known))
    if what.startswith("trait:"):
        return _trait(words, profile, what.removeprefix("trait:"))
    if what in profile.attributes:
        return _last(words, SheetRuling("attribute", what, {"score": _unsigned(words)}))
    if (skill := profile.skill(what)) is None:
        raise Refusal(f"{what} is not something that can be set.")
    return _skill(words, skill)


def _last(words: Words, ruling: SheetRuling) -> SheetRuling:
    words.end()
    return ruling


def _unsigned(words: Words) -> int | float:
    if words.at("modifier"):
        raise Refusal("`set` takes the new value itself, with no sign.")
    return plain(words.points("the new value"))


def _value(words: Words, name: str, kind: type[Struct]) -> object:
    """One key's value, which is checked as a file's would be."""
    if words.done:
        words.missing(f"a value for `{name}`")
    if name == "damage":
        return str(read_damage(words.take().text if words.at("quoted") else notation(words)))
    if name == "notes":
        return words.phrase()
    if keys_of(kind)[name] is not str and words.at_number():
        return plain(words.points(f"`{name}`"))
    text = words.label() or words.take().text
    return _YES_OR_NO.get(text.lower(), text) if keys_of(kind)[name] is not str else text


def _plain_keys(kind: type[Struct]) -> list[str]:
    """Those that hold one value, and not a table or a list."""
    rows = keys_of(kind).items()
    return [n for n, holds in rows if n != "name" and not re.search("dict|tuple", str(holds))]


def _keyed(words: Words, kind: type[Struct]) -> dict[str, Any]:
    values, keys = dict[str, Any](), _plain_keys(kind)
    expect(words, keys)
    while name := words.keyword(*keys):
        if name in values:
            raise Refusal(f"The line gives `{name}` twice. Keep one.")
        values[name] = _value(words, name, kind)
    return values


def _skill(words: Words, skill: Skill) -> SheetRuling:
    values: dict[str, Any] = {}
    if words.at_number():
        value = _unsigned(words)
        values = {"points" if words.keyword("points") else "level": value}
    elif not words.keyword("none"):
        values = _keyed(words, SkillLine) or words.missing("the new value")
    return _last(words, SheetRuling(skill.section, skill.name, values))


def _trait(words: Words, who: Profile, name: str) -> SheetRuling:
    """A bare value is the level of a trait that has levels, and otherwise its points."""
    values: dict[str, Any] = {}
    if words.at_number():
        value = words.points("a level, points or `none`")
        old = next((t for n, t in who.sheet.traits.items() if key(n) == key(name)), None)
        levelled = has_levels(who.book, name, old or complete_trait(who.book, name, Trait())[1])
        in_levels = not words.keyword("points") and levelled and value >= 0 and not value % 1
        values = {"level" if in_levels else "points": plain(value)}
    elif not words.keyword("none"):
        values = _keyed(words, Trait) or words.missing("a level, points or `none`")
    return _last(words, SheetRuling("trait", name, values))


def _dr(words: Words) -> SheetRuling:
    part = ""
    if words.at("place"):
        words.take()
        part = words.name("a hit location", Names(Name(name, name) for name in PARTS)).value
    values = {"all": words.number("the DR")}
    return _last(words, SheetRuling("dr", part, values | _keyed(words, Armour)))


def _weapon(words: Words, state: State, who: str) -> SheetRuling:
    profile, keys = state.profile(who), _plain_keys(Weapon)
    # A weapon's name may hold a word that has since become a key, as in `Parry Dagger`.
    valued = {
        a.text.lower() for a, b in pairwise(words.tokens) if b.kind != "word" or _is_value(b.text)
    }
    expect(words, ["skill", "damage", "none", "notes", *valued.intersection(keys)])
    name = words.label() or words.missing("the weapon's name")
    if not key(name) or len(name) > limits.NAME_LENGTH:
        raise Refusal(f"A weapon needs a name, of at most {limits.NAME_LENGTH} characters.")
    if words.keyword("none"):
        return _last(words, SheetRuling("weapon", name))
    values: dict[str, Any] = {}
    while word := words.keyword(*keys):
        if word != "skill":
            values[word] = _value(words, word, Weapon)
        elif skill := profile.skill(named := phrases.trait(words, state, who)):
            values[word] = skill.name
        else:
            raise Refusal(f"A weapon is used with a skill, and {named} is not one.")
    if not values:
        words.missing("`damage`, `skill` or `none`")
    return _last(words, SheetRuling("weapon", name, values))


def _is_value(word: str) -> bool:
    return word[0].isdigit() or word.lower() in _YES_OR_NO
