"""A file whose character has another name, which is a rename or else a copy made with Save As."""

import json

import pytest

from saves.campaign import Campaign
from saves.gcs_export.export import export_from
from saves.importing import import_file
from tests.saves.gcs.building import gcs


@pytest.fixture
def send(table, tmp_path):
    campaign = table("gurps4e", bo='name = "Bo"')

    def sent(stem, name, data=None, **more):
        data = (data or gcs(**more)) | {"profile": {"name": name}}
        (path := tmp_path / f"{stem}.gcs").write_text(json.dumps(data), "utf-8")
        return import_file(campaign, path)

    sent("Tess Vane", "Tess Vane")
    sent.campaign = campaign
    return sent


def names(campaign):
    state = Campaign.open(campaign.folder, cache=False).state
    return {who: one.name for who, one in state.characters.items() if who != "bo"}


@pytest.mark.parametrize("stem", ["Tess Vane", "tess"])
def test_a_rename_in_the_same_file_is_one_entry_with_its_other_changes(send, stem):
    send.campaign.do("award tess +3")
    assert send(stem, "Mother Crow", scores={"st": 12}).again
    tess = send.campaign.state.profile("tess-vane")
    assert (names(send.campaign), tess.score("ST")) == ({"tess-vane": "Mother Crow"}, 12)
    assert not send(stem, "Mother Crow", scores={"st": 12}).changed
    send.campaign.do("undo")
    assert names(send.campaign) == {"tess-vane": "Tess Vane"}


def test_a_copy_under_its_own_name_is_someone_new_and_the_report_has_the_doubt(send):
    report = send("Mother Crow", "Mother Crow")
    assert names(send.campaign) == {"tess-vane": "Tess Vane", "mother-crow": "Mother Crow"}
    assert "began as Tess Vane's" in report.lines[0]


def test_another_file_of_the_same_name_is_someone_new(send):
    assert not send("Tess Vane", "Mother Crow", id="Aother").again


def test_a_pc_renamed_here_is_found_by_the_name_in_their_file(send):
    send.campaign.do("set tess name Crow")
    assert send("sheet", "Tess Vane", scores={"st": 12}).again
    assert names(send.campaign) == {"tess-vane": "Crow"}


def test_an_export_comes_back_renamed(send):
    campaign = send.campaign
    data = json.loads(export_from(campaign.folder, campaign.state, "bo").text)
    assert send("bo", "Beau", data).who == "bo"
    assert campaign.state.name("bo") == "Beau"
