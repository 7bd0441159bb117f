"""The search for games with no secrets (MCTS-Solver): results that are certain are proved, and passed up the tree."""

from gamedef.bots.search.kernel.playouts import TO_THE_TURN
from gamedef.bots.search.kernel.subset import copy
from gamedef.bots.search.kernel.tree import FAULTY, MAX_DEPTH, UNPROVED, SearchTree, TreeEdge, TreeNode
from gamedef.native.abi import CHANCE, OVER

VISITS_TO_EXPAND = 2.0
MAX_QUICK_WIN_MOVES = 40


class OpenSearch(SearchTree):
    """Edge 0 leads to the root."""

    entry_points = ("run", "decide", "lead")

    proof_count: int
    proof_capacity: int
    forced_edge: int  # if not 0, the edge that the next simulation takes from the root
    work_limit: int  # of `wins_within`

    def run(self, simulations: int, work: int) -> int:
        """Simulates until either total is reached. Returns 1 if the root is proved, so that the search can stop."""
        rules = self.rules
        while self.playouts.count < simulations and rules.work < work and not rules.halt:
            if self.edges[0].proof != UNPROVED:
                return 1
            self.simulate()
        return 0

    def simulate(self) -> None:
        """A descent that ends at a known proof adds nothing, so another follows from the same node."""
        rules, start = self.rules, 0
        self.depth, self.playouts.length = 0, 0
        if not rules.load(rules.worlds, 0):
            return
        while True:
            at_known_proof = self.descend()
            self.evaluate(start)
            if not at_known_proof or rules.halt or self.edge_to(self.depth - 1).proof != UNPROVED:
                return
            start = self.depth - 1
            self.depth, self.playouts.length = start, start

    def edge_to(self, depth: int) -> TreeEdge:
        return self.edges[self.path[depth - 1].edge if depth else 0]

    def descend(self) -> bool:
        """Extends the path to a leaf, by an unproved edge first. Returns whether a player ended it at a known proof."""
        start, edge = self.depth, self.edge_to(self.depth)
        while edge.proof == UNPROVED and self.depth < MAX_DEPTH:
            if not edge.node and (edge.visits >= VISITS_TO_EXPAND or self.depth <= (self.forced_edge != 0)):
                self.expand(edge)
            if edge.proof != UNPROVED or not edge.node:
                break
            node = self.nodes[edge.node]
            # Once a node has as many visits as moves, trying every move costs little more than those visits did.
            if node.visits == (0 if self.depth <= 1 else node.count) and self.look_ahead(edge):
                break
            forced = 0 if self.depth else self.forced_edge
            chosen = forced if forced else self.select(edge.node, self.depth == start)
            if not chosen:
                break
            self.enter(edge.node, chosen)
            edge = self.edges[chosen]
            if edge.proof != UNPROVED:
                return node.mover != CHANCE
            self.play_edge(node, chosen)
        return False

    def evaluate(self, start: int) -> None:
        """Scores the leaf. Backs the result up as far as depth `start`, and a proof as far as it holds."""
        playouts, depth, edge = self.playouts, self.depth, self.edge_to(self.depth)
        if edge.proof == UNPROVED and self.ends_turn():
            playouts.score_by_value()
        elif edge.proof == UNPROVED:
            playouts.play_out()
        elif edge.proof == FAULTY:
            playouts.score_unfinished()
        else:
            for seat in range(self.rules.players):
                playouts.set_result(seat, self.proofs[edge.proof + 1 + seat])
        self.back_up(start)
        while depth and edge.proof != UNPROVED:
            depth -= 1
            edge = self.edge_to(depth)
            self.try_to_prove(edge)

    def ends_turn(self) -> bool:
        """Whether the value can judge the leaf at once, as its move has passed the turn to another player."""
        if self.playouts.reach != TO_THE_TURN or not self.depth:
            return False
        moved, mover = self.nodes[self.path[self.depth - 1].node].mover, self.rules.mover()
        return moved != CHANCE and mover != CHANCE and mover != moved

    def expand(self, edge: TreeEdge) -> None:
        if self.node_count < self.node_capacity and self.edge_count < self.edge_capacity:
            count = self.rules.list_legal()
            if count < 0:
                edge.proof = FAULTY
            elif count:
                edge.node = self.add_node(count)
                self.root = self.edges[0].node

    def play_edge(self, node: TreeNode, chosen: int) -> None:
        """Plays an edge's move, and gives the edge a proof if that ends the game."""
        rules, edge = self.rules, self.edges[chosen]
        if not rules.play(self.moves, self.move_at(node, chosen)):
            edge.proof = FAULTY
        elif rules.mover() != OVER:
            self.playouts.note_move(node.mover)
        else:
            edge.proof = self.new_proof()
            for seat in range(rules.players if edge.proof else 0):
                self.proofs[edge.proof + 1 + seat] = rules.state[rules.returns_at + seat]

    def look_ahead(self, edge: TreeEdge) -> bool:
        """Tries each move of the edge's node, which is the current state. Returns whether that proves the edge."""
        rules, node = self.rules, self.nodes[edge.node]
        saved = self.edge_capacity * rules.width  # the space for a state at the end of `moves`
        copy(self.moves, saved, rules.state, 0, rules.size)
        for at in range(node.first, node.first + node.count):
            if self.edges[at].proof == UNPROVED and not self.edges[at].visits and not rules.halt:
                self.play_edge(node, at)
                copy(rules.state, 0, self.moves, saved, rules.size)
        self.try_to_prove(edge)
        return edge.proof != UNPROVED

    def new_proof(self) -> int:
        start, size = self.proof_count, 1 + self.rules.players
        if start + size > self.proof_capacity:
            return UNPROVED
        self.proof_count += size
        return start

    def try_to_prove(self, edge: TreeEdge) -> None:
        """Gives an edge a proof if the proofs of its node's edges determine the result."""
        node, unknown, faulty = self.nodes[edge.node], 0, 0
        for at in range(node.first, node.first + node.count):
            unknown += self.edges[at].proof == UNPROVED
            faulty += self.edges[at].proof == FAULTY
        if faulty == node.count:
            edge.proof = FAULTY
        elif node.mover == CHANCE:
            if not unknown and not faulty:
                edge.proof = self.expectation(node, 0)
        elif unknown + faulty < node.count:
            best = self.edges[self.best_proved(node)].proof
            if not unknown or self.proofs[best + 1 + node.mover] >= self.max_return:
                edge.proof = self.expectation(node, best)

    def expectation(self, node: TreeNode, best: int) -> int:
        """A new proof: the mean over chance's edges, or over those of a player that equal `best` for that player.

        Averaging over ties keeps a win that depends on an indifferent third player from counting as certain.
        """
        proofs, proof, weights, own = self.proofs, self.new_proof(), 0.0, 1 + node.mover
        if not proof:
            return UNPROVED
        for at in range(node.first, node.first + node.count):
            known = self.edges[at].proof
            if known > 0 and (not best or proofs[known + own] == proofs[best + own]):
                weight = 1 if best else self.moves[self.move_at(node, at)]
                proofs[proof] = max(proofs[proof], proofs[best if best else known] + 1.0)
                weights += weight
                for field in range(1, 1 + self.rules.players):
                    proofs[proof + field] += weight * proofs[known + field]
        for field in range(1, 1 + self.rules.players):
            proofs[proof + field] /= weights
        return proof

    def best_proved(self, node: TreeNode) -> int:
        """The mover's best edge of those with a proof, or 0. It prefers a win sooner, and any other result later."""
        best, highest, soonest = 0, -1e300, 0.0
        for at in range(node.first, node.first + node.count):
            proof = self.edges[at].proof
            if proof > 0:
                value = self.proofs[proof + 1 + node.mover]
                delay = self.proofs[proof] if value > 0 else -self.proofs[proof]
                if value > highest or value == highest and delay < soonest:
                    best, highest, soonest = at, value, delay
        return best

    def lead(self) -> int:
        """How many more visits the root's most visited edge has than any other."""
        if not self.root:
            return 0
        root, best, second = self.nodes[self.root], self.most_visited(), 0.0
        for at in range(root.first, root.first + root.count):
            if at != best:
                second = max(second, self.edges[at].visits)
        return int(self.edges[best].visits - second) if best else 0

    def decide(self, work: int) -> int:
        """The index of the best move among the root's, or -1. It may spend `work` on finding a quicker win."""
        if not self.root:
            return -1
        root, best = self.nodes[self.root], self.most_visited_after_replies()
        proved = self.best_proved(root)
        if proved:
            proof = self.edges[proved].proof
            value = self.proofs[proof + 1 + root.mover]
            if value >= self.max_return:
                return self.quickest_win(proved, int(self.proofs[proof]), work) - root.first
            if not best or self.proof_is_better(value, self.edges[best]):
                best = proved
        return best - root.first if best else -1

    def proof_is_better(self, value: float, edge: TreeEdge) -> bool:
        """Whether a proved return is at least an unproved edge's mean result. The worst possible return never is."""
        playouts = self.playouts
        if value <= (playouts.low if playouts.has_payoff else -1.0):
            return False
        return value * edge.visits >= edge.total

    def most_visited_after_replies(self) -> int:
        """The most visited edge, once the replies to it have been tried, which a short search may not have done."""
        while True:
            best = self.most_visited()
            edge = self.edges[best]
            if not best or edge.node or self.edges[0].proof != UNPROVED or self.rules.halt:
                return best
            self.forced_edge = best
            self.simulate()
            self.forced_edge = 0
            if edge.proof == UNPROVED:
                return best

    def quickest_win(self, known: int, later_moves: int, work: int) -> int:
        """The root edge that wins soonest, by iterative deepening. The `known` one may not be the quickest."""
        rules, root = self.rules, self.nodes[self.root]
        self.work_limit = rules.work + work
        for depth in range(1, min(later_moves, MAX_QUICK_WIN_MOVES)):
            for at in range(root.first, root.first + root.count):
                if (
                    rules.load(rules.worlds, 0)
                    and rules.play(self.moves, self.move_at(root, at))
                    and self.wins_within(root.mover, depth, root.moves + root.count * rules.width)
                ):
                    return at
                if rules.work > self.work_limit or rules.halt:
                    return known
        return known

    def wins_within(self, seat: int, depth: int, free: int) -> bool:
        """Whether the seat can force a win in `depth` moves. Uses the tree's `moves` from `free` on as a stack."""
        rules = self.rules
        if rules.mover() == OVER:
            return rules.state[rules.returns_at + seat] >= self.max_return
        if not depth or rules.work > self.work_limit or rules.halt:
            return False
        own, count = rules.mover() == seat, rules.list_legal()
        listed = free + rules.size
        end = listed + count * rules.width
        if count < 0 or end > self.edge_capacity * rules.width:
            return False
        copy(self.moves, free, rules.state, 0, rules.size)
        copy(self.moves, listed, rules.listed, 0, count * rules.width)
        for index in range(count):
            copy(rules.state, 0, self.moves, free, rules.size)
            wins = rules.play(self.moves, listed + index * rules.width) and self.wins_within(seat, depth - 1, end)
            if wins == own:
                return wins
        return not own
