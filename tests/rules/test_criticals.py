"""The critical tables. Each expected wound is worked out beside it."""

import pytest

from rules.book.ruleset import RULESETS
from rules.errors import Refusal
from rules.fights.events import CriticalRead
from rules.health.events import Wounded
from rules.log.rolled import Remarked, Thrown
from rules.play.answers import Question
from tests.rules.playing import edit, left, loaded, npc, of, rolls, run, sheet, target


def weapon(name, damage, *keys):
    return "\n".join(
        ["[[weapons]]", f'name = "{name}"', "level = 14", f'damage = "{damage}"', *keys]
    )


ARMS = (
    weapon("Sword", "2d cut", 'skill = "Broadsword"'),
    weapon("Club", "sw cr", 'skill = "Broadsword"'),
    weapon("Spear", "2d imp", 'skill = "Broadsword"'),
    weapon("Rifle", "2d pi", 'skill = "Guns (Rifle)"', "rate_of_fire = 3"),
)


@pytest.fixture
def duel(table):
    def make(rules="gurps4e", settings="", dr=3, hp=200):
        return table(
            rules,
            settings,
            ada=sheet("Ada", *ARMS, HP=100),
            orc=npc(
                "Orc", weapon("Axe", "1d cut", 'skill = "Broadsword"'), top=f"dr = {dr}", HP=hp
            ),
        )

    return make


def wounds(campaign, *lines):
    return of(run(campaign, *lines), Wounded)


def said(receipt):
    return " ".join(remark.text for remark in of(receipt, Remarked))


def conditions(campaign, who):
    return campaign.state.characters[who].conditions


def state_of(campaign, name, who="ada"):
    item = campaign.state.profile(who).items[name]
    return "broken" if item.broken else "dropped" if item.dropped else "held"


# 5 cut on DR 3 is (5 - 3) x 1.5 = 3.
@pytest.mark.parametrize(
    ("totals", "injury"),
    [((3, 18), 18), ((4, 17), 6), ((5, 16), 10), ((6, 15), 13), ((7, 8, 9, 10, 11, 12, 13, 14), 3)],
)
def test_the_hit_table(duel, totals, injury):
    campaign = duel()
    for total in totals:
        (wound,) = wounds(campaign, f"attack ada orc sword =3 =? =5 crit={total}")
        assert (wound.injury, wound.major) == (injury, total in (7, 13, 14))
        run(campaign, "undo")


# On the face; in the eye it is x4, with no DR but the orc's own 3.
@pytest.mark.parametrize(
    ("totals", "injury"),
    [
        ((3,), 18),
        ((4, 5, 17), 4),
        ((8, 9, 11, 12, 13, 14), 3),
        ((15,), 13),
        ((16,), 10),
        ((18,), 18),
    ],
)
def test_the_head_table(duel, totals, injury):
    campaign = duel()
    for total in totals:
        (wound,) = wounds(campaign, f"attack ada orc sword @face =3 =? =5 crit={total}")
        assert (wound.injury, wound.major) == (injury, total in (4, 5))
        run(campaign, "undo")


def test_a_head_blow_finds_an_eye_unless_it_is_there_already(duel):
    campaign = duel()
    assert wounds(campaign, "attack ada orc sword @skull =3 =? =5 crit=6")[0].part == "eye"
    assert wounds(campaign, "attack ada orc spear @eye =3 =? =5 crit=7")[0].major


def test_a_head_wound_deafens_or_scars(duel):
    campaign = duel(dr=0)
    run(campaign, "attack ada orc club @face =3 =? =5 =5 crit=12")
    run(campaign, "attack ada orc sword @face =3 =? =5 =5 crit=13")
    assert conditions(campaign, "orc") == ("deafened", "scarred")


@pytest.mark.parametrize("rules", RULESETS)
def test_every_ruleset_multiplies_before_dr(duel, rules):
    campaign = duel(rules)
    (wound,) = wounds(campaign, "attack ada orc rifle =3 =? =5 crit=16")
    assert wound.injury == 7
    run(campaign, "undo")
    assert left(campaign, "orc") == 200


def test_dice_and_adds(duel):
    campaign = duel(settings='dice_adds = "always"')
    # 2d cut is rolled as 3d, and DR 3 stops 4.
    assert wounds(campaign, "attack ada orc sword =3 =? =9 crit=5")[0].injury == 14
    assert wounds(campaign, "attack ada orc sword =3 =? crit=6")[0].injury == 13


