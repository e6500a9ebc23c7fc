"""Carrying on a command that stopped at a question, without reading its line again."""

from rules.errors import Refusal
from rules.log.state import State
from rules.play.answers import Answers, Exchange
from rules.play.command import Command, command_from
from rules.play.play import Play


class Settled(Refusal):
    """The question has been answered or dropped in another window."""


def take_up(play: Play, exchange: Exchange, answers: Answers) -> Command:
    """`exchange` is the question as it was seen. It must still be waiting at that same step."""
    now = next((waiting for waiting in play.waiting if waiting.id == exchange.id), None)
    if now is None or now.answers != exchange.answers:
        raise Settled(
            "That has been answered or dropped in another window. Nothing more was logged."
        )
    command, play.exchange = command_from(exchange.resolved.meant), now
    if gone := [who for who in command.people if who not in play.state.characters]:
        raise Refusal(f"{gone[0]} is no longer there, so that cannot be carried on.")
    play.places, play.named = list(now.resolved.places), dict(now.resolved.named)
    play.answers.update(answers)
    return command


def addressed(state: State, exchange: Exchange) -> str:
    """The question, with whose it is."""
    name = state.name(exchange.who) or "GM"
    return exchange.prompt if exchange.prompt.startswith(name) else f"{name}: {exchange.prompt}"
