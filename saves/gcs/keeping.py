"""Skills that the campaign's rules cannot take as the file has them, kept at their levels."""

from msgspec.structs import replace

from rules.book.catalogue import Skill
from rules.character.profile import Profile
from rules.sheet.sheet import SkillLine
from saves.gcs.converter import Converter, Entry


def at_level(who: Profile, skill: Skill, level: int) -> SkillLine:
    """Its line, with a bonus for the gap so that it still rises; or failing that, fixed."""
    line, now = who.line(skill), who.level(skill)
    if now is None or skill.technique_of:
        return replace(line, level=level, bonus=0)
    return replace(line, bonus=line.bonus + level - now.value)


def with_line(converter: Converter, entry: Entry, line: SkillLine) -> None:
    section = "spells" if entry.spell else "skills"
    converter.update(**{section: getattr(converter.sheet, section) | {entry.name: line}})


def keep_skills(converter: Converter) -> None:
    """Mend each line that the rules would refuse, and give a level to each that has none."""
    reasons = {e.id: "it rests on something the sheet lacks" for e in converter.entries if e.adrift}
    while True:
        who = converter.profile()
        mended = [
            (entry, *found)
            for entry in converter.entries
            if (found := who.book.system.admitted(who, who.skills[entry.id]))
        ]
        if not mended:
            break
        for entry, line, why in mended:
            with_line(converter, entry, line)
            if line.base != who.line(who.skills[entry.id]).base:
                reasons[entry.id] = why
            else:
                converter.notes.append(f"{entry.name}: {why}.")
    for entry in converter.entries:
        skill, saved = who.skills[entry.id], entry.row.saved_level
        if saved is not None and who.level(skill) is None:
            reasons.setdefault(entry.id, "these rules would give it no level")
        if entry.id not in reasons:
            continue
        if saved is not None:
            with_line(converter, entry, at_level(who, skill, saved))
            converter.copied.add(entry.name)
            who = converter.profile()
        level = "with its points" if saved is None else f"at {saved}"
        converter.kept.append(f"{entry.name} is kept {level}: {reasons[entry.id]}")