def test_what_does_not_penetrate_is_no_major_wound(duel):
    assert not wounds(duel(), "attack ada orc sword =3 =? =3 crit=7")[0].major


def test_the_most_damage_leaves_the_later_dice_in_their_places(duel):
    found = rolls(duel(hp=20), "attack ada orc sword =3 =? =5 =9 crit=6")
    assert (found[-1].action, found[-1].total) == ("knockdown", 9)


def test_only_the_first_shot_is_critical(duel):
    found = wounds(duel(), "attack ada orc rifle shots 2 =3 =? =5 =5 crit=5")
    assert [wound.injury for wound in found] == [7, 2]


def test_double_shock_and_a_numb_limb(duel):
    campaign = duel(dr=0, hp=15)
    (wound,) = wounds(campaign, "attack ada orc rifle @arm =3 =? =5 crit=8")
    assert (wound.shock, wound.major) == (8, False)
    run(campaign, "time +5s")
    assert conditions(campaign, "orc") == ("crippled arm",)
    run(campaign, "time +1s")  # 16 - HT 10
    assert conditions(campaign, "orc") == ()


def test_a_lost_turn_and_a_dropped_weapon(duel):
    campaign = duel(dr=20)
    run(campaign, "fight ada orc")
    while campaign.state.turn != "ada":
        run(campaign, "next")
    run(campaign, "attack ada orc sword @face =3 =? =5 crit=8", "next")
    assert "should do nothing" in said(run(campaign, "attack orc ada =15"))
    run(campaign, "next")
    assert conditions(campaign, "orc") == ()
    run(campaign, "attack ada orc sword =3 =? =5 crit=12")
    assert state_of(campaign, "axe", "orc") == "dropped"


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("sword crit=3", "broken"),
        ("sword crit=17", "broken"),
        ("sword crit=10", "dropped"),
        ("sword crit=14", "dropped"),
        ("club crit=14", "dropped"),
        ("sword crit=7", "held"),
        ("rifle crit=4 crit2=18", "broken"),
        ("rifle crit=4 crit2=7", "dropped"),
        ("spear crit=5 crit2=9", "dropped"),
    ],
)
def test_a_miss_and_the_weapon(duel, words, wanted):
    campaign = duel()
    receipt = run(campaign, f"attack ada orc {words} =18")
    assert state_of(campaign, words.split()[0]) == wanted
    assert ("away" in said(receipt)) == (words == "club crit=14")


@pytest.mark.parametrize(
    ("words", "faces", "part", "injury"),
    [
        ("sword crit=5", (1, 4, 4), "arm", 12),
        ("sword crit=6", (6, 4, 4), "leg", 6),
        ("spear crit=5 crit2=5", (1, 4, 4), "arm", 8),
        ("punch crit=4", (), "arm", 1),
        ("kick crit=5", (6,), "leg", 4),  # thrust is 1d-2
        ("punch crit=6", (6,), "arm", 2),
        ("punch crit=15", (5,), "arm", 2),
    ],
)
def test_a_miss_that_hurts(duel, words, faces, part, injury):
    campaign = duel()
    loaded(campaign, *faces)
    (wound,) = wounds(campaign, f"attack ada orc {words} =18")
    assert (wound.who, wound.part, wound.injury) == ("ada", part, injury)


@pytest.mark.parametrize(
    "words", ["sword crit=7", "rifle crit=16", "punch crit=9", "punch crit=13"]
)
def test_off_balance_until_their_next_turn(duel, words):
    campaign = duel()
    run(campaign, "fight ada orc", f"attack ada orc {words} =18")
    assert target(campaign, "roll ada dodge =9") == 6
    run(campaign, "next", "next")
    assert target(campaign, "roll ada dodge =9") == 8


def test_falls_trips_and_knockouts(duel):
    campaign = duel()
    for words in ("sword crit=16", "punch crit=8", "kick crit=12", "punch crit=3"):
        loaded(campaign, 2, 2, 3)  # 7 fails DX 10 - 4
        run(campaign, f"attack ada orc {words} =18")
        assert campaign.state.characters["ada"].posture == "lying"
        assert ("unconscious" in conditions(campaign, "ada")) == (words == "punch crit=3")
        run(campaign, "undo")


def test_a_wrenched_arm_mends_in_half_an_hour(duel):
    campaign = duel()
    run(campaign, "attack ada orc sword =18 crit=15", "time +29min")
    assert conditions(campaign, "ada") == ("crippled arm",)
    run(campaign, "time +1min")
    assert conditions(campaign, "ada") == ()


