"""One character's skills under every ruleset: what their points buy, and what their odds cost."""

from decimal import Decimal
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from rules.amounts import ZERO, counted
from rules.book.catalogue import Skill
from rules.book.rulebook import Rulebook
from rules.book.ruleset import RULESETS
from rules.character.profile import Profile
from rules.errors import Refusal
from rules.names import key, suggestion, words_of
from rules.sheet.build import Build
from rules.sheet.sheet import Sheet, SkillLine
from rules.success import Die, chance
from rules.workshop.translation import bare_sheet, counterpart, usual_book, with_lines

# Far more levels than lie between a default and the best odds that any ruleset gives.
_MOST_STEPS = 40


class Step(Struct, frozen=True):
    """A level, what it costs in all, and the roll that it gives."""

    cost: Decimal
    level: int
    target: int
    die: Die

    @property
    def chance(self) -> Fraction:
        return chance(self.target, self.die)

    def matches(self, other: "Step") -> bool:
        """As high a level on the same dice, or as good a chance on different ones."""
        return self.target >= other.target if self.die == other.die else self.chance >= other.chance


class Cell(Struct, frozen=True):
    """One skill under one ruleset. `note` says why anything is missing.

    `bought` is what the same points give on the whole sheet. `curve` is the skill bought alone,
    with no help from the others, and `match` is its first step that is as good as today's roll.
    """

    bought: Step | None = None
    match: Step | None = None
    curve: tuple[Step, ...] = ()
    note: str = ""


class Row(Struct, frozen=True):
    name: str
    spell: bool
    points: Decimal
    cells: dict[str, Cell]


class Comparison(Struct, frozen=True):
    """`ruleset` is the one in play, which keeps its campaign's settings."""

    who: str
    ruleset: str
    rows: tuple[Row, ...]

    @property
    def showpiece(self) -> Row | None:
        """The skill to plot first: of those with the most curves, the one with the most points."""

        def interest(row: Row) -> tuple[int, Decimal]:
            return sum(bool(cell.curve) for cell in row.cells.values()), row.points

        return max(self.rows, key=interest, default=None)

    def row(self, name: str) -> Row:
        """By its whole name, or by the starts of its first words."""
        typed = words_of(name)
        found = [row for row in self.rows if key(row.name) == key(name)][:1] or [
            row
            for row in self.rows
            if len(typed) <= len(words := words_of(row.name))
            and all(map(str.startswith, words, typed))
        ]
        if len(found) != 1:
            hint = suggestion(name, (row.name for row in found or self.rows))
            problem = "more than one skill" if found else "no skill"
            raise Refusal(f'{self.who} has {problem} called "{name}".{hint}')
        return found[0]


def compare(who: Profile) -> Comparison:
    if "comparison" not in who.memo:
        who.memo["comparison"] = _compared(who)
    comparison: Comparison = who.memo["comparison"]
    return comparison


def _compared(who: Profile) -> Comparison:
    own = who.book.setup.ruleset
    skills = [skill for _, skill in who.book.system.outline(who) if skill.id in who.skills]
    sheet = bare_sheet(who, who.book)
    columns = {own: {skill.id: _cell(who, skill, sheet, _step(who, skill)) for skill in skills}}
    points = {skill.id: _points(who, skill, columns[own][skill.id]) for skill in skills}
    for name in RULESETS:
        if name != own:
            columns[name] = _column(who, usual_book(name), points)
    rows = (
        Row(s.name, s.spell, points[s.id], {name: columns[name][s.id] for name in RULESETS})
        for s in skills
    )
    return Comparison(who.name, own, tuple(rows))


def _points(who: Profile, skill: Skill, cell: Cell) -> Decimal:
    """An NPC's bare level counts as the points that it would cost."""
    system = who.book.system
    if system.fixed_level(skill, who.line(skill)) is not None and cell.match:
        return cell.match.cost
    return system.skill_points(who, skill)


def _column(who: Profile, book: Rulebook, points: dict[str, Decimal]) -> dict[str, Cell]:
    cells, lines = {}, []
    for skill in who.skills.values():
        try:
            lines.append((skill, counterpart(who, skill, book, points[skill.id])))
        except Refusal as refusal:
            cells[skill.id] = Cell(note=str(refusal))
    sheet = bare_sheet(who, book)
    other = Profile(book, Build(with_lines(sheet, lines)))
    for skill, _ in lines:
        cells[skill.id] = _cell(other, other.skills[skill.id], sheet, _step(who, skill))
    return cells


def _step(who: Profile, skill: Skill) -> Step | None:
    system, level = who.book.system, who.level(skill)
    if level is None:
        return None
    return Step(system.skill_points(who, skill), level.value, *system.roll(skill, level.value))


def _cell(who: Profile, skill: Skill, sheet: Sheet, today: Step | None) -> Cell:
    bought, curve = _step(who, skill), _curve(_alone(who, skill, sheet), skill, today)
    match = next((step for step in curve if today and step.matches(today)), None)
    notes = []
    if bought is None:
        notes.append(f"no level for {counted(who.book.system.skill_points(who, skill), 'point')}")
    if today and match is None:
        notes.append("today's chance is out of reach")
    return Cell(bought, match, curve, "; ".join(notes))


def _alone(who: Profile, skill: Skill, sheet: Sheet) -> Profile:
    """Its relatives stay on the sheet to define it, but only a technique's keep their points."""

    def line(one: Skill) -> SkillLine:
        written = who.line(one)
        if skill.technique_of and one is not skill:
            return written
        return replace(written, points=ZERO, credit=ZERO, level=None, default_from=None)

    kin = [one for one in who.book.system.relatives(who, skill) if one.id in who.skills]
    return Profile(who.book, Build(with_lines(sheet, [(one, line(one)) for one in (*kin, skill)])))


def _curve(who: Profile, skill: Skill, today: Step | None) -> tuple[Step, ...]:
    """Buy level after level, until the odds can rise no further and today's level is passed."""
    steps: list[Step] = []
    for _ in range(_MOST_STEPS):
        if (step := _step(who, skill)) and not (steps and step.level <= steps[-1].level):
            steps.append(step)
            best = step.chance == chance(step.target + 100, step.die)
            if best and (today is None or step.die != today.die or step.matches(today)):
                break
        try:
            who = Profile(who.book, who.build.gaining(who.book.system.offer(who, skill, None).gain))
        except Refusal:
            break
    return tuple(steps)
