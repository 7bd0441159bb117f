"""The questions that a player is asked."""

from gamedef.dsl import ir
from gamedef.play import default_words
from gamedef.runtime.game import GameState, LoadedGame

ANY_MOVE = "What do you do?"


def parameter_question(game: LoadedGame, action: ir.Action, parameter: ir.Binding) -> str:
    asked = game.definition.prose.questions.get((action.name, parameter.local.name))
    return " ".join(asked.split()) if asked else default_words.question(game.program, action, parameter)


def questions(state: GameState) -> list[str]:
    """For the player who is to move: one for each parameter, if only one action has a legal move."""
    action, *others = {move.action for move in state.moves()}
    if others or not action.parameters:
        return [ANY_MOVE]
    return [parameter_question(state.game, action, parameter) for parameter in action.parameters]
