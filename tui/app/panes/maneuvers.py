"""The maneuvers of whoever's turn it is, and the range and cover, as a list to choose from."""

from rules.character.weapons import arms
from rules.fights.malfunctions import fault_of
from rules.language.phrases import typed_name
from rules.play.defences import DEFENCES, scores
from rules.telling.rows import short_name
from tui.app.menu import Item, Menu, Room, fixed
from tui.app.scene import Now

_COVER = {
    "-2": "Light, -2",
    "-3": "Half the body shows, -3",
    "-4": "Head and shoulders show, -4",
    "-5": "The head shows, -5",
    "none": "In the open",
}


def _runs(label: str, line: str) -> Item:
    return Item(((label, "plain"),), run=line, key=line)


def _fills(label: str, line: str) -> Item:
    return Item(((f"{label}…", "plain"),), fill=f"{line} ", key=line)


def _opens(label: str, items: list[Item]) -> Item:
    return Item(((f"{label}…", "plain"),), opens=lambda: fixed(label, items), key=label)


def maneuvers(now: Now) -> Menu:
    def items(room: Room) -> list[Item]:
        state = now().state
        if not (who := state.turn):
            return []
        up = [one for one in state.roster if one.presence == "in" and not one.down]
        people = [(short_name(state, one.id), typed_name(one.id)) for one in up]
        others = sorted(up, key=lambda one: one.pc == state.characters[who].pc)
        foes = [(short_name(state, x.id), typed_name(x.id)) for x in others if x.id != who]
        own, held = typed_name(who), arms(state.profile(who))

        def against(label: str, verb: str) -> Item:
            return _opens(label, [_runs(name, f"{verb} {own} {foe}") for name, foe in foes])

        def behind(name: str, typed: str) -> Item:
            return _opens(name, [_runs(how, f"cover {typed} {n}") for n, how in _COVER.items()])

        kinds = [kind for kind in DEFENCES if scores(state, who, kind)]
        defences = [_runs(f"+2 to {kind.title()}", f"defend {own} {kind}") for kind in kinds]
        if len(kinds) > 1:
            defences.append(_runs("A second defence if the first fails", f"defend {own} double"))
        found = [against("Aim at", "aim")] if any(arm.ranged for arm in held) else []
        found += [against("Evaluate", "evaluate"), against("Feint at", "feint")]
        found += [
            _fills(verb.title(), f"{verb} {own}") for verb in ("wait", "ready", "concentrate")
        ]
        found.append(_opens("All-Out Defense", defences))
        if any(fault_of(state, who, arm) for arm in held):
            found.append(_runs("Clear the gun", f"unjam {own}"))
        found.append(_opens("Range to", [_fills(name, f"range {own} {foe}") for name, foe in foes]))
        return [*found, _opens("Cover", [behind(*person) for person in people])]

    state = now().state
    return Menu(f"Maneuvers: {state.name(state.turn)}" if state.turn else "Maneuvers", items)
