"""The grapple resolver: each hold against the thresholds, and what can be done about it."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import partial

from rules.grappling import grapple
from rules.grappling.options import Option, options
from rules.language.phrases import typed_name
from rules.log.state import Hold, State
from rules.play import status
from rules.success import percent
from rules.telling.rows import short_name
from tui.app.menu import Item, Menu, Room, prose, say
from tui.app.panes import pickers
from tui.app.scene import Now, Scene
from tui.app.text import Line, apart, pad

_DOES = {
    "break": "breaks free",
    "grab": "grabs again",
    "lock": "locks",
    "takedown": "takes down",
    "disarm": "disarms",
    "release": "lets go",
    "reduce": "reduces it",
}
# From this many rows, a pane has room for the actions under each hold.
_ROOMY = 10


def _bar(state: State, who: str, width: int) -> Line:
    """All the control on someone, up to the last threshold. Ticks mark those not yet reached."""
    shares = [row.at for row in state.book.settings.thresholds]
    reached = Decimal(status.control_on(state, who)) / status.control_maximum(state, who)
    filled = max(1, min(width, int(reached / shares[-1] * width)))
    ticks = {max(0, int(share / shares[-1] * width) - 1) for share in shares if share > reached}
    empty = "".join("│" if cell in ticks else "░" for cell in range(filled, width))
    return ("█" * filled, "bad" if reached >= 1 else "warning"), (empty, "border")


def _hold_items(
    scene: Scene, hold: Hold, room: Room, opens: Callable[[], Menu] | None
) -> list[Item]:
    state, grip = scene.state, status.held(scene.state, hold.victim)
    names = f"{short_name(state, hold.holder)} holds {short_name(state, hold.victim)}"
    changed = scene.before and scene.before.control(hold.holder, hold.victim) != hold.control
    plight = f"{grip.name} {grip.dx}" if grip else "no penalty"
    if not hold.control:
        return [Item(apart([(names, "strong")], [(f" {plight}", "warning")], room.width))]
    amount = f" {hold.control}/{status.control_maximum(state, hold.holder)}"
    amount += " ctrl" * (len(names) + len(amount) + 5 <= room.width)
    top = apart([(names, "strong")], [(amount, "plain")], room.width)
    bar = (*_bar(state, hold.victim, max(4, min(40, room.width - 15))), (f" {plight}", "warning"))
    key = hold.holder, hold.victim
    return [Item(top, opens=opens, key=key, mark="*" if changed else " "), Item(bar)]


def _option_item(scene: Scene, option: Option, width: int) -> Item:
    def odds(chance: Fraction | None) -> str:
        return f"{percent(chance) if chance is not None else '':>5}"

    name, does = short_name(scene.state, option.people[0]), _DOES[option.verb]
    label = pad(f"{pad(name, width - len(does) - 1).rstrip()} {does}", width)
    target = "" if option.target is None else option.target
    power = "" if option.power is None else f"{option.power:+}"
    figures = f"{target:>4}{odds(option.hits)} {odds(option.lands)}  {option.dice:<6}{power:>3}"
    command = " ".join([option.verb, *map(typed_name, option.people)])
    return Item(((label, "plain"), (figures, "quiet")), command * scene.live, key=command)


def _resolver(scene: Scene, hold: Hold, room: Room) -> list[Item]:
    state, found = scene.state, []
    if free := grapple.escape_forecast(state, hold):
        one, three, five = (percent(free[turn]) for turn in (0, 2, 4))
        found += prose(f"Free in 1 turn {one}, in 3 {three}, in 5 {five}", room, "note")
    power = "Grapple Power" if room.width > 60 else "GP"
    width = max(20, min(26, room.width - 24 - len(power)))
    found.append(say(f"{'':<{width}}roll  hit lands  dice   {power}", "accent"))
    return found + [_option_item(scene, option, width) for option in options(state, hold)]


def _hold_menu(now: Now, holder: str, victim: str) -> Menu:
    def items(room: Room) -> list[Item]:
        scene = now()
        state = scene.state
        if not (control := state.control(holder, victim)):
            return [say("That hold has ended.", "quiet")]
        hold, most = Hold(holder, victim, control), status.control_maximum(state, victim)
        found = [*_hold_items(scene, hold, room, None), *_resolver(scene, hold, room)]
        fill = f"hold {typed_name(holder)} {typed_name(victim)} "
        found += [Item((("Set the hold outright…", "plain"),), fill=fill)] * scene.live
        total, grip = status.control_on(state, victim), status.held(state, victim)
        holds_most, short = status.control_maximum(state, holder), partial(short_name, state)
        told = (
            f"`lands` is a hit that is not defended. {short(holder)} can hold {holds_most} at most."
        )
        found += prose(told, room, "quiet")
        told = f"{total} control on {short(victim)}, whose Control Maximum is {most}"
        found.append(say(told, "accent"))
        for row in state.book.settings.thresholds:
            effects = f"DX {row.dx}, Parry and Block {row.parry}, Dodge {row.dodge}"
            text = f"{row.name:<11} from {row.least(most):<3} {effects}"
            found.append(
                say(text + "  < now" * (row is grip), "warning" if row is grip else "quiet")
            )
        return found

    return Menu("Grapple", items)


def holds(now: Now) -> Menu:
    def items(room: Room) -> list[Item]:
        scene, found = now(), list[Item]()
        state = scene.state
        for hold in state.holds:
            opens = partial(_hold_menu, now, hold.holder, hold.victim)
            found += _hold_items(scene, hold, room, opens)
            if hold.control and room.width >= 47 and room.height >= _ROOMY * len(state.holds):
                found += _resolver(scene, hold, room)
        if scene.live and (room.height > len(found) or not found):
            label = "Another grab…" if found else "No holds. Start a grab…"
            found.append(Item(((label, "quiet"),), opens=lambda: pickers.grab(now), key="grab"))
        return found or [say("No holds.", "quiet")]

    return Menu("Grapple", items)
