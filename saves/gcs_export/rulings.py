"""The trait at no cost that holds whatever the other rows of an export cannot say."""

from copy import deepcopy

from rules.systems import basic
from saves.gcs.node import Node
from saves.gcs_export import saved
from saves.gcs_export.body import make_up_dr
from saves.gcs_export.draft import Draft
from saves.gcs_export.reckoning import Reckoning, Sums
from saves.gcs_export.rows import Row, add, every_row, mark, new_id, ours, put, remove
from saves.gcs_export.skills import ruled
from saves.gcs_export.upgrade import upgrade

_RULINGS = "rulings"


def drop_rulings(file: Row) -> bool:
    """Take out the trait that an earlier export made, and say whether there was one."""
    found = [row for row in every_row(file) if ours(row) == _RULINGS]
    for row in found:
        upgrade(file)
        before = deepcopy(file)
        remove(file.get("traits"), row)
        saved.save_sums(file, Sums(before))
        saved.save_figures(file, Reckoning(before), Reckoning(file))
    return bool(found)


def write_rulings(draft: Draft, before: Sums) -> None:
    """It also saves the attributes and the DR, which the gaps are measured from."""
    file = draft.file
    row = mark({"id": new_id("t"), "name": "As played", "calc": {"points": 0}}, _RULINGS)
    row |= {"local_notes": "Rulings and stated figures from Hashmark", "features": draft.rulings}
    add(file, "traits", row)
    saved.save_sums(file, before)
    unruled = deepcopy(file)
    make_up_dr(draft, before)
    if draft.aims:
        _buy_levels(draft, Reckoning(file))
        _make_up_levels(draft, Reckoning(file))
    if file != unruled:
        saved.save_sums(file, Sums(unruled))
    if not draft.rulings:
        put(file, traits=file["traits"][:-1])


def _make_up_levels(draft: Draft, there: Reckoning) -> None:
    """A technique rises with its skill's ruling, so it needs only what that leaves."""
    for techniques in (False, True):
        rows = [r for r in every_row(draft.file) if r["id"] in draft.aims]
        rows = [row for row in rows if (row["id"][0] in "qr") == techniques]
        there = Reckoning(draft.file) if rows and techniques else there
        for row in rows:
            if (level := there.level(row["id"])) is not None:
                draft.rulings += ruled(row, draft.aims[row["id"]] - level)


def _buy_levels(draft: Draft, there: Reckoning) -> None:
    """A stated or a percentile level is given the points that it would cost in GCS."""
    system = basic.System(there.who.book.settings)
    for row in every_row(draft.file):
        skill, level = there.skills.get(row["id"]), there.level(row["id"])
        if row["id"] in draft.aims and skill and level is not None and not skill.technique_of:
            steps = (
                (system.steps(skill, Node(row).number("points")) or 0)
                + draft.aims[row["id"]]
                - level
            )
            put(row, points=system.price(skill, max(0, steps)))
