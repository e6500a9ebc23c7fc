"""What the empty line offers: the likeliest things for whoever acts, each a key or two away."""

import re
from fractions import Fraction

from msgspec import Struct

from rules import dispatch, interpreter
from rules.book.conditions import AIM, WAIT
from rules.character.spellbook import is_missile
from rules.character.weapons import Arm, arms
from rules.errors import Refusal
from rules.fights import shooting
from rules.fights.arming import arm_against, is_makeshift, usual_arm
from rules.fights.attack import Attack
from rules.fights.malfunctions import FAULTY, fault_of
from rules.gear import ammunition, reloading
from rules.gear.owning import typed_item
from rules.grappling import options
from rules.language.phrases import typed_name
from rules.language.words import Words
from rules.log.state import Character, LastAttack, State
from rules.magic.menus import in_casting
from rules.play import maneuvers
from rules.play.answers import Question
from rules.play.play import Play
from rules.sheet.effect import Effect
from rules.success import percent
from rules.telling.rows import short_name
from tui.app.text import Line, Span, width_of

# None is an attribute's name, or an answer at a defence.
_KEYS = {
    "grab": "g", "break": "bf", "takedown": "td", "lock": "lk", "choke": "ck", "wrench": "wr",
    "throw": "tw", "drag": "dg", "disarm": "ds", "release": "rl", "reduce": "py",
}  # fmt: skip
_BURST = re.compile(r"x\d+", re.ASCII | re.IGNORECASE)


class Offer(Struct, frozen=True):
    """`keys` typed alone stand for `line`. With no `line`, they only show what to type."""

    keys: str
    label: str
    line: str = ""
    chance: Fraction | None = None


def offers(state: State) -> list[Offer]:
    if not (state.open and state.turn):
        return []
    who = state.characters[state.turn]
    attacks = [] if who.down or who.stunned else _attacks(state, who)
    if not who.stunned and (low := reloading.wanted(state, who.id)):
        line = f"reload {typed_name(who.id)} {typed_item(low.weapon.name)}"
        attacks = [Offer("re", f"reload {low.weapon.name}", line), *(attacks if low.loaded else ())]
    if not who.stunned and (casting := in_casting(state, who.id)):
        attacks = [Offer(*casting), *attacks]
    elif attacks:
        attacks = [*_missile(state, who.id), *attacks]
    moves = _moves(state, who.id)
    grappling = any(who.id in (hold.holder, hold.victim) for hold in state.holds)
    first = 2 if grappling else 0
    return [*moves[:first], *attacks, *moves[first:], *_waits(state), Offer("n", "next")]


def _missile(state: State, who: str) -> list[Offer]:
    """A mage who has only fists or a shield would sooner cast."""
    profile = state.profile(who)
    missiles = [name for name, line in profile.sheet.spells.items() if is_missile(line)]
    if not missiles or not is_makeshift(profile, arm := usual_arm(_preview(state), who)):
        return []
    return [] if arm.name in missiles else [Offer(f"cast {min(missiles, key=len).lower()}", "…")]


def _moves(state: State, who: str) -> list[Offer]:
    """The likeliest of each kind of grappling move."""
    found: dict[str, Offer] = {}
    for option in options.offers(state, who):
        label = option.label
        if " " in option.short:
            label += f" {short_name(state, option.foe)}"
        label += f", spends {option.spends}" if option.spends else ""
        keys = _KEYS.get(option.verb, option.short)
        found.setdefault(option.verb, Offer(keys, label, option.line, option.chance))
    return list(found.values())


def meant(state: State, text: str) -> str:
    """The line that an offer's keys stand for, with any modifiers or dice typed after them."""
    keys, _, rest = text.strip().partition(" ")
    if state.turn and _BURST.fullmatch(keys):
        return _at_last_range(state, f"a {text.strip()}")
    # After a space, a name is about to be typed.
    if (
        len(keys) > 2
        or (text.endswith(" ") and not rest)
        or rest.lstrip()[:1] not in ("", "+", "-", "=")
    ):
        return _at_last_range(state, text)
    line = next((offer.line for offer in offers(state) if offer.keys == keys.lower()), "")
    return _at_last_range(state, f"{line} {rest}".strip() if line else text)


