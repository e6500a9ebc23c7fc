"""`hashmark compare` and `hashmark escargo`. Neither writes anything."""

import shutil
from typing import TYPE_CHECKING

import click

from rules.errors import Refusal
from rules.language import phrases
from rules.language.words import Words
from rules.workshop import compare as comparing
from rules.workshop.calculators import USAGES, calculate
from tui.cli.common import pass_campaign, say, say_json
from tui.reports.comparison import as_json, plot, table

if TYPE_CHECKING:
    from saves.campaign import Campaign

_json = click.option("--json", "in_json", is_flag=True, help="Print JSON.")


@click.command()
@click.argument("who", nargs=-1, required=True)
@click.option("--skill", metavar="NAME", help="Only this skill, and its plot.")
@_json
@pass_campaign
def compare(campaign: "Campaign", who: tuple[str, ...], skill: str | None, in_json: bool) -> None:
    """A character's skills under every ruleset.

    Shows what the same points give, what today's rolls would cost, and a plot of cost against
    chance for one skill.
    """
    if not campaign.state.characters:
        raise Refusal("This campaign has no characters to compare.")
    words = Words(" ".join(who))
    person = phrases.anyone(words, campaign.state)
    words.end()
    found = comparing.compare(campaign.state.profile(person))
    if skill:
        found = comparing.Comparison(found.who, found.ruleset, (found.row(skill),))
    if in_json:
        say_json(as_json(found))
        return
    width = max(40, shutil.get_terminal_size().columns - 2)
    say("\n".join(table(found, width)))
    if row := found.showpiece:
        say("\n".join(["", *plot(found, row.name, width)]))


@click.group()
def escargo() -> None:
    """ESCARGO's calculators. They need no campaign."""


def _calculator(name: str, usage: str, meaning: str) -> None:
    # An Ease of -2 must not be taken for an option.
    @escargo.command(name, help=meaning, context_settings={"ignore_unknown_options": True})
    @click.argument("words", nargs=-1, required=True, metavar=usage.replace(f"{name} ", ""))
    @_json
    def calculator(words: tuple[str, ...], in_json: bool) -> None:
        answer = calculate(" ".join((name, *words)))
        if in_json:
            say_json(answer.data)
        else:
            say(answer.text)


for _name, (_usage, _meaning) in USAGES.items():
    _calculator(_name, _usage, _meaning)
