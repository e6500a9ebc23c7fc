"""Random tables, and the fright check's own."""

import pytest

from rules.log.drawn import Drawn, TableRead
from saves import disk
from saves.campaign import Campaign
from tests.rules.playing import loaded, of, refused, run
from tests.rules.shelved import random_table, seen, shelve

WEATHER = {"3-8": "Rain", "9-15": "Clear", "16-18": "Gale"}


@pytest.fixture
def campaign(table):
    campaign = table()
    random_table(campaign, "weather", "3d", WEATHER)
    return campaign


def result(campaign, *lines):
    return of(run(campaign, *lines), Drawn)[-1].text


@pytest.mark.parametrize(
    ("words", "text"),
    [("=8", "Rain"), ("=9", "Clear"), ("+1 =8", "Clear"), ("-9 =3", "Rain"), ("+9 =18", "Gale"),
     ("=6,5,5", "Gale"), ("=!4", "Rain")],
)  # fmt: skip
def test_a_total_picks_its_row_and_one_past_an_end_takes_that_end(campaign, words, text):
    assert result(campaign, f"table weather {words}") == text


def test_a_result_rolls_its_dice_and_its_tables_and_keeps_other_brackets(campaign):
    text = "1d+1 wolves with 2d×10 coins in [table Weather +5]; roll [Per-2] or take [1d cut] in 3D"
    random_table(campaign, "road", "1d", {"1-6": text})
    assert result(campaign, "table road =1 =3 =7 =11") == (
        "4 wolves with 70 coins in Gale; roll [Per-2] or take [1d cut] in 3D"
    )


@pytest.mark.parametrize(
    ("text", "line", "wanted"),
    [
        ('dice = "d%"\n[results]\n"01-95" = "a"\n"96–00" = "b"', "=100", "b"),
        ('dice = "3d6"\n[results]\n"11+" = "b"\n"10 or less" = "a"', "=10", "a"),
        ('dice = "1d-3"\n[results]\n"-2--1" = "a"\n0 = 7\n1-3 = "c"', "=3", "7"),
        ('results = ["a", "b", "c"]', "=3", "c"),
        ('Dice = "2d"\nresults = ["a", "b", "c"]', "=3", "b"),
    ],
)
def test_the_ways_that_ranges_are_written(campaign, text, line, wanted):
    shelve(campaign, "tables/t", text)
    assert result(campaign, f"table t {line}") == wanted


@pytest.mark.parametrize(
    ("results", "why"),
    [
        ({"1-2": "a", "5-6": "b"}, '5-6: leaves a gap after "1-2": nothing has 3 to 4'),
        ({"1-3": "a", "3-6": "b"}, 'line 4: results.3-6: overlaps "1-3"'),
        ({"1+": "a", "6": "b"}, "overlaps"),
        ({"6-1": "a"}, "line 3: results.6-1: runs backward"),
        ({"one": "a"}, "line 3: results.one: is not a range"),
        ({"1-6": ""}, "line 3"),
        ({"1-6": "2000d rats"}, "line 3: results.1-6: A roll takes from 1 to 1000 dice"),
        ({"1-5": "a", "6": "[table wether]"}, 'line 4: results.6: there is no table'),
        ({"1-5": "a", "6": "[table ../campaign]"}, 'no table called "campaign"'),
        ({"1-5": "a", "6": "[table bad]"}, "line 4: results.6: tables name each other in a ring"),
    ],
)  # fmt: skip
def test_a_bad_table_is_refused_with_its_line_and_stops_nothing_else(campaign, results, why):
    random_table(campaign, "bad", "1d", results)
    refusal = refused(campaign, "table bad =1")
    assert refusal.startswith("tables/bad.toml, line") and why in refusal
    assert result(Campaign.open(campaign.folder), "table weather =3") == "Rain"


def test_a_ring_is_refused_whatever_the_dice_show(campaign):
    for name, other in ("ab", "bc", "cb"):
        random_table(campaign, name, "1d", {"1-5": "x", "6": f"[table {other}]"})
    assert "b > c > b" in refused(campaign, "table a =1")


