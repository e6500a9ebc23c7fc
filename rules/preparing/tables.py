"""The command that rolls on a table."""

from rules.dice import read_dice
from rules.log.drawn import Table
from rules.log.steps import Step
from rules.play.command import Command
from rules.play.play import Play
from rules.rolls.drawing import draw, label_of
from rules.sheet.effect import Modifier


def outline(table: Table) -> list[tuple[str, str]]:
    """Each result after its range. The two ends are open."""
    rows, low = [], None
    for number, (most, text) in enumerate(table.results, 1):
        if number == len(table.results):
            span = "any" if low is None else f"{low}+"
        elif low is None:
            span = f"to {most}"
        else:
            span = str(most) if low == most else f"{low}-{most}"
        rows.append((span, text))
        low = most + 1
    return rows


class RollTable(Command, frozen=True, tag="table"):
    name: str
    modifiers: tuple[Modifier, ...] = ()
    secret: bool = False

    def run(self, play: Play) -> None:
        table, modifiers = play.shelf.table(self.name), play.typed(Step.DRAW, self.modifiers)
        label = " ".join([label_of(table), *(str(one) for one in modifiers if one.label)])
        if play.manner == "preview":
            dice = read_dice(table.dice).plus(sum(one.value for one in modifiers))
            rows = "; ".join(f"{span}: {text}" for span, text in outline(table)[:12])
            secret = " (secret)" if self.secret else ""
            play.foretell(lambda: f"T{label[1:]}, on {dice}{secret}. {rows}")
        draw(play, Step.DRAW, table, label, modifiers, secret=self.secret)
