"""An outline as one HTML file, which runs nothing and fetches nothing."""

from collections.abc import Iterator
from html import escape
from importlib.resources import files
from itertools import groupby

from rules.names import tidy
from tui.reports.printed.outline import Cell, Figures, Marks, Outline, Row, Section, Table

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
# A section with no more rows than this is not broken between columns or pages.
_SHORT = 16


def _text(text: str) -> str:
    return escape(tidy(text))


def _cell(cell: Cell) -> str:
    if not isinstance(cell, Marks):
        return _text(cell)
    boxes = ('<i class="on"></i>' if n < cell.filled else "<i></i>" for n in range(cell.of))
    label = f"{cell.filled} of {cell.of}"
    return f'<span class="marks" role="img" aria-label="{label}">{"".join(boxes)}</span>'


def _figures(section: Figures) -> Iterator[str]:
    yield "<dl>"
    for figure in section.rows:
        value = f"<b>{_text(figure.value)}</b><small>{_text(figure.note)}</small>"
        yield f"<div><dt>{_text(figure.name)}</dt><dd>{value}</dd></div>"
    yield "</dl>"


def _row(row: Row, kinds: list[str]) -> str:
    first, *rest = map(_cell, row.cells)
    indent = f' style="padding-left:{row.depth}em"' if row.depth else ""
    note = f" <small>{_text(row.note)}</small>" if row.note else ""
    cells = (f"<td{kind}>{cell}</td>" for kind, cell in zip(kinds, rest, strict=True))
    return f'<tr><th scope="row"{indent}><bdi>{first}</bdi>{note}</th>{"".join(cells)}</tr>'


def _kind(table: Table, column: str) -> str:
    if column in table.words:
        return ' class="words"'
    return ' class="level"' if column == "Level" else ""


def _table(table: Table) -> Iterator[str]:
    first, *rest = table.columns
    kinds = [_kind(table, column) for column in rest]
    heads = (f'<th scope="col"{k}>{_text(name)}</th>' for k, name in zip(kinds, rest, strict=True))
    yield f'<table><thead><tr><th scope="col">{_text(first)}</th>{"".join(heads)}</tr></thead>'
    yield "<tbody>"
    yield from (_row(row, kinds) for row in table.rows)
    yield "</tbody></table>"


def _section(section: Section) -> Iterator[str]:
    short = isinstance(section, Figures) or (
        isinstance(section, Table) and len(section.rows) <= _SHORT
    )
    yield '<section class="whole">' if short else "<section>"
    yield f"<h2>{_text(section.title)}</h2>"
    if isinstance(section, Figures):
        yield from _figures(section)
    elif isinstance(section, Table):
        yield from _table(section)
    else:
        yield from (f'<p dir="auto">{_text(paragraph)}</p>' for paragraph in section.rows)
    yield "</section>"


def _body(sections: list[Section]) -> Iterator[str]:
    """All down to the last wide section runs across the page, and the rest is in columns."""
    wide = (n for n, one in enumerate(sections) if isinstance(one, Table) and one.wide)
    last = max(wide, default=-1)
    for across, group in groupby(enumerate(sections), lambda row: row[0] <= last):
        yield "<div>" if across else '<div class="columns">'
        for _, section in group:
            yield from _section(section)
        yield "</div>"


def as_html(outline: Outline) -> str:
    style = files("tui.reports.printed").joinpath("sheet.css").read_text(encoding="utf-8")
    about = " · ".join(f"<bdi>{_text(fact)}</bdi>" for fact in outline.about)
    lines = [
        "<!DOCTYPE html>",
        '<html lang="en">',
        "<head>",
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{_text(outline.name)}</title>",
        f"<style>\n{style}</style>",
        "</head>",
        "<body>",
        f"<header><h1><bdi>{_text(outline.name)}</bdi></h1><p>{about}</p></header>",
        *_body(outline.sections),
        "</body>",
        "</html>",
    ]
    return "\n".join(lines) + "\n"
