"""Making numbered NPCs from a sheet, and keeping one."""

from msgspec.structs import replace

from rules import limits
from rules.errors import Refusal
from rules.fights.events import Kept, Spawned
from rules.fights.turns import join
from rules.log.rolled import Remarked
from rules.log.state import State
from rules.names import key
from rules.play.amount import Amount
from rules.play.command import Command
from rules.play.play import Play
from rules.sheet.kit import restocked
from rules.sheet.sheet import Sheet, StartingPoints


def spawn_from(play: Play, count: int, template: Sheet, source: str = "") -> None:
    if not 1 <= count <= limits.SPAWN:
        raise Refusal(f"Spawn from 1 to {limits.SPAWN} at a time, not {count}.")
    number = 0
    for _ in range(count):
        taken = {key(n) for c in play.state.characters.values() for n in (c.id, c.name)}
        number += 1
        while key(f"{template.name} {number}") in taken:
            number += 1
        name = f"{template.name} {number}"
        who = f"{key(template.name)}{'-' if template.name[-1].isdigit() else ''}{number}"
        sheet = replace(template, name=name, kind="npc", player="", carried=StartingPoints())
        play.log(Spawned(who, sheet, source))
        join(play, who)


def template_of(state: State, who: str) -> Sheet:
    """The sheet as it stands, with what has been bought or ruled since."""
    profile = state.profile(who)
    own = (name for name in state.book.ruleset.attributes if profile.levels[name])
    sheet = replace(profile.sheet, attributes={n: profile.exact(n, bonuses=False) for n in own})
    sheet = restocked(sheet, profile.build.kit)
    # More of a kept Guard 2 are guards, not Guard 2 1.
    stem, _, number = sheet.name.rpartition(" ")
    numbered = state.characters[who].origin != "file" and stem and number.isdigit()
    return replace(sheet, name=stem) if numbered else sheet


def keep_npc(play: Play, who: str, name: str) -> None:
    if play[who].origin == "file":
        raise Refusal(f"{play.name(who)} has a sheet on file, and is kept already.")
    others = (c for c in play.state.characters.values() if c.id != who)
    if any(key(name) in (key(c.id), key(c.name)) for c in others):
        raise Refusal(f"Someone is already called {name}.")
    play.log(Kept(who, name))


class Spawn(Command, frozen=True, tag="spawn"):
    """From `who`'s sheet, or else from a bare `name`."""

    count: Amount
    who: str = ""
    name: str = ""

    def run(self, play: Play) -> None:
        count = self.count.rolled(play, "how many")
        if self.who:
            spawn_from(play, count, template_of(play.state, self.who), self.who)
            return
        play.log(Remarked(f"No sheet is called {self.name}, so these have 10 in everything", True))
        spawn_from(play, count, Sheet(self.name[:1].upper() + self.name[1:], "npc"))
