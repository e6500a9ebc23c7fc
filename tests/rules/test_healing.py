"""First Aid, recovery, waking and the rest, under every ruleset."""

import pytest

from rules.book.ruleset import RULESETS
from rules.units import DAY, HOUR, MINUTE
from tests.rules.playing import left, loaded, no_dice, npc, refused, rolls, run, sheet, shown

MEDIC = sheet("Doc", '[skills]\n"First Aid" = { level = 12 }', DX=8)


@pytest.fixture(params=RULESETS)
def ward(request, table):
    """Ann has HT 11, and whatever else is asked for."""

    def make(*tables, settings="", **scores):
        ann = sheet("Ann", *tables, **{"HT": 11} | scores)
        campaign = table(request.param, settings, ann=ann, doc=MEDIC)
        campaign.roller = no_dice
        return campaign

    return make


@pytest.fixture
def plain(table):
    def make(*tables, settings="", **scores):
        doc = sheet("Doc", '[skills]\n"First Aid" = { level = 12 }\nPhysician = { level = 12 }')
        ann = sheet("Ann", *tables, **{"HT": 11} | scores)
        return table("gurps4e", settings, ann=ann, doc=doc)

    return make


def traits(*names):
    return "[traits]\n" + "\n".join(f'"{name}" = {{}}' for name in names)


def conditions(campaign):
    return shown(campaign, "ann")["conditions"]


def test_first_aid_is_multiplied_for_high_hp(ward):
    campaign = ward(HP=24)
    run(campaign, "hp ann -20", "aid doc ann =pass =4")
    assert (left(campaign, "ann"), campaign.state.clock) == (4 + 4 * 2, 10 * MINUTE)


@pytest.mark.parametrize(
    ("level", "minutes", "of_a_six"),
    [
        (0, 30, 2), (1, 30, 2), (2, 30, 3), (3, 30, 3), (4, 30, 4), (5, 20, 4), (6, 20, 5),
        (7, 20, 5), (8, 10, 6), (9, 10, 7), (12, 10, 7),
    ],
)  # fmt: skip
def test_first_aid_by_tech_level(plain, level, minutes, of_a_six):
    campaign = plain(settings=f"tech_level = {level}")
    run(campaign, "hp ann -9", "aid doc ann =10 =6")
    assert (left(campaign, "ann"), campaign.state.clock) == (1 + of_a_six, minutes * MINUTE)


@pytest.mark.parametrize(("dice", "gain"), [("=10 =1", 1), ("=3", 3), ("=13", 0), ("=18", -2)])
def test_first_aids_outcomes(plain, dice, gain):
    campaign = plain(settings="tech_level = 3")
    run(campaign, "hp ann -5", f"doc aid ann {dice}")
    assert left(campaign, "ann") == 5 + gain


def test_first_aid_can_be_fixed_and_shared(plain):
    campaign = plain()
    run(campaign, "hp party -5", "aid doc ann =13", "fix 2 +1 kit =? =3")
    run(campaign, "aid ann doc meanwhile =pass =2")
    assert (left(campaign, "ann"), left(campaign, "doc"), campaign.state.clock) == (8, 7, 600)


def test_bandaging_is_part_of_first_aid_and_each_is_once_for_a_wound(ward):
    campaign = ward()
    assert "Ann was not hurt" in campaign.do("bandage doc ann meanwhile").text
    run(campaign, "hp ann -8", "bandage doc ann")
    assert (left(campaign, "ann"), campaign.state.clock) == (3, MINUTE)
    assert "already" in refused(campaign, "bandage doc ann")
    run(campaign, "aid doc ann =pass =4")
    assert left(campaign, "ann") == 2 + 4
    assert "already" in refused(campaign, "aid doc ann")
    run(campaign, "hp ann -1", "aid doc ann =pass =2")
    assert left(campaign, "ann") == 7


def test_natural_recovery_goes_day_by_day_and_earns_nothing(ward):
    campaign = ward()
    run(campaign, "hp ann -5", "hp doc -1", "fp ann -4")
    receipt = campaign.do("recover 3 =11 =12 =12 =10 =5")
    assert (left(campaign, "ann"), left(campaign, "doc")) == (7, 10)
    assert left(campaign, "ann", "FP") == 11 and shown(campaign, "ann")["hashes"] == {}
    assert "Ann recovery: HT 11, rolled 11, 12, 5: 2 of 3 made; +2 to HP 7/10." in receipt.text
    campaign.do(f"fix 1.{receipt.entry.number}.3 =9")
    assert left(campaign, "ann") == 8


