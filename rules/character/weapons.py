"""A character's attacks: each weapon, punch and kick with its level, damage and defences."""

from msgspec import Struct
from msgspec.structs import replace

from rules.book.catalogue import Skill
from rules.book.system import Abilities, Use
from rules.character import moves
from rules.character.profile import COVERED_PARRY, Profile
from rules.character.spellbook import is_missile, missile_weapon
from rules.character.traits import bonus_with
from rules.dice import Damage, read_damage
from rules.names import family_of, key
from rules.sheet.sheet import Weapon
from rules.success import Die, chance
from rules.tables import REWARDS, TRAIT_REWARDS, UNARMED

GRAPPLING = ("Wrestling", "Judo", "Sumo Wrestling")
_USES: dict[str, Use] = {"thr": "thrust", "sw": "swung"}
# A move that a skill was built without is made at this, from the skill's attribute.
_UNTAUGHT = -5


class Ability(Struct, frozen=True):
    """Something to roll against, and where a failure's hash goes."""

    name: str
    level: int
    die: Die = "3d"
    base: str = ""
    hash: str = ""
    by_default: bool = False
    skill: Skill | None = None
    hash_name: str = ""

    @property
    def odds(self) -> tuple[object, int]:
        """For choosing the best of several, whatever their dice."""
        return chance(self.level, self.die), self.level


class Arm(Struct, frozen=True):
    """A weapon in this character's hands. Without an `ability` they cannot use it."""

    name: str
    weapon: Weapon
    ability: Ability | None
    to_hit: tuple[tuple[int, str], ...]
    damage: Damage | None
    ranged: bool
    fencing: bool = False
    parry: int | None = None
    block: int | None = None
    # Whether their skill serves as well in the off hand.
    either_hand: bool = False

    @property
    def level(self) -> int | None:
        return self.ability.level + sum(add for add, _ in self.to_hit) if self.ability else None


def skill_ability(who: Profile, skill: Skill, base: str | None = None) -> Ability | None:
    """On another base, the distance from the default is kept."""
    if (level := who.level(skill)) is None:
        return None
    system, value = who.book.system, level.value
    parent = who.skill(skill.technique_of) if skill.technique_of else None
    own = skill.base or (parent.base if parent else who.attribute(skill.technique_of) or "")
    if base and base != own:
        value += system.footing(who, skill, base, level.by_default)
        value -= system.footing(who, skill, own, level.by_default)
    target, die = system.roll(skill, value)
    return Ability(skill.name, target, die, base or own, skill.id, level.by_default, skill)


def attribute_ability(who: Profile, name: str) -> Ability:
    earns = not who.attributes[name].derived and not who.attributes[name].pool
    return Ability(name, who.score(name), base=name, hash=key(name).upper() if earns else "")


def unarmed_ability(who: Profile, skills: tuple[str, ...], fallback: str) -> Ability:
    """The best trained skill, or the untrained level, whose failures go to `fallback`."""
    base = who.book.roles.unarmed
    level = who.book.system.unskilled(who, base)
    known = fallback if who.skill(fallback) else ""
    earns = key(fallback) if known else base
    untrained = Ability(known or base, level, "3d", base, earns, by_default=True)
    found = (
        skill
        for name in skills
        if (skill := who.skill(name)) and who.book.system.practised(who, skill)
    )
    trained = filter(None, (skill_ability(who, skill) for skill in found))
    return max([*trained, untrained], key=lambda ability: ability.odds)


def reward(training: int | None, steps: tuple[int, ...]) -> int:
    """The bonus for reaching each of the training levels in `steps`."""
    return 0 if training is None else sum(training >= step for step in steps)


