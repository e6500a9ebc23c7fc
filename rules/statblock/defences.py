"""A block's Dodge, Parry and Block. Each is a total, so the sheet makes up only the difference."""

import re
from decimal import Decimal

from msgspec.structs import replace

from rules.book.traits import UNARMED
from rules.character.profile import Profile
from rules.character.weapons import Arm, arms, bare_hands
from rules.names import family_of, key, words_of
from rules.sheet.sheet import Trait, Weapon
from rules.statblock.abilities import stated_line
from rules.statblock.draft import Draft
from rules.statblock.figures import Figure

AS_PRINTED = "As printed"
_NO_PARRY = "no parry"
_BARE = "As printed (unarmed Parry)"
_BARE_WORDS = frozenset((UNARMED, "bare", "barehanded", "hands"))
# `10F (Rapier)`: fencing or unbalanced, and then what it is made with.
_WITH = re.compile(r"(?P<mark>[FU]\b)? ?(?:\((?P<name>[^()\d]+)\))?")


def _adjust(draft: Draft, target: str, amount: int) -> None:
    old = draft.sheet.traits.get(AS_PRINTED, Trait())
    told = "no Parry" if target == _NO_PARRY else f"{amount:+} {target.title()}"
    notes = ", ".join(filter(None, (old.notes, told)))
    draft.set_trait(AS_PRINTED, Trait(bonuses=old.bonuses | {target: Decimal(amount)}, notes=notes))


def _tell(draft: Draft, what: str, stated: int, usual: int) -> None:
    draft.remarks.append(f"{what} is {stated} as printed, where the rules alone give {usual}.")


def fit_defences(draft: Draft) -> None:
    for kind, fit in (("Dodge", _fit_dodge), ("Block", _fit_block), ("Parry", _fit_parry)):
        if key(kind) in draft.book.roles.defences:
            fit(draft)
        elif stated := [one.text for one in draft.block.stated(kind) if one.value is not None]:
            draft.notes += stated
            draft.remarks.append(f"These rules have no {kind}, so {stated[0]} is only a note.")


def _fit_dodge(draft: Draft) -> None:
    if (figure := draft.figure("Dodge")) and figure.value is not None:
        stated, who = int(figure.value), draft.profile
        if stated < 1:
            draft.unread.append(figure.text)
        elif stated != who.dodge:
            _tell(draft, "Dodge", stated, who.dodge)
            _adjust(draft, "dodge", stated - who.score("SPEED") - 3 - who.bonus("dodge"))


def best_block(who: Profile) -> int | None:
    if carried := [arm.block for arm in arms(who) if arm.block is not None]:
        return max(carried)
    shields = (who.level(skill) for skill in who.skills.values() if "shields" in skill.labels)
    return max((one.value // 2 + 3 + who.bonus("block") for one in shields if one), default=None)


def _fit_block(draft: Draft) -> None:
    if not (figure := draft.figure("Block")) or figure.value is None:
        return
    stated = int(figure.value)
    if best_block(draft.profile) is None:
        level = max(1, 2 * (stated - 3 - draft.profile.bonus("block")))
        shield = ("Shield", stated_line(draft, level))
        draft.add([(shield, figure.text)], lambda old, new: {"skills": old.skills | dict(new)})
        draft.remarks.append(f"The block lists no Shield, so it has {level}, for {figure.text}.")
    if (usual := best_block(draft.profile)) is not None and usual != stated:
        _tell(draft, "Block", stated, usual)
        _adjust(draft, "block", stated - usual)


def parries(who: Profile) -> dict[str, int]:
    """Each Parry by its weapon's name. A punch's is the unarmed one."""
    found = {arm.name: arm.parry for arm in arms(who) if arm.name not in ("Punch", "Kick")}
    found[UNARMED] = bare_hands(who).parry
    return {name: parry for name, parry in found.items() if parry is not None}


def _made_with(draft: Draft, name: str) -> list[str]:
    """The parries that the words in a figure's brackets mean."""
    who, skill = draft.profile, draft.profile.skill(name)
    if _BARE_WORDS.intersection(words_of(name)) or (skill and skill.unarmed):
        return [UNARMED]

    def meant(arm: Arm) -> bool:
        return key(name) == key(arm.weapon.skill) or {*words_of(name)} <= {*words_of(arm.name)}

    if found := [arm.name for arm in arms(who) if meant(arm) and arm.name in parries(who)]:
        return found
    if not skill or not who.trained(skill) or "melee-weapon" not in skill.labels:
        return []
    draft.change(weapons=(*draft.sheet.weapons, Weapon(skill.name, skill=skill.name)))
    draft.remarks.append(f"It parries with {skill.name}, for which the block gives no damage.")
    return [skill.name]


def _wanted(draft: Draft, figures: list[Figure]) -> dict[str, int]:
    """What each Parry must come to. None may be above the best that is printed."""
    wanted: dict[str, int] = {}
    for figure in figures:
        said = _WITH.fullmatch(figure.rest)
        names = _made_with(draft, said["name"]) if said and said["name"] else []
        if not said or said["mark"] == "U" or (said["name"] and not names):
            draft.unread.append(figure.text)
        now = parries(draft.profile)
        best = [name for name, parry in now.items() if parry == max(now.values())]
        if not (names := [name for name in names or best if name not in wanted]):
            draft.unread.append(figure.text)
        wanted |= dict.fromkeys(names, int(figure.value or 0))
        if said and said["mark"] == "F":
            weapons = draft.sheet.weapons
            fencing = (replace(w, fencing=True) if w.name in names else w for w in weapons)
            draft.change(weapons=tuple(fencing))
    most = max(wanted.values(), default=0)
    return {name: wanted.get(name, min(n, most)) for name, n in parries(draft.profile).items()}


def _fit_parry(draft: Draft) -> None:
    stated = draft.block.stated("Parry")
    if not (figures := [figure for figure in stated if figure.value and figure.value > 0]):
        if stated:
            _adjust(draft, _NO_PARRY, 1)
            draft.unread += [figure.text for figure in stated if figure.rest]
        return
    wanted = _wanted(draft, figures)
    usual = parries(draft.profile)
    for name, parry in wanted.items():
        if parry != usual[name]:
            _tell(draft, f"Parry ({family_of(name)[0]})", parry, usual[name])
    if gap := wanted.get(UNARMED, 0) - usual.get(UNARMED, 0):
        draft.set_trait(_BARE, Trait(bonuses={"parry": Decimal(gap)}, covers=(UNARMED,)))
    # Claws and the like have just moved with the bare hands.
    gaps = {name: wanted[name] - parry for name, parry in parries(draft.profile).items()}
    weapons = (
        replace(w, parry=gaps[w.name]) if gaps.get(w.name) else w for w in draft.sheet.weapons
    )
    draft.change(weapons=tuple(weapons))
