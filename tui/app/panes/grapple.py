"""The grapple resolver: each victim's holds against a pin, and the moves open to everyone."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace
from rich.cells import cell_len

from rules.grappling import odds, pins
from rules.grappling.options import offers, openings
from rules.language.phrases import typed_name
from rules.log.state import Hold, State
from rules.play import status
from rules.success import percent
from rules.telling.rows import short_name
from tui.app.menu import Item, Menu, Room, prose, say
from tui.app.panes import pickers
from tui.app.panes.grapple_rows import Spent, heading, option_items, victim_line
from tui.app.scene import Now, Scene

_LEGEND = (
    "`works` is the chance to get past the best defence or win the contest. `average` counts a "
    "failure as 0, and damage is before DR. Left and Right change the control spent."
)
_AFTER_TITLE = len("- Grapple -")
_HINT = "works: the chance past any defence. Left and Right: the control to spend."


def _victim_item(scene: Scene, victim: str, width: int) -> Item:
    before, state = scene.before, scene.state
    changed = before and status.control_on(before, victim) != status.control_on(state, victim)
    return Item(
        victim_line(state, victim, width), key=("held", victim), mark="*" if changed else " "
    )


def _outlooks(state: State, victim: str, room: Room, among: list[str]) -> list[Item]:
    """For each holder `among` these, whether they can finish the pin alone."""
    told = (pins.outlook(state, who, victim) for who in pins.holders(state, victim) if who in among)
    return [item for text in told if text for item in prose(f"{text}.", room, "note", indent=1)]


def _moves(scene: Scene, who: str, room: Room, spent: Spent, opening: bool = False) -> list[Item]:
    state, character = scene.state, scene.state.characters[who]
    found = offers(state, who, spent)
    if opening:
        lines = {option.line for option in found}
        found += [option for option in openings(state, who) if option.line not in lines]
    name = short_name(state, who)
    title = f"{name}'s turn" if who == state.turn else name
    if character.down or character.stunned:
        title += ": down" if character.down else ": stunned"
    if not found:
        return [say(title, "accent"), say(" No grappling move is open.", "quiet")]
    return [say(heading(title, room.width), "accent"), *option_items(scene, found, room, spent)]


def _grapplers(state: State) -> list[str]:
    return list(dict.fromkeys(who for hold in state.holds for who in (hold.holder, hold.victim)))


def _thresholds(state: State, victim: str) -> Iterator[Item]:
    most, grip = status.control_maximum(state, victim), status.held(state, victim)
    total, name = status.control_on(state, victim), short_name(state, victim)
    yield say(f"{total} control on {name}, whose Control Maximum is {most}", "accent")
    for row in state.book.settings.thresholds:
        effects = f"DX {row.dx}, Parry and Block {row.parry}, Dodge {row.dodge}"
        text = f" {row.name:<11} from {row.least(most):<3} {effects}"
        yield say(f"{text}  < now", "warning") if row is grip else say(text, "quiet")


def _forecasts(state: State, victim: str, room: Room) -> Iterator[Item]:
    for hold in state.holds:
        if hold.victim == victim and (free := odds.escape_forecast(state, hold)):
            one, three, five = (percent(free[turn]) for turn in (0, 2, 4))
            name = short_name(state, hold.holder)
            told = f"Free of {name} in 1 turn {one}, in 3 {three}, in 5 {five}"
            yield from prose(told, room, "note", indent=1)


def _victim_menu(now: Now, victim: str, spent: Spent) -> Menu:
    """All about one grapple, whoever's turn it is."""

    def items(room: Room) -> list[Item]:
        scene = now()
        state = scene.state
        if not (holders := pins.holders(state, victim)):
            return [say("That hold has ended.", "quiet")]
        found = [_victim_item(scene, victim, room.width), *_outlooks(state, victim, room, holders)]
        found += _forecasts(state, victim, room)
        for who in (victim, *holders):
            found += _moves(scene, who, room, spent)
        for holder in holders if scene.live else ():
            label = f"Set {short_name(state, holder)}'s hold outright…"
            fill = f"hold {typed_name(holder)} {typed_name(victim)} "
            found.append(Item(((label, "plain"),), fill=fill, key=fill))
        return [*found, *_thresholds(state, victim), *prose(_LEGEND, room, "quiet")]

    return Menu("Grapple", items)


