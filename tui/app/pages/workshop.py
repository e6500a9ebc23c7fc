"""The workshop: one character under all five rulesets, and ESCARGO's calculators."""

from functools import partial

from msgspec.structs import replace

from rules.errors import Refusal
from rules.interpreter import who_is
from rules.workshop.calculators import USAGES, calculate
from rules.workshop.compare import compare
from saves.campaign import Campaign
from tui.app.menu import Item, Menu, Room, prose, say
from tui.app.pages.page import ListPage
from tui.reports.comparison import plot, table

# The comparison's table has a title and a row of headings above its skills.
_HEADING = "Level"


class WorkshopPage(ListPage):
    def __init__(self, campaign: Campaign, who: str = "") -> None:
        self._state = campaign.state
        super().__init__("Workshop · nothing here is saved", Menu("Workshop", self._items))
        if who:
            self.list.open(self._comparison(who_is(who, self._state)))

    def prompt(self) -> str | None:
        return " calculate: " if self.list.menu.searches else None

    def _items(self, room: Room) -> list[Item]:
        people = sorted(self._state.characters.values(), key=lambda c: not c.pc)
        found = [say("Compare a character under all five rulesets", "accent")]
        found += [Item(((c.name, "plain"),), opens=partial(self._comparison, c.id)) for c in people]
        calculators = partial(Menu, "ESCARGO's calculators", _calculated, searches=True)
        label = f"ESCARGO's calculators: {', '.join(USAGES)}"
        return [*found, say(""), Item(((label, "strong"),), opens=calculators)]

    def _comparison(self, who: str) -> Menu:
        comparison = compare(self._state.profile(who))

        def curve(name: str) -> Menu:
            return Menu(
                name, lambda room: [*map(say, plot(comparison, name, room.width, room.height))]
            )

        def items(room: Room) -> list[Item]:
            lines = table(comparison, room.width)
            found = [
                say(line, "accent" if line.startswith((_HEADING, "Cost ")) else "plain")
                for line in lines
            ]
            first = next((n + 1 for n, line in enumerate(lines) if line.startswith(_HEADING)), 0)
            for place, row in enumerate(comparison.rows, first):
                found[place] = replace(found[place], opens=partial(curve, row.name))
            return found

        return Menu("Enter on a skill plots its chance against its cost", items)


def _calculated(room: Room) -> list[Item]:
    """The answer follows the line as it is typed."""
    found: list[Item] = []
    if room.query.strip():
        try:
            lines, role = calculate(room.query).text.splitlines(), "points"
        except Refusal as refusal:
            lines, role = [str(refusal)], "warning"
        found = [*(item for line in lines for item in prose(line, room, role)), say("")]
    for usage, meaning in USAGES.values():
        found += [*prose(usage, room, "strong"), *prose(meaning, room, "quiet", indent=4)]
    return found
