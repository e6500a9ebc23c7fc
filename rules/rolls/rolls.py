"""Plain rolls, party rolls and contests."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rules.character.profile import Profile
from rules.character.weapons import Ability, attribute_ability, skill_ability
from rules.errors import Refusal
from rules.fights import defence
from rules.limits import CONTEST_ROUNDS
from rules.log import event as e
from rules.log.state import DOWN, State
from rules.names import key
from rules.play import status
from rules.play.answers import Given
from rules.play.check import Check
from rules.play.play import Play
from rules.success import (
    Result,
    chance,
    contest_chance,
    least_attempt,
    overcomes,
    percent,
    quick_contest,
    regular_scores,
    rule_of_16,
)

MAGIC_SENSE = "Magic Sense"
SENSES = ("Vision", "Hearing", "Taste", "Smell", "Touch")
DEFENCES = ("dodge", "parry", "block")


class Attempt(Struct, frozen=True):
    """One side's roll as it was typed. `trait` is a name, an id or a bare number."""

    who: str
    trait: str
    modifiers: tuple[e.Modifier, ...] = ()
    base: str = ""
    secret: bool = False
    nohash: bool = False
    dice: tuple[Given, ...] = ()

    def given(self, play: Play, place: int = 0) -> Given | None:
        """A fix brings its own dice, since the old line's are in the log."""
        return self.dice[place] if place < len(self.dice) and play.revisions is None else None


def _sense(who: Profile, sense: str) -> Ability:
    """Perception, with whatever sharpens that one sense. Taste and smell go together."""
    label = "taste smell" if sense in ("Taste", "Smell") else sense
    if own := who.attribute(label):
        return attribute_ability(who, own)
    level = who.score("PER") + who.bonus(label)
    return replace(attribute_ability(who, "PER"), name=sense, level=level, hash_name="PER")


def ability_for(state: State, who: str, trait: str, base: str = "") -> Ability:
    profile = state.profile(who)
    if key(trait) in map(key, SENSES):
        if not (own := profile.attribute(trait)):
            return _sense(profile, trait.title())
        trait = own
    skill = None if trait in profile.attributes else profile.skill(trait)
    if base and not skill:
        raise Refusal(f"Only a skill can be rolled on another attribute, and {trait} is not one.")
    if trait.isdigit():
        return Ability("", int(trait))
    if trait in profile.attributes:
        return attribute_ability(profile, trait)
    if trait == MAGIC_SENSE:
        score = profile.score(state.book.roles.magic_sense) + profile.bonus("magic sense")
        return Ability(MAGIC_SENSE, score)
    if skill is None:
        raise Refusal(f"{profile.name} has no {trait.rpartition(':')[2]}.")
    if (ability := skill_ability(profile, skill, base or None)) is None:
        raise Refusal(f"{profile.name} has no points in {skill.name}, and it has no default.")
    return ability


def revised_ability(play: Play, step: str, who: str, usual: Ability) -> Ability:
    """For a roll whose skill the rules choose: the one that a fix has named instead, if any."""
    revision = play.revision(step)
    if not revision.trait and not revision.base:
        return usual
    trait = revision.trait or (usual.skill.id if usual.skill else usual.name)
    return ability_for(play.state, who, trait, revision.base)


def prepare(
    play: Play,
    step: str,
    attempt: Attempt,
    purpose: status.Purpose = "action",
    own: Sequence[tuple[int, str]] = (),
) -> Check:
    """The roll, with whatever a fix changed. `own` are the modifiers of this kind of roll."""
    revision = play.revision(step)
    who, trait = revision.who or attempt.who, revision.trait or attempt.trait
    base = revision.base or ("" if revision.trait else attempt.base)
    typed = play.typed(step, attempt.modifiers)
    if trait in DEFENCES and not base:
        found = defence.checks(play.state, who, trait, defence.Guard(modifiers=typed))
        if not found:
            raise Refusal(f"{play.name(who)} has no {trait.title()}.")
        check = found[0]
    else:
        ability = ability_for(play.state, who, trait, base)
        check = status.ready(play.state, who, ability, purpose, typed, own)
    note = ", ".join(filter(None, (check.note, base and f"on {base}")))
    return play.marked(step, replace(check, note=note), attempt.secret, attempt.nohash)


def require_able(play: Play, who: str, fighting: bool = False) -> None:
    character = play[who]
    if character.presence == "retired":
        play.limit(f"{character.name} has retired")
    elif character.down:
        play.limit(f"{character.name} is {next(c for c in DOWN if c in character.conditions)}")
    elif fighting and character.stunned:
        play.limit(f"{character.name} is stunned")


def roll(play: Play, attempt: Attempt) -> None:
    check = prepare(play, "roll", attempt)
    # Someone out cold still rolls HT, as to wake up.
    if check.ability.name != "HT":
        require_able(play, check.who)
    play.roll("roll", check, given=attempt.given(play))


