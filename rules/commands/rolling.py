"""Verbs that roll dice outside an exchange of blows."""

from msgspec.structs import replace

from rules.commands import phrases
from rules.commands.matching import Name, Names
from rules.commands.phrases import ROLL_WORDS, Tail
from rules.commands.verbs import VERBS, verb
from rules.commands.words import Words
from rules.dice import read_damage, read_dice
from rules.errors import Refusal
from rules.play import checks, magic, rolls
from rules.play.answers import Given
from rules.play.rolls import Attempt
from rules.play.table import Play

_ONE_SET = "A roll takes one set of dice"


def _single(attempt: Attempt, places: int = 1, what: str = _ONE_SET) -> Attempt:
    Tail(dice=list(attempt.dice)).at_most(places, what)
    return attempt


def _party(words: Words, play: Play, what: str = "") -> list[Attempt]:
    """The words after `party`: one roll for each, with dice by name."""
    state, party = play.state, [pc.id for pc in play.state.party]
    if not party:
        raise Refusal("There is no one in the party to roll.")
    what = what or phrases.subject(words, state, *party)
    tail, given = Tail(), dict[str, tuple[Given, ...]]()
    # A label must not swallow the `mara` of `mara=9`.
    named = {t.text.lower() for t, d in zip(words.tokens, words.tokens[1:], strict=False)
             if d.kind == "dice" and d.start == t.start + len(t.text)}  # fmt: skip
    words.keywords = {*words.keywords, *named}
    while phrases.tail(words, state, party[0], ROLL_WORDS, into=tail) and not words.done:
        who = phrases.person(words, state)
        if who not in party or who in given:
            why = "has dice already" if who in given else "is not in the party just now"
            raise Refusal(f"{play.name(who)} {why}.")
        given[who] = (phrases.dice(words) if words.at("dice") else words.missing("their dice"),)
    if tail.dice:
        raise Refusal(f"In a party roll, say whose dice they are: {party[0]}{tail.dice[0]}.")
    return [replace(tail.attempt(who, what), dice=given.get(who, ())) for who in party]


@verb(
    "Rolls",
    "roll WHO TRAIT [±N [label]]… [on ATTR] [secret] [nohash] [=DICE]",
    "Roll a skill, attribute, defence or bare number. The word `roll` may be left out. "
    "WHO may be `party`, with dice as `mara=9`.",
)
def roll(words: Words, play: Play) -> None:
    phrases.expect(words, ROLL_WORDS)
    if words.keyword("party"):
        rolls.party_roll(play, _party(words, play))
        return
    who = phrases.person(words, play.state, () if words.place else [*VERBS, "party"])
    attempt = _single(phrases.attempt(words, play.state, who))
    words.end()
    rolls.roll(play, attempt)


def _sides(words: Words, play: Play) -> tuple[Attempt, Attempt]:
    phrases.expect(words, ROLL_WORDS, stop=["vs"])
    first = phrases.attempt(words, play.state, phrases.person(words, play.state))
    if not words.keyword("vs"):
        words.missing("`vs` and the other side")
    second = phrases.attempt(words, play.state, phrases.person(words, play.state))
    words.end()
    return first, second


@verb("Rolls", "contest WHO TRAIT … vs WHO TRAIT …", "A Quick Contest; each side is a roll.")
def contest(words: Words, play: Play) -> None:
    first, second = _sides(words, play)
    what = "Each side takes one set of dice"
    rolls.contest(play, (_single(first, 1, what), _single(second, 1, what)))


@verb(
    "Rolls",
    "regular WHO TRAIT … vs WHO TRAIT …",
    "A Regular Contest: both roll until just one succeeds. Each side may give dice for each round.",
)
def regular(words: Words, play: Play) -> None:
    rolls.regular_contest(play, _sides(words, play))


def notation(words: Words) -> str:
    """Dice or damage, which may have spaces anywhere in it."""
    found = []
    while words.at("modifier") or (words.at("word") and words.at_name()):
        found.append(words.take().text)
    return " ".join(found) or words.missing("dice, such as 2d+1")


@verb("Rolls", 'dice DICE ["label"] [secret] [=DICE]', "Roll any dice: `2d+1`, `6dx2`, `1d20`.")
def dice(words: Words, play: Play) -> None:
    phrases.expect(words, ["secret"])
    text, label = notation(words), "dice"
    try:
        thrown = read_dice(text)
    except Refusal:
        if not text[-1:].isalpha() and not text.lower().endswith(("pi-", "pi+", "pi++")):
            raise
        damage = read_damage(text)
        thrown, label = damage.dice, f"damage {damage}"
        if damage.muscle or not thrown.count:
            raise
    label = words.take().text if words.at("quoted") else label
    tail = phrases.tail(words, play.state, "", ["secret"])
    words.end()
    if tail.modifiers:
        raise Refusal("Put the adds with the dice, as in 2d+1.")
    play.supply(tail.at_most(1, _ONE_SET))
    play.throw("dice", thrown, label, secret="secret" in tail.flags)


