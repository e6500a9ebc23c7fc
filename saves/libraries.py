"""Bring a list into `library/`, and check the ones that are there. Both read every row."""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from rules.amounts import counted
from rules.book.library import KINDS, Kind, blank_in
from rules.book.rulebook import Rulebook
from rules.errors import Refusal
from rules.names import key, listed, printable
from saves import disk
from saves.campaign import Campaign
from saves.disk import BadFile, Overtaken
from saves.library.files import FOLDER, MOST_BYTES, SUFFIXES, blame, kind_of, read_list
from saves.library.index import rows_of
from saves.library.reading import all_sound, read_row
from saves.locking import locked

_NOUNS: dict[Kind, str] = {"trait": "trait", "skill": "skill", "spell": "spell", "gear": "item"}
_USES: dict[Kind, str] = {
    "trait": "`spend WHO trait NAME` or `grant`",
    "skill": "`spend WHO NAME` or `grant`",
    "spell": "`spend WHO spell NAME` or `grant`",
    "gear": "`give` or `buy`",
}
_LONGEST_NAME = 60
_BATCH = 20


class Shelved(Struct, frozen=True):
    title: str
    lines: list[str]


def libraries_in(folder: Path) -> list[Path]:
    with disk.blaming(folder):
        return sorted(p for p in folder.iterdir() if kind_of(p) and p.name[0] not in ".#~")


def _examined(book: Rulebook, path: Path, kind: Kind, data: bytes) -> tuple[list[str], list[str]]:
    """The names, and those of them that these rules cannot use. Damage raises a BadFile."""
    rows, file, unfit = rows_of(path, kind, data), read_list(path, data), []
    batches = (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH))
    for row in (r for batch in batches if not all_sound(book, kind, file, batch) for r in batch):
        try:
            read_row(book, kind, file, row, row.name, {}, 1)
        except Refusal as refusal:
            if str(refusal).startswith("is damaged"):
                raise blame(path, data, str(refusal)) from None
            # What fills a blank may yet make it fit.
            if not blank_in(row.name):
                unfit.append(row.name)
    return [row.name for row in rows], unfit


def place_for(campaign: Campaign, path: Path) -> Path:
    """Where a file would be kept. One that is there already is replaced."""
    stem = key(path.stem)[:_LONGEST_NAME].replace("#", "").replace("!", "") or "library"
    return campaign.folder / FOLDER / f"{stem}{path.suffix.lower()}"


def import_library(campaign: Campaign, path: Path) -> Shelved:
    kind, data = SUFFIXES[path.suffix.lower()], disk.read_bytes(path, MOST_BYTES)
    names, unfit = _examined(campaign.book, path, kind, data)
    if not names:
        raise BadFile(path, f"has no {_NOUNS[kind]} with a name, so there is nothing to import.")
    place = place_for(campaign, path)
    with locked(campaign.folder, campaign.patience):
        disk.make_folder(place.parent)
        disk.sweep(place.parent)
        was = disk.listing(place.parent, place.suffix).get(place.name)
        try:
            disk.write_file(place, data, was)
        except Overtaken:
            raise BadFile(place, "changed while it was being replaced. Try again.") from None
    lines = (
        ["It replaces the file of that name. What was taken from that one stays."] if was else []
    )
    # This also makes the index, so that the first line to need it does not wait.
    volumes = campaign.shelf.volumes(kind)
    own = set(map(key, names))
    for other in (volume for volume in volumes if volume.path != place):
        if shared := own.intersection(key(row.name) for row in other.rows):
            first = min(other.path.name, place.name)
            told = f"{other.path.name} has {len(shared)} of the same names; those in {first} count."
            lines.append(printable(told))
    if unfit:
        lines.append(f"These rules cannot use {len(unfit)}: {listed(unfit, 'and', 6)}.")
    lines.append(f"Find them in the builder, on a sheet, or with {_USES[kind]}.")
    count, source = counted(len(names) - len(unfit), _NOUNS[kind]), printable(path.name)
    return Shelved(f"Imported {count}, from {source}, as {FOLDER}/{place.name}.", lines)


def library_faults(campaign: Campaign) -> Iterator[str]:
    folder = campaign.folder / FOLDER
    try:
        paths = libraries_in(folder) if os.path.lexists(folder) else []
    except BadFile as bad:
        yield str(bad)
        return
    for path in paths:
        try:
            data = disk.read_bytes(path, MOST_BYTES)
            _examined(campaign.book, path, SUFFIXES[path.suffix.lower()], data)
        except BadFile as bad:
            yield str(bad)


def library_count(campaign: Campaign) -> int:
    return sum(len(campaign.shelf.volumes(kind)) for kind in KINDS)
