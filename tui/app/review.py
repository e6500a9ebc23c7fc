"""The review at the end of a session: who is paid, and the awards for disadvantages."""

from rules import interpreter
from rules.amounts import plain, signed
from rules.character.budget import disadvantages
from rules.language.phrases import typed_name
from rules.play.play import Play
from rules.points.awards import disad_room
from rules.sessions.events import Ended
from saves.campaign import Campaign
from tui.app.menu import Item, Menu, Room, prose, say
from tui.app.text import pad


class Review:
    """Nothing is committed until it is accepted, and then as the commands that it stands for."""

    def __init__(self, campaign: Campaign, line: str) -> None:
        self._campaign = campaign
        trial = Play(campaign.state, campaign.roller, "preview")
        interpreter.decide(interpreter.command(line), trial)
        paid = [who for event in trial.events if isinstance(event, Ended) for who in event.paid]
        self.left_out = {pc.id for pc in campaign.state.pcs} - set(paid)
        self.awards: dict[str, int] = {}

    def award(self, who: str, points: int) -> None:
        self.awards[who] = max(0, min(points, int(disad_room(self._campaign.state, who))))

    def toggle(self, who: str) -> None:
        self.left_out ^= {who}

    def lines(self) -> list[str]:
        awards = [f"disad {typed_name(who)} {n}" for who, n in self.awards.items() if n]
        absent = " ".join(map(typed_name, sorted(self.left_out)))
        return [*awards, f"end except {absent}" if absent else "end"]

    def menu(self) -> Menu:
        return Menu(f"End of session {self._campaign.state.session}", self._items)

    def _items(self, room: Room) -> list[Item]:
        state = self._campaign.state
        found = [say(f"{'':<18} {'Session':<10} {'Disad award':<13} Disadvantages", "accent")]
        for pc in state.pcs:
            who, given = pc.id, pc.account.disad
            paid = (
                "left out"
                if who in self.left_out
                else f"{signed(state.book.settings.session_award)} CP"
            )
            award = f"< {self.awards.get(who, 0)} >" if disad_room(state, who) else "  -"
            line = (
                (f"{pad(pc.name, 18)} ", "strong"),
                (f"{paid:<11}", "bad" if who in self.left_out else "points"),
                (f"{award + f' had {plain(given)}' * bool(given):<14}", "points"),
                (", ".join(disadvantages(state.profile(who))) or "none", "quiet"),
            )

            def adjust(step: int, who: str = who) -> None:
                self.award(who, self.awards.get(who, 0) + step)

            found.append(Item(line, adjust=adjust, key=who))
        guide = "Give 1 for a disadvantage that shaped a scene, and 2 for one that turned it."
        found += [say(""), *prose(guide, room, "quiet")]
        spawned = [c.name for c in state.leaving.values() if c.origin == "spawned" and not c.down]
        if state.fight:
            told = "The fight is still on, and will go on next session. `fight end` ends it."
            found += prose(told, room, "warning")
        if spawned:
            told = f"{', '.join(spawned)} will be gone next session, unless you `keep` them."
            found += prose(told, room, "quiet")
        return found
