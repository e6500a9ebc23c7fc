"""The GCS file that each character was last imported from, kept so that an export can patch it."""

import os
from pathlib import Path

from rules.errors import Refusal
from rules.log.state import Character
from rules.names import key
from saves import disk
from saves.gcs.file import MOST_BYTES, read_gcs
from saves.gcs.node import Node, walk

FOLDER = "imported"
_AFRESH = (
    "Written afresh, as no GCS file is kept for them. If they came from one, import it again "
    "first, and its portrait, notes and layout will be kept."
)


def _path(folder: Path, who: str) -> Path:
    return folder / FOLDER / f"{who}.gcs"


def keep(folder: Path, who: str, data: bytes) -> None:
    path, was = _path(folder, who), None
    disk.make_folder(path.parent)
    if os.path.lexists(path):
        with disk.blaming(path, "written"):
            was = disk.stamp_of(path.lstat())
    try:
        disk.write_file(path, data, was)
    except disk.Overtaken:
        raise Refusal(f"something else has just written {path}.") from None


def gcs_id(folder: Path, who: str) -> str:
    """The id that GCS gave the file that is kept for them, if one is and can be read."""
    try:
        return read_gcs(disk.read_bytes(_path(folder, who), MOST_BYTES)).text("id")
    except Refusal:
        return ""


def _holds(file: Node, character: Character) -> bool:
    """An id outlives a deleted sheet, and a sheet outlives a name, so either test will do."""
    build = character.build
    names = {key(character.name), *(key(s.name) for s in (build.joined, build.imported) if s)}
    sheet = build.imported or build.joined
    own = {key(name.partition("(")[0]) for name in (*sheet.traits, *sheet.skills, *sheet.spells)}
    lists = file.rows("traits", "advantages") + file.rows("skills") + file.rows("spells")
    rows = {key(row.text("name").partition("(")[0]) for row in walk(lists) if not row.container}
    name = key(file.table("profile").text("name"))
    return not name or name in names or 2 * len(own & rows) > len(own | rows)


def kept(folder: Path, character: Character) -> tuple[bytes | None, str]:
    """The character's file if there is one, and what to say of an export made with it."""
    path = _path(folder, character.id)
    if not os.path.lexists(path):
        return None, _AFRESH
    data, shown = disk.read_bytes(path, MOST_BYTES), path.relative_to(folder)
    try:
        if not _holds(read_gcs(data), character):
            return None, f"Written afresh, as {shown} holds someone else."
    except Refusal as refusal:
        raise Refusal(
            f"{shown} {refusal} Or delete it, and the export is written afresh."
        ) from None
    return data, f"Patched into a copy of {shown}; whatever Hashmark does not read is as it was."
