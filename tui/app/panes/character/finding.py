"""What can be done from a sheet, and the find that reaches all of it."""

from functools import partial

from msgspec.structs import replace

from rules.book.library import Library
from rules.language.library import typed as as_typed
from rules.language.phrases import typed_name
from rules.log.state import State
from rules.magic.menus import for_caster
from rules.sheet.build import id_of
from rules.time.menus import for_character
from tui.app.menu import INSIDE, rank, searched
from tui.app.panes.character.cells import Cell, Part, Style, Subject
from tui.app.panes.character.parts import skill_cell
from tui.app.panes.library import described, search

_MOST_UNTRAINED = 60
# After every match in a name.
_ELSEWHERE = 10


def actions(state: State, who: str) -> Part:
    typed, character = typed_name(who), state.characters[who]
    fills = {
        "Take damage…": f"hit {typed} ",
        "Explosion…": "blast ",
        "Slam…": f"slam {typed} ",
        "Fall…": f"fall {typed} ",
        "Posture…": f"posture {typed} ",
        "Condition…": f"condition {typed} ",
        "Modifier…": f"mod {typed} ",
    }
    if character.pc:
        fills |= {"Award…": f"award {typed} +", "Buy…": f"spend {typed} "}
    care = for_character(state, who)
    fills |= {f"{line.label}…": line.command for line in care if not line.whole}
    runs = {line.label: line.command for line in care if line.whole}
    runs |= dict(for_caster(state, who))
    here = character.presence == "in"
    runs |= {"Send away": f"away {typed}"} if here else {"Bring in": f"back {typed}"}
    if character.origin == "file":
        runs["Builder…"] = f"edit {typed}"
    cells = [
        Cell(label, working=partial(str, f"Begins the line `{fill.strip()}`."), fill=fill)
        for label, fill in fills.items()
    ]
    adding = "Add a skill, a trait, a weapon, an attribute, armour, gear or money, at no cost."
    whole = "Change their name, notes, size, encumbrance and the sheet's other details."
    cells += [
        Cell("Add…", working=lambda: adding, subject=Subject("new"), also=f"give new {adding}"),
        Cell("Details…", working=lambda: whole, subject=Subject("sheet"), also=f"rename {whole}"),
    ]
    cells += [
        Cell(label, working=partial(str, f"Runs `{run}`."), run=run) for label, run in runs.items()
    ]
    return Part("Actions", [replace(cell, role="note") for cell in cells], "along")


def in_library(state: State, who: str, library: Library, query: str) -> list[Part]:
    """What they lack. Enter begins the line that buys it for a PC, or gives it to an NPC."""
    profile, typed = state.profile(who), typed_name(who)
    had = {*profile.skills, *(id_of("trait", name) for name in profile.sheet.traits)}
    cells = []
    for kind, name in search(library, query)[:_MOST_UNTRAINED]:
        if kind == "gear":
            start = f"give {typed}"
        elif id_of(kind, name) in had or (kind == "skill" and state.book.catalogue.find(name)):
            continue
        elif profile.pc:
            start = f"spend {typed}" if kind == "skill" else f"spend {typed} {kind}"
        else:
            start = f"grant {typed} {kind}"
        working = partial(described, library, state.book, kind, name)
        cells.append(Cell(name, facts=kind, working=working, fill=f"{start} {as_typed(name)}"))
    return [Part("Library", cells, "wide")] if cells else []


def _closeness(query: str, part: Part, cell: Cell) -> int | None:
    if (place := rank(query, cell.name)) is not None:
        return place + (_ELSEWHERE if part.style == "prose" else 0)
    beside = rank(query, f"{cell.name} {cell.facts} {cell.also} {part.title}")
    # Text without spaces between its words, such as Japanese, is found anywhere within.
    within = not query.isascii() and query.strip().casefold() in cell.name.casefold()
    return INSIDE if within else None if beside is None else _ELSEWHERE + beside


def found(state: State, who: str, parts: list[Part], query: str) -> list[Part]:
    """Each part with its matches, the closest first. Untrained skills come last."""
    ranked = []
    for part in parts:
        places = ((_closeness(query, part, cell), cell) for cell in part.cells)
        rows = sorted((row for row in places if row[0] is not None), key=lambda row: row[0] or 0)
        if rows:
            style: Style = "wide" if part.style in ("along", "listed") else part.style
            cells = [replace(cell, depth=0) for _, cell in rows]
            ranked.append((rows[0][0] or 0, replace(part, cells=cells, style=style, ruled=True)))
    profile = state.profile(who)
    names = searched(query, state.book.catalogue.names.values())[:_MOST_UNTRAINED]
    lacked = [s for name in names if (s := profile.skill(name)) and s.id not in profile.skills]
    if lacked:
        # A skill that is asked for by its whole name goes before a word in someone's notes.
        place = 0 if rank(query, lacked[0].name) == 0 else _ELSEWHERE - 1
        ranked.append((place, Part("Untrained", [skill_cell(state, who, s) for s in lacked])))
    # A skill is rolled at once, so it goes before the weapon that shares its name.
    ranked.sort(key=lambda row: (row[0], row[1].cells[0].aims is not None))
    return [part for _, part in ranked]
