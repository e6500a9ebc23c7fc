"""Verbs for explosions, slams and falls."""

from math import ceil

from msgspec.structs import replace

from rules import limits
from rules.dice import CONTROL, DAMAGE_WORDS, Damage, read_damage
from rules.errors import Refusal
from rules.fights.critical_rolls import NAMED_STEPS
from rules.impacts.blast import Blast
from rules.impacts.fall import ACROBATICS, Fall
from rules.impacts.slam import Slam
from rules.language import phrases
from rules.language.nearness import read_near
from rules.language.tail import BANE, GUARD_WORDS, distance, expect, read_tail
from rules.language.verbs import verb
from rules.language.words import Words
from rules.play.command import Command
from rules.play.play import Play
from rules.units import YARDS

_SLAM_OPTIONS = ("allout", "strong", "secret", "nohash")


def _is_damage(text: str) -> bool:
    try:
        read_damage(text)
    except Refusal:
        return False
    return True


def _damage(words: Words, play: Play) -> Damage:
    """The most words that read as damage, since a name follows with nothing between."""
    if words.at("quoted"):
        return read_damage(words.take().text)
    if (token := words.peek()) is None or not (token.text[:1].isdigit() or _is_damage(token.text)):
        words.missing("the damage, such as 8d [2d] cr ex")
    ahead = [token.text for token in words.tokens[words.place :][:10]]
    count = next((n for n in range(len(ahead), 0, -1) if _is_damage(" ".join(ahead[:n]))), 1)
    words.place += count
    if words.done:  # only to offer them
        words.keyword(*DAMAGE_WORDS)
    return read_damage(" ".join(ahead[:count]))


@verb(
    "Fights",
    "blast DAMAGE WHO DISTANCE [WHO DISTANCE]… [=DICE]…",
    "One explosion and its fragments: `blast 8d [2d] cr ex ivo 0yd mara rook 4yd`. "
    "Dice are for the damage, and then for the fragments to hit each in turn.",
    since=2,
)
def blast(words: Words, play: Play) -> Command:
    expect(words, [BANE])
    damage = replace(_damage(words, play), explosive=True)
    if damage.muscle or damage.type == CONTROL:
        raise Refusal("A blast's damage is dice or a number, and a type that wounds.")
    near = read_near(words, play.state, Words.at_name)
    tail = read_tail(words, play.state, "", [BANE])
    words.end()
    if tail.modifiers:
        raise Refusal("`blast` takes no modifier. Put it in the damage, as in 8d+2.")
    play.supply(tail.dice)
    return Blast(str(damage), near, BANE in tail.flags)


@verb(
    "Fights",
    "slam A B SPEED [allout|strong] [±N [label]]… [DEFENCE] [=DICE]…",
    "Run into a foe, at a closing speed in yards a second. "
    "Dice are for the attack, the defence, A's damage and B's damage.",
    since=2,
)
def slam(words: Words, play: Play) -> Command:
    flags, state = (*GUARD_WORDS, *_SLAM_OPTIONS), play.state
    expect(words, flags, stop=["speed"])
    actor = phrases.person(words, state)
    start = words.place
    target = phrases.person(words, state)
    if words.borrowed is not None and not _at_speed(words):
        # In `slam mara guard 2`, the number is the speed if there is no other.
        words.place, words.apart = start, words.borrowed
        target = phrases.person(words, state)
    words.keyword("speed")
    if words.at("modifier"):
        words.missing("the closing speed, in yards a second")
    speed = distance(words) or words.number("the closing speed, in yards a second", 1)
    tail = read_tail(words, state, actor, flags, steps=NAMED_STEPS, later=["acrobatic"])
    words.end()
    for step, given in tail.named.items():
        play.supply_for(step, given)
    play.supply(tail.dice)
    options = tuple(sorted(tail.flags.intersection(_SLAM_OPTIONS)))
    return Slam(actor, target, speed, tuple(tail.modifiers), tail.guard, options)


def _at_speed(words: Words) -> bool:
    token = words.peek()
    return (
        token is not None
        and token.kind == "word"
        and (token.text[0].isdigit() or token.text.lower() == "speed")
    )


@verb(
    "Fights",
    "fall WHO DISTANCE [soft] [limp] [@LOCATION] [±N [label]]… [=DICE]…",
    "A fall, onto hard ground unless it is `soft`. Whoever has Acrobatics rolls it first, unless "
    "`limp`; those dice are `acrobatics=9`. The others are for the damage, then each check.",
    since=2,
)
def fall(words: Words, play: Play) -> Command:
    flags, numbers = ("soft", "limp"), ("dr", "injury")
    expect(words, flags, stop=numbers)
    who = phrases.group(words, play.state)
    yards = words.measure(YARDS)
    if yards is None:
        words.missing("the height with its unit, such as 5yd or 20ft")
    if not 0 < yards <= 10 * limits.NUMBER:
        raise Refusal(f"A fall is of more than 0 yards, and at most {10 * limits.NUMBER}.")
    tail = read_tail(words, play.state, who[0], flags, numbers, True, steps=[ACROBATICS])
    words.end()
    if tail.named and len(who) > 1:
        raise Refusal(f"`{ACROBATICS}=` is for one who falls. Give each a line of their own.")
    play.supply(tail.dice)
    for step, given in tail.named.items():
        play.supply_for(step, given)
    soft, limp, ruled = "soft" in tail.flags, "limp" in tail.flags, map(tail.numbers.get, numbers)
    part, modifiers = tail.part or "torso", tuple(tail.modifiers)
    return Fall(tuple(who), ceil(3 * yards), soft, limp, part, modifiers, *ruled)
