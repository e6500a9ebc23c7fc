"""An older file, in the shape of version 5. GCS itself reads any old key that is left."""

import re

from saves.gcs.entries import is_ritual, is_technique
from saves.gcs.node import Node
from saves.gcs_export.rows import Row, every, new_id

VERSION = 5
_LETTERS = {
    "traits": "t", "skills": "s", "spells": "p", "equipment": "e", "other_equipment": "e",
    "notes": "n",
}  # fmt: skip
_ID = re.compile(r"[A-Za-z][\w-]{16}", re.ASCII)


def _rename(row: Row, old: str, new: str) -> None:
    if old in row and not row.get(new):
        row[new] = row.pop(old)


def _identify(row: Row, letter: str, taken: set[str]) -> None:
    """The first letter of an id says what `type` used to."""
    held = str(row.get("id"))
    if not (_ID.fullmatch(held) and held[0] == letter) or held in taken:
        row["id"] = new_id(letter)
    taken.add(row["id"])
    row.pop("type", None)
    _rename(row, "categories", "tags")


def _letter(row: Node, usual: str) -> str:
    if row.container:
        return usual.upper()
    if usual == "s" and is_technique(row):
        return "q"
    return "r" if usual == "p" and is_ritual(row) else usual


def upgrade(file: Row) -> None:
    """It also gives each row an id of its own, by which it is followed through the export."""
    taken: set[str] = set()
    _identify(file, "A", taken)
    file["version"] = VERSION
    _rename(file, "advantages", "traits")
    _rename(file.get("settings") or {}, "hit_locations", "body_type")
    Node(file).table("settings").table("body_type").data.pop("id", None)
    for name, usual in _LETTERS.items():
        for row in every(file.get(name)):
            if row.get("type") == "equipment_container":
                row.setdefault("quantity", 1)
            _identify(row, _letter(Node(row), usual), taken)
            for one in every(row.get("modifiers")):
                _identify(one, _letter(Node(one), "m" if usual == "t" else "f"), taken)
            for weapon in row.get("weapons") or ():
                node = Node(weapon)
                kind, own = node.text("type"), node.text("id")[:1]
                ranged = kind == "ranged_weapon" if kind else own == "W" or node.has("range")
                _identify(weapon, "W" if ranged else "w", taken)
