"""An outline as Markdown, with the tables that most wikis read."""

from collections.abc import Iterable, Iterator

from rules.names import tidy
from tui.reports.printed.outline import Cell, Figures, Marks, Outline, Row, Table
from tui.reports.recap import literal


def _cell(cell: Cell) -> str:
    if isinstance(cell, Marks):
        return f"{cell.filled}/{cell.of}" if cell.filled else ""
    # Only at the start of a line could a sign begin a list.
    return literal(f"x{tidy(cell)}")[1:]


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _figures(section: Figures) -> Iterator[str]:
    yield _line(_cell(figure.name) for figure in section.rows)
    yield _line(":-:" for _ in section.rows)
    yield _line(f"**{_cell(x.value)}** {_cell(x.note)}".strip() for x in section.rows)


def _row(row: Row, noted: bool) -> str:
    first, *rest = map(_cell, row.cells)
    return _line(["\u2003" * row.depth + first, *rest, *([_cell(row.note)] if noted else [])])


def _table(table: Table) -> Iterator[str]:
    noted = any(row.note for row in table.rows)
    columns = [*table.columns, "Notes"] if noted else table.columns
    yield _line(columns)
    words = (columns[0], *table.words, "Notes")
    yield _line(":--" if name in words else "--:" for name in columns)
    yield from (_row(row, noted) for row in table.rows)


def as_markdown(outline: Outline) -> str:
    blocks = [f"# {literal(outline.name)}", literal(" · ".join(outline.about))]
    for section in outline.sections:
        blocks.append(f"## {section.title}")
        if isinstance(section, Figures):
            blocks.append("\n".join(_figures(section)))
        elif isinstance(section, Table):
            blocks.append("\n".join(_table(section)))
        else:
            blocks += map(literal, section.rows)
    return "\n\n".join(blocks) + "\n"