def party_roll(play: Play, attempts: list[Attempt]) -> None:
    """Whoever cannot make the roll is named and passed over."""
    checks, unable = {}, []
    for attempt in attempts:
        step = f"roll:{attempt.who}"
        try:
            check = prepare(play, step, attempt)
            if play[check.who].down:
                raise Refusal(f"{play.name(check.who)} is down.")
            if check.target < least_attempt(check.ability.die) and not (check.forced or play.force):
                raise Refusal(f"{play.name(check.who)} cannot try at {check.target}.")
            checks[step] = check, attempt
        except Refusal as refusal:
            if attempt.dice:
                raise
            unable.append(str(refusal))
    if not checks:
        raise Refusal(" ".join(unable) or "There is no one in the party to roll.")

    def odds(check: Check) -> str:
        likely = percent(chance(check.target, check.ability.die))
        return f"{play.name(check.who).split()[0]} {check.target} ({likely})"

    first = next(iter(checks.values()))[0]
    heading = " ".join(["Party", first.ability.name, *(str(m) for m in first.modifiers if m.typed)])
    play.foretell(lambda: f"{heading}: {', '.join(odds(c) for c, _ in checks.values())}")
    for step, (check, attempt) in checks.items():
        play.roll(step, check, given=attempt.given(play))
    for why in unable:
        play.log(e.Remarked(why.removesuffix("."), private=play.secretive))


def _same_dice(play: Play, first: Check, second: Check) -> None:
    if first.who == second.who:
        raise Refusal(f"{play.name(first.who)} cannot be on both sides of a contest.")
    if first.ability.die != second.ability.die:
        raise Refusal(
            f"A contest compares margins on the same dice, but {first.ability.name} is rolled on "
            f"{first.ability.die} and {second.ability.name} on {second.ability.die}."
        )


def versus(play: Play, first: Check, second: Check, resisted: bool = False) -> str:
    odds = percent(contest_chance(first.target, second.target, first.ability.die, resisted))
    sides = (f"{play.name(c.who)} {c.working(odds=False)}" for c in (first, second))
    return f"{' vs '.join(sides)}; {play.name(first.who)} wins {odds}"


def quick(
    play: Play,
    first: Check,
    second: Check,
    dice: tuple[Given | None, Given | None] = (None, None),
    asks: bool = False,
) -> Literal["won", "lost", "tied"]:
    """A Quick Contest, from the first side's point of view."""
    _same_dice(play, first, second)
    play.foretell(lambda: versus(play, first, second))
    one = play.roll("roll", first, given=dice[0], asks=asks)
    two = play.roll("versus", replace(second, forced=True), given=dice[1], asks=asks)
    if one is None or two is None:
        return "tied"
    winner, margin = quick_contest(one, two)
    play.log(e.Contested(("", first.who, second.who)[winner], margin, play.secretive))
    return ("tied", "won", "lost")[winner]


def contest(play: Play, attempts: tuple[Attempt, Attempt]) -> None:
    first, second = prepare(play, "roll", attempts[0]), prepare(play, "versus", attempts[1])
    require_able(play, first.who)
    require_able(play, second.who)
    quick(play, first, second, (attempts[0].given(play), attempts[1].given(play)))


def regular_contest(play: Play, attempts: tuple[Attempt, Attempt]) -> None:
    """Both roll until exactly one succeeds."""
    sides = [prepare(play, step, a) for step, a in zip(("roll", "versus"), attempts, strict=True)]
    _same_dice(play, *sides)
    for side in sides:
        require_able(play, side.who)
    if sides[0].ability.die == "3d":
        scores = regular_scores(sides[0].target, sides[1].target)
        sides = [c.plus(s - c.target, "long contest") for c, s in zip(sides, scores, strict=True)]
    one, two = (chance(check.target, check.ability.die) for check in sides)
    if not (decided := one * (1 - two) + two * (1 - one)):
        raise Refusal("At these scores the contest would never end.")
    names = " vs ".join(f"{play.name(c.who)} {c.working(odds=False)}" for c in sides)
    odds = percent(one * (1 - two) / decided)
    play.foretell(lambda: f"{names}; {play.name(sides[0].who)} wins {odds}")
    for turn in range(CONTEST_ROUNDS):
        passed = []
        for step, check, attempt in zip(("roll", "versus"), sides, attempts, strict=True):
            step += f":{turn + 1}" if turn else ""
            result = play.roll(step, replace(check, forced=True), given=attempt.given(play, turn))
            passed.append(bool(result and result.success))
        if passed[0] != passed[1]:
            play.log(e.Contested(sides[passed[1]].who, secret=play.secretive))
            play.unused(given for attempt in attempts for given in attempt.dice[turn + 1 :])
            return
    play.log(e.Contested("", secret=play.secretive))


def resisted(play: Play, attack: Check, subject: Attempt, price: str = "") -> Result | None:
    """A power against WILL, under the Rule of 16. Gives the attacker's own result."""
    subject = replace(subject, secret=subject.secret or attack.secret)
    resistance = replace(prepare(play, "versus", subject, "resist"), action="resists")
    _same_dice(play, attack, resistance)
    attack = attack.plus(rule_of_16(attack.target, resistance.target) - attack.target, "Rule of 16")
    play.foretell(lambda: versus(play, attack, resistance, resisted=True) + price)
    result = play.roll("roll", attack)
    if result is None or not result.success:
        play.pass_over("resistance")
        return result
    waits = play[resistance.who].pc
    answer = play.roll("versus", resistance, asks=waits)
    worked = answer is None or overcomes(result, answer)
    margin = quick_contest(result, answer)[1] if answer else 0
    play.log(e.Contested(attack.who if worked else resistance.who, margin, play.secretive))
    return result
