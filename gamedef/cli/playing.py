"""The commands `play`, `resume` and `replay`."""

import os
from dataclasses import replace
from itertools import islice

import click

from gamedef.bots.seats import assign, bot_factory, is_built_in
from gamedef.cli.common import announce_seed, seat_option, seed_option, takes_game
from gamedef.dsl.diagnostics import printable, shortened
from gamedef.errors import RecordError, UsageError
from gamedef.play.match import Match
from gamedef.play.narration import story
from gamedef.play.records import Record, read_record
from gamedef.play.storage import SaveFile
from gamedef.runtime.game import CHANCE, GameState, LoadedGame

_saved_game = click.argument("file", type=click.Path())
_save_option = click.option(
    "--save", type=click.Path(), metavar="FILE", help="Where to save the game, after every move."
)
_force_option = click.option("--force", is_flag=True, help="Let --save replace a file that exists.")
_reveal_option = click.option("--reveal", is_flag=True, help="Show every secret.")


@click.command()
@takes_game
@seat_option
@seed_option
@_save_option
@_force_option
@_reveal_option
def play(
    game: LoadedGame, seats: dict[str, str], seed: int | None, save: str | None, force: bool, reveal: bool
) -> None:
    """Play a game at the terminal.

    A human has the first seat and the best bot has the rest, unless --seat says otherwise. The game is saved after
    every move, to --save or else in your data folder. Moves can be piped in, one a line.
    """
    from gamedef.cli.session import Session

    seats = assign(game, seats)
    file = _named_file(save, force)
    match = Match(Record(game, seats, announce_seed(seed)), bot_factory, file)
    session = Session(match, reveal)
    if save:
        match.save()
    else:
        session.save_to_new_file()
    session.run()


@click.command()
@_saved_game
@seat_option
@_save_option
@_force_option
@_reveal_option
def resume(file: str, seats: dict[str, str], save: str | None, force: bool, reveal: bool) -> None:
    """Go on with a saved game.

    Its seats stay as they were, unless --seat changes them. It is saved to FILE again, or else to --save.
    """
    from gamedef.cli.session import Session

    record = read_record(file)
    in_place = not save or os.path.realpath(save) == os.path.realpath(file)
    target = SaveFile(file) if in_place else _named_file(save, force)
    match = Match(replace(record, seats=_trusted_seats(record, seats)), bot_factory, target)
    if not in_place:
        match.save()
    announce_seed(match.seed)
    Session(match, reveal).run()


@click.command()
@_saved_game
@click.option("--boards", is_flag=True, help="Draw the board before every choice, and not only at the end.")
@_reveal_option
def replay(file: str, boards: bool, reveal: bool) -> None:
    """Show a saved game again.

    The secrets of a game that is not over stay hidden, unless you give --reveal.
    """
    show_record(read_record(file), boards, reveal)


def show_record(record: Record, boards: bool, reveal: bool) -> None:
    from gamedef.cli.terminal import Terminal

    match, terminal = Match(record, bot_factory), Terminal()  # checks every move before anything is shown
    reveal = reveal or match.is_over
    terminal.show_heading(match)
    pending: list[GameState | None] = [None]  # the states still to narrate. None comes before the first
    for played, state in enumerate(islice(record.states(), match.played + 1)):
        pending.append(state)
        if state.to_move != CHANCE or played == match.played:
            terminal.narrate(story(pending, None, reveal))
            for _, note in match.notes(played + 2 - len(pending), played):
                terminal.say(note)
            pending = [state]
            is_last = played == match.played
            if boards and not is_last or is_last and not match.is_over:  # `show_end` draws a finished game
                terminal.show_board(state, None, reveal)
    if match.fault:
        raise match.fault if reveal else match.fault_for(None)
    if match.is_over:
        terminal.show_end(match, None, reveal)
    else:
        terminal.say(f"The game is not over: {match.state.mover_name} is to move.")


def _named_file(path: str | None, force: bool) -> SaveFile | None:
    if not path or path == os.devnull:
        return None
    try:
        return SaveFile.at(path, force)
    except UsageError as error:
        raise UsageError(f"{error}, or give --force" if os.path.isfile(path) else str(error)) from None


def _trusted_seats(record: Record, wanted: dict[str, str]) -> dict[str, str]:
    """A saved game must not run code, so the user has to name again any bot that is not built in."""
    built_in = {player: who if is_built_in(who) else "" for player, who in record.seats.items()}
    seats = assign(record.game, wanted, built_in)
    for player, who in seats.items():
        if who:
            continue
        named = printable(shortened(record.seats[player], 80))
        if ":" not in named:
            raise RecordError(
                f"{record.name}: `seats` gives {player} to an unknown `{named}`: give --seat {player}=WHO"
            )
        raise UsageError(
            f"{record.name} gives {player} to `{named}`, and a saved game never runs code by itself: "
            f"if you trust that bot, give --seat {player}={named}, or else seat another"
        )
    return seats
