"""A block's traits, skills, spells and attacks, each at the level that it states."""

from collections.abc import Iterable, Iterator
from functools import cache

from msgspec.structs import replace

from rules.book.bodies import plan_named
from rules.book.catalogue import Catalogue, Skill
from rules.book.ruleset import ruleset
from rules.book.settings import Setup
from rules.character.weapons import arm_of
from rules.names import family_of, key, listed, nearest, words_of
from rules.sheet.sheet import SkillLine, Trait, Weapon
from rules.statblock.draft import Draft
from rules.statblock.lists import Listed

# Words in an attack's name that point to a skill whose own name lacks them.
_WIELDED_WITH = {
    "brawling karate boxing": "bite claw claws punch kick talon talons horn horns gore tail slam "
    "sting stinger tentacle fist fangs beak peck butt trample hoof hooves tusks pincer touch",
    "innate": "breath spit gaze ray bolt beam spray web webbing",
    "knife": "dagger dirk stiletto",
    "broadsword shortsword": "sword club cudgel scimitar baton cutlass machete",
    "axe": "hatchet pick hammer warhammer",
    "polearm": "halberd glaive poleaxe",
    "staff": "quarterstaff",
    "bow": "longbow shortbow",
    "guns": "pistol revolver rifle shotgun musket carbine smg",
}
_NEVER_PARRIES = frozenset(
    """bite fangs beak peck kick trample slam sting stinger breath spit gaze touch aura
    grapple constrict""".split()  # noqa: SIM905
)


@cache
def _basic_set() -> Catalogue:
    """The skills that blocks are written with, whatever the campaign plays by."""
    return Catalogue(Setup("", "gurps4e", ruleset("gurps4e").settings))


def fit_traits(draft: Draft) -> None:
    rows: dict[str, tuple[tuple[str, Trait], str]] = {}
    names = [name for name, _, _ in draft.block.traits]
    winged = any({"flight", "winged"} <= {*words_of(name)} for name in names)
    for name, trait, text in draft.block.traits:
        plans = [f"winged {name}", name] if winged else [name]
        plan = next(filter(None, (plan_named(p, draft.book.setup.bodies) for p in plans)), None)
        if plan and not draft.sheet.body:
            draft.change(body=plan)
            trait = replace(trait, counted=True)
        if key(name) in rows or trait.notes:
            draft.unread.append(text)
        rows.setdefault(key(name), ((name, trait), text))
    draft.add(list(rows.values()), lambda sheet, new: {"traits": sheet.traits | dict(new)})


def stated_line(draft: Draft, level: int) -> SkillLine:
    """A level as it stands, to which no trait adds, and which is rolled on 3d."""
    return SkillLine(level=level, terms={} if draft.book.system.die == "3d" else {"dice": "3d"})


def _skill_row(draft: Draft, one: Listed) -> tuple[str, SkillLine]:
    rules = draft.book.ruleset
    line = replace(stated_line(draft, one.level), notes=one.notes)
    own, usual = draft.book.catalogue.find(one.name), _basic_set().find(one.name)
    if own and not line.terms:
        return own.name, line
    base = usual.base if usual else one.base.upper()
    base = rules.stand_ins.get(base, base)
    line = replace(line, base=base or None, groups=(usual.groups or None) if usual else None)
    known = own or usual
    return known.name if known else one.name, line


def _once(draft: Draft, listing: Iterable[Listed]) -> Iterator[Listed]:
    seen = set()
    for one in listing:
        if key(one.name) in seen or draft.profile.attribute(one.name):
            draft.unread.append(one.text)
        else:
            seen.add(key(one.name))
            yield one


def fit_skills(draft: Draft) -> None:
    skills = [(_skill_row(draft, one), one.text) for one in _once(draft, draft.block.skills)]
    draft.add(skills, lambda sheet, new: {"skills": sheet.skills | dict(new)})
    strangers = [
        skill.name for skill in draft.profile.skills.values() if not skill.base and not skill.spell
    ]
    if strangers:
        near = nearest(strangers[0], _basic_set().names.values(), 1) if len(strangers) == 1 else []
        hint = f" Is it {near[0]}?" if near else ""
        draft.remarks.append(
            f"The catalogue lacks {listed(strangers, 'and')}, so only the level is known.{hint}"
        )
    spells = [
        ((one.name, replace(stated_line(draft, one.level), notes=one.notes)), one.text)
        for one in _once(draft, draft.block.spells)
    ]
    draft.add(spells, lambda sheet, new: {"spells": sheet.spells | dict(new)})
    free = [name for name, line in draft.profile.sheet.spells.items() if line.cost is None]
    if free:
        pool = draft.book.roles.energy
        draft.remarks.append(
            f"No cost is known for {listed(free)}. Give one as you cast, "
            f"from {pool} {draft.profile.score(pool)}."
        )


def _skill_for(draft: Draft, weapon: Weapon) -> Skill | None:
    """The fighting skill that its name points to, or else the only one at its level."""
    words = {*words_of(family_of(weapon.name)[0])}
    hinted = (skills for skills, names in _WIELDED_WITH.items() if words & {*names.split()})
    hints = {word for skills in hinted for word in skills.split()}
    who = draft.profile

    def fits(skill: Skill) -> tuple[int, bool, int]:
        own, level = {*words_of(skill.name)}, who.line(skill).level or 0
        return 2 * len(own & words) + bool(own & hints), level == weapon.level, level

    able = [
        skill
        for skill in who.skills.values()
        if skill.fighting and weapon.ranged in (None, "ranged-combat" in skill.labels)
    ]
    if (best := max(able, key=fits, default=None)) and fits(best)[0]:
        return best
    level = [skill for skill in able if fits(skill)[1] and not skill.unarmed]
    return level[0] if len(level) == 1 and not hints else None


def fit_weapons(draft: Draft) -> None:
    rows, taken = [], set[str]()
    for weapon in draft.block.weapons:
        names = (f"{weapon.name} {n}" if n > 1 else weapon.name for n in range(1, len(taken) + 2))
        weapon = replace(weapon, name=next(name for name in names if key(name) not in taken))
        taken.add(key(weapon.name))
        text = f"{weapon.name} ({weapon.level}): {weapon.damage}"
        rows.append((_wielded(draft, weapon), text))
    draft.add(rows, lambda sheet, new: {"weapons": (*sheet.weapons, *new)})


def _wielded(draft: Draft, weapon: Weapon) -> Weapon:
    who, skill = draft.profile, _skill_for(draft, weapon)
    if weapon.level is None and not skill:
        # The weapon's own skill, at its default, is better than a punch's.
        usual = (who.skill(word) for word in words_of(weapon.name))
        skill = next((one for one in usual if one and one.fighting and who.level(one)), None)
    weapon = replace(weapon, skill=skill.name if skill else "")
    if not weapon.ranged and _NEVER_PARRIES.intersection(words_of(weapon.name)):
        weapon = replace(weapon, parry=False)
    # Where the skill gives the same level, the attack is left to follow it.
    following = replace(weapon, level=None)
    arm = arm_of(who, following)
    if weapon.level is None:
        if not (skill and who.trained(skill)):
            source = f"{arm.ability.name} {arm.level}" if arm.ability else "no skill"
            draft.remarks.append(f"{weapon.name} has no level in the block, so it uses {source}.")
        return weapon
    return following if skill and arm.level == weapon.level else weapon