def _at_last_range(state: State, line: str) -> str:
    """A shot that gives no range is at the last that was typed for the pair."""
    if all(distance.typed is None for distance in state.distances):
        return line
    try:
        if not interpreter.is_verb(line, "attack", state):
            return line
        shot = dispatch.resolve(Words(line), play := _preview(state))
        assert isinstance(shot, Attack)
        ranged = usual_arm(play, shot.actor, shot.weapon).ranged
    except Refusal:
        return line
    yards = state.distance(shot.actor, shot.target).typed
    if yards is None or not ranged or not shooting.wants_range(state, shot):
        return line
    last = line.split()[-1]
    if last.lower() == "force":
        return f"{line.rstrip()[: -len(last)]}{yards}yd {last}"
    return f"{line.rstrip()} {yards}yd"


def _preview(state: State) -> Play:
    return Play(state, lambda sides: 1, "preview")


def _chance(state: State, line: str) -> Fraction | None:
    """Of a line's first roll; None if it would be refused."""
    try:
        dispatch.perform(Words(_at_last_range(state, line)), _preview(state))
    except Question as question:
        return question.chance
    except Refusal:
        pass
    return None


def _up(state: State, who: str) -> bool:
    return (
        who in state.characters
        and not state.characters[who].down
        and (state.characters[who].presence == "in")
    )


def _attacks(state: State, who: Character) -> list[Offer]:
    taken, foes = maneuvers.taken(state, who.id), _foes(state, who)
    readied = taken if taken and _up(state, taken.against) else None
    guns = (arm for arm in arms(state.profile(who.id)) if readied and arm.name == readied.weapon)
    last = who.last_attack.target
    foe = readied.against if readied else last if _up(state, last) else ""
    arm = next(guns, None) or arm_against(
        _preview(state), who.id, foe or (foes[0].id if foes else "")
    )
    if arm.ranged and not (foe or any(state.hold(c.id, who.id) for c in foes)):
        # Only a foe at a known range gives odds.
        foes.sort(key=lambda c: state.distance(who.id, c.id).latest is None)
    if fault := fault_of(state, who.id, arm):
        return [Offer("uj", f"{'repair' if fault == FAULTY else 'clear'} {arm.name}", "unjam")]
    if not (foe or foes):
        return []
    line = f"attack {typed_name(who.id)} {typed_name(foe or foes[0].id)}"
    first = _again(state, who, readied) if foe else None
    if arm.ranged:
        return _shots(state, who, foe or foes[0].id, arm, first)
    if first:
        return [first]
    better = usual_arm(_preview(state), who.id, suggesting=True)
    if better.name != arm.name and not better.ranged:
        arm, line = better, f"{line} {typed_item(better.name)}"
    if (chance := _chance(state, line)) is None:
        return [Offer("a WHO", "attack")]
    return [Offer("a", f"{arm.name} on {short_name(state, foe or foes[0].id)}", line, chance)]


def _again(state: State, who: Character, readied: Effect | None) -> Offer | None:
    """What `a` alone would be: the attack that they have readied, or their last again."""
    last = who.last_attack
    foe = readied.against if readied else last.target
    usual = arm_against(_preview(state), who.id, foe)
    weapon = (readied and readied.weapon) or usual.name
    same = (last.target, last.weapon) == (foe, weapon)
    name, last = short_name(state, foe), last if same else LastAttack()
    yards = last.yards or state.distance(who.id, foe).latest
    what = f"{name} again" if same else f"{weapon} on {name}"
    if readied:
        what = f"aimed shot at {name}" if readied.name == AIM else f"attack {name}"
    kept = [f"{last.shots} shots" if last.shots > 1 else "", f"@{last.part}" if last.part else ""]
    shooting_now = readied.name == AIM if readied else usual.ranged
    far = f"{yards}yd" if yards and shooting_now else ""
    label = ", ".join(filter(None, [what, far, *kept, *map(str, last.modifiers)]))
    return None if (chance := _chance(state, "a")) is None else Offer("a", label, "a", chance)


