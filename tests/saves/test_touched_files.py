"""Files that people have edited, merged, renamed or broken."""

import os
import re

import pytest
from msgspec.structs import replace

from rules import Refusal
from saves import Campaign, health, session_file
from tests.saves import running
from tests.saves.running import contents, hashmark, play

FILES = ["campaign.toml", "characters/rook.toml", "sessions/0001.toml"]


@pytest.fixture
def campaign(table):
    campaign = table(settings="session_award = 2\nhashes_per_point = 4")
    play(campaign, "start", "hp rook -3")
    return campaign


def edit(campaign, name, old, new):
    path = campaign.folder / name
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def refusal(campaign):
    ran = hashmark(campaign.folder, "check")
    assert ran.status == 1
    return ran.err.splitlines()[-1]


def keys(change):
    return lambda text: re.sub(r'(?m)^(?:[\w"][^=\n]*(?= =)|\[.*\])', lambda x: change(x[0]), text)


FORMS = {
    "BOM": lambda text: f"\ufeff{text}",
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "comments": lambda text: text.replace("\n", "  # é\n"),
    "upper case": keys(str.upper),
    "lower case": keys(str.lower),
    "doubled spaces": lambda text: text.replace(" ", "  ").replace("\n", " \n\t"),
    "spaces in quotes": lambda text: re.sub(r'"(.*?)"', r'" \1 "', text),
    "quoted numbers": lambda text: re.sub(r"(?m)= (-?\d+)$", r'= "\1"', text),
}


@pytest.mark.parametrize("form", FORMS)
def test_another_way_of_writing_it_loads_as_the_clean_file_does(campaign, form):
    sheet = campaign.folder / "characters" / "rook.toml"
    sheet.write_text(sheet.read_text("utf-8").replace("Stubborn", "Curious"), "utf-8")
    clean = Campaign.open(campaign.folder).files
    for path in (campaign.folder / "campaign.toml", sheet):
        text = path.read_text("utf-8")
        assert FORMS[form](text) != text or form == "lower case"
        path.write_bytes(FORMS[form](text).encode())
    assert Campaign.open(campaign.folder).files == clean


@pytest.mark.parametrize("name", FILES)
def test_conflict_markers_are_named_and_nothing_is_written(campaign, name):
    path = campaign.folder / name
    path.write_bytes(b"# a\n<<<<<<< HEAD\n" + path.read_bytes() + b"=======\n>>>>>>> theirs\n")
    before = contents(campaign.folder)
    with pytest.raises(Refusal, match=f"{name}, line 2: has git conflict markers"):
        campaign.do("note x")
    assert contents(campaign.folder) == before


def test_a_merge_that_kept_both_sides_is_refused_at_the_second(campaign):
    path = running.session_file(campaign)
    text = path.read_text("utf-8")
    path.write_text(text + text[text.rindex("[[event]]") :], "utf-8")
    line = text.count("\n") + 1
    assert refusal(campaign).startswith(f"{FILES[2]}, line {line}: entry 2 comes after entry 2")


@pytest.mark.parametrize("name", [FILES[0], FILES[2]])
def test_a_newer_format_is_refused_ahead_of_what_else_is_strange_in_it(campaign, name):
    edit(campaign, name, "format = 2", "novelty = true\nformat = 3")
    assert refusal(campaign).startswith(f"{name}: is in format 3, from a newer Hashmark")


