"""Short ways to put encounters and tables in a campaign."""

import json


def shelve(campaign, name: str, text: str) -> None:
    path = campaign.folder / f"{name}.toml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, "utf-8")


def encounter(campaign, name: str, *lines: str, top: str = "") -> None:
    """Its first command is on line 2 of the file."""
    rows = "".join(f"{json.dumps(line)},\n" for line in lines)
    shelve(campaign, f"encounters/{name}", f"lines = [\n{rows}]\n{top}\n")


def random_table(campaign, name: str, dice: str, results: dict) -> None:
    """Its first result is on line 3 of the file."""
    rows = "".join(f'"{span}" = {json.dumps(text)}\n' for span, text in results.items())
    shelve(campaign, f"tables/{name}", f'dice = "{dice}"\n[results]\n{rows}')


def seen(campaign) -> str:
    """All that the players are told of the latest session."""
    from rules.views.view import View

    night = View(campaign.history, players=True).latest
    return " ".join(row.sentence for place in range(len(night)) for row in night.rows(place))
