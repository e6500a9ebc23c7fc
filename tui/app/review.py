"""The reviews at the end of a session and of a fight."""

from abc import ABC, abstractmethod
from collections import Counter
from functools import partial

from rich.cells import cell_len

from rules import interpreter
from rules.amounts import ZERO, dollars, plain, signed
from rules.character.budget import disadvantages
from rules.fights.clearing import ground, spawned
from rules.gear import owning, trading
from rules.gear.describing import has_gear
from rules.language.phrases import typed_name
from rules.play import status
from rules.play.play import Play
from rules.points.awards import disad_room
from rules.sessions.events import Ended
from rules.telling.rows import short_name
from saves.campaign import Campaign
from tui.app.menu import Item, Menu, Room, prose, say
from tui.app.text import pad, wrap

# No one's name on a line.
_LOOT = "/loot"


class Review(ABC):
    """Nothing is committed until it is accepted, and then as the commands that it stands for."""

    left_out: set[str]

    def toggle(self, what: str) -> None:
        self.left_out ^= {what}

    @abstractmethod
    def lines(self) -> list[str]: ...

    @abstractmethod
    def menu(self) -> Menu: ...


class FightReview(Review):
    """What a fight has left behind. All of it goes, but for what is left out."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign, self.left_out = campaign, set()

    def lines(self) -> list[str]:
        kept = " ".join(what for what, _ in self._leavings() if what in self.left_out)
        loot = ["loot"] if self._spoils() and _LOOT not in self.left_out else []
        return [*loot, f"fight end clear except {kept}" if kept else "fight end clear"]

    def _spoils(self) -> str:
        """What the fallen carry, which would otherwise go with them."""
        state, counts = self._campaign.state, Counter[str]()
        fallen = [one.id for one in trading.fallen(state)]
        # Where no one keeps gear, a foe's sword is only a way to attack.
        if not any(has_gear(state, who) for who in (*fallen, *(pc.id for pc in state.pcs))):
            return ""
        for who in fallen:
            counts.update({item.name: item.count for item in trading.spoils(state, who)})
        cash = sum((owning.money(state, who) for who in fallen), ZERO)
        things = [f"{name} ×{count}" if count > 1 else name for name, count in counts.items()]
        return ", ".join([dollars(cash), *things] if cash else things)

    def menu(self) -> Menu:
        return Menu("End of the fight", self._items)

    def _leavings(self) -> list[tuple[str, str]]:
        """Each thing's word on the command line, and what is said of it."""
        state, found = self._campaign.state, []
        name = partial(short_name, state)
        if holds := [f"{name(x.holder)} on {name(x.victim)}" for x in state.holds]:
            found.append(("holds", f"Holds: {', '.join(holds)}"))
        if state.scene:
            found.append(("scene", f"Scene: {', '.join(map(str, state.scene))}"))
        for one in spawned(state):
            left, most = status.pool(state, one.id, "HP")
            told = ", ".join([one.name, f"HP {left}/{most}", *one.conditions])
            found.append((typed_name(one.id), told))
        return found

    def _items(self, room: Room) -> list[Item]:
        found, spoils = [], self._spoils()
        loot = [(_LOOT, f"Loot, to the stash: {spoils}")] if spoils else []
        for what, told in (*loot, *self._leavings()):
            fate = ("[ ] stays  ", "good") if what in self.left_out else ("[x] goes   ", "warning")
            if what == _LOOT:
                fate = (
                    ("[ ] left   ", "warning") if what in self.left_out else ("[x] taken  ", "good")
                )
            first, *more = wrap(told, room.width - len(fate[0]))
            found.append(Item((fate, (first, "plain")), call=partial(self.toggle, what), key=what))
            found += [say(" " * len(fate[0]) + line) for line in more]
        guide = "A hold ends with whoever goes. One `undo` brings it all back"
        guide += ", and a second the loot." if spoils else "."
        if gone := ground(self._campaign.state):
            guide = f"The fight's end clears the {' and '.join(gone)}. {guide}"
        return [*found, say(""), *prose(guide, room, "quiet")]


class SessionReview(Review):
    """Who is paid, and the awards for disadvantages."""

    def __init__(self, campaign: Campaign, line: str) -> None:
        self._campaign = campaign
        trial = Play(campaign.state, campaign.roller, "preview")
        interpreter.decide(interpreter.command(line), trial)
        paid = [who for event in trial.events if isinstance(event, Ended) for who in event.paid]
        self.left_out = {pc.id for pc in campaign.state.pcs} - set(paid)
        self.awards: dict[str, int] = {}

    def award(self, who: str, points: int) -> None:
        self.awards[who] = max(0, min(points, int(disad_room(self._campaign.state, who))))

    def lines(self) -> list[str]:
        awards = [f"disad {typed_name(who)} {n}" for who, n in self.awards.items() if n]
        absent = " ".join(map(typed_name, sorted(self.left_out)))
        return [*awards, f"end except {absent}" if absent else "end"]

    def menu(self) -> Menu:
        return Menu(f"End of session {self._campaign.state.session}", self._items)

    def _items(self, room: Room) -> list[Item]:
        state = self._campaign.state
        named = max(
            18, min(room.width // 4, max((cell_len(pc.name) for pc in state.pcs), default=0))
        )
        found = [say(f"{'':<{named}} {'Session':<10} {'Disad award':<13} Disadvantages", "accent")]
        for pc in state.pcs:
            who, given = pc.id, pc.account.disad
            paid = (
                "left out"
                if who in self.left_out
                else f"{signed(state.book.settings.session_award)} CP"
            )
            award = f"< {self.awards.get(who, 0)} >" if disad_room(state, who) else "  -"
            had = f" had {plain(given)}" if given else ""
            line = (
                (f"{pad(pc.name, named)} ", "strong"),
                (f"{paid:<11}", "bad" if who in self.left_out else "points"),
                (f"{award + had:<14}", "points"),
                (", ".join(disadvantages(state.profile(who))) or "none", "quiet"),
            )

            def adjust(step: int, who: str = who) -> None:
                self.award(who, self.awards.get(who, 0) + step)

            found.append(Item(line, adjust=adjust, key=who))
        guide = "Give 1 for a disadvantage that shaped a scene, and 2 for one that turned it."
        found += [say(""), *prose(guide, room, "quiet")]
        going = [c.name for c in state.leaving.values() if c.origin == "spawned" and not c.down]
        if state.fight:
            told = "The fight is still on, and will go on next session. `fight end` ends it."
            found += prose(told, room, "warning")
        if going:
            told = f"{', '.join(going)} will be gone next session, unless you `keep` them."
            found += prose(told, room, "quiet")
        return found
