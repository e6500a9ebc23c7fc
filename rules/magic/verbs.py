"""Verbs for spells and psi."""

from collections.abc import Collection
from typing import Any

from rules.book.catalogue import Skill
from rules.character.profile import Profile
from rules.character.spellbook import LASTING, is_missile, resistance_of
from rules.errors import Refusal
from rules.fights.spells import Blocking
from rules.language import phrases
from rules.language.amounts import duration
from rules.language.lasting import lasting
from rules.language.matching import Name, Names
from rules.language.tail import ROLL_WORDS, Tail, distance, expect, read_tail
from rules.language.verbs import verb
from rules.language.words import Words
from rules.limits import NUMBER
from rules.magic import blocking, upkeep
from rules.magic.casting import Cast, Psi
from rules.magic.order import Terms
from rules.magic.outcome import DURATION
from rules.magic.upkeep import Maintain
from rules.play.command import Command
from rules.play.play import Play
from rules.play.spells import spells_on
from rules.rolls.reading import ONE_SET, attempt_of
from rules.rolls.rolls import Attempt

_TOPIC = "Magic and the mind"
_FLAGS = (*ROLL_WORDS, "lowmana")
_NUMBERS = ("cost", "range", "running", "concentrating")
# Format 1 lacked these, so after a modifier they are part of its label.
_LATER = ("at", "from", "radius", "takes", "for", LASTING, "unseen")

Blocking.cast = blocking.cast


def _pool(words: Words, play: Play, who: str) -> str:
    profile = play.profile(who)
    pools = Names(Name(n, n, profile.attributes[n].aliases) for n in profile.pools)
    return words.name("one of their pools", pools).value


def _option(words: Words, play: Play, who: str, word: str) -> dict[str, Any]:
    match word:
        case "at":
            return {"at": tuple(phrases.group(words, play.state))}
        case "from":
            return {"pool": _pool(words, play, who)}
        case "radius":
            return {"radius": min(NUMBER, distance(words) or words.number("the radius", 1))}
        case "takes":
            return {"takes": duration(words, bare=1)}
        case "for":
            return {"lasts": duration(words)}
    return {word: True}


def _read_on(words: Words, play: Play, who: str, tail: Tail, options: dict[str, Any]) -> None:
    usual = words.keywords
    while True:
        read_tail(words, play.state, who, _FLAGS, _NUMBERS, into=tail, steps=[DURATION])
        if not (word := words.current and words.keyword(*_LATER)):
            return
        words.keywords = {*usual, *_LATER, *_NUMBERS, DURATION}
        found, words.keywords = _option(words, play, who, word), usual
        if found.keys() & options.keys():
            raise Refusal(f"The line gives `{word}` twice. Keep one.")
        options |= found


@verb(
    _TOPIC,
    "cast WHO SPELL [at WHO…|vs WHO] [cost N] [from POOL] [radius N] [range N] [OPTION]… …",
    "Cast and pay; `WHO SPELL` does the same. `at` is a willing subject. With `vs`, the subject "
    "resists; dice are the caster's, then theirs. A missile is then thrown with `attack`. Options: "
    "for DURATION, lasting, takes DURATION, unseen, running N, concentrating N, lowmana.",
)
def cast(words: Words, play: Play) -> Command:
    expect(words, _FLAGS, stop=["vs"])
    lasts = lasting(words)
    who = phrases.person(words, play.state)
    profile, usual = play.profile(who), words.keywords
    spells = {skill.id: skill for skill in profile.skills.values() if skill.spell}
    if not spells:
        mundane = " is on the mundane path and" if profile.path == "mundane" else ""
        raise Refusal(f"{play.name(who)}{mundane} has no spells.")
    words.keywords = {*usual, "at"} if words.current else usual
    names = Names(Name(s.id, s.name) for s in spells.values())
    spell, words.keywords = words.name("one of their spells", names).value, usual
    tail, subject = Tail(), None
    options: dict[str, Any] = {"lasts": lasts} if lasts else {}
    # `fireball 3` says how much goes into it.
    if words.current and words.at("word") and words.at_number() and _varies(profile, spells[spell]):
        tail.numbers["cost"] = words.number("the energy")
    _read_on(words, play, who, tail, options)
    if words.keyword("vs"):
        words.keywords = {*usual, "will"}
        foe = phrases.person(words, play.state)
        _read_on(words, play, who, tail, options)
        resists = play.profile(foe).attribute(resistance_of(profile.line(spells[spell]))[0])
        subject = _resisting(words, play, tail, foe, resists or "WILL")
    _finish(words, play, tail, subject)
    _note_labels(words, tail, ("at", "from", "radius", "takes"))
    if options.get("lasts") and LASTING in options:
        raise Refusal("A spell lasts `for` so long or is `lasting`, not both.")
    numbers, willing = tail.numbers, options.pop("at", ())
    return Cast(
        attempt_of(tail, who, spell),
        subject,
        numbers.get("cost"),
        numbers.get("range", 0),
        numbers.get("running"),
        numbers.get("concentrating", 0),
        "lowmana" in tail.flags,
        willing,
        Terms(**options),
    )


