"""Reads moves as a game is printed: several to a line, among move numbers, tags, comments and a result.

Each move is written for the position that those before it lead to. So once one is not played, none after it is.
"""

import re
from collections import deque
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile

from gamedef.cli.move_input import begins_longer_move, matching_moves
from gamedef.cli.spellings import DASHES, MARKS
from gamedef.cli.terminal import MAX_LINE_LENGTH, Terminal
from gamedef.dsl import ir
from gamedef.dsl.diagnostics import shortened
from gamedef.play.match import Match
from gamedef.runtime.moves import min_words

_TAG = r'\[\w+\s+".*?"\s*\]'
_NUMBER = r"\d+(?!\.\d+(?!\S))(?:\.+|…)"  # of a move. `2.5` is none
_OPENING = re.compile(rf"{_TAG}|{_NUMBER}\s*[^\s.]|\{{")
_TOKEN = re.compile(rf"(?P<aside>{_TAG}|{_NUMBER}|\.\.\.|…|\$\d+)|[^\s,;{{}}()]+(?:\([1-9]\)\*?)?|[;{{}}()]")
_RESULT = re.compile(r"1-0|0-1|1/2-1/2|½-½|\*")
_REPEATED = re.compile(r"(.+)\(([1-9])\)\*?")  # `8/5(2)`
_LINK = re.compile(r"(?<=\w)\*?/|(?<=\d)[x×]")  # between the stops of a path: `24/18/13`, `a1xc3xe5`


class PrintedGame:
    def __init__(self, match: Match, terminal: Terminal) -> None:
        self.match, self.terminal = match, terminal
        self._line = ""
        self._waiting = deque[str]()  # the rest of its moves
        self._due = 0  # how many moves will have been played when the first of those is due
        self._brackets: list[str] = []  # those that are open
        # Only piped lines belong together. A person at the keyboard sees what became of one before typing the next.
        self._has_begun = self._has_stopped = False

    def takes_before_commands(self, line: str) -> bool:
        """Takes a line that is empty, or inside a comment, so that it plays no only move and runs no command."""
        return self._has_begun and bool(self._brackets or not line) and self.takes(line)

    def takes(self, line: str) -> bool:
        """Takes a line and queues its moves, unless it is to be read as a single move."""
        if not self._has_begun:
            self._brackets = []
        is_inside = bool(self._brackets)
        moves = list(self._moves(self._words(line)))
        if not (self._has_begun or self._begins(line, moves)):
            return False
        self._line, self._due, self._has_begun = line, self.match.played, not self.terminal.is_interactive
        if self._has_stopped:
            return True
        if len(line) >= MAX_LINE_LENGTH - 1:  # its end was dropped
            self.terminal.say(f"A line may have at most {MAX_LINE_LENGTH - 2:,} characters.", "yellow")
            self.stop()
        elif len(moves) > 1 and not is_inside and matching_moves(self.match.state, line, whole=True):
            self._waiting.append(line)  # one move, with spaces in it
        else:
            self._waiting += moves
        return True

    def next_move(self, prompt: str) -> str | None:
        """The next move of the line, if it has one. It is shown as though it were typed."""
        if not self._waiting:
            return None
        if _RESULT.fullmatch(self._waiting[0]):
            self.terminal.say(f"The printed game ends here, with {self._waiting[0]}.")
            self._waiting.clear()
            self._has_stopped = self._has_begun
            return None
        if self.match.played != self._due:
            self.terminal.say("A bot or chance has moved since that line was typed.", "yellow")
            self.stop()
            return None
        self._due += 1
        if self._waiting[0] != self._line:
            self.terminal.say(prompt + self._waiting[0])
        return self._waiting.popleft()

    def stop(self) -> None:
        """Drops the rest of the line and, if it was piped in, every later move."""
        if self._waiting:
            self.terminal.say(f"Not played: {shortened(' '.join(self._waiting))}", "yellow")
        if self._has_begun:
            self.terminal.say("The printed game stops here: no more moves are taken from the input.", "yellow")
        self._waiting.clear()
        self._has_stopped = self._has_begun

    def _words(self, line: str) -> list[str]:
        """The words outside comments, which are in braces, and variations, which are in round brackets."""
        words, brackets = [], self._brackets
        for token in _TOKEN.finditer(line.translate(DASHES)):
            text = token[0]
            if brackets[-1:] == ["{"]:
                if "}" in text:
                    brackets.pop()
            elif text == ";":
                break
            elif text in ("{", "("):
                brackets.append(text)
            elif brackets:
                if text == ")":
                    brackets.pop()
            elif not token["aside"] and (text == "*" or not MARKS.fullmatch(text)):
                words.append(text)
        return words

    def _moves(self, words: list[str]) -> Iterator[str]:
        """Each word is a move, or a path or a repeat of them. An action's name takes its arguments along."""
        rest = deque(words)
        while rest:
            if action := self._action(word := rest.popleft()):
                count = min(min_words(action), len(rest))
                if action.selection:  # it runs up to the next move
                    more = islice(rest, count, None)
                    count += len(
                        list(takewhile(lambda each: not (self._action(each) or _RESULT.fullmatch(each)), more))
                    )
                yield " ".join([word, *(rest.popleft() for _ in range(count))])
                continue
            path, times = (found[1], int(found[2])) if (found := _REPEATED.fullmatch(word)) else (word, 1)
            stops, link = _LINK.split(path), "/" if "/" in path else "x"
            is_path = len(stops) > 2 and not _RESULT.fullmatch(path)
            yield from (list(map(link.join, pairwise(stops))) if is_path else [path]) * times

    def _action(self, word: str) -> ir.Action | None:
        actions = self.match.game.program.actions
        return next((action for action in actions if action.name.casefold() == word.casefold()), None)

    def _begins(self, line: str, moves: list[str]) -> bool:
        return bool(_OPENING.match(line) or self._is_run(moves)) and not matching_moves(self.match.state, line)

    def _is_run(self, moves: list[str]) -> bool:
        """Whether these are several moves, rather than the words of one that is wrong."""
        if len(moves) < 2:
            return False
        state, is_named = self.match.state, [bool(self._action(move.split()[0])) for move in moves[:2]]
        if is_named == [True, False] or begins_longer_move(state, moves[0]):
            return False
        return bool(matching_moves(state, moves[0], whole=True))
