"""The words of `set` after a key that holds a table: the row, and then what changes in it."""

from collections.abc import Mapping
from typing import Any

from rules import limits
from rules.character.inner_rulings import kinds_of, rows_now, tables_of
from rules.character.profile import Profile
from rules.errors import Refusal
from rules.language import phrases
from rules.language.matching import Name, Names
from rules.language.tail import expect
from rules.language.words import Words
from rules.log.state import State
from rules.names import key, listed, suggestion, tidy, words_of
from rules.rulings.values import keyed, offer_keys, parted, settable, value_of
from rules.sheet.inner import Inner, InnerRuling, first_number, spelled
from rules.sheet.saying import USUAL

# What names a row, where that is neither a skill nor a location.
_NAMES = {"situations": "when it holds", "modes": "the mode's name"}
Ruled = tuple[dict[str, Any], InnerRuling | None]


def keys_and_table(words: Words, state: State, who: str, section: str, name: str) -> Ruled:
    """Plain keys with their values, and last of all perhaps one that holds a table."""
    profile = state.profile(who)
    kinds, tables = kinds_of(profile, section), tables_of(profile, section)
    values = keyed(words, *kinds, until=tables)
    if table := words.keyword(*tables):
        more, inner = read_table(words, state, who, (section, name, table))
        return values | more, inner
    if not values and words.at("word") and words.peek(1):
        known = [*(n for kind in kinds for n in settable(kind)), *tables]
        raise unknown_key(words, f"this {section} under these rules", known)
    return values, None


def unknown_key(words: Words, what: str, known: list[str]) -> Refusal:
    typed = words.take().text
    return Refusal(f'"{typed}" is not a key of {what}.{suggestion(typed, known)}')


def read_table(words: Words, state: State, who: str, where: tuple[str, str, str]) -> Ruled:
    """`where` is the section, the name in it, and the key that has just been read."""
    profile, (section, _, table) = state.profile(who), where
    inner = tables_of(profile, section)[table]
    if words.peek(1) is None and words.keyword(USUAL):
        return {table: None}, None
    rows = rows_now(profile, *where)
    row = _row(words, state, who, table, inner, rows) if inner.has_rows else ""
    if row and words.keyword("none"):
        return {}, InnerRuling(table, row)
    values = _values(words, inner)
    if not values:
        known = list(settable(inner.kind))
        if words.at("word"):
            raise unknown_key(words, f"`{table}`", known)
        words.missing(listed(f"`{name}`" for name in (*known, "none" if row else USUAL)))
    if table == "situations" and row not in rows and not values.keys() & {"bonus", "per_level"}:
        raise Refusal(f'A new situation needs its bonus, as in `"{row}" +2`.')
    if inner.named_by in values and not key(values[inner.named_by] or ""):
        raise Refusal(f"`{inner.named_by}` needs a letter or a digit.")
    return {}, InnerRuling(table, row, *parted(values))


def _values(words: Words, inner: Inner) -> dict[str, Any]:
    keys, values = settable(inner.kind), dict[str, Any]()
    expect(words, keys)
    if inner.has_rows and words.at_number():
        values[first_number(inner.kind)] = value_of(words, first_number(inner.kind), inner.kind)
    elif set(keys.values()) == {"text"} and (name := words.keyword(*keys)):
        # A book's own words may be any words, so they are the rest of the line.
        usual = words.peek(1) is None and words.keyword(USUAL)
        return {name: None if usual else words.phrase() or words.missing("the words for it")}
    return values | keyed(words, inner.kind, but=values)


def _row(
    words: Words, state: State, who: str, table: str, inner: Inner, rows: Mapping[str, object]
) -> str:
    keys = settable(inner.kind)
    expect(words, ["none", *keys])
    if table == "prerequisites":
        return _skill(words, state, who, rows)
    offer_keys(words, rows, words.keywords)
    if table not in _NAMES:
        return _location(words, state.profile(who), table, rows)
    words.offer(Names(Name(name, name, typed=f'"{name}"') for name in rows if '"' not in name))
    if words.at("quoted"):
        name = tidy(words.take().text)
    elif spelled(rows, _name(words.fork())):
        name = _name(words)
    else:
        # "when talking to nobles" holds two keys, so only those with a number end a new name.
        expect(words, ["none", *(name for name, shape in keys.items() if shape == "one")])
        name = _name(words)
    if not key(name):
        words.missing(_NAMES[table])
    if len(name) > limits.NAME_LENGTH and not spelled(rows, name):
        raise Refusal(f"Say {_NAMES[table]} in at most {limits.NAME_LENGTH} characters.")
    return spelled(rows, name) or name


def _name(words: Words) -> str:
    """Up to a key, or to a number that no more of the name follows."""
    found: list[str] = []
    while words.at_name():
        after = words.peek(1)
        if found and words.at_number() and (after is None or words.is_keyword(after)):
            break
        found.append(words.take().text)
    return tidy(" ".join(found))


def _skill(words: Words, state: State, who: str, rows: Mapping[str, object]) -> str:
    named = phrases.trait(words, state, who)
    if (skill := state.profile(who).skill(named)) is None:
        raise Refusal(f"A prerequisite is a skill, and {named} is not one.")
    return spelled(rows, skill.name) or skill.name


def _location(words: Words, who: Profile, table: str, rows: Mapping[str, object]) -> str:
    """A body may gain a location of any name. Armour covers one that there is."""
    if words.at("place"):
        words.take()
    elif table == "dr" and words.at_number():
        return "all"
    places = dict.fromkeys(rows if table == "body" else ("all", *rows, *who.body.places))
    words.offer(Names(Name(name, name) for name in places))
    name = " ".join(words_of(_name(words))) or words.missing("a location, such as @tail")
    return spelled(places, name) or name
