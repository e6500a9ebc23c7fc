"""Skills, techniques and spells: their points, and for a new one all that GCS needs to know."""

from decimal import Decimal

from rules.amounts import ONE, ZERO
from rules.book.catalogue import Skill
from rules.character.profile import Profile
from rules.names import family_of, key
from rules.sheet.build import Section, id_of
from rules.sheet.sheet import SkillLine
from rules.success import chance
from saves.gcs.node import Node
from saves.gcs_export import bonuses
from saves.gcs_export.draft import Draft
from saves.gcs_export.reckoning import basic_set
from saves.gcs_export.rows import Row, add, amend, exactly, new_id, put, remove, set_notes
from saves.gcs_export.spells import spell_facts

_CODES = {"easy": "e", "average": "a", "hard": "h", "very hard": "vh", "wildcard": "w"}
_TAGS = {"melee-combat": "Melee Combat", "ranged-combat": "Ranged Combat"}
_NOT_ATTRIBUTES = ("skill", "parry", "block", "dodge")


def on_3d(who: Profile, skill: Skill) -> int | None:
    """Its level, or for a percentile skill the level on 3d that has the nearest chance."""
    if (level := who.level(skill)) is None:
        return None
    return nearest_on_3d(*who.book.system.roll(skill, level.value))


def nearest_on_3d(target: int, die: str) -> int:
    if die == "3d":
        return target
    return min(range(3, 17), key=lambda level: abs(100 * chance(level) - target))


def write_skills(draft: Draft) -> None:
    moved = draft.origins.moved
    rows = {
        id_of("skill", moved[entry.id]) if entry.id in moved else entry.id: entry.row.data
        for entry in draft.origins.converter.entries
    }
    sections: dict[Section, str] = {"skill": "skills", "spell": "spells"}
    for section, name in sections.items():
        lines = getattr(draft.was.sheet, name), getattr(draft.now.sheet, name)
        for old, was, new, now in draft.pairs(section, *lines):
            row = rows.get(id_of(section, old)) if was else None
            if row and now is None:
                remove(draft.file[name], row)
            elif now is not None:
                skill = draft.now.skills[id_of(section, new)]
                before = draft.was.skills[id_of(section, old)] if row else None
                if row is None:
                    add(draft.file, name, row := _new_row(skill))
                draft.skills[skill.id], draft.names[row["id"]] = row, new
                _write(draft, row, before, skill)


def _new_row(skill: Skill) -> Row:
    if skill.spell:
        return {"id": new_id("p"), "name": skill.name, "power_source": "Arcane"}
    family, specialty = family_of(skill.name)
    row = {"id": new_id("q" if skill.technique_of else "s"), "name": family}
    tags = [tag for group, tag in _TAGS.items() if group in skill.labels]
    return put(row, specialization=specialty, tags=tags, features=bonuses.rewards(skill))


def _write(draft: Draft, row: Row, before: Skill | None, skill: Skill) -> None:
    now = draft.now.line(skill)
    was = draft.was.line(before) if before else SkillLine()
    amend(row, _facts(draft, before, was) if before else {}, _facts(draft, skill, now))
    if before and draft.restated:
        _rebase(draft, row, skill)
    if now.notes != was.notes:
        set_notes(row, now.notes)
    if now.default_from != was.default_from:
        source = now.default_from
        put(row, defaulted_from=source and source != "none" and _bought_from(draft, row, source))
    system = draft.book.system
    if system.fixed_level(skill, now) is not None or system.roll(skill, 0)[1] != "3d":
        aim = on_3d(draft.now, skill)
        if aim is not None and (not before or aim != on_3d(draft.was, before)):
            draft.aims[row["id"]] = aim
            put(row, points=Node(row).number("points") or (ZERO if skill.technique_of else ONE))
        return
    if now.points != was.points:
        put(row, points=now.points)
    draft.rulings += ruled(row, now.bonus - was.bonus, now.credit - was.credit)


