"""The parts of the report that say what kind of creature it is, and what Hashmark leaves undone."""

from rules.book.qualities import qualities_of
from rules.character.profile import Profile
from rules.character.traits import applied, unapplied
from rules.names import listed
from saves.gcs.converter import Converter, title
from saves.gcs.features import Feature
from saves.gcs.fields import unread

_WORKED_OUT = (
    "attribute_bonus", "conditional_modifier", "reaction_bonus", "dr_bonus", "skill_bonus",
    "skill_point_bonus", "spell_bonus", "spell_point_bonus", "weapon_bonus", "weapon_parry_bonus",
    "weapon_block_bonus", "weapon_effective_st_bonus",
)  # fmt: skip
# These come across only within the figures that GCS saved.
_AS_SAVED = (
    *_WORKED_OUT, "trait_bonus", "contained_weight_reduction", "weapon_acc_bonus",
    "weapon_dr_divisor_bonus", "weapon_min_st_bonus", "weapon_half_damage_range_bonus",
    "weapon_min_range_bonus", "weapon_max_range_bonus", "weapon_recoil_bonus",
    "weapon_rof_mode_1_shots_bonus",
)  # fmt: skip


def creature(who: Profile) -> list[str]:
    """How they are wounded comes first, and then the traits that the GM must remember."""
    sheet, facts = who.sheet, []
    if sheet.sm:
        facts.append(f"Size Modifier {sheet.sm:+}")
    if isinstance(sheet.body, dict):
        facts.append(f"a body of its own ({', '.join(sheet.body)})")
    elif sheet.body:
        facts.append(f"the {sheet.body} body")
    kinds = {name: qualities_of(name, trait) for name, trait in sheet.traits.items()}
    facts += [n for n, kind in kinds.items() if kind.bears_on and kind.gives and applied(who, n)]
    facts += [f"{lost} {pool} lost" for pool, lost in sheet.carried.lost.items()]
    grave = unapplied(who, "wounds") + unapplied(who, "defences")
    rest = [name for name in sheet.traits if not applied(who, name) and name not in grave]
    headings = {
        "Not applied, and could change a wound or a defence": grave,
        "Other traits not applied" if grave else "Traits not applied": rest,
    }
    lines = [f"Carried over: {'; '.join(facts)}."] if facts else []
    return lines + [f"{said}: {'; '.join(names)}." for said, names in headings.items() if names]


def _counts(converter: Converter, feature: Feature) -> bool:
    if converter.file.has("calc"):
        return feature.kind in _AS_SAVED
    return feature.kind in _WORKED_OUT and not feature.row.flag("percent")


def left_out(converter: Converter) -> list[str]:
    lines = [
        f"Not applied to {name}: {listed(parts, 'and')}."
        for name, parts in converter.unapplied.items()
    ]
    missed = [feature for feature in converter.features if not _counts(converter, feature)]
    for kind in dict.fromkeys(feature.kind for feature in missed):
        owners = (title(feature.owner) for feature in missed if feature.kind == kind)
        converter.leave_out(f"the {kind[:40].replace('_', ' ') or 'feature'} of", owners)
    lines += [f"Left out: {what}." for what in converter.left_out]
    found = unread(converter.file)
    headings = {
        "Not read": found.unused,
        "Not read, and no part of play": found.idle,
        "Not read, and unknown to Hashmark": found.unknown,
    }
    return lines + [
        f"{said}: {listed(names, 'and', most=30)}." for said, names in headings.items() if names
    ]
