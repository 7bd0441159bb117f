"""The jobs that workers run for a table. Each is given a snapshot, so any worker can run it."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from gamedef.bots.seats import BEST, is_built_in
from gamedef.dsl.diagnostics import printable, shortened
from gamedef.dsl.load import Files
from gamedef.dsl.program import Decide
from gamedef.errors import GamedefError, IllegalMove, RuleFault, SettingError
from gamedef.play.records import HUMAN, parse_record
from gamedef.play.why import line_of, why_not
from gamedef.runtime.game import CHANCE, LoadedGame
from gamedef.runtime.moves import parse_move
from gamedef.web.matches import FILE_LABEL, CachedMatch, game_of, match_of, record_of
from gamedef.web.move_list import MoveList
from gamedef.web.snapshot import GameSnapshot


def advance(snapshot: GameSnapshot, move: str | None = None) -> GameSnapshot:
    """Plays the move, if any, and then chance's moves to the end of the step."""
    match = match_of(snapshot)
    with suppress(RuleFault):  # `match.fault` holds it
        if move is not None:
            match.play(move)
        elif not match.fault and match.state.to_move == CHANCE:
            match.play(match.automatic_move()[0])
        while not match.fault and match.is_mid_step:
            match.play(match.automatic_move()[0])
    return _described(snapshot, match)


def describe(snapshot: GameSnapshot) -> GameSnapshot:
    """Works out all that follows from the snapshot's moves."""
    return _described(snapshot, match_of(snapshot))


def _described(snapshot: GameSnapshot, match: CachedMatch) -> GameSnapshot:
    """Its moves are cut where the snapshot's are."""
    game, state, moves = match.game, match.state, match.move_list
    latest = {player: match.last_choice([player]) for player in game.players}
    if match.fault and state.to_move in latest:
        latest[state.to_move] = match.played
    return replace(
        snapshot,
        moves=moves.cut(moves.count - snapshot.moves.first(0).count),
        is_described=True,
        title=game.name,
        players=game.players,
        step=match.latest_step,
        to_move=None if match.fault else state.to_move,
        latest_choices={player: at for player, at in latest.items() if at is not None},
        has_secrets=game.visibility.has_secrets,
        has_chance=any(isinstance(step, Decide) and step.chance for step in game.program.steps),
        over=state.result is not None,
    )


def advise(snapshot: GameSnapshot, who: str) -> tuple[str, str]:
    """What that bot would play, and its remark."""
    try:
        move, remark = match_of(snapshot).advice(who)
    except RuleFault as fault:  # the moves that lead there may give a secret away
        place = line_of(fault.diagnostic.span)
        raise GamedefError(f"The rules went wrong at {place} in looking ahead.") from None
    return str(move), remark


def explain(snapshot: GameSnapshot, text: str) -> str:
    """Why no legal move begins with these words."""
    state = match_of(snapshot).state
    if not (move := parse_move(state.game.program, text)):
        raise GamedefError("The game has no such move.")
    return str(why_not(state, move) or "no legal move begins so")


def saved_game(snapshot: GameSnapshot) -> bytes:
    """The snapshot's moves must not be cut."""
    return record_of(snapshot).to_bytes()


def open_saved(table: str, data: bytes) -> tuple[GameSnapshot, str]:
    """The snapshot of a saved game, and a notice for each user's bot that had to be replaced."""
    record = parse_record(data, FILE_LABEL)
    files, _, options = record.game.identity
    user_bots = {player: who for player, who in record.seats.items() if not is_built_in(who)}
    seats = tuple(BEST if player in user_bots else who for player, who in record.seats.items())
    notices = (
        f"{player} was played by `{printable(shortened(who))}`, which a page cannot seat, and is now played by {BEST}."
        for player, who in user_bots.items()
    )
    snapshot = GameSnapshot(table, files, dict(options), seats, record.seed, MoveList().plus(record.moves))
    return advance(snapshot), " ".join(notices)


def replay_edited(snapshot: GameSnapshot, files: Files, moves: list[str]) -> tuple[GameSnapshot, int]:
    """Replays moves under an edited definition. Also returns how many of them are still legal."""
    game, options = _load_edited(snapshot, files)
    for_new_seats = HUMAN if set(snapshot.seats) == {HUMAN} else BEST
    seats = (*snapshot.seats, *[for_new_seats] * len(game.players))[: len(game.players)]
    edited = GameSnapshot(snapshot.table, files, options, seats, snapshot.seed)
    match = match_of(edited)
    with suppress(IllegalMove, RuleFault):
        for words in moves:
            match.play(words)
    legal = match.move_list
    return advance(replace(edited, moves=legal)), legal.count


def _load_edited(snapshot: GameSnapshot, files: Files) -> tuple[LoadedGame, dict[str, Any]]:
    """Keeps the table's player count, and each of its options, if the definition still allows it."""
    with suppress(SettingError):
        return game_of(files, len(snapshot.seats), snapshot.options), snapshot.options
    seating, options = game_of(files, None, {}).program.seating, dict[str, Any]()
    players = len(snapshot.seats) if len(snapshot.seats) in seating.counts else seating.default
    for name, value in snapshot.options.items():
        with suppress(SettingError):
            game_of(files, players, options | {name: value})
            options[name] = value
    return game_of(files, players, options), options