def ruled(row: Row, levels: int, points: Decimal = ZERO) -> list[Row]:
    """The features that give one row so many levels and points more."""
    node = Node(row)
    if row["id"][0] in "pr":
        kind, aimed = "spell", bonuses.to_spell(node.text("name"))
    else:
        kind, aimed = "skill", bonuses.to_skill("") | {"name": exactly(node.text("name"))}
        aimed["specialization"] = put({"compare": "is"}, qualifier=node.text("specialization"))
    paid = put(aimed | {"type": f"{kind}_point_bonus"}, amount=points, selection_type="")
    return [one for one in (put(dict(aimed), amount=levels), paid) if "amount" in one]


def base_id(draft: Draft, base: str) -> str:
    """A skill may also rest on a plain number."""
    name = draft.now.attribute(base) or ""
    return draft.ids.get(name) or (base if base.isascii() and base.isdigit() else "dx")


def default_row(draft: Draft, source: str, modifier: int = 0) -> Row:
    """From an attribute, a skill, Dodge, or a skill's Parry or Block."""
    now = draft.now
    skill, _, defence = source.rpartition(" ")
    if now.attribute(source) or source.isdigit():
        row: Row = {"type": base_id(draft, source)}
    elif key(source) == "dodge":
        row = {"type": "dodge"}
    elif key(defence) in ("parry", "block") and skill and not now.skill(source):
        row = {"type": key(defence)} | _naming(draft, skill)
    else:
        row = {"type": "skill"} | _naming(draft, source)
    return put(row, modifier=modifier)


def _naming(draft: Draft, name: str) -> Row:
    """The file's row may have another name than the skill has here."""
    if row := draft.skills.get(key(name)):
        node = Node(row)
        specialty = node.text("specialization")
        return put(
            {"name": exactly(node.text("name"))}, specialization=specialty and exactly(specialty)
        )
    return bonuses.naming(name)


def in_gcs(skill: Skill) -> Skill:
    """A skill of a tree rests on no attribute, so it is the Basic Set's, if that has it."""
    if skill.base or skill.technique_of:
        return skill
    usual = basic_set().catalogue.find(skill.name)
    return usual or Skill(skill.name, "DX" if skill.fighting else "IQ")


def defaults_of(draft: Draft, skill: Skill) -> list[Row]:
    own = [] if skill.default is None else [(skill.base, skill.default)]
    specialty = family_of(skill.name)[1]
    others = [(name.replace("(*)", f"({specialty})"), add) for name, add in skill.defaults.items()]
    return [default_row(draft, name, modifier) for name, modifier in own + others]


def _facts(draft: Draft, skill: Skill, line: SkillLine) -> Row:
    skill = in_gcs(skill)
    if skill.technique_of and not skill.spell:
        row: Row = {"difficulty": "h" if "hard" in skill.difficulty else "a"}
        row["default"] = default_row(draft, skill.technique_of, skill.default or 0)
        return row if skill.limit is None else row | {"limit": skill.limit}
    row = {"difficulty": f"{base_id(draft, skill.base)}/{_CODES[skill.difficulty]}"}
    if skill.spell:
        return row | spell_facts(draft, skill.name, line)
    return put(
        row, defaults=defaults_of(draft, skill), encumbrance_penalty_multiplier=skill.encumbrance
    )


def _rebase(draft: Draft, row: Row, skill: Skill) -> None:
    """The attributes have been defined anew, so it rests on the one that it has here."""
    if row["id"][0] in "qr" or not skill.base:
        return
    code = Node(row).text("difficulty").lower().rpartition("/")[2]
    code = code if row.get("optional_specialization") else _CODES[skill.difficulty]
    row["difficulty"] = f"{base_id(draft, skill.base)}/{code}"
    if not skill.spell:
        put(row, defaults=defaults_of(draft, skill))
        if Node(row).table("defaulted_from").text("type").lower() not in _NOT_ATTRIBUTES:
            row.pop("defaulted_from", None)


def _bought_from(draft: Draft, row: Row, source: str) -> Row | None:
    """The one among its defaults that it was bought up from."""
    wanted = default_row(draft, source)
    family = key(family_of(source)[0])
    for default in Node(row).rows("defaults"):
        name = (
            default.table("name").text("qualifier")
            if isinstance(default.data.get("name"), dict)
            else default.text("name")
        )
        if default.text("type") == wanted["type"] and key(name) in ("", family):
            return put(wanted, modifier=default.whole("modifier"))
    return None
