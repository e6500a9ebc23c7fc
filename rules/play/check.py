"""A success roll with all its modifiers, ready for its dice."""

from msgspec import Struct
from msgspec.structs import replace

from rules.character.weapons import Ability
from rules.play.offers import Offer
from rules.sheet.effect import Effect, Modifier
from rules.success import chance, percent


class Check(Struct, frozen=True):
    """A success roll that is ready for its dice."""

    who: str
    ability: Ability
    modifiers: tuple[Modifier, ...] = ()
    action: str = ""
    against: str = ""
    note: str = ""
    secret: bool = False
    # Defences and checks are rolled however low the target is.
    forced: bool = False
    # The effects that making the roll uses up.
    spends: tuple[Effect, ...] = ()
    # Modifiers that may hold, if the GM says so.
    offers: tuple[Offer, ...] = ()

    @property
    def target(self) -> int:
        return self.ability.level + sum(modifier.value for modifier in self.modifiers)

    def plus(self, value: int, label: str) -> "Check":
        if not value:
            return self
        return replace(self, modifiers=(*self.modifiers, Modifier(value, label)))

    def working(self, odds: bool = True) -> str:
        """`Wrestling 13 -4 grappled = 9 (38%)`"""
        ability = self.ability
        text = str(ability.level) if not ability.name else f"{ability.name} {ability.level}"
        text += f" ({self.note})" if self.note else ""
        if self.modifiers:
            text += f" {' '.join(map(str, self.modifiers))} = {self.target}"
        return f"{text} ({percent(chance(self.target, ability.die))})" if odds else text