def test_an_unready_weapon_and_a_stumble_are_remarked_on(duel):
    campaign = duel()
    run(campaign, "fight ada orc", "attack ada orc sword =18 crit=8")
    assert "is unready" in said(run(campaign, "attack ada orc sword =15"))
    assert "is unready" not in said(run(campaign, "ready ada", "attack ada orc sword =15"))
    assert "Left to you" in said(run(campaign, "attack ada orc punch =18 crit=7"))


def test_a_parry_a_grab_and_a_slam_are_fumbled_too(duel):
    campaign = duel()
    (wound,) = wounds(
        campaign, "attack ada orc rifle =15", "attack ada orc sword parry =9 =18 =5 crit=9"
    )
    assert (wound.injury, state_of(campaign, "axe", "orc")) == (3, "dropped")
    for line in ("grab ada orc", "slam ada orc 5"):
        run(campaign, f"{line} =18 crit=8")
        assert campaign.state.characters["ada"].posture == "lying"
        run(campaign, "undo")


def test_a_script_passes_over_the_table_unless_the_app_rolled(duel):
    campaign = duel()
    receipt = run(campaign, "attack ada orc sword =3 =? =5")
    assert "`crit=?` would roll it" in said(receipt)
    assert left(campaign, "orc") == 197
    run(campaign, f"fix {receipt.entry.ref} crit=16")
    assert left(campaign, "orc") == 190
    run(campaign, f"fix {receipt.entry.ref} +1")
    assert left(campaign, "orc") == 190
    run(campaign, f"fix {receipt.entry.ref} crit=skip")
    assert left(campaign, "orc") == 197
    loaded(campaign, 1, 1, 1, 6, 5, 5)
    assert wounds(campaign, "attack ada orc sword =? =? =5")[0].injury == 10


def test_the_app_offers_the_table(duel):
    with pytest.raises(Question, match="Critical hit table"):
        duel().ask("attack ada orc sword =3 =? =5")


def test_a_gang_fumbles_one_by_one(duel):
    campaign = duel()
    receipt = run(campaign, "spawn 2 orc", "gang orcs vs ada =15 =18")
    assert "`fix` on that roll" in said(receipt)
    run(campaign, f"fix {receipt.entry.ref}.2 crit=9")
    assert [state_of(campaign, "axe", who) for who in ("orc1", "orc2")] == ["held", "dropped"]


@pytest.mark.parametrize("settings", ["critical_tables = false", "[criticals]\nhit = false"])
def test_a_campaign_turns_them_off(duel, settings):
    campaign = duel(settings=settings)
    loaded(campaign, 1, 1, 1)
    receipt = run(campaign, "attack ada orc sword =? =? =5")
    assert (len(of(receipt, Thrown)), of(receipt, CriticalRead)) == (1, [])


def test_a_campaigns_own_rows_are_kept_for_the_past(duel):
    campaign = duel(settings='[criticals.hit]\n"9-11" = { text = "a fine blow", times = 4 }')
    receipt = run(campaign, "attack ada orc rifle =3 =? =5 crit=10")
    assert (of(receipt, CriticalRead)[0].text, left(campaign, "orc")) == ("a fine blow", 183)
    edit(campaign, "campaign.toml", "times = 4", "times = 1")
    run(campaign, f"fix {receipt.entry.ref}.3 =6")
    assert left(campaign, "orc") == 179
    assert wounds(campaign, "attack ada orc rifle =3 =? =5 crit=3")[0].injury == 12


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ('19 = "x"', "from 3 to 18"),
        ('"9-7" = "x"', "from 3 to 18"),
        ('5 = { text = "x", time = 2 }', 'unknown key "time"'),
        ('5 = { text = "x", times = 0 }', "from 1 to 10"),
        ('5 = { text = "x", weapon = "breaks" }', "only for a miss"),
        ("5 = { times = 2 }", '"text" is missing'),
        ('"3-4" = "x"', "row for 3 already"),
    ],
)
def test_a_bad_row_is_named_by_its_line(duel, row, why):
    campaign = duel(settings='[criticals.hit]\n3 = "fine"\n# end')
    line = (campaign.folder / "campaign.toml").read_text().split("\n").index("# end") + 1
    with pytest.raises(Refusal) as refusal:
        edit(campaign, "campaign.toml", "# end", row)
        run(campaign, "roll ada DX")
    assert why in str(refusal.value)
    assert f"line {line}" in str(refusal.value)
