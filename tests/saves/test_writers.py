"""Several writers at once, as one user or as two, any of whom may be killed."""

import itertools
import os
import random
import shutil
import stat
import time
import tomllib
from collections import Counter
from functools import partial

import pytest

from rules import Refusal
from saves import Campaign, create, health, locking
from tests.conftest import PARTY
from tests.saves.forking import ANN, BOB, GROUP, GUEST, Child, as_root, server  # noqa: F401
from tests.saves.running import contents, hashmark, logged, session_file


@pytest.fixture
def shared(server):  # noqa: F811
    """A group's campaign with no log yet. Its subcommands are loaded while still root."""
    folder = server / "campaign"
    create(folder, group=str(GROUP))
    for sheet in PARTY.iterdir():
        shutil.copyfile(sheet, folder / "characters" / sheet.name).chmod(0o660)
    rehearsal = shutil.copytree(folder, server / "rehearsal")
    for words in (["do", "rook stealth", "award party +1"], ["do", "x y"], ["show"], ["check"]):
        hashmark(rehearsal, *words)
    return folder


def award_for_ever(folder, name, tell):
    campaign = Campaign.open(folder)
    for count in itertools.count():
        receipt = campaign.do(f"award party +1 {name}-{count}")
        assert not campaign.erased
        tell(f"{receipt.entry.number} {receipt.entry.line}")
        time.sleep(0.005)  # or one writer would take most of the turns


def write_under_kills(folder, users):
    dice, names, confirmed = random.Random(5), itertools.count(), []

    def writer(user):
        return Child(partial(award_for_ever, folder, f"w{next(names)}"), user)

    fighters = [users[seat % len(users)] for seat in range(8)]
    writers = [writer(user) for user in fighters]
    try:
        for _ in range(40):
            seat = dice.randrange(8)
            confirmed += writers[seat].output.readline().splitlines()
            time.sleep(dice.random() / 50)
            victim, writers[seat] = writers[seat], writer(fighters[seat])
            confirmed += victim.kill()
    finally:
        for survivor in writers:
            confirmed += survivor.kill()

    campaign = Campaign.open(folder)
    campaign.do("note no lock is left")
    events = tomllib.loads(session_file(campaign).read_text("utf-8"))["event"]
    awards = [event for event in events if event["kind"] == "awarded"]
    lines = {event["entry"]: event["line"] for event in awards if "line" in event}
    assert len(confirmed) >= 40
    assert set(confirmed) <= {f"{number} {line}" for number, line in lines.items()}
    assert len(set(lines.values())) == len(lines)
    assert Counter(event["entry"] for event in awards) == dict.fromkeys(range(1, len(lines) + 1), 2)
    assert [pc.account.free for pc in campaign.state.pcs] == [len(lines)] * 2
    assert os.listdir(folder / "sessions") == ["0001.toml"]
    assert health.alarms(campaign) == []
    return {event["by"] for event in awards if "by" in event}


def test_eight_writers_under_random_kills_lose_nothing(table):
    campaign = table()
    assert write_under_kills(campaign.folder, [None]) == {campaign.user}


@as_root
def test_two_users_under_random_kills_lose_nothing(shared):
    assert write_under_kills(shared, [ANN, BOB]) == {str(ANN), str(BOB)}


def test_racing_writers_cannot_spend_a_point_twice(table):
    campaign = table()
    campaign.do("award rook +3")

    def spend(tell):
        own = Campaign.open(campaign.folder)
        tell(f"sees {own.state.characters['rook'].account.free}")
        try:
            own.do("spend rook stealth 1")
            tell("bought")
        except Refusal:
            tell("refused")

    # They all wait on a lock that another process holds, so all have seen the same three points.
    def hold(tell):
        with locking.locked(campaign.folder):
            tell("held")
            time.sleep(600)

    holder = Child(hold)
    try:
        assert holder.output.readline() == "held\n"
        racers = [Child(spend) for _ in range(8)]
        assert [racer.output.readline() for racer in racers] == ["sees 3\n"] * 8
    finally:
        holder.kill()
    assert Counter(racer.result()[0] for racer in racers) == {"bought": 3, "refused": 5}
    campaign.refresh()
    assert campaign.state.characters["rook"].account.free == 0
    assert campaign.state.profile("rook").sheet.skills["Stealth"].points == 5


def test_readers_raise_no_false_alarm_while_sessions_come_and_go(table):
    campaign = table()
    campaign.do("start")

    def write(tell):
        own = Campaign.open(campaign.folder)
        for line in ["note a", "rook stealth", "end", "start"] * 12:
            own.do(line)

    def read(tell):
        while True:
            campaign.poll()
            fresh = Campaign.open(campaign.folder)
            assert health.alarms(campaign) == health.alarms(fresh) == []
            if fresh.state.session == 13:
                return tell("caught up")

    reader = Child(read)
    try:
        Child(write).result()
        assert reader.output.readline() == "caught up\n"
    finally:
        reader.kill()


