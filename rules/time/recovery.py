"""Natural recovery, and a physician's care."""

from collections.abc import Iterator
from functools import partial

from rules.book.conditions import DEAD, MORTAL
from rules.character import traits
from rules.character.traits import healing_factor
from rules.character.weapons import Ability, skill_ability
from rules.log.state import State
from rules.names import listed
from rules.success import chance
from rules.time.passage import Due, Passage, Physician
from rules.time.regaining import wounded
from rules.units import DAY

FIRST_AID, PHYSICIAN, SURGERY = "First Aid", "Physician", "Surgery"
_COMPETENT = 12
# How often a physician rolls for each patient, by tech level. At TL0 there are none.
_CARE_EVERY = (0, *[7 * DAY] * 3, 3 * DAY, 2 * DAY, *[DAY] * 3, *(DAY // n for n in range(2, 6)))
_CARE_HP = {"critical success": 2, "success": 1, "failure": 0, "critical failure": -1}


def skill_for(state: State, who: str, name: str) -> str:
    """Under rules that have no such skill, First Aid does the work of all."""
    return name if state.profile(who).skill(name) else FIRST_AID


def medical(state: State, who: str, name: str, trained: bool = False) -> Ability | None:
    """Someone's skill, if they can roll it and are in a state to."""
    profile, character = state.profile(who), state.characters[who]
    skill = profile.skill(name if trained else skill_for(state, who, name))
    if skill is None or character.down or (trained and not profile.trained(skill)):
        return None
    return skill_ability(profile, skill)


def best_at(state: State, name: str, trained: bool = False, besides: str = "") -> str:
    """The party's best, or no one."""
    skills = {c.id: medical(state, c.id, name, trained) for c in state.party if c.id != besides}
    able = {who: ability.odds for who, ability in skills.items() if ability}
    return max(able, key=lambda who: able[who], default="")


def _skill(state: State, physician: Physician | None) -> Ability | None:
    if physician is None:
        return None
    if physician.who:
        return medical(state, physician.who, PHYSICIAN)
    return Ability(PHYSICIAN, physician.skill)


def _mending(passage: Passage, who: str) -> bool:
    character = passage.play[who]
    beyond = DEAD in character.conditions or MORTAL in character.conditions
    unhealing = passage.play.profile(who).has("unhealing")
    return bool(wounded(character)) and not beyond and not unhealing


def _recover(passage: Passage, who: str) -> None:
    if not _mending(passage, who):
        return
    profile, skill = passage.play.profile(who), _skill(passage.play.state, passage.physician)
    tended = skill is not None and chance(skill.level, skill.die) >= chance(_COMPETENT)
    own = [*traits.healing_bonus(profile), (int(tended), "physician")]
    result = passage.roll("recovery", who, "recovery", own, counts_as=["recovery roll"])
    if result and result.success:
        amount = traits.hp_per_recovery(profile) * healing_factor(profile)
        passage.change(who, "HP", amount, "recovery")


def _care(passage: Passage, who: str) -> None:
    physician, skill = passage.physician, _skill(passage.play.state, passage.physician)
    if not physician or not skill or not _mending(passage, who):
        return
    if physician.who in ("", who):
        result = passage.roll("care", who, "is tended", ability=skill)
    else:
        result = passage.roll("care", physician.who, "tends", ability=skill, against=who)
    if amount := _CARE_HP[result.outcome] if result else 0:
        factor = healing_factor(passage.play.profile(who)) if amount > 0 else 1
        passage.change(who, "HP", amount * factor, "care")


def due(passage: Passage) -> Iterator[Due]:
    state = passage.play.state
    patients = [who for who in passage.resting if state.keeps_time and _mending(passage, who)]
    for who in patients:
        yield Due(passage.next_of(passage.began, DAY), partial(_recover, passage, who))
    every = _CARE_EVERY[state.book.settings.tech_level]
    for who in patients if every and _skill(state, passage.physician) else ():
        yield Due(passage.next_of(passage.began, every), partial(_care, passage, who))


def note_care(passage: Passage) -> None:
    """Say what a long rest leaves out, and how to have it."""
    play, state = passage.play, passage.play.state
    hurt = [who for who in passage.resting if "HP" in play[who].lost]
    if passage.seconds < DAY or not hurt or not (state.keeps_time or passage.spent == "recover"):
        return
    if unhealing := [who for who in hurt if play.profile(who).has("unhealing")]:
        play.remarks.append(f"Rest heals nothing of {listed(map(play.name, unhealing), 'or')}")
    if not passage.physician and (doctor := best_at(state, PHYSICIAN, trained=True)):
        play.remarks.append(f"No physician's care was counted; `under {doctor}` adds it")
