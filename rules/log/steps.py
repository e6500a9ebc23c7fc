"""The names of an entry's steps, by which a question or a correction finds a roll again."""

from enum import StrEnum


class Step(StrEnum):
    ROLL = "roll"
    VERSUS = "versus"
    ATTACK = "attack"
    DEFENCE = "defence"
    LOCATION = "location"
    # Damage or control.
    EFFECT = "effect"
    AMOUNT = "amount"
    DICE = "dice"
    REACTION = "reaction"
    # The table of a failed fright check, and a roll on any other.
    TABLE = "table"
    DRAW = "draw"
    KNOCKDOWN = "knockdown"
    DEATH = "death"
    KNOCKBACK = "knockback"
    # The lot that breaks a tie in the turn order.
    PLACE = "seat"
    # The decision to keep a spell up.
    UPKEEP = "upkeep"
    REROLL = "reroll"
    CONFIRM = "confirm"

    def of(self, part: object) -> str:
        """One of several such steps in an entry, as `roll:mara`."""
        return f"{self}:{part}"

    def nth(self, number: int) -> str:
        return str(self) if number == 1 else self.of(number)

    def names(self, step: str) -> bool:
        """Whether a step is of this kind."""
        return step.partition(":")[0] == self