def _anyone(now: Now, spent: Spent) -> Menu:
    def moves(who: str) -> Menu:
        def items(room: Room) -> list[Item]:
            scene = now()
            if who not in scene.state.characters:
                return []
            return [*_moves(scene, who, room, spent, True), *prose(_LEGEND, room, "quiet")]

        return Menu("Grapple", items)

    return pickers.people(now, "Whose moves?", lambda who: Item((), opens=partial(moves, who)))


def _resolver(now: Now, room: Room, spent: Spent) -> list[Item]:
    """The moves of whoever's turn it is, or outside a fight of all who are in a grapple."""
    scene = now()
    state, found = scene.state, list[Item]()
    acting = [state.turn] if state.turn else _grapplers(state)
    for who in acting:
        found += _moves(scene, who, room, spent, opening=bool(state.turn))
    moves = any(item.run for item in found)
    if scene.live:
        if state.turn:
            found.append(Item((("Next turn", "plain"),), "next", key="next"))
        if state.holds or state.turn:
            label = "Someone else's moves…"
            found.append(Item(((label, "plain"),), opens=partial(_anyone, now, spent), key="else"))
        label = "Another grab…" if state.holds else "No holds. Start a grab…"
        found.append(Item(((label, "quiet"),), opens=lambda: pickers.grab(now), key="grab"))
    return [*found, *prose(_HINT, room, "quiet")] if moves else found


def _items(now: Now, room: Room, active: bool, spent: Spent) -> list[Item]:
    scene, found = now(), list[Item]()
    state, opened = scene.state, active and scene.gm
    for victim in pins.victims(state):
        item = _victim_item(scene, victim, room.width)
        if scene.gm:
            item = replace(item, opens=partial(_victim_menu, now, victim, spent))
        found.append(item)
        if opened:
            holders = pins.holders(state, victim)
            among = [state.turn] if state.turn in holders else holders[:1]
            found += _outlooks(state, victim, room, among)
    if opened:
        found += _resolver(now, room, spent)
    elif scene.live and not found:
        label = "No holds. Start a grab…"
        found.append(Item(((label, "quiet"),), opens=lambda: pickers.grab(now), key="grab"))
    return found or [say("No holds.", "quiet")]


def rows(scene: Scene, width: int, active: bool) -> int:
    """The rows that the pane would like within its borders, for lines of this width."""
    if not active:
        return len(pins.victims(scene.state))
    return len(_items(lambda: scene, Room(width, 1), True, {}))


def holds(now: Now, is_active: Callable[[], bool] = lambda: False) -> Menu:
    spent: Spent = {}
    chosen_for: tuple[Hold, ...] = ()

    def items(room: Room) -> list[Item]:
        nonlocal chosen_for
        # An amount chosen for one move must not be spent unawares once the holds have changed.
        if chosen_for != now().state.holds:
            chosen_for = now().state.holds
            spent.clear()
        return _items(now, room, is_active(), spent)

    def totals(room: Room) -> str:
        """In the border, so that scrolling among the moves never hides what a pin needs."""
        state = now().state
        if not (is_active() and now().gm):
            return ""
        told = [
            f"{short_name(state, who)}: {pins.pin_of(state, who)}" for who in pins.victims(state)
        ]
        # A total that is cut short would read as a smaller one.
        while told and cell_len("; ".join(told)) > room.width - _AFTER_TITLE - len(" ▼ 99 more "):
            told.pop()
        return " " * _AFTER_TITLE + "; ".join(told)

    return Menu("Grapple", items, totals)
