"""What the names in a bracket mean for one character, and which of several is their best."""

import re
from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct

from rules.character.weapons import Arm, arms
from rules.errors import Refusal
from rules.language import phrases
from rules.language.brackets import Choice
from rules.language.matching import Name, Names
from rules.language.words import Words
from rules.log.state import State
from rules.names import key, words_of
from rules.play import defences
from rules.play.abilities import ability_for
from rules.play.defences import DEFENCES
from rules.play.effects import ready
from rules.sheet.effect import Modifier
from rules.success import chance

_DEFENCES = {"p": "parry", "parry": "parry", "b": "block", "block": "block"}


class Chosen(Struct, frozen=True):
    """`said` is the rest of the bracket's words."""

    trait: str
    name: str
    modifiers: tuple[Modifier, ...]
    base: str
    target: int
    chance: Fraction
    said: str = ""


def _said(choice: Choice, rest: str) -> str:
    rest = rest.strip(" :,")
    if rest and choice.touching:
        raise Refusal(f'"{rest}" stands between the name and its modifier. Put it after them.')
    if rest.startswith("(") or rest[:1].isdigit():
        raise Refusal(f'"{rest}" is not understood after that name.')
    return rest


def _leading(choice: Choice, names: Sequence[Names]) -> tuple[Name, str] | None:
    """The name that it begins with, and the rest. Words may follow only a name that is whole."""
    words = Words(f'"{choice.name}"' if choice.quoted else choice.name)
    exact = [Names(tier.names, exact=True) for tier in names]
    whole, loose = words.fork(), words.fork()
    found = whole.maybe(*exact)
    if not whole.done and (short := loose.maybe(*names)) and loose.done:
        return short, ""
    return (found, _said(choice, whole.rest())) if found else None


def _skill(state: State, who: str, choice: Choice) -> tuple[str, str]:
    profile, spells = state.profile(who), {"sk": (False,), "sp": (True,)}.get(choice.prefix)
    own = (s for s in profile.skills.values() if spells is None or bool(s.spell) in spells)
    tiers = [Names(Name(skill.id, skill.name) for skill in own)]
    if choice.prefix != "sp":
        if (skill := profile.skill(choice.name)) and not skill.spell:
            return (skill.id if profile.skill(skill.id) else skill.name), ""
        tiers.append(phrases.trait_tiers(state, who)[-1])
        words = Words(choice.name)
        if unlisted := phrases.unlisted(words, state):
            mine = _leading(choice, tiers[:1]) if words.done and _has(tiers[0], choice) else None
            return (mine[0].value, "") if mine else (unlisted, _said(choice, words.rest()))
    if found := _leading(choice, tiers):
        # `Sword Art` must not be rolled as Sword.
        if found[1][:1].isupper() and not choice.name.startswith('"'):
            name = found[0].shown
            raise Refusal(
                f'There is no {choice.name}. If "{found[1]}" is a remark, quote "{name}".'
            )
        return found[0].value, found[1]
    what = "one of their spells" if choice.prefix == "sp" else "a skill or attribute"
    return Words(f'"{choice.name}"').name(what, *tiers).value, ""


def _has(names: Names, choice: Choice) -> bool:
    return Words(f'"{choice.name}"').knows(names)


def _attribute(state: State, who: str, choice: Choice) -> tuple[str, str, int | None] | None:
    """`Per12`, `Per 12` and `Per: 12` give it a score."""
    text = re.sub(r"^taste\W+(?:and )?smell", "Smell", choice.name, flags=re.IGNORECASE)
    words = Words(re.sub(r"^([^\W\d]+):? ?(?=\d)", r"\1 ", text))
    found = words.maybe(*phrases.trait_tiers(state, who)[:2])
    if found is None or (_has(phrases.trait_tiers(state, who)[2], choice) and not words.done):
        return None
    level = words.number("a score", 0, 999) if words.at_number() else choice.level
    return found.value, _said(choice, words.rest()), level


def weapon(state: State, who: str, choice: Choice) -> tuple[Arm, str]:
    ranged = {"m": False, "r": True}.get(choice.prefix)
    held = {arm.name: arm for arm in arms(state.profile(who)) if ranged in (None, arm.ranged)}
    names = Names(Name(name, name) for name in held)
    kind = {None: "", False: "melee ", True: "ranged "}[ranged]
    found, said = _leading(choice, [names]) or (
        Words(f'"{choice.name}"').name(f"a {kind}weapon of {state.name(who)}'s", names),
        "",
    )
    return held[found.value], said


def _defence(state: State, who: str, kind: str, choice: Choice, said: str) -> Chosen:
    """The roll uses their best weapon, so another that is named enters as the difference."""
    ways, modifiers = defences.checks(state, who, kind), choice.modifiers
    if not ways or choice.base:
        raise Refusal(f"{state.name(who)} has no such {kind.title()}.")
    if choice.prefix:
        arm, said = weapon(state, who, choice)
        way = next((way for way in ways if key(way.note) == key(arm.name)), None)
        if way is None:
            raise Refusal(f"{state.name(who)} has no {kind.title()} with {arm.name}.")
        if way is not ways[0]:
            instead = Modifier(way.target - ways[0].target, f"with {arm.name} instead", typed=True)
            modifiers = (instead, *modifiers)
    target = ways[0].target + sum(modifier.value for modifier in modifiers)
    return Chosen(kind, kind.title(), modifiers, "", target, chance(target, "3d"), said)


def chosen(state: State, who: str, choice: Choice) -> Chosen:
    if choice.prefix in _DEFENCES and choice.level is None:
        return _defence(state, who, _DEFENCES[choice.prefix], choice, "")
    if not words_of(choice.name):
        raise Refusal("It names nothing to roll.")
    level, base = choice.level, ""
    if not choice.prefix and (attribute := _attribute(state, who, choice)):
        trait, said, level = attribute
    elif level is None:
        trait, said = _skill(state, who, choice)
    if level is not None:
        trait, said = str(level), f"For {choice.name}"
    elif trait in DEFENCES:
        return _defence(state, who, trait, choice, said)
    if choice.base:
        base = Words(f'"{choice.base}"').name("an attribute", phrases.attributes(state, who)).value
    ability = ability_for(state, who, trait, base)
    target = ready(state, who, ability, "action", choice.modifiers).target
    odds = chance(target, ability.die)
    return Chosen(trait, ability.name or trait, choice.modifiers, base, target, odds, said)


def best(state: State, who: str, choices: Sequence[Choice]) -> tuple[Chosen, str]:
    """The likeliest, and of equals the first; and how that was decided."""
    able, lacking, why = [], [], []
    for choice in choices:
        try:
            able.append(chosen(state, who, choice))
        except Refusal as refusal:
            lacking.append(f"no {choice.name}")
            why.append(str(refusal))
    if not able:
        raise Refusal(" ".join(why))
    scores = ", ".join([*(f"{one.name} {one.target}" for one in able), *lacking])
    told = f"{state.name(who)} takes the best of {scores}" if len(choices) > 1 else ""
    return max(able, key=lambda one: (one.chance, one.target)), told
