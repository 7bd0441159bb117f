"""`play`, `resume` and `replay`, with moves piped in."""

import json
import sys

import pytest

from tests.cli.driving import EXAMPLES, FIXTURES, run, saved_moves

RINGS, KUHN, PIG, WORDS = (
    EXAMPLES / "rings.yaml",
    EXAMPLES / "kuhn_poker.yaml",
    EXAMPLES / "pig.yaml",
    FIXTURES / "words.yaml",
)


@pytest.fixture
def save(tmp_path):
    return tmp_path / "game.json"


@pytest.fixture
def play(save):
    def play(game, *typed, flags=("--seat", "all=human")):
        return run("play", game, "--seed", 1, "--save", save, *flags, typed=typed)

    return play


def test_piped_moves_are_played_and_the_end_of_input_says_how_to_resume(play, save):
    result = play(RINGS, "INS n\r", "", "insert, west")
    assert result.exit_code == 0
    assert saved_moves(save) == ["insert north", "rotate outer", "insert west"]
    assert "seed 1" in result.stderr and result.stderr.endswith(f"gamedef resume {save}\n")
    assert "\x1b" not in result.output


def test_a_wrong_line_gets_a_reason_and_another_prompt(play, save):
    result = play(RINGS, "", "rotate outer", "insert nroth", "ins", "/jump", "north", "rotate inner", "outer")
    for answer in (
        "There are 4 legal moves",
        "`rotate` is not on offer now",
        "did you mean `north`?",
        "`ins` fits 4 moves",
        "There is no command `/jump`",
        "`ring[r] & occupied` does not hold (rings.yaml:",
        "You can play `rotate outer`",
    ):
        assert answer in result.stdout
    assert saved_moves(save) == ["insert north", "rotate outer"]


def test_a_legal_move_hides_a_command_but_for_the_slash(play, save):
    play(WORDS, "add 2", "undo", "add 3", "/undo", "quit", "add 4")
    assert saved_moves(save) == ["add 2", "undo"]


def test_undo_goes_back_past_the_bot(play, save):
    result = play(RINGS, "undo", "north", "", "undo", flags=("--seat", "red=random"))
    assert "no move to take back" in result.stdout and "Took back 3 moves" in result.stdout
    assert saved_moves(save) == ["insert north"]


def test_help_moves_and_hint_play_nothing(play, save):
    result = play(KUHN, "help", "moves", "hint")
    assert "/why MOVE" in result.stdout
    assert "Hint: check" in result.stdout or "Hint: bet" in result.stdout
    assert len(saved_moves(save)) == 2


def test_a_long_list_is_summed_up_until_asked_for(tmp_path, play):
    (tmp_path / "big.yaml").write_text(
        "name: Big\nplayers: [ann]\nboard: {grid: square, size: [4, 4]}\n"
        "actions:\n  join:\n    with: from in cells, to in cells\n"
        "turn: [{choose: join}]\nend: [{when: true, winner: me}]\n"
    )
    before, after = play(tmp_path / "big.yaml", "moves").stdout.split("ann> moves")
    assert "join FROM TO" in before and "all 256" in before and "join c2" not in before
    assert "join c2  a1 b1 c1 d1 a2" in after


def test_save_moves_the_game_to_a_new_file_only(play, save, tmp_path):
    (tmp_path / "notes").write_text("mine")
    result = play(RINGS, "north", f"save {tmp_path}/notes", f"save {tmp_path}/new one.json", "")
    assert "exists already" in result.stderr and (tmp_path / "notes").read_text() == "mine"
    assert (len(saved_moves(save)), len(saved_moves(tmp_path / "new one.json"))) == (1, 2)
    assert result.stderr.endswith(f"gamedef resume '{tmp_path}/new one.json'\n")


def test_eval_why_and_trace(play):
    result = play(
        RINGS, "north", "/eval reserve[me] + 1", "/eval reserv", "/eval 1 // (turns - 1)", "/why inner", "/trace"
    )
    assert "\n17\n" in result.stdout and "did you mean `reserve`?" in result.stderr
    assert "It has no value" in result.stdout
    assert "when: ring[r] & occupied\n" in result.stdout and "^^^^^^^^^^^^^^^^^^" in result.stdout
    assert "reserve[white] 17 → 16" in result.stdout and "a1 empty → pawn-white" in result.stdout


def test_eval_shades_cells(play):
    shown = play(WORDS, "/eval {a1, b2}", "/eval {a1, b3}").stdout.split("ann> /eval")
    boards = [text.split("\n")[1:-2] for text in shown[1:]]
    assert boards[0] and boards[0] != boards[1]


def secret_of_the_dealer(save):
    return saved_moves(save)[1].split()[1]


def test_nothing_at_the_prompt_shows_the_bots_card(play, save):
    result = play(KUHN, "/eval hand[me]", "/eval hand[dealer]", "/eval deck", "/trace", "hint", "/why call", flags=())
    assert secret_of_the_dealer(save) not in result.output
    assert f"\n{saved_moves(save)[0].split()[1]}\n" in result.stdout
    assert "`hand` is a secret" in result.stdout and "`deck` is a secret" in result.stdout


def test_reveal_shows_it(play, save):
    result = play(KUHN, "/eval hand[dealer]", flags=("--reveal",))
    assert f"> /eval hand[dealer]\n{secret_of_the_dealer(save)}\n" in result.stdout


def test_replay_keeps_secrets_until_the_game_is_over(play, save):
    play(KUHN, "bet")
    card, unfinished = secret_of_the_dealer(save), run("replay", save, "--boards")
    assert card not in unfinished.output and "dealer is to move" in unfinished.stdout
    assert f"deal: {card}" in run("replay", save, "--reveal").stdout
    run("resume", save, typed=["fold"])
    finished = run("replay", save).stdout
    assert f"deal: {card}" in finished and "Game over: opener wins (fold)" in finished


