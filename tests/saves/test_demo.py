"""The sample campaign that `hashmark demo` opens."""

from saves import Campaign, demo
from tests.saves.running import hashmark


def test_the_sample_is_sound_and_has_something_in_every_pane():
    folder = demo.demo_folder()
    told = "Read 7 sheets, 1 encounter, 1 table and replayed 2 sessions: no errors, 0 warnings.\n"
    assert hashmark(folder, "check") == (0, told, "")
    state = Campaign.open(folder).state
    assert (state.session, state.open, state.fight, len(state.holds)) == (2, False, None, 1)
    assert {state.profile(pc.id).sheet.path for pc in state.pcs} == {"mundane", "supernatural"}
    assert all(pc.account.free for pc in state.pcs)
    assert any(2 in pc.account.hashes.values() for pc in state.pcs)


def test_the_demo_is_kept_between_runs_and_reset_to_the_very_same_state():
    campaign = Campaign.open(demo.demo_folder())
    fresh = campaign.state
    campaign.do("hp vesna -5")
    assert "HP 7/12" in hashmark(".", "demo").out
    again = hashmark(".", "demo", "--reset")
    assert "HP 7/12" not in again.out and "erased" not in again.out
    assert Campaign.open(campaign.folder).state == fresh
