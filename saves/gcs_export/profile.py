"""Who the character is, which table their damage comes from, and the pages of notes."""

from collections.abc import Mapping
from decimal import Decimal

from rules.amounts import plain
from rules.log.state import Character
from rules.names import key
from saves.gcs_export.draft import Draft
from saves.gcs_export.rows import add, as_markdown, every, mark, new_id, ours, put, remove, table

# The house table is two figures away from Knowing Your Own Strength.
_PROGRESSIONS = {
    "basic": "basic_set",
    "kyos": "knowing_your_own_strength",
    "house": "knowing_your_own_strength",
    "reduced swing": "no_school_grognard_damage",
}
_OLD_FLAGS = ("use_know_your_own_strength", "use_reduced_swing")
_NOTES, _LEDGER = "notes", "ledger"


def write_profile(draft: Draft) -> None:
    now, was, profile = draft.now.sheet, draft.was.sheet, table(draft.file, "profile")
    if now.name != was.name or not key(str(profile.get("name") or "")):
        profile["name"] = now.name
    if now.player != was.player and draft.now.pc:
        put(profile, player_name=now.player)
    if now.sex != was.sex:
        put(profile, gender=(now.sex or "").title())
    if draft.fresh:
        profile["tech_level"] = str(draft.book.settings.tech_level)
    settings, usual = table(draft.file, "settings"), draft.book.settings.strength
    strength = now.strength or usual
    flagged = [settings.pop(flag) for flag in _OLD_FLAGS if flag in settings]
    if draft.fresh or any(flagged) or usual != "basic" or strength != (was.strength or usual):
        settings["damage_progression"] = _PROGRESSIONS[strength]


def write_notes(draft: Draft, character: Character) -> None:
    """Each is a page of its own, which the next export replaces."""
    file, account = draft.file, character.account
    for row in [row for row in every(file.get("notes")) if ours(row) in (_NOTES, _LEDGER)]:
        remove(file["notes"], row)
    held: dict[str, Mapping[str, Decimal | int]] = {
        "Tied CP": account.tied,
        "Hashes": account.hashes,
    }
    ledger = [
        f"{title}: " + "; ".join(f"{account.names[what]} {plain(n)}" for what, n in amounts.items())
        for title, amounts in held.items()
        if amounts
    ]
    for kind, text in ((_NOTES, draft.now.sheet.notes), (_LEDGER, "\n".join(ledger))):
        if text:
            add(file, "notes", mark({"id": new_id("n"), "markdown": as_markdown(text)}, kind))
