"""The phrases that verbs share: characters and traits."""

import re
from collections.abc import Callable, Collection, Sequence

from rules import limits
from rules.book.rulebook import Recent
from rules.errors import Refusal
from rules.language.matching import Name, Names
from rules.language.words import Words
from rules.log.state import Character, State
from rules.names import family_of, key, listed, tidy, words_of
from rules.play.abilities import MAGIC_SENSE, SENSES
from rules.play.defences import DEFENCES

_TIERS = Recent[Names](64)
# Fewer letters than this are too few to give someone a skill that they lack.
_SHORTEST_NEW = 4
_EXTRA_TRAITS = Names(
    (Name(name, name.title()) for name in (*DEFENCES, *SENSES, MAGIC_SENSE)), exact=True
)


def characters(state: State) -> Names:
    every = state.characters.values()
    ranked = sorted(every, key=lambda c: (c.presence != "in", not c.pc))
    # `wight` is the sheet Mill Wight, which `person` then reads as Mill Wight 1.
    sheets = {key(c.name): c.id for c in every if c.presence == "off"}

    def sheet_of(who: Character) -> str:
        return sheets.get(key(who.name).rpartition("-")[0], "") if who.origin == "spawned" else ""

    return Names(Name(c.id, c.name, (c.id,), typed_name(c.id), sheet_of(c)) for c in ranked)


def typed_name(who: str) -> str:
    """The words that name someone on a command line, and no one else."""
    return who if re.fullmatch(r"[\w-]+", who) else f'"{key(who)}"'


def anyone(words: Words, state: State, also: Collection[str] = ()) -> str:
    """A character, who may be a sheet that others were spawned from."""
    if not state.characters:
        raise Refusal("There are no characters yet. Put a sheet in characters/, or import one.")
    what = "a command or a character" if also else "a character"
    return words.name(what, characters(state), also=also).value


def person(words: Words, state: State, also: Collection[str] = ()) -> str:
    """As `anyone`, but `ogre` is Ogre 1 while he is in play and his sheet is not."""
    who = anyone(words, state, also)
    outright = words.tokens[words.place - 1].kind == "quoted" or words.apart is not None
    if state.characters[who].presence != "off" or outright or not words.current:
        return who
    copies = [one for one in state.copies(who) if one.presence == "in"]
    if len(copies) > 1:
        names = listed(one.name for one in copies)
        raise Refusal(f'Which {state.name(who)}: {names}? For the sheet itself, write "{who}".')
    return copies[0].id if copies else who


def party(state: State) -> list[str]:
    if not state.party:
        raise Refusal("There is no one in the party.")
    return [pc.id for pc in state.party]


def _another(words: Words, state: State, before_words: bool) -> bool:
    """Whether another name follows. Where other words follow the names, it must be spelled out."""
    if not words.current or not words.at_name() or words.at_number():
        return False
    found = words.matches(characters(state))
    if not found or not before_words:
        return bool(found)
    typed, name = words.tokens[words.place].text, found[0].name
    spelled = key(typed) in (key(name.value), *words_of(name.shown))
    following = words.peek(found[0].run)
    return spelled and following is not None and following.kind in ("word", "quoted")


def _among(words: Words, state: State, people: Collection[str]) -> bool:
    return all(match.name.value in people for match in words.matches(characters(state)))


def group(words: Words, state: State, before_words: bool = False) -> list[str]:
    """`party`, or one name or several. `before_words` says that words follow, and not a number."""
    found = party(state) if words.keyword("party") else [person(words, state)]
    while True:
        start = words.place
        joined = words.current and words.peek(1) and words.keyword("and", ",")
        # In `fright party mara=9`, the second name is for the dice.
        if not _another(words, state, before_words and not joined) or _among(words, state, found):
            words.place = start
            return list(dict.fromkeys(found))
        found.append(person(words, state))


def people(words: Words, state: State, read: Callable[[Words, State], str] = person) -> list[str]:
    """Any number of characters, up to the end of the line."""
    found = []
    while not words.done:
        found += party(state) if words.keyword("party") else [read(words, state)]
        words.keyword("and", ",")
    words.maybe(characters(state))
    return list(dict.fromkeys(found))


