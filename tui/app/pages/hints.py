"""What the live table says under the command line, and the keys that it offers."""

from collections.abc import Sequence

from rules.amounts import counted
from rules.interpreter import Preview
from rules.language.words import Completion
from rules.telling.rows import short_name
from tui.app.menu import Item
from tui.app.pages.page import HINT_ROWS, Key
from tui.app.review import Review
from tui.app.runner import Choice, Exchange
from tui.app.scene import Scene
from tui.app.text import Line, fit, hint_lines
from tui.app.widgets.pane import Pane

Waiting = Exchange | Choice | Review


def cut(lines: list[Line], width: int, rows: int = HINT_ROWS) -> list[Line]:
    """Keep to the usual rows, so that the panes do not jump as one types."""
    if len(lines) <= rows:
        return lines
    return [*lines[: rows - 1], fit((*lines[rows - 1], *lines[rows]), width - 1)]


def of_preview(preview: Preview, completions: Sequence[Completion], width: int) -> list[Line]:
    choices = [choice.text for choice in completions[:40]]
    if not choices:
        role = "warning" if preview.refused else "quiet" if preview.unfinished else "note"
        return cut(hint_lines(preview.text, role, width), width)
    # While a word is still being typed, what is wrong with it is no news.
    lines = hint_lines(
        preview.text, "quiet" if preview.refused or preview.unfinished else "note", width
    )
    if len(lines) > 1 and not (preview.refused or preview.unfinished):
        return cut(lines, width)
    return [*cut(lines, width, 1), ((" Tab ", "accent"), ("  ".join(choices), "quiet"))]


def of_item(item: Item, preview: Preview | None, width: int) -> list[Line]:
    command: Line = ((" Enter ", "accent"), (item.run or f"{item.fill}…", "strong"))
    if preview is None:
        return [command]
    role = "warning" if preview.refused else "note"
    return [command, *cut(hint_lines(preview.text, role, width), width)]


def of_question(waiting: Waiting, width: int, overtaken: bool) -> list[Line]:
    """`overtaken` is true while a whole command is being typed in place of an answer."""
    if isinstance(waiting, Review):
        return hint_lines(f"Enter runs: {'; '.join(waiting.lines())}", "note", width)
    if isinstance(waiting, Choice):
        prompt = waiting.prompt
        how = "Enter or y: yes   n: no" if waiting.default else "y: yes   Enter or n: no"
    elif (question := waiting.question).kind == "confirm":
        prompt, how = question.prompt, "Enter or y: yes   n: no"
    elif question.stale:
        prompt = f"This has changed. {question.prompt}"
        how = f"Enter keeps the {question.stale.total} that was rolled, or type other dice"
    elif question.kind == "dice":
        prompt = question.prompt
        how = f"Enter rolls, or type what {question.thrown} shows, before adds. Also: !TOTAL, skip"
    else:
        words = question.choices or ("±N", "pass", "fail", "skip")
        prompt, how = question.prompt, f"Enter rolls, or type the dice. Also: {', '.join(words)}"
    how = "Enter takes the default for what is left, and then runs this line" if overtaken else how
    return [*hint_lines(prompt, "accent", width), ((f" {how}", "quiet"),)]


def idle(scene: Scene, active: Pane | None, held: int) -> str:
    state = scene.state
    if held:
        return (
            f"{counted(held, 'line')} held. Enter on an empty line runs them; `drop` discards them."
        )
    if active:
        return "Type to search." if active.menu.searches else ""
    if not scene.live:
        return "You may read this campaign but not write to it. It follows the others as they play."
    if state.open and state.fight and state.fight.turn in state.characters:
        who = state.characters[state.fight.turn]
        foe = state.characters.get(who.usual[1])
        last = foe and not foe.down and f"; `a` alone, {short_name(state, foe.id)} again"
        return f"{who.name}'s turn. `a WHO` attacks{last or ''}. Ctrl+N is the next turn."
    if not state.pcs or (state.open and scene.upto > 6):
        return ""
    pc = state.pcs[0]
    skill = next(iter(state.profile(pc.id).sheet.skills), "per").lower()
    name = short_name(state, pc.id).lower()
    return f"Try `{name} {skill}`. Add -2 for a modifier, or =11 for real dice."


def keys(waiting: Waiting | None, active: Pane | None, fighting: bool) -> list[Key]:
    if isinstance(waiting, Review):
        return [
            ("Up/Down", "PC", ""),
            ("0 1 2", "award", ""),
            ("Space", "leave out", "space"),
            ("Enter", "end the session", "enter"),
            ("Esc", "not yet", "escape"),
        ]
    if active:
        return [
            ("F1", "help", "f1"),
            ("Enter", "choose", "enter"),
            ("+ - =", "add to it", ""),
            ("Esc", "back", "escape"),
            *([] if active.nested else [("F2-F5", "pane, again to zoom", "")]),
        ]
    found = [("F1", "help", "f1"), ("F2", "party", "f2"), ("F3", "rolls", "f3")]
    found += [("F4", "grapple", "f4"), ("F5", "ledger", "f5"), ("F6", "replay", "f6")]
    found.append(("^N", "next", "ctrl+n") if fighting else ("F8", "stats", "f8"))
    return [*found, ("^C", "drop", "ctrl+c") if waiting else ("^Q", "quit", "ctrl+q")]
