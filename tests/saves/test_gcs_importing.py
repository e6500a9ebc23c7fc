"""Importing into a campaign: new sheets, the same character again, and the command."""

import json
import shutil

import pytest

from rules.character import budget
from rules.errors import Refusal
from saves.campaign import Campaign
from saves.gcs.file import MOST_BYTES
from saves.importing import import_file, plan_import
from tests.saves.gcs.building import FIXTURES, SHARED, fixture, level_of, skill, trait
from tests.saves.running import hashmark

BYSTANDER = 'name = "Ann"'


class Playback:
    """Brannoch in a campaign, and the GCS file that his player keeps."""

    def __init__(self, campaign, path):
        self.campaign, self.path, self.data = campaign, path, fixture("version-2")
        self.id = self.send().who

    def send(self, importer=import_file):
        self.path.write_text(json.dumps(self.data), "utf-8")
        return importer(self.campaign, self.path)

    def row(self, section, name):
        return next(r for r in self.data[section] if name in (r.get("name"), r.get("attr_id")))

    def raise_dx(self):
        self.row("attributes", "dx").update(adj=3, calc={"value": 13, "points": 60})
        self.row("attributes", "basic_speed")["calc"]["value"] = 6
        self.row("attributes", "basic_move")["calc"]["value"] = 6

    @property
    def who(self):
        return Campaign.open(self.campaign.folder, cache=False).state.profile(self.id)

    @property
    def standing(self):
        who = self.who
        return level_of(who, "Broadsword"), budget.spent(who)


@pytest.fixture
def player(table, tmp_path):
    found = Playback(table("gurps4e", "hashes = true", ann=BYSTANDER), tmp_path / "brannoch.gcs")
    assert found.standing == (16, 104)
    return found


def contents(campaign):
    return {path: path.read_bytes() for path in campaign.folder.rglob("*.toml")}


def test_the_same_file_again_writes_nothing(player):
    player.campaign.do("spend brannoch broadsword")
    before = contents(player.campaign)
    report = player.send()
    assert (report.again, report.changed, contents(player.campaign)) == (True, False, before)


def test_a_plan_shows_the_changes_and_writes_nothing(player):
    player.row("skills", "Broadsword")["points"] = 20
    before, plan = contents(player.campaign), player.send(plan_import)
    assert "  Broadsword 16 (16 points) to 17 (20 points)" in plan.lines
    assert contents(player.campaign) == before
    assert player.send() == plan


@pytest.mark.parametrize(
    ("here", "there", "wanted"),
    [(1, 20, (17, 108)), (0, 20, (17, 108)), (1, 16, (17, 108)), (1, 24, (18, 112)),
     (2, 20, (18, 112)), (0, 12, (15, 100))],
)  # fmt: skip
def test_a_skill_bought_on_either_side_counts_once(player, here, there, wanted):
    for _ in range(here):
        player.campaign.do("spend brannoch broadsword")
    player.row("skills", "Broadsword")["points"] = there
    player.row("skills", "Stealth")["notes"] = "Practised"
    player.send()
    assert player.standing == wanted


def test_gcs_can_catch_up_over_several_imports(player):
    player.campaign.do("spend brannoch broadsword 8")
    for points, wanted in ((20, (18, 112)), (24, (18, 112)), (28, (19, 116))):
        player.row("skills", "Broadsword")["points"] = points
        player.send()
        assert player.standing == wanted


@pytest.mark.parametrize("here", [True, False])
def test_an_attribute_counts_once_and_carries_its_dependants(player, here):
    if here:
        player.campaign.do("spend brannoch dx")
    player.raise_dx()
    player.send()
    assert (player.standing, player.who.exact("SPEED")) == ((17, 124), 6)


def test_a_new_trait_and_a_new_skill_on_both_sides_count_once(player):
    player.campaign.do("spend brannoch trait Luck 15")
    player.campaign.do("spend brannoch climbing 2")
    player.data["advantages"].append(trait("Luck", 15))
    player.data["skills"].append(skill("Climbing", "dx/a", 2))
    player.send()
    assert (player.standing, player.who.sheet.skills["Climbing"].points) == ((16, 121), 2)


def test_the_gms_rulings_are_kept(player):
    for line in ("set brannoch ht 14", "set brannoch broadsword 18", "set brannoch dr 1"):
        player.campaign.do(line)
    player.row("skills", "Broadsword")["points"] = 20
    player.send()
    assert (player.standing, player.who.score("HT"), player.who.dr("arm", "cr")) == (
        (19, 108),
        14,
        1,
    )


