"""Skills, techniques and spells as points, with only the facts that the catalogue lacks."""

from decimal import Decimal

from msgspec.structs import replace

from rules.amounts import ZERO
from rules.book.catalogue import Skill
from rules.character.profile import Profile
from rules.names import family_of, key
from rules.sheet.sheet import Difficulty, SkillLine
from saves.gcs import entries
from saves.gcs.attributes import USUAL, Attributes
from saves.gcs.converter import Converter, Entry, remarks, title
from saves.gcs.features import criterion, summed
from saves.gcs.node import Node
from saves.gcs.spells import add_reserve, with_facts

_DIFFICULTIES: dict[str, Difficulty] = {
    "e": "easy", "a": "average", "h": "hard", "vh": "very hard", "w": "wildcard",
}  # fmt: skip
_EASIER: dict[Difficulty, Difficulty] = {"average": "easy", "hard": "average", "very hard": "hard"}


def convert_skills(converter: Converter, attributes: Attributes, unburdened: int) -> None:
    """`unburdened` is how many levels of encumbrance the file lets skills ignore."""
    add_reserve(converter)
    lines = {e.id: _line(converter, attributes, e) for e in converter.entries}
    who = _profile(converter, lines)
    for entry in converter.entries:
        skill = who.skills[entry.id]
        # Whatever the traits could not say, or say and GCS does not.
        rest = _bonus(converter, entry, "bonus") - sum(add for add, _ in who.trait_bonuses(skill))
        rest += unburdened * skill.encumbrance + _equipment_penalty(converter, entry.row)
        lines[entry.id] = replace(lines[entry.id], bonus=rest)
    if converter.alike:
        lines = _shortened(converter, _with_saved_credit(converter, lines))
    else:
        lines = {e.id: _from_catalogue(converter, e, lines[e.id]) for e in converter.entries}
    sheet = _profile(converter, lines).sheet
    converter.update(skills=sheet.skills, spells=sheet.spells)


def _profile(converter: Converter, lines: dict[str, SkillLine]) -> Profile:
    return converter.profile(
        skills={entry.name: lines[entry.id] for entry in converter.entries if not entry.spell},
        spells={entry.name: lines[entry.id] for entry in converter.entries if entry.spell},
    )


def _bonus(converter: Converter, entry: Entry, kind: str) -> int:
    if entry.spell:
        found = [f for f in converter.of_kind(f"spell_{kind}") if f.reaches_spell(entry.row)]
    else:
        found = [f for f in converter.of_kind(f"skill_{kind}") if f.reaches_skill(entry.row)]
    if kind == "point_bonus":
        converter.hold(found)
    return summed(found)


def _equipment_penalty(converter: Converter, row: Node) -> int:
    def lacking(need: Node) -> bool:
        if need.text("type") == "equipped_equipment":
            name, tags = criterion(need, "name"), criterion(need, "tags")
            return not any(name.accepts(title(i)) and tags.accepts(*i.tags) for i in converter.gear)
        parts = [lacking(part) for part in need.rows("prereqs")]
        return any(parts) and (need.flag("all") or all(parts))

    return (-10 if "tech_level" in row.data else -5) if lacking(row.table("prereqs")) else 0


def _line(converter: Converter, attributes: Attributes, entry: Entry) -> SkillLine:
    row, points = entry.row, max(ZERO, entry.row.number("points"))
    difficulty = _DIFFICULTIES.get(row.text("difficulty").lower().rpartition("/")[2].strip())
    credit = max(-points, Decimal(_bonus(converter, entry, "point_bonus")))
    line = SkillLine(points=points or ZERO, credit=credit, notes=remarks(row.notes))
    if entry.spell:
        return _spell(converter, attributes, entry, line, difficulty or "hard")
    known = converter.book.catalogue.find(entry.name)
    if entry.adrift:
        base = None if known else converter.book.roles.unarmed
        return replace(line, base=base, difficulty=difficulty)
    if entries.is_technique(row):
        default = row.table("default")
        return replace(
            line,
            technique_of=entries.parent_of(converter, attributes, default),
            difficulty=difficulty if known or difficulty != "average" else None,
            default=default.whole("modifier") if known else default.whole("modifier") or None,
            limit=row.whole("limit") if row.has("limit") else None,
            encumbrance=0 if known and known.encumbrance else None,
        )
    difficulty = difficulty or "easy"
    if row.text("optional_specialization"):
        difficulty = _EASIER.get(difficulty, difficulty)
    return _skill(converter, attributes, entry, line, known, difficulty)


