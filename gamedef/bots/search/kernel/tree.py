"""The search tree: its nodes and edges, selection by UCT with RAVE, and backing up a simulation's result."""

from math import log, sqrt

from gamedef.bots.search.kernel.playouts import TO_THE_DEAL, TO_THE_END, TO_THE_TURN, Playouts
from gamedef.bots.search.kernel.policy import MAX_LOG_WEIGHT
from gamedef.bots.search.kernel.rules import AT_STEP, SearchRules, clamp
from gamedef.bots.search.kernel.subset import Struct, copy
from gamedef.bots.search.kernel.value import FAULTY_VALUE
from gamedef.native.abi import CHANCE

MAX_DEPTH = 512
UNPROVED, FAULTY = 0, -1  # the `proof` of an edge that has none. A FAULTY edge leads to a fault
EXPLORATION = 0.45
DEAL_EXPLORATION = 1.0  # the results of a deal are mostly luck
RAVE_BIAS = 0.005  # all of an edge's RAVE results weigh at most as much as 1 / RAVE_BIAS of its own
PRIOR_WEIGHT = 0.8  # how much more a move is explored if the playout policy prefers it
VALUE_VISITS, SECRET_VALUE_VISITS = 8.0, 1.0  # a move's learnt value weighs as much as this many results
RETRY = 0.5  # however bad it looks, a root's move gets this many visits times the square root of its even share
PICK_NOISE = 4.0  # the greatest random factor in the exploration of a simultaneous pick
STEP_WORK, EDGE_WORK, NEW_EDGE_WORK = 40, 5, 30


class TreeEdge(Struct):
    visits: float
    total: float  # of the mover's results
    uncertainty: float  # 1 / sqrt(1 + visits)
    rave_visits: float  # simulations in which the mover played this move here or later
    rave_total: float
    prior: float  # how much the playout policy prefers it to the average move, from -1 to 1
    rave_bucket: int  # in `Playouts.last_played`
    node: int  # the node that it leads to, or 0
    proof: int  # its certain result's offset in `proofs`


class TreeNode(Struct):
    mover: int
    together: int  # whether the move is a simultaneous pick
    first: int  # its edges are the `count` from this one
    count: int
    moves: int  # the offset of their moves in `SearchTree.moves`
    visits: float
    total: float
    key: int  # in `SecretSearch.table`


class PathStep(Struct):
    node: int
    edge: int
    traced: int  # the move's index in `SearchRules.trace`


