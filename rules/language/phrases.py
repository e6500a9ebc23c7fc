"""The phrases that verbs share: a character, a trait, modifiers, dice and a hit location."""

import re
from collections.abc import Collection

from msgspec import Struct

from rules import limits
from rules.book.rulebook import Recent
from rules.errors import Refusal
from rules.fights.attack import RANDOM
from rules.fights.defence import Guard
from rules.language.matching import Name, Names
from rules.language.words import Words
from rules.log.event import Modifier
from rules.log.state import State
from rules.names import family_of, key, words_of
from rules.play.answers import Given
from rules.rolls.rolls import DEFENCES, MAGIC_SENSE, SENSES, Attempt
from rules.tables import PARTS, size_modifier

ROLL_WORDS = ("on", "secret", "nohash")
GUARD_WORDS = (*DEFENCES, "nodef", "retreat", "feverish")
_SPELLINGS = {"all-out": "allout", "aoa": "allout", "one-hand": "onehand"}
_YARDS = re.compile(r"(\d{1,6})(y|yd|yds|yards?)?", re.ASCII | re.IGNORECASE)
_YARD_WORDS = ("y", "yd", "yds", "yard", "yards")
_TIERS = Recent[Names](64)
PLACES = Names(Name(part, part) for part in (*PARTS, RANDOM))
_EXTRA_TRAITS = Names(
    (Name(name, name.title()) for name in (*DEFENCES, *SENSES, MAGIC_SENSE)), exact=True
)


def characters(state: State) -> Names:
    every = state.characters.values()
    ranked = sorted(every, key=lambda c: (c.presence != "in", not c.pc))
    return Names(Name(c.id, c.name, (c.id,), typed_name(c.id)) for c in ranked)


def typed_name(who: str) -> str:
    """The words that name someone on a command line, and no one else."""
    return who if re.fullmatch(r"[\w-]+", who) else f'"{key(who)}"'


def person(words: Words, state: State, also: Collection[str] = ()) -> str:
    if not state.characters:
        raise Refusal("There are no characters yet. Put a sheet in characters/, or import one.")
    what = "a command or a character" if also else "a character"
    return words.name(what, characters(state), also=also).value


def people(words: Words, state: State) -> list[str]:
    """Any number of characters, up to the end of the line."""
    found = []
    while not words.done:
        found.append(person(words, state))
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


def trait_among(words: Words, state: State, what: str, *tiers: Names) -> str:
    start = words.place
    unlisted = _unlisted(words, state)
    end, words.place = words.place, start
    found = words.maybe(*tiers)
    if unlisted and (found is None or words.place < end):
        words.place = end
        return unlisted
    return (found or words.name(what, *tiers)).value


def _unlisted(words: Words, state: State) -> str:
    """Brackets after a skill's whole name give it any specialty: `area knowledge (docks)`."""
    text = ""
    while words.at("word", "quoted") and len(text) < limits.NAME_LENGTH and not text.endswith(")"):
        text = f"{text} {words.take().text}".strip()
    family, specialty = family_of(text)
    skill = state.book.catalogue.find(family) if text.endswith(")") and key(specialty) else None
    return f"{skill.name} ({specialty[:1].upper()}{specialty[1:]})" if skill else ""


def dice(words: Words) -> Given:
    text = words.take().text[1:].lower()
    if text == "?":
        return Given()
    if text in ("skip", "pass", "fail"):
        return Given(ruling=text)  # type: ignore[arg-type]
    if re.fullmatch(r"!\d{1,5}", text, re.ASCII):
        return Given(int(text[1:]), ruling="value")
    if not re.fullmatch(r"\d{1,7}(,\d{1,4})*", text, re.ASCII):
        raise Refusal(f'"={text[:20]}" is not dice. Give a sum (=11), the faces (=3,4,4) or =?.')
    faces = tuple(map(int, text.split(",")))
    return Given(sum(faces), faces if len(faces) > 1 else ())


class Tail(Struct):
    """All that may follow the names in a command, in any order."""

    modifiers: list[Modifier] = []
    dice: list[Given] = []
    flags: set[str] = set()
    numbers: dict[str, int] = {}
    base: str = ""
    part: str = "torso"
    defence: str = ""
    defence_modifiers: list[Modifier] = []

    @property
    def guard(self) -> Guard:
        flags, modifiers = self.flags, tuple(self.defence_modifiers)
        return Guard(self.defence, "retreat" in flags, "feverish" in flags, modifiers)

    def attempt(self, who: str, trait: str) -> Attempt:
        secret, nohash = "secret" in self.flags, "nohash" in self.flags
        return Attempt(who, trait, tuple(self.modifiers), self.base, secret, nohash, (*self.dice,))

    def at_most(self, places: int, what: str) -> list[Given]:
        if len(self.dice) > places:
            raise Refusal(f"{what}, but the line gives {len(self.dice)}.")
        return self.dice


