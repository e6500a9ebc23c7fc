"""Whose file is this, when no one here has the name in it?

GCS keeps a file's id through Save As, so the id alone cannot tell a renamed character from another
who was made out of their sheet. The file's own name settles it, since a rename leaves that alone.
"""

from msgspec import Struct

from rules.language.phrases import typed_name
from rules.log.state import Character
from rules.names import key, words_of
from rules.sheet.sheet import Sheet
from saves import originals
from saves.campaign import Campaign
from saves.gcs.node import Node
from saves.gcs_export.record import record_in


class Kin(Struct, frozen=True):
    """`same` is the character that the file holds, who is `renamed` if GCS has the newer name."""

    same: Character | None = None
    renamed: bool = False
    lines: tuple[str, ...] = ()


def _names(stem: str, name: str) -> bool:
    return bool(words_of(stem)) and set(words_of(stem)) <= set(words_of(name))


def kin_of(campaign: Campaign, file: Node, sheet: Sheet, stem: str) -> Kin:
    record, own = record_in(file.data), file.text("id")

    def came_from(one: Character) -> bool:
        if record and key(record.sent.name) == key(one.name):
            return True
        return bool(own) and originals.gcs_id(campaign.folder, one.id) == own

    def filed_as(one: Character) -> bool:
        return _names(stem, one.name) and not _names(stem, sheet.name)

    # Only these are worth opening a kept file for; a bestiary is full of copies.
    everyone = (one for one in campaign.state.characters.values() if one.origin != "spawned")
    kin = [one for one in everyone if (one.pc or filed_as(one)) and came_from(one)]
    for one in kin:
        if key((one.build.imported or one.build.joined).name) == key(sheet.name):
            return Kin(one, lines=(f"{sheet.name} is called {one.name} here.",))
    if len(named := [one for one in kin if filed_as(one)]) == 1:
        return Kin(named[0], True, (f"{named[0].name} is now called {sheet.name}.",))
    if len(kin) != 1:
        return Kin()
    doubt = (
        f"This file began as {kin[0].name}'s, and is read as someone new. If it is a new name for "
        f"them, delete the new sheet, run `set {typed_name(kin[0].id)} name {sheet.name}`, and "
        "import it again."
    )
    return Kin(lines=(doubt,))