def test_a_writer_gives_up_on_a_held_lock_and_a_reader_never_waits(table, monkeypatch):
    campaign = table()
    monkeypatch.setattr(locking, "PATIENCE", 0.05)
    with locking.locked(campaign.folder):
        with pytest.raises(Refusal, match="Another writer has held"):
            campaign.do("note waiting")
        assert hashmark(campaign.folder, "show").status == 0
    campaign.do("note through")
    assert logged(campaign) == ["1.1 note through"]


def run_as(user, folder, *words, groups=(GROUP,)):
    def run(tell):
        ran = hashmark(folder, *words)
        tell(f"{ran.status} {ran.out}{ran.err}")

    return "\n".join(Child(run, user, groups).result()).strip()


@as_root
def test_what_one_user_makes_the_other_can_use_with_no_setgid_or_acl(shared):
    (shared / "sessions").rmdir()
    if "system.posix_acl_default" in os.listxattr(shared):
        os.removexattr(shared, "system.posix_acl_default")
    shared.chmod(0o770)
    assert run_as(ANN, shared, "do", "note one").startswith("0 1.1 Note: one")
    assert run_as(BOB, shared, "do", "note two") == "0 1.2 Note: two"
    made = [(shared / name).stat() for name in (".lock", "sessions", "sessions/0001.toml")]
    assert [(x.st_uid, x.st_gid, stat.S_IMODE(x.st_mode)) for x in made] == [
        (ANN, GROUP, 0o660),
        (ANN, GROUP, 0o770),
        (BOB, GROUP, 0o660),
    ]


@as_root
def test_bare_undo_takes_only_the_users_own_entry(shared):
    run_as(ANN, shared, "do", "note ann's")
    run_as(BOB, shared, "do", "note bob's")
    assert run_as(ANN, shared, "do", "undo") == "0 1.3 Undid 1.1 note ann's."


@as_root
def test_root_does_not_lock_the_owner_out(shared):
    for path in (shared, *shared.rglob("*")):
        os.chown(path, ANN, ANN)
        path.chmod(0o700 if path.is_dir() else 0o600)
    Campaign.open(shared).do("note by root")
    assert run_as(ANN, shared, "do", "note mine") == "0 1.2 Note: mine"


@as_root
def test_a_lock_file_that_only_its_maker_can_write_is_explained(shared):
    run_as(ANN, shared, "do", "note one")
    (shared / ".lock").chmod(0o644)
    assert run_as(BOB, shared, "do", "note two").startswith("1 .lock: you have no permission")
    assert f"chmod g+rw {shared}/.lock" in run_as(BOB, shared, "check")
    (shared / ".lock").unlink()
    assert run_as(BOB, shared, "do", "note two") == "0 1.2 Note: two"


@as_root
def test_someone_who_may_only_read_sees_the_table_and_changes_nothing(shared):
    run_as(ANN, shared, "do", "hp rook -3")
    guest = partial(run_as, GUEST, shared, groups=())
    assert guest("show") == f"1 You have no permission to read {shared}."
    for path in (shared, *shared.rglob("*")):
        path.chmod(path.stat().st_mode | (0o005 if path.is_dir() else 0o004))
    before = contents(shared)
    assert "HP 9/12" in guest("show")
    assert guest("do", "hp rook +3").startswith("1 You may only read this campaign")
    assert "you may read this campaign but not write to it" in guest("check")
    assert contents(shared) == before


@as_root
def test_a_user_with_no_home_can_still_play(shared):
    def homeless(tell):
        for name in ("HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"):
            os.environ.pop(name, None)
        tell(hashmark(shared, "do", "start", "end", "start").status)

    assert Child(homeless, ANN).result() == ["0"]


@as_root
def test_check_explains_a_file_that_it_cannot_even_read(shared):
    (shared / "characters" / "zoe.toml").chmod(0o600)
    told = run_as(BOB, shared, "check")
    assert f"chmod g+rw {shared}/characters/zoe.toml" in told
    assert told.endswith("characters/zoe.toml: cannot be read: Permission denied.")


@as_root
def test_new_refuses_a_group_that_the_user_is_not_in(shared):
    hashmark(shared, "new", "--help")
    told = run_as(ANN, shared, "new", shared / "inner", "--group", GUEST)
    assert told.startswith(f'1 You are not in the group "{GUEST}"')
    assert not (shared / "inner").exists()
