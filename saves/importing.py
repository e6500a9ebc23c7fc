"""Bring a GCS file into a campaign: as a new sheet, or as changes to a character already there."""

import os
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from rules.errors import Refusal
from rules.log.state import Character
from rules.names import key, listed, printable
from rules.rulings.reimport import merge, reimport
from saves.campaign import Campaign
from saves.disk import MEGABYTE, blaming, read_bytes
from saves.gcs.convert import Conversion, convert
from saves.gcs.file import MOST_BYTES


class ImportReport(Struct, frozen=True):
    """`who` is the character's id, and is empty for one that is only planned."""

    name: str
    who: str
    again: bool
    lines: list[str]
    # False for a file that says the same as the last time it was imported.
    changed: bool = True


def files_in(folder: Path) -> list[Path]:
    """The GCS sheets in a folder, without the hidden copies that some systems leave there."""
    with blaming(folder):
        found = [p for p in folder.iterdir() if p.suffix.lower() == ".gcs" and p.name[0] != "."]
    if not found:
        raise Refusal(f"There are no .gcs files in {_shown(folder)}.")
    return sorted(found)


def plan_import(campaign: Campaign, path: Path, npc: bool = False) -> ImportReport:
    """What `import_file` would report. Nothing is written."""
    return _plan(campaign, path, npc)[0]


def import_file(
    campaign: Campaign, path: Path, npc: bool = False, earlier: Mapping[str, Path] | None = None
) -> ImportReport:
    """`earlier` holds the files imported along with this one, by the id that each became."""
    report, conversion = _plan(campaign, path, npc)
    if other := (earlier or {}).get(report.who):
        raise Refusal(
            f"{_shown(path)} and {_shown(other)} both hold a character called {report.name}. "
            "Rename one in GCS, or import this file alone to update the other."
        )
    if not report.again:
        return replace(report, who=campaign.add_sheet(conversion.written))
    if report.changed:
        line = f"import {_shown(Path(path.name))}"
        campaign.perform(lambda play: reimport(play, report.who, conversion.sheet), line)
    return report


def _shown(path: Path) -> str:
    return printable(str(path))


def _plan(campaign: Campaign, path: Path, npc: bool) -> tuple[ImportReport, Conversion]:
    if os.path.isfile(path) and os.path.getsize(path) > MOST_BYTES:
        raise Refusal(
            f"{_shown(path)} is larger than the limit of {MOST_BYTES // MEGABYTE} MB. If it is a "
            "GCS sheet, take its portrait out in GCS and save it again."
        )
    data = read_bytes(path, MOST_BYTES)
    try:
        conversion = convert(campaign.book, data, path.stem, npc)
        name = conversion.sheet.name
        if (known := _namesake(campaign, name)) is None:
            return ImportReport(name, "", False, conversion.lines), conversion
        if known.pc == npc:
            conversion = convert(campaign.book, data, path.stem, not known.pc)
    except Refusal as refusal:
        raise Refusal(f"{_shown(path)} {refusal}") from None
    return _again(campaign, known, conversion, npc), conversion


def _namesake(campaign: Campaign, name: str) -> Character | None:
    """By the character's name alone; a file's name proves nothing."""
    everyone = campaign.state.characters.values()
    found = [c for c in everyone if c.origin != "spawned" and key(c.name) == key(name)]
    if len(found) > 1:
        ids = listed((character.id for character in found), "and")
        raise Refusal(f"holds {name}, and {ids} have that name here. Rename one of them.")
    return found[0] if found else None


def _again(campaign: Campaign, known: Character, conversion: Conversion, npc: bool) -> ImportReport:
    found = merge(campaign.book, known.build, conversion.sheet, known.account.earned, known.lost)
    if found is None:
        lines = ["Nothing has changed since the last import."]
    elif not found.changes:
        lines = ["The file has changed, but the character here is already up to date."]
    else:
        lines = ["Changes:", *(f"  {change}" for change in found.changes)]
    if npc and known.pc:
        lines.append(f'{known.name} stays a PC; set kind = "npc" on the sheet to change that.')
    if found:
        lines.append("Hashes and points to spend stay as they are here.")
        lines += conversion.creature + conversion.comparison
    return ImportReport(known.name, known.id, True, lines, changed=found is not None)
