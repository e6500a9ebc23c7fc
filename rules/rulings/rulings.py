"""The words of `set`, read into a ruling on a sheet."""

from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from rules import limits
from rules.amounts import plain
from rules.book.catalogue import Skill
from rules.character.budget import new_faults
from rules.character.inner_rulings import tables_of
from rules.character.profile import Profile
from rules.character.reading import complete_trait, read_sheet, sets_level, sheet_tables
from rules.character.ruling import SheetRuling, patch_for
from rules.errors import BadValue, Refusal
from rules.language import phrases
from rules.language.matching import Name, Names
from rules.language.tail import expect
from rules.language.words import Words
from rules.log.state import State
from rules.names import key, tidy
from rules.play.play import Play
from rules.rulings.events import SheetSet
from rules.rulings.inner import keys_and_table, read_table, unknown_key
from rules.rulings.items import set_item
from rules.rulings.values import YES_OR_NO, keyed, offer_keys, parted, settable, value_of
from rules.sheet.inner import spelled
from rules.sheet.saying import USUAL
from rules.sheet.sheet import Armour, Custom, Sheet, Trait, Weapon

# Format 1's keywords. A later one gives way to a name that it might begin.
_FIRST_KEYWORDS = ("dr", "trait", "weapon", "encumbrance")
# Values that name nothing else on the sheet, and so cannot leave it pointing at nothing.
_PLAIN = {"score", "level", "points", "notes", "damage", "skill", "encumbrance", "all"}


def rule_on(play: Play, who: str, ruling: SheetRuling) -> None:
    before = play.profile(who)
    patch_for(before, ruling)  # for its refusal, in its own words
    play.log(SheetSet(who, ruling))
    if faults := new_faults(before, play.profile(who)):
        raise Refusal(f"{faults[0].removesuffix('.')}.")
    may_name = ruling.inner or ruling.ruled.keys() - _PLAIN
    if may_name and (flaw := _flaw(play.profile(who))) and not _flaw(before):
        raise flaw


def _flaw(who: Profile) -> BadValue | None:
    """What a file that held this sheet would be refused for."""
    try:
        read_sheet(who.book, sheet_tables(who.sheet))
    except BadValue as flaw:
        return flaw
    return None


def set_on(words: Words, play: Play, who: str) -> None:
    """The rest of the line, for one character."""
    if (ruling := _ruling(words, play.state, who)) is None:
        set_item(words, play, who)
    else:
        rule_on(play, who, ruling)


def _ruling(words: Words, state: State, who: str) -> SheetRuling | None:
    """None after the word `gear`, since an item is no row of the sheet."""
    profile = state.profile(who)
    tables = tables_of(profile, "sheet")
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
    later: tuple[str, ...] = ("spell", "attribute", "gear", *(settable(Sheet) | tables))
    named = words.matches(own, known, *phrases.trait_tiers(state, who))
    if named and words.at_number(named[0].run) and not words.fork().keyword("sm"):
        later = ()
    word = None if is_name else words.keyword(*_FIRST_KEYWORDS, *later)
    if word == "gear":
        return None
    if word == "attribute":
        return _custom(words)
    if word == "weapon":
        return _weapon(words, state, who)
    if word == "dr":
        return _dr(words, profile)
    if word == "trait":
        return _trait(words, state, who, _named(_trait_name(words, state, who), "A trait"))
    if word == "spell":
        spells = Names(Name(s.id, s.name) for s in profile.skills.values() if s.spell)
        spell = profile.skills[words.name("one of their spells", spells).value]
        return _skill(words, state, who, spell)
    if word in tables and (word not in settable(Sheet) or words.at("place")):
        values, inner = read_table(words, state, who, ("sheet", "", word))
        return _last(words, SheetRuling("sheet", "", values, inner=inner))
    if word:
        return _last(words, SheetRuling("sheet", "", {word: value_of(words, word, Sheet)}))
    start = words.fork()
    try:
        what = phrases.trait_to_gain(words, state, who, also=(own, known))
    except Refusal:
        # It is spelled as keys are, so it is likelier one of another ruleset than a skill.
        if not named and start.at("word") and "_" in start.tokens[start.place].text:
            keys = [*(settable(Sheet) | tables)]
            raise unknown_key(start, "a sheet under these rules", keys) from None
        raise
    if what.startswith("trait:"):
        return _trait(words, state, who, what.removeprefix("trait:"))
    if what in profile.attributes:
        return _last(words, SheetRuling("attribute", what, {"score": _unsigned(words)}))
    if (skill := profile.skill(what)) is None:
        raise Refusal(f"{what} is not something that can be set.")
    return _skill(words, state, who, skill)


def _last(words: Words, ruling: SheetRuling) -> SheetRuling:
    words.end()
    values, usual = parted(ruling.values)
    return replace(ruling, values=values, usual=usual)


def _named(name: str, what: str) -> str:
    if not key(name) or len(name) > limits.NAME_LENGTH:
        raise Refusal(f"{what} needs a name, of at most {limits.NAME_LENGTH} characters.")
    return name


