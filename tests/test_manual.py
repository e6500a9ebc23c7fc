"""The manual's examples give what they show, and its links lead somewhere."""

import re
import shutil

import pytest

from saves.demo import build
from tests import manual
from tests.examples import DOCS, ROOT, Example, Reader
from tests.saves.gcs.building import FIXTURES
from tests.saves.library.lists import LISTS, written

PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
PLAYED = [
    page
    for page in PAGES
    if re.search(r"^```(hashmark|console|toml)$", page.read_text("utf-8"), re.MULTILINE)
]
# Its shape is all that `invite` checks.
KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA player"


def downloads_in(folder):
    """The files that the pages suppose their reader to have been sent."""
    for name in LISTS:
        written(folder, name)
    shutil.copyfile(FIXTURES / "version-5.gcs", folder / "player.gcs")
    (folder / "player.pub").write_text(KEY, "utf-8")


@pytest.fixture(scope="module")
def belongings(tmp_path_factory):
    demo, downloads = tmp_path_factory.mktemp("demo"), tmp_path_factory.mktemp("downloads")
    with pytest.MonkeyPatch.context() as patch:
        for kind in ("CACHE", "STATE"):
            patch.setenv(f"XDG_{kind}_HOME", str(tmp_path_factory.mktemp(kind)))
        build("house", demo)
    downloads_in(downloads)
    return demo, downloads


@pytest.mark.parametrize("page", PLAYED, ids=lambda page: page.name)
def test_the_examples_give_what_is_shown(page, belongings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    played = 0
    for example in Reader(tmp_path, *belongings).follow(page.read_text("utf-8")):
        assert example.shown != "...", f"{example.typed} shows nothing to compare"
        assert example.agrees, f"{example.typed} gave: {example.got}"
        played += 1
    assert played


@pytest.mark.parametrize(
    ("shown", "agrees"),
    [("HP 7/11.\nIvo falls.", True), ("... Ivo falls.", True), ("HP 7/11.", False), ("", False)],
)
def test_an_example_may_be_wrapped_but_is_cut_only_where_it_says(shown, agrees):
    assert Example("", shown, "HP 7/11. Ivo falls.").agrees == agrees


@pytest.mark.parametrize("name", manual.PAGES)
def test_generated_pages_are_current(name):
    assert (DOCS / name).read_text("utf-8") == manual.PAGES[name](), "Run `make docs`."


def prose(page):
    return re.sub(r"^```.*?^```$", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def headings(page):
    return re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)


def leads_somewhere(page, link):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    if not (anchor and target.exists()):
        return target.exists()
    # As GitHub makes them.
    return anchor in (re.sub(r"[^\w -]", "", x.lower()).replace(" ", "-") for x in headings(target))


def test_links_and_their_anchors_lead_somewhere():
    links = [
        (page, x) for page in PAGES for x in re.findall(r"\]\((?!https?:)(.+?)\)", prose(page))
    ]
    assert len(links) > len(PAGES)
    assert [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in prose(PAGES[0])] == []


def test_each_page_and_heading_that_the_source_names_is_there():
    named = [
        found
        for package in ("rules", "saves", "tui")
        for pattern in ("*.py", "*.toml")
        for path in (ROOT / package).rglob(pattern)
        for found in re.findall(r'(?:"([^"]+)" in )?docs/([\w-]+\.md)', path.read_text("utf-8"))
    ]
    assert ("Two machines", "log.md") in named
    for heading, name in named:
        assert (DOCS / name).exists(), name
        assert not heading or heading in headings(DOCS / name), heading
