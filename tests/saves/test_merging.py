"""One campaign on two machines gives the right totals, or a message that says what to do."""

import os
import random
import re
import shutil
import subprocess

import pytest

from saves import Campaign
from tests.saves.running import contents, hashmark, play
from tests.saves.test_formats import copied, free, without

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")
FIRST = "sessions/0001.toml"


def git(folder, *words):
    settings = ["-c", "user.name=gm", "-c", "user.email=gm@example.invalid"]
    alone = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_SYSTEM": os.devnull}
    line = ["git", *settings, *map(str, words)]
    return subprocess.run(line, cwd=folder, env=alone, capture_output=True, check=False).stdout


def commit(folder, *lines):
    play(Campaign.open(folder), *lines)
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "Play")


def pulled(folder, tmp_path, ours, theirs, *settings):
    """Two clones play these lines, and the first pulls from the second, which is returned."""
    git(folder, "init")
    commit(folder)
    git(folder, "clone", ".", other := tmp_path / "other")
    commit(folder, *ours)
    commit(other, *theirs)
    git(folder, *settings, "pull", "--no-rebase", "--no-edit", other)
    return other


@pytest.fixture
def folder(table):
    campaign = table(settings="session_award = 2")
    play(campaign, "start", "award rook +1")
    return campaign.folder


def points(folder):
    return Campaign.open(folder).state.characters["rook"].account.free


def merged(folder):
    ran = hashmark(folder, "restore", "--merge")
    assert ran.status == 0, ran.err
    assert hashmark(folder, "check").status == 0
    return ran


OURS = ["award rook +50", "undo", "award rook +4"]
THEIRS = ["award rook +6", "award rook +700", "undo"]


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_conflict_markers_are_merged_and_each_undo_keeps_its_entry(folder, tmp_path, style):
    other = pulled(folder, tmp_path, OURS, THEIRS, "-c", f"merge.conflictStyle={style}")
    assert "run `hashmark restore --merge`" in hashmark(folder, "show").err
    assert "Added 1.3 as 1.6\nAdded 1.4 as 1.7\nAdded 1.5 as 1.8\n" in merged(folder).out
    commit(folder)
    git(other, "pull", "--no-rebase", folder)
    for each in (folder, other):
        assert (points(each), hashmark(each, "show").err) == (11, "")
    assert hashmark(folder, "restore", "--merge").out == "There is nothing to merge.\n"


@pytest.mark.parametrize("side", ["--ours", "--theirs"])
def test_taking_one_side_and_restoring_gives_the_same(folder, tmp_path, side):
    other = pulled(folder, tmp_path, OURS, THEIRS)
    git(folder, "checkout", side, FIRST)
    if side == "--ours":
        shutil.copy(folder / FIRST, other / FIRST)
        folder = other
    assert "3 entries (1.3, 1.4 and 1.5) erased" in hashmark(folder, "show").err
    hashmark(folder, "restore")
    assert points(folder) == 11


@pytest.mark.parametrize("seed", range(6))
def test_a_union_merge_is_never_misread_and_the_manuals_way_out_works(folder, tmp_path, seed):
    dice = random.Random(seed)
    lines = ["award rook +2", "award party +2", "rook stealth =9", "hp rook -1", "note rain"]
    ours, theirs = (dice.choices(lines, k=dice.randint(1, 3)) for _ in range(2))
    (folder / ".gitattributes").write_text("*.toml merge=union\n")
    pulled(folder, tmp_path, ours, theirs)
    ran = hashmark(folder, "show")
    assert ran.status == 1
    assert '"Two machines"' in ran.err
    (folder / FIRST).write_bytes(git(folder, "show", f"HEAD^1:./{FIRST}"))
    (folder / "sessions/0001-theirs.toml").write_bytes(git(folder, "show", f"HEAD^2:./{FIRST}"))
    merged(folder)
    assert points(folder) == 1 + 2 * sum(line.startswith("award") for line in ours + theirs)


