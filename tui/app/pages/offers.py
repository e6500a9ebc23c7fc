"""What the empty line offers: the likeliest things for whoever acts, each a key or two away."""

from fractions import Fraction

from msgspec import Struct

from rules import dispatch
from rules.errors import Refusal
from rules.fights.attack import usual_arm
from rules.gear import reloading
from rules.gear.owning import typed_item
from rules.grappling import options
from rules.language.phrases import typed_name
from rules.language.words import Words
from rules.log.state import Character, State
from rules.play.answers import Question
from rules.play.play import Play
from rules.success import percent
from rules.telling.rows import short_name
from tui.app.text import Line, Span, width_of

# None is an attribute's name, or an answer at a defence.
_KEYS = {
    "grab": "g", "break": "bf", "takedown": "td", "lock": "lk", "choke": "ck", "wrench": "wr",
    "throw": "tw", "drag": "dg", "disarm": "ds", "release": "rl", "reduce": "py",
}  # fmt: skip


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
    moves = _moves(state, who.id)
    grappling = any(who.id in (hold.holder, hold.victim) for hold in state.holds)
    first = 2 if grappling else 0
    return [*moves[:first], *attacks, *moves[first:], Offer("n", "next")]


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
    # After a space, a name is about to be typed.
    if (
        len(keys) > 2
        or (text.endswith(" ") and not rest)
        or rest.lstrip()[:1] not in ("", "+", "-", "=")
    ):
        return text
    line = next((offer.line for offer in offers(state) if offer.keys == keys.lower()), "")
    return f"{line} {rest}".strip() if line else text


def _preview(state: State) -> Play:
    return Play(state, lambda sides: 1, "preview")


def _chance(state: State, line: str) -> Fraction | None:
    """Of a line's first roll; None if it would be refused."""
    try:
        dispatch.perform(Words(line), _preview(state))
    except Question as question:
        return question.chance
    except Refusal:
        pass
    return None


def _attacks(state: State, who: Character) -> list[Offer]:
    last, foes = who.last_attack, _foes(state, who)
    arm = usual_arm(_preview(state), who.id)
    again = state.characters.get(last.target)
    if again and not again.down and again.presence == "in":
        kept = [
            f"{last.yards}yd" if last.yards else "",
            f"{last.shots} shots" if last.shots > 1 else "",
        ]
        kept += [f"@{last.part}" if last.part else "", *map(str, last.modifiers)]
        label = ", ".join(filter(None, [f"{short_name(state, again.id)} again", *kept]))
        if (chance := _chance(state, "a")) is not None:
            return [Offer("a", label, "a", chance)]
    if not foes:
        return []
    if arm.ranged:
        # Without the range there are no odds to give.
        return [Offer("a WHO 10yd", f"shoot, {arm.name}")]
    line = f"attack {typed_name(who.id)} {typed_name(foes[0].id)}"
    if (chance := _chance(state, line)) is None:
        return [Offer("a WHO", "attack")]
    return [Offer("a", f"{arm.name} on {short_name(state, foes[0].id)}", line, chance)]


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