def test_a_fault_shows_its_line_and_the_moves_but_no_secret(play, save):
    result = play(FIXTURES / "faulty.yaml", "71", "72", "73")
    assert result.exit_code == 1
    assert (
        "faulty.yaml:10" in result.stderr and "pick ?, pick ?, pick ?" in result.stderr and "216" not in result.stderr
    )
    again = run("replay", save, "--reveal")
    assert again.exit_code == 1 and "pick 71, pick 72, pick 73" in again.stderr and "216" in again.stderr


def test_a_resumed_game_is_the_unbroken_one(play, save, tmp_path):
    typed = ["throw", "hold", "throw", "throw", "hold", "throw"]
    play(PIG, *typed[:3], flags=("--seat", "blue=random"))
    assert run("resume", save, typed=typed[3:]).exit_code == 0
    run("play", PIG, "--seed", 1, "--seat", "blue=random", "--save", tmp_path / "whole.json", typed=typed)
    assert save.read_bytes() == (tmp_path / "whole.json").read_bytes()


def test_by_default_a_game_goes_to_the_data_folder(tmp_path):
    result = run("play", RINGS, typed=["north"])
    (path,) = tmp_path.rglob("*.json")
    assert saved_moves(path) == ["insert north"] and str(path) in result.stderr


def test_a_data_folder_that_cannot_be_made_stops_no_game(tmp_path):
    for name in ("data", "home"):
        (tmp_path / name).touch()
    result = run("play", RINGS, typed=["north"])
    assert result.exit_code == 0 and "white: insert north" in result.stdout and "not saved" in result.stderr


def test_play_replaces_a_file_only_by_force(play, save):
    save.write_text("mine")
    result = play(RINGS)
    assert (result.exit_code, save.read_text()) == (2, "mine") and "--force" in result.stderr
    play(RINGS, "north", flags=("--force",))
    assert saved_moves(save) == ["insert north"]


@pytest.mark.parametrize("command", ["resume", "replay"])
def test_a_damaged_save_is_left_untouched(play, save, command):
    play(RINGS, "north")
    damaged = save.read_text().replace("insert north", "insert up")
    save.write_text(damaged)
    result = run(command, save, typed=["outer"])
    assert (result.exit_code, result.stdout, save.read_text()) == (1, "", damaged)
    assert "move 1 of `moves`" in result.stderr


def test_a_saved_game_never_imports_a_bot(play, save, tmp_path, monkeypatch):
    (tmp_path / "uninvited.py").write_text("class Bot: pass\n")
    monkeypatch.syspath_prepend(tmp_path)
    play(RINGS, "north")
    save.write_text(json.dumps({**json.loads(save.read_text()), "seats": {"white": "human", "red": "uninvited:Bot"}}))
    refused = run("resume", save)
    assert refused.exit_code == 2 and "--seat red=uninvited:Bot" in refused.stderr
    assert run("replay", save).exit_code == 0
    assert run("resume", save, "--seat", "red=random", typed=[""]).exit_code == 0
    assert len(saved_moves(save)) == 4 and "uninvited" not in sys.modules


def test_a_definitions_text_stays_text(tmp_path, play, save):
    (tmp_path / "loud.yaml").write_text(
        'name: "[red]A\\e[2J"\nabout: "\\e]0;x\\a"\nplayers: [ann]\nactions: {go: {about: "[bold]\\e[1m"}}\n'
        'turn: [{name: "\\e[5m", choose: go}]\nend: [{name: "\\e[7m", when: true, winner: me}]\n'
    )
    for result in (
        play(tmp_path / "loud.yaml", "/trace", "go"),
        run("replay", save),
        run("rules", tmp_path / "loud.yaml"),
    ):
        assert result.exit_code == 0 and "[red]A" in result.stdout and "\x1b" not in result.output


def test_a_list_of_middling_length_runs_on(tmp_path, play):
    (tmp_path / "mid.yaml").write_text(
        "name: Mid\nplayers: [ann]\nactions:\n  pair:\n    with: a in 1..8, b in 1..2\n  bid:\n    with: n in 1..50\n"
        "turn: [{choose: [pair, bid]}]\nend: [{when: true, winner: me}]\n"
    )
    shown = play(tmp_path / "mid.yaml").stdout
    assert "pair  1: 1 2   2: 1 2   3: 1 2" in shown and "bid   1..50" in shown


def test_one_of_two_resigns_and_the_saved_game_keeps_it(play, save):
    result = play(RINGS, "insert north", "rotate outer", "resign now please", "resign", "insert east")
    assert "type `resign` alone" in result.stdout and saved_moves(save) == ["insert north", "rotate outer"]
    for text in (result.stdout, run("resume", save).stdout, run("replay", save).stdout):
        assert text.endswith("Game over: white wins (red resigned).\n") and "white wins  " in text


def test_a_bot_takes_the_seat_of_one_of_three_who_resigns(play, save):
    result = play(PIG, "resign", flags=("--players", 3, "--seat", "all=human", "--set", "target=4"))
    assert "red resigns, and a bot takes the seat\nred: " in result.stdout
    assert json.loads(save.read_text())["seats"] == {"red": "mcts", "blue": "human", "green": "human"}
    assert run("replay", save).stdout.count("red resigns") == 1


def test_the_rules_can_be_read_at_the_prompt_and_a_question_is_asked(play):
    text = play("rings", "rules").stdout
    assert "Through which gate do you push a pawn?" in text and "Get 3 of your pawns side by side" in text