def _skill(
    converter: Converter,
    attributes: Attributes,
    entry: Entry,
    line: SkillLine,
    known: Skill | None,
    difficulty: Difficulty,
) -> SkillLine:
    row, usual = entry.row, known or Skill(entry.name)
    base = entries.base_of(attributes, entries.base_id(row))
    if known and known.base and not converter.standard and entries.base_id(row) in USUAL:
        base = known.base
    if known and _ruled(converter, entry.name):
        return replace(line, base=base if base != known.base and not converter.standard else None)
    burden = max(0, row.whole("encumbrance_penalty_multiplier"))
    own, defaults = None, dict[str, int]()
    for default in entries.defaults_of(converter, row):
        kind, modifier = default.text("type").lower(), default.whole("modifier")
        if kind == entries.base_id(row) and modifier <= 0:
            own = modifier if own is None else max(own, modifier)
        elif kind == "skill" or converter.book.ruleset.second_defaults:
            names = (
                entries.skill_names(converter, default)
                if kind == "skill"
                else attributes.targets(kind)
            )
            defaults |= {name: max(modifier, defaults.get(name, modifier)) for name in names}
    if not row.text("optional_specialization"):
        same = Node({"name": row.text("name"), "specialization": row.text("specialization")})
        narrower = (
            e for e in entries.matching(converter, same) if e.row.has("optional_specialization")
        )
        defaults = {other.name: -2 for other in narrower} | defaults
    defaults = dict({key(name): (name, add) for name, add in defaults.items()}.values())
    return replace(
        line,
        base=base if base != usual.base else None,
        difficulty=difficulty if difficulty != usual.difficulty or not known else None,
        encumbrance=burden if burden != usual.encumbrance else None,
        default=None if own == usual.default else False if own is None else own,
        defaults=defaults if defaults != usual.defaults else None,
        default_from=_bought_from(converter, attributes, entry),
    )


def _ruled(converter: Converter, name: str) -> bool:
    """The ruleset's or the GM's own word on a skill outranks the file's."""
    changed = map(key, (*converter.book.ruleset.skills, *converter.book.setup.skills))
    return not {key(name), key(family_of(name)[0])}.isdisjoint(changed)


def _bought_from(converter: Converter, attributes: Attributes, entry: Entry) -> str | None:
    default = entry.row.table("defaulted_from")
    if not default.data or not entry.row.number("points"):
        return None
    if default.text("type").lower() != "skill":
        return "".join(attributes.targets(default.text("type"))[:1]) or None
    return next((e.name for e in entries.matching(converter, default) if e.id != entry.id), None)


def _from_catalogue(converter: Converter, entry: Entry, line: SkillLine) -> SkillLine:
    """The line with the catalogue's defaults. The one it was bought up from is worth keeping."""
    if entry.spell or line.technique_of:
        return line
    bought_up = entry.row.table("defaulted_from").number("points") > 0
    line = line if bought_up else replace(line, default_from=None)
    known = converter.book.catalogue.find(entry.name)
    return replace(line, default=None, defaults=None) if known else line


def _shortened(converter: Converter, full: dict[str, SkillLine]) -> dict[str, SkillLine]:
    """State the file's defaults only where the catalogue's would give another level."""
    exact = _profile(converter, full)
    wanted = {name: _value(exact, name) for name in full}
    lines = {e.id: _from_catalogue(converter, e, full[e.id]) for e in converter.entries}
    while True:
        who = _profile(converter, lines)
        wrong = [name for name in full if _value(who, name) != wanted[name]]
        if not wrong:
            return lines
        if not (mended := {name: full[name] for name in wrong if lines[name] != full[name]}):
            return full
        lines |= mended


def _with_saved_credit(converter: Converter, lines: dict[str, SkillLine]) -> dict[str, SkillLine]:
    """A default that a sheet cannot express, such as one from a Parry, keeps its saved worth."""
    who = _profile(converter, lines)
    for entry in converter.entries:
        default, line, saved = (
            entry.row.table("defaulted_from"),
            lines[entry.id],
            entry.row.saved_level,
        )
        if not default.data or saved is None or _value(who, entry.id) == saved:
            continue
        worth = max(ZERO, default.number("points"))
        if line.points or worth:
            line = replace(line, credit=line.credit + worth, default_from="none")
        elif bare := who.bare_level(who.skills[entry.id]):
            line = replace(line, bonus=line.bonus + default.whole("adjusted_level") - bare.value)
        trial = _profile(converter, lines | {entry.id: line})
        if _value(trial, entry.id) == saved:
            who, lines = trial, lines | {entry.id: line}
            converter.copied.add(entry.name)
            converter.notes.append(f"{entry.name} keeps the worth that GCS saved for its default.")
    return lines


def _value(who: Profile, skill_id: str) -> int | None:
    level = who.level(who.skills[skill_id])
    return level.value if level else None


def _spell(
    converter: Converter,
    attributes: Attributes,
    entry: Entry,
    line: SkillLine,
    difficulty: Difficulty,
) -> SkillLine:
    row = entry.row
    line = replace(line, difficulty=None if difficulty == "hard" else difficulty)
    line = with_facts(line, row, converter.book)
    if entries.is_ritual(row) and (parent := entries.ritual_parent(converter, row)):
        # Spell bonuses come after the limit.
        limit = _bonus(converter, entry, "bonus")
        return replace(line, technique_of=parent[0], default=parent[1] or None, limit=limit)
    base = (
        entries.base_of(attributes, entries.base_id(row)) if "/" in row.text("difficulty") else None
    )
    usual = entries.base_id(row) == "iq" or base == converter.book.roles.spells
    return line if usual else replace(line, base=base)