def attributes(state: State, who: str) -> Names:
    profile = state.profile(who)
    rows = profile.attributes.items()
    return _TIERS.get(
        (profile, "attributes"),
        lambda: Names((Name(name, name, row.aliases) for name, row in rows), exact=True),
    )


def trait_tiers(state: State, *who: str) -> list[Names]:
    """Attributes by exact name, then the characters' own skills, then the catalogue."""
    profiles, book = [state.profile(one) for one in who], state.book

    def own() -> Names:
        skills = {skill.id: skill for profile in profiles for skill in profile.skills.values()}
        return Names(
            Name(s.id, f"{s.name} (spell)" if s.spell and key(s.name) in skills else s.name)
            for s in skills.values()
        )

    def listed() -> Names:
        return Names(Name(skill, name) for skill, name in book.catalogue.names.items())

    tiers = [attributes(state, who[0]), _EXTRA_TRAITS, _TIERS.get(tuple(profiles), own)]
    return [*tiers, _TIERS.get((book,), listed)]


def trait(words: Words, state: State, *who: str) -> str:
    """An attribute's name, a skill's id, or the name of a specialty that is listed nowhere."""
    return trait_among(words, state, "a skill or attribute", *trait_tiers(state, *who))


def trait_to_gain(words: Words, state: State, *who: str, also: Sequence[Names] = ()) -> str:
    """As `trait`, for a command that may give them a skill. A short word never does."""
    start, tiers = words.place, trait_tiers(state, *who)
    if also:
        found = trait_among(
            words, state, "something to set", tiers[0], tiers[2], also[0], tiers[3], *also[1:]
        )
    else:
        found = trait(words, state, *who)
    typed = [part for token in words.tokens[start : words.place] for part in words_of(token.text)]
    profile = state.profile(who[0])
    skill = None if found in profile.attributes else profile.skill(found)
    if skill and skill.id not in profile.skills and words.current and len(typed) == 1:
        known = any(skill.id in state.characters[one].account.names for one in who)
        if len(typed[0]) < _SHORTEST_NEW and typed[0] not in words_of(skill.name) and not known:
            raise Refusal(
                f'"{typed[0]}" is too short to name a skill that {profile.name} lacks. '
                f"If you mean {skill.name}, spell it out."
            )
    return found


def trait_among(words: Words, state: State, what: str, *tiers: Names) -> str:
    start = words.place
    specialty = unlisted(words, state)
    end, words.place = words.place, start
    found = words.maybe(*tiers)
    if specialty and (found is None or words.place < end):
        words.place = end
        return specialty
    return (found or words.name(what, *tiers)).value


def unlisted(words: Words, state: State) -> str:
    """Brackets after a skill's whole name give it any specialty: `area knowledge (docks)`."""
    text = ""
    while words.at("word", "quoted") and len(text) < limits.NAME_LENGTH and not text.endswith(")"):
        text = f"{text} {words.take().text}".strip()
    family, specialty = family_of(text)
    skill = state.book.catalogue.find(family) if text.endswith(")") and key(specialty) else None
    return f"{skill.name} ({specialty[:1].upper()}{specialty[1:]})" if skill else ""


def subject(words: Words, state: State, *who: str) -> str:
    """What a roll is against: a trait, or a bare number."""
    if words.peek() in words.settled:
        return words.settled[words.take()]
    if words.at("word") and re.fullmatch(r"\d+(?:[-+−–]\d+)*", words.tokens[words.place].text):
        words.part_number()
        return str(words.number("a target number", 0, 999))
    return trait(words, state, *who)


def trait_name(words: Words, state: State) -> str:
    """A trait's name as typed, up to the number after it. Any name will do."""
    start = words.place
    words.maybe(Names((Name(name, name) for name in state.book.traits.names), exact=True))
    words.place, found = start, []
    while words.at_name() and not (words.at_number() and not words.at_number(1)):
        found.append(words.take().text)
    name = tidy(" ".join(found))
    if not re.search(r"[^\W\d_]", name) or len(name) > limits.NAME_LENGTH:
        words.missing("the trait's name")
    return name
