"""Verbs for the maneuvers that are not attacks, and for range and cover."""

from itertools import product

from rules import limits
from rules.book.conditions import (
    AIM,
    ALL_OUT_DEFENCE,
    BRACED,
    DOUBLE_DEFENCE,
    EVALUATE,
    READY,
    UNREADY,
    WAIT,
)
from rules.character.weapons import Arm, arms
from rules.errors import Refusal
from rules.fights import turns
from rules.fights.arming import usual_arm
from rules.fights.gang import read_band
from rules.fights.reading import weapons
from rules.health import pools
from rules.language import phrases
from rules.language.labels import free_text
from rules.language.tail import distance, expect, read_tail
from rules.language.verbs import verb
from rules.language.words import Words
from rules.log.effects import EffectBegan, EffectEnded
from rules.log.ground import CoverTaken, RangeSet
from rules.log.maneuvers import ManeuverTaken
from rules.log.state import State
from rules.maneuvers.feint import Feint
from rules.maneuvers.unjamming import Unjam, troubled
from rules.names import tidy
from rules.play import maneuvers
from rules.play.command import Command
from rules.play.defences import DEFENCES, scores, stance
from rules.play.play import Play
from rules.rolls.rolls import require_able
from rules.sheet.effect import effect

_ROLL_FLAGS = ("secret", "nohash")
_MOST_COVER = -10


def _pair(words: Words, play: Play) -> tuple[str, str]:
    """On their own turn, someone who names no foe goes on with the one that they had."""
    state = play.state
    who = phrases.person(words, state)
    maneuver = maneuvers.taken(state, who)
    usual = (maneuver and maneuver.against) or play[who].last_attack.target
    named = words.at_name() and distance(words.fork()) is None
    if who == state.turn and not named and usual in state.characters:
        if words.done:  # only to offer the names
            words.maybe(phrases.characters(state))
        return who, usual
    foe = phrases.person(words, state)
    if foe == who:
        raise Refusal(f"{play.name(who)} needs a foe other than themselves.")
    return who, foe


def _take(play: Play, taken: ManeuverTaken) -> None:
    require_able(play, taken.who, fighting=True)
    if play[taken.who].pc or play[taken.who].seen:
        turns.join(play, taken.who)
    old = maneuvers.taken(play.state, taken.who, AIM)
    if old and (old.name, old.against, old.weapon) != (taken.name, taken.against, taken.weapon):
        other = "target" if old.against != taken.against else "weapon"
        maneuvers.end(play, taken.who, f"changing {other if taken.name == AIM else 'maneuver'}")
    play.log(taken)


def _arm(play: Play, who: str, name: str, ranged: bool) -> Arm:
    """The named weapon; or their usual one if it is of the right sort, or else the first such."""
    usual = usual_arm(play, who, name)
    fitting = (arm for arm in arms(play.profile(who)) if arm.ranged == ranged and arm.ability)
    return usual if name or usual.ranged == ranged else next(fitting, usual)


@verb(
    "Fights",
    "aim A B [WEAPON] [braced] [RANGE]",
    "One turn of Aim. Turns add up, and A's next attack on B uses them. "
    "A range is kept, as `range` would keep it.",
    since=2,
)
def aim(words: Words, play: Play) -> None:
    expect(words, [BRACED])
    who, foe = _pair(words, play)
    name, braced, yards = "", False, None
    while True:
        if words.keyword(BRACED):
            braced = True
        elif yards is None and (yards := distance(words)) is not None:
            continue
        elif not name and words.at_name():
            name = words.name("a weapon of theirs", weapons(play, who)).value
        else:
            break
    words.end()
    old = maneuvers.taken(play.state, who, AIM)
    held = (arm.name for arm in arms(play.profile(who)) if old and arm.name == old.weapon)
    arm = _arm(play, who, name or next(held, ""), ranged=True)
    if not arm.ranged:
        lack = f"{arm.name} is not one" if name else f"{play.name(who)} has none"
        raise Refusal(f"Aim is for a ranged weapon, and {lack}. In melee, use `evaluate`.")
    _take(play, ManeuverTaken(who, AIM, foe, arm.name, BRACED if braced else ""))
    if yards is not None:
        play.log(RangeSet(who, foe, yards))


@verb(
    "Fights",
    "evaluate A B",
    "One turn of Evaluate: +1, up to +3, to A's melee attack or feint on B next turn.",
    since=2,
)
def evaluate(words: Words, play: Play) -> None:
    who, foe = _pair(words, play)
    words.end()
    _take(play, ManeuverTaken(who, EVALUATE, foe))


@verb(
    "Fights",
    "feint A B [WEAPON] [±N [label]]… [=DICE [=DICE]]",
    "A contest of melee skills, whose margin lowers B's defence against A's next attack. "
    "Dice are A's, then B's.",
    since=2,
)
def feint(words: Words, play: Play) -> Command:
    expect(words, _ROLL_FLAGS)
    who, foe = _pair(words, play)
    tail, name = read_tail(words, play.state, who, _ROLL_FLAGS), ""
    if words.at_name():
        name = words.name("a weapon of theirs", weapons(play, who)).value
    read_tail(words, play.state, who, _ROLL_FLAGS, into=tail)
    words.end()
    play.supply(tail.at_most(2, "A feint takes two sets of dice"))
    weapon, flags = _arm(play, who, name, ranged=False).name, tail.flags
    return Feint(who, foe, weapon, tuple(tail.modifiers), "secret" in flags, "nohash" in flags)


