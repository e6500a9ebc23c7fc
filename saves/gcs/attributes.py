"""Match the file's attributes to the campaign's, and work back from each score to its levels."""

from decimal import Decimal
from math import ceil, floor

from msgspec import Struct
from msgspec.structs import replace

from rules.amounts import ZERO
from rules.names import key, listed
from rules.sheet.sheet import Custom
from saves.gcs.converter import Converter, unused
from saves.gcs.node import Node
from saves.gcs.pricing import MOST_OFF

USUAL = ("st", "dx", "iq", "ht", "will", "per")
FRIGHT = "fright_check"
_SENSES = ("vision", "hearing", "taste_smell", "touch")
# What a file may call an attribute, besides the ruleset's own names for it.
_LONG_NAMES = {
    "IN": ("Intellect", "Ingenuity"),
    "SST": ("Striking Strength",),
    "LST": ("Lifting Strength",),
    "MELEE": ("Melee Base", "Melee Combat"),
    "RANGED": ("Ranged Base", "Ranged Combat"),
}
# Where a campaign derives these otherwise, the levels bought carry over and the score does not.
_DERIVED = {"SPEED": ("DX", "HT"), "MOVE": ("SPEED",)}


class Score(Struct, frozen=True):
    """One attribute of the file: its definition and its row."""

    id: str
    definition: Node
    row: Node
    # What size and traits take off its price, in percent.
    discount: Decimal = ZERO

    @property
    def label(self) -> str:
        return self.definition.text("name") or self.id

    @property
    def saved(self) -> Decimal | None:
        calc = self.row.calc
        return calc.number("value") if calc.data and calc.data.get("value", 0) is not None else None

    @property
    def points(self) -> Decimal:
        if self.row.calc.data:
            return self.row.calc.number("points")
        full = self.row.number("adj") * self.definition.number("cost_per_point")
        return Decimal(ceil(full * (100 - min(Decimal(MOST_OFF), self.discount)) / 100))

    @property
    def formula(self) -> str:
        """Only ever compared with a number or a lone `$id`, never evaluated."""
        return self.definition.text("base", "attribute_base").lower()


