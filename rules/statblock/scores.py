"""A block's attributes, size and strength, under the campaign's rules."""

import re
from decimal import Decimal
from math import floor
from typing import get_args

from msgspec.structs import replace

from rules.amounts import plain
from rules.character.profile import Profile, profile_of
from rules.names import listed
from rules.statblock.draft import Draft
from rules.statblock.figures import CORE, Figure
from rules.strength import StrengthTable

_ATTRIBUTES = (
    *CORE, "KN", "IN", "CH", "PR", "QN", "WILL", "PER", "SST", "LST", "HP", "FP", "QP", "SPEED",
    "MOVE",
)  # fmt: skip
_LARGEST = 30
_HALF = r"(\d+d(?:[-+]\d+)?)"


def fit_attributes(draft: Draft) -> None:
    rules = draft.book.ruleset
    stated = {label: figure for label in _ATTRIBUTES if (figure := draft.figure(label))}
    # Where both are given, Move is the one under their load.
    basic = draft.figure("Basic Move")
    if basic and stated.setdefault("MOVE", basic).value != basic.value:
        draft.notes.append(basic.text)
    scores: dict[str, Decimal] = {}
    for label, figure in stated.items():
        if figure.value is None or figure.value < 0:
            draft.unread.append(figure.text)
        elif label in rules.attributes:
            scores[label] = figure.value
        elif label == "IQ":
            fed = dict.fromkeys((rules.roles.spells, rules.roles.mind, "WILL", "PER"))
            wanting = [name for name in fed if name not in stated]
            scores |= dict.fromkeys(wanting, figure.value)
            told = f"These rules have no IQ, so {figure.text} became {listed(wanting, 'and')}."
            draft.remarks += [told] if wanting else []
            draft.unread += [] if wanting else [figure.text]
        elif (other := rules.stand_ins.get(label)) and other not in (*stated, *scores):
            scores[other] = figure.value
            draft.remarks.append(f"These rules have no {label}, so {figure.text} became {other}.")
        else:
            draft.unread.append(figure.text)
    for name, row in rules.attributes.items():
        if name in scores:
            score = floor(scores[name] / row.step) * row.step
            if score != scores[name]:
                draft.remarks.append(
                    f"{name} goes in steps of {row.step}, so it is {plain(score)}."
                )
            # What traits add is in the stated figure already.
            given = draft.profile.exact(name) - draft.profile.exact(name, bonuses=False)
            bought = max(Decimal(0), score - given)
            draft.change(attributes=draft.sheet.attributes | {name: Decimal(str(plain(bought)))})
    if missing := [n for n, row in rules.attributes.items() if not row.of and n not in scores]:
        draft.remarks.append(f"The block gives no {listed(missing)}, left at 10.")


def fit_size(draft: Draft) -> None:
    draft.unread += [figure.text for figure in draft.block.stated("PD")]
    size = draft.figure("SM")
    if size and size.value is not None and abs(size.value) <= _LARGEST and not size.value % 1:
        draft.change(sm=int(size.value))
    elif size:
        draft.unread.append(size.text)


def _muscle(figure: Figure) -> str | None:
    said = f"{figure.value}{figure.rest}".replace(" ", "").replace("d6", "d")
    return said if re.fullmatch(f"{_HALF}/{_HALF}", said) else None


def fit_strength(draft: Draft) -> None:
    """The sheet takes whichever table of ST gives the block's damage and Basic Lift."""
    wanted: dict[str, str] = {}
    for figure in (*draft.block.stated("Damage"), *draft.block.stated("BL")):
        if figure.label == "Damage":
            said = _muscle(figure)
        elif figure.value is not None and figure.rest.lower() in ("", "lb", "lbs", "pounds"):
            said = str(plain(figure.value))
        else:
            said = None
        if said is None or wanted.setdefault(figure.label, said) != said:
            draft.unread.append(figure.text)

    def misses(who: Profile) -> dict[str, str]:
        lift = str(plain(who.lift(who.score("LST"))))
        have = {"Damage": "/".join(map(str, who.muscle())), "BL": lift}
        return {label: have[label] for label, said in wanted.items() if have[label] != said}

    def badness(table: StrengthTable | None) -> tuple[bool, int]:
        missed = misses(profile_of(draft.book, replace(draft.profile.sheet, strength=table)))
        return "Damage" in missed, len(missed)

    if table := min((None, *get_args(StrengthTable)), key=badness):
        draft.change(strength=table)
        draft.remarks.append(f"It keeps the {table} table of ST, which its figures come from.")
    for label, have in misses(draft.profile).items():
        draft.notes.append(f"{label} {wanted[label]}")
        draft.remarks.append(
            f"{label} is {have}, not {wanted[label]}: no table gives that for its ST."
        )