def test_what_gcs_drops_goes_unless_play_has_changed_it(player):
    player.campaign.do("spend brannoch stealth")
    del player.data["skills"][2:], player.data["advantages"][1], player.data["equipment"]
    player.data["settings"]["hit_locations"]["locations"][2]["calc"]["dr"] = 0
    player.send()
    sheet = player.who.sheet
    assert [*sheet.skills] == ["Broadsword", "Shortsword", "Stealth"]
    assert "Fearlessness" not in sheet.traits and (sheet.weapons, sheet.encumbrance) == ((), None)
    assert (player.who.dr("torso", "cr"), player.who.dr("vitals", "cr")) == (0, 4)


def test_awards_copied_into_gcs_are_not_more_budget(player):
    player.campaign.do("award brannoch 5")
    for total, wanted in ((135, 130), (145, 140)):
        player.data["total_points"] = total
        player.send()
        assert budget.budget(player.who) == wanted


def test_the_file_hashes_and_points_are_untouched_and_it_can_be_undone(player):
    campaign = player.campaign
    campaign.do("brannoch stealth =17")
    sheet = campaign.folder / "characters" / f"{player.id}.toml"
    text, account = sheet.read_bytes(), campaign.state.characters[player.id].account
    player.raise_dx()
    player.send()
    assert (sheet.read_bytes(), campaign.state.characters[player.id].account) == (text, account)
    assert account.hashes == {"stealth": 1}
    assert campaign.at(1, 1).profile(player.id).score("DX") == 12
    campaign.do("undo")
    assert player.standing == (16, 104)


def test_an_npc_stays_one(table):
    campaign, path = table("gurps4e", ann=BYSTANDER), FIXTURES / "version-2.gcs"
    who = import_file(campaign, path, npc=True).who
    assert not import_file(campaign, path).changed and not campaign.state.characters[who].pc


def test_a_file_name_that_someone_else_has_is_left_alone(table):
    campaign = table("gurps4e", **{"vesna": BYSTANDER, "vesna-oduya": 'name = "Bo"'})
    before, report = contents(campaign), import_file(campaign, FIXTURES / "version-5.gcs")
    assert not report.again and before.items() < contents(campaign).items()


def test_an_oversized_file(table, tmp_path):
    with (path := tmp_path / "big.gcs").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    with pytest.raises(Refusal, match=r"larger than the limit of 20 MB.*portrait"):
        plan_import(table(), path)


def run(campaign, *words):
    return hashmark(campaign.folder, "import", *words)


def names(campaign):
    return sorted(c.name for c in Campaign.open(campaign.folder).state.characters.values())


def test_one_bad_file_does_not_stop_the_others(table, tmp_path):
    campaign = table(ann=BYSTANDER)
    (tmp_path / "a.gcs").write_text("<character/>")
    (tmp_path / "empty").mkdir()
    shutil.copy(FIXTURES / "version-3.gcs", tmp_path / "Dr. Ōe [b].GCS")
    result = run(campaign, tmp_path / "gone.gcs", tmp_path / "empty", tmp_path, tmp_path / "a.gcs")
    assert (result.status, len(result.err.splitlines())) == (1, 3)
    assert "a.gcs is XML" in result.err and "no .gcs files" in result.err
    assert names(campaign) == ["Ann", "Dr. Ōe [b]"]


def test_two_files_with_one_name_are_not_taken_for_each_other(table, tmp_path):
    campaign, other = table("gurps4e", ann=BYSTANDER), tmp_path / "other.gcs"
    other.write_text(json.dumps(fixture("version-2") | {"profile": {"name": "Vesna Oduya"}}))
    result = run(campaign, FIXTURES / "version-5.gcs", other, "--npc")
    assert result.status == 1 and "both hold a character called Vesna" in result.err
    assert list(campaign.folder.glob("sessions/*.toml")) == []


@pytest.mark.parametrize("rules", ["gurps4e", "house"])
@pytest.mark.parametrize("folder", [FIXTURES, SHARED], ids=["own", "library"])
def test_a_folder_of_sheets_can_be_played(table, rules, folder):
    if not folder.is_dir():
        pytest.skip("needs GCS's sample sheets in ../shared")
    campaign = table(rules, ann=BYSTANDER)
    assert run(campaign, folder).status == 0
    campaign.refresh()
    assert len(campaign.state.characters) == len(list(folder.glob("*.gcs"))) + 1
    for who in sorted(set(campaign.state.characters) - {"ann"}):
        campaign.do(f"roll {who} stealth force")
        campaign.do(f"attack {who} ann nodef =16 force")
        campaign.do(f"hit {who} 1 cr")
    before = contents(campaign)
    assert run(campaign, folder).out.count("Nothing has changed") == len(names(campaign)) - 1
    assert contents(campaign) == before
