import sys

import pytest

from gamedef.play.briefing import ask
from gamedef.runtime.game import load_game
from tests.cli.driving import run
from tests.support import after

BOTS = """
from gamedef.bots import Bot

class First(Bot):
    def choose(self, view, history, moves):
        return moves[0]

class Plain:
    def choose(self, view, history, moves):
        return view["moves"][0]

class Raises(Bot):
    def choose(self, view, history, moves):
        return 1 / 0

class Cheats(Bot):
    def choose(self, view, history, moves):
        return "place z9"

class Forgets(Bot):
    pass

class Short(Bot):
    def choose(self, moves):
        return moves[0]

class Needy:
    def __init__(self, depth):
        self.choose = None

    def choose(self, view, history, moves):
        return moves[0]
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "my_bots.py").write_text(BOTS)
    (tmp_path / "misspelt.py").write_text("x = 1\ndef (:\n")
    (tmp_path / "wanting.py").write_text("x = 1\nimport no_such_library\n")
    yield
    sys.modules.pop("my_bots", None)


def play(who):
    return run("play", "tic_tac_toe", "--seat", f"all={who}", "--save", "game.json", "--seed", "1")


@pytest.mark.parametrize("name", ["First", "Plain"])
def test_a_bot_from_the_current_folder_plays(name):
    result = play(f"my_bots:{name}")
    assert result.exit_code == 0 and "cross wins" in result.output  # on the diagonal from c1 to a3


@pytest.mark.parametrize(
    ("who", "status", "message"),
    [
        ("nowhere:First", 2, "no Python module `nowhere`"),
        ("my_bots.py:First", 2, "without `.py`"),
        ("my_bots:Frist", 2, "did you mean `First`"),
        ("my_bots:Forgets", 2, "needs a method `choose(self, view, history, moves)`"),
        ("misspelt:First", 2, "misspelt.py:2"),
        ("wanting:First", 2, "wanting.py:2"),
        ("my_bots:Raises", 1, "my_bots.py:14: ZeroDivisionError"),
        ("my_bots:Cheats", 1, "it gave `place z9`"),
        ("my_bots:Short", 1, "the bot for cross failed: TypeError"),
        ("my_bots:Needy", 1, "the bot for cross failed: TypeError"),
        ("mcts:0", 2, "above zero"),
        ("mcts:fast", 2, "`mcts:1s`"),
    ],
)
def test_what_goes_wrong_is_named(who, status, message):
    result = play(who)
    assert result.exit_code == status and message in " ".join(result.output.split())


def test_an_observer_is_shown_each_of_its_views_once():
    class Watcher:
        seen = []

        def observe(self, view, played):
            self.seen.append((played, view["state"]["hand"]))

        def choose(self, view, history, moves):
            self.history = history
            return moves[0]

    bot, state = Watcher(), after(load_game("kuhn_poker"), "deal king", "deal jack")
    ask(bot, state)
    ask(bot, after(state, "check", "bet"))
    hand = {"opener": "king", "dealer": "?"}
    assert bot.seen == [(0, {"opener": None, "dealer": "?"}), (1, hand), (2, hand), (3, hand), (4, hand)]
    assert bot.history == ["deal king", "deal ?", "check", "bet"]


def test_a_pick_is_told_once_it_is_shown():
    class Listener:
        def choose(self, view, history, moves):
            heard.append(history)
            return moves[0]

    heard, bot, state = [], Listener(), after(load_game("goofspiel"), "reveal 1", "bid 5")
    ask(bot, state)
    ask(bot, after(state, "bid 2", "reveal 2", "bid 6"))
    assert heard == [["reveal 1", "bid ?"], ["reveal 1", "bid 5", "bid 2", "reveal 2", "bid ?"]]