class Attributes:
    def __init__(self, converter: Converter) -> None:
        self.converter, self.rules = converter, converter.book.ruleset
        defined = {row.text("id").lower(): row for row in converter.settings.rows("attributes")}
        self.scores: dict[str, Score] = {}
        for row in converter.file.rows("attributes"):
            name = row.text("attr_id").lower()
            definition = defined.get(name, Node({}))
            if key(name) and not definition.text("type").endswith("separator"):
                self.scores[name] = Score(
                    name, definition, row, _discount(converter, name, definition)
                )
        # What each of the sheet's attributes takes its score from.
        self.sources: dict[str, Score] = {}
        self._match()
        self._stand_in()
        self._own()

    def _match(self) -> None:
        """By id, then by name, then by full name. `Move` must not displace `Basic Move`."""
        for field in ("id", "name", "full_name"):
            for name, attribute in self.rules.attributes.items():
                for spelling in (*attribute.aliases, name, *_LONG_NAMES.get(name, ())):
                    for score in self.scores.values():
                        written = score.id if field == "id" else score.definition.text(field)
                        if key(written) == key(spelling) and score not in self.sources.values():
                            self.sources.setdefault(name, score)

    def _stand_in(self) -> None:
        roles, iq = self.rules.roles, self.scores.get("iq")
        wanting = [n for n in dict.fromkeys((roles.spells, roles.mind)) if n not in self.sources]
        if iq:
            self.sources |= dict.fromkeys(wanting, iq)
            if "IQ" not in self.rules.attributes and (fed := self.targets("iq")):
                self.converter.notes.append(f"{iq.label} became {listed(sorted(fed), 'and')}.")

    def _own(self) -> None:
        """The rest are the sheet's own, but for the senses that are just Perception."""
        changed = {
            f.row.text("attribute").lower() for f in self.converter.of_kind("attribute_bonus")
        }
        rolled = {row.text("difficulty").lower().partition("/")[0] for row in self.converter.skills}
        taken = [n for name, row in self.rules.attributes.items() for n in (name, *row.aliases)]
        custom: dict[str, Custom] = {}
        for score in self.scores.values():
            parent = self.scores.get(score.formula.removeprefix("$"))
            level = parent is None or parent.saved == score.saved
            idle = level and not score.row.number("adj") and score.id not in changed | rolled
            if score in self.sources.values() or score.id == FRIGHT:
                continue
            if idle and score.id in (*_SENSES, "iq"):
                continue
            short = score.label if score.label.isalnum() and key(score.label) else score.id
            name = unused([*taken, *custom], short[:40], "own").upper()
            custom[name] = Custom(
                score.saved or ZERO,
                "".join(self.targets(parent.id)[:1]) if parent else "",
                score.definition.number("cost_per_point") or ZERO,
                score.points or ZERO,
                score.definition.text("type").startswith("pool"),
            )
            self.sources[name] = score
        self.converter.update(custom=custom)
        fixed = [n for n, c in custom.items() if not c.base and "$" in self.sources[n].formula]
        self.converter.leave_out("formulas, so these keep the score that GCS saved", fixed)

    def targets(self, gcs_id: str) -> list[str]:
        """The sheet's attributes that take their score from this one."""
        return [name for name, score in self.sources.items() if score.id == gcs_id.lower()]

    def base(self, gcs_id: str) -> str | None:
        """The attribute that stands for one which a skill or a default names."""
        stand_in = self.rules.stand_ins.get(gcs_id.upper())
        fed = self.targets(gcs_id)
        if stand_in and (stand_in in fed or not fed):
            return stand_in
        return fed[0] if fed else self.rules.attribute(gcs_id)

    def lost(self) -> dict[str, int]:
        """What each pool was short of its maximum when the file was saved."""
        pools, found = self.converter.profile().pools, dict[str, int]()
        for score in self.scores.values():
            if damage := score.row.whole("damage"):
                fed = [name for name in self.targets(score.id) if name in pools and damage > 0]
                found |= dict.fromkeys(fed, damage)
                if not fed:
                    self.converter.left_out.append(f"{damage} {score.label} lost")
        return found

    def settle(self) -> None:
        """State each score as it was bought, so that the traits' bonuses bring it to GCS's."""
        converter = self.converter
        for name, attribute in converter.profile().attributes.items():
            score, custom = self.sources.get(name), converter.sheet.custom.get(name)
            if score is None or not (custom or name in converter.book.settings.costs):
                continue
            who, step = converter.profile(), attribute.step
            now = floor(who.exact(name) / step) * step
            if score.saved is None or _DERIVED.get(name, attribute.of) != attribute.of:
                gap = score.row.number("adj") - who.levels[name]
                gap += int(score.formula) - 10 if custom and _is_number(score.formula) else 0
            else:
                gap = score.saved - now
            stated = who.exact(name, bonuses=False) + floor(gap / step) * step
            if custom:
                converter.update(
                    custom=converter.sheet.custom | {name: replace(custom, value=stated)}
                )
            elif gap or not (attribute.of or attribute.part):
                converter.update(attributes=converter.sheet.attributes | {name: max(ZERO, stated)})
        lacking = [name for name, row in self.rules.attributes.items() if not row.of]
        if lacking := [name for name in lacking if name not in self.sources]:
            converter.notes.append(
                f"At 10, as the file has none: {listed(lacking, 'and', most=12)}."
            )


def _discount(converter: Converter, name: str, definition: Node) -> Decimal:
    reductions = (f.row for f in converter.of_kind("cost_reduction"))
    off = sum((r.number("percentage") for r in reductions if r.text("attribute") == name), ZERO)
    return max(
        ZERO, off + max(0, converter.sheet.sm) * definition.number("cost_adj_percent_per_sm")
    )


def _is_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 4
