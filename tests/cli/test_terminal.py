"""`play` through a real pseudo-terminal."""

import os
import random
import re
import signal
import sys

import pexpect
import pytest

import gamedef
from gamedef.cli.terminal import CLEAR
from tests.cli.driving import EXAMPLES, FIXTURES, run, saved_moves


@pytest.fixture
def save(tmp_path):
    return tmp_path / "game.json"


@pytest.fixture
def spawn(save, signals_heard):
    children = []

    def spawn(game, *flags, **variables):
        arguments = ["-m", "gamedef", "play", str(game), "--seed", "1", "--save", str(save), *flags]
        plain = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        env = {**plain, "TERM": "xterm-256color", "PYTHONUTF8": "1", **variables}
        children.append(
            pexpect.spawn(sys.executable, arguments, env=env, encoding="utf-8", timeout=120, dimensions=(50, 80))
        )
        children[-1].delaybeforesend = None
        return children[-1]

    yield spawn
    for child in children:
        child.close(force=True)


def prompt(player):
    return rf"\n(\x1b\[[?\d]*[hl])*{player}( \(.*\))?( \[Enter: .*\])?> "


def finish(child):
    child.expect(pexpect.EOF)
    child.wait()
    assert "Traceback" not in child.before
    return child.before


@pytest.mark.parametrize(
    ("name", "options"), [("rings", {}), ("totem", {"turn_limit": 100}), ("mont_saint_michel", {})]
)
def test_a_whole_game(spawn, save, name, options):
    game, rng = gamedef.load(name, options=options), random.Random(1)
    flags = [f"--set={option}={value}" for option, value in options.items()]
    child = spawn(name, "--seat", "all=random", "--seat", f"{game.players[0]}=human", *flags)
    state, typed = game.start(), []
    while child.expect([prompt(game.players[0]), "Game over: "]) == 0:
        history = saved_moves(save)
        for words in history[len(state.history()) :]:
            state = state.play(words)
        typed.append((len(history), str(rng.choice(state.moves()))))
        child.sendline("" if len(state.moves()) == 1 else typed[-1][1].upper().replace(" ", ", "))
    verdict, history = finish(child), saved_moves(save)
    for words in history[len(state.history()) :]:
        state = state.play(words)
    assert child.exitstatus == 0 and state.result.reason in verdict
    assert len(typed) > 3 and [(at, history[at]) for at, _ in typed] == typed


@pytest.mark.parametrize(
    ("stop", "status"),
    [
        (lambda child: child.sendintr(), 130),
        (lambda child: child.sendeof(), 0),
        (lambda child: child.kill(signal.SIGTERM), 143),
        (lambda child: child.kill(signal.SIGHUP), 129),
        (lambda child: child.kill(signal.SIGKILL), None),
    ],
    ids=["ctrl-c", "ctrl-d", "term", "hang-up", "kill"],
)
def test_no_way_of_stopping_loses_a_move(spawn, save, stop, status):
    child = spawn(EXAMPLES / "rings.yaml", "--seat", "all=human")
    child.expect_exact(f"gamedef resume {save}")
    child.expect(prompt("white"))
    child.sendline("ins n")
    child.expect(prompt("white"))
    stop(child)
    farewell = finish(child)
    assert child.exitstatus == status
    assert status is None or f"gamedef resume {save}" in farewell
    assert run("resume", save, typed=[""]).exit_code == 0
    assert saved_moves(save) == ["insert north", "rotate outer"]


def test_two_humans_never_see_each_others_card(spawn, save, tmp_path):
    child = spawn(EXAMPLES / "kuhn_poker.yaml", "--seat", "all=human")
    with open(tmp_path / "screen", "w", encoding="utf-8") as child.logfile_read:
        for player, lines in (("opener", ["/eval hand[me]", "bet"]), ("dealer", ["\x1b[A\x1b[A", "quit"])):
            child.expect_exact(f"Pass the keyboard to {player}")
            child.sendline("")
            for line in lines:
                child.expect(prompt(player))
                child.sendline(line)
        finish(child)
    cards = [move.split()[1] for move in saved_moves(save)[:2]]
    screens = (tmp_path / "screen").read_text(encoding="utf-8").split(CLEAR)
    assert [[card for card in cards if card in screen] for screen in screens] == [[], cards[:1], [], cards[1:], []]
    assert "opener: bet" in screens[3] and "/eval" not in screens[3]


def test_no_color_gets_no_colour(spawn):
    screens = []
    for variables in ({}, {"NO_COLOR": "1"}):
        child = spawn(EXAMPLES / "rings.yaml", "--force", **variables)
        child.sendline("/eval nonsense")
        child.sendline("quit")
        screens.append(finish(child))
    assert "\x1b[31m" in screens[0]
    assert "m" not in {code[-1] for code in re.findall(r"\x1b\[[\d;?]*\w", screens[1])}


def test_closing_the_terminal_ends_the_process_and_loses_no_move(spawn, save):
    child = spawn(EXAMPLES / "rings.yaml", "--seat", "all=human")
    child.sendline("ins n")
    child.expect_exact("[Enter: rotate outer]")
    child.ptyproc.fileobj.close()
    child.wait()
    assert saved_moves(save) == ["insert north"]
    assert [path.name for path in save.parent.iterdir()] == [save.name]


def test_a_file_changed_by_another_is_left_alone_and_the_game_saved_elsewhere(spawn, save, tmp_path):
    child = spawn(EXAMPLES / "rings.yaml", "--seat", "all=human")
    child.expect(prompt("white"))
    save.write_text("another game")
    child.sendline("ins n")
    child.sendline("quit")
    shown = finish(child)
    (other,) = set(tmp_path.rglob("*.json")) - {save}
    assert (save.read_text(), saved_moves(other)) == ("another game", ["insert north"])
    assert "something else has changed it" in shown and other.name in shown


def test_tab_completes_a_word_and_a_selection_is_built_at_the_keyboard(spawn, save):
    child = spawn(FIXTURES / "choosing.yaml", "--seat", "all=human", "--reveal")
    child.expect(prompt("ann"))
    child.send("pa\tki\t")
    child.expect_exact("pass king-spades ")
    child.sendline("")
    child.expect_exact("starts again")
    child.expect_exact("ann> pass king-spades ")
    child.sendline("3\t5\t")
    child.expect_exact("ann: pass")
    child.sendline("quit")
    finish(child)
    assert saved_moves(save) == ["pass 3-clubs 5-hearts king-spades"]
