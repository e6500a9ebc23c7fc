"""What a script written for the first release asks of the subcommands."""

import json

import pytest

from tests.saves.running import hashmark


@pytest.mark.parametrize("copies", [1, 2])
def test_an_id_names_the_sheet_whoever_was_spawned_from_it(table, copies):
    campaign = table()
    campaign.do(f"spawn {copies} thug")
    compared = hashmark(campaign.folder, "compare", "thug", "--json")
    assert json.loads(compared.out)["who"] == "Alley Thug"
    shown = hashmark(campaign.folder, "show", "thug", "--json")
    assert [one["id"] for one in json.loads(shown.out)["characters"]] == ["thug"]
