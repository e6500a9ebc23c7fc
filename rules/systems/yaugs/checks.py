"""What a campaign or a sheet may not declare under YAUGS."""

from rules.amounts import plain
from rules.book.catalogue import Skill
from rules.character.profile import Profile
from rules.names import key, suggestion
from rules.systems.yaugs.flow import in_use, left, stake
from rules.systems.yaugs.tree import DEEPEST, TOP, ancestors, cost, parent_of, terms_of


def misplaced(who: Profile, skill: Skill) -> str | None:
    terms, catalogue = terms_of(skill), who.book.catalogue
    known = [*catalogue.names.values(), *who.sheet.skills]
    if not (skill.terms or skill.base or catalogue.find(skill.name)):
        hint = suggestion(skill.name, catalogue.names.values())
        return f'it is not in the tree.{hint} A new skill needs a "parent" or a "class".'
    for role, names in (("parent", [terms.parent]), ("prerequisite", terms.prerequisites)):
        for name in filter(None, names):
            if who.skill(name) is None:
                return f'its {role} "{name}" is not in the tree.{suggestion(name, known)}'
    line = [one.name for one in (skill, *ancestors(who, skill))]
    if skill.name in line[1:]:
        return f"the tree has a loop, {' under '.join(line[: line.index(skill.name, 1) + 1])}"
    deepest = DEEPEST if who.book.settings.options["quaternary"] else DEEPEST - 1
    if len(line) > deepest and len(set(line)) == len(line):
        return f"the tree may be only {deepest} deep, and this is {' under '.join(line)}"
    if terms.grade == "basic" and terms.prerequisites:
        return 'a Basic skill has no prerequisites; give it class = "advanced"'
    if terms.grade == "complex" and len(terms.prerequisites) < 2:
        return "a Complex skill has two or more prerequisites"
    if skill.id in map(key, terms.prerequisites):
        return "a skill cannot be its own prerequisite"
    return None


def unearned(who: Profile, skill: Skill) -> str | None:
    held, parent = stake(who, skill), parent_of(who, skill)
    if not 0 <= (who.line(skill).level or 0) <= TOP or held.total > cost(skill, TOP):
        return f"levels run from 0 to {TOP}, which costs {cost(skill, TOP)} points in all"
    if held.flowed and parent is None:
        return f"{plain(held.flowed)} points are unpaid, and it has no parent to flow from"
    if held.flowed and parent:
        whole = stake(who, parent).total
        taken = f"it takes {plain(held.flowed)} of the {plain(whole)} that flow from {parent.name}"
        if held.flowed > whole / 2:
            return f"{taken}, and no one child may take more than half"
        if (spare := left(who, parent)) < 0:
            return f"{taken}, whose children together overspend that by {plain(-spare)}"
    for name, need in terms_of(skill).prerequisites.items() if held.total else ():
        if (has := in_use(who, who.skill(name))) < need.level:
            return f"its prerequisite is {name} at level {need.level}, and {who.name} has {has}"
    return None
