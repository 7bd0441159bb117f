"""Every error that gamedef raises."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from gamedef.dsl.diagnostics import Diagnostic, Mistake

# An unknown game, player count or option: the caller's mistake, not the definition's.
USAGE_CODES = frozenset({"E001", "E410", "E411"})
MAX_MOVES_SHOWN = 200


class GamedefError(Exception):
    """The root of all our errors."""


class DefinitionError(GamedefError):
    """A definition, or an expression given to `eval`, has mistakes."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class UsageError(GamedefError, ValueError):
    """An argument is wrong. The message names the valid ones."""


class SettingError(DefinitionError, UsageError):
    """No such game, player count or option."""

    def __str__(self) -> str:
        return "\n".join(
            f"{found.message}: {found.help}" if found.help else found.message for found in self.diagnostics
        )


class IllegalMove(GamedefError):
    """The move cannot be played now."""


class RecordError(GamedefError):
    """A saved game cannot be read or written."""


class RuleFault(GamedefError):
    """The definition went wrong in play. `moves` holds the words of the moves that lead there."""

    def __init__(self, diagnostic: Diagnostic, moves: Sequence[str]) -> None:
        super().__init__(diagnostic, tuple(moves))
        self.diagnostic = diagnostic
        self.moves = tuple(moves)

    def __str__(self) -> str:
        if not self.moves:
            return f"{self.diagnostic}\nbefore any move"
        cut = "…, " if len(self.moves) > MAX_MOVES_SHOWN else ""
        count = "1 move" if len(self.moves) == 1 else f"{len(self.moves):,} moves"
        return f"{self.diagnostic}\nafter {count}: {cut}{', '.join(self.moves[-MAX_MOVES_SHOWN:])}"


@contextmanager
def public_errors() -> Iterator[None]:
    """Turns the language's mistakes into public errors."""
    try:
        yield
    except Mistake as found:
        usage = all(diagnostic.code in USAGE_CODES for diagnostic in found.diagnostics)
        raise (SettingError if usage else DefinitionError)(found.diagnostics) from None
