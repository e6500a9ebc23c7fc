"""The sheet's page: looking up, rolling and changing."""

import shutil

import pytest
from rich.cells import cell_len

from rules.rulings.values import settable
from rules.sheet.sheet import Weapon
from saves.campaign import Campaign
from tests.rules.playing import npc, run, sheet
from tests.saves.running import ROOT, contents
from tui.app.panes.character.cells import Subject
from tui.app.panes.character.changes import fields_of
from tui.app.panes.character.layout import drawn, laid_out
from tui.app.panes.character.parts import parts
from tui.app.text import width_of
from tui.settings import Looks

RULESETS = ("house", "gurps4e", "racial-average", "escargo", "yaugs")
WIZARD = sheet(
    "山田 太郎 Maximilian Featherstonehaugh-Cholmondeley",
    "[traits]\nMagery = { level = 1 }",
    "[spells]\nDaze = { points = 2, cost = 3 }",
    top='notes = "港の倉庫で育った。 Owes the Harbour Guild."',
)


def chosen(gm):
    return gm.app.page.grid.chosen.name


def said(gm):
    return " ".join(gm.sees("hint").split())


def every_field(state, who, subject):
    """Those within its tables too, for the first two rows of each."""
    fields = fields_of(state, who, subject)
    yield from (field for field in fields if not field.opens)
    for field in [field for field in fields if field.opens][:2]:
        yield from every_field(state, who, field.opens)


async def test_the_first_screen_has_what_a_gm_looks_up(table, seated):
    campaign = table()
    run(campaign, "hp rook -3", "rook stealth =15", "mod rook -2 dark")
    async with seated(campaign) as gm:
        await gm.type("sheet rook")
        seen = " ".join(gm.sees("sheet").replace(".", "").split())
        for fact in ("DX 14", "HP 9/12", "Dodge 9", "Parry 11", "Rifle 14 5d pi", "-2 dark"):
            assert fact in seen
        for fact in ("Broadsword 16", "Stealth 1/3 12", "Luck *", "* not applied", "0 free"):
            assert fact in seen
        await gm.press(*"broads")
        # 14 on three dice is 196 ways in 216.
        assert said(gm).startswith("Broadsword 16 -2 dark = 14 (91%): melee 13 / 2 +10 for 20")
        assert "17 costs 4 points (4 short)" in said(gm)


async def test_the_cursor_goes_by_arrows_and_by_parts(table, seated):
    async with seated(table()) as gm:
        await gm.type("sheet rook")
        visited = []
        for key in ("right", "left", "down", "tab", "tab", "down", "tab", "shift+tab", "home"):
            await gm.press(key)
            visited.append(chosen(gm))
        assert visited == [
            "DX",
            "ST",
            "HP",
            "Damage",
            "Sword",
            "Rifle",
            "Broadsword",
            "Sword",
            "ST",
        ]
        await gm.press(">")
        assert "Zoë Marsh" in gm.sees("sheet")
        await gm.press("f1")
        assert "Ctrl+Z" in gm.sees("list")
        await gm.press("f1", "f5")
        assert gm.app.page.active is gm.app.page.ledger


async def test_a_roll_or_an_attack_goes_back_to_the_table(table, seated):
    async with seated(table()) as gm:
        await gm.type("sheet rook", "stealth -2 dark =11")
        assert gm.log == ["roll rook Stealth -2 dark =11"]
        await gm.type("sheet zoe", "fast-talk=9")
        assert gm.log[-1] == "roll zoe Fast-Talk =9"
        await gm.type("sheet rook", "sword")
        await gm.press(*"thug +")
        assert gm.line == 'attack rook thug "Sword" +'


async def test_enter_rolls_what_showed_its_odds(table, seated, loaded):
    async with seated(loaded(table(), 5, 6, 6)) as gm:
        await gm.type("sheet rook")
        await gm.read("climbing")
        assert gm.log == ["roll rook Climbing"]
        await gm.type("sheet rook", "sword")
        await gm.read("thug")
        assert gm.log[1:] == ['attack rook thug "Sword"']


