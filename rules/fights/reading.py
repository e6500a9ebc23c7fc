"""Reading an attack's line, and filling in what it leaves to the last attack or to an aim."""

import re

from msgspec import Struct
from msgspec.structs import replace

from rules import limits
from rules.character.weapons import arms
from rules.errors import Refusal
from rules.fights import critical_rolls, feints, shooting, spells
from rules.fights.arming import arm_against, usual_arm
from rules.fights.attack import Attack
from rules.fights.defence import SECOND, SECOND_DEFENCE
from rules.fights.explosives import NEAR, SCATTER
from rules.fights.footwork import ACROBATICS
from rules.fights.malfunctions import MALFUNCTION
from rules.fights.order import GROUND
from rules.gear import ammunition
from rules.gear.wielding import require_at_hand
from rules.health.wounds import NAMED_STEPS
from rules.language import phrases
from rules.language.matching import Name, Names
from rules.language.nearness import Near, read_near
from rules.language.tail import (
    GUARD_WORDS,
    LATER_GUARD_WORDS,
    Tail,
    at_burst,
    at_later,
    distance,
    expect,
    read_tail,
)
from rules.language.words import Words
from rules.log.state import LastAttack
from rules.names import key
from rules.play import maneuvers
from rules.play.play import Play

_OPTIONS = ("allout", "strong", "deceptive", "telegraphic", "rapid", "moving", "aim", "beam")
FLAGS = (*GUARD_WORDS, *_OPTIONS, "secret", "nohash")
# Format 1 lacked these, so they are labels after a modifier, and give way to a weapon's name.
_LATER = (
    "double",
    "dual",
    "mighty",
    "flurry",
    "feint",
    "braced",
    "close",
    GROUND,
    *LATER_GUARD_WORDS,
)
_NUMBERS = ("range", "speed", "size", "shots", "deceptive", "dr", "injury")
_STEPS = (
    *NAMED_STEPS,
    *critical_rolls.NAMED_STEPS,
    SCATTER,
    *feints.STEPS,
    ACROBATICS,
    MALFUNCTION,
    SECOND,
)
_BITE, _TEETH = re.compile(r"(?i)\bbite"), re.compile(r"(?i)\b(teeth|fangs|beak)\b")
_ALL_OUT = "An All-Out Attack is `allout`, `strong`, `double` or `feint`."
_BURST = "Give the number of shots, as in `x3`."
# What is said at the table, and is no word of the line.
_MEANT = {
    **dict.fromkeys(("all", "determined"), _ALL_OUT),
    **dict.fromkeys(("burst", "auto", "full", "shots"), _BURST),
    **dict.fromkeys(("at", "in", "to"), "A hit location is written with @, as in `@leg`."),
    "with": "Name the weapon straight after the target.",
}


class _Said(Struct):
    """What the line says after its names."""

    tail: Tail
    weapon: str = ""
    mode: str = ""
    off_hand: str = ""
    foe: str = ""
    near: tuple[Near, ...] = ()
    blocking: str = ""


def weapons(play: Play, who: str) -> Names:
    names = [arm.name for arm in arms(play.profile(who))]
    # A monster's sheet calls its bite by its teeth.
    teeth = [] if any(map(_BITE.search, names)) else list(filter(_TEETH.search, names))[:1]
    return Names(Name(name, name, ("bite",) if name in teeth else ()) for name in names)


def _names_no_one(words: Words, play: Play, actor: str) -> bool:
    """Whether a range, an option or a weapon stands where the target would."""
    if distance(words.fork()) is not None or _at_count_of_shots(words):
        return True
    if words.matches(phrases.characters(play.state)):
        return False
    later = at_burst(words) or at_later(words, (*_LATER, NEAR, "mode", "shots"))
    return later or words.knows(weapons(play, actor))


def _names_someone(words: Words, play: Play) -> bool:
    """Whether another name and distance follow, and not more of the attack's own words."""
    ahead = words.fork()
    try:
        return (
            words.at_name() and not at_later(words, _LATER) and bool(read_near(ahead, play.state))
        )
    except Refusal:
        return words.at_name() and words.knows(phrases.characters(play.state))


def _modes(play: Play, actor: str, weapon: str) -> Names:
    guns = (arm for arm in arms(play.profile(actor)) if weapon in ("", arm.name))
    return Names(Name(name, name) for name in {m.name: m for a in guns for m in a.weapon.modes})


def _word(words: Words, ahead: int = 0) -> str:
    token = words.peek(ahead)
    return token.text.lower() if token and token.kind == "word" else ""


def _at_count_of_shots(words: Words) -> bool:
    return _word(words).isdecimal() and _word(words, 1) in ("shot", "shots")


