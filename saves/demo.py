"""The sample campaigns, and the user's own copy of each."""

import random
import shutil
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import platformdirs

from rules.book.ruleset import ruleset_name
from rules.errors import Refusal
from saves.campaign import Campaign
from saves.disk import blaming
from saves.private import Private
from saves.sheets import CAMPAIGN_FILE

SAMPLES = Path(__file__).parent / "samples"
_BETWEEN_ENTRIES = timedelta(minutes=4)


def script_lines(text: str) -> list[str]:
    lines = (line.strip() for line in text.splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def build(rules: str, folder: Path) -> None:
    """Copy a sample's files, then play its past sessions as real commands, a week apart."""
    sample = SAMPLES / rules
    for path in sample.rglob("*.toml"):
        copy = folder / path.relative_to(sample)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    lines = script_lines((sample / "past.txt").read_text("utf-8"))
    weeks = sum(line.startswith("start") for line in lines)
    campaign, now = Campaign.open(folder, cache=False), datetime.now(UTC)
    when = now
    campaign.clock = lambda: when
    # No command can give the dice that break ties in turn order.
    dice = random.Random(1)
    campaign.roller = lambda sides: dice.randint(1, sides)
    for line in lines:
        when += _BETWEEN_ENTRIES
        if line.startswith("start"):
            when, weeks = now - timedelta(weeks=weeks), weeks - 1
        campaign.do(line)
    shutil.rmtree(campaign.private.folder, ignore_errors=True)


def demo_folder(rules: str = "house", reset: bool = False) -> Path:
    rules = ruleset_name(rules)
    try:
        folder = platformdirs.user_data_path("hashmark") / f"demo-{rules}"
    except RuntimeError:
        raise Refusal("You have no home folder to keep the demo in. Set HOME.") from None
    if reset or not (folder / CAMPAIGN_FILE).exists():
        with blaming(folder, "made"):
            folder.parent.mkdir(parents=True, exist_ok=True)
            # Built aside and moved into place, so an interruption never leaves half a demo.
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                build(rules, Path(scratch) / "new")
                if folder.exists():
                    folder.rename(Path(scratch) / "old")
                Private.state(folder).remove("*")
                (Path(scratch) / "new").rename(folder)
    return folder
