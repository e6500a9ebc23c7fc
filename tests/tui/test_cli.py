"""The subcommands as a shell or a script sees them: statuses, streams and JSON."""

import json
import os
import re
import shutil
import stat
import subprocess
import sys

import pytest

from saves import Campaign
from tests.saves.running import PROGRAM, ROOT, contents, hashmark, logged, play, process

FIRST_NIGHT = ROOT.parent / "shared" / "first-night"


def shown(folder, *options):
    data = json.loads(hashmark(folder, "show", "--json", *options).out)
    return data, {character["id"]: character for character in data["characters"]}


@pytest.fixture
def campaign(table):
    campaign = table()
    campaign.do("start The docks")
    return campaign


@pytest.mark.parametrize(
    ("words", "status", "told"),
    [
        (["do", "rook stelth"], 1, "Stealth"),
        (["do", ""], 1, ""),
        (["show", "nobody"], 1, "nobody"),
        (["show", "--at", "7"], 1, "no session 7"),
        (["show", "--at", "1.9"], 1, "no entry 1.9"),
        (["recap", "7"], 1, "no session 7"),
        (["replay", "7"], 1, "no session 7"),
        (["ledger", "nobody"], 1, "nobody"),
        (["show", "--at", "soon"], 2, "such as 3.41"),
        (["new"], 2, "DIR"),
        (["new", "x", "--rules", "chess"], 2, "house"),
        (["juggle"], 2, "juggle"),
    ],
)
def test_a_refusal_is_1_and_wrong_usage_is_2(campaign, words, status, told):
    before = contents(campaign.folder)
    ran = hashmark(campaign.folder, *words)
    assert (ran.status, ran.out) == (status, "")
    assert ran.err and told in ran.err
    assert contents(campaign.folder) == before


@pytest.mark.parametrize("subcommand", ["show", "check", "replay", "recap", "ledger", "restore"])
def test_the_folder_may_be_named_after_the_subcommand(campaign, tmp_path, subcommand):
    ran = hashmark(tmp_path, subcommand, "-C", str(campaign.folder))
    assert (ran.status, ran.out) == (0, hashmark(campaign.folder, subcommand).out)


def test_the_ledger_has_what_was_carried_in_before_any_entry(table):
    campaign = table(ann='name = "Ann"\n[carried]\nearned = 5\nfree = 3')
    before = hashmark(campaign.folder, "ledger").out
    assert before.splitlines()[1].split() == ["1", "Ann", "+3", "3", "0", "carried", "in"]
    campaign.do("start")
    assert hashmark(campaign.folder, "ledger").out == before


@pytest.mark.parametrize("words", ["", "do", "show", "check", "replay", "recap", "ledger", "watch"])
def test_outside_a_campaign_it_says_how_to_get_one(tmp_path, words):
    ran = hashmark(tmp_path, *words.split())
    assert (ran.status, "hashmark new DIR" in ran.err, os.listdir(tmp_path)) == (1, True, [])


def test_the_campaign_is_the_option_or_the_variable_or_the_current_folder(campaign, tmp_path):
    def show(cwd, *options, **variables):
        environment = os.environ | variables | {"PYTHONPATH": str(ROOT)}
        line = [*PROGRAM, *options, "show"]
        return subprocess.run(line, cwd=cwd, env=environment, capture_output=True).returncode

    assert show(campaign.folder) == 0
    assert show(tmp_path, HASHMARK_CAMPAIGN=str(campaign.folder)) == 0
    assert show(campaign.folder, "-C", tmp_path, HASHMARK_CAMPAIGN=str(campaign.folder)) == 1


def test_do_reads_a_script_and_stops_at_the_first_refusal(campaign):
    script = b"\xef\xbb\xbf# plan\r\n\r\nnote caf\xe9 \x1b[2J\r\nrook flies\r\nnote never\r\n"
    ran = process(campaign.folder, "do", stdin=script)
    assert (ran.status, ran.out) == (1, "1.2 Note: caf\ufffd \ufffd[2J\n")
    assert ran.err.startswith("Line 4: ")
    assert len(logged(Campaign.open(campaign.folder))) == 2


def test_the_end_of_an_overlong_line_is_never_run(campaign):
    ran = process(campaign.folder, "do", stdin=b"#" + b" " * 9000 + b"award rook +9\n")
    assert ran == (1, "", "Line 1: A line holds at most 2000 characters.\n")