def test_only_a_rest_that_keeps_time_heals(ward):
    campaign = ward()
    run(campaign, "hp ann -5", "rest 2880", "day")
    assert left(campaign, "ann") == 5
    run(campaign, "rest 2 days =9 =9", "time +5 days")
    assert left(campaign, "ann") == 7


@pytest.mark.parametrize(
    ("trait", "level", "gain"), [("Rapid Healing", 16, 2), ("Very Rapid Healing", 16, 4)]
)
def test_rapid_healing(ward, trait, level, gain):
    campaign = ward(traits(trait), HP=20)
    assert rolls(campaign, "hp ann -10", "recover 1 =15")[0].target == level
    assert left(campaign, "ann") == 10 + gain


@pytest.mark.parametrize(("care", "gain"), [(4, 2), (12, 1), (13, 0), (18, -1)])
def test_a_physicians_care(ward, care, gain):
    campaign = ward()
    made = rolls(campaign, "hp ann -6", f"recover 1 under 12 =12 care={care}")
    assert (made[0].target, left(campaign, "ann")) == (12, 4 + 1 + gain)


def test_a_physician_in_the_party_is_named_and_rolls_by_tech_level(plain):
    campaign = plain(settings="tech_level = 4")
    assert "`under doc`" in run(campaign, "hp ann -9", "recover 1 =17").text
    made = rolls(campaign, f"recover 7 ann under doc {'=16 ' * 7} care=9 care=9")
    assert [roll.who for roll in made].count("doc") == 2 and left(campaign, "ann") == 3
    assert rolls(campaign, "recover 1 under 11 =9")[0].target == 11


@pytest.mark.parametrize(
    ("trait", "lost", "regained"),
    [("Luck", 4, 2), ("Fit", 4, 4), ("Very Fit", 2, 4), ("Unfit", 8, 2), ("Very Unfit", 8, 1)],
)
def test_fitness(ward, trait, lost, regained):
    campaign = ward(traits(trait), FP=20)
    run(campaign, "fp ann -6", "exert ann 3 march", "effort ann =10")
    assert left(campaign, "ann", "FP") == 14 - lost
    campaign.do("rest 20")
    assert left(campaign, "ann", "FP") == 14 - lost + regained


def test_being_fit_does_not_hasten_what_spells_took(plain):
    campaign = plain(traits("Very Fit"), "[spells]\nLight = { level = 12, cost = 4 }")
    run(campaign, "cast ann light =10", "fp ann -2", "rest 20")
    assert left(campaign, "ann", "FP") == 11 - 4 - 2 + 2 + 1


@pytest.mark.parametrize("rules", ["house", "gurps4e"])
@pytest.mark.parametrize(("level", "gain"), [(14, 1), (15, 2), (20, 5)])
def test_recover_energy(table, rules, level, gain):
    spells = f'[spells]\n"Recover Energy" = {{ level = {level} }}'
    campaign, pool = table(rules, ann=sheet("Ann", spells)), "QP" if rules == "house" else "FP"
    run(campaign, f"{pool} ann -8", "rest 10")
    assert left(campaign, "ann", pool) == 2 + gain


def test_an_energy_reserve_refills_without_rest_and_stops_at_0(ward):
    campaign = ward('[custom]\n"Energy Reserve" = { value = 6, pool = true }')
    run(campaign, 'pool ann "Energy Reserve" -9', "fp ann -3", "time +15min", "time +5min")
    assert (left(campaign, "ann", "ENERGY RESERVE"), left(campaign, "ann", "FP")) == (2, 8)


@pytest.mark.parametrize(
    ("kind", "span", "gain"),
    [("Slow", "12h", 2), ("Regular", "90min", 3), ("Fast", "1min", 2), ("Very Fast", "2s", 4)],
)
def test_regeneration_adds_up_across_passages(ward, kind, span, gain):
    campaign = ward(traits(f"Regeneration ({kind})"))
    run(campaign, "hp ann -9", f"time +{span}", f"time +{span}")
    assert left(campaign, "ann") == 1 + gain


