"""`hashmark do`: the command language without a screen."""

import sys
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator

import click

from rules import limits
from rules.errors import Refusal
from rules.log.edits import edits
from rules.log.files import SheetRead
from saves.campaign import Campaign
from saves.health import sheet_warnings
from tui.cli.common import complain, pass_campaign, say, say_json
from tui.reports.data import receipt_json


class _WithReference(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from tui.reports.reference import topics

        for topic, rows in topics():
            with formatter.section(topic):
                formatter.write_dl(rows, col_max=24)


def typed_lines() -> Iterator[tuple[int, str]]:
    """Standard input as it arrives, without blank lines and comments."""
    if sys.stdin is None:
        return
    # Four bytes to a character and a few more, so that an endless line is refused at once.
    most = 4 * limits.LINE_LENGTH + 8
    for number, chunk in enumerate(iter(lambda: sys.stdin.buffer.readline(most), b""), 1):
        if chunk.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            raise Refusal(f"Line {number}: The script is UTF-16. Save it again as UTF-8.")
        # A CR that ends the line is a CRLF's. Any other would run several commands as one.
        if b"\r" in chunk.rstrip():
            problem = "The script's lines end in CR alone. Save it again with LF or CRLF."
            raise Refusal(f"Line {number}: {problem}")
        if len(chunk) == most:
            raise Refusal(f"Line {number}: A line holds at most {limits.LINE_LENGTH} characters.")
        line = chunk.decode("utf-8-sig", "replace").strip()
        if line and not line.startswith("#"):
            yield number, line


@click.command(cls=_WithReference)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each entry.")
@click.argument("lines", metavar="[LINE]...", nargs=-1)
@pass_campaign
def do(campaign: Campaign, as_json: bool, lines: tuple[str, ...]) -> None:
    """Run each LINE, or standard input, and stop at the first refusal.

    Every step takes its default, and each result is printed once it is on disk.
    """
    new = edits(campaign.history.state, campaign.files, used=())
    if fresh := {event.who for event in new if isinstance(event, SheetRead)}:
        for warning in sheet_warnings(campaign, fresh):
            complain(f"Warning: {warning}")
    for number, line in enumerate(lines, 1) if lines else typed_lines():
        try:
            receipt = campaign.do(line)
        except Refusal as refusal:
            where = f"Line {number}: " if len(lines) != 1 else ""
            raise Refusal(f"{where}{refusal}") from None
        if as_json:
            say_json(receipt_json(receipt))
        else:
            say(f"{receipt.entry.ref} {receipt.text}")
