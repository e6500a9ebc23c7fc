"""Verbs by which the GM changes things outright."""

import re
from typing import get_args

from rules import limits
from rules.dice import read_damage
from rules.errors import Refusal
from rules.health import pools
from rules.language import phrases
from rules.language.matching import Name, Names
from rules.language.verbs import spoken, verb
from rules.language.words import Words
from rules.log import event as e
from rules.log.state import DEAD, MENTALLY_STUNNED, MORTAL, STUNNED, UNCONSCIOUS, Lasting
from rules.names import key, listed, tidy
from rules.play.play import Play
from rules.rolls.verbs import notation
from rules.rulings import rulings
from rules.tables import PARTS, POSTURES

_CONDITIONS = (STUNNED, MENTALLY_STUNNED, UNCONSCIOUS, MORTAL, DEAD, "disarmed")
_DERIVED = ("reeling", "tired", "exhausted", "shock")
_POSTURES = Names(Name(p, p, ("prone",) if p == "lying" else ()) for p in POSTURES)


@verb("Rulings", "hp|fp|qp WHO ±N [REASON]", "Change a pool outright, with no rolls.", text=True)
def pool(words: Words, play: Play) -> None:
    who, name = phrases.person(words, play.state), spoken(words).upper()
    if name not in play.profile(who).pools:
        raise Refusal(f"{play.name(who)} has no {name}, only {listed(play.profile(who).pools)}.")
    pools.change(play, who, name, words.change("the change"), _reason(words))


def _reason(words: Words) -> str:
    if words.at("modifier", "dice") or words.at_number():
        words.end()
    return words.phrase()


@verb("Rulings", "pool WHO NAME ±N [REASON]", "Change a pool of the sheet's own.", text=True)
def own_pool(words: Words, play: Play) -> None:
    who = phrases.person(words, play.state)
    name = words.name("a pool", Names(Name(n, n) for n in play.profile(who).pools)).value
    pools.change(play, who, name, words.change("the change"), _reason(words))


@verb("Rulings", "posture WHO POSTURE", f"One of {listed(POSTURES)}.")
def posture(words: Words, play: Play) -> None:
    who = phrases.person(words, play.state)
    chosen = words.name("a posture", _POSTURES).value
    words.end()
    rulings.set_posture(play, who, next(name for name in POSTURES if name == chosen))


@verb(
    "Rulings",
    "condition WHO CONDITION",
    f"Mark someone {listed(_CONDITIONS)}, or with any word of your own.",
    text=True,
)
def condition(words: Words, play: Play) -> None:
    who = phrases.person(words, play.state)
    start = words.place
    known = words.maybe(Names(Name(c, c) for c in _CONDITIONS), _POSTURES)
    # Only a name's start stands for it: `wounded` is the GM's own word, not mortally wounded.
    spellings = (known.shown, *known.aliases) if known and words.done else ()
    if not any(key(name).startswith(key(words.tokens[start].text)) for name in spellings):
        words.place, known = start, None
    name = known.value if known else tidy(words.phrase()) or words.missing("a condition")
    held = [key(row.name) for row in play.book.settings.thresholds]
    if key(name) in (*_DERIVED, *held):
        raise Refusal(f"{name} follows from pools and holds; change those instead.")
    if not key(name) or len(name) > limits.NAME_LENGTH:
        raise Refusal(f"A condition needs a name, of at most {limits.NAME_LENGTH} characters.")
    if key(name) in map(key, play[who].conditions):
        raise Refusal(f"{play.name(who)} is {name} already.")
    if name in POSTURES:
        rulings.set_posture(play, who, name)
    else:
        pools.condition(play, who, name)


def _bearer(words: Words, play: Play) -> str:
    """A character, or the scene, which is the empty id."""
    if words.keyword("scene") or words.at("modifier"):
        return ""
    return phrases.person(words, play.state)


@verb(
    "Rulings",
    "mod [WHO|scene] ±N LABEL [on actions|attacks|defences|checks|all]",
    "A modifier that lasts until it is cleared. It enters rolls made by choice, unless `on` "
    "says otherwise. The same label typed on a roll replaces it.",
)
def mod(words: Words, play: Play) -> None:
    phrases.expect(words, ["on"])
    who = _bearer(words, play)
    value = words.change("the modifier")
    label = words.label() or words.missing("a label, such as dark")
    scopes: tuple[e.Scope, ...] = get_args(e.Scope)
    chosen = "actions"
    if words.keyword("on"):
        spellings = Names(Name(s, s, (s.replace("ces", "ses"),)) for s in scopes)
        chosen = words.name("a kind of roll", spellings).value
    words.end()
    if not key(label):
        raise Refusal("A label needs a letter or a digit.")
    play.log(e.ModifierSet(label, value, who, next(s for s in scopes if s == chosen)))


