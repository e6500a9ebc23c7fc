"""A line that can roll dice, resolved: whom and what it meant, whatever changes afterwards.

It is logged beside the line, so `fix` needs no grammar. A question carries on from it, so another
writer's `next` cannot hand an attack to someone else.
"""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rules.errors import Refusal
from rules.log.corrections import Revision
from rules.play.answers import Resolved
from rules.play.play import Play
from rules.schema import written
from rules.subjects import load

# The fields that hold characters' ids.
_ROLES = ("who", "actor", "target", "foe", "victim")
C = TypeVar("C", bound="Command")


class Command(
    Struct,
    frozen=True,
    kw_only=True,
    omit_defaults=True,
    forbid_unknown_fields=True,
    tag_field="verb",
):
    """Its fields are part of the log's format: a new one needs a default."""

    force: bool = False
    # The PC whose seat gave it unasked and out of turn.
    unasked: str = ""

    @property
    def people(self) -> list[str]:
        """The ids of those whom it names."""
        return list(_people(written(self)))

    def run(self, play: Play) -> None:
        raise NotImplementedError

    def revised(self: C, step: str, revision: Revision) -> C:
        """With another character, trait, target or location for one of its rolls."""
        raise Refusal(
            "That roll was called for by the rules; only its dice and modifiers can change."
        )


def _people(meant: object, role: str = "") -> Iterator[str]:
    if isinstance(meant, dict):
        for name, value in meant.items():
            yield from _people(value, name)
    elif isinstance(meant, list):
        for value in meant:
            yield from _people(value, role)
    elif role in _ROLES and meant:
        yield str(meant)


def _kinds(kind: type[Command]) -> Iterator[type[Command]]:
    for sub in kind.__subclasses__():
        yield sub
        yield from _kinds(sub)


def command_from(meant: Mapping[str, Any]) -> Command:
    """The command that the log or a waiting question holds."""
    load("verbs")
    kind = next((k for k in _kinds(Command) if k.__struct_config__.tag == meant.get("verb")), None)
    try:
        if kind is not None:
            return msgspec.convert(meant, kind)
    except msgspec.ValidationError as error:
        raise Refusal(f'What was "meant" cannot be read: {error}.') from None
    raise Refusal('What was "meant" names no verb that this Hashmark has.')


def carry_out(command: Command, play: Play) -> None:
    command = replace(command, force=True) if play.force else command
    play.force, play.unasked = command.force, command.unasked
    play.resolved = Resolved(written(command), tuple(play.places), dict(play.named))
    command.run(play)