async def test_find_reaches_every_part(table, seated):
    async with seated(table(yama=WIZARD)) as gm:
        await gm.type("sheet yama")
        wanted = {"mager": "Magery", "daz": "Daze", "kick": "Kick", "climbing": "Climbing"}
        wanted |= {
            "harbour": "港の",
            "倉庫": "港の",
            "take dam": "Take damage",
            "sst": "Striking ST",
        }
        for typed, name in wanted.items():
            await gm.press(*typed)
            assert chosen(gm).startswith(name)
            await gm.press("escape")
        await gm.press(*"qqq", "enter", "ctrl+e", "tab", "down")
        assert "No match." in gm.sees("sheet")


async def test_a_value_is_changed_in_place_and_taken_back(table, seated):
    async with seated(table()) as gm:
        await gm.type("sheet rook")
        await gm.press(*"rifle", "ctrl+e")
        await gm.type("recoil", "", "recoil", "0")
        assert (gm.log, gm.line) == ([], "0")
        await gm.press("backspace", "3", "enter")
        assert gm.log == ['set rook weapon "Rifle" recoil 3']
        await gm.press("escape")
        assert "Recoil 3" in said(gm)
        await gm.press("ctrl+z")
        assert gm.app.campaign.state.profile("rook").sheet.weapons[1].recoil == 2
        await gm.press("ctrl+z")
        assert len(gm.log) == 2


async def test_a_table_within_a_row_is_changed_from_the_sheet(table, seated):
    async with seated(table()) as gm:
        await gm.type("sheet rook", "luck", "situ", "add", "at cards +1", "at cards", "bonus", "2")
        assert gm.log[-1] == 'set rook trait "Luck" situations "at cards" bonus 2'
        await gm.type("remove", "add", "in fog +1")
        assert "in fog" in gm.sees("list") and "at cards" not in gm.sees("list")


async def test_a_spell_a_pool_and_a_name_are_changed_and_a_skill_added(table, seated):
    async with seated(table(yama=WIZARD), looks=Looks(ascii=True)) as gm:
        await gm.type("sheet yama")
        for find, key, value in (("daze", "cost", "1"), ("hp", "left", "4")):
            await gm.press(*find, "ctrl+e")
            await gm.type(key, value)
            await gm.press("escape", "escape")
        await gm.type("rename", "name")
        await gm.press("ctrl+u", *'Bo "Two" Li', "enter", "escape", "escape")
        await gm.type("add", "skill", "climbing 12")
        await gm.press("escape")
        seen = " ".join(gm.sees("sheet").replace(".", "").split())
        for fact in ('Bo "Two" Li', "HP 4/10", "Daze cost 1", "Climbing 12"):
            assert fact in seen


async def test_a_replay_shows_the_sheet_as_it_was_and_changes_nothing(table, seated):
    campaign = table()
    run(campaign, "hp rook -3", "set rook dx 9")
    files = contents(campaign.folder / "sessions")
    async with seated(campaign) as gm:
        await gm.type("replay 1.1")
        await gm.press("f2", "enter")
        assert "DX 14" in gm.sees("sheet") and "REPLAY" in gm.sees("top")
        for key in ("enter", "ctrl+e", "+"):
            await gm.press(key)
            assert "only to look at" in said(gm)
    assert contents(campaign.folder / "sessions") == files


async def test_players_turn_only_to_the_sheets_of_pcs(table, seated):
    campaign = table()
    run(campaign, "thug dx =9", *["rook stealth secret =18"] * 2)
    async with seated(campaign, "watch") as gm:
        await gm.press("f2", "enter")
        turned = []
        for _ in range(3):
            turned.append(gm.app.page.who)
            assert "2/3" not in gm.sees() and "Actions" not in gm.sees()
            await gm.press(">")
        assert turned == ["rook", "zoe", "rook"]


def test_a_creature_shows_its_size_and_body(table):
    state = table(wolf=npc("Wolf", top='sm = -1\nbody = "quadruped"')).state
    cells = {cell.name: cell.value for part in parts(state, "wolf") for cell in part.cells}
    assert (cells["SM"], cells["Body"].lower()) == ("-1", "quadruped")


