import gc
import random
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from saves.campaign import Campaign
from saves.folder import create

PARTY = Path(__file__).parent / "party"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Looking for garbage among thousands of collected tests would slow every one of them."""
    gc.freeze()
    gc.set_threshold(50_000)


def _new_folder(factory, name):
    """`mktemp` lists all the earlier folders each time, to number the new one."""
    return Path(tempfile.mkdtemp(prefix=name, dir=factory.getbasetemp()))


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """No test sees the user's cache, drafts or demo."""
    home = _new_folder(tmp_path_factory, "home")
    for kind in ("CACHE", "STATE", "DATA"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
    for name in ("HASHMARK_CAMPAIGN", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture
def table(tmp_path_factory):
    """Make a campaign and open it, with seeded dice.

    `table()` has the sheets in tests/party. `table(ann='name = "Ann"')` has only those given.
    `settings` is added to campaign.toml, where it lands under [settings].
    """

    def make(rules="house", settings="", **sheets):
        folder = _new_folder(tmp_path_factory, "campaign")
        create(folder, rules)
        with (folder / "campaign.toml").open("a", encoding="utf-8") as file:
            file.write(f"\n{settings}\n")
        if not sheets:
            shutil.copytree(PARTY, folder / "characters", dirs_exist_ok=True)
        for who, text in sheets.items():
            (folder / "characters" / f"{who}.toml").write_text(text, encoding="utf-8")
        campaign, dice = Campaign.open(folder), random.Random(1)
        campaign.roller = lambda sides: dice.randint(1, sides)
        return campaign

    return make