def arms(who: Profile) -> list[Arm]:
    """The sheet's weapons in order, then a punch, a kick and missile spells that it lacks."""
    if "arms" not in who.memo:
        found = [arm_of(who, weapon) for weapon in who.weapons]
        for name, blow in UNARMED.items():
            # An eel that can bite needs no punch or kick to fall back on.
            limbs = who.body.has_arms if name == "Punch" else who.body.find("leg")
            if (limbs or not found) and all(key(arm.name) != key(name) for arm in found):
                parry = None if name == "Punch" and who.body.has_arms else False
                weapon = Weapon(name, blow.damage, bonus=blow.to_hit, parry=parry)
                found.append(_arm(who, weapon, _bare(who, blow.skills, "strike")))
        for name, line in who.sheet.spells.items():
            if is_missile(line) and all(key(arm.name) != key(name) for arm in found):
                found.append(arm_of(who, missile_weapon(who, name, line)))
        who.memo["arms"] = found
    known: list[Arm] = who.memo["arms"]
    return known


def bare_hands(who: Profile) -> Arm:
    """What they parry with when they use no weapon."""
    if "bare hands" not in who.memo:
        ability = _bare(who, (*UNARMED["Punch"].skills, *GRAPPLING), "parry")
        hands = Weapon("unarmed", parry=None if who.body.has_arms else False)
        who.memo["bare hands"] = _arm(who, hands, ability)
    known: Arm = who.memo["bare hands"]
    return known


def _bare(who: Profile, usual: tuple[str, ...], move: str) -> Ability:
    """An unarmed skill that was built from abilities serves for the moves among them."""
    skills = list(usual)
    for skill in (*filter(None, map(who.skill, usual)), *who.skills.values()):
        if skill.unarmed and (built := who.book.system.abilities(who, skill)):
            skills = [name for name in skills if key(name) != skill.id]
            skills += [skill.name] if getattr(built, move) else []
    return unarmed_ability(who, tuple(skills), "Brawling")


def use_of(weapon: Weapon) -> Use | None:
    """The damage says whether a weapon in the hand is thrust or swung."""
    if weapon.ranged or weapon.max_range or not weapon.damage:
        return None
    return _USES.get(read_damage(weapon.damage).muscle)


def _in_use(who: Profile, skill: Skill, use: Use | None) -> Ability | None:
    ability = skill_ability(who, skill)
    if ability and use and "ranged-combat" not in skill.labels:
        return replace(ability, level=ability.level + who.book.system.use_modifier(who, skill, use))
    return ability


def arm_of(who: Profile, weapon: Weapon) -> Arm:
    return _arm(who, weapon, _wielded(who, weapon))


def _wielded(who: Profile, weapon: Weapon) -> Ability | None:
    if not weapon.skill and not weapon.defaults and weapon.level is None:
        return _bare(who, UNARMED["Punch"].skills, "strike")
    found = []
    for name, modifier in (({weapon.skill: 0} if weapon.skill else {}) | weapon.defaults).items():
        if attribute := who.attribute(name):
            level = who.book.system.unskilled(who, attribute)
            abilities: list[Ability | None] = [
                replace(attribute_ability(who, attribute), level=level)
            ]
        else:
            # `Guns` on a weapon means whichever specialty the character has.
            own = [s for s in who.skills.values() if key(family_of(s.name)[0]) == key(name)]
            skills = [skill for skill in (who.skill(name), *own) if skill and not skill.spell]
            skills += filter(None, [who.skills.get(f"spell:{key(name)}")] if not skills else [])
            abilities = [_in_use(who, skill, use_of(weapon)) for skill in skills]
        found += [
            replace(ability, level=ability.level + modifier) for ability in abilities if ability
        ]
    best = max(found, key=lambda ability: ability.odds, default=None)
    if weapon.level is None:
        return best
    usual = best or Ability(weapon.skill or weapon.name, 0, base=who.book.roles.unarmed)
    return replace(usual, level=weapon.level, by_default=False)


