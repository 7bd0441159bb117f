"""One search for one move: its memory, and the slices in which it runs."""

from time import thread_time
from typing import NamedTuple

from gamedef.bots.budget import SLICE, UNLIMITED, WORK_A_SECOND, Budget
from gamedef.bots.search.open_search import OpenSearch
from gamedef.bots.search.secret_search import SecretSearch, Witness
from gamedef.bots.search.subset import record_bytes
from gamedef.bots.search.tree import DEEPEST, Edge, Node, Step, Tree
from gamedef.bots.simulator import Simulator
from gamedef.bots.training import trained_playouts

SLOWEST = 10  # a budget of work is cut short once it has taken this many times the processor time that it should
LEAST_SHORTCUT, MOST_SHORTCUT = 200_000, 200_000_000  # work, in looking for a quicker win
EDGES_A_NODE = 4


class Finding(NamedTuple):
    move: tuple[int, ...] | None  # as listed, without its weight
    simulations: int
    tree_bytes: int  # that were used


def search_kind(simulator: Simulator) -> type[OpenSearch | SecretSearch]:
    return SecretSearch if simulator.blueprint.hides_moves or simulator.blueprint.has_picks else OpenSearch


def search(simulator: Simulator, seat: int, choices: int, budget: Budget, deadline: float) -> Finding:
    """From the simulator's worlds, for a seat with that many legal moves. Call it inside `Simulator.attempt`."""
    rules, kind = simulator.rules, search_kind(simulator)
    secret = kind is SecretSearch
    tree = (_secret_tree if secret else _open_tree)(simulator, seat, choices, budget)
    playouts = tree.playouts
    cutoff = thread_time() + SLOWEST * budget.work / WORK_A_SECOND
    while playouts.count < budget.simulations and rules.work < budget.work:
        left = min(SLICE, budget.work - rules.work, (deadline - budget.clock()) * WORK_A_SECOND / 4)
        if playouts.count and (left <= 0 or thread_time() > cutoff):
            break
        if simulator.call(kind.run, tree, budget.simulations, rules.work + max(int(left), 2_000)):
            break
        if budget.work < UNLIMITED and not secret and _is_settled(simulator, tree, budget):
            break
    spare = min(MOST_SHORTCUT, budget.effort // 2, (deadline - budget.clock()) * WORK_A_SECOND / 2)
    found = simulator.call(kind.decide, tree, max(int(spare), LEAST_SHORTCUT))
    at = tree.nodes[tree.root].moves + found * rules.width
    move = None if found < 0 else tuple(tree.words[at + 1 : at + 2 + rules.actions[tree.words[at + 1]].arity])
    used = tree.edge_count * (record_bytes(Edge) + 8 * rules.width) + tree.node_count * record_bytes(Node)
    return Finding(move, playouts.count, used)


def _is_settled(simulator: Simulator, tree: Tree, budget: Budget) -> bool:
    """Whether the rest of the work could not change the favourite."""
    work = simulator.rules.work
    return simulator.call(Tree.lead, tree) * work > tree.playouts.count * (budget.work - work)


def _open_tree(simulator: Simulator, seat: int, choices: int, budget: Budget) -> Tree:
    tree = simulator.host.new(OpenSearch)
    _plant(simulator, tree, choices, budget, 1)
    tree.proof_room = tree.edge_room * (1 + simulator.rules.players) // EDGES_A_NODE + 64 * choices
    tree.proofs, tree.proof_count = simulator.host.scratch("proofs", float, tree.proof_room), 1
    return tree


def _secret_tree(simulator: Simulator, seat: int, choices: int, budget: Budget) -> Tree:
    host, players = simulator.host, simulator.rules.players
    tree = host.new(SecretSearch)
    _plant(simulator, tree, choices, budget, players)
    places = 2 << (tree.node_room - 1).bit_length()
    tree.table, tree.table_mask = host.scratch("table", int, places), places - 1
    tree.viewer, tree.witnesses, tree.proofs = seat, host.array(Witness, players), host.array(float, 0)
    return tree


def _plant(simulator: Simulator, tree: Tree, choices: int, budget: Budget, nodes_a_simulation: int) -> None:
    host, rules = simulator.host, simulator.rules
    nodes = (budget.simulations + choices) * nodes_a_simulation
    # Beside each node lie a proof, or else up to four places in the table.
    node_bytes = record_bytes(Node) + 8 * max(4, 1 + rules.players)
    edge_bytes = record_bytes(Edge) + 8 * rules.width + node_bytes // EDGES_A_NODE
    tree.edge_room = max(min(nodes * max(choices, 32), host.tree_bytes // edge_bytes), 2 * choices + 1)
    tree.node_room = min(nodes, tree.edge_room // EDGES_A_NODE) + 2
    tree.edges, tree.nodes = host.scratch("edges", Edge, tree.edge_room), host.scratch("nodes", Node, tree.node_room)
    tree.words = host.scratch("words", int, tree.edge_room * rules.width + rules.size)
    tree.rules, tree.path, tree.edge_count, tree.node_count = rules, host.scratch("path", Step, DEEPEST), 1, 1
    tree.top = simulator.blueprint.top

    tree.playouts = trained_playouts(simulator)