def expect(words: Words, flags: Collection[str], stop: Collection[str] = ()) -> None:
    """Declare a command's keywords before its names are read."""
    words.keywords = {*flags, *stop, *(s for s, flag in _SPELLINGS.items() if flag in flags)}


def tail(
    words: Words,
    state: State,
    who: str,
    flags: Collection[str],
    numbers: Collection[str] = (),
    located: bool = False,
    into: Tail | None = None,
) -> Tail:
    """Read until a word that is none of these. `numbers` are keywords only before a number."""
    found = into or Tail()
    spellings = [s for s, flag in _SPELLINGS.items() if flag in flags]
    while True:
        token = words.peek()
        if words.at("modifier"):
            after_defence = found.defence in DEFENCES
            typed = modifier(words, numbers)
            (found.defence_modifiers if after_defence else found.modifiers).append(typed)
        elif words.at("dice"):
            found.dice.append(dice(words))
        elif words.at("place") and located:
            words.take()
            found.part = words.name("a hit location", PLACES).value
        elif "range" in numbers and (yards := _yards(words)) is not None:
            found.numbers["range"] = yards
        elif token and token.text.lower() == "size" and "size" in numbers and _sized(words, found):
            continue
        elif token and words.at_number(1) and (word := words.keyword(*numbers)):
            least = -limits.NUMBER if word == "size" else 0
            found.numbers[word] = words.number(f"a number after `{word}`", least)
        elif word := words.keyword(*flags) or words.keyword(*spellings):
            _flag(words, state, who, found, _SPELLINGS.get(word, word))
        else:
            return found


def modifier(words: Words, numbers: Collection[str] = ()) -> Modifier:
    """`-4 range` is a label, where `range 20` and `20yd` are not."""
    value, label = words.number("a modifier", -limits.NUMBER), []
    while words.at_name():
        token, after = words.tokens[words.place], words.peek(1)
        counted = after is not None and after.kind == "word" and after.text[0].isdigit()
        word = token.text.lower() if token.kind == "word" else ""
        if word == "force" or (word in numbers and counted):
            break
        if "range" in numbers and _yards(words, take=False) is not None:
            break
        label.append(words.take().text)
    return Modifier(value, " ".join(" ".join(label).split()).rstrip(",; "), typed=True)


def _yards(words: Words, take: bool = True) -> int | None:
    token, after = words.peek(), words.peek(1)
    found = _YARDS.fullmatch(token.text) if token and token.kind == "word" else None
    if not found or not (found[2] or (after and after.text.lower() in _YARD_WORDS)):
        return None
    words.place += take * (1 if found[2] else 2)
    return int(found[1])


def _sized(words: Words, found: Tail) -> bool:
    """`size 5yd` gives a target's longest side, in place of its Size Modifier."""
    words.place += 1
    if (yards := _yards(words)) is None:
        words.place -= 1
        return False
    found.numbers["size"] = size_modifier(yards)
    return True


def _flag(words: Words, state: State, who: str, found: Tail, word: str) -> None:
    if word == "on":
        if (
            words.peek()
            and not words.knows(attributes(state, who))
            and words.knows(characters(state))
        ):
            raise Refusal("`on` takes an attribute. Name someone only if they resist, after `vs`.")
        found.base = words.name("an attribute", attributes(state, who)).value
    elif word in (*DEFENCES, "nodef"):
        if found.defence not in ("", word):
            raise Refusal(f"Choose one defence, not both {found.defence} and {word}.")
        found.defence = word
    else:
        found.flags.add(word)


def subject(words: Words, state: State, *who: str) -> str:
    """What a roll is against: a trait, or a bare number."""
    if words.at("word") and re.fullmatch(r"\d+(?:[-+−–]\d+)*", words.tokens[words.place].text):
        words.part_number()
        return str(words.number("a target number", 0, 999))
    return trait(words, state, *who)


def attempt(words: Words, state: State, who: str) -> Attempt:
    """The words of a roll that follow its character."""
    if not words.at("word", "quoted") and words.place > 1:
        # In `sam st`, the name Sam Stone has taken the word that was meant for ST.
        last = words.tokens[words.place - 1].text
        named = words_of(state.name(who))
        borrowed = key(last) not in (*named, key(who)) and not named[0].startswith(key(last))
        words.place -= bool(borrowed and state.profile(who).attribute(last))
    what = subject(words, state, who)
    return tail(words, state, who, ROLL_WORDS).attempt(who, what)
