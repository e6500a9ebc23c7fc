"""Events in words. The players' telling leaves out secrets and NPCs' numbers."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from rules.log import events as e
from rules.log.fold import Contradiction, apply
from rules.log.state import State
from rules.names import listed, printable
from rules.play import standing
from rules.points import counted, plain, signed
from rules.telling.rows import Row, Tone, short_name

_TONES: dict[str, Tone] = {
    "critical success": "great",
    "success": "good",
    "failure": "bad",
    "critical failure": "awful",
}
_PRESENCE = {"in": " is here", "away": " is away", "retired": " retires"}
_RULINGS = {"skip": "skipped", "pass": "ruled a success", "fail": "ruled a failure"}


def is_secret(event: e.Event) -> bool:
    return bool(getattr(event, "secret", False))


def public(events: Sequence[e.Event]) -> tuple[e.Event, ...]:
    """What players may know of an entry. One whose rolls are all secret is secret whole."""
    dice = [event for event in events if isinstance(event, e.Rolled | e.Thrown)]
    if dice and is_secret(dice[0]) and not any(isinstance(x, e.Contested) for x in events):
        opened = [event for event in dice if not is_secret(event) and ":" in event.step]
        return tuple(opened)
    return tuple(x for x in events if not is_secret(x) and not getattr(x, "private", False))


def narrate(events: Iterable[e.Event], state: State, gm: bool = True) -> list[Row]:
    """`state` is the one before the events; a fix's own events are told without their effects."""
    teller = _Teller(state, gm)
    events = tuple(events)
    told = events if gm else public(events)
    for event in events:
        teller.tell(event, shown=gm or any(event is other for other in told))
    rows = teller.rows
    party = [event for event in told if isinstance(event, e.Rolled)]
    if len(party) > 1 and all(roll.step.startswith("roll:") and not roll.action for roll in party):
        first = next(place for place, row in enumerate(rows) if row.roll)
        span = slice(first, first + len(party))
        rows[span] = sorted(rows[span], key=lambda r: (r.tone in ("bad", "awful"), -r.margin))
    return rows


def sentences(rows: Iterable[Row]) -> list[str]:
    return [printable(row.sentence) for row in rows if row.sentence]


