"""Verbs for a fight: who is in it, whose turn it is, and attacks."""

from itertools import cycle

from rules import limits
from rules.book.conditions import DEAD
from rules.errors import Refusal
from rules.fights import turns
from rules.fights.clearing import clear_up
from rules.fights.gang import Gang, read_band
from rules.fights.reading import FLAGS, read_attack
from rules.fights.spawning import Spawn, keep_npc
from rules.fights.turns import BeginFight, next_turn
from rules.language import phrases
from rules.language.amounts import dice_amount, supply_amounts
from rules.language.labels import free_text
from rules.language.matching import Names
from rules.language.tail import expect, read_tail
from rules.language.verbs import verb
from rules.language.words import Token, Words
from rules.log.steps import Step
from rules.names import key, tidy
from rules.play.amount import Amount
from rules.play.command import Command
from rules.play.play import Play


@verb(
    "Fights",
    "spawn [N] TEMPLATE",
    "Make numbered NPCs from a sheet, or from a bare name with 10 in everything.",
    text=True,
)
def spawn(words: Words, play: Play) -> Command:
    count = dice_amount(words) or Amount(
        words.number("how many", 1, limits.SPAWN) if words.at_number() else 1
    )
    supply_amounts(words, play, count, [""])
    start = words.place
    on_file = [n for n in phrases.characters(play.state).names if play[n.value].origin != "spawned"]
    template = words.maybe(Names(on_file))
    if template and words.done:
        return Spawn(count, template.value)
    if template and words.peek(1) is None and (words.at_number() or words.fork().keyword("force")):
        raise Refusal(
            f'"{words.take().text}" has no place after {template.shown}. Usage: {words.usage}'
        )
    words.place = start
    name = _new_name(words)
    # `spawn 3 guards` must not make blank Guards beside a sheet called Guard.
    if sheets := [n for n in on_file if key(name) in (f"{key(n.shown)}s", f"{key(n.value)}s")]:
        return Spawn(count, sheets[0].value)
    if start == 1 and words.tokens[-1].kind == "word" and words.tokens[-1].text.isdigit():
        raise Refusal(
            "How many goes first, as in `spawn 3 guard`. Quote a name that ends in a number."
        )
    return Spawn(count, name=name)


def _new_name(words: Words) -> str:
    name = tidy(free_text(words, "the name")) or words.missing("a name")
    if not any(c.isalpha() for c in key(name)) or len(name) > limits.NAME_LENGTH:
        raise Refusal(f"A name needs a letter, and at most {limits.NAME_LENGTH} characters.")
    return name


@verb(
    "Fights",
    "keep WHO [NAME]",
    "Keep a spawned NPC, who would otherwise leave when the next session starts.",
    text=True,
    free_words=True,
)
def keep(words: Words, play: Play) -> None:
    who = phrases.person(words, play.state)
    words.keyword("as")
    keep_npc(play, who, play.name(who) if words.done else _new_name(words))


@verb(
    "Fights",
    "fight [WHO…] | fight end [clear [except holds|scene|WHO…]]",
    "Begin a fight with the party, the NPCs in play and those named; add to it; or end it. "
    "`clear` also ends the holds and the scene's modifiers, and sends the spawned NPCs away.",
)
def fight(words: Words, play: Play) -> Command | None:
    if words.keyword("end"):
        if words.current and words.keyword("clear"):
            _clear(words, play)
        else:
            words.end()
            turns.finish(play)
        return None
    thrown = [token for token in words.tokens if token.kind == "dice"]
    words.tokens = [token for token in words.tokens if token.kind != "dice"]
    named = phrases.people(words, play.state)
    words.tokens += thrown
    play.supply(read_tail(words, play.state, "", ()).dice)
    fresh = play.state.fight is None
    here = [c.id for c in play.state.roster if c.presence == "in" and DEAD not in c.conditions]
    return BeginFight(tuple(dict.fromkeys([*here, *named] if fresh else named)), fresh)


def _clear(words: Words, play: Play) -> None:
    spared, kept = list[str](), list[str]()
    excepting = words.keyword("except")
    while excepting and not (words.done and (spared or kept)):
        if word := words.keyword("holds", "scene"):
            kept.append(word)
        else:
            spared.append(phrases.person(words, play.state))
        words.keyword("and", ",")
    words.end()
    clear_up(play, spared, "holds" not in kept, "scene" not in kept)


@verb(
    "Fights",
    "next [idle] [=DICE]…",
    "The next turn, with its rolls: stun, then consciousness, then WILL at 0 FP. "
    "An `idle` turn needs only the first.",
    short="n",
)
def advance(words: Words, play: Play) -> Command:
    tail = read_tail(words, play.state, "", ["idle"])
    words.end()
    if tail.modifiers:
        raise Refusal("`next` takes no modifier. Give it when the roll is asked for, or use `fix`.")
    play.supply(tail.dice)
    return next_turn(play.state, "idle" in tail.flags)


@verb(
    "Fights",
    "attack A B [WEAPON] [@LOCATION] [RANGE] [shots N] [OPTION]… [±N [label]]… [DEFENCE] [=DICE]…",
    "Attack, defence and damage; dice are for those and then for each check. In a fight, "
    "`a B` is the usual attack of whoever's turn it is, and `a` alone is their last again. "
    "Options: allout, strong, double, feint, deceptive [N], telegraphic, rapid, flurry, mighty, "
    "dual [WEAPON] [at WHO], moving, aim, braced, close, mode NAME, xN for shots, beam, bane, "
    "ground, near WHO DISTANCE, crit=DICE, "
    "speed N, size ±N|Nyd, dr N, injury N. Defences: dodge, parry, block, cast SPELL, nodef, "
    "with retreat, drop, acrobatic or feverish; a modifier after one is its.",
    short="a",
)
def attack(words: Words, play: Play) -> Command:
    return read_attack(words, play)


@verb(
    "Fights",
    "gang NAMES… vs NAMES… [as for attack]",
    "Several attack as one entry: `gang guards vs mara rook` shares the Guards between the two. "
    "The words of `attack` apply to each, and the dice are their rolls to hit, in order.",
    since=2,
)
def gang(words: Words, play: Play) -> Command:
    expect(words, FLAGS, stop=["vs"])
    state = play.state
    band = read_band(words, state)
    while not words.keyword("vs"):
        if words.done:
            words.missing("`vs` and whom they attack")
        words.keyword("and", ",")
        band += read_band(words, state)
    band, targets = list(dict.fromkeys(band)), phrases.group(words, state)
    attacks = []
    for who, target in zip(band, cycle(targets)):
        named = [Token("quoted", who, -1), Token("quoted", target, -1)]
        own = words.fork([*named, *words.tokens[words.place :]])
        own.place = 0
        attacks.append(read_attack(own, play))
    words.remarks += own.remarks
    if len(attacks) == 1:
        return attacks[0]
    dice, play.places = play.places, []
    if len(dice) > len(band) or play.named:
        raise Refusal(f"The line takes {len(band)} sets of dice at most: one roll to hit for each.")
    for who, given in zip(band, dice, strict=False):
        play.supply_for(Step.ATTACK.of(who), given)
    return Gang(tuple(band), tuple(attacks))
