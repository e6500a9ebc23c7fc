"""A commit lands whole or not at all, whatever fails and whoever else saves the file."""

import errno
import os
import resource
import signal
import stat
import tomllib
from functools import partial

import pytest

from rules import Refusal
from rules.health.events import PoolChanged
from rules.sheet.sheet import Sheet, SkillLine
from saves import Campaign, create
from tests.saves.forking import Child
from tests.saves.running import contents, logged, play, session_file

CALLS = ("open", "stat", "fstat", "fchown", "fchmod", "write", "fsync", "link", "replace", "unlink")


def interrupt(patch, step, fault):
    """Call `fault` ahead of one system call of the commit. Gives the calls, as they are made."""
    made, inside = [], []

    def counted(name, call, *arguments, **options):
        if inside:
            made.append(name)
            if len(made) == step:
                fault()
        return call(*arguments, **options)

    from saves.disk import write_file

    def writing(*arguments):
        inside.append(True)
        try:
            return write_file(*arguments)
        finally:
            inside.clear()

    patch.setattr("saves.log.write_file", writing)
    for name in CALLS:
        patch.setattr(os, name, partial(counted, name, getattr(os, name)))
    return made


def steps(table, earlier):
    campaign = table()
    play(campaign, *earlier)
    with pytest.MonkeyPatch.context() as patch:
        made = interrupt(patch, 0, None)
        campaign.do("award party +1")
    landing = made.index("replace" if earlier else "link") + 1
    return made, landing


def full_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


FILES = pytest.mark.parametrize("earlier", [[], ["note first"]], ids=["new file", "old file"])


@FILES
def test_the_data_is_synced_before_it_lands_and_the_folder_after(table, earlier):
    made, landing = steps(table, earlier)
    assert "fsync" in made[made.index("write") : landing]
    assert "fsync" in made[landing:]


@FILES
def test_a_failure_at_any_step_is_refused_cleanly_or_has_landed(table, earlier):
    made, landing = steps(table, earlier)
    for step in range(1, len(made) + 1):
        campaign = table()
        play(campaign, *earlier)
        before = contents(campaign.folder)
        with pytest.MonkeyPatch.context() as patch:
            interrupt(patch, step, full_disk)
            if step > landing:
                campaign.do("award party +1")
            else:
                with pytest.raises(Refusal, match=r"0001\.toml: cannot be written: No space left"):
                    campaign.do("award party +1")
        if step <= landing:
            assert contents(campaign.folder) == before, made[:step]
        campaign.do("award party +2")
        for view in (campaign, Campaign.open(campaign.folder)):
            assert view.state.characters["rook"].account.free == 2 + (step > landing), made[:step]
            assert not view.erased
        assert os.listdir(campaign.folder / "sessions") == ["0001.toml"]


@FILES
def test_a_kill_at_any_step_leaves_the_entry_whole_or_absent(table, earlier):
    made, landing = steps(table, earlier)

    def killed(campaign, step, tell):
        interrupt(pytest.MonkeyPatch(), step, lambda: os.kill(os.getpid(), signal.SIGKILL))
        campaign.do("award party +1")
        tell("survived")

    for step in range(1, len(made) + 1):
        campaign = table()
        play(campaign, *earlier)
        child = Child(partial(killed, campaign, step))
        assert child.output.read() == ""
        child.kill()
        campaign.do("note next")
        assert [pc.account.free for pc in campaign.state.pcs] == [step > landing] * 2
        assert os.listdir(campaign.folder / "sessions") == ["0001.toml"]


def test_a_write_that_the_system_cuts_short_changes_nothing(table):
    campaign = table()
    campaign.do("note first")
    before, size = contents(campaign.folder), session_file(campaign).stat().st_size

    def cramped(tell):
        resource.setrlimit(resource.RLIMIT_FSIZE, (size + 20, size + 20))
        with pytest.raises(Refusal) as refusal:
            campaign.do("note second")
        tell(refusal.value)

    assert Child(cramped).result() == ["sessions/0001.toml: cannot be written: File too large."]
    assert contents(campaign.folder) == before


def save_in_place(path):
    with path.open("ab") as file:
        file.write(b"# from the editor\n")


def save_by_renaming(path):
    path.with_name("draft").write_bytes(path.read_bytes() + b"# from the editor\n")
    path.with_name("draft").rename(path)


@pytest.mark.parametrize("save", [save_in_place, save_by_renaming])
@pytest.mark.parametrize("nth", [1, 2], ids=["before it lands", "just after"])
def test_an_editors_save_during_a_commit_is_kept(table, monkeypatch, save, nth):
    campaign, calls = table(), []
    campaign.do("note first")

    def fsync(descriptor):
        calls.append(descriptor)
        if len(calls) == nth:
            save(session_file(campaign))

    monkeypatch.setattr(os, "fsync", fsync)
    play(campaign, "note second", "note third")
    assert session_file(campaign).read_text().count("# from the editor\n") == 1
    assert logged(campaign) == ["1.1 note first", "1.2 note second", "1.3 note third"]