def _read_rest(words: Words, play: Play, actor: str, target: str) -> _Said:
    said, names, state = _Said(Tail()), weapons(play, actor), play.state
    while True:
        read_tail(
            words,
            state,
            actor,
            FLAGS,
            _NUMBERS,
            located=True,
            into=said.tail,
            steps=_STEPS,
            later=_LATER,
            unless=None if said.weapon else names,
        )
        wanted = not said.weapon or ("dual" in said.tail.flags and not said.off_hand)
        armed = words.at_name() and words.knows(names)
        if words.current and not armed and not said.mode and words.keyword("mode"):
            said.mode = words.name("a firing mode", _modes(play, actor, said.weapon)).value
        elif words.current and not armed and not said.near and words.keyword(NEAR):
            said.near = read_near(words, state, lambda words: _names_someone(words, play))
        elif words.current and not armed and not said.tail.defence and words.keyword("cast"):
            said.blocking = spells.read_blocking(words, play, target)
            # It stands where a defence would, so that later modifiers are its own.
            said.tail.defence = "block"
        elif "dual" in said.tail.flags and not said.foe and words.keyword("at"):
            said.foe = phrases.person(words, state)
        elif words.current and not armed and _at_count_of_shots(words):
            said.tail.numbers["shots"] = words.number("the shots", 1)
            words.take()
        elif not armed and words.at("word") and (meant := _MEANT.get(_word(words))):
            raise Refusal(f'"{words.take().text}" has no place here. {meant}')
        elif words.done or not (wanted and words.at_name()):
            if words.done and wanted:  # only to offer the names
                words.maybe(names)
            words.end()
            return said
        elif said.weapon:
            said.off_hand = words.name("a weapon for the other hand", names).value
        else:
            require_at_hand(words, state, actor, names)
            said.weapon = words.name("a weapon of theirs", names).value


def read_attack(words: Words, play: Play) -> Attack:
    expect(words, FLAGS)
    state = play.state
    actor = phrases.person(words, state)
    last, maneuver = state.characters[actor].last_attack, maneuvers.taken(state, actor)
    usual = maneuver.against if maneuver and maneuver.against else last.target
    unnamed = not words.at_name() or (words.current and _names_no_one(words, play, actor))
    implied = actor == state.turn and unnamed and usual in state.characters
    if implied and words.done:  # only to offer the names
        words.maybe(phrases.characters(state))
    target = usual if implied else phrases.person(words, state)
    said = _read_rest(words, play, actor, target)
    readied = maneuver.weapon if maneuver and maneuver.against == target else ""
    held = (arm.name for arm in arms(play.profile(actor)) if arm.name == readied)
    tail, numbers = said.tail, said.tail.numbers
    if (chosen := said.weapon or next(held, "")) or not words.current:
        arm = usual_arm(play, actor, chosen)
    else:
        shoots = "range" in numbers or numbers.get("shots", 1) > 1 or "aim" in tail.flags
        arm = arm_against(play, actor, target, shoots)
    if not 1 <= numbers.get("shots", 1) <= limits.SHOTS:
        raise Refusal(f"An attack has from 1 to {limits.SHOTS} shots.")
    play.supply(tail.dice)
    for step, given in tail.named.items():
        play.supply_for(SECOND_DEFENCE if step == SECOND else step, given)
    # The same attack again keeps its circumstances, but for those that the line gives anew.
    again = implied and words.current and (target, arm.name) == (last.target, last.weapon)
    last = last if again else LastAttack()
    labels = {key(modifier.label) for modifier in tail.modifiers}
    kept = (modifier for modifier in last.modifiers if key(modifier.label) not in labels)
    mode = said.mode or last.mode
    weapon = shooting.in_mode(arm.weapon, mode)
    shots = max(1 if said.mode else last.shots, shooting.fewest_shots(weapon))
    # A burst that the line does not spell out stops when the gun is empty.
    shots = numbers.get("shots", min(shots, ammunition.loaded(state, actor, arm.name) or shots))
    if not said.mode and (other := shooting.mode_for(weapon, shots)):
        mode = other
    return Attack(
        actor,
        target,
        arm.name,
        (*kept, *tail.modifiers),
        replace(tail.guard, choice=said.blocking) if said.blocking else tail.guard,
        tail.part or last.part or "torso",
        tuple(sorted(tail.flags - {*GUARD_WORDS, *LATER_GUARD_WORDS, "deceptive"})),
        numbers.get("deceptive", int("deceptive" in tail.flags)),
        numbers.get("range", None if "close" in tail.flags else last.yards),
        numbers.get("speed", last.speed),
        numbers.get("size", last.size),
        shots,
        numbers.get("dr"),
        numbers.get("injury"),
        mode=mode,
        off_hand="" if said.off_hand == arm.name else said.off_hand,
        foe="" if said.foe == target else said.foe,
        near=said.near,
    )
