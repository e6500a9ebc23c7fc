"""Verbs for a fight: who is in it, whose turn it is, attacks and wounds."""

from collections.abc import Callable

from msgspec.structs import replace

from rules import limits
from rules.character.weapons import arms
from rules.dice import read_damage
from rules.errors import Refusal
from rules.fights import attack as attacks
from rules.fights import turns
from rules.fights.defence import ALL_OUT_DEFENCE
from rules.health import checks, pools, wounds
from rules.language import phrases
from rules.language.matching import Name, Names
from rules.language.phrases import GUARD_WORDS
from rules.language.verbs import verb
from rules.language.words import Words
from rules.log import event as e
from rules.names import key, tidy
from rules.play.play import Play
from rules.rolls import rolls
from rules.rolls.verbs import notation
from rules.sheet.sheet import Sheet

_OPTIONS = ("allout", "strong", "deceptive", "telegraphic", "rapid", "moving", "aim", "beam")
_FLAGS = (*GUARD_WORDS, *_OPTIONS, "secret", "nohash")
_NUMBERS = ("range", "speed", "size", "shots", "deceptive", "dr", "injury")


@verb(
    "Fights",
    "spawn [N] TEMPLATE",
    "Make numbered NPCs from a sheet, or from a bare name with 10 in everything.",
    text=True,
)
def spawn(words: Words, play: Play) -> None:
    count = words.number("how many", 1, limits.SPAWN) if words.at_number() else 1
    start = words.place
    on_file = [n for n in phrases.characters(play.state).names if play[n.value].origin != "spawned"]
    template = words.maybe(Names(on_file))
    if template and words.done:
        turns.spawn(play, count, turns.template_of(play, template.value))
        return
    words.place = start
    name = _new_name(words)
    # `spawn 3 guards` must not make blank Guards beside a sheet called Guard.
    if sheets := [n for n in on_file if key(name) in (f"{key(n.shown)}s", f"{key(n.value)}s")]:
        turns.spawn(play, count, turns.template_of(play, sheets[0].value))
        return
    play.log(e.Remarked(f"No sheet is called {name}, so these have 10 in everything", True))
    turns.spawn(play, count, Sheet(name[:1].upper() + name[1:], "npc"))


def _new_name(words: Words) -> str:
    name = tidy(words.phrase()) or words.missing("a name")
    if not any(c.isalpha() for c in key(name)) or len(name) > limits.NAME_LENGTH:
        raise Refusal(f"A name needs a letter, and at most {limits.NAME_LENGTH} characters.")
    return name


@verb(
    "Fights",
    "keep WHO [NAME]",
    "Keep a spawned NPC, who would otherwise leave when the next session starts.",
    text=True,
)
def keep(words: Words, play: Play) -> None:
    who = phrases.person(words, play.state)
    words.keyword("as")
    turns.keep(play, who, play.name(who) if words.done else _new_name(words))


@verb(
    "Fights",
    "fight [WHO…] | fight end",
    "Begin a fight with the party, the NPCs in play and those named; add to it; or end it.",
)
def fight(words: Words, play: Play) -> None:
    if words.keyword("end"):
        words.end()
        turns.finish(play)
        return
    dice = [token for token in words.tokens if token.kind == "dice"]
    words.tokens = [token for token in words.tokens if token.kind != "dice"]
    named = phrases.people(words, play.state)
    words.tokens += dice
    play.supply(phrases.tail(words, play.state, "", ()).dice)
    turns.begin(play, named)


@verb(
    "Fights",
    "next [idle] [=DICE]…",
    "The next turn, with its rolls: stun, then consciousness, then WILL at 0 FP. "
    "An `idle` turn needs only the first.",
    short="n",
)
def next_turn(words: Words, play: Play) -> None:
    tail = phrases.tail(words, play.state, "", ["idle"])
    words.end()
    if tail.modifiers:
        raise Refusal("`next` takes no modifier. Give it when the roll is asked for, or use `fix`.")
    play.supply(tail.dice)
    turns.advance(play, "idle" in tail.flags)


def _weapons(play: Play, who: str) -> Names:
    return Names(Name(arm.name, arm.name) for arm in arms(play.profile(who)))


def _sides(words: Words, play: Play) -> tuple[str, str]:
    """In a fight, one name is the target of whoever's turn it is, and none is their last target."""
    state = play.state
    turn = state.fight.turn if state.fight and state.fight.turn in state.characters else ""
    if turn and not words.at_name() and play[turn].usual[1] in state.characters:
        if words.done:  # only to offer the names
            words.maybe(phrases.characters(state), _weapons(play, turn))
        return turn, play[turn].usual[1]
    first = phrases.person(words, state)
    if not turn or first == turn:
        return first, phrases.person(words, state)
    start = words.place
    second = words.at_name() and words.maybe(phrases.characters(state), _weapons(play, turn))
    if second and second.value in state.characters:
        return first, second.value
    words.place = start
    return turn, first


