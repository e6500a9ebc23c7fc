"""Verbs for damage, checks, pools, posture and conditions."""

from rules import limits
from rules.book.conditions import KNOWN
from rules.dice import DAMAGE_WORDS, read_damage
from rules.errors import Refusal
from rules.health import pools
from rules.health.checks import CALLED, CallCheck
from rules.health.distraction import WILL
from rules.health.events import PostureChanged
from rules.health.pools import ChangePool
from rules.health.wounds import Hit
from rules.language import phrases
from rules.language.amounts import duration, signed_amount, supply_amounts
from rules.language.labels import free_text, last_flag
from rules.language.lasting import lasting
from rules.language.matching import Name, Names
from rules.language.tail import expect, read_tail
from rules.language.verbs import verb
from rules.language.words import Words
from rules.log.effects import EffectBegan
from rules.names import key, listed, tidy
from rules.play import maneuvers
from rules.play.command import Command
from rules.play.play import Play
from rules.rolls.reading import notation
from rules.sheet.effect import Effect
from rules.tables import POSTURES

_CONDITIONS = [name for name, row in KNOWN.items() if not row.stance]
_DERIVED = ("reeling", "tired", "exhausted", "shock")
_POSTURES = Names(Name(p, p, ("prone",) if p == "lying" else ()) for p in POSTURES)
# Beside a known condition, these say that it is to end, or how long it lasts.
_QUALIFIERS = ("off", "none", "no", "not", "clear", "end", "ends", "over")


@verb(
    "Fights",
    "hit WHO DAMAGE [@LOCATION] [half] [beam] [dr N] [injury N] [=DICE]…",
    "Damage through DR and wounding: `7 cut`, `2d+3(2) pi`. Dice are for it, then each check.",
)
def hit(words: Words, play: Play) -> Command:
    expect(words, ("half", "beam"), stop=("dr", "injury"))
    who = phrases.group(words, play.state, before_words=True)
    text = words.take().text if words.at("quoted") else notation(words)
    while words.current and (more := words.keyword(*DAMAGE_WORDS)):
        text += f" {more}"
    damage = read_damage(text)
    tail = read_tail(
        words, play.state, who[0], ("half", "beam"), ("dr", "injury"), located=True, steps=[WILL]
    )
    words.end()
    if damage.muscle or tail.modifiers:
        raise Refusal("`hit` has no attacker, so give all of the damage as dice or a number.")
    play.supply(tail.dice)
    if given := tail.named.get(WILL):
        for one in who:
            with play.part_of(one, who):
                play.supply_for(WILL, given)
    half, beam, numbers = "half" in tail.flags, "beam" in tail.flags, tail.numbers
    part = tail.part or "torso"
    ruled = numbers.get("dr"), numbers.get("injury"), "bane" in tail.flags
    return Hit(tuple(who), str(damage), part, half, beam, *ruled)


@verb(
    "Fights",
    "check WHO knockdown|consciousness|death|stun [±N [label]]… [=DICE]",
    "Call for one of the checks yourself, with its consequences.",
)
def check(words: Words, play: Play) -> Command:
    expect(words, CALLED)
    who = phrases.group(words, play.state)
    kind = words.keyword(*CALLED) or words.missing("knockdown, consciousness, death or stun")
    tail = read_tail(words, play.state, who[0], ())
    words.end()
    play.supply(tail.dice)
    return CallCheck(tuple(who), kind, tuple(tail.modifiers))  # type: ignore[arg-type]


def _change(words: Words, play: Play, who: list[str], name: str) -> Command:
    having = [one for one in who if name in play.profile(one).pools]
    if not having:
        profile = play.profile(who[0])
        raise Refusal(f"{profile.name} has no {name}, only {listed(profile.pools)}.")
    amount = signed_amount(words, "the change")
    supply_amounts(words, play, amount, having)
    secret = last_flag(words.tokens[words.place :]) == "secret"
    if secret:
        words.strike(words.tokens[-1:])
    return ChangePool(tuple(having), name, amount, free_text(words, "the reason"), secret)


