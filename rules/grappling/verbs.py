"""Verbs for grappling."""

from msgspec.structs import replace

from rules.errors import Refusal
from rules.fights.critical_rolls import NAMED_STEPS
from rules.grappling import holds, pins
from rules.grappling.grapple import Move
from rules.grappling.options import strongest_holder
from rules.language import phrases
from rules.language.advice import advice
from rules.language.amounts import dice_amount
from rules.language.tail import GUARD_WORDS, RANDOM, Tail, expect, read_tail
from rules.language.verbs import verb
from rules.language.words import Incomplete, Words
from rules.play.command import Command
from rules.play.play import Play

_FLAGS = (*GUARD_WORDS, "onehand", "secret", "nohash")
_PLACES = {
    2: "A contest takes one set of dice for each side",
    3: "This takes dice for the attack, the defence and the control roll",
}


def _actor(words: Words, play: Play) -> str:
    """`bo throw` is Bo's throw or no one's, so whoever's turn it is cannot be put ahead of Bo."""
    first, second = words.peek(), words.peek(1)
    if first and second and first.start < 0 <= second.start < words.tokens[0].start:
        raise Refusal(f"Name whom {second.text} is to {words.verb}, after the verb.")
    return phrases.person(words, play.state)


def _unnamed(words: Words, play: Play) -> bool:
    """Whether the other party is left out. Names are still offered as the line is typed."""
    if words.done:
        words.maybe(phrases.characters(play.state))
    return not words.at_name() or words.at_number()


def _held(words: Words, play: Play, holder: str) -> str:
    """The victim, who need not be named when there is only one."""
    found = [hold.victim for hold in play.state.holds if hold.holder == holder]
    if len(found) == 1 and _unnamed(words, play):
        return found[0]
    if not found and (not words.at_name() or words.at_number()):
        raise Refusal(f"{play.name(holder)} has no hold on anyone.")
    return phrases.person(words, play.state)


def _holder(words: Words, play: Play, victim: str) -> str:
    """With none named, the one with the most control."""
    held = bool(pins.holders(play.state, victim))
    if held and _unnamed(words, play):
        return strongest_holder(play.state, victim)
    if not held and not words.at_name():
        raise Refusal(f"{play.name(victim)} is not held by anyone.")
    return phrases.person(words, play.state)


def _grabbed(words: Words, play: Play, actor: str) -> str:
    """On another's turn `g B` is a grab at B, even if B holds someone."""
    leads = words.tokens[1].start < words.tokens[0].start
    own = leads or play.state.turn in ("", actor) or words.verb == "pin"
    if own and any(hold.holder == actor for hold in play.state.holds):
        return _held(words, play, actor)
    return phrases.person(words, play.state)


def _move(words: Words, play: Play, actor: str, foe: str, places: int = 0) -> Move:
    """`places` is how many sets of dice it takes, if that is fixed."""
    tail = read_tail(words, play.state, actor, words.keywords, located=True, steps=NAMED_STEPS)
    words.end()
    for step, given in tail.named.items():
        play.supply_for(step, given)
    if tail.part == RANDOM:
        raise Refusal("A grapple goes for a chosen location, not a random one.")
    play.supply(tail.at_most(places, _PLACES[places]) if places else tail.dice)
    return Move(
        words.verb,  # type: ignore[arg-type]
        actor,
        foe,
        modifiers=tuple(tail.modifiers),
        guard=tail.guard,
        part=tail.part or ("neck" if words.verb == "choke" else "torso"),
        one_hand="onehand" in tail.flags,
        secret="secret" in tail.flags,
        nohash="nohash" in tail.flags,
    )


def _grab(words: Words, play: Play) -> Move:
    expect(words, _FLAGS)
    actor = _actor(words, play)
    return _move(words, play, actor, _grabbed(words, play, actor), 3)


def _contest(words: Words, play: Play, places: int) -> Move:
    expect(words, ("secret", "nohash"))
    actor = _actor(words, play)
    foe = _held(words, play, actor)
    control, move = _control(words), _move(words, play, actor, foe, places)
    if move.part != "torso":
        raise Refusal(f"A {words.verb} takes no hit location.")
    return replace(move, control=control)


def _control(words: Words) -> int | None:
    return words.number("the control") if words.at("word") and words.at_number() else None


