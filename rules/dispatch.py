"""Hand a line to its verb."""

from collections.abc import Collection

from rules.errors import Refusal
from rules.language.verbs import VERBS, Verb
from rules.language.words import Incomplete, Words
from rules.play.play import Play
from rules.points import learning


def verb_of(words: Words) -> Verb:
    """A first word that is a verb is always the verb. Anything else begins a roll."""
    if name := words.keyword(*VERBS):
        return VERBS[name]
    first = words.tokens[0]
    for verb in VERBS.values():
        if first.kind == "word" and verb.short == first.text.lower():
            words.take()
            return verb
    return VERBS["roll"]


def _read(verb: Verb, words: Words, play: Play) -> None:
    """A line with a verb and ids must go on working: `hit guard 2 cr`, once there is a Guard 2."""
    first, logged, places = words.place, len(play.events), list(play.places)
    try:
        verb.read(words, play)
    except Refusal as refusal:
        if words.borrowed is None or not first or len(play.events) > logged:
            raise
        again = words.again()
        again.place, again.usage, play.places, play.forecast = first, verb.usage, places, ""
        try:
            verb.read(again, play)
        except Refusal:
            raise refusal from None


def perform(words: Words, play: Play) -> None:
    if words.done:
        raise Incomplete("Type a command, or a character and a skill.")
    verb = verb_of(words)
    words.usage = verb.usage
    play.force = (not verb.text and words.force()) or play.force
    _read(verb, words, play)
    for who, skill in list(play.successes):
        learning.after_success(play, who, skill)
    play.finish()


def run(line: str, play: Play, meant: Collection[str] = ()) -> None:
    perform(Words(line, meant), play)
