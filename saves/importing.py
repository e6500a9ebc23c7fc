"""Bring a GCS file into a campaign: as a new sheet, or as changes to a character already there."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from rules.amounts import counted, plain
from rules.errors import BadValue, Refusal
from rules.log.state import Character
from rules.names import key, listed, printable
from rules.play.play import Play
from rules.rulings.events import Changed
from rules.rulings.reimport import merge, reimport
from rules.rulings.returning import Bill, Return, settle, take_back
from rules.sheet.build import Patch
from saves import originals
from saves.campaign import Campaign
from saves.disk import MEGABYTE, blaming, read_bytes
from saves.gcs.convert import Conversion, convert
from saves.gcs.file import MOST_BYTES
from saves.gcs_export.record import record_in
from saves.gcs_export.returns import as_new, returned
from saves.gcs_export.rulings import drop_rulings
from saves.renaming import Kin, kin_of

_SAME, _NOT_NEW = "Nothing has changed since the last import.", "Nothing in it is new."
_UP_TO_DATE = "The file has changed, but the character here is already up to date."


class ImportReport(Struct, frozen=True):
    """`who` is the character's id, and is empty for one that is only planned."""

    name: str
    who: str
    again: bool
    lines: list[str]
    # False for a file that says the same as the last time it was imported.
    changed: bool = True


class _Read(Struct, frozen=True):
    data: bytes
    conversion: Conversion
    back: Return | None
    # Whether anything but the name is new.
    edited: bool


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
    report, read = _plan(campaign, path, npc)
    if other := (earlier or {}).get(report.who):
        raise Refusal(
            f"{_shown(path)} and {_shown(other)} both hold a character called {report.name}. "
            "Rename one in GCS, or import this file alone to update the other."
        )
    back, line = read.back, f"import {_shown(Path(path.name))}"
    if not report.again:
        sheet = as_new(campaign.book, back) if back else read.conversion.written
        report = replace(report, who=campaign.add_sheet(sheet))
    elif report.changed:
        campaign.perform(lambda play: _bring_up_to_date(play, report, read), line)
    try:
        originals.keep(campaign.folder, report.who, read.data)
    except Refusal as refusal:
        return replace(report, lines=[*report.lines, f"No copy is kept for `export`: {refusal}"])
    return report


def _bring_up_to_date(play: Play, report: ImportReport, read: _Read) -> None:
    if (old := play.name(report.who)) != report.name:
        patch = Patch(keys={"name": report.name})
        play.log(Changed(report.who, patch, f"renamed in GCS from {old}"))
    if read.edited and read.back:
        take_back(play, report.who, read.back)
    elif read.edited:
        reimport(play, report.who, read.conversion.sheet)


def _shown(path: Path) -> str:
    return printable(str(path))


def _plan(campaign: Campaign, path: Path, npc: bool) -> tuple[ImportReport, _Read]:
    if os.path.isfile(path) and os.path.getsize(path) > MOST_BYTES:
        raise Refusal(
            f"{_shown(path)} is larger than the limit of {MOST_BYTES // MEGABYTE} MB. If it is a "
            "GCS sheet, take its portrait out in GCS and save it again."
        )
    data = read_bytes(path, MOST_BYTES)
    try:
        conversion = convert(campaign.book, data, path.stem, npc)
        name = conversion.sheet.name
        file = conversion.origins.converter.file
        kin = Kin()
        if not (known := _namesake(campaign, name)):
            kin = kin_of(campaign, file, conversion.sheet, path.stem)
            known = kin.same
        if known and known.pc == npc:
            conversion = convert(campaign.book, data, path.stem, not known.pc)
        back, remarks = _returned(campaign, conversion)
        # Its rulings are on the character here already.
        if known and not back and drop_rulings(rows := conversion.origins.converter.file.data):
            conversion = convert(campaign.book, json.dumps(rows).encode(), path.stem, not known.pc)
    except Refusal as refusal:
        raise Refusal(f"{_shown(path)} {refusal}") from None
    if known:
        report = _again(campaign, known, conversion, back, npc)
    else:
        report = ImportReport(name, "", False, conversion.creature if back else conversion.lines)
    read = _Read(data, conversion, back, report.changed)
    if kin.renamed:
        lines = [line for line in report.lines if line not in (_SAME, _NOT_NEW, _UP_TO_DATE)]
        report = replace(report, name=name, lines=lines, changed=True)
    return replace(report, lines=[*kin.lines, *remarks, *report.lines]), read


def _returned(campaign: Campaign, conversion: Conversion) -> tuple[Return | None, list[str]]:
    """For a file that Hashmark exported, the character as it left and as it is now."""
    file = conversion.origins.converter.file.data
    if (record := record_in(file)) is None:
        return None, []
    why = "under other rules"
    if record.ruleset == campaign.book.setup.ruleset:
        try:
            back = returned(campaign.book, file, record, conversion.sheet.kind == "npc")
        except BadValue as error:
            why = f"with something that this campaign cannot read ({error})"
        else:
            return back, [
                "Exported by Hashmark, so read as the character then, with the edits since."
            ]
    return None, [f"Exported by Hashmark {why}, so read as any GCS sheet is."]


def _namesake(campaign: Campaign, name: str) -> Character | None:
    """By the character's name, which counts before anything else about the file."""
    everyone = campaign.state.characters.values()
    found = [c for c in everyone if c.origin != "spawned" and key(c.name) == key(name)]
    if len(found) > 1:
        ids = listed((character.id for character in found), "and")
        raise Refusal(f"holds {name}, and {ids} have that name here. Rename one of them.")
    return found[0] if found else None


def _payment(bill: Bill) -> list[str]:
    shares = [f"{plain(points)} tied to {gain.name}" for gain, points in bill.tied]
    shares += [f"{plain(bill.free)} free"] if bill.free else []
    lines = [f"Paid with CP: {listed(shares, 'and', most=12)}."] if shares else []
    if bill.unpaid:
        lines.append(
            f"That is {counted(bill.unpaid, 'point')} more than they had. `undo` takes it back."
        )
    return lines


def _again(
    campaign: Campaign, known: Character, conversion: Conversion, back: Return | None, npc: bool
) -> ImportReport:
    book, bill = campaign.book, Bill()
    if back:
        found, bill = settle(book, known, back) or (None, bill)
    else:
        found = merge(book, known.build, conversion.sheet, known.account.earned, known.lost)
    if found is None:
        lines = [_NOT_NEW if back else _SAME]
    elif not found.changes:
        lines = [_UP_TO_DATE]
    else:
        lines = ["Changes:", *(f"  {change}" for change in found.changes)]
    if npc and known.pc:
        lines.append(f'{known.name} stays a PC; set kind = "npc" on the sheet to change that.')
    if back:
        lines += _payment(bill)
    elif found:
        lines.append("Hashes and points to spend stay as they are here.")
        lines += conversion.creature + conversion.comparison
    return ImportReport(known.name, known.id, True, lines, changed=found is not None)
