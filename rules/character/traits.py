"""What a character's traits come to: which are applied, and how they heal and tire."""

from fractions import Fraction

from rules.book.catalogue import Skill
from rules.book.qualities import limited, qualities_of
from rules.book.traits import UNARMED
from rules.character.profile import Profile
from rules.names import family_of, key, words_of
from rules.sheet.sheet import Situation, Trait

_DAY = 24 * 60 * 60
# For each thing that a trait alters, the words of a situation that would count it again.
_APPLIED_WHEN = {
    "knockdown": ("knockdown",), "mental-stun": ("surprise",), "ht-rolls": ("ht",),
    "death": ("death", "survival", "survive"), "consciousness": ("unconsciousness", "conscious"),
    "magic-resistance": ("spell", "spells"), "healing-rolls": ("recover",), "fright": ("fright",),
    "night-vision": ("darkness",),
}  # fmt: skip

RESERVE = "ER"


def situations(name: str, trait: Trait) -> tuple[Situation, ...]:
    """The sheet's own, or else those that go with the name."""
    if not trait.situations:
        return () if trait.counted else _unstated(trait, qualities_of(name, trait).situations)
    # An import words as a situation much that is applied by name.
    given = {*map(key, (*trait.bonuses, *trait.per_level)), *qualities_of(name, trait).gives}
    spoken = {word for target in given for word in _APPLIED_WHEN.get(target, ())}
    return tuple(s for s in trait.situations if s.to or spoken.isdisjoint(words_of(s.when)))


def _unstated(trait: Trait, known: tuple[Situation, ...]) -> tuple[Situation, ...]:
    """Less those for which the sheet gives the trait a plain bonus."""
    stated = set(map(key, (*trait.bonuses, *trait.per_level)))
    return tuple(one for one in known if stated.isdisjoint(map(key, one.to or ("reaction",))))


def applied(who: Profile, name: str) -> bool:
    """Whether Hashmark works one of their traits into any number, or offers it on a roll."""
    trait = who.sheet.traits[name]
    if (
        trait.counted
        or trait.situations
        or trait.talent
        or trait.self_control
        or trait.shock is not None
    ):
        return True
    if any(key(weapon.trait) == key(name) for weapon in who.sheet.weapons):
        return True
    if trait.covers and not any(_is_skill(who, one) for one in trait.covers):
        return False
    if trait.level == 0 and trait.per_level:
        return True
    effects = (one for one in who.effects if one.name == name)
    if any(any(one.alters.values()) for one in effects) or situations(name, trait):
        return True
    if is_reserve(name):
        return bool(reserves(who))
    # A stated DR is the total, so it holds the trait's.
    if key(family_of(name)[0]).startswith("damage-resistance"):
        return bool(who.sheet.dr) and not limited(name, trait)
    return key(name) in map(key, who.book.ruleset.traits) or trait.irresistible


def _is_skill(who: Profile, name: str) -> bool:
    return bool(who.skill(name)) or key(name) in (UNARMED, *who.book.groups)


def unapplied(who: Profile, bearing_on: str) -> list[str]:
    """Their traits that could change `wounds` or `defences`, and are left to the GM."""
    found = []
    for name, trait in who.sheet.traits.items():
        qualities = qualities_of(name, trait)
        if qualities.bears_on == bearing_on:
            if not applied(who, name):
                found.append(name)
            elif qualities.unread:
                found.append(f"{family_of(name)[0]} ({', '.join(qualities.unread)})")
    return found


def against_poison(who: Profile) -> list[str]:
    """Their traits that resist poison, or are proof against it."""
    return [
        name
        for name, trait in who.sheet.traits.items()
        if key(name).startswith(("resistant", "immun"))
        and {"poison", "poisons", "metabolic"}.intersection(words_of(f"{name} {trait.notes}"))
    ]


def bonus_with(who: Profile, target: str, skill: Skill | None, bare: bool = False) -> int:
    """What the traits that cover a skill, or `bare` hands, add to something."""
    labels = {*(skill.labels if skill else ()), *([UNARMED] if bare else ())}
    total = 0
    for amount, name in who.bonuses(target):
        named = family_of(name)[1]
        covers = who.sheet.traits[name].covers or ((named,) if named and who.skill(named) else ())
        if not covers or labels.intersection(map(key, covers)):
            total += amount
    return total


def regeneration(who: Profile) -> tuple[int, int] | None:
    """The HP that they regain by themselves, and every how many seconds."""
    if (daily := max((n for n, _ in who.bonuses("regeneration")), default=0)) <= 0:
        return None
    # Healing is multiplied for those with many HP, and a stated rate has that in it already.
    rate = Fraction(daily, _DAY * (max(1, who.pools["HP"] // 10) if who.has("stated rate") else 1))
    return rate.numerator, rate.denominator


def is_reserve(name: str) -> bool:
    return f"{key(name)}-".startswith(("energy-reserve-", f"{key(RESERVE)}-"))


def reserves(who: Profile) -> list[str]:
    """Their pools that are Energy Reserves, which stop at 0 and refill without rest."""
    return list(filter(is_reserve, who.pools))


def healing_factor(who: Profile) -> int:
    """All healing is multiplied by this."""
    return max(1, who.pools["HP"] // 10)


def healing_bonus(who: Profile) -> list[tuple[int, str]]:
    """What is added to their rolls to recover HP, or from crippling, with each trait's name."""
    return who.bonuses("healing rolls")


def hp_per_recovery(who: Profile) -> int:
    return 2 if who.has("extra healing") else 1


def fp_regained(who: Profile) -> Fraction:
    """How fast rest restores FP, but for those spent on spells."""
    return Fraction(1 + who.bonus("recovery"), 2 if who.has("slow recovery") else 1)


def fp_lost(who: Profile) -> Fraction:
    """What exertion's cost in FP is multiplied by."""
    return Fraction(2 if who.has("soon tired") else 1, 2 if who.has("tireless") else 1)
