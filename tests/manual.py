"""Makes the manual's generated pages and screenshots: `make docs`."""

import asyncio
import os
import random
import re
import tempfile
from pathlib import Path

from rules.book.ruleset import RULESETS, flat_settings, ruleset
from saves.campaign import Campaign
from saves.demo import build
from saves.folder import setting_help
from saves.writing import inline
from tui.app.bindings import KEYMAPS, WORDS
from tui.reports.reference import topics

DOCS = Path(__file__).parents[1] / "docs"
GENERATED = "<!-- Made by `make docs`; edit the source it comes from. -->"

OPENING = ["start The bell pit", "party per -2 fog ilka=7 jorun=11 osric=9 vesna=10"]
# Each picture: the lines that set it up, the keys pressed, and the terminal's size.
SCREENS = {
    "table": (
        [*OPENING, "osric lockpicking -2 dark =15", "break jorun tolliver dodge =8 =12 =2"],
        [*"vesna stealth -2 fog"],
        (80, 24),
    ),
    "grapple": (OPENING, ["f4", "enter"], (80, 24)),
    "fight": (
        [
            *OPENING,
            *("away tolliver", "spawn 3 guard", "fight", "condition guard3 unconscious"),
            "grab jorun guard1 dodge =8 =12 =6",
            "gang guard1 guard2 vs osric dodge =15 =9",
            "attack vesna guard2 10yd -1 fog =9 =14 =4",
        ],
        ["escape"],
        (80, 24),
    ),
    "replay": ([], [*"replay 2.17", "enter"], (80, 24)),
}


def _table(heads, rows):
    lines = [heads, ["---"] * len(heads), *rows]
    return [f"| {' | '.join(cell.replace('|', chr(92) + '|') for cell in row)} |" for row in lines]


def commands_page():
    lines = [
        "# Commands",
        GENERATED,
        "",
        "The same lines work in the app and in `hashmark do`. F1 and `hashmark do --help` show",
        "this reference too. A script should use a verb and full names or ids, because shorthand",
        "can become ambiguous as a campaign grows.",
        "",
        "A word in capitals stands for something that you supply. `WHO` is a character, `A` is",
        "whoever acts and `B` is their foe. Square brackets mark what may be left out, `|` parts",
        "the choices, and `…` means that there may be more of the same. So `mara stealth -2 dark`",
        "and `roll mara stealth secret =11` both fit `roll`. [Rolls](rolls.md) explains how a line",
        "is read.",
    ]
    for topic, rows in topics():
        lines += ["", f"## {topic}", ""]
        lines += _table(["Type", "It does"], [[f"`{usage}`", does] for usage, does in rows])
    lines += ["", "## In the app", ""]
    words = [[f"`{word.usage}`", word.named, word.does] for word in WORDS.values()]
    lines += _table(["Type", "Key", "It does"], words)
    for keymap in KEYMAPS:
        lines += ["", f"### {keymap.title}", "", *_table(["Key", "It does"], keymap.described())]
    return "\n".join([*lines, ""])


def settings_page():
    lines = [
        "# Settings",
        GENERATED,
        "",
        "These go under `[settings]` in `campaign.toml`, where `hashmark new` lists them with",
        "their usual values. An edit applies from then on; past sessions keep the old value.",
        "For example, `session_award = 3` pays each PC 3 points a session. Where the usual value",
        "depends on [the ruleset](rulesets.md), the last column names the rulesets that have it.",
        "",
    ]
    usual = {name: flat_settings(ruleset(name).settings) for name in RULESETS}
    helps = {name: text for rules in RULESETS for name, text in setting_help(rules).items()}
    rows = []
    for setting, text in helps.items():
        values = {}
        for rules, settings in usual.items():
            if setting in settings:
                shown = inline(setting, settings[setting]).partition(" = ")[2]
                values.setdefault(shown, []).append(rules)
        told = [
            f"`{value}`" + ("" if len(names) == len(RULESETS) else f" ({', '.join(names)})")
            for value, names in values.items()
        ]
        rows.append([f"`{setting}`", text, "<br>".join(told)])
    return "\n".join([*lines, *_table(["Setting", "Meaning", "Usual value"], rows), ""])


PAGES = {"commands.md": commands_page, "settings.md": settings_page}


def staged(name, folder):
    """The app as one of the pictures needs it, before its keys are pressed."""
    from tui.app.hashmark import Hashmark
    from tui.app.pages.table import TablePage

    build("house", folder)
    campaign, dice = Campaign.open(folder), random.Random(0)
    campaign.roller = lambda sides: dice.randint(1, sides)
    for line in SCREENS[name][0]:
        campaign.do(line)
    app = Hashmark(lambda: TablePage(campaign), campaign)
    app.title = "hashmark"
    return app


async def _picture(name, folder):
    _, keys, size = SCREENS[name]
    app = staged(name, folder)
    async with app.run_test(size=size) as pilot:
        await pilot.press(*keys)
        await pilot.pause()
        picture = app.export_screenshot(simplify=True)
    # The reader's own monospaced font will do, and some viewers drop leading spaces unless told.
    picture = re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL)
    picture = re.sub(r"(?<=>)\s+(?=<)", "", picture)
    return picture.replace("<svg ", '<svg xml:space="preserve" ', 1)


def main():
    for page, make in PAGES.items():
        (DOCS / page).write_text(make(), encoding="utf-8")
    (DOCS / "screens").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.pop("NO_COLOR", None)
        os.environ |= {
            "COLORTERM": "truecolor",
            "XDG_CACHE_HOME": scratch,
            "XDG_STATE_HOME": scratch,
        }
        for name in SCREENS:
            picture = asyncio.run(_picture(name, Path(scratch) / name))
            (DOCS / "screens" / f"{name}.svg").write_text(picture, encoding="utf-8")


if __name__ == "__main__":
    main()
