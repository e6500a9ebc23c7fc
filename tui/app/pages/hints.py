"""What the live table says under the command line, and the keys that it offers."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rules import interpreter
from rules.amounts import counted
from rules.errors import Refusal
from rules.interpreter import Preview
from rules.language.words import Completion
from rules.log.state import State
from rules.play.exchanges import addressed
from rules.seats.wording import roll_named
from rules.telling.rows import short_name
from saves import health
from saves.campaign import Campaign
from tui.app.bindings import CLEARING, PANES, REVIEW, TABLE, WORDS, Key, app_word
from tui.app.line_queue import LineQueue
from tui.app.menu import Item
from tui.app.pages.four_panes import FourPanes
from tui.app.pages.page import HINT_ROWS
from tui.app.review import FightReview, Review
from tui.app.runner import Asking, Choice, LineRunner
from tui.app.scene import Scene
from tui.app.text import Line, Span, fit, hint_lines
from tui.app.typing_aids import Completer, Previewed
from tui.app.widgets.pane import Pane

Waiting = Asking | Choice | Review
_REAL_DICE: Line = ((" Enter rolls. For the table's dice, add their sum: =11", "quiet"),)


def cut(lines: list[Line], width: int, rows: int = HINT_ROWS) -> list[Line]:
    """Keep to the usual rows, so that the panes do not jump as one types."""
    if len(lines) <= rows:
        return lines
    return [*lines[: rows - 1], fit((*lines[rows - 1], *lines[rows]), width - 1)]


def of_preview(
    preview: Preview, completions: Sequence[Completion], width: int, typed_dice: bool
) -> list[Line]:
    choices = [choice.text for choice in completions[:40]]
    if not choices:
        role = "warning" if preview.refused else "quiet" if preview.unfinished else "note"
        how = [_REAL_DICE] if preview.rolls and not typed_dice else []
        lines = cut(hint_lines(preview.text, role, width), width)
        return [*lines, *how][:HINT_ROWS]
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


def of_question(waiting: Waiting, state: State, width: int, overtaken: bool) -> list[Line]:
    """`overtaken` is true while a whole command is being typed in place of an answer."""
    if isinstance(waiting, FightReview):
        also = " Also: n ends the fight and clears nothing", "quiet"
        return [*hint_lines(f"Enter runs: {'; '.join(waiting.lines())}", "note", width), (also,)]
    if isinstance(waiting, Review):
        return hint_lines(f"Enter runs: {'; '.join(waiting.lines())}", "note", width)
    if isinstance(waiting, Choice):
        prompt = waiting.prompt
        how = "Enter or y: yes   n: no" if waiting.default else "y: yes   Enter or n: no"
    elif (question := waiting.question).kind == "confirm":
        prompt = question.prompt
        how = "y: yes   Enter or n: no" if question.usual else "Enter or y: yes   n: no"
    elif question.kind == "amount":
        prompt = question.prompt
        how = f"Type it, or Enter for {question.usual}." if question.usual else "Type it."
        how += f" Also: {', '.join((*question.choices, 'cancel'))}"
    elif question.kind == "words":
        prompt, how = question.prompt, f"Enter: as it stands. Or type {', '.join(question.choices)}"
    elif question.stale:
        prompt = f"This has changed. {question.prompt}"
        how = f"Enter keeps the {question.stale.total} that was rolled, or type other dice"
    elif question.kind == "dice":
        prompt = addressed(state, waiting.exchange) if question.who else question.prompt
        how = f"Enter rolls, or type what {question.thrown} shows, before adds. Also: !TOTAL, skip"
    else:
        words = question.choices or ("±N", "pass", "fail", "skip")
        prompt, how = question.prompt, f"Enter rolls, or type the dice. Also: {', '.join(words)}"
    how = "Enter takes the default for what is left, and then runs this line" if overtaken else how
    return [*hint_lines(prompt, "accent", width), ((f" {how}", "quiet"),)]


def of_answer(campaign: Campaign, waiting: Asking, text: str, width: int) -> list[Line]:
    """The roll with what has been typed at its question. Nothing, if that leaves it as it is."""
    question = waiting.question
    if question.kind != "roll" or not text.strip():
        return []
    try:
        answer = interpreter.reply(text, question)
    except Refusal:
        return []  # it may be only half typed
    if answer is None or answer.asked:
        return []
    try:
        play = campaign.play("asking")
        anew = interpreter.asked_anew(waiting.exchange, question.step, answer, play)
    except Refusal as refusal:
        return cut(hint_lines(str(refusal), "warning", width), width)
    if anew is None:
        return []
    how = " Enter takes this and asks again. Or add the dice: =11, or =? to roll them"
    if answer.given:
        how = f" Enter takes this, with {answer.given}"
    return [*hint_lines(anew.prompt, "accent", width), ((how, "quiet"),)]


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
    if not state.pcs or (state.open and scene.upto > 6):
        return ""
    pc = state.pcs[0]
    skill = next(iter(state.profile(pc.id).sheet.skills), "per").lower()
    name = short_name(state, pc.id).lower()
    return f"Try `{name} {skill}`. Add -2 for a modifier, or =11 for real dice."


def preview_of(campaign: Campaign, text: str) -> Preview:
    """The rules' preview, with the app's own words among its completions."""
    if own := app_word(text):
        return Preview(WORDS[own[0]].does)
    found = campaign.preview(text)
    words = (Completion(0, word) for word in WORDS if word.startswith(text.lstrip().lower()))
    return replace(found, completions=(*found.completions, *words))


def _elsewhere(lines: LineQueue) -> Iterator[Span]:
    """What waits on a seat, or in another window."""
    runner, state = lines.runner, lines.campaign.state
    for other in runner.elsewhere[:3]:
        if runner.handed and runner.handed.exchange.answers == other.answers:
            yield from ((sentence, "note") for sentence in runner.handed.question.so_far)
        lead = "Waiting on the seat of" if runner.is_at_a_seat(other) else "`answer` takes up:"
        yield f"{lead} {addressed(state, other)}", "warning"
    by_roll: dict[str, list[str]] = {}
    for call in state.called:
        by_roll.setdefault(roll_named(state, call), []).append(short_name(state, call.who))
    for roll, names in list(by_roll.items())[:3]:
        yield f"Waiting on {', '.join(names)}: {roll}", "warning"


def pending(lines: LineQueue) -> list[Span]:
    """What stands under the log: an exchange in progress, and the lines that have not run."""
    found: list[Span] = []
    if isinstance(waiting := lines.runner.waiting, Asking):
        found += [(f"… {waiting.line}", "accent"), *((x, "note") for x in waiting.question.so_far)]
    found += _elsewhere(lines)
    queued = [line.text.strip() or "(Enter)" for line in lines.queued]
    for word, texts in (("waiting", queued), ("held", lines.held.lines)):
        found += [(f"{word}: {text}", "warning") for text in texts[:3]]
        if len(texts) > 3:
            found.append((f"{word}: {len(texts) - 3} more", "warning"))
    return found


def attack_begun(runner: LineRunner) -> str:
    """The line of an attack by whoever has the turn, if it waits at a question elsewhere."""
    turn = runner.campaign.state.turn
    for other in runner.elsewhere if turn else ():
        meant = other.resolved.meant
        if any(part.get("actor") == turn for part in (meant, *meant.get("attacks", ()))):
            return other.line
    return ""


def of_table(
    page: FourPanes, lines: LineQueue, completer: Completer, previewed: Previewed, width: int
) -> list[Line]:
    """The one thing that most needs saying. `previewed` is told if that is a roll's preview."""
    text, waiting, campaign = page.line.value, lines.runner.waiting, lines.campaign
    message, role = page.message
    if message and role == "bad":
        return hint_lines(message, role, width)
    if lines.queued:
        told = "Waiting for another writer. What you type will run in order; Ctrl+C gives up."
        return hint_lines(told, "warning", width)
    if message and not waiting:
        return cut(hint_lines(message, role, width), width)
    pane = None if lines.review else page.active
    if pane and (item := pane.chosen) and (item.run or item.fill):
        shown = preview_of(campaign, item.run) if item.run else None
        if shown and shown.rolls:
            previewed.drawn = item.run, shown.text
        found = of_item(item, shown, width)
        return [*found, (), ()][:3] if pane.nested else cut(found, width)
    if waiting:
        # A letter or two is more likely an answer than a verb's short form.
        command = len(text) > 2 and lines.runner.is_command(text) and not lines.runner.answers(text)
        if isinstance(waiting, FightReview) and (unfinished := lines.runner.elsewhere):
            # It could not go on once those in it had been cleared away.
            told = f" Not finished: `{unfinished[0].line}`. Ctrl+C goes back."
            first = of_question(waiting, campaign.state, width, False)[0]
            return [first, fit(((told, "warning"),), width - 1)]
        if isinstance(waiting, Asking) and (anew := of_answer(campaign, waiting, text, width)):
            return anew
        return of_question(waiting, campaign.state, width, command)
    if text.strip() and not page.active and not text.lstrip().startswith("#"):
        from tui.app.pages.offers import meant  # it brings the rules of attack

        line = meant(campaign.state, text)
        preview = preview_of(campaign, line)
        if preview.rolls:
            previewed.drawn = line, preview.text
        filled = line.startswith(f"{text.rstrip()} ") and line != text
        page.line.fill(line.removeprefix(text.rstrip()).strip() if filled else "")
        if line != text and not filled:
            return of_preview(preview, (), width, "=" in text)
        typing = preview_of(campaign, text) if filled else preview
        more = [c for c in typing.completions if c.text.lower() != text[c.start :].lower()]
        choices = completer.choices if completer.cycling(text) else more
        return of_preview(preview, choices, width, "=" in text)
    if alarms := [page.host.trouble] if page.host.trouble else health.alarms(campaign):
        return hint_lines(alarms[0].replace("`hashmark restore`", "`restore`"), "bad", width)
    resting = page.scene.live and not (page.active or lines.held.lines)
    if resting and (begun := attack_begun(lines.runner)):
        # Were their attack offered meanwhile, it would be made twice.
        return hint_lines(f"`{begun}` is under way. Ctrl+T takes it over.", "quiet", width)
    if resting and page.scene.state.turn:
        from tui.app.pages.offers import offer_lines, offers

        if offered := offers(page.scene.state):
            return offer_lines(page.scene.state, offered, width, HINT_ROWS)
    return hint_lines(idle(page.scene, page.active, len(lines.held.lines)), "quiet", width)


def footer(page: FourPanes, lines: LineQueue) -> list[Key]:
    if isinstance(lines.review, FightReview):
        return CLEARING.footer()
    if lines.review:
        return REVIEW.footer()
    if page.active:
        keys = TABLE.footer("help", "enter", "modify", "back")
        return keys if page.active.nested else [*keys, *TABLE.footer("pane")]
    turn = "next" if page.scene.state.fight else "stats"
    last = "interrupt" if lines.runner.waiting or lines.queued else "quit"
    waits = not lines.runner.waiting and (lines.runner.elsewhere or page.scene.state.called)
    if waits:
        return TABLE.footer("help", "pane", "take over", turn, last)
    return TABLE.footer("help", *PANES, "replay", turn, last)
