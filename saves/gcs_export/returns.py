"""An export that has come back, as the character who left and the one who returns."""

from decimal import Decimal

from msgspec.structs import replace

from rules.amounts import ZERO
from rules.book.rulebook import Rulebook
from rules.character import budget
from rules.character.costs import surplus
from rules.character.profile import profile_of
from rules.character.reading import as_written, complete_trait, read_sheet, sheet_tables
from rules.rulings.returning import Return, bill
from rules.sheet.build import id_of
from rules.sheet.sheet import Sheet, StartingPoints, Trait
from saves.gcs.node import Node
from saves.gcs_export.edits import Edits, fieldwise
from saves.gcs_export.record import Record, read_back
from saves.gcs_export.rows import Row

_WHOLE = ("name", "player", "sex", "sm", "body", "strength", "money")


def _own_part(book: Rulebook, name: str, whole: Trait) -> Trait:
    """Without the bonuses that its name gives, which may be to skills that these rules lack."""
    trait = replace(as_written(book, name, whole), points=whole.points)
    for field in ("bonuses", "per_level"):
        for target in list(getattr(trait, field)):
            rest = {what: n for what, n in getattr(trait, field).items() if what != target}
            shorter = replace(trait, **{field: rest})
            if complete_trait(book, name, shorter) == complete_trait(book, name, whole):
                trait = shorter
    return trait


def _written(book: Rulebook, sheet: Sheet) -> Sheet:
    return replace(sheet, traits={n: _own_part(book, n, t) for n, t in sheet.traits.items()})


def _checked(book: Rulebook, sheet: Sheet) -> Sheet:
    read_sheet(book, sheet_tables(_written(book, sheet)))
    return sheet


def returned(book: Rulebook, file: Row, record: Record, npc: bool) -> Return:
    """Raises a BadValue if the record does not fit the campaign's rules."""
    sent = replace(_checked(book, record.sent), kind="npc" if npc else "pc")
    was = _checked(book, record.read)
    now = read_back(book, file, record.weapons, sent.name, was.kind == "npc").sheet
    old, new, own = (profile_of(book, sheet) for sheet in (was, now, sent))
    edits = Edits(old, new, own, record.aliases)
    weapons, gear = edits.arms()
    lost = {
        pool: sent.carried.lost.get(pool, 0)
        + now.carried.lost.get(pool, 0)
        - was.carried.lost.get(pool, 0)
        for pool in sent.carried.lost | now.carried.lost
    }
    sheet = replace(
        fieldwise(was, now, sent, _WHOLE),
        dr=edits.dr(),
        traits=edits.rows("trait", lambda sheet: sheet.traits),
        skills=edits.lines("skill"),
        spells=edits.lines("spell"),
        weapons=weapons,
        gear=gear,
        carried=replace(sent.carried, lost={pool: n for pool, n in lost.items() if n > 0}),
    )
    if sent.encumbrance is not None and old.encumbrance != new.encumbrance:
        sheet = replace(sheet, encumbrance=new.encumbrance)
    raised = Node(file).number("total_points") - record.total
    if raised and (allowed := budget.budget(own)) is not None:
        sent = replace(sent, budget=allowed)
        sheet = replace(sheet, budget=max(Decimal(0), allowed + raised))
    sheet = edits.attributes(sheet)
    return Return(record.stamp, sent, _checked(book, sheet))


def as_new(book: Rulebook, back: Return) -> Sheet:
    """For a campaign that lacks the character: the sheet to write, with its edits paid for."""
    sheet, carried = back.edited, back.edited.carried
    before, after = (profile_of(book, one) for one in (back.sent, sheet))
    names = {id_of("spell" if n in sheet.spells else "skill", n): n for n in carried.tied}
    names |= {id_of("attribute", n): n for n in carried.tied if n in after.attributes}
    unused = (
        (budget.budget(after) or ZERO)
        - (budget.budget(before) or ZERO)
        - min(ZERO, surplus(before))
    )
    due = bill(
        before, after, {what: carried.tied[n] for what, n in names.items()}, unused, carried.free
    )
    tied = carried.tied | {names[gain.id]: carried.tied[names[gain.id]] - n for gain, n in due.tied}
    carried = replace(
        carried, free=carried.free - due.free, tied={k: n for k, n in tied.items() if n}
    )
    carried = carried if after.pc else StartingPoints(lost=carried.lost)
    return replace(_written(book, sheet), carried=carried)