@verb(
    "Fights",
    "wait|ready|concentrate WHO [TEXT]",
    "A turn spent so. A Wait stays in view until their next turn, and an attack out of turn takes "
    "it. Turns of Ready or Concentrate add up; a defence or a wound may break concentration.",
    text=True,
    since=2,
)
def spend_turn(words: Words, play: Play) -> None:
    people = phrases.group(words, play.state, before_words=True)
    what = "the trigger" if words.verb == WAIT else "the text"
    note = "" if words.done else tidy(free_text(words, what))
    if len(note) > limits.NAME_LENGTH:
        raise Refusal(f"{what.capitalize()} holds at most {limits.NAME_LENGTH} characters.")
    for who in people:
        if play[who].down or play[who].stunned:
            plight = "down" if play[who].down else "stunned"
            raise Refusal(f"{play.name(who)} is {plight}, and can take no maneuver.")
        _take(play, ManeuverTaken(who, words.verb, note=note))
        if words.verb == READY and UNREADY in play[who].conditions:
            pools.condition(play, who, UNREADY, on=False)
        if words.verb == READY and UNREADY in play[who].conditions:
            play.log(EffectEnded(UNREADY, "condition", who))


@verb(
    "Fights",
    "defend [WHO] [dodge|parry|block|double]",
    "All-Out Defense until their next turn: +2 to the defence named, or with `double` a different "
    "second defence if the first fails. With neither, +2 to each.",
)
def defend(words: Words, play: Play) -> None:
    if play.state.fight is None:
        raise Refusal("There is no fight. Outside one, give the defence +2 instead.")
    people = phrases.group(words, play.state)
    kind = words.keyword(*DEFENCES, "double") if words.current else None
    words.end()
    for who in people:
        require_able(play, who, fighting=True)
        if kind in DEFENCES and not scores(play.state, who, kind):
            raise Refusal(f"{play.name(who)} has no {kind.title()}.")
        if kind and {ALL_OUT_DEFENCE, DOUBLE_DEFENCE}.intersection(play[who].stances):
            raise Refusal(f"{play.name(who)} is making an all-out defence already.")
        maneuvers.end(play, who, "changing maneuver")
        if kind in DEFENCES:
            play.log(EffectBegan(effect(ALL_OUT_DEFENCE, "stance", {kind: 2}, "turn"), who))
        else:
            play.log(stance(who, DOUBLE_DEFENCE if kind else ALL_OUT_DEFENCE))


def _side(words: Words, state: State) -> list[str]:
    if words.keyword("party"):
        return phrases.party(state)
    return read_band(words, state, able=False)


@verb(
    "Fights",
    "range A B DISTANCE|none",
    "How far apart two are, for every ranged attack until it is changed or the fight ends. "
    "Either may be `party` or a band, as in `range party gunmen 20yd`.",
    since=2,
)
def set_range(words: Words, play: Play) -> None:
    near, far = _side(words, play.state), _side(words, play.state)
    while words.at_name() and words.peek(1) and words.knows(phrases.characters(play.state)):
        far += _side(words, play.state)
    yards = distance(words)
    if yards is None and not words.keyword("none"):
        yards = words.number("a distance, such as 20yd, or `none`")
    words.end()
    pairs = {frozenset(pair): pair for pair in product(near, far) if pair[0] != pair[1]}
    if not pairs:
        raise Refusal("A range is between two different characters.")
    for who, foe in pairs.values():
        if yards is not None or play.state.distance(who, foe).latest is not None:
            play.log(RangeSet(who, foe, yards))


@verb(
    "Fights",
    "cover WHO -N|none [dr N]",
    "The penalty to shoot someone, until it is changed or the fight ends: -2 light, -3 half the "
    "body, -4 head and shoulders, -5 the head. With `dr`, every shot passes through that much.",
    since=2,
)
def cover(words: Words, play: Play) -> None:
    expect(words, ["none", "dr"])
    people = _side(words, play.state)
    while words.keyword("and", ",") or (words.at_name() and not words.at_number()):
        people += _side(words, play.state)
    penalty = dr = 0
    if not words.keyword("none"):
        if not words.at("modifier"):
            words.missing("a penalty, such as -2, or `none`")
        penalty = words.number("a penalty", _MOST_COVER, 0)
        dr = words.number("the cover's DR") if words.keyword("dr") else 0
    words.end()
    for who in dict.fromkeys(people):
        if (penalty, dr) != maneuvers.cover(play.state, who):
            play.log(CoverTaken(who, penalty, dr))


@verb(
    "Fights",
    "unjam WHO [WEAPON] [±N [label]]… [=DICE]",
    "Try to put right a gun that has malfunctioned. In a fight it is one Ready of the three that "
    "a try takes, and the third rolls.",
    since=2,
)
def unjam(words: Words, play: Play) -> Command:
    expect(words, ())
    who, name = phrases.person(words, play.state), ""
    if words.at_name():
        name = words.name("a weapon of theirs", weapons(play, who)).value
    tail = read_tail(words, play.state, who, ())
    words.end()
    play.supply(tail.at_most(1, "A try takes one set of dice"))
    return Unjam(who, troubled(play, who, name).name, tuple(tail.modifiers))