def _arm(who: Profile, weapon: Weapon, ability: Ability | None) -> Arm:
    skill = who.skill(weapon.skill) if weapon.skill else ability.skill if ability else None
    labels = skill.labels if skill else set()
    ranged = weapon.ranged
    if ranged is None:
        ranged = "ranged-combat" in labels or bool(weapon.max_range or weapon.rate_of_fire)
    fencing = "fencing" in labels if weapon.fencing is None else weapon.fencing
    taught = _taught(who, weapon, skill, ability, fencing)
    if taught:
        fencing = taught.improved_parry and weapon.fencing is not False
    guard = ability
    if taught and ability and not taught.strike:
        level = min(ability.level, who.score(ability.base) + _UNTAUGHT)
        ability = replace(ability, level=level, by_default=True)
    burden = who.encumbrance if fencing else 0
    weak = min(0, who.score("LST" if ranged else "SST") - weapon.min_st)
    to_hit = [(weapon.bonus, weapon.name.lower()), (weak, "too weak"), (-burden, "encumbrance")]
    if ability and weapon.level is None and not ranged:
        to_hit += moves.for_blow(who, weapon.name, ability.level + min(0, weapon.bonus))
    arm = Arm(
        weapon.name,
        weapon,
        ability,
        tuple(row for row in to_hit if row[0]),
        _damage(who, weapon, ability, taught),
        ranged,
        fencing,
        either_hand=bool(taught and taught.off_hand_use),
    )
    if guard is None or guard.die != "3d" or ranged or who.book.roles.defences == ("dodge",):
        return arm
    half = (guard.level + weapon.bonus + weak) // 2 + 3
    shield = "shields" in labels
    parry = _defence(weapon.parry, usual=not shield)
    if (taught and not taught.parry) or who.has("no parry"):
        parry = None
    block = _defence(weapon.block, usual=shield)
    bare = skill.unarmed if skill else not weapon.skill
    gifted = who.bonus("parry") + bonus_with(who, COVERED_PARRY, skill, bare)
    return replace(
        arm,
        parry=None if parry is None else half + parry + gifted - burden,
        block=None if block is None else half + block + who.bonus("block"),
    )


def _taught(
    who: Profile, weapon: Weapon, own: Skill | None, ability: Ability | None, fencing: bool
) -> Abilities | None:
    """What they can do with a weapon, where that is not all that its own skill usually gives."""
    if own is None or ability is None or weapon.level is not None:
        return None
    system = who.book.system
    teacher = system.teacher(who, own, ability.skill, use_of(weapon))
    built = system.abilities(who, teacher) if teacher else None
    if teacher and (teacher.id == own.id or (built and system.practised(who, own))):
        return built
    fences = teacher is not None and "fencing" in teacher.labels
    lent = built or Abilities(strike=True, parry=True, improved_parry=fences)
    # No one fences with an axe, whatever they know.
    return replace(lent, improved_parry=lent.improved_parry and fencing)


def _defence(written: int | bool | None, usual: bool) -> int | None:
    if written is None or isinstance(written, bool):
        return 0 if (usual if written is None else written) else None
    return written


def _damage(
    who: Profile, weapon: Weapon, ability: Ability | None, taught: Abilities | None
) -> Damage | None:
    if not weapon.damage:
        return None
    written = read_damage(weapon.damage)
    strength = weapon.rated_st or who.score("SST")
    if weapon.min_st:
        strength = min(strength, 3 * weapon.min_st)
    damage = written.swung(*who.muscle(strength))
    per_die = weapon.per_die
    if written.muscle and ability and ability.skill:
        per_die += _training_reward(who, ability.skill, taught, use_of(weapon))
    return replace(damage, dice=damage.dice.plus(per_die=per_die))


def _training_reward(who: Profile, skill: Skill, taught: Abilities | None, use: Use | None) -> int:
    system = who.book.system
    if taught and taught.damage_bonus and (level := who.bare_level(skill)):
        gap = system.use_modifier(who, skill, use) if use else 0
        return reward(level.value + gap - who.score(skill.base), REWARDS["karate"])
    training = system.training(who, skill)
    if skill.id in REWARDS and not taught:
        return reward(training, REWARDS[skill.id])
    rewarded = (steps for name, steps in TRAIT_REWARDS.items() if bonus_with(who, name, skill) > 0)
    return max((reward(training, steps) for steps in rewarded), default=0)