def test_a_file_that_never_stops_changing_is_refused(table, monkeypatch):
    campaign = table()
    campaign.do("note first")
    monkeypatch.setattr(os, "fsync", lambda _: save_in_place(session_file(campaign)))
    with pytest.raises(Refusal, match="keeps changing"):
        campaign.do("note second")
    assert logged(Campaign.open(campaign.folder)) == ["1.1 note first"]


def test_comments_line_endings_and_the_mode_survive_a_commit(table):
    campaign = table()
    campaign.do("note first")
    path = session_file(campaign)
    typed = b"\xef\xbb\xbf# mine\r\n" + path.read_bytes().replace(b"\n", b"\r\n") + b"# no newline"
    path.write_bytes(typed)
    path.chmod(0o640)
    campaign.do("rook stealth -2 dark =11")
    assert path.read_bytes().startswith(typed)
    assert stat.S_IMODE(path.stat().st_mode) == 0o640
    last = tomllib.loads(path.read_text("utf-8-sig"))["event"][-1]
    assert (last["entry"], last["total"], last["modifiers"][0]["label"]) == (2, 11, "dark")


def test_play_never_touches_a_hand_written_file(table):
    campaign = table()
    before = contents(campaign.folder)
    play(campaign, "award rook +10", "spend rook dx", "set zoe ht 12", "end")
    assert contents(campaign.folder).items() > before.items()


def test_an_event_that_could_not_be_read_back_is_never_written(table):
    campaign = table()
    campaign.do("note first")
    with pytest.raises(Refusal, match="more than the log can hold"):
        campaign.perform(lambda play: play.log(PoolChanged("rook", "HP", -(10**16))), "ouch")
    assert logged(Campaign.open(campaign.folder)) == ["1.1 note first"]


def test_a_sheet_that_could_not_be_read_back_is_never_written(table):
    campaign = table()
    before = contents(campaign.folder)
    with pytest.raises(Refusal, match="not in the catalogue"):
        campaign.add_sheet(Sheet("Ann", skills={"No Such Skill": SkillLine(bonus=1)}))
    assert contents(campaign.folder) == before


@pytest.mark.parametrize("line", ['rook "stealth', "x" * 3000, "???"])
def test_a_bad_line_is_previewed_even_before_the_first_session(table, line):
    assert table().preview(line).text


@pytest.mark.parametrize(
    ("name", "who"),
    [("../../out", "out"), ("/etc/out", "etc-out"), (".hidden", "hidden"), ("Zoe", "zoe-2")],
)
def test_a_name_only_ever_makes_a_new_file_among_the_sheets(table, name, who):
    campaign = table()
    before = contents(campaign.folder)
    assert campaign.add_sheet(Sheet(name)) == who
    assert dict(contents(campaign.folder).items() - before.items()).keys() == {
        f"characters/{who}.toml"
    }


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / ".writing-theirs").write_text("not ours")
    return tmp_path / "outside"


@pytest.mark.parametrize("subfolder", ["sessions", "characters"])
def test_nothing_is_written_through_a_linked_folder(tmp_path, outside, subfolder):
    create(tmp_path / "c")
    (tmp_path / "c" / subfolder).rmdir()
    (tmp_path / "c" / subfolder).symlink_to(outside)
    campaign, before = Campaign.open(tmp_path / "c"), contents(outside)
    with pytest.raises(Refusal, match=f"{subfolder}: is a link"):
        campaign.do("note x") if subfolder == "sessions" else campaign.add_sheet(Sheet("Ann"))
    assert contents(outside) == before


@pytest.mark.parametrize("name", [".lock", "sessions/0001.toml", "sessions"])
def test_a_link_to_nowhere_makes_no_file_there(table, outside, name):
    campaign = table()
    if name == "sessions":
        (campaign.folder / name).rmdir()
    (campaign.folder / name).symlink_to(outside / "target")
    with pytest.raises(Refusal, match=name):
        campaign.do("note x")
    assert os.listdir(outside) == [".writing-theirs"]


def test_a_linked_session_file_is_replaced_and_its_target_left_alone(table, outside):
    campaign = table()
    campaign.do("note first")
    session_file(campaign).symlink_to(session_file(campaign).rename(outside / "log"))
    before = contents(outside)
    campaign.do("note second")
    assert contents(outside) == before
    assert logged(campaign) == ["1.1 note first", "1.2 note second"]


def test_new_does_not_share_a_linked_folder(tmp_path, outside):
    (tmp_path / "c").mkdir()
    (tmp_path / "c" / "sessions").symlink_to(outside)
    mode = outside.stat().st_mode
    with pytest.raises(Refusal, match="sessions: is a link"):
        create(tmp_path / "c", group=str(os.getegid()))
    assert outside.stat().st_mode == mode


def test_the_campaign_itself_may_be_reached_through_a_link(tmp_path, outside):
    (tmp_path / "link").symlink_to(outside)
    create(tmp_path / "link")
    (outside / "sessions").rmdir()
    Campaign.open(tmp_path / "link").do("note x")
    assert logged(Campaign.open(outside)) == ["1.1 note x"]