def test_regeneration_in_a_fight_and_none_for_the_dead(table):
    troll = npc("Troll", traits("Regeneration (Very Fast)"), HP=20, DX=8)
    campaign = table(ann=sheet("Ann"), troll=troll)
    run(campaign, "fight ann troll", "hp troll -9", "next", "next")
    assert left(campaign, "troll") == 11 + 2
    run(campaign, "condition troll dead", "time +1h")
    assert left(campaign, "troll") == 13


def test_regeneration_outruns_a_mortal_wound(ward):
    campaign = ward(traits("Regeneration (Fast)"))
    run(campaign, "hp ann -22", "condition ann mortally wounded", "time +1h")
    assert (conditions(campaign), left(campaign, "ann")) == (["lying"], 10)


def test_waking_above_0_hp(ward):
    campaign = ward()
    run(campaign, "condition ann unconscious", "time +14min")
    assert "unconscious" in conditions(campaign)
    assert "Ann is no longer unconscious" in campaign.do("time +1min").text


def test_waking_hourly(ward):
    campaign = ward()
    run(campaign, "hp ann -19", "condition ann unconscious", "time +30min")
    assert len(rolls(campaign, "time +10h wake=12 wake=11")) == 2
    assert "unconscious" not in conditions(campaign)


def test_sinking(ward):
    campaign = ward()
    run(campaign, "hp ann -20", "condition ann unconscious", "time +11h")
    made = rolls(campaign, "time +10 days =12 =11 =12")
    assert [roll.action for roll in made] == ["waking", "sinking", "sinking"]
    assert "dead" in conditions(campaign)
    run(campaign, "undo", "time +1h =12", "stabilize doc ann +5 hospital =pass", "time +10 days")
    assert "unconscious" in conditions(campaign) and "dead" not in conditions(campaign)


@pytest.mark.parametrize(("dice", "end"), [("=11 =12", "dead"), ("=11 =4", "unconscious")])
def test_a_mortal_wound(ward, dice, end):
    campaign = ward()
    run(campaign, "hp ann -20", "condition ann mortally wounded", f"time +2h {dice}")
    assert end in conditions(campaign)


def test_a_released_rest_rolls_nothing_and_says_so(ward):
    campaign = ward()
    run(campaign, "hp ann -20", "condition ann mortally wounded")
    assert "mortal wound was not rolled for" in campaign.do("rest 60").text


def test_surgery_is_harder_on_worse_wounds(plain):
    campaign = plain()
    run(campaign, "set doc surgery 14", "hp ann -40", "condition ann mortally wounded")
    assert rolls(campaign, "stabilize doc ann =12")[0].target == 12
    assert conditions(campaign)[0] == "unconscious"


@pytest.mark.parametrize(("hp", "penalty"), [(-29, 0), (-30, 2), (-39, 2), (-40, 4)])
def test_surgery_is_at_2_less_from_three_times_hp_and_4_from_four(plain, hp, penalty):
    campaign = plain()
    run(campaign, "set doc surgery 14", f"hp ann {hp - 10}", "condition ann mortally wounded")
    assert rolls(campaign, "stabilize doc ann =9")[0].target == 14 - penalty


def crippled(campaign):
    loaded(campaign, 1, 2)
    run(campaign, "fight", "hit ann 6 cr @left arm =pass", "time +1s", "fight end")
    return campaign


def test_a_passing_crippling_lasts_until_hp_are_full(ward):
    campaign = crippled(ward())
    run(campaign, "rest 10 cripple=11", "hp ann +5")
    assert "crippled left arm" in conditions(campaign)
    assert "no longer crippled" in campaign.do("recover 1 =9").text


def test_a_lasting_crippling_takes_months(ward):
    campaign = crippled(ward())
    run(campaign, "hp ann +6", "time +59 days cripple=12 months=2")
    assert "crippled left arm" in conditions(campaign)
    campaign.do("time +1 day")
    assert conditions(campaign) == []


def test_a_critical_failure_cripples_for_good(ward):
    campaign = crippled(ward())
    run(campaign, "time +1h =18", "hp ann +6", "time +50 years")
    assert "crippled left arm" in conditions(campaign)


