"""The total that GCS is given, so that what it shows as unspent is what can be spent here."""

from datetime import UTC, datetime
from decimal import Decimal

from rules.amounts import ZERO, counted, plain
from rules.character import budget
from rules.log.state import Account, Character
from rules.names import listed
from rules.rulings.rebuilding import unused_budget
from saves.gcs.node import Node
from saves.gcs_export.draft import Draft
from saves.gcs_export.reckoning import Sums
from saves.gcs_export.rows import add


def timestamp() -> str:
    return datetime.now(UTC).astimezone().isoformat(timespec="seconds")


def write_points(draft: Draft, character: Character, before: Decimal, earned: Decimal) -> list[str]:
    """The file had `before` points spent, and knew of `earned` points from play."""
    file, account = draft.file, character.account
    total, spent = Node(file).number("total_points"), Sums(file).spent
    unspent = account.total + max(ZERO, unused_budget(draft.book, character) or ZERO)
    idle = spent == before and account.total == draft.was.sheet.carried.free and not account.earned
    if draft.fresh or (character.pc and (draft.restated or not idle)):
        wanted = spent + unspent
    else:
        # An NPC has nothing to spend, and a sheet that play has not touched keeps its total.
        wanted = total + spent - before
    awards = account.earned - earned
    other = "Starting points" if draft.fresh else "Rulings, and prices that differ in Hashmark"
    unlisted = total - sum((row.number("points") for row in Node(file).rows("points_record")), ZERO)
    entries = {"Starting points": unlisted if wanted != total else ZERO}
    entries[other] = entries.get(other, ZERO) + wanted - total - awards
    entries["Earned in play"] = awards
    rows = (
        {"when": timestamp(), "points": plain(n), "reason": why} for why, n in entries.items() if n
    )
    add(file, "points_record", *rows)
    file["total_points"] = plain(wanted)
    if not character.pc:
        return []
    lines = [f"GCS will show {counted(wanted, 'point')}, with {plain(wanted - spent)} unspent."]
    if (cost := budget.sheet_cost(draft.now)) != spent:
        lines.append(f"The sheet costs {plain(cost)} here and {plain(spent)} in GCS.")
    return lines + _tied(account)


def _tied(account: Account) -> list[str]:
    ties = [f"{plain(n)} to {account.names.get(what, what)}" for what, n in account.tied.items()]
    said = f"Of those unspent, GCS cannot tell that some are tied: {listed(ties, 'and', most=12)}."
    return [said] if ties else []