def test_sixty_skills_take_more_columns_on_a_larger_terminal(table):
    skills = (
        f'"鍛冶 Lore of the Far Place ({n})" = {{ base = "DX", points = 1 }}' for n in range(60)
    )
    state = table(many=sheet("Many", "\n".join(["[skills]", *skills]))).state
    for width, columns in ((38, 1), (78, 3), (118, 4)):
        rows = laid_out(parts(state, "many"), width)
        assert max(width_of(drawn(row)) for row in rows) <= width
        own = [row.cells for row in rows if row.cells and row.cells[0].part == "Skills"]
        assert (len(own), len(own[0])) == (60 // columns, columns)
        texts = {"".join(text for text, _ in placed.line) for row in own for placed in row}
        assert len(texts) == 60 and min(map(cell_len, texts)) > 20


def shown_rows(state, who, width, height):
    rows = laid_out(parts(state, who), width, height)
    return [" ".join("".join(text for text, _ in drawn(row)).split()) for row in rows]


def test_dr_is_shown_wherever_worn_gear_makes_it_differ(table):
    mail = '[[gear]]\nname = "Mail"\ndr = { torso = { all = 4, cr = 2 } }'
    helm = '[[gear]]\nname = "Helm"\ndr = { skull = 4 }'
    state = table(ann=sheet("Ann", mail, helm), bo=sheet("Bo", top="dr = 1")).state
    (row,) = [row for row in shown_rows(state, "ann", 78, 17) if "DR" in row]
    # The skull has 2 of its own.
    assert row.startswith("DR 4 (2 cr) except skull 6 eye/face/neck/") and row.endswith("foot 0")
    assert shown_rows(state, "bo", 78, 17)[1].endswith("DR 1")


def test_spare_rows_go_to_showing_an_attacks_whole_name(table):
    name = "Thrusting Broadsword of the North (Use {})"
    arms = (f'[[weapons]]\nname = "{name.format(n)}"\ndamage = "1d cut"\nlevel = 9' for n in "abcd")
    state = table(ann=sheet("Ann", *arms)).state
    assert name.format("d") in " ".join(shown_rows(state, "ann", 78, 17))
    assert "…" in " ".join(shown_rows(state, "ann", 78, 7))


async def test_the_border_counts_what_lies_below(table, seated):
    skills = (f'"Lore {n}" = {{ base = "DX", points = 1 }}' for n in range(60))
    async with seated(table(ann=sheet("Ann", "[traits]\nLuck = 15\n[skills]", *skills))) as gm:
        await gm.type("sheet ann")
        seen = gm.sees("sheet")
        assert f"▼ {60 - seen.count('Lore')} more skills, 1 trait" in seen


def test_every_key_of_a_weapon_is_offered(table):
    offered = fields_of(table().state, "rook", Subject("weapon", "Rifle"))
    assert set(settable(Weapon)) >= {"name", "recoil", "defaults", "follow_up"}
    for name, field in zip(settable(Weapon), offered, strict=False):
        assert f" {name} " in field.line("1")


@pytest.mark.parametrize("rules", RULESETS)
def test_every_cell_of_a_sample_party_is_explained_and_can_be_ruled(tmp_path, rules):
    shutil.copytree(ROOT / "saves" / "samples" / rules, tmp_path / "c")
    campaign = Campaign.open(tmp_path / "c")
    state = campaign.state
    for who in state.characters:
        cells = [cell for part in parts(state, who) for cell in part.cells]
        for cell in cells:
            assert (
                cell.value in cell.working()
                or cell.name in state.profile(who).pools
                or (cell.name in ("Move", "Load", "Body", "Grab"))
            )
            assert not (cell.run.startswith("roll") and campaign.preview(cell.run).refused)
        # One row of each kind: giving a key the value that it shows must be understood.
        for subject in {
            cell.subject.section: cell.subject for cell in cells if cell.subject
        }.values():
            for field in every_field(state, who, subject):
                if field.label == "Count":
                    assert not campaign.preview(field.line(str(int(field.value) + 1))).refused
                elif field.value and not field.label.endswith(" left"):
                    preview = campaign.preview(field.line(field.value))
                    assert not preview.refused, field.line(field.value)