@pytest.mark.parametrize(("level", "months"), [(4, 3), (5, 2), (6, 1), (8, 1)])
def test_a_physician_shortens_a_crippling(plain, level, months):
    campaign = crippled(plain(settings=f"tech_level = {level}"))
    campaign.do("time +1s cripple=12 months=3")
    assert campaign.state.characters["ann"].effects[0].ends == 1 + months * 30 * DAY


def test_bleeding(ward):
    campaign = ward(settings="bleeding = true", HP=30)
    run(campaign, "hit ann 12 pi", "time +59s")
    made = rolls(campaign, "time +1h =9 =10 =18 =8 =8 =8")
    assert [roll.target for roll in made] == [9, 9, 9, 8, 8, 8]
    assert left(campaign, "ann") == 30 - 12 - 1 - 3 and "bleeding" not in conditions(campaign)


@pytest.mark.parametrize("line", ["time +1h =4", "bandage doc ann", "aid doc ann =pass =1"])
def test_what_stops_bleeding(ward, line):
    campaign = ward(settings="bleeding = true")
    assert "Ann is bleeding" in campaign.do("hit ann 2 cut").text
    campaign.do(line)
    assert "bleeding" not in conditions(campaign)


def test_who_does_not_bleed(plain):
    on = "bleeding = true"
    bloodless = plain(traits("Injury Tolerance (No Blood)"), settings=on)
    for campaign, kind in ((plain(), "cut"), (plain(settings=on), "cr"), (bloodless, "cut")):
        campaign.do(f"hit ann 2 {kind}")
        assert "bleeding" not in conditions(campaign)


def test_missed_sleep(ward):
    campaign = ward(settings="missed_sleep = true")
    for line, fp in [
        ("time +16h", 11), ("time +1min", 10), ("time +8h", 8), ("rest 60", 8), ("sleep 7h", 8),
        ("sleep 1h", 9), ("sleep 1h", 10), ("time +16h", 10), ("sleep 6h", 10), ("time +12h", 10),
        ("time +1s", 9), ("recover 2", 11),
    ]:  # fmt: skip
        campaign.do(line)
        assert left(campaign, "ann", "FP") == fp, line


def test_the_drowsy_doze_off(ward):
    campaign = ward(settings="missed_sleep = true")
    run(campaign, "away doc", "time +36h")
    assert left(campaign, "ann", "FP") == 5
    assert "Ann falls asleep" in campaign.do("rest 12h doze=10 doze=11").text
    assert left(campaign, "ann", "FP") == 5 - 1 + 1


def test_sleep_is_not_missed_unless_the_campaign_says(ward):
    campaign = ward()
    campaign.do("time +48h")
    assert left(campaign, "ann", "FP") == 11


def test_cyclic_poison(ward):
    campaign = ward()
    run(campaign, "poison ann 1d after 10min every 1h x3 -2", "time +9min")
    made = rolls(campaign, "time +1 day =10 =2 =10 =3 =10 =1")
    assert [roll.target for roll in made] == [9, 9, 9] and left(campaign, "ann") == 4
    run(campaign, "undo", "time +1 day =10 =2 =9")
    assert (left(campaign, "ann"), campaign.state.timers) == (8, ())


def test_poison_without_a_delay_bites_at_once(ward):
    campaign = ward()
    loaded(campaign, 4, 4, 4)
    campaign.do("poison ann 2 fat every 1h x2")
    assert left(campaign, "ann", "FP") == 9 and campaign.state.timers[0].due == HOUR


def test_ablative_dr_heals_as_hp_do(plain):
    armour = "[dr]\nall = { all = 6, ablative = true }"
    troll = plain(traits("Regeneration (Fast)"), armour)
    assert run(troll, "hit ann 5 burn", "time +2min").state.characters["ann"].lost == {"DR": 3}
    campaign = plain(armour)
    run(campaign, "hit ann 5 burn", "recover 2 =9 =12", "hp ann +2")
    assert campaign.state.characters["ann"].lost == {"DR": 2}


def test_waking_follows_an_undo(ward):
    campaign = ward()
    run(campaign, "condition ann unconscious", "time +10min", "time +10min", "undo 2")
    assert "unconscious" in conditions(campaign)


def test_the_exhausted_wake_once_they_have_rested(ward):
    campaign = ward()
    run(campaign, "fp ann -13", "condition ann unconscious", "time +29min")
    assert "unconscious" in conditions(campaign)
    assert campaign.do("time +1h").text.count("no longer unconscious") == 1
