"""The bonuses of a trait or an item, as GCS's features."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal

from rules.book.catalogue import Skill
from rules.names import family_of, key
from rules.sheet.sheet import Situation
from rules.tables import REWARDS, TRAIT_REWARDS
from saves.gcs_export.draft import Draft
from saves.gcs_export.rows import Row, exactly, put

_PLAIN = {
    "dodge": "dodge", "parry": "parry", "block": "block", "fright": "fright_check",
    "vision": "vision", "hearing": "hearing", "taste-smell": "taste_smell", "touch": "touch",
}  # fmt: skip
_PARTS_OF_ST = {"SST": "striking_only", "LST": "lifting_only"}
# GCS has no sum for these, and shows them as reminders.
_REMINDERS = {
    "knockdown": "on rolls to avoid knockdown and stunning",
    "consciousness": "on HT rolls to stay conscious",
    "death": "on HT rolls to avoid death",
    "stun": "on rolls to recover from stun",
    "mental-stun": "on rolls to recover from mental stun",
    "ht-rolls": "on all HT rolls",
    "magic-sense": "on rolls to sense magic",
}


def naming(name: str) -> Row:
    """The criteria for a skill. A family's name reaches each of its specialties."""
    family, specialty = family_of(name)
    return put({"name": exactly(family)}, specialization=specialty and exactly(specialty))


def to_skill(name: str) -> Row:
    return {"type": "skill_bonus", "selection_type": "skills_with_name"} | naming(name)


def to_spell(name: str) -> Row:
    return {"type": "spell_bonus", "match": "spell_name", "name": exactly(name)}


def skills_called(draft: Draft, target: str) -> list[str]:
    """GCS knows nothing of the groups here, so a group is those of the character's skills."""
    now = draft.now
    members = [s.name for s in now.skills.values() if key(target) in s.labels and not s.spell]
    families = (family_of(name)[0] for name in members)
    named = now.skill(target) or key(target) in map(key, families)
    return [target] if named else members


def _targets(draft: Draft, target: str, covers: tuple[str, ...]) -> list[Row]:
    what, now = key(target), draft.now
    if name := now.attribute(target):
        if name in draft.ids:
            return [{"type": "attribute_bonus", "attribute": draft.ids[name]}]
        limited = {
            "type": "attribute_bonus",
            "attribute": "st",
            "limitation": _PARTS_OF_ST.get(name),
        }
        return [limited] if name in _PARTS_OF_ST else []
    if what == "parry" and covers:
        kind = {"type": "weapon_parry_bonus", "selection_type": "weapons_with_required_skill"}
        return [kind | naming(n) for cover in covers for n in skills_called(draft, cover)]
    if what == "defences":
        return [row for one in ("dodge", "parry", "block") for row in _targets(draft, one, ())]
    if what in _PLAIN:
        return [{"type": "attribute_bonus", "attribute": _PLAIN[what]}]
    if what in ("dr", "natural-dr"):
        body = now.body
        kinds = [kind for kind in map(body.kind, body.parts) if what == "dr" or kind != "eye"]
        return [{"type": "dr_bonus", "locations": sorted(set(kinds))}]
    if what == "reaction":
        return [{"type": "reaction_bonus", "situation": "from others"}]
    if what == "spells":
        return [{"type": "spell_bonus", "match": "all_colleges"}]
    if what in _REMINDERS:
        return [{"type": "conditional_modifier", "situation": _REMINDERS[what]}]
    spell = now.skills.get(f"spell:{what}")
    return [
        *map(to_skill, skills_called(draft, target)),
        *([to_spell(spell.name)] if spell else []),
    ]


def features(
    draft: Draft, amounts: Mapping[str, Decimal], each: bool = False, covers: tuple[str, ...] = ()
) -> Iterator[Row]:
    """`each` makes them so much for each of the owner's levels."""
    for target, amount in amounts.items():
        if amount and key(target) in TRAIT_REWARDS:
            covered = [
                n for cover in covers or ("melee combat",) for n in skills_called(draft, cover)
            ]
            yield from (row for name in covered for row in _rewards(name, key(target)))
        elif amount:
            for row in _targets(draft, target, covers):
                by_level = "leveled" if row["type"].startswith("weapon_") else "per_level"
                yield put(dict(row), amount=amount, **{by_level: each})


def reminders(situations: Iterable[Situation], levels: int = 1) -> Iterator[Row]:
    for one in situations:
        kind = "reaction_bonus" if one.to == ("reaction",) else "conditional_modifier"
        yield {"type": kind, "situation": one.when, "amount": one.bonus + one.per_level * levels}


def rewards(skill: Skill) -> list[Row]:
    """The damage that Karate and its like add, as features of the skill."""
    return _rewards(skill.name, skill.id) if skill.id in REWARDS else []


def _rewards(skill: str, kind: str) -> list[Row]:
    row = {"type": "weapon_bonus", "selection_type": "weapons_with_required_skill"} | naming(skill)
    levels = (put({"compare": "at_least"}, qualifier=step) for step in REWARDS[kind])
    return [row | {"level": level, "amount": 1, "per_die": True} for level in levels]
