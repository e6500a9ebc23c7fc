"""An edit of a sheet or of the settings applies from then on, and never to the past."""

from rules.log.files import SheetRead
from rules.views.entries import entry_rows
from rules.views.narration import sentences
from saves.campaign import Campaign
from tests.rules.playing import edit, left, rolls, run, sheet, shown, target
from tui.reports.data import state_json


def first_night(campaign):
    fresh = Campaign.open(campaign.folder, cache=False)
    night = fresh.history.session_log(1)
    told = [sentences(entry_rows(night, place)) for place in range(len(night.entries))]
    return told, state_json(fresh.at(1))


def test_the_past_stays_as_it_was(table):
    campaign = table()
    run(
        campaign, "rook stealth =13", "rook stealth =13", "grab thug rook =9 =13 =4", "end", "start"
    )
    before = first_night(campaign)
    edit(campaign, "characters/rook.toml", "DX = 14", "DX = 18")
    edit(campaign, "characters/thug.toml", "LST = 16", "LST = 9")
    edit(campaign, "campaign.toml", "# session_award = 1", "session_award = 5")
    edit(campaign, "campaign.toml", "# hashes_per_point = 3", "hashes_per_point = 2")
    (campaign.folder / "characters" / "ada.toml").write_text(sheet("Ada"))
    assert first_night(campaign) == before
    run(campaign, "end")
    assert first_night(campaign) == before
    assert [shown(campaign, who)["cp"]["free"] for who in ("rook", "ada")] == [6, 5]


def test_an_edit_shows_at_once_is_logged_without_a_number_and_outlasts_an_undo(table):
    campaign = table()
    run(campaign, "award rook 2", "spend rook stealth")
    edit(campaign, "characters/rook.toml", "Stealth = 2", "Stealth = 6")
    assert shown(campaign, "rook")["skills"]["Stealth"] == {"points": 8, "level": 14}
    assert campaign.do("rook stealth").entry.number == 3
    logged = campaign.history.latest.entries[-2]
    assert (logged.number, type(logged.events[0])) == (0, SheetRead)
    assert target(campaign, "undo", "undo", "rook stealth") == 13


def test_a_fix_uses_the_sheet_of_the_time(table):
    campaign = table()
    run(campaign, "rook dx =15")
    edit(campaign, "characters/rook.toml", "DX = 14", "DX = 18")
    assert rolls(campaign, "fix 1 -1")[0].target == 13


def test_a_spawned_copy_ignores_its_template(table):
    campaign = table()
    run(campaign, "spawn thug")
    edit(campaign, "characters/thug.toml", "ST = 13", "ST = 15")
    assert (left(campaign, "alley-thug1"), left(campaign, "thug")) == (13, 15)
