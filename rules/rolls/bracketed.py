"""A line with brackets, as the words that the verbs read: `mara [Per-2]` is `roll mara PER -2`."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from rules.errors import Refusal
from rules.language.brackets import BRACKET, read_bracket
from rules.language.verbs import Verb
from rules.language.words import Completion, Incomplete, Token, Words
from rules.log.state import State
from rules.play.command import Command
from rules.play.play import Play
from rules.rolls.spelling import VERBS_FOR, Spelling, is_vs, tokens_at

# After any other verb, a bracket is only text.
_READERS = {
    *(name for names in VERBS_FOR.values() for name in names),
    *("mod", "react", "reaction", "effort", "check", "gang", "grab", "pin", "break", "reduce"),
    *("takedown", "disarm", "throw", "drag", "lock", "choke", "wrench", "fix"),
}
_PIECES = rf'"[^"]*"|“[^”]*”|(?<![^\s\]])(?:(?P<whole>{BRACKET})|(?P<open>\[.*))'
_EXAMPLES = "[S:Stealth-2], [Per-2 dark], [S:Tracking | Per-5], [CR: 12 Greed] or [2d+1 cut]"


def _in_a_name(state: State, written: str) -> bool:
    sheets = (character.build.joined for character in state.characters.values())
    names = (
        n for s in sheets for n in (s.name, *s.skills, *s.spells, *(w.name for w in s.weapons))
    )
    return any(written.lower() in name.lower() for name in names)


class Unbracketing:
    """`verb_of` is the dispatcher's. `words` are the line's, with each bracket spelled out."""

    def __init__(
        self, words: Words, play: Play, verb_of: Callable[[Words, State], tuple[Verb, Words]]
    ) -> None:
        self.words, self._state = words, play.state
        self._line = Spelling(play.state, "", [])
        pieces = re.finditer(_PIECES, words.line) if words.current and "[" in words.line else ()
        found = [x for x in pieces if x.lastgroup and not _in_a_name(play.state, x[0])]
        if not found:
            return
        head, self._line.verb = Words(words.line[: found[0].start()]), ""
        if not head.done:
            verb, head = verb_of(head, play.state)
            self._line.verb = verb.name if head.place else ""
        if self._line.verb and self._line.verb not in _READERS:
            return
        self._line.out = head.tokens[head.place :]
        self._labelled = any(token.kind in ("modifier", "throw") for token in self._line.out)
        if self._spell_out(found):
            verb_token = [Token("word", self._line.verb, -1)] if self._line.verb else []
            self.words = words.fork([*verb_token, *self._line.out])
            self.words.settled = self._line.settled
        play.remarks += self._line.remarks

    def finished(self, command: Command | None) -> Command | None:
        return self._line.finished(command)

    def _spell_out(self, found: Sequence[re.Match[str]]) -> bool:
        line, any_read = self.words.line, False
        for piece, end in zip(found, [*(x.start() for x in found[1:]), len(line)], strict=True):
            self._line.start, self._line.after = (
                piece.start(),
                tokens_at(line[piece.end() : end], piece.end()),
            )
            if (spelled := self._piece(piece)) is None:
                self._line.out += tokens_at(piece[0], piece.start())
            else:
                self._line.out, any_read = [*self._line.out, *spelled], True
            for token in self._line.after:
                self._line.out.append(token)
                self._labelled = token.kind == "modifier" or (self._labelled and not is_vs(token))
        return any_read

    def _piece(self, piece: re.Match[str]) -> list[Token] | None:
        """None for one that stays as it is: a label, fragments, or a part of some name."""
        written = piece[0]
        if self._line.verb in ("hit", "dice") and not self._damage_is_due():
            return None
        if self._labelled:
            if re.match(r"\[[-+−–]\d", written):
                self._line.remarks.append(
                    f"{written} is read as a label; it counts before the modifiers"
                )
            return None
        if piece["open"]:
            self._offer(written)
            raise Incomplete(f"Close the bracket with ], as in {_EXAMPLES}.")
        try:
            return self._line.spelled(written, read_bracket(written))
        except Refusal as refusal:
            # `guns [rifle]` has always been Guns (Rifle).
            plain = re.fullmatch(r"\[[^\W\d]+(?:[ -][^\W\d]+)*\]", written)
            if plain and not isinstance(refusal, Incomplete) and not self._line.names_only():
                return None
            if str(refusal).startswith(written[:60]):
                raise
            raise type(refusal)(f"{written[:60]}: {refusal}") from None

    def _damage_is_due(self) -> bool:
        return not self._line.out or self._line.names_only()

    def _offer(self, written: str) -> None:
        """Complete the name that is being typed."""
        typed = re.search(r"[\[|] ?!?(?:(\w+): ?)?([^|:\[]*)$", written)
        with suppress(Refusal):
            who, prefix = self._line.people()[0], (typed[1] or "").lower() if typed else "?"
            profile = self._state.profile(who)
            names = [*profile.attributes, "S:", "Sp:", "M:", "R:", "CR:", "Fright Check"]
            if prefix in ("s", "sk", "sp"):
                skills = profile.skills.values()
                names = [s.name for s in skills if prefix != ("sk" if s.spell else "sp")]
            elif prefix:
                names = [weapon.name for weapon in profile.sheet.weapons]
            for name in names if typed else ():
                assert typed
                if name.lower().startswith(typed[2].lower()):
                    self.words.completions.append(
                        Completion(self._line.start + typed.start(2), name)
                    )