@verb(
    "Grappling",
    "grab A [B] [@LOCATION] [onehand] [±N [label]]… [dodge|parry|nodef] [=DICE]…",
    "Take hold, or gain more control. Dice are for attack, defence and control. In a fight, "
    "`g B` is a grab by whoever's turn it is, and `g` alone grabs their held foe again.",
    short="g",
)
def grab(words: Words, play: Play) -> Command:
    return _grab(words, play)


@verb(
    "Grappling",
    "pin A [B] …",
    "A grab, whose preview says what a pin needs and whether A can reach it alone.",
    since=2,
)
def pin(words: Words, play: Play) -> Command:
    return _grab(words, play)


@verb(
    "Grappling",
    "break A [HOLDER] …",
    "Break free, of the strongest hold unless one is named. It takes the words of `grab`.",
    short="bf",
)
def break_free(words: Words, play: Play) -> Command:
    expect(words, _FLAGS)
    actor = _actor(words, play)
    return _move(words, play, actor, _holder(words, play, actor), 3)


@verb("Grappling", "reduce A HOLDER [VICTIM] …", "Take control off someone else's hold.")
def reduce(words: Words, play: Play) -> Command:
    expect(words, _FLAGS)
    actor, holder = phrases.person(words, play.state), phrases.person(words, play.state)
    victim = _held(words, play, holder)
    return replace(_move(words, play, actor, holder, 3), victim=victim)


@verb("Grappling", "release A [B]", "Let go.")
def release(words: Words, play: Play) -> None:
    holder = _actor(words, play)
    victim = _held(words, play, holder)
    words.end()
    holds.set_hold(play, holder, victim, 0)


@verb(
    "Grappling",
    "hold A B N [@LOCATION]",
    "Set A's hold on B outright. N may be dice, and a location replaces the parts that are held.",
)
def hold(words: Words, play: Play) -> Command | None:
    holder, victim = phrases.person(words, play.state), phrases.person(words, play.state)
    if words.at("throw"):
        raise Refusal("`hold` sets a hold outright, so its dice take no sign.")
    dice = dice_amount(words) if words.current else None
    control = 0 if dice else words.number("the control")
    tail = Tail()
    if words.current and words.at("place", "dice"):
        tail = read_tail(words, play.state, holder, (), located=True)
    words.end()
    if tail.part == RANDOM or tail.modifiers or (tail.dice and not dice):
        raise Refusal(
            "After its amount, `hold` takes only a chosen location, and dice if it rolls."
        )
    if dice:
        play.supply(tail.at_most(1, "The control takes one set of dice"))
        return holds.RolledHold(holder, victim, dice.dice, tail.part)
    holds.set_hold(play, holder, victim, control, tail.part)
    return None


@verb(
    "Grappling",
    "lock|choke|wrench A [B] [CONTROL] [@LOCATION] …",
    "Spend control for 1d crushing per 3; all that fits, if none is named. "
    "A choke goes for the neck. Dice are as for `attack`.",
)
def lock(words: Words, play: Play) -> Command:
    expect(words, [flag for flag in _FLAGS if flag != "onehand"])
    actor = _actor(words, play)
    foe = _held(words, play, actor)
    control = _control(words)
    return replace(_move(words, play, actor, foe), control=control)


@verb(
    "Grappling",
    "takedown|disarm A [B] [CONTROL] [±N [label]]… [=DICE [=DICE]]",
    "A Quick Contest of the best of Control Maximum, DX and skill. "
    "Each point of control spent is -1 to B.",
)
def overpower(words: Words, play: Play) -> Command:
    return _contest(words, play, 2)


@verb(
    "Grappling",
    "throw A [B] [CONTROL] …",
    "A takedown that injures: a win spends the control, 3 if none is named, for 1d crushing per 3. "
    "Dice are A's, B's, then the damage.",
    since=2,
)
def throw(words: Words, play: Play) -> Command:
    try:
        return _contest(words, play, 0)
    except Refusal as refusal:
        if play.state.holds or isinstance(refusal, Incomplete):
            raise
        raise Refusal(f"`throw` is for a foe who is held.{advice('throws')}") from None


@verb(
    "Grappling",
    "drag A [B] [CONTROL] …",
    "A takedown's contest, to move a held foe a yard per point of margin, up to half of A's Move.",
    since=2,
)
def drag(words: Words, play: Play) -> Command:
    return _contest(words, play, 2)
