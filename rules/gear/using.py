"""Using something up, with whatever it heals."""

from rules.amounts import counted
from rules.book.conditions import DEAD
from rules.dice import read_dice
from rules.errors import Refusal
from rules.gear import owning
from rules.gear.events import GearUsed
from rules.gear.trading import capital
from rules.health import pools
from rules.limits import Positive
from rules.log.steps import Step
from rules.names import key
from rules.play import maneuvers
from rules.play.command import Command
from rules.play.play import Play
from rules.sheet.kit import on_them
from rules.sheet.sheet import Gear

# The most doses of something that heals in one line, since each is rolled.
_DOSES = 100


def uses_left(gear: Gear) -> int:
    return gear.count * gear.uses - gear.used if gear.uses else gear.count


class Use(Command, frozen=True, tag="use"):
    who: str
    item: str
    count: Positive = 1
    target: str = ""

    @property
    def people(self) -> list[str]:
        return [who for who in (self.who, self.target) if who not in ("", owning.STASH)]

    def run(self, play: Play) -> None:
        items, name = owning.items(play.state, self.who), owning.owner_name(play.state, self.who)
        item = items.get(key(self.item))
        if item is None or not item.count:
            raise Refusal(f"{capital(name)} has no {self.item}.")
        gear = item.gear
        if (left := uses_left(gear)) < self.count:
            has = counted(left, "use") if gear.uses else left
            raise Refusal(f"{capital(name)} has only {has} of {gear.name}, not {self.count}.")
        if not on_them(items, item):
            play.limit(f"{gear.name} is not on {name}")
        if self.who != owning.STASH:
            maneuvers.end(play, self.who, f"using {gear.name}")
        play.log(GearUsed(self.who, gear.name, self.count, self.target))
        if gear.heals:
            self._heal(play, gear, self.target or self.who)

    def _heal(self, play: Play, gear: Gear, who: str) -> None:
        if who == owning.STASH:
            raise Refusal(f"Say whom {gear.name} is for, with `at WHO`.")
        if self.count > _DOSES:
            raise Refusal(f"Use at most {_DOSES} of {gear.name} at a time.")
        most = play.profile(who).pools.get(gear.pool)
        if most is None:
            raise Refusal(f"{play.name(who)} has no {gear.pool} for {gear.name} to restore.")
        if DEAD in play[who].conditions:
            play.limit(f"{play.name(who)} is dead")
        # Those with 20 HP or more heal in proportion.
        times = max(1, most // 10) if gear.pool == "HP" else 1
        for dose in range(1, self.count + 1):
            if gear.heals.isdecimal():
                amount: int | None = int(gear.heals)
            else:
                user = who if self.who == owning.STASH else self.who
                dice, step = read_dice(gear.heals), Step.AMOUNT.nth(dose)
                amount = play.throw(step, dice, gear.name, who=who, by=user, asks=True)
            if amount and amount > 0:
                reason = f"{gear.name}, x{times} for {most} HP" if times > 1 else gear.name
                pools.change(play, who, gear.pool, amount * times, reason)
