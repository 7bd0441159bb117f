"""The jobs that workers run for a table. Each is given a snapshot, so any worker can run it."""

from contextlib import suppress
from dataclasses import replace

from gamedef.bots.seats import prepare
from gamedef.dsl.program import Decide
from gamedef.errors import GamedefError, RuleFault
from gamedef.play.reasons import line_of
from gamedef.play.why import why_not, why_not_words
from gamedef.runtime.game import CHANCE
from gamedef.runtime.moves import parse_move
from gamedef.web.matches import CachedMatch, match_of, record_of
from gamedef.web.picks import turn_of, turns_to_pick
from gamedef.web.snapshot import GameSnapshot


def advance(snapshot: GameSnapshot, move: str | None = None) -> GameSnapshot:
    """Plays the move, if any, and then chance's moves to the end of the step."""
    match = match_of(snapshot)
    with suppress(RuleFault):  # `match.fault` holds it
        if move is not None:
            match.play(move)
        elif not match.fault and match.to_move == CHANCE:
            match.play(match.automatic_move()[0])
        while not (match.fault or match.is_over) and match.is_mid_step:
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
        seats=tuple(match.seats.values()),
        resignations=match.resignations,
        is_described=True,
        title=game.name,
        players=game.players,
        step=match.latest_step,
        to_move=None if match.fault else match.to_move,
        pickers=() if match.fault or match.is_over else tuple(turns_to_pick(state)),
        picks_played=game.visibility.pending_picks(state.position),
        latest_choices={player: at for player, at in latest.items() if at is not None},
        has_secrets=game.visibility.has_secrets,
        has_chance=any(isinstance(step, Decide) and step.chance for step in game.program.steps),
        over=match.is_over,
        conceded=match.conceded_by is not None,
    )


def learn(snapshot: GameSnapshot, who: str) -> None:
    prepare(match_of(snapshot).game, who)


def advise(snapshot: GameSnapshot, who: str, player: str) -> tuple[str, str]:
    """What that bot would play for a player who is to move or to pick, and its remark."""
    match = match_of(snapshot)
    try:
        while match.state.to_move != player:  # any picks will do for the earlier seats. The next job undoes them
            match.play(match.state.moves()[0])
        move, remark = match.advice(who)
    except RuleFault as fault:  # the moves that lead there may give a secret away
        place = line_of(fault.diagnostic.span)
        raise GamedefError(f"The rules went wrong at {place} in looking ahead.") from None
    return str(move), remark


def explain(snapshot: GameSnapshot, player: str, asked: str | list[str]) -> dict[str, str]:
    """Why the player has no legal move that begins with this text, or that has these arguments."""
    state = turn_of(match_of(snapshot).state, player)
    if isinstance(asked, list):
        text, reason = why_not_words(state, asked) or ("", "")
        return {"move": text, "reason": str(reason)}
    if not (move := parse_move(state.game.program, asked)):
        raise GamedefError("The game has no such move.")
    return {"move": move.words, "reason": str(why_not(state, move) or "")}


def check_pick(snapshot: GameSnapshot, player: str, words: str) -> str:
    """Raises `IllegalMove` unless the player may pick that, once the earlier seats have."""
    return turn_of(match_of(snapshot).state, player).find(words).words


def resign(snapshot: GameSnapshot, player: str) -> GameSnapshot:
    match = match_of(snapshot)
    match.resign(player)
    return _described(snapshot, match)


def saved_game(snapshot: GameSnapshot) -> bytes:
    """The snapshot's moves must not be cut."""
    return record_of(snapshot).to_bytes()
