"""Hand a line to its verb, with its words in the order that the verb reads them."""

from collections.abc import Iterator

from rules.errors import Refusal
from rules.language import phrases
from rules.language.tail import ROLL_WORDS, expect, read_tail
from rules.language.verb_names import SHORT
from rules.language.verbs import VERBS, Verb
from rules.language.words import Incomplete, Token, Words
from rules.log.state import State
from rules.names import nearest, words_of
from rules.play.abilities import ability_for
from rules.play.command import Command, carry_out
from rules.play.defences import DEFENCES
from rules.play.play import Play
from rules.points import learning
from rules.rolls.bracketed import Unbracketing
from rules.rolls.reading import names_spell
from rules.time.dispatcher import AFTER_A_COMMAND, TOPIC, Dispatcher

# How many words the names ahead of a verb may run to.
_LONGEST_NAMES = 24


def _verb_at(words: Words, place: int) -> Verb | None:
    token = words.tokens[place]
    word = token.text.lower() if token.kind == "word" else ""
    verb = VERBS.get(SHORT.get(word, word))
    return verb if verb and (words.current or verb.since == 1) else None


def _is_roll(words: Words, state: State) -> bool:
    """`mara lock` was Lockpicking before a name could come first, and still is.

    But `mara hp -3` is plainly no roll against her HP.
    """
    words = words.fork()
    expect(words, ROLL_WORDS)
    try:
        people = phrases.group(words, state, before_words=True)
        trait = phrases.subject(words, state, *people)
        if trait in state.profile(people[0]).pools and words.at("modifier", "throw"):
            return False
        base = read_tail(words, state, people[0], ROLL_WORDS, ["time"]).base
        words.force()
        # What is left of a party's roll can only be dice by name.
        if not (len(people) > 1 and words.tokens[-1].kind == "dice"):
            words.end()
        if trait not in DEFENCES:
            ability_for(state, people[0], trait, base)
    except Refusal:
        return False
    return True


def _is_spell(words: Words, state: State, verb: Verb, place: int) -> bool:
    """`zoe sleep vs thug` casts her spell of that name, where `zoe sleep 8h` puts her to bed."""
    after = words.peek(place + 1)
    counted = after is not None and after.kind == "word" and after.text[0].isdigit()
    return verb.topic == TOPIC and verb.since > 1 and not counted and names_spell(words, state)


def _all_names(words: Words, state: State, count: int) -> bool:
    names = words.fork(words.tokens[:count])
    try:
        return bool(phrases.people(names, state, phrases.anyone))
    except Refusal:
        return False


def verb_of(words: Words, state: State | None = None) -> tuple[Verb, Words]:
    """The verb, which comes first or after its names, and its words. With none, it is a roll."""
    words.keyword(*(name for name in VERBS if words.current or VERBS[name].since == 1))
    words.place = 0
    first = _verb_at(words, 0)
    # A character or a spell may be called by what has since become a verb.
    if first and (
        first.since == 1
        or state is None
        or not (_is_roll(words, state) or _is_spell(words, state, first, 0))
    ):
        words.place = 1
        return first, words
    for place in (
        range(1, min(len(words.tokens), _LONGEST_NAMES)) if state and words.current else ()
    ):
        assert state is not None
        verb = _verb_at(words, place)
        if verb and ("WHO" in verb.usage or verb.takes_actor) and _all_names(words, state, place):
            if _is_roll(words, state) or _is_spell(words, state, verb, place):
                break
            tokens = words.tokens
            turned = words.fork([tokens[place], *tokens[:place], *tokens[place + 1 :]])
            turned.place = 1
            return verb, turned
    return VERBS["cast" if state and words.current and names_spell(words, state) else "roll"], words


def _is_plain(words: Words, state: State) -> bool:
    """Whether no mistyped name can be what follows: nothing does, or one of their spells."""
    return words.done or (words.current and names_spell(words, state))


def _readings(verb: Verb, words: Words, tried: Words, state: State) -> Iterator[Words]:
    """Other ways to read a line that was refused as it stands."""
    if tried.borrowed is not None and words.place:
        # A line with a verb and ids must go on working: `hit guard 2 cr`, once there is a Guard 2.
        apart = words.fork()
        apart.apart = tried.borrowed
        yield apart
    if state.turn and verb.takes_actor and (not verb.free_words or _is_plain(words, state)):
        try:
            named = words.knows(phrases.characters(state)) or words.fork().keyword("party")
        except Refusal:
            return
        if verb.two_sided or not named:
            tokens, place = words.tokens, words.place
            actor = Token("quoted", state.turn, -1)
            yield words.fork([*tokens[:place], actor, *tokens[place:]])


def _knows_better(implied: Words, tried: Words, words: Words, state: State) -> bool:
    """In `a mara bite` on another's turn, the word after Mara is no slip for a second name."""
    names, first, word = phrases.characters(state), words.fork(), tried.peek()
    actor = first.maybe(names) if len(first.matches(names)) == 1 else None
    if not (actor and word) or actor.value == state.turn or first.place != tried.place:
        return False
    if tried.knows(names) or implied.place - 1 < tried.place:
        return False
    known = {part for name in names.names for part in words_of(name.shown)}
    return implied.place - 1 > tried.place or not nearest(word.text[:100], known, 1)


def _read(verb: Verb, words: Words, play: Play) -> tuple[Command | None, Words]:
    logged, places, tried = len(play.events), list(play.places), words.fork()
    try:
        return verb.read(tried, play), tried
    except Refusal as first:
        refusal = first
    for other in _readings(verb, words, tried, play.state):
        if len(play.events) > logged:
            break
        play.places, play.named, play.forecast = list(places), {}, ""
        try:
            return verb.read(other, play), other
        except Refusal as second:
            # The reading that got further into the line knows better what is wrong with it.
            implied = len(other.tokens) > len(tried.tokens)
            if (
                implied
                and (other.place - 1 > tried.place or not tried.at("word", "quoted"))
                and tried.place == words.place
            ) or (implied and _knows_better(other, tried, words, play.state)):
                refusal = second
    raise refusal


def resolve(words: Words, play: Play) -> Command | None:
    """Read a line. One that needs no dice is carried out as it is read."""
    if words.done:
        raise Incomplete("Type a command, or a character and a skill.")
    brackets = Unbracketing(words, play, verb_of)
    verb, words = verb_of(brackets.words, play.state)
    words.verb, words.usage = verb.name, verb.usage
    play.force = (not verb.text and words.force()) or play.force
    command, words = _read(verb, words, play)
    play.remarks += words.remarks
    return brackets.finished(command)


def complete(command: Command | None, play: Play) -> None:
    """Carry a command out to its end."""
    if command:
        carry_out(command, play)
    for follow in AFTER_A_COMMAND:
        follow(command, play)
    for who, skill in list(play.successes):
        learning.after_success(play, who, skill)
    play.finish()


def perform(words: Words, play: Play) -> None:
    complete(resolve(words, play), play)


Dispatcher.verb_of, Dispatcher.resolve = verb_of, resolve