class SearchTree(Struct):
    """Node 0 and edge 0 stand for none. Once any list is full the tree stops growing, and the search goes on."""

    rules: SearchRules
    playouts: Playouts
    nodes: list[TreeNode]
    node_count: int
    node_capacity: int
    edges: list[TreeEdge]
    edge_count: int
    edge_capacity: int
    moves: list[int]  # each edge's move, then space for one state
    proofs: list[float]  # each is the number of moves to the end, then each seat's return
    path: list[PathStep]  # of the current simulation
    depth: int
    root: int
    max_return: float
    value_visits: float

    def add_node(self, count: int) -> int:
        """Adds a node for the current state, whose `count` legal moves are listed. Returns 0 if the tree is full."""
        rules, playouts = self.rules, self.playouts
        if self.node_count == self.node_capacity or self.edge_count + count > self.edge_capacity:
            return 0
        node = self.nodes[self.node_count]
        node.mover, node.together = rules.mover(), rules.steps[rules.state[AT_STEP]].together
        node.first, node.count, node.moves = self.edge_count, count, self.edge_count * rules.width
        copy(self.moves, node.moves, rules.listed, 0, count * rules.width)
        if node.mover != CHANCE:
            for index in range(count):
                edge = self.edges[node.first + index]
                edge.rave_bucket = playouts.rave_bucket(node.mover, rules.listed, index * rules.width)
                edge.uncertainty = 1.0 + 0.01 * rules.random_fraction()  # breaks ties
            if playouts.guided:
                self.set_priors(node)
            if playouts.reach == TO_THE_TURN and not node.together:
                self.set_values(node)
        rules.work += NEW_EDGE_WORK * count
        self.edge_count += count
        self.node_count += 1
        return self.node_count - 1

    def set_priors(self, node: TreeNode) -> None:
        mean = 0.0
        for at in range(node.first, node.first + node.count):
            self.edges[at].prior = self.playouts.policy.log_weight(node.mover, self.moves, self.move_at(node, at))
            mean += self.edges[at].prior / node.count
        for at in range(node.first, node.first + node.count):
            self.edges[at].prior = clamp((self.edges[at].prior - mean) / MAX_LOG_WEIGHT, -1.0, 1.0)

    def set_values(self, node: TreeNode) -> None:
        """Gives each edge its move's learnt value, in place of RAVE results."""
        value = self.playouts.value
        value.best_move(node.count)
        for index in range(node.count):
            if value.by_move[index] > FAULTY_VALUE:
                edge = self.edges[node.first + index]
                edge.rave_visits = self.value_visits
                edge.rave_total = self.value_visits * value.as_return(value.by_move[index])

    def select(self, index: int, only_unproved: bool) -> int:
        """The edge to try next, or 0 if none is worth trying."""
        node, rules = self.nodes[index], self.rules
        rules.work += STEP_WORK + EDGE_WORK * node.count
        if node.mover == CHANCE:
            return node.first + rules.draw_by_weight(self.moves, node.moves, node.count)
        seat = self.playouts.seats[node.mover]
        mean = node.total / node.visits if node.visits else seat.mean
        exploration = (
            (DEAL_EXPLORATION if self.playouts.reach == TO_THE_DEAL else EXPLORATION)
            * seat.spread
            * sqrt(log(node.visits + 2.0))
        )
        best, highest, edges, together = 0, -1e300, self.edges, self.mixes(node)
        least = RETRY * sqrt(node.visits / node.count) - 1.0 if index == self.root else 0.0
        for at in range(node.first, node.first + node.count):
            edge = edges[at]
            if edge.proof == UNPROVED:
                if edge.visits + 1.0 <= least:
                    return at
                # Players who pick together would otherwise explore in lockstep, and so predict each other's picks.
                noise = PICK_NOISE * rules.random_fraction() if together else 1.0
                score = estimate(edge, mean) + exploration * edge.uncertainty * (noise + PRIOR_WEIGHT * edge.prior)
            elif edge.proof == FAULTY or only_unproved:
                continue
            else:
                score = self.proofs[edge.proof + 1 + node.mover]
            if score > highest:
                best, highest = at, score
        return best

    def mixes(self, node: TreeNode) -> bool:
        """Whether the node is a pick that the others' trees could learn to answer, so that it must be hard to guess."""
        return node.together != 0 and self.playouts.reach != TO_THE_DEAL

    def move_at(self, node: TreeNode, edge: int) -> int:
        return node.moves + (edge - node.first) * self.rules.width

    def enter(self, index: int, edge: int) -> None:
        """Adds an edge to the simulation's path."""
        node, step = self.nodes[index], self.path[self.depth]
        step.node, step.edge, step.traced = index, edge, self.playouts.length
        self.depth += 1
        self.playouts.record(node.mover, self.moves, self.move_at(node, edge))

    def back_up(self, start: int) -> None:
        playouts = self.playouts
        playouts.update_stats()
        depth, unmarked = self.depth, playouts.length
        while depth > start:
            depth -= 1
            step = self.path[depth]
            node, edge = self.nodes[step.node], self.edges[step.edge]
            playouts.mark_played(step.traced, unmarked)
            unmarked = step.traced
            node.visits += 1.0
            edge.visits += 1.0
            if node.mover == CHANCE:
                continue
            result = playouts.seats[node.mover].result
            node.total += result
            edge.total += result
            edge.uncertainty = 1.0 / sqrt(1.0 + edge.visits)
            if not node.together and playouts.reach == TO_THE_END:
                self.update_rave(node, result)

    def update_rave(self, node: TreeNode, result: float) -> None:
        last_played, simulation, edges = self.playouts.last_played, self.playouts.count, self.edges
        for at in range(node.first, node.first + node.count):
            edge = edges[at]
            played = float(1 if last_played[edge.rave_bucket] == simulation else 0)
            edge.rave_visits += played
            edge.rave_total += played * result

    def most_visited(self) -> int:
        """The root's most visited edge of those without a proof, or 0."""
        root = self.nodes[self.root]
        mean = root.total / max(root.visits, 1.0)
        best, most, value = 0, -1.0, 0.0
        for at in range(root.first, root.first + root.count):
            edge = self.edges[at]
            if edge.proof == UNPROVED and (edge.visits > most or edge.visits == most and estimate(edge, mean) > value):
                best, most, value = at, edge.visits, estimate(edge, mean)
        return best


def estimate(edge: TreeEdge, mean: float) -> float:
    """An edge's value: a weighted average of its own results, its RAVE results, and its node's `mean` result."""
    own = 1.0 + RAVE_BIAS * edge.rave_visits
    return ((edge.total + mean) * own + edge.rave_total) / ((edge.visits + 1.0) * own + edge.rave_visits)
