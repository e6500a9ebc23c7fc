"""Verbs for grappling."""

from msgspec.structs import replace

from rules.errors import Refusal
from rules.grappling import grapple
from rules.grappling.grapple import Move
from rules.language import phrases
from rules.language.tail import GUARD_WORDS, RANDOM, expect, read_tail
from rules.language.verbs import verb
from rules.language.words import Words
from rules.play.command import Command
from rules.play.play import Play

_FLAGS = (*GUARD_WORDS, "onehand", "secret", "nohash")
_PLACES = {
    2: "A contest takes one set of dice for each side",
    3: "This takes dice for the attack, the defence and the control roll",
}


def _other(words: Words, play: Play, actor: str, holds_them: bool) -> str:
    """The other party to a hold, who need not be named when there is only one."""
    holds = play.state.holds
    found = [h.holder for h in holds if h.victim == actor and holds_them]
    found += [h.victim for h in holds if h.holder == actor and not holds_them]
    if len(found) == 1 and (not words.at_name() or words.at_number()):
        return found[0]
    if not found and not words.at_name():
        what = "is not held by" if holds_them else "has no hold on"
        raise Refusal(f"{play.name(actor)} {what} anyone.")
    return phrases.person(words, play.state)


def _move(words: Words, play: Play, actor: str, foe: str, places: int = 0) -> Move:
    """`places` is how many sets of dice it takes, if that is fixed."""
    tail = read_tail(words, play.state, actor, words.keywords, located=True)
    words.end()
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


def _control(words: Words) -> int | None:
    return words.number("the control") if words.at("word") and words.at_number() else None


@verb(
    "Grappling",
    "grab A B [@LOCATION] [onehand] [±N [label]]… [dodge|parry|nodef] [=DICE]…",
    "Take hold, or gain more control. Dice are for attack, defence and control. In a fight, "
    "`g B` is a grab by whoever's turn it is.",
    short="g",
)
def grab(words: Words, play: Play) -> Command:
    expect(words, _FLAGS)
    actor = phrases.person(words, play.state)
    return _move(words, play, actor, phrases.person(words, play.state), 3)


@verb("Grappling", "break A [HOLDER] …", "Break free. It takes the words of `grab`.", short="bf")
def break_free(words: Words, play: Play) -> Command:
    expect(words, _FLAGS)
    actor = phrases.person(words, play.state)
    return _move(words, play, actor, _other(words, play, actor, holds_them=True), 3)


@verb("Grappling", "reduce A HOLDER [VICTIM] …", "Take control off someone else's hold.")
def reduce(words: Words, play: Play) -> Command:
    expect(words, _FLAGS)
    actor, holder = phrases.person(words, play.state), phrases.person(words, play.state)
    victim = _other(words, play, holder, holds_them=False)
    return replace(_move(words, play, actor, holder, 3), victim=victim)


@verb("Grappling", "release A [B]", "Let go.")
def release(words: Words, play: Play) -> None:
    holder = phrases.person(words, play.state)
    victim = _other(words, play, holder, holds_them=False)
    words.end()
    grapple.set_hold(play, holder, victim, 0)


@verb("Grappling", "hold A B N", "Set A's hold on B outright.")
def hold(words: Words, play: Play) -> None:
    holder, victim = phrases.person(words, play.state), phrases.person(words, play.state)
    control = words.number("the control")
    words.end()
    grapple.set_hold(play, holder, victim, control)


@verb(
    "Grappling",
    "lock|choke|wrench A [B] [CONTROL] [@LOCATION] …",
    "Spend control for 1d crushing per 3; all that fits, if none is named. "
    "A choke goes for the neck. Dice are as for `attack`.",
)
def lock(words: Words, play: Play) -> Command:
    expect(words, [flag for flag in _FLAGS if flag != "onehand"])
    actor = phrases.person(words, play.state)
    foe = _other(words, play, actor, holds_them=False)
    control = _control(words)
    return replace(_move(words, play, actor, foe), control=control)


@verb(
    "Grappling",
    "takedown|disarm A [B] [CONTROL] [±N [label]]… [=DICE [=DICE]]",
    "A Quick Contest of the best of LST, DX and skill. Each point of control spent is -1 to B.",
)
def overpower(words: Words, play: Play) -> Command:
    expect(words, ("secret", "nohash"))
    actor = phrases.person(words, play.state)
    foe = _other(words, play, actor, holds_them=False)
    control, move = _control(words), _move(words, play, actor, foe, 2)
    if move.part != "torso":
        raise Refusal(f"A {words.verb} takes no hit location.")
    return replace(move, control=control)