@verb(
    "Fights",
    "attack A B [WEAPON] [@LOCATION] [Nyd] [shots N] [OPTION]… [±N [label]]… [DEFENCE] [=DICE]…",
    "Attack, defence and damage; dice are for those and then for each check. In a fight, "
    "`a B` is the usual attack of whoever's turn it is. Options: allout, strong, deceptive [N], "
    "telegraphic, rapid, moving, aim, beam, speed N, size ±N|Nyd, dr N, injury N. "
    "Defences: dodge, parry, block, nodef, with retreat or feverish; a modifier after one is its.",
    short="a",
)
def attack(words: Words, play: Play) -> None:
    phrases.expect(words, _FLAGS)
    actor, target = _sides(words, play)
    tail = phrases.tail(words, play.state, actor, _FLAGS, _NUMBERS, located=True)
    weapon = ""
    if words.at_name() or words.done:
        names = _weapons(play, actor)
        found = words.maybe(names) if words.done else words.name("a weapon of theirs", names)
        weapon = found.value if found else ""
    phrases.tail(words, play.state, actor, _FLAGS, _NUMBERS, located=True, into=tail)
    words.end()
    numbers = tail.numbers
    if not 1 <= numbers.get("shots", 1) <= limits.SHOTS:
        raise Refusal(f"An attack has from 1 to {limits.SHOTS} shots.")
    play.supply(tail.dice)
    attacks.attack(
        play,
        attacks.Attack(
            actor,
            target,
            weapon,
            tuple(tail.modifiers),
            tail.guard,
            tail.part,
            frozenset(tail.flags),
            numbers.get("deceptive", int("deceptive" in tail.flags)),
            numbers.get("range"),
            numbers.get("speed", 0),
            numbers.get("size", 0),
            numbers.get("shots", 1),
            numbers.get("dr"),
            numbers.get("injury"),
        ),
    )


@verb(
    "Fights",
    "hit WHO DAMAGE [@LOCATION] [half] [beam] [dr N] [injury N] [=DICE]…",
    "Damage through DR and wounding: `7 cut`, `2d+3(2) pi`. Dice are for it, then each check.",
)
def hit(words: Words, play: Play) -> None:
    phrases.expect(words, ("half", "beam"), stop=("dr", "injury"))
    who = phrases.person(words, play.state)
    damage = read_damage(words.take().text if words.at("quoted") else notation(words))
    tail = phrases.tail(words, play.state, who, ("half", "beam"), ("dr", "injury"), located=True)
    words.end()
    if damage.muscle or tail.modifiers:
        raise Refusal("`hit` has no attacker, so give all of the damage as dice or a number.")
    play.supply(tail.dice)
    part, flags = attacks.random_part(play, tail.part), tail.flags
    blow = wounds.Blow(damage, part, "half" in flags, "beam" in flags)
    wounds.strike(
        play, who, replace(blow, dr=tail.numbers.get("dr"), injury=tail.numbers.get("injury"))
    )


@verb("Fights", "defend [WHO]", "All-Out Defense: +2 to each defence until their next turn.")
def defend(words: Words, play: Play) -> None:
    if play.state.fight is None:
        raise Refusal("There is no fight. Outside one, give the defence +2 instead.")
    who = play.state.fight.turn if words.done else phrases.person(words, play.state)
    words.end()
    rolls.require_able(play, who, fighting=True)
    play.log(e.Committed(who, ALL_OUT_DEFENCE))


_CHECKS: dict[str, Callable[[Play, str], None]] = {
    "knockdown": checks.knockdown,
    "consciousness": checks.consciousness,
    "death": checks.death,
    "stun": checks.stun,
}


@verb(
    "Fights",
    "check WHO knockdown|consciousness|death|stun [±N [label]]… [=DICE]",
    "Call for one of the checks yourself, with its consequences.",
)
def check(words: Words, play: Play) -> None:
    phrases.expect(words, _CHECKS)
    who = phrases.person(words, play.state)
    kind = words.keyword(*_CHECKS) or words.missing("knockdown, consciousness, death or stun")
    tail = phrases.tail(words, play.state, who, ())
    words.end()
    if kind == "stun" and not play[who].stunned:
        raise Refusal(f"{play.name(who)} is not stunned.")
    play.supply(tail.dice)
    play.for_every_step = tuple(tail.modifiers)
    _CHECKS[kind](play, who)


@verb("Fights", "rest MINUTES [WHO…]", "Recover 1 FP and 1 QP for each 10 minutes, and lose shock.")
def rest(words: Words, play: Play) -> None:
    minutes = words.number("the minutes", 1)
    words.keyword("minutes", "min")
    named = [] if words.keyword("party") else phrases.people(words, play.state)
    words.end()
    pools.rest(play, minutes, named or [pc.id for pc in play.state.party])
