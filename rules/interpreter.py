"""The way in: decide a line, preview it, complete it, or read a reply to a question."""

import re
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from rules import dispatch, limits
from rules.corrections import verbs as correcting_verbs  # noqa: F401
from rules.errors import Refusal
from rules.fights import verbs as fighting_verbs  # noqa: F401
from rules.grappling import verbs as grappling_verbs  # noqa: F401
from rules.language import phrases
from rules.language.verbs import TOPICS, VERBS, Verb
from rules.language.words import Completion, Incomplete, Words
from rules.log import event as e
from rules.log.state import State
from rules.magic import verbs as mind_verbs  # noqa: F401
from rules.names import printable
from rules.play.answers import Answer, Given, Question
from rules.play.play import Play
from rules.points import verbs as points_verbs  # noqa: F401
from rules.rolls import verbs as rolling_verbs  # noqa: F401
from rules.rolls.rolls import DEFENCES
from rules.rulings import verbs as ruling_verbs  # noqa: F401
from rules.sessions import verbs as sessions_verbs  # noqa: F401
from rules.telling.narration import narrate, sentences

Procedure = Callable[[Play], None]
_NOT_YET = {"Undid": "Undo", "Redid": "Redo", "Fixed": "Fix", "Rerolled": "Reroll"}
_FACES = re.compile(r"(?<![^\s=])[1-6](?:[ ,]+[1-6])+(?!\S)")
_BARE_DICE = re.compile(r"(?<!\S)(?=(?:\d[\d,]*|!\d+|\?|skip|pass|fail)(?!\S))", re.IGNORECASE)


class Preview(Struct, frozen=True):
    text: str
    # `refused` is a mistake, where `unfinished` only needs more words.
    refused: bool = False
    unfinished: bool = False
    rolls: bool = False
    completions: tuple[Completion, ...] = ()


def cleaned(line: str) -> str:
    if len(line) > limits.LINE_LENGTH:
        raise Refusal(
            f"A line holds at most {limits.LINE_LENGTH} characters; this has {len(line)}."
        )
    return printable(line)


def command(line: str) -> Procedure:
    return lambda play: dispatch.run(cleaned(line), play)


def _so_far(play: Play) -> list[str]:
    """What has been decided but not committed, which must not read as done."""
    told = (sentence.partition(" ") for sentence in sentences(narrate(play.events, play.start)))
    return [*(_NOT_YET.get(verb, verb) + space + rest for verb, space, rest in told), *play.changes]


def decide(procedure: Procedure, play: Play) -> None:
    """Leave the events in `play`, or raise a Refusal, or a Question with all that led to it."""
    try:
        procedure(play)
    except Question as question:
        question.answers = play.answers
        question.so_far = _so_far(play)
        raise
    if not play.events:
        raise Refusal("That would change nothing.")


def preview(line: str, play: Play) -> Preview:
    """What Enter would do. `play` must be in the preview manner; it rolls no dice."""
    try:
        words = Words(cleaned(line), completing=True)
    except Refusal as refusal:
        return Preview(str(refusal), refused=True)
    try:
        dispatch.perform(words, play)
        rolls = any(isinstance(event, e.Rolled | e.Thrown) for event in play.events)
        corrects = bool(play.events) and isinstance(play.events[0], e.Correction)
        text = " ".join(_so_far(play)) if corrects or not play.forecast else play.forecast
        found = Preview(text, rolls=rolls and not corrects)
    except Question as question:
        found = Preview(play.forecast or question.prompt, rolls=not _corrects(words))
    except Refusal as refusal:
        short = isinstance(refusal, Incomplete)
        found = Preview(str(refusal), refused=not short, unfinished=short)
    return replace(found, completions=tuple(dict.fromkeys(words.completions)))


def _corrects(words: Words) -> bool:
    return dispatch.verb_of(Words(words.line)).topic == "Corrections"


def is_verb(line: str, name: str) -> bool:
    words = Words(line)
    return not words.done and dispatch.verb_of(words).name == name


def who_is(name: str, state: State) -> str:
    """The id of the character that some typed words name."""
    words = Words(cleaned(name))
    words.usage = "a character's name or id"
    who = phrases.person(words, state)
    words.end()
    return who


def reference() -> dict[str, list[Verb]]:
    """Each verb once, by topic."""
    distinct = {verb.usage: verb for verb in reversed(VERBS.values())}
    verbs = list(reversed(distinct.values()))
    return {topic: [verb for verb in verbs if verb.topic == topic] for topic in TOPICS}


def reply(text: str, question: Question) -> Answer | None:
    """Read what was typed at a question. None if it is not an answer, and so is a new command."""
    old = question.answers.get(question.step, Answer())
    text = cleaned(text).strip()
    if question.kind == "confirm":
        choice = {"": "yes", "y": "yes", "yes": "yes", "n": "no", "no": "no"}.get(text.lower())
        return Answer(choice=choice) if choice else None
    if not text:
        return replace(old, given=question.stale or Given(), asked=question.asked)
    defences = (*DEFENCES, "nodef", "retreat") if question.step == "defence" else ()
    letters = {word[0]: word for word in defences if word != "nodef"}
    text = letters.get(text.lower(), text)
    # At a question the `=` before dice may be left out, and faces may be parted by spaces.
    text = re.sub(r"([-+−–=!]) +(?=\d)", r"\1", text)
    text = _FACES.sub(lambda faces: ",".join(re.findall(r"\d", faces[0])), text)
    words = Words(_BARE_DICE.sub("=", text))
    phrases.expect(words, defences)
    # A command begins with a letter. A slip such as `1o` must not be taken for one.
    if words.at_name() and words.tokens[0].text[:1].isalpha():
        return None
    answer = replace(old, given=None, asked=question.asked)
    while not words.done:
        answer = _reply_word(words, answer, question, defences)
    return answer


def _reply_word(
    words: Words, answer: Answer, question: Question, defences: tuple[str, ...]
) -> Answer:
    if words.at("dice"):
        if answer.given:
            raise Refusal("This step takes one set of dice: a sum, or the faces as 3,4,4.")
        return replace(answer, given=phrases.dice(words))
    # Dice that come with a change were rolled for the changed target, whatever it turns out to be.
    if words.at("modifier") and question.kind == "roll":
        return replace(answer, modifiers=(*answer.modifiers, phrases.modifier(words)), asked="")
    if word := words.keyword(*defences):
        changed = {"retreat": not answer.retreat} if word == "retreat" else {"choice": word}
        return replace(answer, asked="", **changed)
    raise Refusal(f'"{words.take().text}" does not answer this. Enter rolls; a number is dice.')


def told(play: Play) -> str:
    """What a decided command came to, in sentences."""
    return " ".join([*sentences(narrate(play.events, play.start)), *map(printable, play.changes)])
