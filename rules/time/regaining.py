"""What comes back by itself and without dice: FP, energy, and the HP of those who regenerate."""

from rules.book.conditions import UNCONSCIOUS
from rules.character import traits
from rules.character.profile import Profile
from rules.character.traits import healing_factor, reserves
from rules.character.weapons import skill_ability
from rules.health.armour import is_dr
from rules.log.state import Character, State
from rules.log.tallies import SCARRED, TOWARDS
from rules.success import chance
from rules.time.events import REGENERATION, Regained
from rules.time.passage import Passage
from rules.units import MINUTE

_USUAL = 10 * MINUTE
# The seconds that a point takes from each level of Recover Energy, best first.
_RECOVER_ENERGY = ((20, 2 * MINUTE), (15, 5 * MINUTE))


def wounded(character: Character) -> list[str]:
    """What they have lost that healing restores: HP, and ablative DR."""
    return [pool for pool in character.lost if pool == "HP" or is_dr(pool)]


def _energy_every(who: Profile) -> int:
    spell = who.skills.get("spell:recover-energy")
    if not (ability := skill_ability(who, spell) if spell else None):
        return _USUAL
    # A percentile skill counts as the level that has its odds.
    level = ability.level
    if ability.die == "d100":
        level = 20 if level >= 100 else 15 if chance(level, "d100") >= chance(15) else 0
    return next((every for least, every in _RECOVER_ENERGY if level >= least), _USUAL)


def _rest(passage: Passage, who: str, seconds: int, always: bool) -> None:
    play, profile = passage.play, passage.play.profile(who)
    energy, magic = play.book.roles.energy, _energy_every(profile)
    own = magic if energy == "FP" else _USUAL
    # Fit and Recover Energy do not add up, but Very Unfit slows either.
    pace = traits.fp_regained(profile)
    bodily = max(1, min(own, int(_USUAL / pace)) if pace >= 1 else int(own / pace))
    spells = own if own != bodily else 0
    for pool, every in {energy: magic, "FP": bodily}.items():
        if always or pool in play[who].lost:
            fresh = play.state.clock - seconds == passage.began
            slower = spells if pool == "FP" else 0
            play.log(Regained(who, pool, seconds, every, "rest", spells_every=slower, fresh=fresh))


def regenerate(passage: Passage, seconds: int, always: bool = True) -> None:
    """With `always`, it is logged even for a full pool, in case an undo empties it."""
    play = passage.play
    for character in passage.living:
        who, profile = character.id, play.profile(character.id)
        if rate := traits.regeneration(profile):
            amount = rate[0] * healing_factor(profile)
            for pool in dict.fromkeys([*(["HP"] if always else ()), *wounded(character)]):
                play.log(Regained(who, pool, seconds, rate[1], REGENERATION, amount))
        for pool in reserves(profile):
            if always or pool in character.lost:
                play.log(Regained(who, pool, seconds, _energy_every(profile), "refills"))


def regain(passage: Passage, before: State) -> None:
    """For the time since then. Someone out cold cannot help resting."""
    seconds = passage.play.state.clock - before.clock
    last = passage.play.state.clock == passage.began + passage.seconds
    out = [c.id for c in before.characters.values() if c.in_time and UNCONSCIOUS in c.conditions]
    for who in dict.fromkeys([*passage.resting, *(out if passage.play.state.keeps_time else ())]):
        _rest(passage, who, seconds, last)
    regenerate(passage, seconds, last)


def hp_reached(passage: Passage, who: str, wanted: int) -> int | None:
    """When regeneration will have given them so many more HP, if they have it."""
    play, profile = passage.play, passage.play.profile(who)
    if wanted <= 0 or not (rate := traits.regeneration(profile)):
        return None
    if wanted > play[who].lost.get("HP", 0) - play[who].tallies.get(SCARRED, 0):
        return None
    spans = -(-wanted // (rate[0] * healing_factor(profile)))
    return play.state.clock + spans * rate[1] - play[who].tallies.get(TOWARDS + "HP", 0)
