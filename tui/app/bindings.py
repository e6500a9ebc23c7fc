"""The app's keys and its own words. The pages, the footer, F1 and the manual all read this table.

Terminals steal keys, so each key that leaves the command line has a word as well.
"""

from msgspec import Struct
from textual import events

# For the footer: the key as it is shown, what it does, and the key that a click on it presses.
Key = tuple[str, str, str]


class Binding(Struct, frozen=True):
    action: str
    # Textual's names for the keys, or the characters that they type.
    keys: tuple[str, ...] = ()
    # How the manual names the keys, and what it says of them.
    named: str = ""
    does: str = ""
    # The command that does the same when it is typed.
    usage: str = ""
    # The footer's key and word, where they are not `named` and `action`.
    brief: str = ""
    label: str = ""
    # A footer entry that stands for several keys with different meanings cannot be clicked.
    clicks: bool = True


class Keymap:
    """The bindings of one place in the app."""

    def __init__(self, title: str, *bindings: Binding) -> None:
        self.title, self.bindings = title, bindings
        self._actions = {binding.action: binding for binding in bindings}
        self._keys = {key: binding.action for binding in bindings for key in binding.keys}

    def action(self, key: events.Key) -> str:
        return self._keys.get(key.key) or self._keys.get(key.character or "", "")

    def footer(self, *actions: str) -> list[Key]:
        chosen = [self._actions[action] for action in actions] or self.bindings
        return [
            (x.brief or x.named, x.label or x.action, x.keys[0] if x.keys and x.clicks else "")
            for x in chosen
        ]

    def described(self) -> list[tuple[str, str]]:
        """The keys that no typed command stands for."""
        return [(x.named, x.does) for x in self.bindings if x.does and not x.usage]


def _word(usage: str, does: str, named: str = "", *keys: str, brief: str = "") -> Binding:
    return Binding(usage.split()[0], keys, named, does, usage, brief)


PANES = ("party", "rolls", "grapple", "ledger")

# fmt: off
TABLE = Keymap(
    "Keys",
    _word("help [WORD]", "This reference; type to search it.", "F1 or ?", "f1", "?", brief="F1"),
    Binding("pane", (), "F2 to F5", "Go to a pane; again to fill the screen.",
            f"pane {'|'.join(PANES)}", "F2-F5", "pane, again to zoom"),
    *(Binding(pane, (f"f{number}",), f"F{number}") for number, pane in enumerate(PANES, 2)),
    _word("sheet WHO", "A whole sheet, to look up, roll from or change. Type to find anything."),
    _word("recap [SESSION]", "The story of a night, or its every entry."),
    _word("find [TEXT]", "Search the log of every session. Enter opens the replay at a hit."),
    _word("replay [SESSION]", "Step through a past session.", "F6", "f6"),
    _word("stats", "Points over the campaign, failures, and the dice against the curve.",
          "F8", "f8"),
    _word("new", "Build a character.", "F9", "f9"),
    _word("edit WHO", "Reopen a character in the builder. The changes are one entry, for `undo`."),
    _word("npc [NAME]", "Make an NPC from a short form, or from a stat block that you paste."),
    _word("import [PATH] [--npc]", "Pick GCS sheets to import."),
    _word("workshop [WHO]", "Compare the five rulesets, and use ESCARGO's calculators."),
    _word("cancel", "Drop the question being asked; nothing is logged.", "Ctrl+C"),
    _word("drop", "Alone, it discards the lines that are held after a refusal."),
    _word("restore", "Put back entries that an editor erased from the log."),
    _word("theme", "Switch between dark and light; your choice is remembered."),
    _word("quit", "Leave. Everything is saved already.", "Ctrl+Q", "ctrl+q", brief="^Q"),
    Binding("enter", ("enter",), "Enter",
            "Run the line. At a question, let the app roll; a number is the table's own dice.",
            label="choose"),
    Binding("complete", ("tab", "shift+tab"), "Tab",
            "Complete a word; on an empty line, go round the panes."),
    Binding("recall", ("up", "down"), "Up, Down", "Earlier lines; in a pane, move."),
    Binding("scroll", ("pageup", "pagedown")),
    Binding("modify", ("+", "-", "="), "+ - =",
            "In a pane, put the chosen command on the line, to add a modifier or dice.",
            label="add to it", clicks=False),
    Binding("back", ("escape",), "Esc", "Go back a step. It never discards anything."),
    Binding("next", ("ctrl+n", "f7"), "Ctrl+N or F7", "The next turn of a fight.", brief="^N"),
    Binding("take over", ("ctrl+t",), "Ctrl+T",
            "Take over the step or the called roll that has waited longest, as `answer` does.",
            brief="^T"),
    Binding("repaint", ("ctrl+l",), "Ctrl+L", "Draw the screen again."),
    Binding("interrupt", ("ctrl+c",), "Ctrl+C",
            "Clear the line, stop waiting for another writer, or drop the question.",
            brief="^C", label="drop"),
)

