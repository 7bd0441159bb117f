"""A game being played: who sits where, the moves so far, its seed and its file. The terminal and web share it."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, islice
from random import Random

from gamedef.dsl import limits
from gamedef.dsl.program import is_cooperative
from gamedef.errors import GamedefError, IllegalMove, RecordError, RuleFault
from gamedef.game import Game
from gamedef.play.briefing import AnyBot, ask, bot_failure
from gamedef.play.records import HUMAN, Record, Resignation
from gamedef.play.results import explanation, verdict
from gamedef.play.storage import SaveFile
from gamedef.play.words import spaced
from gamedef.runtime.chance import derive_seed, draw_move, from_seed
from gamedef.runtime.game import CHANCE, GameState
from gamedef.runtime.moves import Move, Played

STAND_IN = "mcts"  # the best bot, which takes the seat of a player who resigns
MAX_STATES_KEPT = 1_000  # the latest ones
CHECKPOINT_MOVES = 500  # of earlier states, one in this many is kept, and the others are replayed from it
FAULTS_WITHOUT_VALUES = frozenset({"E600", "E610", "E611", "E612"})  # their messages cannot hold a secret

BotFactory = Callable[[Game, str, Random], AnyBot]  # given the game, a player and a random generator


class Match:
    """Continues a record, which may have no moves yet. Raises `RecordError` if one of its moves is illegal.

    A move that causes a fault is still saved, so that the saved game reproduces it. `fault` then holds the error.
    """

    def __init__(self, record: Record, find_bot: Callable[[str], BotFactory], file: SaveFile | None = None) -> None:
        self.game = record.game
        self.seats = record.seats
        self.resignations = record.resignations
        self.seed = record.seed
        self.file = file
        self.fault: RuleFault | None = None
        self._record = record
        self._find_bot = find_bot
        self._bots: dict[tuple[str, str], tuple[AnyBot, Random]] = {}
        self._recent: deque[GameState] = deque(maxlen=MAX_STATES_KEPT)
        self._checkpoints: list[GameState] = []
        self.moves: list[Played] = []  # those that led to `state`
        self._choices = defaultdict[str | None, list[int]](list)  # by player, or for chance: indexes into `moves`
        try:
            for state in record.states():
                self._append(state)
        except RuleFault as fault:
            if not self._recent:
                raise
            self.fault = fault
        if self.resignations:
            record.check_resignations(self.state, self.resigning_ends_game)

    @property
    def state(self) -> GameState:
        return self._recent[-1]

    @property
    def played(self) -> int:
        """How many moves led to `state`, chance's too."""
        return len(self.moves)

    @property
    def humans(self) -> list[str]:
        return [player for player, who in self.seats.items() if who == HUMAN]

    @property
    def waits_for_human(self) -> bool:
        return self.to_move in self.humans

    @cached_property
    def resigning_ends_game(self) -> bool:
        """If not, a bot takes the seat. So it does for one of two partners, since neither can beat the other."""
        players = len(self.game.players)
        return players == 1 or players == 2 and not is_cooperative(self.game.program)

    @property
    def conceded_by(self) -> str | None:
        """The player whose resignation ended the game. `state` knows nothing of that, and still offers moves."""
        return self.resignations[-1].player if self.resignations and self.resigning_ends_game else None

    @property
    def to_move(self) -> str | None:
        return None if self.conceded_by else self.state.to_move

    @property
    def is_over(self) -> bool:
        return self.to_move is None

    @property
    def winners(self) -> tuple[str, ...]:
        if self.conceded_by:
            return tuple(player for player in self.game.players if player != self.conceded_by)
        return self.state.result.winners if self.state.result else ()

    @property
    def record(self) -> Record:
        moves = self.fault.moves if self.fault else self.state.history()
        return replace(self._record, seats=self.seats, moves=moves, resignations=self.resignations)

    def ending(self, player: str | None = None, reveal: bool = False) -> tuple[str, str]:
        """The verdict of a game that is over, and its explanation as that player may read it."""
        if self.conceded_by:
            winner = self.winners[0] if self.winners else "nobody"
            return spaced(f"Game over: {winner} wins ({self.conceded_by} resigned)."), ""
        return verdict(self.state), explanation(self.state, player, reveal)

    def notes(self, first: int = 0, last: int | None = None) -> list[tuple[int, str]]:
        """A line for each resignation that came after `first` to `last` moves, both included, with that number."""
        sequel = "" if not self.resignations or self.resigning_ends_game else ", and a bot takes the seat"
        return [
            (after, f"{spaced(player)} resigns{sequel}")
            for player, after in self.resignations
            if first <= after and (last is None or after <= last)
        ]

    def states_from(self, first: int, last: int | None = None) -> list[GameState]:
        """The states after `first` moves, and so on up to `last` moves, by default all of them."""
        last = self.played if last is None else last
        if (oldest := self.played + 1 - len(self._recent)) <= first:
            return list(islice(self._recent, first - oldest, last + 1 - oldest))
        checkpoint, skipped = divmod(first, CHECKPOINT_MOVES)
        moves = (played.move.raw for played in self.moves[first - skipped : last])
        states = accumulate(moves, GameState.play_legal, initial=self._checkpoints[checkpoint])
        return list(islice(states, skipped, None))

    def last_choice(self, players: Sequence[str]) -> int | None:
        """How many moves came before the latest one that any of these players chose."""
        return max((at for player in players for at in self._choices[player][-1:]), default=None)

    def play(self, move: Move | str) -> None:
        """Plays, then saves. If only the saving fails, the move stands and `RecordError` is raised."""
        if self.conceded_by:
            raise IllegalMove(f"the game is over: {self.conceded_by} resigned")
        if self.played >= limits.SAVED_MOVES:
            raise GamedefError(f"the game has reached {limits.SAVED_MOVES:,} moves, the most that can be saved")
        try:
            self._append(self.state.play(move))
        except RuleFault as fault:
            self.fault = fault
            self.save()
            raise
        self.fault = None
        goes_on = self.state.to_move is not None
        if self.file and not (goes_on and self.file.append([self.moves[-1].move.words])):
            self.save(leave_room=goes_on)

    def resign(self, player: str) -> None:
        """Ends the game or seats the best bot, then saves. It need not be that player's turn."""
        if self.is_over or self.fault:
            raise GamedefError("the game has stopped, so there is nothing to resign")
        if player not in self.humans:
            raise GamedefError("only a person who has a seat can resign")
        self.resignations += (Resignation(player, self.played),)
        if not self.resigning_ends_game:
            self.seats = self.seats | {player: STAND_IN}
        self.save(leave_room=not self.is_over)

    def automatic_move(self) -> tuple[Move, str]:
        """What chance or the seated bot plays now, and the bot's remark. It is not yet played."""
        player = self.state.to_move
        assert player
        if player != CHANCE:
            return self.advice(self.seats[player])
        earlier_draws = len(self._choices[CHANCE])
        return self.game.move(draw_move(self.state.legal, from_seed(self.seed, earlier_draws))), ""

    def advice(self, who: str) -> tuple[Move, str]:
        """What that bot would play for the player whose turn it is, and its remark."""
        player = self.state.to_move
        assert player
        if (player, who) not in self._bots:
            factory, rng = self._find_bot(who), Random(derive_seed(self.seed, "seat", self.game.players.index(player)))
            try:
                self._bots[player, who] = factory(Game(self.game), player, rng), rng
            except GamedefError:
                raise
            except Exception as error:
                raise bot_failure(player, error) from error
        bot, rng = self._bots[player, who]
        rng.seed(derive_seed(self.seed, "bot", self.played))  # so that bots play a resumed game the same way
        return ask(bot, self.state)

    def undo(self, players: Sequence[str] | None = None) -> int:
        """Goes back to the latest choice of those players, or of any human, and saves. Returns how many were undone.

        After a resignation that ended the game, it takes back only that.
        """
        target = self.played if self.conceded_by else self.last_choice(self.humans if players is None else players)
        if target is None:
            return 0
        undone = self.played - target
        self.rewind(target)
        self.save()
        return undone

    def rewind(self, played: int) -> None:
        """Goes back to the state after that many moves, without saving. A seat that went to a bot stays with it."""
        self.resignations = () if self.conceded_by else rewound(self.resignations, played)
        if (undone := self.played - played) < len(self._recent):
            for _ in range(undone):
                self._recent.pop()
        else:
            self._recent = deque(self.states_from(played, played), MAX_STATES_KEPT)
        del self.moves[played:], self._checkpoints[played // CHECKPOINT_MOVES + 1 :]
        for choices in self._choices.values():
            del choices[bisect_left(choices, played) :]
        self.fault = None
        self._bots.clear()  # they may remember the moves that were undone

    def save(self, leave_room: bool = False) -> None:
        if self.file:
            try:
                self.file.write(self.record.to_bytes(), leave_room)
            except RecordError:
                if not self.fault:  # otherwise the fault is the error to report
                    raise

    def fault_for(self, player: str | None) -> RuleFault:
        """The fault without what a player, or an onlooker, may not see. If only bots play, nothing is left out."""
        assert self.fault
        state, visibility, diagnostic = self.state, self.game.visibility, self.fault.diagnostic
        if not (visibility.has_secrets and self.humans):
            return self.fault
        if diagnostic.code not in FAULTS_WITHOUT_VALUES:
            help = "the details may hold a secret: `gamedef replay --reveal` shows them"
            diagnostic = replace(diagnostic, message="the rules went wrong here", help=help, notes=())
        assert state.decision
        last = state.as_played(state.find(self.fault.moves[-1]))
        last_words = visibility.seen_words(self.game.viewer(player), last, pending=state.decision.together)
        return RuleFault(diagnostic, [*state.history(player), last_words])

    def _append(self, state: GameState) -> None:
        if state.latest:
            self._choices[self.state.to_move].append(self.played)
            self.moves.append(state.latest)
        if self.played % CHECKPOINT_MOVES == 0:
            self._checkpoints.append(state)
        self._recent.append(state)


def rewound(resignations: Sequence[Resignation], played: int) -> tuple[Resignation, ...]:
    """The same resignations, in a game that has gone back to that many moves."""
    return tuple(Resignation(player, min(after, played)) for player, after in resignations)
