"""All that a line says of an attack."""

from rules.language.nearness import Near
from rules.play.command import Command
from rules.play.defences import Guard
from rules.sheet.effect import Modifier

# The options that make it an All-Out Attack. The last three are in place of `allout`'s bonus.
ALL_OUT = ("allout", "strong", "double", "feint")
# The rules give this option to the second blow of a Dual-Weapon Attack.
OFF_HAND = "offhand"
# An explosive is aimed at the ground where its target stands.
GROUND = "ground"


class Order(Command, frozen=True):
    """`skill` and `base` are a fix's, in place of the weapon's own."""

    actor: str
    target: str
    weapon: str
    modifiers: tuple[Modifier, ...] = ()
    guard: Guard = Guard()
    part: str = "torso"
    options: tuple[str, ...] = ()
    deceptive: int = 0
    # In place of the range that is kept for the pair.
    yards: int | None = None
    speed: int = 0
    # In place of the target's own Size Modifier.
    size: int | None = None
    shots: int = 1
    dr: int | None = None
    injury: int | None = None
    skill: str = ""
    base: str = ""
    # A fix has given it to someone who may lack the weapon.
    borrowed: bool = False
    # The weapon's firing mode, if not its first.
    mode: str = ""
    # For a Dual-Weapon Attack: the other hand's weapon and target, where they differ.
    off_hand: str = ""
    foe: str = ""
    # For an explosive: who is how far from its target.
    near: tuple[Near, ...] = ()

    @property
    def all_out(self) -> bool:
        return any(option in self.options for option in ALL_OUT)
