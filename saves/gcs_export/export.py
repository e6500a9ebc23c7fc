"""From a character in play to the text of a GCS file, and a report on it."""

import json
import secrets
from decimal import Decimal
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from rules.amounts import ZERO
from rules.character.profile import Profile
from rules.errors import BadValue, Refusal
from rules.log.state import Character, State
from rules.names import key
from saves import originals
from saves.gcs.convert import Conversion, convert
from saves.gcs.file import read_gcs
from saves.gcs.node import Node
from saves.gcs_export import comparing, saved
from saves.gcs_export.attributes import write_attributes
from saves.gcs_export.body import write_body
from saves.gcs_export.draft import Draft, alias_key
from saves.gcs_export.gear import write_gear
from saves.gcs_export.loads import save_totals
from saves.gcs_export.points import timestamp, write_points
from saves.gcs_export.profile import write_notes, write_profile
from saves.gcs_export.reckoning import Reckoning, Sums
from saves.gcs_export.record import Record, as_played, as_text, read_back, record_in
from saves.gcs_export.rows import (
    Row,
    dumped,
    every_weapon,
    mark,
    new_id,
)
from saves.gcs_export.rulings import drop_rulings, write_rulings
from saves.gcs_export.skills import write_skills
from saves.gcs_export.traits import total_containers, write_traits
from saves.gcs_export.upgrade import VERSION, upgrade
from saves.gcs_export.weapons import write_weapons


class Export(Struct, frozen=True):
    text: str
    lines: list[str]
    figures: list[comparing.Figure]


def export_from(folder: Path, state: State, whose: str) -> Export:
    """Into the file that the campaign has kept for them, if there is one."""
    original, remark = originals.kept(folder, state.characters[whose])
    made = export(state, whose, original)
    return replace(made, lines=[remark, *made.lines])


def export(state: State, whose: str, original: bytes | None = None) -> Export:
    """`original` is the file that the character was imported from."""
    who, character = state.profile(whose), state.characters[whose]
    try:
        return _export(who, character, original)
    except (Refusal, BadValue) as error:
        problem = str(error).removesuffix(".")
        raise Refusal(f"{who.name} cannot be written for GCS: the file {problem}.") from None


def _blank() -> Row:
    rows = [{"attr_id": name} for name in ("st", "dx", "iq", "ht")]
    return {"version": VERSION, "id": new_id("A"), "total_points": 0, "attributes": rows}


def _export(who: Profile, character: Character, original: bytes | None) -> Export:
    file = read_gcs(original).data if original else _blank()
    version, earlier = Node(file).whole("version"), record_in(file)
    upgrade(file)
    drop_rulings(file)
    read = convert(who.book, json.dumps(file).encode(), who.name, not who.pc)
    draft = Draft(who, read, earlier.aliases if earlier else {}, fresh=not original)
    before = Sums(file)
    there = _patch(draft, character, before)
    lines = write_points(draft, character, before.spent, earlier.earned if earlier else ZERO)
    draft.file.setdefault("created_date", timestamp())
    draft.file["modified_date"] = timestamp()
    figures = list(comparing.figures(draft, there))
    mark(draft.file, as_text(_record(draft, character)))
    if version != VERSION:
        lines.insert(
            0, f"It was in GCS format {version}, and is now in {VERSION}, for GCS 5.36 or later."
        )
    return Export(
        dumped(draft.file), lines + comparing.differences(figures) + draft.unsaid, figures
    )


def _patch(draft: Draft, character: Character, sums: Sums) -> Reckoning:
    file, before = draft.file, sums.converter.file.data
    write_profile(draft)
    write_attributes(draft, character.lost)
    write_body(draft)
    write_skills(draft)
    write_traits(draft)
    write_gear(draft)
    save_totals(file, before)
    write_weapons(draft)
    write_notes(draft, character)
    if file.get("traits") != before.get("traits"):
        total_containers(draft)
    write_rulings(draft, sums)
    there = Reckoning(file)
    if file != before:
        saved.save_figures(file, Reckoning(before), there)
    if draft.now.levels != draft.was.levels:
        summed = Sums(file)
        own = "GCS works these out by the file's own formulas, which may move them"
        draft.cannot_say(own, (summed.scores[name].label for name in sorted(summed.opaque)))
    return there


def _record(draft: Draft, character: Character) -> Record:
    who, book = draft.now, draft.book
    weapons = [weapon["id"] for weapon in every_weapon(draft.file)]
    read = read_back(book, draft.file, weapons, who.name, not who.pc)
    return Record(
        secrets.token_hex(8),
        book.setup.ruleset,
        as_played(who, character),
        read.sheet,
        _aliases(draft, read),
        weapons,
        Decimal(str(draft.file["total_points"])),
        character.account.earned,
    )


def _aliases(draft: Draft, read: Conversion) -> dict[str, str]:
    origins, converter = read.origins, read.origins.converter
    rows: list[tuple[str, str, Node]] = [
        *(
            ("trait", converter.names[r.where], r)
            for r in converter.traits
            if r.where in converter.names
        ),
        *(
            ("spell" if e.spell else "skill", origins.moved.get(e.id, e.name), e.row)
            for e in converter.entries
        ),
        *(("gear", converter.items.get(row.where, ""), row) for row in converter.equipment),
        *(("weapon", name, row) for name, row in origins.weapons.items()),
    ]
    names = [(section, name, draft.names.get(row.text("id"), name)) for section, name, row in rows]
    own = {gcs_id: name for name, gcs_id in draft.ids.items()}
    sources = origins.attributes.sources
    names += [
        ("attribute", n, own.get(sources[n].id, n)) for n in read.sheet.custom if n in sources
    ]
    return {alias_key(section, old): new for section, old, new in names if key(old) != key(new)}
