"""The working of a cell in a sentence or two: its odds just now, its sums, and its next level."""

from rules.amounts import counted, plain
from rules.book.catalogue import Skill
from rules.character.spellbook import summary
from rules.character.weapons import Arm, attribute_ability, skill_ability
from rules.log.state import State
from rules.play.check import Check
from rules.play.effects import ready
from rules.points.spending import prospect
from rules.sheet.build import id_of
from rules.success import chance, percent
from tui.reports.sheet import attribute_working, skill_working, weapon_working


def odds(check: Check) -> str:
    # Below 3 only a defence or a check may be tried at all.
    hopeless = check.ability.die == "3d" and check.target < 3 and not check.forced
    return "too low to try" if hopeless else percent(chance(check.target, check.ability.die))


def _now(check: Check, name: str, level: object) -> str:
    """`Stealth 13 -2 dark = 11 (63%)`"""
    if check.modifiers:
        modifiers = " ".join(map(str, check.modifiers))
        return f"{name} {check.ability.level} {modifiers} = {check.target} ({odds(check)})"
    return f"{name} {level} ({odds(check)})"


def progress(state: State, who: str, what: str) -> str:
    """Tied points and hashes, as in `+1 2/3`."""
    account, per = state.characters[who].account, state.book.settings.hashes_per_point
    tied = [f"+{plain(account.tied[what])}"] if what in account.tied else []
    return " ".join(tied + ([f"{account.hashes[what]}/{per}"] if what in account.hashes else []))


def next_level(state: State, who: str, what: str, name: str) -> str:
    if not state.characters[who].pc:
        return ""
    found = prospect(state, who, what, name)
    if found.cost is None:
        return ""
    verdict = found.obstacle.removesuffix(".") or "can buy now"
    return f"{found.level or 'More'} costs {counted(found.cost, 'point')} ({verdict})."


def attribute(state: State, who: str, name: str, rolled: bool) -> str:
    profile = state.profile(who)
    head = f"{name} {plain(profile.exact(name))}"
    if rolled:
        check = ready(state, who, attribute_ability(profile, name), "action")
        head = _now(check, name, plain(profile.exact(name)))
    more = next_level(state, who, id_of("attribute", name), name)
    return f"{head}: {attribute_working(profile, name, in_words=True)}. {more}"


def skill(state: State, who: str, known: Skill) -> str:
    profile = state.profile(who)
    head, level = known.name, profile.level(known)
    if level and (ability := skill_ability(profile, known)):
        head = _now(ready(state, who, ability, "action"), known.name, level.value)
    told = skill_working(profile, known).removesuffix(".")
    if known.spell:
        told = "; ".join([told, *summary(profile.line(known))])
    return f"{head}: {told}. {next_level(state, who, known.id, known.name)}"


def weapon(state: State, who: str, arm: Arm) -> str:
    head = arm.name
    if arm.ability:
        reach = [] if arm.ranged else ["melee"]
        check = ready(state, who, arm.ability, "attack", own=arm.to_hit, counts_as=reach)
        if check.target == arm.level:
            head = f"{arm.name} {arm.level} ({odds(check)})"
        else:
            head = _now(check, arm.name, arm.level)
    recoil = f", Recoil {arm.weapon.recoil}" if arm.weapon.rate_of_fire else ""
    strength = f", ST {arm.weapon.min_st}" if arm.weapon.min_st else ""
    facts, _, source = weapon_working(arm).partition(";")
    told = "; ".join(filter(None, (f"{facts}{recoil}{strength}", source.strip("; "))))
    return f"{head}: {told}. {arm.weapon.notes}"