@pytest.mark.parametrize(
    ("name", "old", "new", "told"),
    [
        (FILES[1], "[skills]", "[skils]", r'line 16: unknown key "skils". Did you mean skills'),
        (FILES[1], "DX = 14", 'DX = "high"', "line 6: attributes.DX: must be a number"),
        (FILES[1], "DX = 14", "DX = ", "not valid TOML.* line 6"),
        (FILES[0], '"house"', '"gurps4e"', "the ruleset cannot change"),
        (FILES[2], '[[event]]\nkind = "pool"', "[[events]]", "must hold only"),
        (FILES[2], "amount = -3", "amount = -3.5", r"line \d+: amount: Expected `int`"),
        (FILES[2], "amount = -3", f"amount = {10**16}", r"line \d+: amount: Expected `int` <="),
        (FILES[2], "session = 1", "session = 2", "belongs in 0002.toml"),
        (FILES[2], '"Rook Adair"', '" "', "needs a name"),
        (FILES[2], "half_stat_spells = false", "", 'lacks the setting "half_stat_spells"'),
        (FILES[2], "\n15 = 5", "\nx = 5", "each key must be a ST"),
        (FILES[2], "session_award = 2", "session_award = nan", "out of range"),
        (FILES[2], 'name = "Stealth"', 'name = "Stealth"\nterms.ease = 99', "terms: Expected"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_place(campaign, name, old, new, told):
    edit(campaign, name, old, new)
    assert re.match(f"{name}.*(?:{told})", refusal(campaign))


def test_a_bad_event_is_placed_at_its_header(campaign):
    lines = running.session_file(campaign).read_text("utf-8").splitlines()
    edit(campaign, FILES[2], "amount = -3", "amuont = -3")
    assert f"line {len(lines) - lines[::-1].index('[[event]]')}: " in refusal(campaign)


def test_a_list_of_events_is_refused_since_nothing_could_follow_it(campaign):
    running.session_file(campaign).write_text("event = []\n")
    assert "must hold only [[event]] tables" in refusal(campaign)


def test_another_encoding_is_named(campaign):
    (campaign.folder / "characters" / "zoe.toml").write_bytes('\nname = "Zoë"'.encode("latin-1"))
    assert refusal(campaign).startswith("characters/zoe.toml, line 2: is not UTF-8")


@pytest.mark.parametrize("typed", [r'"a\u001bb"', '"a\x9bb"', '"a\u202eb"', r'"a\bb"'])
def test_control_characters_in_the_log_are_replaced_as_it_is_read(campaign, typed):
    edit(campaign, FILES[2], 'line = "hp rook -3"', f"line = {typed}")
    assert Campaign.open(campaign.folder).log.entries(1)[-1].line == "a\ufffdb"


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("damage", ["broken", "unreadable"])
def test_an_open_campaign_keeps_its_last_good_state_and_recovers(campaign, name, damage):
    path, state = campaign.folder / name, campaign.state
    good = path.read_bytes()
    path.write_bytes(good + b"\n= oops")
    if damage == "unreadable":
        path.unlink()
        path.mkdir()
    for _ in range(3):
        with pytest.raises(Refusal, match=name):
            campaign.poll()
        assert campaign.state is state
        assert campaign.history.latest.last_number == 2
        assert "Stealth 12" in campaign.preview("rook stealth").text
    path.rmdir() if damage == "unreadable" else path.unlink()
    path.write_bytes(good)
    Campaign.open(campaign.folder).do("hp rook -1")
    assert campaign.poll()
    assert campaign.state.characters["rook"].lost == {"HP": 4}
    assert not campaign.poll()


def test_one_poll_finds_an_entry_a_new_session_or_an_edited_sheet(campaign):
    other = Campaign.open(campaign.folder)
    for line in ("award rook +1", "undo", "end", "start"):
        assert not campaign.poll()
        state = other.do(line).state
        assert campaign.poll()
        assert campaign.state == state
    edit(campaign, FILES[1], "ST = 12", "ST = 9")
    assert campaign.poll()
    assert campaign.state.profile("rook").score("ST") == 9
    assert campaign.at(2).profile("rook").score("ST") == 12


def test_an_edit_to_an_old_session_is_found_within_ten_polls(campaign):
    play(campaign, "end", "start")
    edit(campaign, FILES[2], "amount = -3", "amount = -10")
    assert sum(campaign.poll() for _ in range(10)) == 1
    assert campaign.state.characters["rook"].lost == {"HP": 10}


def test_a_renamed_sheet_keeps_its_history(campaign):
    (campaign.folder / FILES[1]).rename(campaign.folder / "characters" / "Adair.TOML")
    campaign.do("hp rook -1")
    assert campaign.state.characters["rook"].lost == {"HP": 4}
    assert len(campaign.state.pcs) == 2
    assert "Adair.toml was renamed from rook.toml" in health.sheet_warnings(campaign)[0]


def test_editors_own_files_are_passed_over(campaign):
    for folder in ("characters", "sessions"):
        for name in (".rook.toml.swp", "rook.toml~", "#rook.toml#", "._0001.toml", "4913"):
            (campaign.folder / folder / name).write_bytes(b"\xff")
        (campaign.folder / folder / ".#rook.toml").symlink_to("gm@server.1234")
    assert Campaign.open(campaign.folder).state == campaign.state


@pytest.mark.parametrize("name", FILES)
def test_a_pipe_in_a_files_place_is_refused_without_waiting(campaign, name):
    (campaign.folder / name).unlink()
    os.mkfifo(campaign.folder / name)
    assert refusal(campaign) == f"{name}: is not an ordinary file."


@pytest.mark.parametrize(("name", "most"), list(zip(FILES, (1, 1, 64), strict=True)))
def test_the_limit_on_size(campaign, name, most):
    os.truncate(campaign.folder / name, most * 2**20 + 1)
    assert refusal(campaign) == f"{name}: is larger than the limit of {most} MB."


def test_a_full_session_file_refuses_the_entry(campaign, monkeypatch):
    monkeypatch.setattr(session_file, "MOST_BYTES", running.session_file(campaign).stat().st_size)
    with pytest.raises(Refusal, match="is full"):
        campaign.do("note " + "x" * 1000)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    "text",
    ["a = " + "[" * 10**5, "a = " + "{a=" * 10**5, "a." * 10**5 + "a = 1", f"[{'a.' * 10**5}a]"],
    ids=["lists", "tables", "keys", "header"],
)
def test_the_limit_on_nesting(campaign, name, text):
    (campaign.folder / name).write_text(text)
    assert re.match(f"{name}: is not valid TOML: .*recurs", refusal(campaign))


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (f'name = "{"x" * 201}"', "1 to 200"),
        ('name = "A"\n[attributes]\nST = 100001', "to 100000"),
        ('name = "A"\n[traits]\n' + "".join(f"t{n} = 1\n" for n in range(1001)), "1000 keys"),
    ],
    ids=["name", "number", "rows"],
)
def test_the_limits_on_a_sheet(campaign, text, told):
    (campaign.folder / FILES[1]).write_text(text)
    assert told in refusal(campaign)


