"""Works out a game's strategy, if its tree is small: allocates the arrays, and calls the kernel in slices."""

from gamedef.bots.budget import SLICE_WORK
from gamedef.bots.lessons import Progress
from gamedef.bots.regret import walk as kernel
from gamedef.bots.regret.solver import Solver, Tally
from gamedef.bots.regret.strategy import pack
from gamedef.bots.regret.tree import Choice, Situation, Tree
from gamedef.bots.regret.walk import Branching, Knowledge, Walk
from gamedef.bots.search.simulator import Simulator
from gamedef.dsl.program import Decide

MAX_STATE_INT64S = 10_000  # the walk keeps a state for each move of its path
WALK_SHARE = 0.1  # of the progress
# A step is the solver's handling of one number of the tree, which takes about a nanosecond.
MAX_STEPS, SLICE_STEPS, STEPS_PER_CHOICE = 2_000_000_000, 20_000_000, 12
FIRST_STAGE, MIN_ROUNDS, MAX_ROUNDS = 8, 1_000, 16_384  # in rounds
GOOD_GAP, MAX_GAP = 2e-4, 0.01  # see `Solver.gap`


def learn(simulator: Simulator, progress: Progress) -> bytes:
    """The packed strategy. It is empty if the tree is too large or has a fault, or if no equilibrium is found."""
    tree = walk_tree(simulator, progress)
    if not tree or not tree.situation_count:
        return b""
    solver = solve(simulator, tree, progress)
    if solver.gap > MAX_GAP:
        return b""
    situations = tree.situations[: tree.situation_count]
    return pack({each.key: solver.average[each.first : each.first + each.count] for each in situations})


def walk_tree(simulator: Simulator, progress: Progress) -> Tree | None:
    if simulator.rules.size > MAX_STATE_INT64S:
        return None
    rules, probe = simulator.rules, simulator.host.new(Walk)
    probe.rules, probe.start = rules, simulator.int64s(simulator.model.start)
    states = simulator.attempt(lambda: simulator.call(Walk.estimate, probe))

    def run() -> Tree | None:
        walk = _new_walk(simulator)
        status = simulator.call(Walk.begin, walk)
        while status == kernel.GOING:
            progress(WALK_SHARE * min(1.0, walk.visited / states))
            status = simulator.call(Walk.run, walk, rules.work + SLICE_WORK)
        return walk.tree if status == kernel.DONE else None

    return simulator.attempt(run) if states else None


def solve(simulator: Simulator, tree: Tree, progress: Progress) -> Solver:
    """Each stage is as long as all those before it."""
    host, solver = simulator.host, simulator.host.new(Solver)
    solver.tree, solver.tallies = tree, host.array(Tally, tree.choice_count)
    solver.reach, solver.values, solver.average = (host.array(float, tree.choice_count) for _ in range(3))
    solver.swings = host.array(float, tree.situation_count)
    steps = tree.players * (tree.players * tree.ending_count + tree.choice_count + 2 * tree.situation_count)
    steps += STEPS_PER_CHOICE * tree.choice_count
    rounds, done = min(MAX_ROUNDS, max(FIRST_STAGE, MAX_STEPS // steps)), 0
    host.call(Solver.rule_out, solver)
    for halvings in reversed(range((rounds // FIRST_STAGE).bit_length())):
        while left := (rounds >> halvings) - done:
            host.call(Solver.run, solver, count := min(left, 1 + SLICE_STEPS // steps))
            done += count
            progress(WALK_SHARE + (1 - WALK_SHARE) * done / rounds)
        host.call(Solver.end_stage, solver)
        if done >= MIN_ROUNDS and solver.gap < GOOD_GAP:
            break
    return solver


def _new_walk(simulator: Simulator) -> Walk:
    host, rules, model, depths = simulator.host, simulator.rules, simulator.model, kernel.MAX_DEPTH + 1
    tree = host.new(Tree)
    tree.players, tree.situations = rules.players, host.array(Situation, kernel.MAX_SITUATIONS)
    tree.choices = host.array(Choice, kernel.MAX_CHOICES)
    tree.last_choices, tree.returns = host.array(int, kernel.MAX_INT64S), host.array(float, kernel.MAX_INT64S)
    tree.lowest, tree.highest = host.array(int, rules.players), host.array(int, rules.players)
    walk = host.new(Walk)
    walk.rules, walk.tree, walk.start = rules, tree, simulator.int64s(model.start)
    walk.observes = model.visibility.hides_arguments
    walk.offers = simulator.int64s([len(s.offers) if isinstance(s, Decide) else 0 for s in model.program.steps])
    walk.path, walk.knowledge = host.array(Branching, depths), host.array(Knowledge, depths * rules.players)
    walk.states, walk.moves = host.array(int, depths * rules.size), host.array(int, kernel.MAX_INT64S)
    walk.audiences, walk.masked = host.array(int, rules.width), host.array(int, rules.width)
    walk.table = host.array(int, kernel.BUCKETS)
    return walk