def _custom(words: Words) -> SheetRuling:
    """`attribute Sanity 12 base WILL pool yes`"""
    expect(words, ["none", *settable(Custom)])
    found = []
    while words.at_name() and not words.at_number():
        found.append(words.take().text)
    name = _named(tidy(" ".join(found)) or words.missing("its name"), "An attribute")
    if words.keyword("none"):
        return _last(words, SheetRuling("custom", name.upper()))
    values: dict[str, Any] = {"value": _unsigned(words)} if words.at_number() else {}
    values |= keyed(words, Custom, but=values)
    return _last(words, SheetRuling("custom", name.upper(), values or words.missing("its value")))


def _unsigned(words: Words) -> int | float:
    if words.at("modifier"):
        raise Refusal("`set` takes the new value itself, with no sign.")
    return plain(words.points("the new value"))


def _skill(words: Words, state: State, who: str, skill: Skill) -> SheetRuling:
    values: dict[str, Any] = {}
    inner = None
    if words.at_number():
        value = _unsigned(words)
        values = {"points" if words.keyword("points") else "level": value}
    elif not words.keyword("none"):
        values, inner = keys_and_table(words, state, who, skill.section, skill.name)
        if not (values or inner):
            words.missing("the new value")
    return _last(words, SheetRuling(skill.section, skill.name, values, inner=inner))


def _trait_name(words: Words, state: State, who: str) -> str:
    """A key ends it only after quotes, since any words at all may be a trait's name."""
    keys = [*settable(Trait), *tables_of(state.profile(who), "trait")]
    if words.at("quoted") and words.fork(words.tokens[1:]).keyword(*keys):
        return tidy(words.take().text)
    expect(ahead := words.fork(), keys)
    own = spelled(state.profile(who).sheet.traits, ahead.label())
    if own and words.current and (word := ahead.keyword(*keys)) and word != "points":
        words.remarks.append(f'`{word}` is read as part of a new name; it is a key after "{own}"')
    return phrases.trait_name(words, state)


def _trait(words: Words, state: State, who: str, name: str) -> SheetRuling:
    """A bare value is the level of a trait that has levels, and otherwise its points."""
    values: dict[str, Any] = {}
    book, traits, inner = state.book, state.profile(who).sheet.traits, None
    if words.at_number():
        value = words.points("a level, points or `none`")
        old = next((t for n, t in traits.items() if key(n) == key(name)), None)
        levelled = sets_level(book, name, old or complete_trait(book, name, Trait())[1])
        in_levels = not words.keyword("points") and levelled and value >= 0 and not value % 1
        values = {"level" if in_levels else "points": plain(value)}
    elif not words.keyword("none"):
        values, inner = keys_and_table(words, state, who, "trait", name)
        if not (values or inner):
            words.missing("a level, points or `none`")
    return _last(words, SheetRuling("trait", name, values, inner=inner))


def _dr(words: Words, who: Profile) -> SheetRuling:
    part = ""
    if words.at("place"):
        words.take()
        parts = dict.fromkeys((*who.body.places, *who.sheet.dr))
        places = [Name(name, name) for name in parts if name != "all"]
        part = words.name("a hit location", Names([*places, Name("all", "elsewhere")])).value
        if words.keyword("none"):
            return _last(words, SheetRuling("dr", part))
    values = {"all": words.number("the DR")}
    return _last(words, SheetRuling("dr", part, values | keyed(words, Armour, but=["all"])))


def _weapon(words: Words, state: State, who: str) -> SheetRuling:
    profile = state.profile(who)
    tables = tables_of(profile, "weapon")
    keys = [*settable(Weapon), *tables]
    held = [weapon.name for weapon in (*profile.sheet.weapons, *profile.weapons)]
    words.offer(Names(Name(name, name) for name in dict.fromkeys(held)))
    offer_keys(words, held, keys)
    # A weapon's name may hold a word that has since become a key, as in `Parry Dagger`.
    valued = {
        a.text.lower() for a, b in pairwise(words.tokens) if b.kind != "word" or _is_value(b.text)
    }
    usual = ["skill", "damage", "none", "notes", *valued.intersection(settable(Weapon))]
    # Once a weapon that they have is named in full, any key may follow.
    expect(ahead := words.fork(), keys)
    has = key(ahead.label()) in map(key, held)
    expect(words, usual)
    whole = key(words.fork().label()) in map(key, held)
    # In `Sword Parry damage sw cut`, the word before `damage` has no value and so is no key.
    after = ahead.peek(1)
    valueless = after and after.kind == "word" and after.text.lower() in ("skill", "damage")
    if has and not whole and words.current and not valueless:
        expect(words, [*usual, *keys])
    name = _named(words.label() or words.missing("the weapon's name"), "A weapon")
    expect(words, [*usual, *keys])
    if words.keyword("none"):
        return _last(words, SheetRuling("weapon", name))
    values: dict[str, Any] = {}
    while word := words.keyword(*keys):
        if word in tables:
            more, inner = read_table(words, state, who, ("weapon", name, word))
            return _last(words, SheetRuling("weapon", name, values | more, inner=inner))
        if word != "skill" or words.fork().keyword(USUAL):
            values[word] = value_of(words, word, Weapon)
        elif skill := profile.skill(named := phrases.trait(words, state, who)):
            values[word] = skill.name
        else:
            raise Refusal(f"A weapon is used with a skill, and {named} is not one.")
    if not values:
        words.missing("`damage`, `skill` or `none`")
    return _last(words, SheetRuling("weapon", name, values))


def _is_value(word: str) -> bool:
    return word[0].isdigit() or word.lower() in (*YES_OR_NO, USUAL)