def _shots(state: State, who: Character, foe: str, arm: Arm, again: Offer | None) -> list[Offer]:
    pair, name = f"{typed_name(who.id)} {typed_name(foe)}", short_name(state, foe)
    aimed = maneuvers.aim_at(state, who.id, foe, arm.name)
    yards, line = state.distance(who.id, foe).latest, "a" if again else f"attack {pair}"
    if yards is None and not (again and who.last_attack.target == foe):
        # Without the range there are no odds to give.
        if aimed:
            return [Offer("a 10yd", f"aimed shot at {name}"), Offer("am", "aim on", f"aim {pair}")]
        return [Offer("a WHO 10yd", f"shoot, {arm.name}"), Offer("aim WHO 10yd", "aim")]
    odds = again.chance if again else _chance(state, line)
    hopeless = ", too hard" if odds is None else ""
    found = [again or Offer("a", f"shoot {name}, {yards}yd{hopeless}", line, odds)]
    rate = arm.weapon.rate_of_fire or 1
    most = min(rate, ammunition.loaded(state, who.id, arm.name) or rate)
    if most > (who.last_attack.shots if again and who.last_attack.target == foe else 1):
        burst = f"{line} x{most}"
        found.append(Offer("x", f"{most} shots", burst, _chance(state, burst)))
    return [*found, Offer("am", "aim on" if aimed else "aim", f"aim {pair}")]


def _waits(state: State) -> list[Offer]:
    """A Wait is taken against whoever is acting."""
    found: list[Offer] = []
    for one in state.roster:
        if one.id != state.turn and maneuvers.taken(state, one.id, WAIT):
            label, foe = f"{short_name(state, one.id)}'s Wait", state.characters[state.turn]
            if one.pc != foe.pc:
                keys = f"w{len(found) + 1}" if found else "w"
                found.append(
                    Offer(keys, label, f"attack {typed_name(one.id)} {typed_name(foe.id)}")
                )
    return found


def _foes(state: State, who: Character) -> list[Character]:
    """Those on the other side who are still up: first any at grips with them, then attackers."""
    pairs = [{hold.holder, hold.victim} for hold in state.holds]
    up = (c for c in state.roster if c.pc != who.pc and c.presence == "in" and not c.down)
    return sorted(up, key=lambda c: ({c.id, who.id} not in pairs, c.last_attack.target != who.id))


def offer_lines(state: State, found: list[Offer], width: int, rows: int) -> list[Line]:
    """As many as fit whole, and always the last, which is the next turn."""
    who = state.characters[state.turn]
    plight = " (down)" if who.down else " (stunned)" if who.stunned else ""
    lines: list[Line] = [((f" {short_name(state, who.id)}'s turn{plight}:", "strong"),)]
    *others, last = map(_spans, found)
    for spans in others:
        spare = width_of(last) if len(lines) == rows else 0
        if width_of((*lines[-1], *spans)) + spare <= width:
            lines[-1] += spans
        elif len(lines) < rows:
            lines.append(spans)
    if width_of((*lines[-1], *last)) > width and len(lines) < rows:
        return [*lines, last]
    return [*lines[:-1], (*lines[-1], *last)]


def _spans(offer: Offer) -> tuple[Span, ...]:
    odds = "" if offer.chance is None else f" ({percent(offer.chance)})"
    return (f" {offer.keys} ", "accent"), (f"{offer.label}{odds} ", "plain")
