"""How the table's panes share the screen: each by its need, and the log has what is left."""

from msgspec import Struct
from textual.geometry import Region

# From this size there is room for a sheet beside the log.
_WIDE, _TALL = 120, 26
# The rows that the log is meant to have, and those that it keeps however crowded the fight.
FAIR_ROLLS, _LEAST_ROLLS = 8, 3
# The least widths of panes that are side by side.
_LOG_WIDTH, PARTY_WIDTH, LEDGER_WIDTH = 78, 40, 32


class Needs(Struct, frozen=True):
    """Rows, without borders. A pane that needs none shrinks to its title."""

    party: int
    grapple: int
    ledger: int
    # The party's width, if the ledger is to be beside it.
    beside: int = 0


def is_wide(area: Region) -> bool:
    return area.width >= _WIDE and area.height >= _TALL


def rows_left(area: Region, needs: Needs) -> int:
    """For the log, if the others have all that they ask for."""
    if needs.beside:
        return area.height - max(needs.party, needs.ledger) - needs.grapple - 4
    return area.height - needs.party - needs.grapple - needs.ledger - (5 if needs.ledger else 4)


def arranged(area: Region, needs: Needs, first: str = "") -> dict[str, Region]:
    """The place of each pane, by its name. The one that is `first` is the last to give way."""
    rows = {"ledger": needs.ledger, "party": needs.party, "grapple": needs.grapple}
    if needs.beside:
        rows |= {"ledger": 0, "party": max(needs.party, needs.ledger)}
        first = "party" if first == "ledger" else first
    short = _LEAST_ROLLS - rows_left(area, needs)
    for floor in (3, 1):
        for name in sorted(rows, key=lambda name: name == first):
            given = max(0, min(short, rows[name] - floor))
            rows[name], short = rows[name] - given, short - given
    party, rest = area.split_horizontal(rows["party"] + 1)
    grapple, log = rest.split_horizontal(rows["grapple"] + 1)
    if needs.beside:
        party, ledger = party.split_vertical(needs.beside)
    else:
        log, ledger = log.split_horizontal(-(rows["ledger"] + 2 if rows["ledger"] else 1))
    places = {"party": party, "grapple": grapple, "ledger": ledger, "rolls": log}
    if is_wide(area):
        places["rolls"], places["sheet"] = log.split_vertical(max(_LOG_WIDTH, area.width * 3 // 5))
    return places