@verb(
    "Rulings",
    "hp|fp|qp WHO ±N [REASON] [secret]",
    "Change a pool outright, with no checks. The amount may be dice, as in `hp party +1d`.",
    text=True,
)
def pool(words: Words, play: Play) -> Command:
    return _change(words, play, phrases.group(words, play.state), words.verb.upper())


@verb(
    "Rulings", "pool WHO NAME ±N [REASON] [secret]", "Change a pool of the sheet's own.", text=True
)
def own_pool(words: Words, play: Play) -> Command:
    who = phrases.group(words, play.state, before_words=True)
    names = dict.fromkeys(name for one in who for name in play.profile(one).pools)
    return _change(words, play, who, words.name("a pool", Names(Name(n, n) for n in names)).value)


def _set_posture(play: Play, who: str, name: str) -> None:
    posture = next(known for known in POSTURES if known == name)
    rising = (play[who].posture, posture) == ("lying", "standing")
    # Between kneeling and standing is only a step, and crouching is free.
    stepped = {play[who].posture, posture} <= {"standing", "crouching", "kneeling"}
    if not stepped and posture != play[who].posture:
        maneuvers.end(play, who, "changing posture")
    play.log(PostureChanged(who, posture))
    if rising and play.state.fight:
        play.say("Standing up from lying takes two changes of posture")


@verb("Rulings", "posture WHO POSTURE", f"One of {listed(POSTURES)}.")
def posture(words: Words, play: Play) -> None:
    who = phrases.group(words, play.state, before_words=True)
    chosen = words.name("a posture", _POSTURES).value
    words.end()
    for one in who:
        _set_posture(play, one, chosen)


def _known_condition(words: Words, play: Play) -> str:
    """Only a name's start stands for it: `wounded` is the GM's own word, not mortally wounded."""
    start, own = words.place, play.book.setup.conditions
    known = words.maybe(Names(Name(c, c) for c in (*_CONDITIONS, *own)), _POSTURES)
    spellings = (known.shown, *known.aliases) if known else ()
    if known and any(key(name).startswith(key(words.tokens[start].text)) for name in spellings):
        if words.done:
            return known.value
        token = words.tokens[words.place]
        if token.text[:1].isdigit() or token.text.lower() in (*_QUALIFIERS, "for", "force"):
            if token.text.lower() == "for":
                words.take()
                duration(words)
            raise Refusal(
                f'"{token.text}" has no place after {known.value}. `clear` ends a condition.'
            )
    words.place = start
    return ""


@verb(
    "Rulings",
    "condition WHO CONDITION [for DURATION]",
    f"Mark someone {listed(_CONDITIONS)}, or with any word of your own.",
    text=True,
    free_words=True,
)
def condition(words: Words, play: Play) -> None:
    state, lasts = play.state, lasting(words)
    implied = (
        state.turn
        and not words.knows(phrases.characters(state))
        and _known_condition(words.fork(), play)
    )
    who = [state.turn] if implied else phrases.group(words, state, before_words=True)
    if words.fork().keyword("not", "no") and words.peek(1):
        raise Refusal(
            "`clear WHO CONDITION` ends a condition. Quote one that begins with that word."
        )
    name = _known_condition(words, play) or tidy(free_text(words, "the condition"))
    name = name or words.missing("a condition")
    held = [key(row.name) for row in play.book.settings.thresholds]
    if key(name) in (*_DERIVED, *held):
        raise Refusal(f"{name} follows from pools and holds; change those instead.")
    if not key(name) or len(name) > limits.NAME_LENGTH:
        raise Refusal(f"A condition needs a name, of at most {limits.NAME_LENGTH} characters.")
    if lasts and name in POSTURES:
        raise Refusal("A posture lasts until it is changed, and takes no `for`.")
    if not lasts and all(key(name) in map(key, play[one].conditions) for one in who):
        raise Refusal(f"{play.name(who[0])} is {name} already.")
    for one in who:
        if name in POSTURES:
            _set_posture(play, one, name)
        else:
            pools.condition(play, one, name)
        if lasts:
            play.log(EffectBegan(Effect(name, "condition"), one, lasts, keeps=True))
