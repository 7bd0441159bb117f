"""The job that replays a table's game under an edited definition."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from gamedef.bots.seats import BEST
from gamedef.dsl.diagnostics import printable
from gamedef.dsl.load import Files
from gamedef.errors import GamedefError, IllegalMove, RuleFault, SettingError
from gamedef.play.reasons import line_of
from gamedef.play.records import HUMAN, Resignation
from gamedef.play.why import why_not
from gamedef.runtime.game import CHANCE, LoadedGame
from gamedef.runtime.moves import parse_move
from gamedef.runtime.visibility import is_public
from gamedef.web.jobs import advance
from gamedef.web.matches import CachedMatch, game_of, match_of
from gamedef.web.snapshot import GameSnapshot


def replay_edited(
    snapshot: GameSnapshot, files: Files, moves: list[str], resignations: tuple[Resignation, ...]
) -> tuple[GameSnapshot, str]:
    """Replays as many of the moves as it can. If that is not all, also returns a sentence on the one that failed."""
    old = match_of(snapshot)
    game, options = _load_edited(snapshot, files)
    seats = snapshot.first_seats
    seats = (*seats, *[HUMAN if set(seats) == {HUMAN} else BEST] * len(game.players))[: len(game.players)]
    renamed = dict(zip(snapshot.players, game.players, strict=False))
    edited = GameSnapshot(snapshot.table, files, options, seats, snapshot.seed)
    match = match_of(edited)
    with suppress(IllegalMove, RuleFault):
        for at in range(len(moves) + 1):
            for player in (player for player, after in resignations if after == at):
                with suppress(GamedefError):  # the seat is gone, or the game ends by itself
                    match.resign(renamed.get(player, player))
            if at < len(moves):
                match.play(moves[at])
    legal = match.move_list
    failure = _failure(match, old, moves[match.played]) if legal.count < len(moves) else ""
    notes = tuple((min(after, match.played), text) for after, text in snapshot.notes)
    seats = tuple(match.seats.values())
    return advance(replace(edited, moves=legal, seats=seats, resignations=match.resignations, notes=notes)), failure


def _failure(match: CachedMatch, old: CachedMatch, words: str) -> str:
    """Names the move at which `match` stopped, by its number in the log. Every link is shown this."""
    state, at = match.state, match.played
    was_played = at < old.played and old.moves[at].move.words == words  # unless an earlier edit had shelved it
    mover = old.states_from(at, at)[0].to_move if was_played else state.to_move
    move = parse_move(state.game.program, words)
    is_shown = not (state.game.visibility.has_secrets or old.game.visibility.has_secrets)
    if move and state.decision and not is_shown:
        was_hidden = was_played and not is_public(old.moves[at].move.action)
        is_shown = is_public(move.action) and not was_hidden and not state.decision.together
    if match.fault:
        reason = f"the rules go wrong at {line_of(match.fault.diagnostic.span)}"
    elif match.is_over:
        cause = state.result.reason if state.result else f"{match.conceded_by} resigned"
        reason = "the game is over by then" + (f" ({cause})" if cause else "")
    elif mover != state.to_move:
        reason = f"{state.mover_name} is to move there"
    elif not move:
        reason = "the game has no such move"
    else:
        reason = str(is_shown and why_not(state, move, public=True) or "the reason depends on a secret")
    who = "chance" if mover == CHANCE else mover
    details = ": ".join(filter(None, [who, f"`{printable(words)}`" if is_shown else ""]))
    number = match.latest_step + (mover != CHANCE)
    name = f"Move {number:,}" if number else "The set-up"
    return f"{name}{details and f' ({details})'} can no longer be played: {reason}."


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