@verb(
    "Rulings",
    "clear WHO|scene [LABEL|CONDITION|shock|all]",
    "End a lasting modifier, a condition or shock. With no name, all the lasting modifiers.",
)
def clear(words: Words, play: Play) -> None:
    state, start = play.state, words.place
    on_scene = Names(Name(f"={row.label}", row.label) for row in state.scene)
    who = ""
    if not words.keyword("scene"):
        found = words.name("a character or a label", phrases.characters(state), on_scene).value
        who = found if found in state.characters else ""
        words.place = words.place if who else start
    lasting: tuple[Lasting, ...] = play[who].modifiers if who else state.scene
    endings: dict[str, e.Event] = {row.label: e.ModifierSet(row.label, 0, who) for row in lasting}
    chosen = list(endings)
    if who:
        endings |= {c: e.ConditionChanged(who, c, on=False) for c in play[who].conditions}
        endings |= {"shock": e.ShockPassed(who)} if play[who].shock else {}
        if (down := play[who].posture) != "standing":
            endings[down] = e.PostureChanged(who, "standing")
    names = Names(Name(name, name) for name in endings)
    if words.keyword("all"):
        chosen = list(endings)
    elif endings and not words.done:
        chosen = [words.name("something to clear", names).value]
    if not chosen:
        more = f" Name one of {listed(endings)}, or `all`." if endings else ""
        raise Refusal(f"{play.name(who) or 'The scene'} has no modifier to clear.{more}")
    words.end()
    for name in chosen:
        play.log(endings[name])


@verb(
    "Rulings",
    "set WHO KEY VALUE [points]",
    "Change an attribute, a skill's level (or its `points`), `dr [@LOCATION]`, `encumbrance`, "
    "or `trait NAME` at no cost. A trait's value is its level or points, or `none`. "
    "`weapon NAME [skill SKILL] [damage DAMAGE]` gives or changes a weapon; `none` takes it.",
)
def set_outright(words: Words, play: Play) -> None:
    state = play.state
    phrases.expect(words, ["points", "none"])
    who = phrases.person(words, state)
    master = (after := words.peek(1)) is not None and key(after.text) == "master"
    word = words.keyword("dr", "encumbrance", "trait", *["weapon"] * (not master))
    if word == "weapon":
        _set_weapon(words, play, who)
    elif word == "dr":
        part = ""
        if words.at("place"):
            words.take()
            part = words.name("a hit location", Names(Name(name, name) for name in PARTS)).value
        dr = words.number("the DR")
        words.end()
        rulings.set_dr(play, who, part, dr)
    elif word == "encumbrance":
        level = words.number("the level", 0, 4)
        words.end()
        rulings.set_encumbrance(play, who, level)
    elif word == "trait":
        _set_trait(words, play, who, trait_name(words, play))
    else:
        own = Names(Name(f"trait:{name}", name) for name in play.profile(who).sheet.traits)
        known = Names(Name(f"trait:{name}", name) for name in play.book.traits.names)
        attributes, _, skills, catalogue = phrases.trait_tiers(state, who)
        tiers = attributes, skills, own, catalogue, known
        what = phrases.trait_among(words, state, "something to set", *tiers)
        if what.startswith("trait:"):
            _set_trait(words, play, who, what.removeprefix("trait:"))
            return
        if words.at("modifier"):
            raise Refusal("`set` takes the new value itself, with no sign.")
        value, in_points = words.points("the new value"), bool(words.keyword("points"))
        words.end()
        if what in play.profile(who).attributes:
            rulings.set_attribute(play, who, what, value)
        else:
            rulings.set_skill(play, who, what, value, in_points)


def _set_weapon(words: Words, play: Play, who: str) -> None:
    phrases.expect(words, ["skill", "damage", "none"])
    name, skill, damage = words.label() or words.missing("the weapon's name"), "", ""
    if not key(name) or len(name) > limits.NAME_LENGTH:
        raise Refusal(f"A weapon needs a name, of at most {limits.NAME_LENGTH} characters.")
    if words.keyword("none"):
        words.end()
        rulings.remove_weapon(play, who, name)
        return
    while word := words.keyword("skill", "damage"):
        if word == "damage":
            damage = str(read_damage(notation(words)))
        elif found := play.profile(who).skill(named := phrases.trait(words, play.state, who)):
            skill = found.name
        else:
            raise Refusal(f"A weapon is used with a skill, and {named} is not one.")
    if not (skill or damage):
        words.missing("`damage`, `skill` or `none`")
    words.end()
    rulings.set_weapon(play, who, name, skill, damage)


def trait_name(words: Words, play: Play) -> str:
    """A trait's name as typed, up to the number after it. Any name will do."""
    start = words.place
    words.maybe(Names((Name(name, name) for name in play.book.traits.names), exact=True))
    words.place, found = start, []
    while words.at_name() and not (words.at_number() and not words.at_number(1)):
        found.append(words.take().text)
    name = tidy(" ".join(found))
    if not re.search(r"[^\W\d_]", name) or len(name) > limits.NAME_LENGTH:
        words.missing("the trait's name")
    return name


def _set_trait(words: Words, play: Play, who: str, name: str) -> None:
    value = None if words.keyword("none") else words.points("a level, points or `none`")
    in_points = bool(words.keyword("points"))
    words.end()
    rulings.set_trait(play, who, name, value, in_points)