def _varies(who: Profile, spell: Skill) -> bool:
    """Whether its caster chooses the energy."""
    line = who.line(spell)
    return line.most is not None or is_missile(line)


def _note_labels(words: Words, tail: Tail, options: Collection[str]) -> None:
    labels = (word for modifier in tail.modifiers for word in modifier.label.lower().split()[:-1])
    if words.current and (word := next((w for w in labels if w in options), None)):
        words.remarks.append(f"`{word}` is read as a label; it counts before the modifiers")


def _resisting(words: Words, play: Play, tail: Tail, who: str, attribute: str) -> Attempt:
    """What follows `vs WHO` is still the attacker's, unless it follows the word `will`."""
    own = read_tail(words, play.state, who, ROLL_WORDS) if words.keyword("will") else Tail()
    tail.dice += own.dice
    return attempt_of(own, who, attribute)


def _finish(words: Words, play: Play, tail: Tail, subject: Attempt | None) -> None:
    words.end()
    what = "This takes dice for the attempt and the resistance" if subject else ONE_SET
    play.supply(tail.at_most(2 if subject else 1, what))
    for step, given in tail.named.items():
        play.supply_for(step, given)


@verb(
    _TOPIC,
    "maintain WHO SPELL [at WHO] [cost N] [from POOL]",
    "Pay to keep a spell up for one more duration, with no roll. `clear WHO SPELL` ends one early.",
    since=2,
)
def maintain(words: Words, play: Play) -> Command:
    expect(words, ("at", "on", "cost", "from"))
    who = phrases.person(words, play.state)
    if not (own := spells_on(play.state, who)):
        raise Refusal(f"{play.name(who)} has no spell on. One that has run out must be cast again.")
    name = words.name("a spell that they have on", upkeep.names_of(own)).value
    spell = upkeep.which(words, play, who, [one for one in own if one.effect.name == name])
    cost, pool = None, ""
    while word := words.keyword("cost", "from"):
        if word == "cost":
            cost = words.number("the cost")
        else:
            pool = _pool(words, play, who)
    words.end()
    return Maintain(who, name, spell.bearers[0], cost, pool)


@verb(
    _TOPIC,
    "psi WHO TRAIT … vs WHO [will ±N]",
    "A psi skill, IN or PER against WILL, under the Rule of 16.",
)
def psi(words: Words, play: Play) -> Command:
    expect(words, ROLL_WORDS, stop=["vs"])
    who = phrases.person(words, play.state)
    what = phrases.trait(words, play.state, who)
    tail = read_tail(words, play.state, who, ROLL_WORDS)
    if not words.keyword("vs"):
        words.end()
        words.missing("`vs` and the subject")
    words.keywords = {*words.keywords, "will"}
    foe = phrases.person(words, play.state)
    read_tail(words, play.state, foe, ROLL_WORDS, into=tail)
    subject = _resisting(words, play, tail, foe, "WILL")
    _finish(words, play, tail, subject)
    return Psi(attempt_of(tail, who, what), subject)