class _Teller:
    def __init__(self, state: State, gm: bool) -> None:
        self.before = self.state = state
        self.gm = gm
        self.rows: list[Row] = []
        self._rolls = 0
        self._folding = True

    def tell(self, event: e.Event, shown: bool) -> None:
        self.before = self.state
        if self._folding:
            try:
                self.state = apply(self.state, event)
            except Contradiction:
                self._folding = False
        self._rolls += isinstance(event, e.Rolled | e.Thrown)
        if shown:
            self._tell(event)

    def name(self, who: str) -> str:
        return self.state.name(who)

    def short(self, who: str) -> str:
        return short_name(self.state, who)

    def open(self, *people: str) -> bool:
        """Whether these characters' numbers may be shown."""
        characters = self.state.characters
        return self.gm or all(who in characters and characters[who].pc for who in people if who)

    def add(self, text: str, who: str = "", note: str = "", tone: Tone = "plain") -> None:
        """A line without dice. `text` follows the character's name, if there is one."""
        what, full = (f"{name}{text}" for name in (self.short(who), self.name(who)))
        sentence = f"{full}{f': {note}' if note else ''}."
        self.rows.append(Row(what, sentence, note=note, tone=tone))

    def append(self, note: str, sentence: str) -> None:
        """Say more of the line before."""
        if not self.rows or self.rows[-1].note or not self.rows[-1].dice:
            self.rows.append(Row("", sentence, note=note))
        else:
            last = self.rows.pop()
            self.rows.append(replace(last, note=note, sentence=f"{last.sentence} {sentence}"))

    def _tell(self, event: e.Event) -> None:
        match event:
            case e.Rolled():
                self._rolled(event)
            case e.Thrown():
                self._thrown(event)
            case e.Ruled():
                verdict = _RULINGS.get(event.ruling) or "ruled" + f" {event.value}" * self.gm
                self.add(f"{' ' * bool(event.who)}{event.label}", event.who, verdict, "quiet")
            case e.Discarded():
                self.rows.append(
                    Row("not kept", f"Not kept: {event.total}.", str(event.total), tone="quiet")
                )
            case e.Contested():
                self._contested(event)
            case e.Noted():
                text = f"{'(secret) ' if event.secret else ''}{event.text}"
                kind = "Secret note" if event.secret else "Note"
                self.rows.append(Row(text, f"{kind}: {event.text}", tone="note"))
            case e.Remarked():
                self.add(event.text, tone="quiet")
            case e.HoldChanged():
                self._hold(event)
            case e.Wounded():
                self._wounded(event)
            case e.PoolChanged():
                self._pool(event)
            case e.Undone() | e.Fixed():
                self._correction(event)
            case e.Awarded() | e.HashesChanged() | e.Bought() | e.Ended():
                self._points(event)
            case _:
                self._stage(event)

    def _hashes(self, who: str, what: str) -> tuple[str, str]:
        """The tally after a hash, as a note and as a sentence."""
        if not self._folding:
            return "hash", "Hash."
        old, new = self.before.characters[who].purse, self.state.characters[who].purse
        per = self.state.book.settings.hashes_per_point
        if points := plain(new.earned - old.earned):
            tied = f"+{points} CP tied to {new.names[what]}"
            count = new.hashes.get(what, 0) or per
            return f"hash {count}/{per}: +{points} CP", f"Hash {count}/{per}: {tied}."
        tally = f"{new.hashes.get(what, 0)}/{per}"
        return f"hash {tally}", f"Hash {tally}."

    def _rolled(self, roll: e.Rolled) -> None:
        result, shown = roll.result, self.open(roll.who)
        # An automatic result has no margin worth the name.
        agrees = (result.margin >= 0) == result.success and roll.die != "above"
        outcome = f"{roll.outcome} by {abs(result.margin)}" if agrees and shown else roll.outcome
        marks = ", ".join(filter(None, (roll.note, "secret" * roll.secret)))
        level = "" if roll.trait == str(roll.level) else f" {roll.level}"
        score = f"{roll.trait}{level}{'%' * (roll.die == 'd100')}{f' ({marks})' if marks else ''}"
        full = " ".join([score, *map(str, roll.modifiers)])
        if not shown:
            score = full = "rolls" if not level else roll.trait
        elif roll.modifiers:
            score = f"{full} = {roll.target}"

        def doer(name: str, other: str) -> str:
            return " ".join(filter(None, (name, roll.action, other)))

        what = f"{doer(self.short(roll.who), self.short(roll.against))}"
        what = f"{'vs ' * roll.step.startswith('versus')}{what}{':' * bool(roll.action)} {score}"
        thrown = f", rolled {roll.total}" if shown else ""
        sentence = (
            f"{doer(self.name(roll.who), self.name(roll.against))}: {full}{thrown}, {outcome}."
        )
        dice, tone = str(roll.total) if shown else "-", _TONES[roll.outcome]
        self.rows.append(Row(what, sentence, dice, outcome, "", tone, self._rolls, result.margin))
        if roll.hash:
            note, told = self._hashes(roll.who, roll.hash)
            self.append(note, told)

    def _thrown(self, thrown: e.Thrown) -> None:
        if not self.open(thrown.who) or (not self.gm and thrown.step.startswith("effect")):
            return
        label, roll = thrown.label, thrown.roll
        what = label if f" {roll} " in f"{label} " else f"{label} {roll}"
        if label.startswith("control"):
            what = label.replace("control", f"control {roll}")
        elif label.startswith("damage") and what != label:
            what = f"{label} as {roll}"
        what += " (secret)" * thrown.secret
        faces = f" ({', '.join(map(str, thrown.dice))})" if 1 < len(thrown.dice) <= 12 else ""
        total = f", total {thrown.value}" if thrown.value != thrown.total else ""
        sentence = f"{what[:1].upper()}{what[1:]}, rolled {thrown.total}{faces}{total}."
        self.rows.append(
            Row(what, sentence, str(thrown.total), f"= {thrown.value}", roll=self._rolls)
        )

    def _contested(self, contest: e.Contested) -> None:
        by = f" by {contest.margin}" if contest.margin and self.gm else ""
        if contest.winner:
            names = self.short(contest.winner), self.name(contest.winner)
            self.append(f"{names[0]} wins{by}", f"{names[1]} wins{by}.")
        else:
            self.append("a tie", "A tie.")

    def _hold(self, hold: e.HoldChanged) -> None:
        pair = hold.holder, hold.victim
        if not self._folding:
            amount = f"{hold.amount:+} control" if self.gm else "control changes"
            self.append(amount, f"{self.name(hold.holder)} on {self.name(hold.victim)}: {amount}.")
            return
        old, new = self.before.control(*pair), self.state.control(*pair)
        grip = standing.held(self.state, hold.victim)
        still = standing.control_on(self.state, hold.victim)
        plight = f"is {grip.name}" if grip else "has no penalty" if still else "is free"
        lost = old + hold.amount - new if hold.amount > 0 and not hold.outright else 0
        amount = f"{new} ctrl{f', {lost} lost' if lost else ''}" if self.gm else ""
        if hold.outright:
            verb = "holds" if new else "lets go of"
            what = f"{self.short(hold.holder)} {verb} {self.short(hold.victim)}"
            self.rows.append(Row(what, "", " ", amount if new else ""))
        elif self.rows and self.rows[-1].result.startswith("= ") and self.gm:
            self.rows[-1] = replace(self.rows[-1], result=f"{hold.amount:+}: {amount}")
        elif self.gm:
            self.rows.append(Row("control", "", " ", f"{hold.amount:+}: {amount}"))
        holder, victim = self.name(hold.holder), self.name(hold.victim)
        told = f"{holder} {'holds' if new else 'has no hold on'} {victim}"
        if self.gm and new:
            told += f" with {new} control" + ("" if hold.outright else f" ({hold.amount:+})")
            told += f", {lost} lost over the maximum" if lost else ""
        self.append(f"{self.short(hold.victim)} {plight}", f"{told}; {victim} {plight}.")

    def _left(self, who: str, pool: str) -> str:
        if not self._folding or not self.open(who):
            return ""
        left, most = standing.pool(self.state, who, pool)
        fell = set(standing.halvings(self.state, who)) - set(standing.halvings(self.before, who))
        return ", ".join([f"{pool} {left}/{most}", *fell])

    def _wounded(self, wound: e.Wounded) -> None:
        who = wound.who
        if not self.open(who):
            self.add(f" is {'wounded' if wound.injury else 'not hurt'}", who)
            return
        marks = ["major wound" * wound.major, f"shock {-wound.shock}" * bool(wound.shock)]
        injury, left = f"{wound.injury} injury", self._left(who, "HP")
        note = ", ".join(filter(None, (left, *marks)))
        working = f"{wound.part}: {wound.working}" if self.gm else wound.part
        sentence = f"{self.name(who)}, {working}: {injury}{f'; {note}' if note else ''}."
        tone: Tone = "bad" if wound.injury else "plain"
        self.rows.append(Row(f"{self.short(who)} {working}", sentence, " ", injury, note, tone))

    def _pool(self, change: e.PoolChanged) -> None:
        if self.open(change.who):
            reason = f" ({change.reason})" if change.reason else ""
            text = f" {change.amount:+} {change.pool}{reason}"
            self.add(text, change.who, self._left(change.who, change.pool))

    def _correction(self, event: e.Undone | e.Fixed) -> None:
        if isinstance(event, e.Fixed):
            target = f"{event.past_session}.{event.target}" if event.past_session else event.target
            self.add(f"{'Rerolled' if event.reroll else 'Fixed'} entry {target}", tone="quiet")
            # What follows belongs to an earlier moment, whose state is not at hand.
            self._folding = False
        elif self.gm:
            self.add(f"{'Redid' if event.redo else 'Undid'} {event.summary}", tone="quiet")

    def _points(self, event: e.Awarded | e.HashesChanged | e.Bought | e.Ended) -> None:
        if isinstance(event, e.Ended):
            names = listed((self.name(who) for who in event.paid), "and", 20)
            paid = f"{signed(event.points)} CP to {names}" if names else "no one is paid"
            self.add(f"Session {self.state.session} ends: {paid}", tone="points")
        elif isinstance(event, e.Awarded):
            tied = f" tied to {event.to_name}" if event.to else ""
            reason = f" ({event.reason})" if event.reason else ""
            self.add(f" {signed(event.points)} CP{tied}{reason}", event.who, tone="points")
        elif isinstance(event, e.HashesChanged):
            held = self.state.characters[event.who].purse.hashes if self._folding else {}
            note = (
                self._hashes(event.who, event.hash)[0] if held or event.amount > 0 else "none left"
            )
            self.add(f" {event.amount:+} to {event.hash_name} hashes", event.who, note)
        else:
            note = ""
            if self._folding:
                old, new = (s.characters[event.who].purse for s in (self.before, self.state))
                used = event.cost - (old.free - new.free)
                note = f"{f'{plain(used)} tied, ' if used else ''}{plain(new.free)} free left"
            bought = f" buys {event.result or event.gain.name} for {counted(event.cost, 'point')}"
            self.add(bought, event.who, note, "points")

    def _stage(self, event: e.Event) -> None:
        match event:
            case e.Started():
                title = f": {event.title}" if event.title else ""
                self.add(f"Session {event.session} starts{title}", tone="note")
            case e.Titled():
                self.add(f"The session is now called {event.title}", tone="note")
            case e.DayBegan():
                self.add(f"Day {self.state.day} begins", tone="note")
            case e.ConditionChanged():
                part = event.condition.removeprefix("crippled ")
                if part != event.condition and event.on:
                    self.add(f"'s {part} is crippled", event.who)
                else:
                    self.add(f" is {'' if event.on else 'no longer '}{event.condition}", event.who)
            case e.PostureChanged():
                self.add(f" is {event.posture}", event.who)
            case e.ShockPassed() if not self.rows:
                self.add(" is over the shock", event.who)
            case e.ModifierSet() if self.open(event.who):
                scope = "" if event.scope == "actions" else f" on {event.scope}"
                told = (
                    f"{event.value:+} {event.label}{scope}" if event.value else f"no {event.label}"
                )
                self.add(f"{'' if event.who else 'The scene'}: {told}", event.who)
            case e.Changed() if self.open(event.who):
                self.add(f": {event.summary}", event.who)
            case e.Spawned():
                self.add(" enters", event.who)
            case e.Kept():
                self.add(f"{self.before.name(event.who)} is kept, as {event.name}")
            case e.PresenceChanged():
                self.add(_PRESENCE[event.presence], event.who)
            case e.FightBegan():
                self.add("A fight begins", tone="note")
            case e.FightEnded():
                self.add("The fight is over", tone="note")
            case e.Joined() if not self.rows:
                self.add(" joins the fight", event.who, tone="quiet")
            case e.TurnBegan():
                self._turn(event)
            case e.Committed() if not self.rows and event.stance.endswith("defence"):
                self.add(f" makes an {event.stance}", event.who)

    def _turn(self, turn: e.TurnBegan) -> None:
        fight = self.before.fight
        if fight and not fight.round and self.rows:
            order = ", ".join(self.name(seat.who) for seat in fight.seats)
            self.rows[-1] = replace(
                self.rows[-1], sentence=f"{self.rows[-1].sentence} Order: {order}."
            )
        what = f"Round {turn.round}: {self.short(turn.who)}"
        self.rows.append(
            Row(what, f"Round {turn.round}: {self.name(turn.who)}'s turn.", tone="quiet")
        )