def test_a_session_that_both_ended_and_one_that_both_started_count_once(folder, tmp_path):
    ours, theirs = (["end", "start", f"award rook +{n}"] for n in (10, 100))
    pulled(folder, tmp_path, ours, theirs)
    told = merged(folder).out
    assert "both sides ended session 1" in told
    assert "both sides started session 2" in told
    assert points(folder) == 1 + 2 + 10 + 100


def test_both_machines_may_merge_before_they_sync_again(folder, tmp_path):
    other = shutil.copytree(folder, tmp_path / "other")
    play(Campaign.open(folder), *OURS, "end")
    play(Campaign.open(other), *THEIRS, "end")
    for _ in range(3):
        ours, theirs = ((each / FIRST).read_bytes() for each in (folder, other))
        for each, copy in ((folder, theirs), (other, ours)):
            (each / "sessions/0001 2.toml").write_bytes(copy)
            merged(each)
            assert points(each) == 11 + 2


def test_a_stray_file_that_is_no_copy_is_left_alone(folder):
    (folder / "sessions/2026-plans.toml").write_text("not even TOML")
    assert merged(folder).out == "There is nothing to merge.\n"


def test_both_may_have_begun_the_log_without_a_start(table, tmp_path):
    folder = table().folder
    pulled(folder, tmp_path, ["award rook +1"], ["award rook +10"])
    merged(folder)
    assert points(folder) == 11


def test_a_later_sessions_correction_follows_a_renumbered_entry(folder, tmp_path):
    pulled(folder, tmp_path, ["award rook +50"], ["award rook +6", "end", "start", "undo 1.3"])
    merged(folder)
    assert points(folder) == 1 + 50 + 2
    play(Campaign.open(folder), "end", "start")
    assert points(folder) == 55
    assert Campaign.open(folder, cache=False).state.characters["rook"].account.free == 55


def test_one_purchase_made_on_both_is_warned_of_until_it_is_undone(folder, tmp_path):
    play(Campaign.open(folder), "award rook +20")
    pulled(folder, tmp_path, ["spend rook stealth"], ["spend rook stealth"])
    assert "1.4 and 1.5 both do `spend rook stealth`" in merged(folder).err
    assert "Rook Adair bought Stealth 13 twice, in 1.4 and 1.5" in hashmark(folder, "show").err
    play(Campaign.open(folder), "end", "start")
    assert "twice" in hashmark(folder, "check").err
    play(Campaign.open(folder), "undo 1.5", "spend rook stealth")
    assert "twice" not in hashmark(folder, "check").err


def test_buying_one_skill_again_on_one_machine_is_no_cause_for_warning(folder):
    lines = ["spend rook stealth", "spend rook stealth 1", "spend rook stealth", "undo"]
    play(Campaign.open(folder), "award rook +20", *lines, "spend rook stealth")
    assert "twice" not in hashmark(folder, "check").err


@pytest.mark.parametrize(
    "name",
    [
        "0001 (laptop's conflicted copy 2026-01-09).toml",
        "0001.sync-conflict-20260109-193600-ABCDEFG.toml",
        "0001 2.toml",
        "0001-LAPTOP.toml",
    ],
)
def test_a_sync_tools_copy_of_a_session_is_named_and_merged(folder, tmp_path, name):
    other = shutil.copytree(folder, tmp_path / "other")
    play(Campaign.open(folder), *OURS)
    play(Campaign.open(other), *THEIRS)
    shutil.copy(other / FIRST, folder / "sessions" / name)
    ran = hashmark(folder, "check")
    assert (ran.status, points(folder)) == (1, 5)
    assert f"sessions/{name} looks like another copy of session 1" in ran.err
    merged(folder)
    assert points(folder) == 11
    assert (folder / "sessions" / f"{name}.merged").read_bytes() == (other / FIRST).read_bytes()


def test_markers_that_were_half_removed_change_nothing(folder, tmp_path):
    pulled(folder, tmp_path, OURS, THEIRS)
    path = folder / FIRST
    path.write_text(path.read_text("utf-8").replace("=======\n", "", 1), "utf-8")
    before = contents(folder / "sessions")
    assert "git checkout -m" in hashmark(folder, "restore", "--merge").err
    assert contents(folder / "sessions") == before


