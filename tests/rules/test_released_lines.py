"""Lines that the first release took, and that later words and checks must not refuse or misread."""

import pytest

from tests.rules.playing import refused, run, shown


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("award rook 1 found the secret", "(found the secret)"),
        ("award rook 1 kept Zoë's secret", "(kept Zoë's secret)"),
        ("disad rook 1 stubborn about a secret", "about a secret)"),
        ("hp rook -1 sword +1", "-1 HP (sword +1)"),
        ("spawn 1 Sword +1", "Sword +1 1"),
        ("mod -2 corridor 12", "-2 corridor 12"),
        ("mod rook -1 drunk 3", "-1 drunk 3"),
        ("mod rook -1 knows the secret", "-1 knows the secret"),
        ("rook stealth -2 room 12 =9", "-2 room 12, rolled 9"),
    ],
)
def test_free_words_that_are_no_plain_slip(table, line, told):
    assert told in run(table(), line).text


def test_a_signed_number_that_ends_a_reason_is_remarked_on(table):
    campaign = table()
    assert "`-2` is read as part of the reason" in run(campaign, "hp rook -3 trap -2").text
    pool = shown(campaign, "rook")["pools"]["HP"]
    assert pool["current"] == pool["max"] - 3


def test_the_noun_secret_hides_nothing(table):
    assert "(paid for the secret)" in run(table(), "hp rook -1 paid for the secret").text


def test_a_lasting_modifier_still_needs_words(table):
    assert "second number" in refused(table(), "mod rook -1 3")
