"""Random nights of play, and what must hold after every line of one."""

import random

from rules.errors import Refusal
from rules.log.replay import Replay
from rules.views.entries import entry_rows
from rules.views.view import View
from saves.campaign import Campaign

PCS = ("rook", "zoe")
PEOPLE = (*PCS, "thug", "guard1", "guard2")
TRAITS = ("stealth", "per", "dx", "wrestling", "broadsword", "12", "dodge")
TAILS = ("", "", "", "-2 dark", "+3", "secret", "nohash", "=17", "=4", "=15", "=fail", "force")
GUARDS = ("", "", "dodge", "parry retreat", "nodef", "@arm", "@skull", "=6 =15")


def any_line(dice: random.Random, campaign: Campaign) -> str:
    """A likely command; a good many are refused."""
    pick, history = dice.choice, campaign.history
    a, b = dice.sample(PEOPLE, 2)
    pc, trait, tail, guard = pick(PCS), pick(TRAITS), pick(TAILS), pick(GUARDS)
    session = pick(history.sessions[-3:] or [1])
    last = history.session_log(session).last_number if history.sessions else 1
    ref = f"{session}.{dice.randint(max(1, last - 12), max(1, last))}"
    part = pick(("", "", "", ".2", ".3"))
    change = pick(("+6", "-5", "=16", "=5", "secret", "public", "hash", "dodge", a, trait))
    rolls = [
        f"{pc} {trait} {tail}", f"{pc} stealth =16", f"{a} {trait} {tail}", f"party {trait} {tail}",
        f"contest {a} dx {tail} vs {b} per", f"regular {a} dx vs {b} ht {tail}",
        f"fright {a} {tail}", f"react {pc}", f"effort {a}", f"cast zoe daze vs {b} {tail}",
    ]  # fmt: skip
    fights = [
        f"grab {a} {b} {guard} {tail}", f"break {a} {guard}", f"hold {a} {b} 7", f"release {a}",
        f"lock {a} {guard}", f"takedown {a} {tail}", f"attack {a} {b} {guard} {tail}", f"a {b}",
        f"hit {a} 1d+1 cut @random", f"hp {a} +9", f"fp {a} -4", "rest 30", f"clear {a} all",
        "spawn 2 guard", f"keep {a}", "fight", "next", "next", "fight end", "mod -1 rain",
    ]  # fmt: skip
    points = [
        f"award {pc} 2", f"award {pc} -1", f"spend {pc} stealth", f"spend {pc} stealth 1",
        f"hash {pc} stealth +2", f"disad {pc} 1", f"set {a} dx 12", f"away {a}", f"back {a}",
        "start", "end", "start", "gmnote hush",
    ]  # fmt: skip
    mending = [
        "undo", "redo", f"undo {ref}", f"undo {ref}", f"fix {ref}{part} {change}",
        f"fix {ref} {change}", f"reroll {ref}{part}", "reroll",
    ]  # fmt: skip
    return pick(pick((rolls, fights, points, mending)))


def play_night(campaign: Campaign, seed: int, lines: int) -> dict:
    """Gives the logged state that was live after each entry."""
    dice, live = random.Random(seed), {}
    for _ in range(lines):
        line, before = any_line(dice, campaign), campaign.state
        while line:
            try:
                ref = campaign.do(line).entry.ref
                live[ref] = campaign.history.state
                line = ""
            except Refusal as refusal:
                assert campaign.state == before, line
                line = getattr(refusal, "together", "") if dice.random() < 0.5 else ""
        assert not campaign.history.faults
        for character in campaign.state.characters.values():
            account = character.account
            assert min([account.free, *account.tied.values(), *account.hashes.values()]) >= 0
    return live


def check_replays(campaign: Campaign, live: dict) -> None:
    fresh, cached = Campaign.open(campaign.folder, cache=False), Campaign.open(campaign.folder)
    assert fresh.state == cached.state == campaign.state
    for session in fresh.history.sessions:
        assert cached.history.summary(session) == fresh.history.summary(session)
        replay = Replay(cached.log, session)
        for frame in range(len(replay)):
            ref = replay.ref(frame)
            assert replay.state(frame) == cached.at(*ref) == live[ref], ref
        night = fresh.history.session_log(session)
        seen = View(fresh.history, players=True).session(session)
        for place, entry in enumerate(night.entries):
            assert bool(entry_rows(night, place)) == bool(entry.number), entry.line
            told = seen.rows(place)
            assert not any("secret" in row.sentence or "hush" in row.sentence for row in told)
