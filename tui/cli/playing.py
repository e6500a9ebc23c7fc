"""`hashmark do`: the command language without a screen."""

from collections.abc import Iterable

import click

from rules.errors import Refusal
from rules.log.edits import edits
from rules.log.files import SheetRead
from saves.health import sheet_warnings
from tui.cli.common import complain, folder_option, open_with_warnings, say, say_json, seat_option


class _WithReference(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from tui.reports.reference import topics

        for topic, rows in topics():
            with formatter.section(topic):
                formatter.write_dl(rows, col_max=24)


@click.command(cls=_WithReference)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each entry.")
@click.argument("lines", metavar="[LINE]...", nargs=-1)
@seat_option
@folder_option
def do(seat: str | None, as_json: bool, lines: tuple[str, ...]) -> None:
    """Run each LINE, or standard input, and stop at the first refusal.

    Every step takes its default, and each result is printed once it is on disk.
    """
    numbered: Iterable[tuple[int, str]] = enumerate(lines, 1)
    if not lines:
        from tui.cli.lines import typed_lines

        numbered = typed_lines()
    placed = ((f"Line {number}: " if len(lines) != 1 else "", line) for number, line in numbered)
    if seat is not None:
        from tui.cli.seats import do_as

        do_as(seat, as_json, placed)
        return
    campaign = open_with_warnings()
    new = edits(campaign.history.state, campaign.files, used=())
    if fresh := {event.who for event in new if isinstance(event, SheetRead)}:
        for warning in sheet_warnings(campaign, fresh):
            complain(f"Warning: {warning}")
    for where, line in placed:
        try:
            receipt = campaign.do(line)
        except Refusal as refusal:
            raise Refusal(f"{where}{refusal}") from None
        if as_json:
            from tui.reports.data import receipt_json

            say_json(receipt_json(receipt))
        else:
            say(f"{receipt.entry.ref} {receipt.text}")
