"""What a sheet leaves open. The app asks for it, and `do` says what to add to the line."""

from collections.abc import Callable
from typing import TypeVar

from rules.errors import Refusal
from rules.language.words import Words
from rules.play.answers import Question
from rules.play.play import Play

T = TypeVar("T")


def can_ask(play: Play, step: str) -> bool:
    """Or has asked. `do` has no one to ask, and a fix asks nothing new."""
    return bool(play.answer(step).choice) or (play.manner != "defaults" and play.revisions is None)


def ask(
    play: Play,
    step: str,
    prompt: str,
    read: Callable[[Words], T],
    usual: str = "",
    choices: tuple[str, ...] = (),
) -> T:
    """`usual` is what Enter means."""
    if typed := play.answer(step).choice:
        words = Words(typed)
        found = read(words)
        if not words.done:
            raise Refusal(f'"{typed[:40]}" does not answer this. {prompt}')
        return found
    raise Question(play.step(step), prompt, kind="amount", choices=choices, usual=usual)


def energy_in(words: Words) -> int:
    return words.number("the energy")
