"""Attributes: their definitions under the campaign's rules, the levels bought, and damage."""

import re
from collections.abc import Mapping
from decimal import Decimal

from rules.amounts import ZERO
from rules.book.ruleset import Attribute
from rules.systems import half_stat
from saves.gcs_export.draft import Draft
from saves.gcs_export.rows import Row, add, every, every_row, put, remove, table

# GCS's own sums go by these ids.
_IDS = {"SPEED": "basic_speed", "MOVE": "basic_move", "SST": "striking_st", "LST": "lifting_st"}
_LABELS = {"WILL": "Will", "PER": "Per", "MELEE": "Melee", "RANGED": "Ranged"}
_RESERVED = ("skill", "parry", "block", "dodge", "sm", "10", "move", "all", "spell", "technique")
_CHECKS = {
    "fright_check": ("Fright Check", "WILL"), "vision": ("Vision", "PER"),
    "hearing": ("Hearing", "PER"), "taste_smell": ("Taste & Smell", "PER"),
    "touch": ("Touch", "PER"),
}  # fmt: skip
_CHECK_COST = 2
_SLOWED = ["halve_move", "halve_dodge"]
# Each pool's states from the lowest, with the most at which they apply.
_STATES = {
    "hp": [
        ("Dead", "-5 * $hp", _SLOWED), ("Dying", "-$hp", _SLOWED), ("Collapse", "0", _SLOWED),
        ("Reeling", "Math.ceil($hp / 3) - 1", _SLOWED), ("Wounded", "$hp - 1", []),
        ("Healthy", "$hp", []),
    ],
    "fp": [
        ("Unconscious", "-$fp", [*_SLOWED, "halve_st"]), ("Collapse", "0", [*_SLOWED, "halve_st"]),
        ("Tired", "Math.ceil($fp / 3) - 1", [*_SLOWED, "halve_st"]), ("Tiring", "$fp - 1", []),
        ("Rested", "$fp", []),
    ],
}  # fmt: skip
_LIMITS = {"striking_only": "SST", "lifting_only": "LST"}


def write_attributes(draft: Draft, lost: Mapping[str, int]) -> None:
    now, was, settings = draft.now, draft.was, table(draft.file, "settings")
    sources = draft.origins.attributes.sources
    spelled = {draft.alias("attribute", name): name for name in sources}
    # IQ may stand in for two attributes, and is then neither of them.
    stood_in = [] if "IQ" in now.attributes else draft.origins.attributes.targets("iq")
    own = {
        n: sources[old] for n, old in spelled.items() if n in now.attributes and n not in stood_in
    }
    draft.ids = {name: score.row.data["attr_id"] for name, score in own.items()}
    halved = isinstance(draft.book.system, half_stat.System)
    whole = all(name in own for name, row in draft.book.ruleset.attributes.items() if not row.of)
    ready = whole and settings.get("use_half_stat_defaults")
    draft.restated = draft.fresh or not settings.get("attributes") or (halved and not ready)
    for name in filter(lambda name: name not in own and _wanted(draft, name), now.attributes):
        draft.ids[name] = _free_id(draft, name)
    for name, attribute in now.attributes.items():
        if name not in draft.ids:
            continue
        row = _found(draft.file, "attributes", "attr_id", draft.ids[name])
        old = next((old for new, old in spelled.items() if new == name), name)
        changed = now.sheet.custom.get(name) != was.sheet.custom.get(old)
        defined = name in own and name in now.sheet.custom and own[name].definition.data
        if name not in own or (draft.restated and not defined):
            _define(draft, name, attribute)
            put(row, adj=now.levels[name])
        elif changed or now.levels[name] != was.levels.get(old):
            put(row, adj=own[name].row.number("adj") + now.levels[name] - was.levels.get(old, ZERO))
        if attribute.pool:
            put(row, damage=lost.get(name, 0))
    draft.cannot_say(
        "The file has no pool for what was lost of", sorted(lost.keys() - draft.ids.keys())
    )
    for name in was.sheet.custom.keys() & sources.keys():
        gone = sources[name]
        if draft.alias("attribute", name) not in now.attributes and gone.id not in ("iq", *_CHECKS):
            remove(draft.file["attributes"], gone.row.data)
            remove(settings.get("attributes"), gone.definition.data)
    if draft.restated:
        _add_checks(draft)
        _retarget(draft, stood_in)
        put(settings, use_half_stat_defaults=halved)


