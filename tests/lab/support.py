"""Small games whose figures can be worked out on paper, and ways to study them."""

import json
import subprocess
import sys

from gamedef.lab.exports import as_json
from gamedef.lab.findings import Findings
from gamedef.lab.local import LocalExecutor
from gamedef.lab.settings import StudySettings
from gamedef.lab.study import Study
from tests.cli.driving import run
from tests.support import completed

# One roll decides: red wins on `odds` faces of 10, and blue on the rest. The game lasts `length` turns.
RAFFLE = """
name: Raffle
options: {odds: {default: 5, range: 0..10}, length: 3}
state: {ticket: int}
actions:
  go: {with: way in 1..2}
  roll: {with: face in 1..10, do: ticket = face}
setup: [{chance: roll}]
end: [{name: drawn out, when: turns >= length, winner: red if ticket <= odds else blue}]
"""

# Take 1 or 2 from a heap; whoever takes the last wins. With `luck`, a coin decides instead.
HEAP = """
name: Heap
options: {luck: false}
state: {heap: {type: 0..8, start: 8}, coin: int}
actions:
  remove: {with: n in 1..2 if n <= heap, do: heap -= n}
  toss: {with: side in 1..2, do: coin = side}
turn:
  - choose: remove
  - {chance: toss, when: luck and heap == 0}
end: [{when: heap == 0, winner: other if coin == 2 else me}]
measures: {pace: "turns * turns * 1000 if me in winners else none"}
"""

# About one game in 200 takes `total` out of its range.
RARE_FAULT = """
name: Rare
state: {total: 0..199}
actions:
  go: {with: n in 1..200, do: total = n}
end: [{when: turns >= 1, winner: draw}]
"""


def studied(*games, seed=1, jobs=1, executor=None, progress=lambda *reported: None, **settings):
    study = Study(StudySettings(**{"skill_games": 0, **settings}), seed)
    for at, game in enumerate(games):
        study.add(f"game {at}", game)
    study.run(executor or LocalExecutor(jobs), progress)
    return Findings(study)


def figures(*games, **settings):
    return as_json(studied(*games, **settings))


def estimate(found, measure, name=""):
    return next(row for row in found["estimates"] if (row["measure"], row["name"]) == (measure, name))


def near(count, games, share):
    """Within four standard errors."""
    return abs(count - games * share) <= 4 * (games * share * (1 - share)) ** 0.5


def written(folder, text, name="game.yaml"):
    (folder / name).write_text(completed(text), encoding="utf-8")
    return folder / name


def printed(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def started(*arguments, **details):
    """The real program, in a process group of its own, as a shell would start it."""
    command = [sys.executable, "-m", "gamedef", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, text=True, start_new_session=True, **{**pipes, **details})
