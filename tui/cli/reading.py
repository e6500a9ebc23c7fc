"""Subcommands that only read: `show`, `recap` and `ledger`."""

import click

from rules.interpreter import who_is
from rules.log.edits import with_edits
from rules.names import printable
from rules.points.ledger import every_line
from rules.views.view import View
from saves.campaign import Campaign
from saves.health import sheet_warnings
from tui.cli.common import (
    Moment,
    complain,
    folder_option,
    open_with_warnings,
    pass_campaign,
    say,
    say_json,
    seat_option,
)
from tui.reports import recap as markdown
from tui.reports.data import state_json
from tui.reports.ledger import ledger_csv, ledger_text
from tui.reports.plain import sheet_text, table_text


@click.command()
@click.argument("who", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option(
    "--at", type=Moment(), help="As the table saw it at this entry, or this session's last."
)
@seat_option
@folder_option
def show(
    seat: str | None, who: tuple[str, ...], as_json: bool, at: tuple[int, int | None] | None
) -> None:
    """Print the state of the table, or one character's whole sheet."""
    if seat is not None:
        from tui.cli.seats import show_to

        if at:
            raise click.UsageError("A seat sees the table as it is now, so it takes no --at.")
        show_to(seat, " ".join(who), as_json)
        return
    campaign = open_with_warnings()
    state = campaign.at(*at) if at else campaign.state
    only = who_is(" ".join(who), state) if who else ""
    if as_json:
        for warning in () if at else sheet_warnings(campaign):
            complain(f"Warning: {warning}")
        say_json(state_json(state, only, () if at else campaign.waiting))
    else:
        for warning in () if at else campaign.sheets.warnings:
            complain(f"Warning: {warning}")
        say("\n".join(sheet_text(state, only) if only else table_text(state)))


@click.command()
@click.argument("session", type=int, required=False)
@click.option("--gm", is_flag=True, help="Include secret rolls, secret notes and NPCs' numbers.")
@click.option("--all", "every", is_flag=True, help="Every entry, in place of the story.")
@click.option("--sections", is_flag=True, help="Notes, rolls and fights under their own headings.")
@pass_campaign
def recap(campaign: Campaign, session: int | None, gm: bool, every: bool, sections: bool) -> None:
    """Print the story of a session as Markdown, for the players."""
    if every and sections:
        raise click.UsageError("--all and --sections are two forms of the recap. Choose one.")
    form: markdown.Form = "entries" if every else "sections" if sections else "story"
    view = View(campaign.history, players=not gm)
    number = session if session is not None else campaign.state.session or 1
    say("\n".join(markdown.recap(view.session(number), form)))


@click.command()
@click.argument("who", nargs=-1)
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@click.option("--bom", is_flag=True, help="Print CSV in UTF-8 with the mark that Excel needs.")
@pass_campaign
def ledger(campaign: Campaign, who: tuple[str, ...], as_csv: bool, bom: bool) -> None:
    """Print every award and purchase, with running balances."""
    history = with_edits(campaign.history, campaign.files)
    lines = every_line(history, who_is(" ".join(who), campaign.state) if who else "")
    if bom:
        click.echo(
            "".join(f"{printable(row)}\n" for row in ledger_csv(lines)).encode("utf-8-sig"),
            nl=False,
        )
        return
    for line in ledger_csv(lines) if as_csv else ledger_text(lines):
        say(line)
