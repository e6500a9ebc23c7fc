"""Changes to a sheet that no balance pays for."""

from decimal import Decimal

from msgspec.structs import replace

from rules.amounts import ZERO
from rules.character.ruling import SheetRuling, patch_for
from rules.errors import Refusal
from rules.log.event import Event
from rules.log.folding import Contradiction, changed, character_in
from rules.log.state import State
from rules.sheet.build import Patch
from rules.sheet.sheet import Sheet


class SheetSet(Event, frozen=True, tag="set"):
    """It says what was ruled, so it holds whatever is later undone beneath it."""

    who: str
    ruling: SheetRuling

    AUDIENCE = "party"
    ALTERS_SHEET = True

    def fold(self, state: State) -> State:
        build = character_in(state, self.who).build
        try:
            patch = patch_for(state.profile(self.who), self.ruling)
        except Refusal as refusal:
            raise Contradiction(f"could not be ruled: {str(refusal).removesuffix('.')}") from None
        return changed(state, self.who, build=build.patched(patch))


class Changed(Event, frozen=True, tag="changed"):
    """Whole values, as from a fresh import. `cost` counts in the build, but no balance pays it."""

    ALTERS_SHEET = True

    who: str
    patch: Patch
    summary: str
    cost: Decimal = ZERO
    imported: Sheet | None = None
    # The stamp of the export that `imported` was edited from, if it was.
    export: str = ""

    AUDIENCE = "party"

    def fold(self, state: State) -> State:
        build = character_in(state, self.who).build.patched(self.patch, self.cost)
        if self.imported and self.export:
            build = replace(build, returned=build.returned | {self.export: self.imported})
        elif self.imported:
            build = replace(build, imported=self.imported)
        return changed(state, self.who, build=build)