def test_tables_that_multiply_are_stopped(campaign):
    random_table(campaign, "t0", "1d", {"1-6": "x"})
    for n in range(1, 30):
        random_table(campaign, f"t{n}", "1d", {"1-6": f"[table t{n - 1}] " * 5})
    assert "at most 100 more rolls" in refused(campaign, "table t15")
    assert "more than 20 deep" in refused(campaign, "table t29")


def test_an_edit_changes_no_past_not_even_through_a_fix(campaign):
    first, second = campaign.do("table weather =8"), campaign.do("table weather =9")
    assert (len(of(first, TableRead)), len(of(second, TableRead))) == (1, 0)
    random_table(campaign, "weather", "1d", {"1-6": "Snow"})
    assert result(campaign, "table weather") == "Snow"
    (campaign.folder / "tables/weather.toml").unlink()
    campaign = Campaign.open(campaign.folder, cache=False)
    assert "Rain" in seen(campaign)
    assert result(campaign, "end", "start", "fix 1.2 =16") == "Gale"
    assert result(campaign, "fix 1.1 +1") == "Clear"
    assert result(campaign, "reroll 1.2 last =3") == "Rain"
    assert "change nothing" in refused(campaign, "fix 1.2 =3")


def test_a_secret_roll_is_hidden_until_revealed_and_an_undone_one_for_good(campaign):
    random_table(campaign, "road", "1d", {"1-6": "1d wolves"})
    run(campaign, "table road secret =1 =4", "table weather =3", "undo")
    assert "wolves" not in seen(campaign) and "Rain" not in seen(campaign)
    campaign.do("reveal 1")
    assert "4 wolves" in seen(campaign)
    campaign.do("table weather =18")
    campaign.do("fix 5 secret")
    assert "Gale" not in seen(campaign)


def test_a_failed_fright_check_adds_its_margin_on_the_table_called_fright(campaign):
    campaign.do("fright rook =15 =10")
    shelve(campaign, "tables/fright", '[results]\n"4-12" = "Shaken"\n"13+" = "Stunned 1d seconds"')
    assert not of(campaign.do("fix 1 =16"), Drawn)
    loaded(campaign, 5)
    assert result(campaign, "fright rook =15 =10") == "Stunned 5 seconds"
    assert result(campaign, "fix 3 +1") == "Shaken"
    loaded(campaign, 1, 1, 1)
    assert result(campaign, "fright party rook=13 zoe=5") == "Shaken"
    loaded(campaign, 6)
    assert result(campaign, "fright thug =17 =17") == "Stunned 6 seconds"
    assert "6 seconds" not in seen(campaign)


def test_a_bad_fright_table_gives_the_bare_total_and_says_why(campaign):
    shelve(campaign, "tables/fright", "[results")
    text = campaign.do("fright rook =15 =10").text
    assert "total 13" in text and "Not looked up: tables/fright.toml" in text
    assert "toml" not in seen(campaign)


def test_the_preview_shows_the_rows_and_other_lines_read_no_file(campaign, monkeypatch):
    assert "on 3d+2. to 8: Rain; 9-15: Clear; 16+: Gale" in campaign.preview("table wea +2").text
    assert "weather" in [found.text for found in campaign.preview("table ").completions]
    read, listing = [], disk.listing
    monkeypatch.setattr(disk, "listing", lambda path: read.append(path.name) or listing(path))
    opened = Campaign.open(campaign.folder)
    opened.preview("rook stealth"), opened.preview("tab"), opened.do("rook dx")
    assert read and not {"tables", "encounters"} & set(read)


@pytest.mark.parametrize(
    "name", ["../campaign", "/etc/weather", "..\\weather", '"../tables/weather"']
)
def test_a_name_stays_inside_its_folder(campaign, name):
    assert "no folder" in refused(campaign, f"table {name}")
