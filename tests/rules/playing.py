"""Short ways to write a sheet, run lines and read what came of them."""

import pytest

from rules.errors import Refusal
from rules.log.rolled import Rolled
from tui.reports.data import character_json


def sheet(name: str, *tables: str, top: str = "", **attributes: float) -> str:
    scores = "\n".join(f"{attribute} = {score}" for attribute, score in attributes.items())
    return "\n".join([f'name = "{name}"', top, "[attributes]", scores, *tables, ""])


def npc(name: str, *tables: str, top: str = "", **attributes: float) -> str:
    return sheet(name, *tables, top=f'kind = "npc"\n{top}', **attributes)


def run(campaign, *lines: str):
    """The receipt of the last line."""
    return [campaign.do(line) for line in lines][-1]


def of(receipt, kind: type) -> list:
    return [event for event in receipt.entry.events if isinstance(event, kind)]


def rolls(campaign, *lines: str) -> list[Rolled]:
    return of(run(campaign, *lines), Rolled)


def target(campaign, *lines: str) -> int:
    return rolls(campaign, *lines)[0].target


def shown(campaign, who: str) -> dict:
    return character_json(campaign.state, who)


def left(campaign, who: str, pool: str = "HP") -> int:
    return shown(campaign, who)["pools"][pool]["current"]


def no_dice(sides: int) -> int:
    raise AssertionError("the app rolled a die")


def loaded(campaign, *faces: int) -> None:
    """The app's next dice are these, and it has no more."""
    queue = list(faces)
    campaign.roller = lambda sides: queue.pop(0)


def refused(campaign, line: str) -> str:
    """Why a line is refused, having checked that it changed nothing."""

    def files() -> dict:
        return {path: path.read_bytes() for path in campaign.folder.glob("sessions/*")}

    before = campaign.state, files()
    with pytest.raises(Refusal) as refusal:
        campaign.do(line)
    assert (campaign.state, files()) == before
    return str(refusal.value)


def edit(campaign, name: str, old: str, new: str) -> None:
    path = campaign.folder / name
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")
    campaign.refresh()