def test_do_prints_each_result_once_it_is_on_disk_and_before_the_next_line(campaign):
    line = [*PROGRAM, "-C", campaign.folder, "do", "--json"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(line, cwd=ROOT, **pipes) as child:
        for entry in (2, 3):
            child.stdin.write(b"hp rook -1\n")
            assert json.loads(child.stdout.readline())["entry"] == entry
            assert len(logged(Campaign.open(campaign.folder))) == entry
    assert child.returncode == 0


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
def test_output_that_cannot_be_written_is_no_traceback(campaign):
    with open("/dev/full", "wb") as full:
        line = [*PROGRAM, "-C", campaign.folder, "show"]
        done = subprocess.run(line, cwd=ROOT, stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"Cannot go on: No space left on device.\n")


def test_a_terminal_that_lacks_a_letter_gets_a_stand_in(campaign):
    campaign.do("note Łódź")
    line = [*PROGRAM, "-C", campaign.folder, "replay"]
    latin = os.environ | {"PYTHONIOENCODING": "latin-1"}
    assert subprocess.check_output(line, cwd=ROOT, env=latin).endswith(b"Note: ?\xf3d?\n")


def test_the_json_of_an_entry(campaign):
    lines = ["rook stealth -2 dark =11", "zoe per secret =1,1,2", "dice 2d"]
    ran = hashmark(campaign.folder, "do", "--json", *lines)
    first, second, third = map(json.loads, ran.out.splitlines())
    assert first == {
        "session": 1,
        "entry": 2,
        "text": "Rook Adair: Stealth 12 -2 dark, rolled 11, failure by 1. Hash 1/3.",
        "rolls": [
            {
                "id": "rook", "who": "Rook Adair", "trait": "Stealth",
                "modifiers": [{"value": -2, "label": "dark"}], "target": 10, "dice": None,
                "total": 11, "margin": -1, "outcome": "failure", "secret": False,
            }
        ],
    }  # fmt: skip
    wanted = {"dice": [1, 1, 2], "margin": 6, "outcome": "critical success", "secret": True}
    assert second["rolls"][0].items() >= wanted.items()
    assert third["rolls"] == []


def test_the_json_of_the_table(campaign):
    play(campaign, "hp rook -3", "award rook +4", "spend rook stealth", "hash rook wrestling +1")
    campaign.do("hold thug rook 1")
    data, everyone = shown(campaign.folder)
    rook = everyone["rook"]
    assert everyone.keys() == {"rook", "thug", "zoe"}
    assert (data["session"], data["holds"]) == (
        1,
        [{"holder": "thug", "victim": "rook", "control": 1}],
    )
    wanted = {
        "name": "Rook Adair",
        "kind": "pc",
        "derived": {
            "speed": 6.75, "move": 6, "dodge": 9, "thrust": "1d", "swing": "2d-1", "basic_lift": 32,
            "load": 0, "encumbrance": 0,
        },
        "conditions": [],
        "spells": {},
        "hashes": {"Wrestling": 1},
        "cp": {"free": 2, "tied": {}},
        "build": {"spent": 205, "budget": 300, "earned": 4},
    }  # fmt: skip
    assert {name: rook[name] for name in wanted} == wanted
    assert rook["attributes"].items() >= {"ST": 12, "SST": 12, "LST": 12, "DX": 14}.items()
    assert rook["pools"]["HP"] == {"current": 9, "max": 12}
    assert rook["skills"]["Stealth"] == {"points": 4, "level": 13}
    assert rook["skills"]["Guns (Rifle)"] == {"points": 8, "level": 14}
    assert everyone["zoe"]["spells"]["Daze"] == {"points": 4, "level": 16}
    assert everyone["thug"]["build"]["budget"] is None
    assert shown(campaign.folder, "zoe")[1].keys() == {"zoe"}


def test_show_at_has_only_the_corrections_and_characters_known_by_then(campaign):
    play(campaign, "hp rook -3", "hp rook -1", "end", "start")
    (campaign.folder / "characters" / "ann.toml").write_text('name = "Ann"')
    campaign.do("undo 1.2")
    views = [shown(campaign.folder, "--at", at)[1] for at in ("1.1", "1.2", "1", "2.1", "2")]
    assert [view["rook"]["pools"]["HP"]["current"] for view in views] == [12, 9, 8, 8, 11]
    assert ["ann" in view for view in views] == [False, False, False, False, True]
    assert "HP 9/12" in hashmark(campaign.folder, "show", "rook", "--at", "1.2").out


@pytest.mark.skipif(not FIRST_NIGHT.exists(), reason="../shared/first-night is not here")
def test_the_first_night_gives_its_written_results(tmp_path):
    night = tmp_path / "night"
    hashmark(tmp_path, "new", night)
    shutil.copytree(FIRST_NIGHT / "characters", night / "characters", dirs_exist_ok=True)
    ran = process(night, "do", "--json", stdin=(FIRST_NIGHT / "commands.txt").read_bytes())
    assert (ran.status, ran.err) == (0, "")
    entries = {entry["entry"]: entry for entry in map(json.loads, ran.out.splitlines())}
    rolls = {n: [(r["target"], r["outcome"]) for r in x["rolls"]] for n, x in entries.items()}
    hit, miss = "success", "failure"
    assert {number: made for number, made in rolls.items() if made} == {
        2: [(10, miss)], 3: [(12, hit)], 4: [(12, miss)], 5: [(4, miss)], 6: [(10, hit)],
        7: [(10, miss)], 8: [(12, miss), (10, miss)], 9: [(11, hit), (9, miss)], 10: [(9, miss)],
        11: [(10, hit), (8, miss)], 12: [(11, hit)], 15: [(9, "critical failure")],
    }  # fmt: skip
    for number, told in {
        2: "Hash 1/3", 4: "Hash 2/3", 8: "Mara Voss wins by 3", 9: "is Grappled", 11: "is Grabbed",
        12: "no penalty", 14: 'The crate is marked [b]FRAGILE[/] and "return to sender"',
    }.items():  # fmt: skip
        assert told in entries[number]["text"]

    data, everyone = shown(night)
    mara, ivo = everyone["mara"], everyone["ivo"]
    assert mara["pools"]["HP"] == {"current": 9, "max": 12}
    assert (mara["cp"], mara["hashes"]) == ({"free": 2, "tied": {}}, {"Wrestling": 1})
    assert mara["skills"]["Stealth"] == {"points": 4, "level": 13}
    assert mara["build"] == {"spent": 302, "budget": 300, "earned": 4}
    assert (ivo["cp"]["free"], ivo["hashes"]) == (1, {"Tactics": 1, "PER": 1})
    assert (ivo["skills"]["Thaumatology"]["level"], ivo["spells"]["Daze"]["level"]) == (10, 16)
    assert ivo["build"] == {"spent": 150, "budget": 150, "earned": 1}
    assert data["holds"] == [{"holder": "bruiser", "victim": "mara", "control": 1}]

    data, everyone = shown(night, "--at", "1.9")
    mara = everyone["mara"]
    assert (data["holds"][0]["control"], mara["pools"]["HP"]["current"]) == (7, 12)
    assert (mara["cp"], mara["hashes"]) == ({"free": 0, "tied": {"Stealth": 1}}, {})
    assert shown(night, "--at", "1.11")[0]["holds"][0]["control"] == 4


def test_no_plain_subcommand_imports_textual(campaign):
    script = """if True:
        import sys
        from tests.saves.running import hashmark
        for words in sys.argv[2:]:
            assert hashmark(sys.argv[1], *words.split()).status == 0, words
        print({"textual", "rich"} & set(sys.modules))
    """
    words = ["-h", "do -h", "do day", "show", "check", "recap", "ledger", "replay", "watch", "demo"]
    line = [sys.executable, "-c", script, campaign.folder, *words]
    assert subprocess.check_output(line, cwd=ROOT, stdin=subprocess.DEVNULL) == b"set()\n"


def test_new_makes_an_empty_campaign_and_never_overwrites_one(tmp_path):
    folder = tmp_path / "games" / "Night Shift"
    assert hashmark(tmp_path, "new", folder).out.endswith(f"hashmark -C '{folder}'\n")
    assert hashmark(folder, "show").out == "Night Shift, no session yet\n"
    before = contents(folder)
    again = hashmark(tmp_path, "new", folder, "--rules", "yaugs")
    assert (again.status, "already" in again.err, contents(folder)) == (1, True, before)
    assert hashmark(tmp_path, "new", folder / "campaign.toml").status == 1


@pytest.mark.parametrize("rules", ["house", "gurps4e", "racial-average", "escargo", "yaugs"])
def test_the_settings_that_new_writes_in_comments_are_the_usual_ones(tmp_path, rules):
    hashmark(tmp_path, "new", tmp_path, "--rules", rules)
    usual, path = Campaign.open(tmp_path).files.setup, tmp_path / "campaign.toml"
    text = path.read_text("utf-8").partition("# Skills that")[0]
    path.write_text(re.sub(r"(?m)^# (\w+ = |  \{)", r"\1", text), "utf-8")
    assert "\nsession_award = " in path.read_text("utf-8")
    assert Campaign.open(tmp_path).files.setup == usual


def test_new_group_shares_the_folder_whatever_the_umask(tmp_path):
    folder = tmp_path / "shared"
    assert process(tmp_path, "new", folder, "--group", str(os.getegid()), umask=0o077).status == 0
    assert process(folder, "do", "start", umask=0o077).status == 0
    modes = {stat.filemode(path.stat().st_mode) for path in (folder, *folder.rglob("*"))}
    assert modes == {"drwxrws---", "-rw-rw----"}
    if "system.posix_acl_default" in os.listxattr(folder):
        subprocess.run(["touch", folder / "sessions" / "as-git-would"], umask=0o022, check=True)
        assert stat.S_IMODE((folder / "sessions" / "as-git-would").stat().st_mode) == 0o660
    unknown = hashmark(tmp_path, "new", tmp_path / "other", "--group", "no-such-group")
    assert (unknown.status, (tmp_path / "other").exists()) == (1, False)


def test_check_gives_commands_that_mend_the_permissions(tmp_path):
    folder = tmp_path / "our game"
    hashmark(tmp_path, "new", folder, "--group", os.getegid())
    hashmark(folder, "do", "start")
    (folder / "sessions" / "0001.toml").chmod(0o600)
    subprocess.run(["chmod", "g-ws,+t", folder / "characters"], check=True)
    ran = hashmark(folder, "check")
    advice = re.findall(r": (chmod .*)", ran.err)
    assert ran.status == 0
    assert [line.split()[1] for line in advice] == ["g+rwx", "g+s", "-t", "g+rw"]
    assert f"may not be able to enter {tmp_path}," in ran.err
    subprocess.run("\n".join(advice), shell=True, check=True)
    assert "chmod" not in hashmark(folder, "check").err


def test_check_warns_of_strays_and_gaps_and_fails_on_a_contradiction(campaign):
    play(campaign, "award rook +2", "spend rook stealth")
    sessions = campaign.folder / "sessions"
    for name in ("0001 (copy).toml", "0003.toml"):
        (sessions / name).touch()
    ran = hashmark(campaign.folder, "check")
    assert ran.status == 1
    assert "0001 (copy).toml is not named like" in ran.err and "0002.toml is missing" in ran.err
    (sessions / "0003.toml").unlink()
    assert hashmark(campaign.folder, "check").status == 0
    text = (sessions / "0001.toml").read_text("utf-8")
    (sessions / "0001.toml").write_text(text.replace("cost = 2\n", "cost = 3\n"), "utf-8")
    ran = hashmark(campaign.folder, "check")
    assert (ran.status, "0001.toml: entry 1.3 spends points" in ran.err) == (1, True)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("re", "recap replay restore"), ("show --j", "--json"), ("new x --rules ya", "yaugs")],
)
@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")
def test_completion_works_in_bash(tmp_path, typed, offered):
    (tmp_path / "hashmark").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m tui "$@"\n')
    (tmp_path / "hashmark").chmod(0o755)
    script = f"""{hashmark(tmp_path, "completion", "bash").out}
        COMP_WORDS=(hashmark {typed}); COMP_CWORD={len(typed.split())}
        _hashmark_completion hashmark; echo "${{COMPREPLY[@]}}"
    """
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    told = subprocess.check_output(["bash", "-c", script], cwd=ROOT, env=environment, text=True)
    assert sorted(told.split()) == offered.split()


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_the_other_shells_get_a_script(tmp_path, shell):
    assert f"_HASHMARK_COMPLETE={shell}_complete" in hashmark(tmp_path, "completion", shell).out


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (b"start The docks\raward rook 2\r", "end in CR alone"),
        (b"# The night\rstart\r" + b"note rain\r" * 1000, "end in CR alone"),
        ("start\r\n".encode("utf-16"), "UTF-16"),
    ],
    ids=["short", "long", "UTF-16"],
)
def test_a_script_that_cannot_be_cut_into_lines_is_refused_with_the_cause(table, script, cause):
    folder = table().folder
    ran = process(folder, "do", stdin=script)
    assert (ran.status, list((folder / "sessions").iterdir())) == (1, [])
    assert cause in ran.err
