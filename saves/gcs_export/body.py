"""Size, hit locations, and the DR that the file's traits and gear do not account for."""

from collections import Counter
from itertools import groupby

from rules.book.bodies import Body
from rules.character.profile import Profile
from saves.gcs.armour import saved_dr
from saves.gcs.body import Place, places
from saves.gcs_export.draft import Draft
from saves.gcs_export.reckoning import Sums
from saves.gcs_export.rows import Row, put, table

_TOTALS = range(3, 19)
_TYPES = {
    "cr": "crushing", "cut": "cutting", "imp": "impaling", "pi": "piercing", "burn": "burning",
    "cor": "corrosion", "fat": "fatigue", "tox": "toxic",
}  # fmt: skip
_KINDS = ("flexible", "tough_skin", "ablative", "hardened")


def write_body(draft: Draft) -> None:
    now, was, settings = draft.now, draft.was, draft.file["settings"]
    if now.sheet.sm != was.sheet.sm:
        written = draft.origins.converter.file.table("profile").whole("SM")
        put(table(draft.file, "profile"), SM=written + now.sheet.sm - was.sheet.sm)
    if now.sheet.body != was.sheet.body or not settings.get("body_type"):
        name = now.body.name.title() or "Own"
        settings["body_type"] = {"name": name, "roll": "3d", "locations": _locations(now.body)}


def _locations(body: Body) -> list[Row]:
    """GCS gives each row the next so many totals."""
    runs = [(part, list(totals)) for part, totals in groupby(_TOTALS, body.rolled)]
    rolled = {name for part, _ in runs for name in (part, part.partition(" ")[2])}
    rows = []
    for part, totals in runs + [(part, []) for part in body.parts if part not in rolled]:
        location, label = body.location(part), part.title()
        row: Row = {"id": body.kind(part), "choice_name": label, "table_name": label}
        span = "-".join(map(str, sorted({*totals[:1], *totals[-1:]}))) or "-"
        put(row, slots=len(totals), hit_penalty=location.to_hit, dr_bonus=location.dr)
        rows.append(row | {"calc": {"roll_range": span}})
    return rows


def dr_features(where: list[str], amounts: dict[str, int]) -> list[Row]:
    """`amounts` has `all`, and what each type of damage adds to that."""
    return [
        put(
            {"type": "dr_bonus", "locations": where}, specialization=_TYPES.get(name), amount=amount
        )
        for name, amount in amounts.items()
        if amount
    ]


def _protection(who: Profile, part: str) -> Counter[str]:
    every = who.armour(part).all + who.body.location(part).dr + who.bonus("dr")
    return Counter({"all": every} | {kind: who.dr(part, kind) - every for kind in _TYPES})


def _shortfall(who: Profile, place: Place) -> Counter[str]:
    """What the character has at a location beyond what the file saves for it."""
    if (part := who.body.find(place.sided)) is None:
        return Counter()
    saved, gap = saved_dr(place) or {}, _protection(who, part)
    gap.subtract({kind: saved.get(_TYPES.get(kind, kind), 0) for kind in gap})
    return gap


def make_up_dr(draft: Draft, before: Sums) -> None:
    """An import corrects some of GCS's totals, and those gaps are not play's to close."""
    same = draft.now.sheet.body == draft.was.sheet.body
    old = [p for p in places(before.converter) if same and saved_dr(p) and not draft.fresh]
    allowed = {place.row.where: _shortfall(draft.was, place) for place in old}
    gaps: dict[str, Counter[str]] = {}
    for place in places(Sums(draft.file).converter):
        gap = _shortfall(draft.now, place)
        gap.subtract(allowed.get(place.row.where, ()))
        shared = gaps.setdefault(place.row.text("id"), gap)
        # Both arms have one id, so what one has more than the other is its own.
        if more := gap["all"] - shared["all"]:
            put(place.row.data, dr_bonus=place.row.whole("dr_bonus") + more)
    alike: dict[tuple[tuple[str, int], ...], list[str]] = {}
    for kind, gap in gaps.items():
        alike.setdefault(tuple(gap.items()), []).append(kind)
    for amounts, where in alike.items():
        draft.rulings += dr_features(where, dict(amounts))
    for part in draft.now.body.names:
        here, there = draft.now.armour(part), draft.was.armour(part)
        kinds = (k for k in _KINDS if getattr(here, k) and not getattr(there, k))
        draft.cannot_say("GCS has no sum for DR that is", (k.replace("_", " ") for k in kinds))
