"""A character reopened in the builder."""

from rules.rulings.rebuilding import Rebuilder
from tests.rules.playing import sheet


def test_a_trait_at_its_usual_price_gives_that_price_back(table):
    state = table(ann=sheet("Ann", "[traits]\nLuck = 15\nFit = 5")).state
    builder = Rebuilder(state.book, state.characters["ann"])
    assert (builder.changes, builder.cost) == ([], 0)
    builder.set_trait("Fit", None)
    assert (list(builder.profile.sheet.traits), builder.cost) == (["Luck"], -5)
