"""The manual's examples, run. `...` in an expected line stands for any text."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from saves.campaign import Campaign
from saves.demo import demo_folder
from tests import manual
from tui.cli import hashmark

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language, prompt):
    text = "".join(re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
    found = (part.partition("\n") for part in f"\n{text}".split(f"\n{prompt} ")[1:])
    return [(typed, shown.strip()) for typed, _, shown in found]


def agrees(shown, output):
    return re.fullmatch(".*".join(map(re.escape, shown.split("..."))), output.strip(), re.DOTALL)


def test_the_first_night_goes_as_written():
    campaign = Campaign.open(demo_folder())
    played = examples(ROOT / "docs" / "first-night.md", "hashmark", ">")
    assert len(played) > 10
    for line, shown in played:
        text = campaign.do(line).text
        assert agrees(shown, text), f"{line} gave: {text}"


@pytest.mark.parametrize(
    "page", [p for p in PAGES if examples(p, "console", "$")], ids=lambda p: p.name
)
def test_shell_examples_print_what_is_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HASHMARK_CAMPAIGN", str(demo_folder()))
    for line, shown in examples(page, "console", "$"):
        result = CliRunner().invoke(hashmark, shlex.split(line)[1:])
        assert (result.exit_code, bool(agrees(shown, result.stdout))) == (0, True), result.output


@pytest.mark.parametrize("name", manual.PAGES)
def test_generated_pages_are_current(name):
    assert (ROOT / "docs" / name).read_text("utf-8") == manual.PAGES[name](), "Run `make docs`."


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    linked = {
        (page.parent / link.partition("#")[0]).resolve()
        for page in PAGES
        for link in re.findall(r"\]\((?!https?:|#)([^)]+)\)", page.read_text("utf-8"))
    }
    assert [path for path in linked if not path.exists()] == []
    assert [
        p.name for p in PAGES[1:] if f"(docs/{p.name})" not in PAGES[0].read_text("utf-8")
    ] == []
