"""Jobs for a new table: opening an upload, and noticing settings that leave nothing to play for."""

import re
import time
from dataclasses import replace
from random import Random

from gamedef.bots.seats import BEST, is_built_in
from gamedef.dsl.diagnostics import printable, shortened
from gamedef.dsl.program import RawMove
from gamedef.errors import RecordError, RuleFault
from gamedef.play.records import KIND, parse_record
from gamedef.runtime.game import CHANCE, GameState, Result
from gamedef.web.jobs import advance
from gamedef.web.matches import FILE_LABEL, match_of
from gamedef.web.move_list import MoveList
from gamedef.web.snapshot import GameSnapshot

WHICH_FILE = (
    "Choose a file that you got from Download at a table, or that `gamedef play` saved. Its name ends in .json."
)
SAMPLES = 30  # of what chance may do
MAX_STATES, MAX_SECONDS = 1_000, 1  # after which the game is taken to be worth playing


def open_new(snapshot: GameSnapshot) -> tuple[GameSnapshot, str]:
    """The game after its set-up, and a warning if there is no game to speak of."""
    warning = _foregone(match_of(snapshot).state)
    return advance(snapshot), warning


def open_saved(table: str, data: bytes) -> tuple[GameSnapshot, str]:
    """The snapshot of a saved game, and a notice for each user's bot that had to be replaced."""
    try:
        return _open_saved(table, data)
    except RecordError as error:
        text = data.replace(b"\0", b"")  # as UTF-16 has
        if f'"{KIND}"'.encode() in text:
            cause = re.sub(rf"^{FILE_LABEL}[:0-9]*: ", "", str(error))
            raise RecordError(f"That file cannot be opened: {cause}") from None
        if re.search(rb"^(actions|extends):", text, re.MULTILINE):
            rules = "That file is not a saved game, but a game's rules, which `gamedef serve FILE` opens."
            raise RecordError(f"{rules} {WHICH_FILE}") from None
        raise RecordError(f"That file is not a saved game. {WHICH_FILE}") from None


def _open_saved(table: str, data: bytes) -> tuple[GameSnapshot, str]:
    record = parse_record(data, FILE_LABEL)
    files, _, options = record.game.identity
    user_bots = {player: who for player, who in record.seats.items() if not is_built_in(who)}
    seats = tuple(BEST if player in user_bots else who for player, who in record.seats.items())
    notices = (
        f"{player} was played by `{printable(shortened(who))}`, which a page cannot seat, and is now played by {BEST}."
        for player, who in user_bots.items()
    )
    snapshot = GameSnapshot(table, files, dict(options), seats, record.seed, MoveList().plus(record.moves))
    return advance(replace(snapshot, resignations=record.resignations)), " ".join(notices)


def _foregone(start: GameState) -> str:
    """Tries all that the players can do in the first turn that has a move, and a sample of what chance can."""
    results: set[Result] = set()
    rng, states, has_moves = Random(0), 0, False
    deadline = time.thread_time() + MAX_SECONDS
    stack: list[tuple[GameState, RawMove | None, object]] = [(start, None, None)] * SAMPLES
    while stack:
        state, raw, first_turn = stack.pop()  # a move to try, and the turn of the players' first
        try:
            state = state.play_legal(raw) if raw else state
        except RuleFault:
            return ""
        states, turn = states + 1, state.position.values[state.game.program.turns.offset]
        if state.result:
            results.add(state.result)
        elif state.to_move == CHANCE:
            stack.append((state, rng.choices(list(state.legal), list(state.legal.values()))[0], first_turn))
        elif first_turn in (None, turn):
            has_moves = True
            stack += [(state, raw, turn) for raw in state.legal]
        else:
            return ""
        if states > MAX_STATES or time.thread_time() > deadline or has_moves and len(results) > 1:
            return ""
    reasons = {result.reason for result in results}
    reason = f" ({reasons.pop()})" if len(reasons) == 1 and None not in reasons else ""
    what = "ends the same way whatever is played" if has_moves else "is over before anyone can move"
    return f"With these settings, the game {what}{reason}. Try other options, or another number of players."
