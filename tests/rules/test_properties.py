"""What holds for any line and any night."""

import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules import interpreter
from rules.errors import Refusal
from rules.language.verbs import VERBS
from rules.play.answers import Question
from saves.campaign import Campaign
from tests.rules.nights import PEOPLE, TRAITS, check_replays, play_night
from tests.rules.playing import no_dice, run

KEYWORDS = sorted({word for v in VERBS.values() for word in re.findall("[a-z]{2,}", v.usage)})
VALUES = '0 1 3 1.2 0.5 100000 -2 +3 2d+1 cut =3 =10 =? =3,4,4 =skip =!5 @ @arm 9yd "" ('.split()  # noqa: SIM905
NAMES = st.sampled_from(PEOPLE)
WORDS = st.one_of(NAMES, *map(st.sampled_from, (TRAITS, KEYWORDS, VALUES)))
LINES = st.builds(
    lambda verb, names, words: " ".join([verb, *names, *words]),
    st.sampled_from(["", *VERBS]),
    st.lists(NAMES, max_size=2),
    st.lists(WORDS, max_size=4),
)
QUESTIONS = [Question("defence", ""), Question("effect", "", kind="dice")]


@pytest.mark.parametrize("lines", [st.text(), LINES], ids=["any text", "the language's words"])
def test_any_line_gives_a_result_or_a_refusal(table, lines):
    campaign = table()
    run(campaign, "spawn 2 guard", "hold thug rook 9", "fight", "rook dx")
    roller = campaign.roller

    @settings(max_examples=300)
    @given(lines)
    def check(line):
        before, campaign.roller = campaign.state, no_dice
        preview = campaign.preview(line)
        campaign.roller = roller
        for question in QUESTIONS:
            with suppress(Refusal):
                interpreter.reply(line, question)
        try:
            assert campaign.do(line).text
        except Refusal:
            assert campaign.state == before
        else:
            assert not preview.refused and not preview.unfinished

    check()
    assert Campaign.open(campaign.folder, cache=False).state == campaign.state


@pytest.mark.parametrize("seed", range(4))
def test_a_random_campaign_replays_as_it_was_played(table, seed):
    campaign = table()
    live = play_night(campaign, seed, 250)
    assert len({ref.session for ref in live}) > 1
    check_replays(campaign, live)
