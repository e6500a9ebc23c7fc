"""The way in: decide a line, preview it, complete it, or read a reply to a question."""

import re
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from rules import dispatch, limits
from rules.errors import Refusal
from rules.language import phrases
from rules.language.tail import LATER_GUARD_WORDS, dice, expect, modifier
from rules.language.verbs import TOPICS, VERBS, Verb
from rules.language.words import Completion, Incomplete, Words
from rules.log.corrections import Correction
from rules.log.rolled import Remarked, Roll, Rolled, Thrown
from rules.log.secrets import secrets_in
from rules.log.state import State
from rules.log.steps import Step
from rules.names import key, printable
from rules.play.answers import Answer, Answers, Exchange, Given, Question
from rules.play.defences import DEFENCES
from rules.play.exchanges import take_up
from rules.play.play import Play
from rules.views.narration import narrate, sentences

Procedure = Callable[[Play], None]
_NOT_YET = {
    "Undid": "Undo",
    "Redid": "Redo",
    "Fixed": "Fix",
    "Rerolled": "Reroll",
    "Revealed": "Reveal",
}
_AFTER_MODIFIERS = ("vs", "force", *DEFENCES)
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
    return lambda play: dispatch.perform(Words(cleaned(line)), play)


def answering(exchange: Exchange, answers: Answers) -> Procedure:
    return lambda play: dispatch.complete(take_up(play, exchange, answers), play)


def _so_far(play: Play) -> list[str]:
    """What has been decided but not committed, which must not read as done."""
    told = (sentence.partition(" ") for sentence in sentences(narrate(play.events, play.start)))
    return [*(_NOT_YET.get(verb, verb) + space + rest for verb, space, rest in told), *play.changes]


def decide(procedure: Procedure, play: Play) -> None:
    """Leave the events in `play`, or raise a Refusal, or a Question with all that led to it."""
    try:
        procedure(play)
    except Question as question:
        question.answers, question.resolved = play.answers, play.resolved
        question.so_far = _so_far(play)
        # Whatever follows from a secret roll is secret too.
        question.secret = question.secret or secrets_in([*play.events, Remarked("")])[-1]
        raise
    if not play.events:
        raise Refusal("That would change nothing.")
    if play.exchange:
        play.events[0] = replace(play.events[0], exchange=play.exchange.id)
    first = play.events[0]
    if (
        play.resolved
        and not isinstance(first, Correction)
        and any(isinstance(x, Roll) for x in play.events)
    ):
        play.events[0] = replace(first, meant=play.resolved.meant)


def preview(line: str, play: Play) -> Preview:
    """What Enter would do. `play` must be in the preview manner; it rolls no dice."""
    try:
        words = Words(cleaned(line), completing=True)
    except Refusal as refusal:
        return Preview(str(refusal), refused=True)
    try:
        dispatch.perform(words, play)
        rolls = any(isinstance(event, Rolled | Thrown) for event in play.events)
        corrects = bool(play.events) and isinstance(play.events[0], Correction)
        text = " ".join(_so_far(play)) if corrects or not play.forecast else play.forecast
        found = Preview(text, rolls=rolls and not corrects)
    except Question as question:
        found = Preview(play.forecast or question.prompt, rolls=not _corrects(words))
    except Refusal as refusal:
        short = isinstance(refusal, Incomplete)
        found = Preview(str(refusal), refused=not short, unfinished=short)
    if play.remarks and not found.refused:
        found = (
            replace(found, text=f"{found.text.removesuffix('.')}; {'; '.join(play.remarks)}")
            if play.forecast
            else found
        )
    if play.offers and not (found.refused or found.unfinished or _corrects(words)):
        maybe = ", or ".join(offer.told for offer in play.offers)
        found = replace(found, text=f"{found.text.removesuffix('.')}; Tab: {maybe}")
        words.completions[:0] = [_taking(line, str(offer)) for offer in play.offers]
    return replace(found, completions=tuple(dict.fromkeys(words.completions)))


class _WouldRoll(Exception):
    pass


def _no_dice(sides: int) -> int:
    raise _WouldRoll


def asked_anew(exchange: Exchange, step: str, answer: Answer, play: Play) -> Question | None:
    """The roll as an answer's modifiers and choices would leave it. It throws no dice.

    None if it would not be asked for. `play` must be in the asking manner.
    """
    play.roller = _no_dice
    try:
        answering(exchange, exchange.answers | {step: replace(answer, given=None)})(play)
    except Question as question:
        return question if question.kind == "roll" else None
    except _WouldRoll:
        pass
    return None


def _taking(line: str, offer: str) -> Completion:
    """The line with a modifier for its first roll, ahead of whatever belongs to another."""
    tokens = Words(line).tokens[2:]
    later = (t.start for t in tokens if t.kind == "word" and t.text.lower() in _AFTER_MODIFIERS)
    if (start := next(later, None)) is not None:
        return Completion(start, f"{offer} {line[start:]}")
    return Completion(len(line), offer if line.endswith(" ") else f" {offer}")