REVIEW = Keymap(
    "Keys at the end of a session",
    Binding("move", (), "Up/Down", "Choose a PC.", label="PC"),
    Binding("award", tuple("0123456789"), "0 1 2", "Award points for a disadvantage.",
            clicks=False),
    Binding("leave out", ("space",), "Space", "Leave the PC out of the session's point."),
    Binding("accept", ("enter",), "Enter", "Pay, and end the session.", label="end the session"),
    Binding("not yet", ("escape",), "Esc", "Go on playing."),
)

CLEARING = Keymap(
    "Keys at the end of a fight",
    Binding("move", (), "Up/Down", "Choose the holds, the scene or a spawned NPC.", label="choose"),
    Binding("leave out", ("space",), "Space", "Let that stay, or go.", label="stays or goes"),
    Binding("accept", ("enter",), "Enter", "End the fight, and clear up.", label="end the fight"),
    Binding("not yet", ("escape",), "Esc", "Go on fighting."),
)

REPLAY = Keymap(
    "Keys in a replay",
    Binding("step", ("right", "left", "down", "up", "pagedown", "pageup"), "Left/Right",
            "Step an entry; PgUp and PgDn go ten."),
    Binding("ends", ("home", "end"), "Home, End", "Go to the first or the last entry."),
    Binding("play", ("space",), "Space", "Play or pause."),
    Binding("speed", ("+", "=", "-"), "+/-", "Play faster or slower."),
    Binding("search", ("/",), "/", "Find text.", label="find"),
    Binding("again", ("n", "N"), "n, N", "The next match, or the one before."),
    Binding("filter", ("f",), "f", "Show one character, or one kind of entry."),
    Binding("go to", ("g", *"0123456789"), "g", "Go to an entry; so does typing its number."),
    Binding("sessions", ("s",), "s", "List the sessions."),
    Binding("help", ("f1", "?")),
    Binding("leave", ("escape", "q", "f6", "ctrl+c"), "Esc", "Leave the replay."),
)

SHEET = Keymap(
    "Keys on a sheet",
    Binding("move", ("up", "down", "left", "right", "pageup", "pagedown", "home", "end"), "Arrows",
            "Go to a value, and see its working. Typing finds anything, untrained skills too."),
    Binding("choose", ("enter",), "Enter", "Roll it or attack with it; change anything else."),
    Binding("modify", ("+", "-", "="), "+ - =",
            "Put its command on the table's line, to add a modifier or dice.",
            label="add to it", clicks=False),
    Binding("change", ("ctrl+e", "f9"), "Ctrl+E or F9",
            "Change it, or any of its keys, as a logged entry.", brief="^E"),
    Binding("undo", ("ctrl+z",), "Ctrl+Z", "Take back the last change made here.", brief="^Z"),
    Binding("part", ("tab", "shift+tab"), "Tab", "Go to the next part of the sheet."),
    Binding("other", (">", "<"), "< >", "Turn to another character's sheet.", label="who"),
    Binding("back", ("escape", "ctrl+c"), "Esc"),
)

RECAP = Keymap(
    "Keys in a recap",
    Binding("open", ("enter",), "Enter", "Open the replay at that line.", label="replay"),
    Binding("session", ("left", "right"), "Left/Right", "The session before, or the next.",
            clicks=False),
    Binding("every", ("tab", "a"), "Tab", "Show every entry, or the story again.",
            label="every entry"),
    Binding("players", ("p",), "p", "Show it as the players may read it, or as the GM's again."),
    Binding("back", ("escape", "q", "ctrl+c"), "Esc"),
)

BUILDER = Keymap(
    "Keys in the builder",
    Binding("adjust", ("right", "left"), "Left/Right", "Lower or raise the chosen line.",
            label="lower, raise"),
    Binding("choose", ("enter",), "Enter"),
    Binding("remove", ("delete",), "Del", "Remove the chosen trait, skill or weapon."),
    Binding("save", ("ctrl+s",), "Ctrl+S", "Save the character; so does `save`.", brief="^S"),
    Binding("leave", ("escape",), "Esc"),
)
# fmt: on

KEYMAPS = (TABLE, REVIEW, CLEARING, SHEET, RECAP, REPLAY, BUILDER)
WORDS = {binding.action: binding for binding in TABLE.bindings if binding.usage}


def app_word(text: str) -> tuple[str, str] | None:
    """One of the app's own commands and the rest of its line, if that is what was typed."""
    word, _, rest = text.strip().partition(" ")
    word = "quit" if word.lower() == "exit" else word.lower()
    # With more words, `drop` is the rules' own: it lets gear fall, or goes with a dodge.
    return (word, rest.strip()) if word in WORDS and not (word == "drop" and rest) else None
