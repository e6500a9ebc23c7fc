"""Every award and purchase with its running balances, as text or CSV."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain

from rules.amounts import ZERO, plain, signed
from rules.log.digest import LedgerLine
from rules.names import printable
from rules.points.ledger import described

COLUMNS = (
    "session", "entry", "id", "name", "kind", "trait", "reason", "gained", "spent", "free", "tied",
)  # fmt: skip
# A spreadsheet takes a cell that begins with one of these for a formula.
_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def ledger_text(lines: Iterable[LedgerLine]) -> Iterator[str]:
    yield f"{'Entry':<8} {'Who':<18} {'CP':>6} {'Free':>6} {'Tied':>6}  For"
    for line in lines:
        entry = str(line.ref) if line.ref.entry else f"{line.ref.session}"
        sums = f"{signed(line.points):>6} {plain(line.free_after):>6} {plain(line.tied_after):>6}"
        yield f"{entry:<8} {line.name:<18} {sums}  {described(line)}"


def _inert(text: str) -> str:
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA) else text


def _cells(line: LedgerLine) -> list[object]:
    """Gains and costs have a column each, so that no cell begins with a minus sign."""
    texts = map(_inert, (line.who, line.name, line.kind, line.what, line.reason))
    sums = (max(line.points, ZERO), max(-line.points, ZERO), line.free_after, line.tied_after)
    return [*line.ref, *texts, *map(plain, sums)]


def ledger_csv(lines: Iterable[LedgerLine]) -> Iterator[str]:
    heading: list[object] = [*COLUMNS]
    for row in chain([heading], map(_cells, lines)):
        buffer = io.StringIO()
        # Quoting all text keeps a semicolon from starting a new cell where that is the separator.
        csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC, lineterminator="").writerow(row)
        yield buffer.getvalue()
