"""An explosion with no attacker."""

from rules.dice import read_damage
from rules.health import explosions
from rules.health.injury import Blow
from rules.language.nearness import Near
from rules.play.command import Command
from rules.play.play import Play


class Blast(Command, frozen=True, tag="blast"):
    damage: str
    near: tuple[Near, ...]
    bane: bool = False

    def run(self, play: Play) -> None:
        near = {one.who: one.yards for one in self.near if one.yards is not None}
        explosions.explode(play, Blow(read_damage(self.damage), bane=self.bane), near)
