"""Falls."""

from rules.amounts import counted
from rules.impacts.events import Fell
from rules.telling.narrator import Narrator, tells


@tells(Fell)
def _fell(narrator: Narrator, fall: Fell) -> None:
    height = f"{fall.feet} ft" if fall.feet % 3 else counted(fall.feet // 3, "yard")
    how = f"{fall.speed} yd/s" if fall.speed else "unhurt"
    narrator.add(f" falls {height}", fall.who, f"broken fall, {how}" if fall.broken else how)