@pytest.mark.parametrize(
    ("most", "over", "told"),
    [
        ("note " + "x" * 1995, "note " + "x" * 1996, "2000 characters"),
        ("dice 1000d", "dice 1001d", "1000 dice"),
        ("dice 1d1000", "dice 1d1001", "1000 sides"),
        ("spawn 50 thug", "spawn 51 thug", "50"),
        ("hp rook -100000", "hp rook -100001", "100,?000"),
    ],
    ids=["line", "dice", "sides", "spawn", "number"],
)
def test_the_limits_on_a_command(campaign, most, over, told):
    with pytest.raises(Refusal, match=told):
        campaign.do(over)
    assert campaign.do(most).entry.number == 3


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        ("name\xa0=", "no-break space"),
        ("notes = “Hi”\nname =", "curly"),
        ("dr = −1\nname =", "dash"),
    ],
)
def test_a_character_that_only_looks_right_is_named(campaign, pasted, cause):
    edit(campaign, "characters/rook.toml", "name =", pasted)
    assert re.search(rf"rook.toml.* line \d.*{cause}", refusal(campaign))


def test_an_emptied_campaign_file_does_not_bring_back_the_usual_settings(campaign):
    (campaign.folder / "campaign.toml").write_bytes(b"")
    with pytest.raises(Refusal, match=r"campaign\.toml: is empty"):
        campaign.do("end")
    assert campaign.state.book.settings.session_award == 2


def test_a_new_sheets_file_is_named_in_whole_letters(campaign):
    sheet = replace(campaign.files.sheets["rook"], name="김 민준")
    assert campaign.add_sheet(sheet) == "\uae40-\ubbfc\uc900"


def test_check_says_that_the_first_session_is_missing(campaign):
    play(campaign, "end", "start", "hp rook -1")
    running.session_file(campaign).unlink()
    assert "sessions/0001.toml is missing" in hashmark(campaign.folder, "check").err


def test_a_sheet_moved_to_the_other_path_is_warned_of(campaign):
    sheet = campaign.folder / "characters" / "pat.toml"
    sheet.write_text('name = "Pat"\npath = "mundane"\n', "utf-8")
    play(campaign, "pat per")
    assert "chosen once" not in hashmark(campaign.folder, "check").err
    edit(campaign, "characters/pat.toml", "mundane", "supernatural")
    assert "Pat: was on the mundane path" in hashmark(campaign.folder, "check").err
