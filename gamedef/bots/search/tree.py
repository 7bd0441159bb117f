"""The statistics of a search: nodes, the choice of a move at each (UCT with RAVE), and what a result does to them."""

from math import log, sqrt

from gamedef.bots.search.playouts import Playouts
from gamedef.bots.search.policy import STRONGEST
from gamedef.bots.search.rules import AT_STEP, Rules
from gamedef.bots.search.subset import Record, copy
from gamedef.native.abi import CHANCE

DEEPEST = 512
OPEN, BROKEN = 0, -1  # an edge's `proof`, where it has none. A broken one leads to a fault
EXPLORATION = 0.45
RAVE_BIAS = 0.005  # results of a move played later count for at most 1 / this of its own
HABIT = 0.8  # how much more keenly a move is explored if the policy likes it
SHUFFLE = 4.0
STEP_WORK, EDGE_WORK, NEW_EDGE_WORK = 40, 5, 30


class Edge(Record):
    visits: float
    total: float  # of the mover's results
    novelty: float  # 1 / sqrt(1 + visits)
    later_visits: float  # simulations in which the mover played this move here or later
    later_total: float
    bias: float  # how much more than the average move the policy likes it, from -1 to 1
    slot: int  # in `Playouts.played`
    node: int  # 0 until it has one
    proof: int  # where in `proofs` it lies: the moves to the end, then each seat's return


class Node(Record):
    mover: int
    together: int
    first: int  # edge
    count: int
    moves: int  # where in `words` they are listed
    visits: float
    total: float
    key: int


class Step(Record):
    node: int
    edge: int
    traced: int  # the move's place in the trace


class Tree(Record):
    """When any of its lists is full it grows no more, and the search goes on."""

    rules: Rules
    playouts: Playouts
    nodes: list[Node]
    node_count: int
    node_room: int
    edges: list[Edge]
    edge_count: int
    edge_room: int
    words: list[int]  # has room for the move of each edge
    proofs: list[float]
    path: list[Step]
    depth: int
    root: int
    top: float  # no return is greater

    def add_node(self, count: int) -> int:
        """For the state, whose moves are listed. 0 if there is no room."""
        rules, playouts = self.rules, self.playouts
        if self.node_count == self.node_room or self.edge_count + count > self.edge_room:
            return 0
        node = self.nodes[self.node_count]
        node.mover, node.together = rules.mover(), rules.stops[rules.state[AT_STEP]].together
        node.first, node.count, node.moves = self.edge_count, count, self.edge_count * rules.width
        copy(self.words, node.moves, rules.listed, 0, count * rules.width)
        if node.mover != CHANCE:
            for index in range(count):
                edge = self.edges[node.first + index]
                edge.slot = playouts.slot(node.mover, rules.listed, index * rules.width)
                edge.novelty = 1.0 + 0.01 * rules.fraction()  # breaks ties
            if playouts.guided:
                self.lean(node)
        rules.work += NEW_EDGE_WORK * count
        self.edge_count += count
        self.node_count += 1
        return self.node_count - 1

    def lean(self, node: Node) -> None:
        mean = 0.0
        for at in range(node.first, node.first + node.count):
            self.edges[at].bias = self.playouts.policy.liking(node.mover, self.words, self.move_at(node, at))
            mean += self.edges[at].bias / node.count
        for at in range(node.first, node.first + node.count):
            self.edges[at].bias = min(max((self.edges[at].bias - mean) / STRONGEST, -1.0), 1.0)

    def select(self, index: int, only_open: bool) -> int:
        """The edge to try next, or 0 if none is worth trying."""
        node, rules = self.nodes[index], self.rules
        rules.work += STEP_WORK + EDGE_WORK * node.count
        if node.mover == CHANCE:
            return node.first + rules.by_weight(self.words, node.moves, node.count)
        seat = self.playouts.seats[node.mover]
        usual = node.total / node.visits if node.visits else seat.mean
        curiosity = EXPLORATION * seat.spread * sqrt(log(node.visits + 2.0))
        best, most, edges, together = 0, -1e300, self.edges, node.together
        for at in range(node.first, node.first + node.count):
            edge = edges[at]
            if edge.proof == OPEN:
                # Players who pick together would otherwise explore in step, and each learn the other's rhythm.
                urge = SHUFFLE * rules.fraction() if together else 1.0
                merit = estimate(edge, usual) + curiosity * edge.novelty * (urge + HABIT * edge.bias)
            elif edge.proof == BROKEN or only_open:
                continue
            else:
                merit = self.proofs[edge.proof + 1 + node.mover]
            if merit > most:
                best, most = at, merit
        return best

    def move_at(self, node: Node, edge: int) -> int:
        return node.moves + (edge - node.first) * self.rules.width

    def enter(self, index: int, edge: int) -> None:
        """Adds an edge to the simulation's path."""
        node, step = self.nodes[index], self.path[self.depth]
        step.node, step.edge, step.traced = index, edge, self.playouts.length
        self.depth += 1
        self.playouts.record(node.mover, self.words, self.move_at(node, edge))

    def back_up(self, start: int) -> None:
        playouts = self.playouts
        playouts.sum_up()
        depth, learned = self.depth, playouts.length
        while depth > start:
            depth -= 1
            step = self.path[depth]
            node, edge = self.nodes[step.node], self.edges[step.edge]
            playouts.mark_played(step.traced, learned)
            learned = step.traced
            node.visits += 1.0
            edge.visits += 1.0
            if node.mover == CHANCE:
                continue
            result = playouts.seats[node.mover].result
            node.total += result
            edge.total += result
            edge.novelty = 1.0 / sqrt(1.0 + edge.visits)
            if not node.together:
                self.credit_later_moves(node, result)

    def credit_later_moves(self, node: Node, result: float) -> None:
        latest, now, edges = self.playouts.played, self.playouts.count, self.edges
        for at in range(node.first, node.first + node.count):
            edge = edges[at]
            played = float(1 if latest[edge.slot] == now else 0)
            edge.later_visits += played
            edge.later_total += played * result

    def favourite(self) -> int:
        """The root's most tried edge of those without a proof, or 0."""
        root = self.nodes[self.root]
        usual = root.total / max(root.visits, 1.0)
        best, most, merit = 0, -1.0, 0.0
        for at in range(root.first, root.first + root.count):
            edge = self.edges[at]
            if edge.proof == OPEN and (edge.visits > most or edge.visits == most and estimate(edge, usual) > merit):
                best, most, merit = at, edge.visits, estimate(edge, usual)
        return best

    def lead(self) -> int:
        """How many more visits the favourite has than any other edge."""
        if not self.root or self.nodes[self.root].together:
            return 0
        root, best, second = self.nodes[self.root], self.favourite(), 0.0
        for at in range(root.first, root.first + root.count):
            if at != best:
                second = max(second, self.edges[at].visits)
        return int(self.edges[best].visits - second) if best else 0


def estimate(edge: Edge, usual: float) -> float:
    """The mean of its own results, of those where it was played later, and of one `usual` result."""
    own = 1.0 + RAVE_BIAS * edge.later_visits
    return ((edge.total + usual) * own + edge.later_total) / ((edge.visits + 1.0) * own + edge.later_visits)
