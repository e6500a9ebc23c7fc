"""Plays a page of the manual from top to bottom, as its reader would.

A page begins in the demo. `<!-- Played under RULES. -->` moves to an empty campaign, and
`<!-- Played in the demo. -->` to a fresh demo. A fenced block's language says what is done with it:

    toml       Written to the file that its first line names, or added to it.
    text NAME  Written to that file.
    console    Each `$ hashmark ...` or `$ cd ...` is run.
    hashmark   Each `> LINE` is entered by the GM, and each `mara> LINE` at that PC's seat.
    preview    The same lines, typed but not entered.
    app        Each `PROMPT: ANSWER` or `> LINE` is typed in the app.
    pasted     Pasted into the app, and accepted with Enter.

The text under a line is all that Hashmark answers, however it is wrapped. `...` is any text.
"""

import asyncio
import os
import random
import re
import shlex
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import rtoml
from textual import events

from rules.errors import Refusal
from saves.campaign import Campaign
from saves.folder import create
from saves.seat import Seat
from tests.saves.running import ROOT, hashmark
from tests.tui.app.conftest import GM
from tui.app.hashmark import Hashmark
from tui.app.routes import first_page

DOCS = ROOT / "docs"
_PART = re.compile(
    r"^<!-- Played (?:in the demo|under (?P<rules>\S+))\. -->$"
    r"|^```(?P<language>\w*) ?(?P<name>\S*)\n(?P<text>.*?)^```$",
    re.DOTALL | re.MULTILINE,
)
_PROMPT = re.compile(r"^(\$|\w*>) (.*)$", re.MULTILINE)


class Example(NamedTuple):
    typed: str
    shown: str
    got: str

    @property
    def agrees(self) -> bool:
        pieces = (re.escape(piece.strip()) for piece in " ".join(self.shown.split()).split("..."))
        return bool(re.fullmatch(".*".join(pieces), " ".join(self.got.split())))


def page_text(name):
    return (DOCS / name).read_text("utf-8")


def fenced(page, language):
    return [part["text"] for part in _PART.finditer(page) if part["language"] == language]


def _merged(old, new):
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {name: _merged(old.get(name), value) for name, value in new.items()}


class Reader:
    """Someone who follows a page. They work in the current folder, and move it as they go."""

    def __init__(self, scratch, demo, downloads=None, seed=1):
        self._scratch, self._demo, self._downloads = scratch, demo, downloads
        self._dice = random.Random(seed)
        self._opened = None

    @property
    def campaign(self):
        if self._opened is None:
            self._opened = self._open()
        self._opened.refresh()
        return self._opened

    def _open(self):
        campaign = Campaign.open(Path.cwd())
        campaign.roller = lambda sides: self._dice.randint(1, sides)
        return campaign

    def _go(self, folder):
        os.chdir(folder)
        self._opened = None

    def _begin(self, rules):
        folder = Path(tempfile.mkdtemp(dir=self._scratch)) / "night"
        if rules:
            create(folder, rules)
        else:
            shutil.copytree(self._demo, folder)
        if self._downloads:
            shutil.copytree(self._downloads, folder, dirs_exist_ok=True)
        self._go(folder)

    def follow(self, page) -> Iterator[Example]:
        self._begin(None)
        for part in _PART.finditer(page):
            language, text = part["language"], part["text"]
            if language is None:
                self._begin(part["rules"])
            elif language == "toml":
                self._write(text)
            elif part["name"]:
                Path(part["name"]).write_text(text, "utf-8")
            elif language in ("app", "pasted"):
                yield from asyncio.run(self._in_the_app(language, text))
            elif language in ("console", "hashmark", "preview"):
                before, *rest = _PROMPT.split(text)
                assert rest and not before, f"This block does not begin with a prompt: {text}"
                for prompt, line, shown in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
                    yield Example(line, shown.strip(), self._answer(language, prompt, line))

    def _write(self, text):
        named = re.match(r"# (\S+\.toml)\n", text)
        assert named, f"This block does not name its file: {text}"
        path = Path(named[1])
        path.parent.mkdir(exist_ok=True)
        if path.exists():
            text = rtoml.dumps(_merged(rtoml.load(path), rtoml.loads(text)))
        path.write_text(text, "utf-8")

    def _answer(self, language, prompt, line):
        if language == "console":
            return self._shell(*shlex.split(line))
        table = self.campaign if prompt == ">" else Seat(self._open(), prompt[:-1])
        try:
            return (table.preview(line) if language == "preview" else table.do(line)).text
        except Refusal as refusal:
            return str(refusal)

    def _shell(self, program, *arguments):
        if program == "cd":
            self._go(*arguments)
            return ""
        assert program == "hashmark"
        ran = hashmark(".", *arguments)
        assert ran.status == 0, ran
        return ran.err + ran.out

    async def _in_the_app(self, language, text):
        campaign, found = self.campaign, []
        app = Hashmark(lambda: first_page(None, campaign, "table", None), campaign)
        async with app.run_test(size=(80, 24)) as pilot:
            await pilot.pause()
            gm = GM(pilot)
            if language == "pasted":
                app.post_message(events.Paste(text))
                await pilot.pause()
                await gm.press("enter")
            else:
                for prompt, line in re.findall(r"^(>|.*?:) (.*)$", text, re.MULTILINE):
                    found.append(Example(line, f"...{prompt}...", gm.sees()))
                    await gm.type(line)
        return found
