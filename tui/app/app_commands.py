"""Commands that move about the app. Terminals steal keys, so each key has a word as well."""

# Usage, its key, and what it does.
APP_COMMANDS = (
    ("help [WORD]", "F1 or ?", "This reference; type to search it."),
    ("pane party|rolls|grapple|ledger", "F2 to F5", "Go to a pane; again to fill the screen."),
    ("sheet WHO", "", "A whole sheet, each level with its working. Type to find any skill."),
    ("replay [SESSION]", "F6", "Step through a past session."),
    ("stats", "F8", "Points over the campaign, failures, and the dice against the curve."),
    ("new", "F9", "Build a character."),
    ("npc [NAME]", "", "Make an NPC from a short form."),
    ("import [PATH] [--npc]", "", "Pick GCS sheets to import."),
    ("workshop [WHO]", "", "Compare the five rulesets, and use ESCARGO's calculators."),
    ("cancel", "Ctrl+C", "Drop the question being asked; nothing is logged."),
    ("drop", "", "Discard the lines that are held after a refusal."),
    ("restore", "", "Put back entries that an editor erased from the log."),
    ("theme", "", "Switch between dark and light; your choice is remembered."),
    ("quit", "Ctrl+Q", "Leave. Everything is saved already."),
)
NAMES = {usage.split()[0]: does for usage, _, does in APP_COMMANDS}

KEYS = (
    ("Enter", "Run the line. At a question, let the app roll; a number is the table's own dice."),
    ("Tab", "Complete a word; on an empty line, go round the panes."),
    ("Up, Down", "Earlier lines; in a pane, move."),
    ("+ - =", "In a pane, put the chosen command on the line, to add a modifier or dice."),
    ("Esc", "Go back a step. It never discards anything."),
    ("Ctrl+N or F7", "The next turn of a fight."),
    ("Ctrl+C", "Clear the line, or drop the question."),
)
