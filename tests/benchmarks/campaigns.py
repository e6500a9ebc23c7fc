"""Long campaigns: four sessions are played as real commands, then copied under new numbers."""

import random
import re
import shutil
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cache, partial

from rules.errors import Refusal
from saves.campaign import Campaign
from saves.demo import SAMPLES
from saves.seat import Seat

SESSION = 500
# The sessions that are played. One copy in ten is of the session that corrects the one before it.
FIRST, USUAL, CORRECTING, OPEN = 1, 2, 3, 4
TRAITS = {
    "osric": ["stealth", "lockpicking", "fast-talk", "streetwise", "climbing", "per", "tactics"],
    "jorun": ["intimidation", "swimming", "stealth", "lifting", "will", "first aid"],
    "vesna": ["tracking", "stealth", "observation", "fen lore", "camouflage", "per"],
    "ilka": ["research", "thaumatology", "occultism", "stealth", "will"],
}
MODIFIERS = ["", "", "", " -2 dark", " +1 good tools", " -4 haste", " -1 rain", " secret"]
NOTES = [
    "note The ferryman will take them as far as the weir, and not a yard further.",
    "note A lamp shows in the tower, twice, and goes out.",
    "gmnote The prior knows that they have the ledger.",
]


def new_campaign(folder):
    """The sample's party, with nothing played."""
    shutil.copytree(SAMPLES / "house", folder, ignore=shutil.ignore_patterns("past.txt"))
    return folder


def _scene(dice):
    """A few lines that belong together. One that is paired with a name is typed at their seat."""
    who = dice.choice(list(TRAITS))
    trait = dice.choice(TRAITS[who])
    roll = f"{who} {trait}{dice.choice(MODIFIERS)}"
    grapple = ["grab jorun tolliver", "break tolliver jorun", "release jorun tolliver"]
    blows = ["attack osric guard1 backsword", "next", "attack jorun guard1 mallet", "next"]
    mending = ["attack guard1 osric", "fight end", "rest 60"]
    torch = [f"give {who} Torch weight 1", f"give stash Torch from {who}", "lose stash Torch"]
    arrows = ["money vesna +4 eels sold", "buy vesna 2 Arrow 4", ("vesna", "use 2 Arrow")]
    scenes = [
        (40, [roll]),
        (16, [(who, trait)]),
        (3, [f"ask {who} {trait}", (who, "answer")]),
        (1, torch),
        (1, arrows),
        (2, ["time +10min"]),
        (1, ["timer 20min The watch changes", f"mod {who} -1 chilled for 10min", "time +30min"]),
        (2, [f"cast ilka Fen Mantle at {who}", "rest 20"]),
        (2, [("ilka", "cast Detect Magic"), "rest 20"]),
        (6, [f"roll party {dice.choice(['per', 'stealth', 'will'])}"]),
        (6, [f"contest {who} {trait} vs maud per"]),
        (3, grapple),
        (1, ["fight", *blows, *mending]),
        (9, [dice.choice(NOTES)]),
        (2, [f"award {who} +1 good play"]),
        (3, [roll, "undo"]),
    ]
    weights, lines = zip(*scenes, strict=True)
    return dice.choices(lines, weights)[0]


def _lines(session, dice):
    yield from ("start The long road", "osric streetwise -2 =14", "spawn 1 guard")
    if session == CORRECTING:
        yield f"fix {session - 1}.2 +1"
    # The award covers the purchase, whichever session comes before this one.
    for who, traits in TRAITS.items():
        yield from (f"award {who} +12 training", f"spend {who} {traits[session]}")
    while True:
        yield from _scene(dice)


def _close(campaign):
    """Leave everyone as the session found them, so that any session can follow any other."""
    for who in ("osric", "jorun"):
        yield f"hp {who} +{campaign.state.characters[who].lost.get('HP', 0)}"
    yield from ("fight end", "release jorun tolliver")


def play(folder):
    """The text of each played session. Each has a date of its own, and the last is today's."""
    campaign, dice = Campaign.open(new_campaign(folder), cache=False), random.Random(1)
    windows = {who: Campaign.open(folder, cache=False) for who in TRAITS}
    seats = {who: Seat(window, who) for who, window in windows.items()}
    run = partial(_run, campaign, seats)
    now = datetime.now(UTC)
    for session in (FIRST, USUAL, CORRECTING, OPEN):
        start = now - timedelta(weeks=OPEN - session, hours=1)
        for window in (campaign, *windows.values()):
            window.roller = lambda sides: dice.randint(1, sides)
            window.clock = partial(_time, window, session, start)
        lines = _lines(session, dice)
        run(lines, SESSION - 10)
        run(_close(campaign), SESSION)
        run(iter(lambda: "vesna per", None), SESSION - (session != OPEN))
        if session != OPEN:
            campaign.do("end")
    return {n: campaign.log.files.first(n).read_text("utf-8") for n in campaign.log.sessions()}


def _time(campaign, session, start):
    """An entry's time goes by its number, so that any session can vouch for any other."""
    log = campaign.history.latest
    return start + timedelta(seconds=5 * (log.last_number if log and log.session == session else 0))


def _run(campaign, seats, lines, last):
    """Up to entry number `last`. The dice can make a line impossible, as when a grab misses."""
    for line in lines:
        with suppress(Refusal):
            ref = campaign.do(line).entry.ref if isinstance(line, str) else _at_seat(seats, *line)
            if ref.entry == last:
                return


def _at_seat(seats, who, line):
    return seats[who].do(line).ref


def _moved(text, played, session, weeks):
    """The sessions are a week apart, so a time in the one before moves by as many weeks."""

    @cache
    def earlier(day):
        return f'at = "{date.fromisoformat(day) - timedelta(weeks=weeks)}'

    text = re.sub(r'at = "(\d{4}-[\d-]{5})', lambda found: earlier(found[1]), text)
    # A copied purchase would claim the level that its model reached, and be warned of.
    text = text.replace('\nresult = "', f'\nresult = "In session {session}, ')
    for form, back in (
        ("\nsession = {}\n", 0),
        ("ession {} ", 0),
        ("Hashmark session {}\n", 0),
        ("{{ session = {},", 1),
        ("\n# {}.", 0),
        ("\npast_session = {}\n", 1),
        ('"fix {}.', 1),
    ):
        text = text.replace(form.format(played - back), form.format(session - back))
    return text


def generate(folder, played, entries):
    """Write a campaign with a session each week, and give the number of its events."""
    (new_campaign(folder) / "sessions").mkdir()
    last, events = entries // SESSION, 0
    for session in range(1, last + 1):
        model = {1: FIRST, last: OPEN}.get(session, USUAL if session % 10 else CORRECTING)
        text = _moved(played[model], model, session, (last - session) - (OPEN - model))
        (folder / "sessions" / f"{session:04}.toml").write_text(text, encoding="utf-8")
        events += text.count("\n[[event]]\n")
    return events
