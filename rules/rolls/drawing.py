"""Rolling on a random table, and on whatever its result names."""

from collections.abc import Sequence

from rules import limits
from rules.dice import Dice, read_dice
from rules.errors import Refusal
from rules.log.drawn import Drawn, Table, TableRead
from rules.log.rolled import Roll, Ruled
from rules.log.steps import Step
from rules.names import tidy
from rules.play.play import Play
from rules.rolls.results import Onward, pieces
from rules.sheet.effect import Modifier


class _Drawing:
    def __init__(self, play: Play, step: str, who: str, secret: bool) -> None:
        self.play, self.step, self.who, self.secret = play, step, who, secret
        self.tables: dict[str, Table] = {}
        self.throws = 0

    def filled(self, table: Table, total: int, inside: Sequence[str] = ()) -> str:
        if table.name in inside:
            raise Refusal(f"The table {table.name} leads back to itself.")
        self.tables[table.name], found = table, []
        for piece in pieces(table.result(total)):
            if isinstance(piece, Onward):
                other = self.play.shelf.table(piece.name)
                rolled = self.throw(read_dice(other.dice).plus(piece.add), label_of(other))
                if rolled is None:
                    found.append(f"[table {other.name}]")
                else:
                    found.append(self.filled(other, rolled, (*inside, table.name)))
            elif isinstance(piece, Dice):
                rolled = self.throw(piece, "in the result")
                found.append(str(piece if rolled is None else max(0, rolled)))
            else:
                found.append(piece)
        return "".join(found)

    def throw(self, dice: Dice, label: str) -> int | None:
        self.throws += 1
        if self.throws > limits.TABLE_THROWS:
            raise Refusal(f"One result may call for at most {limits.TABLE_THROWS} more rolls.")
        step = Step.AMOUNT.of(f"{self.step}:{self.throws}")
        return self.play.throw(step, dice, label, who=self.who, secret=self.secret)


def label_of(table: Table) -> str:
    return f"table {table.title or table.name}"


def draw(
    play: Play,
    step: str,
    table: Table,
    label: str,
    modifiers: Sequence[Modifier] = (),
    who: str = "",
    secret: bool = False,
) -> None:
    dice = read_dice(table.dice).plus(sum(modifier.value for modifier in modifiers))
    total = play.throw(step, dice, label, who=who, secret=secret)
    if total is None:
        return
    # A fix may have made the roll secret, or open.
    secret = next(x.secret for x in reversed(play.events) if isinstance(x, Roll | Ruled))
    drawing = _Drawing(play, step, who, secret)
    text = tidy(drawing.filled(table, total))
    play.log(Drawn(tuple(drawing.tables), text, who, secret=secret))
    for used in drawing.tables.values() if play.revisions is None else ():
        if _copied(play, used.name) != used:
            play.log(TableRead(used))


def _copied(play: Play, name: str) -> Table | None:
    """This session's latest copy. One in an entry that was undone serves as well."""
    night = play.history.latest if play.history else None
    events = [
        *(x for entry in (night.entries if night else ()) for x in entry.events),
        *play.events,
    ]
    copies = (x.table for x in reversed(events) if isinstance(x, TableRead))
    return next((table for table in copies if table.name == name), None)
