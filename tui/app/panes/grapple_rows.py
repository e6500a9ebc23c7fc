"""The lines of the grapple pane: a victim with all the holds on them, and a move with its odds."""

from collections.abc import Iterator, Sequence
from functools import partial

from rules.grappling import pins
from rules.grappling.options import Option
from rules.log.state import Hold, State
from rules.play import status
from rules.success import percent
from rules.telling.rows import short_name
from tui.app.menu import Item, Room
from tui.app.scene import Scene
from tui.app.text import Line, pad, width_of

# The control that the GM has chosen to spend, by verb, actor and foe.
Spent = dict[tuple[str, str, str], int]
_LEAST_BAR, _MOST_BAR = 6, 16
# The columns of figures take this much, and from this width there is room for words after them.
_FIGURES, _ROOMY = 21, 70


def _bar(state: State, pin: pins.Pin, width: int) -> Line:
    """It is full only at a pin. Ticks mark the thresholds that are not yet reached."""
    most, needs = status.control_maximum(state, pin.victim), max(1, pin.needs)
    filled = max(1, min(width, pin.total * width // needs))
    ahead = (row.least(most) for row in state.book.settings.thresholds)
    ticks = {least * width // needs - 1 for least in ahead if pin.total < least < needs}
    empty = "".join("│" if cell in ticks else "░" for cell in range(filled, width))
    return ("█" * filled, "bad" if pin.total >= most else "warning"), (f"{empty} ", "border")


def _hold_text(state: State, hold: Hold) -> str:
    notes = list(hold.parts)
    if hold.control and pins.at_most(state, hold.holder, hold.victim):
        notes.append("max")
    name = short_name(state, hold.holder)
    # `Gunman 1 6` would read as one number.
    words = [name, "has" if hold.control and name[-1].isdigit() else "", str(hold.control or "")]
    return " ".join(filter(None, [*words, f"({', '.join(notes)})" if notes else ""]))


def _help_needed(state: State, pin: pins.Pin) -> str:
    """Who must join in, when the present holders cannot make the pin between them."""
    holders = pins.holders(state, pin.victim)
    lacking = pin.short - sum(pins.room(state, who, pin) for who in holders)
    if lacking <= 0:
        return ""
    others = pins.suppliers(state, pin, holders, lacking)
    return f"; needs {others}" if others else "; out of reach"


def _wordings(state: State, victim: str, plight: str, by: str) -> Iterator[tuple[str, str]]:
    """The plight and the holders, from the fullest to the barest."""
    needed = _help_needed(state, pins.pin_of(state, victim))
    help_ = "; needs help" if needed.startswith("; needs") else needed
    yield plight, f": {by}{needed}"
    yield plight, f": {by}{help_}"
    # The party pane has the plight too.
    yield "", f": {by}{needed}"
    yield "", f": {by}{help_}"
    yield "", f": {by}"
    yield plight, help_
    yield "", ""


def victim_line(state: State, victim: str, width: int) -> Line:
    """`Orlo Controlled -8 ████░ 23 of 24 to pin: Bruno 17 (max), Gunman 1 has 6`

    Where room is short, the total and what a pin needs are the last to go.
    """
    holds = [hold for hold in state.holds if hold.victim == victim]
    grip, name = status.held(state, victim), f"{short_name(state, victim)} "
    plight = f"{grip.name} {grip.dx} " if grip else "no penalty "
    by = ", ".join(_hold_text(state, hold) for hold in holds)
    if not any(hold.control for hold in holds):
        return (name, "strong"), (plight, "warning"), (f"held by {by}", "plain")
    pin = pins.pin_of(state, victim)
    for shown, rest in _wordings(state, victim, plight, by):
        left: Line = ((name, "strong"), (shown, "warning"))
        right: Line = ((str(pin), "strong"), (rest, "plain"))
        if (spare := width - width_of((*left, *right))) >= 0:
            bar = _bar(state, pin, min(_MOST_BAR, spare - 1)) if spare > _LEAST_BAR else ()
            return (*left, *bar, *right)
    return (pad(name, width - len(str(pin)) - 1) + " ", "strong"), (str(pin), "strong")


def _label_width(width: int) -> int:
    return (
        min(max(34, width // 3), width - _FIGURES - 26)
        if width >= _ROOMY
        else max(12, width - _FIGURES)
    )


def heading(title: str, width: int) -> str:
    told = "  if it works" if width >= _ROOMY else ""
    return f"{pad(title, _label_width(width))} roll works   average{told}"


def _label(state: State, option: Option) -> str:
    foe = short_name(state, option.foe)
    if option.victim:
        return f"pry {foe} off {short_name(state, option.victim)}"
    if option.verb == "break":
        return f"break free of {foe}"
    verb, _, after = option.label.partition(" ")
    label = f"{verb} {foe} {after}".strip()
    return (
        f"{label}, spend {option.spends}" if len(option.could_spend) > 1 or option.spends else label
    )


def _average(option: Option) -> str:
    if option.damage is not None:
        return f"{float(option.damage):.1f} dmg "
    if option.control is not None:
        return f"{'+' if option.verb == 'grab' else '-'}{float(option.control):.1f} ctrl"
    return ""


def _gives(option: Option, width: int) -> str:
    """Words give way before figures do."""
    if len(option.gives) <= width or option.control is None:
        return option.gives
    return option.gives.partition(" ")[2].replace(", power", "")


def _adjust(spent: Spent, option: Option, way: int) -> None:
    wanted = option.spends + way * option.could_spend.step
    if wanted in option.could_spend:
        spent[option.verb, option.who, option.foe] = wanted


def option_items(scene: Scene, options: Sequence[Option], room: Room, spent: Spent) -> list[Item]:
    found = []
    for option in options:
        label = pad(f" {_label(scene.state, option)}", _label_width(room.width))
        target = str(option.check.target) if option.check else ""
        if option.check and option.check.ability.die == "d100":
            target += "%"
        works = "" if option.chance is None else percent(option.chance)
        line: Line = ((label, "plain"), (f"{target:>5}", "quiet"), (f"{works:>6}", "strong"))
        line += ((f"{_average(option):>10}", "plain"),)
        if room.width >= _ROOMY:
            line += ((f"  {_gives(option, room.width - width_of(line) - 2)}", "quiet"),)
        adjust = partial(_adjust, spent, option) if len(option.could_spend) > 1 else None
        key = option.verb, option.who, option.foe, option.victim, option.line.partition("@")[2]
        found.append(Item(line, option.line if scene.live else "", adjust=adjust, key=key))
    return found