def _wanted(draft: Draft, name: str) -> bool:
    """A part of ST that was never bought would only clutter a sheet whose prices are GCS's."""
    now = draft.now
    if name in draft.was.sheet.custom:
        # A pool that a trait gives, as Energy Reserve does, has no row in GCS.
        return False
    if now.levels[name] or name in now.sheet.custom:
        return True
    if now.attributes[name].part:
        return draft.restated and not draft.origins.converter.standard
    return draft.restated or any(skill.base == name for skill in now.skills.values())


def _free_id(draft: Draft, name: str) -> str:
    """An id goes into formulas, which are scripts, so it is made of nothing but letters."""
    wanted = _IDS.get(name) or re.sub("[^a-z]+", "_", name.lower()).strip("_") or "own"
    taken = {*draft.ids.values(), *_RESERVED}
    if name in draft.now.sheet.custom:
        taken |= {*draft.origins.attributes.scores, "iq", *_IDS.values()}
    while wanted in taken:
        wanted += "_own"
    return wanted


def _found(owner: Row, name: str, field: str, wanted: str) -> Row:
    """The row with this id, which is added if there is none."""
    row = next((row for row in owner.get(name) or () if row.get(field) == wanted), None)
    if row is None:
        add(owner, name, row := {field: wanted})
    return row


def _definition(draft: Draft, own: str, **values: object) -> Row:
    _found(draft.file, "attributes", "attr_id", own)
    row = _found(draft.file["settings"], "attributes", "id", own)
    return put(row, attribute_base="", cost_adj_percent_per_sm=0, **values)


def _formula(draft: Draft, attribute: Attribute) -> str:
    parts = [f"${draft.ids[part]}" if part in draft.ids else "10" for part in attribute.of]
    total = " + ".join(parts) or "10"
    if attribute.divide != 1:
        total = (
            f"({total}) / {attribute.divide}" if len(parts) > 1 else f"{total} / {attribute.divide}"
        )
    fractions = attribute.divide != 1 or "SPEED" in attribute.of
    return f"Math.floor({total})" if fractions and attribute.step == 1 else total


def _define(draft: Draft, name: str, attribute: Attribute) -> None:
    own, custom = draft.ids[name], draft.now.sheet.custom.get(name)
    cost = custom.cost if custom else Decimal(draft.book.settings.costs.get(name, 0))
    kind = "pool" if attribute.pool else "integer" if attribute.step == 1 else "decimal"
    if not custom and name not in draft.book.settings.costs:
        kind += "_ref"
    row = _definition(draft, own, type=kind, base=_formula(draft, attribute), cost_per_point=cost)
    full = "".join(attribute.aliases[:1])
    if not row.get("name"):
        label = full if name in _IDS else _LABELS.get(name, name)
        put(row, name=label, full_name="" if full == label else full)
    if attribute.pool and not row.get("thresholds"):
        states = _STATES.get(own, [("Spent", "0", []), ("Ready", f"${own}", [])])
        row["thresholds"] = [put({"state": s, "value": most}, ops=ops) for s, most, ops in states]


def _add_checks(draft: Draft) -> None:
    """The rolls that GCS's library rows give bonuses to, and the IQ that they name."""
    defined = {row.get("id") for row in draft.file["settings"]["attributes"]}
    for own, (label, base) in _CHECKS.items():
        if own not in defined:
            formula = f"${draft.ids[base]}"
            _definition(
                draft, own, type="integer", name=label, base=formula, cost_per_point=_CHECK_COST
            )
    if "IQ" not in draft.now.attributes and "iq" not in draft.ids.values():
        formula = f"${draft.ids[draft.book.roles.spells]}"
        _definition(draft, "iq", type="integer_ref", name="IQ", base=formula, cost_per_point=0)
        put(_found(draft.file, "attributes", "attr_id", "iq"), adj=0)


def _retarget(draft: Draft, stood_in: list[str]) -> None:
    """Bonuses to IQ, and to a part of ST, go to the attributes that now stand for those."""

    def moved(feature: Row) -> list[Row]:
        if feature.get("type") != "attribute_bonus":
            return [feature]
        if feature.get("attribute") == "iq" and stood_in:
            return [feature | {"attribute": draft.ids[name]} for name in stood_in]
        if part := draft.ids.get(_LIMITS.get(feature.get("limitation", ""), "")):
            return [put(dict(feature), attribute=part, limitation="")]
        return [feature]

    for row in every_row(draft.file):
        for owner in (row, *every(row.get("modifiers"))):
            put(owner, features=[new for old in owner.get("features") or () for new in moved(old)])
