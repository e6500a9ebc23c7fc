"""Importing a list, refusing a bad one, and reading none until a line needs it."""

import pytest

from saves import disk
from saves.campaign import Campaign
from saves.library.files import MOST_BYTES, MOST_ROWS
from tests.saves.library.lists import LISTS, stocked, text_of, written
from tests.saves.running import hashmark

GOOD = text_of(LISTS["knacks.adq"])


def line_with(text, words):
    return text[: text.index(words)].count("\n") + 1


def damaged(old, new):
    return GOOD.replace(old, new, 1), line_with(GOOD, old)


BAD = {
    "is empty": ("", None),
    "cut short": (GOOD[: GOOD.index('"Luck"')], line_with(GOOD, '"Luck"')),
    "XML": ("<advantage_list/>", 1),
    "not a GCS library": ('{"version": 5}', 1),
    "version 9": damaged('"version": 5', '"version": 9'),
    '"name" should be text': damaged('"Luck"', "[1]"),
    '"amount" should be a number': damaged('"amount": 1', '"amount": "lots"'),
    '"damage" should be an object': damaged('"damage": {', '"damage": 3, "x": {'),
    "belongs in a .spl": (text_of([{"type": "spell", "name": "Wisp"}]), 4),
    "nothing to import": (text_of([]), None),
    "nested too deeply": ("[" * 100_000, None),
    "limit of 10 MB": (" " * (MOST_BYTES + 1), None),
    "limit of 10,000 rows": (text_of([{"name": "x"}] * (MOST_ROWS + 1)), None),
}


@pytest.mark.parametrize("problem", BAD)
def test_a_bad_list_is_refused_with_its_line_and_replaces_nothing(table, tmp_path, problem):
    folder, (text, line) = table().folder, BAD[problem]
    assert hashmark(folder, "import", written(tmp_path, "knacks.adq")).status == 0
    status, _, err = hashmark(folder, "import", written(tmp_path, "knacks.adq", text))
    assert status == 1 and problem in err
    assert f"knacks.adq{f', line {line}' if line else ''}: " in err
    assert (folder / "library" / "knacks.adq").read_text("utf-8") == GOOD


def test_a_folder_of_lists_is_imported_and_checked(table, tmp_path):
    folder = table().folder
    for name in LISTS:
        written(tmp_path, name)
    status, out, _ = hashmark(folder, "import", tmp_path)
    # Six traits, and the two kinds of Standing.
    assert status == 0 and "Imported 8 traits, from knacks.adq, as library/knacks.adq." in out
    assert "4 libraries" in hashmark(folder, "check").out


def test_a_bad_list_in_the_folder_stops_only_check(table, tmp_path):
    campaign = stocked(table(), tmp_path)
    written(campaign.folder / "library", "broken.spl", '{"rows": [\n')
    campaign = Campaign.open(campaign.folder)
    campaign.do("grant thug spell wisp")
    campaign.do("award zoe +1")
    assert "library/broken.spl, line 2" in campaign.preview("spend zoe spell fog").text
    status, _, err = hashmark(campaign.folder, "check")
    assert status == 1 and "library/broken.spl, line 2" in err


def test_a_replaced_list_counts_from_then_on(table, tmp_path):
    campaign = stocked(table(), tmp_path)
    campaign.do("grant thug spell wisp")
    dearer = text_of([LISTS["marsh.spl"][0] | {"casting_cost": "5"}])
    out = hashmark(campaign.folder, "import", written(tmp_path, "marsh.spl", dearer)).out
    assert "replaces" in out
    campaign.do("grant zoe spell wisp")
    costs = [campaign.state.profile(who).sheet.spells["Wisp"].cost for who in ("thug", "zoe")]
    assert costs == [2, 5]


def test_no_list_is_opened_until_a_row_is_needed(table, tmp_path, monkeypatch):
    folder, opened, read = stocked(table(), tmp_path).folder, [], disk.read_stamped

    def noting(path, most):
        opened.extend([path.name] if path.parent.name == "library" else [])
        return read(path, most)

    monkeypatch.setattr(disk, "read_stamped", noting)
    campaign = Campaign.open(folder)
    campaign.do("rook stealth")
    assert [one.text for one in campaign.preview("spend zoe spell gr").completions] == [
        "Great Wisp"
    ]
    assert opened == []
    campaign.preview("spend zoe spell wisp")
    assert opened == ["marsh.spl"]
