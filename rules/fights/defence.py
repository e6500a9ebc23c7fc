"""Active defences: which are possible, at what score, and rolling the chosen one."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from rules.character.weapons import GRAPPLING, Ability, arms, skill_ability, unarmed_ability
from rules.errors import Refusal
from rules.health import pools
from rules.log import event as e
from rules.log.state import State
from rules.names import listed
from rules.play import status
from rules.play.answers import Answer
from rules.play.check import Check
from rules.play.play import Play
from rules.success import Result
from rules.tables import POSTURES, UNARMED

ALL_OUT_ATTACK, ALL_OUT_DEFENCE, RETREATED = "all-out attack", "all-out defence", "retreated"


class Guard(Struct, frozen=True):
    """How the line says to defend. With no `choice`, the best defence is used."""

    choice: str = ""
    retreat: bool = False
    feverish: bool = False
    modifiers: tuple[e.Modifier, ...] = ()


class Score(Struct, frozen=True):
    """A defence before the moment's modifiers."""

    ability: Ability
    weapon: str = ""
    fencing: bool = False


def _behind(name: str, score: int, skill: Ability) -> Ability:
    """A failed Parry or Block is a hash for the skill behind it."""
    return Ability(name, score, hash=skill.hash, hash_name=skill.name, skill=skill.skill)


def scores(state: State, who: str, kind: str) -> list[Score]:
    profile = state.profile(who)
    if kind not in state.book.roles.defences:
        return []
    if kind == "dodge":
        return [Score(Ability("Dodge", profile.dodge))]
    armed = [] if "disarmed" in state.characters[who].conditions else arms(profile)
    found = [
        Score(_behind(kind.title(), score, arm.ability), arm.name, arm.fencing)
        for arm in armed
        if (score := arm.parry if kind == "parry" else arm.block) is not None
        and arm.ability
        and arm.name not in UNARMED
    ]
    if kind == "parry":
        bare = [unarmed_ability(profile, (*UNARMED["Punch"].skills, *GRAPPLING), "Brawling")]
    else:
        shields = (skill for skill in profile.skills.values() if "shields" in skill.labels)
        bare = [] if found else list(filter(None, (skill_ability(profile, s) for s in shields)))
    for ability in (ability for ability in bare if ability.die == "3d"):
        score = ability.level // 2 + 3 + profile.bonus(kind)
        found.append(
            Score(_behind(kind.title(), score, ability), "unarmed" if kind == "parry" else "")
        )
    return found


def checks(
    state: State,
    who: str,
    kind: str,
    guard: Guard = Guard(),  # noqa: B008
    own: Sequence[tuple[int, str]] = (),
) -> list[Check]:
    """Every way to make one kind of defence, the best first."""
    character, profile = state.characters[who], state.profile(who)
    grip, found = status.held(state, who), []
    for score in scores(state, who, kind):
        rules: list[tuple[int, str]] = []
        if kind == "dodge":
            left = score.ability.level
            for why in status.halvings(state, who):
                rules.append((status.halved(left) - left, why))
                left = status.halved(left)
        if grip:
            rules.append((grip.dodge if kind == "dodge" else grip.parry, grip.name.lower()))
        retreat = 3 if kind == "dodge" or score.fencing else 1
        rules += [
            (POSTURES[character.posture].defence, character.posture),
            (-4 * character.stunned, "stunned"),
            (max((weapon.db for weapon in profile.sheet.weapons), default=0), "shield"),
            (2 * (ALL_OUT_DEFENCE in character.stances), ALL_OUT_DEFENCE),
            (-4 * character.stances.count(kind) * (kind == "parry"), "further parry"),
            (retreat * guard.retreat, "retreat"),
            (2 * guard.feverish, "feverish"),
        ]
        check = status.ready(state, who, score.ability, "defence", guard.modifiers, [*rules, *own])
        found.append(replace(check, note=score.weapon))
    return sorted(found, key=lambda check: -check.target)


def dodge(state: State, who: str) -> int:
    """Dodge as it stands now."""
    return checks(state, who, "dodge")[0].target


def _helpless(play: Play, who: str) -> str:
    character = play[who]
    if character.down:
        return f"{character.name} is down"
    return "after an all-out attack" if ALL_OUT_ATTACK in character.stances else ""


def _barred(play: Play, who: str, kind: str, allowed: Sequence[str]) -> str:
    if kind not in allowed:
        return f"This attack cannot be met with a {kind.title()}"
    if kind == "block" and kind in play[who].stances:
        return f"{play.name(who)} has already blocked this turn"
    return ""


def _no_retreat(play: Play, who: str) -> str:
    grip = status.held(play.state, who)
    if grip and not play.book.settings.held_may_retreat:
        return f"{play.name(who)} is {grip.name} and cannot retreat"
    if RETREATED in play[who].stances:
        return f"{play.name(who)} has already retreated this turn"
    return ""


def _require(play: Play, who: str, guard: Guard, allowed: Sequence[str]) -> list[str]:
    """The limits that the chosen defence breaks. One that they lack outright is refused."""
    if guard.choice and not scores(play.state, who, guard.choice):
        kinds = [kind for kind in allowed if scores(play.state, who, kind)]
        choices = listed([*kinds, "nodef"])
        raise Refusal(f"{play.name(who)} has no {guard.choice.title()}. Choose {choices}.")
    broken = [guard.choice and _barred(play, who, guard.choice, allowed)]
    return list(filter(None, [*broken, _no_retreat(play, who) if guard.retreat else ""]))


def vet(play: Play, who: str, guard: Guard, allowed: Sequence[str]) -> None:
    """Refuse an impossible defence before any dice are thrown for the attack."""
    if guard.choice != "nodef" and not play.force and play.revisions is None:
        for rule in _require(play, who, guard, allowed):
            play.limit(rule)


def defend(
    play: Play,
    who: str,
    guard: Guard,
    attack: Result,
    allowed: Sequence[str],
    own: Sequence[tuple[int, str]] = (),
) -> Result | None:
    """Roll the defence against a hit, if there is one."""
    revised = play.revision("defence").trait
    if (revised or guard.choice) == "nodef":
        return None
    if why := "critical hit" if attack.critical else _helpless(play, who):
        play.pass_over("defence", why)
        return None
    answer = play.answers.get("defence", Answer())
    choice = revised or answer.choice or guard.choice
    if choice == "nodef":
        play.pass_over("defence")
        play.log(e.Ruled("defence", "defence", "skip", who))
        return None
    retreat = guard.retreat if answer.retreat is None else answer.retreat
    guard = Guard(choice, retreat, guard.feverish, play.typed("defence", guard.modifiers))
    for rule in _require(play, who, guard, allowed):
        play.limit(rule)
    kinds = [choice] if choice else []
    kinds += [kind for kind in allowed if kind != choice and not _barred(play, who, kind, allowed)]
    best = {
        kind: found[0] for kind in kinds if (found := checks(play.state, who, kind, guard, own))
    }
    kind = choice or max(best, key=lambda kind: best[kind].target)
    others = [f"{other} ({check.target})" for other, check in best.items() if other != kind]
    others += [] if retreat or _no_retreat(play, who) else ["retreat"]
    result = play.roll("defence", best[kind], asks=True, choices=(*others, "nodef"))
    if result is None:
        return None
    if play.state.fight:
        if kind != "dodge":
            play.log(e.Committed(who, kind))
        if retreat:
            play.log(e.Committed(who, RETREATED))
    if guard.feverish:
        pools.change(play, who, "FP", -1, "feverish defence")
    if kind == "dodge" and result.outcome == "critical failure":
        pools.fall(play, who)
    return result