def test_both_may_have_continued_a_format_1_session(tmp_path):
    folder = copied(tmp_path)
    had, old = free(folder), (folder / "sessions/0002.toml").read_bytes()
    pulled(folder, tmp_path, ["award ada 10", "undo 2.5"], ["award ada 100", "award ada 9", "undo"])
    merged(folder)
    assert (free(folder), (folder / "sessions/0002.toml").read_bytes()) == (had + 103, old)


def format_1(number, minute, line, body):
    stamp = f'entry = {number}\nat = "2026-02-01T10:{minute:02}:00Z"\nby = "gm"\nline = "{line}"'
    return f"\n[[event]]\n{body}\n{stamp}\n"


def award(number, minute, points):
    body = f'kind = "awarded"\nwho = "ada"\npoints = {points}'
    return format_1(number, minute, f"award ada {points}", body)


def add(path, *texts):
    path.write_text(path.read_text("utf-8") + "".join(texts), "utf-8")


def test_the_older_release_may_have_added_to_the_first_part(tmp_path):
    folder = copied(tmp_path)
    had = free(folder)
    number = play(Campaign.open(folder), "award ada 10", "award ada 9", "undo")[0].entry.number
    add(folder / "sessions/0002.toml", award(number, 1, 100), award(number + 1, 2, 1000))
    assert "of their own. Run `hashmark restore --merge`" in hashmark(folder, "show").err
    merged(folder)
    assert free(folder) == had + 1110


def test_a_format_1_undo_follows_its_line_and_a_fix_that_cannot_is_left_out(tmp_path):
    folder = copied(tmp_path)
    had, number = free(folder), Campaign.open(folder).history.latest.last_number + 1
    ours, later = folder / "sessions/0002.toml", folder / "sessions/0003.toml"
    add(shutil.copy(ours, folder / "sessions/0002 2.toml"), award(number, 2, 6))
    add(ours, award(number, 1, 50))
    aim = f"target = {number}\npast_session = 2"
    later.write_text(format_1(1, 3, "start", 'kind = "started"\nsession = 3'))
    add(
        later, format_1(2, 4, "undo", f'kind = "undone"\nsummary = "2.{number} award ada 6"\n{aim}')
    )
    merged(folder)
    assert free(folder) == had + 50
    stand_in = '[[event]]\nkind = "awarded"\nwho = "ada"\npoints = 8\nentry = 3\n'
    add(later, format_1(3, 5, "fix", f'kind = "fixed"\n{aim}'), stand_in)
    ran = hashmark(folder, "check")
    assert (ran.status, free(folder)) == (1, had + 50)
    assert f"entry 3.3 corrects what was 2.{number}" in ran.err


def test_a_correction_follows_an_entry_that_was_renumbered_by_hand(folder):
    play(Campaign.open(folder), "award rook +50", "award rook +6", "undo 3")
    path = folder / FIRST
    without(path, 1, 2)
    text = re.sub(r"entry = ([345])", lambda x: f"entry = {int(x[1]) - 1}", path.read_text("utf-8"))
    path.write_text(text, "utf-8")
    assert points(folder) == 6


def test_a_correction_whose_entry_has_gone_is_left_out_and_named_until_undone(folder):
    play(Campaign.open(folder), "award rook +50", "award rook +6", "undo 3")
    path = folder / FIRST
    without(path, 1, 3)
    path.write_text(path.read_text("utf-8").replace("entry = 4", "entry = 3"), "utf-8")
    hashmark(folder, "restore", "--forget")
    ran = hashmark(folder, "check")
    assert (ran.status, points(folder)) == (1, 7)
    assert "entry 1.5 corrects what was 1.3, which has gone or been renumbered" in ran.err
    campaign = Campaign.open(folder)
    campaign.do("undo 1.5")
    assert (campaign.doubts, points(folder), hashmark(folder, "check").status) == ([], 7, 0)
