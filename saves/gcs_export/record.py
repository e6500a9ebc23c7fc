"""What an export keeps in the file for its own return, where GCS leaves it alone."""

import json
from decimal import Decimal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rules.amounts import plain
from rules.book.rulebook import Rulebook
from rules.character.costs import attribute_points
from rules.character.profile import Profile
from rules.log.state import Character
from rules.sheet.kit import restocked
from rules.sheet.sheet import Sheet, StartingPoints
from saves.gcs.convert import Conversion, convert
from saves.gcs_export.reckoning import Sums, forget_figures
from saves.gcs_export.rows import Row, every_weapon, ours, put


class Record(Struct, frozen=True):
    stamp: str
    ruleset: str
    # The character as played, and what an import made of the file before anyone edited it.
    sent: Sheet
    read: Sheet
    # By the id that an import gives a row, its name here, where the two differ.
    aliases: dict[str, str] = {}
    # The ids of the weapons that it left with.
    weapons: list[str] = []
    total: Decimal = Decimal(0)
    earned: Decimal = Decimal(0)


def record_in(file: Row) -> Record | None:
    """It is one string, since GCS would turn its numbers into floats and sort its keys."""
    text = ours(file)
    try:
        return msgspec.json.decode(text, type=Record) if isinstance(text, str) else None
    except msgspec.DecodeError:
        return None


def as_text(record: Record) -> str:
    return msgspec.json.encode(record).decode()


def read_back(book: Rulebook, file: Row, weapons: list[str], name: str, npc: bool) -> Conversion:
    """The file as an import reads it, but for saved figures that only follow from the rest.

    GCS works those out again when it saves, and a difference in them would pass for an edit.
    """
    file = json.loads(json.dumps(file))
    put(file.get("profile") or {}, portrait="")
    sums = Sums(file)
    for attribute, score in sums.scores.items():
        if attribute not in sums.opaque:
            score.row.data["calc"] = {
                "value": plain(sums.value(attribute)),
                "points": plain(sums.cost(attribute)),
            }
    for weapon in every_weapon(file):
        if weapon.get("id") in weapons:
            forget_figures(weapon)
    return convert(book, json.dumps(file).encode(), name, npc)


def as_played(who: Profile, character: Character) -> Sheet:
    """One sheet that holds the build, the gear, the ledger and the wounds as they stand."""
    book, account = who.book, character.account
    bought = (n for n in book.settings.costs if who.levels[n] or n in who.sheet.attributes)
    custom = {
        name: replace(row, value=who.exact(name, bonuses=False), points=attribute_points(who, name))
        for name, row in who.sheet.custom.items()
    }
    carried = StartingPoints(
        account.earned,
        account.free,
        {account.names[what]: points for what, points in account.tied.items()},
        {account.names[what]: count for what, count in account.hashes.items()},
        {pool: lost for pool, lost in character.lost.items() if lost > 0 and pool in who.pools},
    )
    sheet = replace(
        who.sheet,
        attributes={name: who.exact(name, bonuses=False) for name in bought},
        custom=custom,
        carried=carried if who.pc else StartingPoints(lost=carried.lost),
    )
    return restocked(sheet, who.build.kit)
