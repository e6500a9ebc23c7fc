"""The statistics screen: points over the campaign, failures, and the dice against the curve."""

from collections import Counter
from decimal import Decimal

from rules.amounts import counted, plain
from rules.dice import THREE_D
from rules.views.statistics import statistics
from saves.campaign import Campaign
from tui.app.bindings import Key
from tui.app.menu import Item, Menu, Room, say
from tui.app.pages.page import ListPage
from tui.app.text import Span, pad

_HEIGHTS = "▁▂▃▄▅▆▇"
_PLAIN_HEIGHTS = "_.-=+*#"


class StatsPage(ListPage):
    def __init__(self, campaign: Campaign) -> None:
        self._names = {pc.id: pc.name for pc in campaign.state.pcs}
        self._figures = statistics(campaign.history, list(self._names))
        super().__init__(campaign.state.book.setup.name, Menu("Statistics", self._items))

    def keys(self) -> list[Key]:
        return [("Up/Down", "scroll", "pagedown"), ("Esc", "back", "escape")]

    def _climb(self, earned: list[Decimal], most: Decimal, width: int) -> str:
        """One column for each session, or for a run of them when there are too many."""
        heights = _PLAIN_HEIGHTS if self.host.ascii else _HEIGHTS
        columns = min(width, 6 * len(earned))
        picked = (earned[-(-(n + 1) * len(earned) // columns) - 1] for n in range(columns))
        return "".join(heights[max(0, int(points * 6 / most))] for points in picked)

    def _items(self, room: Room) -> list[Item]:
        figures = self._figures
        if not figures.sessions:
            return [say("No session has been played yet.", "quiet")]
        span = f"sessions {figures.sessions[0]} to {figures.sessions[-1]}"
        most = max([Decimal(1), *(max(earned) for earned in figures.earned.values())])
        width = min(max(8, room.width // 4), 6 * len(figures.sessions))
        found = [say(f"{f'CP earned, {span}':<{max(31, width + 23)}} Failed most", "accent")]
        for who, name in self._names.items():
            earned, failed = figures.earned[who], figures.failures[who].most_common(8)
            names = [f"{trait} {count}" for trait, count in failed]
            while len(names) > 1 and len(", ".join(names)) > room.width - max(32, width + 24):
                names.pop()
            climb = self._climb(earned, most, width)
            line = (
                (f"{pad(name, 16)} ", "strong"),
                (
                    f"{climb} {plain(earned[-1]):<{max(13 - width, 5)}} ",
                    "points",
                ),
                (", ".join(names) or "nothing", "plain"),
            )
            found.append(Item(line))
        return [
            *found,
            say(""),
            *self._histogram(figures.totals, room, room.height - len(found) - 6),
        ]

    def _histogram(self, totals: Counter[int], room: Room, rows: int) -> list[Item]:
        count, curve = totals.total(), THREE_D.odds()
        if not count:
            return [say("No rolls of three dice yet.", "quiet")]
        mean = sum(total * times for total, times in totals.items()) / count
        title = (
            f"{counted(count, 'roll')}, mean {mean:.2f} (fair dice: 10.5); o is the true 3d curve"
        )
        due = {total: float(chance * count) for total, chance in sorted(curve.items())}
        rows, cell = max(6, min(16, rows)), max(3, min(7, (room.width - 7) // len(due)))
        top = max(*due.values(), *totals.values())
        found = [say(title, "accent")]
        for row in range(rows, 0, -1):
            spans: list[Span] = [(" " * 5, "plain")]
            for total, expected in due.items():
                filled = totals[total] and max(1, round(totals[total] * rows / top)) >= row
                marked = max(1, round(expected * rows / top)) == row
                bar = ("█" if filled else " ") * (cell - 2)
                spans += [(" o" if marked else "  ", "points"), (bar, "note")]
            found.append(Item(tuple(spans)))

        def axis(label: str, values: list[object], role: str) -> Item:
            return say(
                f"{label:<5}" + "".join(f"{_brief(v):^{cell - 2}}".rjust(cell) for v in values),
                role,
            )

        fair: list[object] = [round(expected) for expected in due.values()]
        found += [axis("sum", list(due), "strong"), axis("seen", [totals[t] for t in due], "note")]
        return [*found, axis("fair", fair, "points")]


def _brief(value: object) -> str:
    return f"{value // 1000}k" if isinstance(value, int) and value >= 1000 else str(value)
