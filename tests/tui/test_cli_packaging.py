"""Installed into an empty environment, away from the checkout, the program has all its files."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.saves.running import ROOT
from tests.terminal import CTRL_Q, ENTER, Terminal

pytestmark = pytest.mark.skipif(
    os.environ.get("CI") != "true", reason="it downloads packages, so it runs only with CI=true"
)


def run(*line, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        line, cwd=cwd, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(scratch):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", scratch, ROOT, cwd=scratch)
    return next(scratch.glob("*.whl"))


def git_url(scratch):
    """A repository of its own, since the tree may be uncommitted, or an export with no history."""
    repository = shutil.copytree(ROOT, scratch / "repo", ignore=shutil.ignore_patterns(".*"))
    shutil.copy(ROOT / ".gitignore", repository)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "The tree"]):
        run(*git, *words, cwd=repository)
    return f"git+{repository.as_uri()}"


def files_in(root):
    paths = (path for package in ("rules", "saves", "tui") for path in (root / package).rglob("*"))
    return {x.relative_to(root) for x in paths if x.is_file() and x.suffix != ".pyc"}


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_demo_a_seat_and_the_exports_run_from_a_fresh_install(tmp_path, own_home, source):
    programs, lock = tmp_path / "venv" / "bin", ROOT / "requirements.lock"
    run(sys.executable, "-m", "venv", programs.parent, cwd=tmp_path)
    run(programs / "pip", "install", "--constraint", lock, source(tmp_path), cwd=tmp_path)
    assert "The Drowned Bell, session 2 (ended)" in run(programs / "hashmark", "demo", cwd=tmp_path)
    run(programs / "python", "-c", "import tui.app.launch", cwd=tmp_path)

    (settings,) = (own_home / "data").rglob("campaign.toml")
    hashmark = [programs / "hashmark", "-C", settings.parent]
    with Terminal([*hashmark, "seat", "osric"], PYTHONPATH="") as seat:
        seat.wait_for("Osric Penn", "F1")
        seat.send(f"dx =3{ENTER}")
        seat.wait_for("critical success")
        seat.send(CTRL_Q)
        assert seat.wait_for_exit() == 0

    gcs, html, markdown = (
        run(*hashmark, "export", kind, "osric", cwd=tmp_path)
        for kind in ("--gcs", "--html", "--markdown")
    )
    assert json.loads(gcs)["profile"]["name"] == "Osric Penn"
    assert "Osric Penn" in html and "@page" in html
    assert markdown.startswith("# Osric Penn")

    # The demo has used only one ruleset's files.
    (installed,) = programs.parent.glob("lib/*/site-packages")
    assert files_in(installed) == files_in(ROOT)