def _corrects(words: Words) -> bool:
    return dispatch.verb_of(Words(words.line))[0].topic == "Corrections"


def is_verb(line: str, name: str, state: State | None = None) -> bool:
    words = Words(line)
    return not words.done and dispatch.verb_of(words, state)[0].name == name


def who_is(name: str, state: State) -> str:
    """The id of the character that some typed words name."""
    words = Words(cleaned(name))
    words.usage = "a character's name or id"
    who = phrases.anyone(words, state)
    words.end()
    return who


def reference() -> dict[str, list[Verb]]:
    """Each verb once, by topic."""
    distinct = {verb.usage: verb for verb in reversed([*VERBS.values()])}
    verbs = list(reversed(distinct.values()))
    return {topic: [verb for verb in verbs if verb.topic == topic] for topic in TOPICS}


def reply(text: str, question: Question) -> Answer | None:
    """Read what was typed at a question. None if it is not an answer, and so is a new command."""
    old = question.answers.get(question.step, Answer())
    text = cleaned(text).strip()
    text = text or question.usual
    if question.kind == "amount":
        return _amount_reply(text, question)
    if question.kind == "confirm":
        choice = {"": "yes", "y": "yes", "yes": "yes", "n": "no", "no": "no"}.get(text.lower())
        return Answer(choice=choice) if choice else None
    if question.kind == "words":
        verbs = {word for verb in VERBS.values() for word in (verb.name, verb.short) if word}
        begun = text.lower().partition(" ")[0] in verbs
        return None if begun else Answer(choice=text, asked=question.asked)
    if not text:
        return replace(old, given=question.stale or Given(), asked=question.asked)
    if blocking := _blocking_spell(text, question):
        old, text = replace(old, choice=blocking[0]), blocking[1]
    usual = (*DEFENCES, "nodef", "retreat") if Step.DEFENCE.names(question.step) else ()
    letters = {word[0]: word for word in usual if word != "nodef"}
    defences = (*usual, *LATER_GUARD_WORDS) if usual else ()
    text = letters.get(text.lower(), text)
    # At a question the `=` before dice may be left out, and faces may be parted by spaces.
    text = re.sub(r"([-+−–=!]) +(?=\d)", r"\1", text)
    text = _FACES.sub(lambda faces: ",".join(re.findall(r"\d", faces[0])), text)
    words = Words(_BARE_DICE.sub("=", text))
    expect(words, defences)
    # A command begins with a letter. A slip such as `1o` must not be taken for one.
    if words.at_name() and words.tokens[0].text[:1].isalpha():
        return None
    answer = replace(old, given=None, asked="" if blocking else question.asked)
    while not words.done:
        answer = _reply_word(words, answer, question, defences)
    return answer


def _blocking_spell(text: str, question: Question) -> tuple[str, str] | None:
    """The spell that `cast iron` chooses at a defence, and what follows its name."""
    found = re.fullmatch(r"cast\b([^-+=\d]*)(.*)", text, re.IGNORECASE)
    names = (x[5:].rpartition(" (")[0] for x in question.choices if x.startswith("cast "))
    meant = [name for name in names if found and key(name).startswith(key(found[1]))]
    return (meant[0], found[2]) if found and len(meant) == 1 else None


def _amount_reply(text: str, question: Question) -> Answer | None:
    """An amount, which the command reads and checks, or one of the choices."""
    if not text:
        raise Refusal(f"{question.prompt} Type it, or `cancel`.")
    chosen = [word for word in (*question.choices, question.usual) if word.startswith(text.lower())]
    if chosen or not text[0].isalpha():
        return Answer(choice=chosen[0] if chosen else text)
    return None


def _reply_word(
    words: Words, answer: Answer, question: Question, defences: tuple[str, ...]
) -> Answer:
    if words.at("dice"):
        if answer.given:
            raise Refusal("This step takes one set of dice: a sum, or the faces as 3,4,4.")
        return replace(answer, given=dice(words))
    # Dice that come with a change were rolled for the changed target, whatever it turns out to be.
    if words.at("modifier") and question.kind == "roll":
        return replace(answer, modifiers=(*answer.modifiers, modifier(words)), asked="")
    if word := words.keyword(*defences):
        if word in LATER_GUARD_WORDS:
            return replace(answer, asked="", choice="dodge", options=(*answer.options, word))
        if word in ("parry", "block"):
            answer = replace(answer, options=())
        changed = {"retreat": not answer.retreat} if word == "retreat" else {"choice": word}
        return replace(answer, asked="", **changed)
    raise Refusal(f'"{words.take().text}" does not answer this. Enter rolls; a number is dice.')


def told(play: Play) -> str:
    """What a decided command came to, in sentences."""
    return " ".join([*sentences(narrate(play.events, play.start)), *map(printable, play.changes)])
