"""A duration may be said in words wherever it may be given in figures."""

from tests.rules.playing import run


def test_time_passes_by_what_was_said(table):
    campaign = table("gurps4e", ann='name = "Ann"')
    for line, minutes in {
        "rest a week": 7 * 24 * 60,
        "rest an hour": 60,
        "rest ann a day": 24 * 60,
        "rest half an hour ann": 30,
        "rest for a quarter of an hour": 15,
        "rest a 10min": 10,
        "sleep Eight Hours": 480,
        "recover two days": 2 * 24 * 60,
        "time an hour and a half": 90,
        "time 2 and a half hours": 150,
        "time a half hour": 30,
    }.items():
        before = campaign.state.clock
        assert campaign.do(line).state.clock - before == 60 * minutes, line


def test_an_effect_and_a_timer_keep_the_rest_of_their_words(table):
    campaign = table("gurps4e", ann='name = "Ann"')
    lines = "mod ann -2 drunk for half an hour", "mod ann -1 wish for a drink"
    state = run(campaign, *lines, "timer an hour a day of food left").state
    effects = [(x.name, x.ends) for x in state.characters["ann"].effects]
    assert effects == [("drunk", 1800), ("wish for a drink", None)]
    assert [(x.text, x.due) for x in state.timers] == [("a day of food left", 3600)]


def test_a_poison_is_read_as_a_book_gives_it(table):
    campaign = table("gurps4e", ann='name = "Ann"')
    for words in ("every hour x3 HT-2", "every Hour x3 resist -2", "every 1h x3 ht -2"):
        timer = campaign.do(f"poison ann 1d after a minute {words}").state.timers[-1]
        assert (timer.due, timer.every, timer.times, timer.dose.resist) == (60, 3600, 3, -2)