@verb(
    "Magic and the mind",
    "cast WHO SPELL [vs WHO] [cost N] [range N] [running N] [concentrating N] [lowmana] …",
    "Cast and pay. With `vs`, the subject resists with WILL; dice are the caster's, then theirs.",
)
def cast(words: Words, play: Play) -> None:
    flags, numbers = (*ROLL_WORDS, "lowmana"), ("cost", "range", "running", "concentrating")
    phrases.expect(words, flags, stop=["vs"])
    who = phrases.person(words, play.state)
    spells = [skill for skill in play.profile(who).skills.values() if skill.spell]
    if not spells:
        mundane = " is on the mundane path and" if play.profile(who).path == "mundane" else ""
        raise Refusal(f"{play.name(who)}{mundane} has no spells.")
    spell = words.name("one of their spells", Names(Name(s.id, s.name) for s in spells)).value
    tail = phrases.tail(words, play.state, who, flags, numbers)
    subject = _subject(words, play, tail, flags, numbers)
    own = (
        (-tail.numbers.get("range", 0), "range"),
        (-tail.numbers.get("running", 0), "spells running"),
        (-3 * tail.numbers.get("concentrating", 0), "concentrating"),
    )
    attempt = tail.attempt(who, spell)
    magic.cast(play, attempt, subject, tail.numbers.get("cost"), own, "lowmana" in tail.flags)


def _subject(
    words: Words, play: Play, tail: Tail, flags: tuple[str, ...], numbers: tuple[str, ...] = ()
) -> Attempt | None:
    """`vs WHO`. What follows is still the attacker's, unless it follows the word `will`."""
    subject = None
    if words.keyword("vs"):
        words.keywords = {*words.keywords, "will"}
        who = phrases.person(words, play.state)
        phrases.tail(words, play.state, who, flags, numbers, into=tail)
        own = phrases.tail(words, play.state, who, ROLL_WORDS) if words.keyword("will") else Tail()
        own.flags |= tail.flags & {"secret"}
        tail.dice += own.dice
        subject = replace(own.attempt(who, "WILL"), dice=())
    words.end()
    what = "This takes dice for the attempt and the resistance" if subject else _ONE_SET
    play.supply(tail.at_most(2 if subject else 1, what))
    return subject


@verb(
    "Magic and the mind",
    "psi WHO TRAIT … vs WHO [will ±N]",
    "A psi skill, IN or PER against WILL, under the Rule of 16.",
)
def psi(words: Words, play: Play) -> None:
    phrases.expect(words, ROLL_WORDS, stop=["vs"])
    who = phrases.person(words, play.state)
    what = phrases.trait(words, play.state, who)
    tail = phrases.tail(words, play.state, who, ROLL_WORDS)
    subject = _subject(words, play, tail, ROLL_WORDS) or words.missing("`vs` and the subject")
    magic.psi(play, tail.attempt(who, what), subject)


@verb(
    "Magic and the mind",
    "fright WHO [±N [label]]… [=DICE [=DICE]]",
    "A fright check, capped at 13. A failure rolls for the table. WHO may be `party`.",
)
def fright(words: Words, play: Play) -> None:
    phrases.expect(words, ROLL_WORDS)
    if words.keyword("party"):
        attempts = _party(words, play, "WILL")
        play.foretell(lambda: f"Fright checks for {len(attempts)}, each at WILL and at most 13")
        for attempt in attempts:
            checks.fright(play, attempt, f"roll:{attempt.who}")
        return
    who = phrases.person(words, play.state)
    attempt = phrases.tail(words, play.state, who, ROLL_WORDS[1:]).attempt(who, "WILL")
    words.end()
    checks.fright(play, _single(attempt, 2, "A fright check takes dice for WILL and the table"))


@verb(
    "Magic and the mind",
    "selfcontrol|self-control WHO [DISADVANTAGE] [NUMBER] [±N [label]]… [=DICE]",
    "A self-control roll, at the trait's own number, or 12.",
    short="sc",
)
def self_control(words: Words, play: Play) -> None:
    phrases.expect(words, ["secret"])
    who = phrases.person(words, play.state)
    traits = {n: t for n, t in play.profile(who).sheet.traits.items() if t.disadvantage}
    rated = [name for name, trait in traits.items() if trait.self_control] or list(traits)
    if len(rated) == 1 and (not words.at_name() or words.at_number()):
        name = rated[0]
    elif not traits:
        raise Refusal(f"{play.name(who)} has no disadvantage to control.")
    else:
        name = words.name("one of their disadvantages", Names(Name(n, n) for n in traits)).value
    number = traits[name].self_control or 12
    number = words.number("the number", 3, 18) if words.at("word") and words.at_number() else number
    tail = phrases.tail(words, play.state, who, ["secret"])
    words.end()
    play.supply(tail.at_most(1, _ONE_SET))
    checks.self_control(play, tail.attempt(who, name), number)


@verb(
    "Magic and the mind",
    "react|reaction [WHO] [±N [label]]… [secret] [=DICE]",
    "How an NPC takes to someone, with their reaction bonuses.",
)
def react(words: Words, play: Play) -> None:
    phrases.expect(words, ["secret"])
    who = phrases.person(words, play.state) if words.at_name() else ""
    tail = phrases.tail(words, play.state, who, ["secret"])
    words.end()
    play.supply(tail.at_most(1, _ONE_SET))
    checks.react(play, who, tail.modifiers, "secret" in tail.flags)


@verb("Magic and the mind", "effort WHO [±N [label]]… [=DICE]", "Extra effort: WILL, and 1 FP.")
def effort(words: Words, play: Play) -> None:
    phrases.expect(words, ROLL_WORDS[1:])
    who = phrases.person(words, play.state)
    tail = phrases.tail(words, play.state, who, ROLL_WORDS[1:])
    words.end()
    play.supply(tail.dice)
    checks.extra_effort(play, tail.attempt(who, "WILL"))
