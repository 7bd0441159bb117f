"""Runs one search for one move: allocates its tree, and calls the kernel in slices until the budget is spent."""

from time import thread_time
from typing import NamedTuple

from gamedef.bots.budget import SLICE_WORK, UNLIMITED, WORK_PER_SECOND, SearchBudget
from gamedef.bots.search.kernel.open_search import OpenSearch
from gamedef.bots.search.kernel.secret_search import SeatHistory, SecretSearch
from gamedef.bots.search.kernel.subset import struct_bytes
from gamedef.bots.search.kernel.tree import (
    MAX_DEPTH,
    SECRET_VALUE_VISITS,
    VALUE_VISITS,
    PathStep,
    SearchTree,
    TreeEdge,
    TreeNode,
)
from gamedef.bots.search.simulator import Simulator
from gamedef.bots.search.training import Cut, new_playouts, trained_playouts
from gamedef.dsl.program import RawMove

MAX_SLOWDOWN = 10  # a budget of work is cut short once it has taken this many times the CPU time that it should
MIN_QUICK_WIN_WORK, MAX_QUICK_WIN_WORK = 200_000, 200_000_000  # for finding a quicker win than the one proved
EDGES_PER_NODE = 4


class SearchResult(NamedTuple):
    move: RawMove | None = None
    simulations: int = 0
    tree_bytes: int = 0  # how much memory the tree used


def search_class(simulator: Simulator) -> type[OpenSearch | SecretSearch]:
    return SecretSearch if simulator.model.hides_moves else OpenSearch


def search(
    simulator: Simulator, seat: int, choices: int, budget: SearchBudget, deadline: float, cut: Cut | None = None
) -> SearchResult:
    """Searches from the simulator's worlds, for a seat with `choices` legal moves. Use it only inside `attempt`."""
    rules, kind = simulator.rules, search_class(simulator)
    tree = _new_tree(simulator, seat, choices, budget, cut)
    playouts = tree.playouts
    cutoff = thread_time() + MAX_SLOWDOWN * budget.work / WORK_PER_SECOND
    while playouts.count < budget.simulations and rules.work < budget.work:
        slice_work = min(SLICE_WORK, budget.work - rules.work, (deadline - budget.clock()) * WORK_PER_SECOND / 4)
        if playouts.count and (slice_work <= 0 or thread_time() > cutoff):
            break
        if simulator.call(kind.run, tree, budget.simulations, rules.work + max(int(slice_work), 2_000)):
            break
        if budget.work < UNLIMITED and kind is OpenSearch and _is_decided(simulator, tree, budget):
            break
    spare = min(MAX_QUICK_WIN_WORK, budget.effort // 2, (deadline - budget.clock()) * WORK_PER_SECOND / 2)
    best = simulator.call(kind.decide, tree, max(int(spare), MIN_QUICK_WIN_WORK))
    at = tree.nodes[tree.root].moves + best * rules.width
    move = None if best < 0 else simulator.model.decode_move(tree.moves, at)
    used = tree.edge_count * (struct_bytes(TreeEdge) + 8 * rules.width) + tree.node_count * struct_bytes(TreeNode)
    return SearchResult(move, playouts.count, used)


def _is_decided(simulator: Simulator, tree: SearchTree, budget: SearchBudget) -> bool:
    """Whether the rest of the work could not change which move is the most visited."""
    work = simulator.rules.work
    return simulator.call(OpenSearch.lead, tree) * work > tree.playouts.count * (budget.work - work)


def _new_tree(simulator: Simulator, seat: int, choices: int, budget: SearchBudget, cut: Cut | None) -> SearchTree:
    host, rules, secret = simulator.host, simulator.rules, simulator.model.hides_moves
    nodes = (budget.simulations + choices) * (rules.players if secret else 1)
    # Each node also needs a proof in an open search, or up to four buckets of the table in a secret one.
    node_bytes = struct_bytes(TreeNode) + 8 * max(4, 1 + rules.players)
    edge_bytes = struct_bytes(TreeEdge) + 8 * rules.width + node_bytes // EDGES_PER_NODE
    edges = max(min(nodes * max(choices, 32), host.tree_bytes // edge_bytes), 2 * choices + 1)
    nodes = min(nodes, edges // EDGES_PER_NODE) + 2
    tree: OpenSearch | SecretSearch
    if secret:
        tree, buckets = host.new(SecretSearch), 2 << (nodes - 1).bit_length()
        tree.table, tree.table_mask = host.scratch("table", int, buckets), buckets - 1
        tree.viewer, tree.histories, tree.proofs = seat, host.array(SeatHistory, rules.players), host.array(float, 0)
    else:
        tree = host.new(OpenSearch)
        tree.proof_capacity = edges * (1 + rules.players) // EDGES_PER_NODE + 64 * choices
        tree.proofs, tree.proof_count = host.scratch("proofs", float, tree.proof_capacity), 1
    tree.edges, tree.edge_capacity, tree.edge_count = host.scratch("edges", TreeEdge, edges), edges, 1
    tree.nodes, tree.node_capacity, tree.node_count = host.scratch("nodes", TreeNode, nodes), nodes, 1
    tree.moves = host.scratch("moves", int, edges * rules.width + rules.size)
    tree.path = host.scratch("path", PathStep, MAX_DEPTH)
    playouts = new_playouts(simulator, cut) if cut else trained_playouts(simulator)
    tree.rules, tree.playouts, tree.max_return = rules, playouts, simulator.model.max_return
    tree.value_visits = SECRET_VALUE_VISITS if secret else VALUE_VISITS
    return tree
