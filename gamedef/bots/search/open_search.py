"""Search where nothing is hidden: one tree, in which results that are certain are proved and passed up."""

from gamedef.bots.search.subset import copy
from gamedef.bots.search.tree import BROKEN, DEEPEST, OPEN, Edge, Node, Tree
from gamedef.native.abi import CHANCE, OVER

RIPE = 2.0  # playouts from a leaf before it gets a node
LONGEST_SHORTCUT = 40  # moves


class OpenSearch(Tree):
    """Edge 0 leads to the root."""

    proof_count: int
    proof_room: int
    focus: int  # if not 0, the edge that the next simulation takes from the root
    work_limit: int  # of `wins_within`

    def run(self, simulations: int, work: int) -> int:
        """Goes on until either total is reached. Gives 1 if there is nothing left to find out."""
        rules = self.rules
        while self.playouts.count < simulations and rules.work < work and not rules.halt:
            if self.edges[0].proof != OPEN:
                return 1
            self.simulate()
        return 0

    def simulate(self) -> None:
        """One that ends at a proof which was known teaches nothing. So another follows, among the moves beside it."""
        rules, start = self.rules, 0
        self.depth, self.playouts.length = 0, 0
        if not rules.load(rules.worlds, 0):
            return
        while True:
            known = self.descend()
            self.conclude(start)
            if not known or rules.halt or self.edge_to(self.depth - 1).proof != OPEN:
                return
            start = self.depth - 1
            self.depth, self.playouts.length = start, start

    def edge_to(self, depth: int) -> Edge:
        return self.edges[self.path[depth - 1].edge if depth else 0]

    def descend(self) -> bool:
        """From the end of the path, by an open edge. Gives whether a player then chose one that had a proof."""
        start, edge = self.depth, self.edge_to(self.depth)
        while edge.proof == OPEN and self.depth < DEEPEST:
            if not edge.node and (edge.visits >= RIPE or self.depth <= (self.focus != 0)):
                self.expand(edge)
            if edge.proof != OPEN or not edge.node:
                break
            node = self.nodes[edge.node]
            # By this visit, looking one move ahead costs little more than the visits have.
            if node.visits == (0 if self.depth <= 1 else node.count) and self.look_ahead(edge):
                break
            chosen = self.focus if self.focus and not self.depth else self.select(edge.node, self.depth == start)
            if not chosen:
                break
            self.enter(edge.node, chosen)
            edge = self.edges[chosen]
            if edge.proof != OPEN:
                return node.mover != CHANCE
            self.take(node, chosen)
        return False

    def conclude(self, start: int) -> None:
        """Passes a result up the path as far as `start`, and a proof as far as it holds."""
        playouts, depth, edge = self.playouts, self.depth, self.edge_to(self.depth)
        if edge.proof == OPEN:
            playouts.play_out()
        elif edge.proof == BROKEN:
            playouts.score_unfinished()
        else:
            for seat in range(self.rules.players):
                playouts.set_result(seat, self.proofs[edge.proof + 1 + seat])
        self.back_up(start)
        while depth and edge.proof != OPEN:
            depth -= 1
            edge = self.edge_to(depth)
            self.settle(edge)

    def expand(self, edge: Edge) -> None:
        if self.node_count < self.node_room and self.edge_count < self.edge_room:
            count = self.rules.list_legal()
            if count < 0:
                edge.proof = BROKEN
            elif count:
                edge.node = self.add_node(count)
                self.root = self.edges[0].node

    def take(self, node: Node, chosen: int) -> None:
        """Plays an edge's move, and notes if that ends the game."""
        rules, edge = self.rules, self.edges[chosen]
        if not rules.play(self.words, self.move_at(node, chosen)):
            edge.proof = BROKEN
        elif rules.mover() == OVER:
            edge.proof = self.new_proof()
            for seat in range(rules.players if edge.proof else 0):
                self.proofs[edge.proof + 1 + seat] = rules.state[rules.returns_at + seat]

    def look_ahead(self, edge: Edge) -> bool:
        """Tries each move of the edge's node, where the state is. Gives whether that settles it."""
        rules, node = self.rules, self.nodes[edge.node]
        saved = self.edge_room * rules.width  # `words` has room for a state there
        copy(self.words, saved, rules.state, 0, rules.size)
        for at in range(node.first, node.first + node.count):
            if self.edges[at].proof == OPEN and not self.edges[at].visits and not rules.halt:
                self.take(node, at)
                copy(rules.state, 0, self.words, saved, rules.size)
        self.settle(edge)
        return edge.proof != OPEN

    def new_proof(self) -> int:
        start, size = self.proof_count, 1 + self.rules.players
        if start + size > self.proof_room:
            return OPEN
        self.proof_count += size
        return start

    def settle(self, edge: Edge) -> None:
        """Gives an edge a proof if those of its node's edges make one."""
        node, unknown, broken = self.nodes[edge.node], 0, 0
        for at in range(node.first, node.first + node.count):
            unknown += self.edges[at].proof == OPEN
            broken += self.edges[at].proof == BROKEN
        if broken == node.count:
            edge.proof = BROKEN
        elif node.mover == CHANCE:
            if not unknown and not broken:
                edge.proof = self.expectation(node, 0)
        elif unknown + broken < node.count:
            best = self.edges[self.surest(node)].proof
            if not unknown or self.proofs[best + 1 + node.mover] >= self.top:
                edge.proof = self.expectation(node, best)

    def expectation(self, node: Node, best: int) -> int:
        """A proof that averages chance's edges, or a player's that are as good for them as the `best` proof.

        So a win that hangs on the whim of a third player is not taken for a certain one.
        """
        proofs, proof, weights, own = self.proofs, self.new_proof(), 0.0, 1 + node.mover
        if not proof:
            return OPEN
        for at in range(node.first, node.first + node.count):
            known = self.edges[at].proof
            if known > 0 and (not best or proofs[known + own] == proofs[best + own]):
                weight = 1 if best else self.words[self.move_at(node, at)]
                proofs[proof] = max(proofs[proof], proofs[best if best else known] + 1.0)
                weights += weight
                for word in range(1, 1 + self.rules.players):
                    proofs[proof + word] += weight * proofs[known + word]
        for word in range(1, 1 + self.rules.players):
            proofs[proof + word] /= weights
        return proof

    def surest(self, node: Node) -> int:
        """The mover's best edge of those with a proof, or 0. A win is best soon, and anything else late."""
        best, most, soonest = 0, -1e300, 0.0
        for at in range(node.first, node.first + node.count):
            proof = self.edges[at].proof
            if proof > 0:
                value = self.proofs[proof + 1 + node.mover]
                delay = self.proofs[proof] if value > 0 else -self.proofs[proof]
                if value > most or value == most and delay < soonest:
                    best, most, soonest = at, value, delay
        return best

    def decide(self, work: int) -> int:
        """The place of the best move among the root's, or -1. It may do that much work to find a quicker win."""
        if not self.root:
            return -1
        root, best = self.nodes[self.root], self.checked_favourite()
        sure = self.surest(root)
        if sure:
            proof = self.edges[sure].proof
            value = self.proofs[proof + 1 + root.mover]
            if value >= self.top:
                return self.quickest_win(sure, int(self.proofs[proof]), work) - root.first
            if not best or self.beats(value, self.edges[best]):
                best = sure
        return best - root.first if best else -1

    def beats(self, value: float, edge: Edge) -> bool:
        """Whether a certain return is better than an edge's hopes, which a certain worst never is."""
        playouts = self.playouts
        if value <= (playouts.low if playouts.has_payoff else -1.0):
            return False
        return value * edge.visits >= edge.total

    def checked_favourite(self) -> int:
        """A short search may not have looked at the replies to its favourite."""
        while True:
            best = self.favourite()
            edge = self.edges[best]
            if not best or edge.node or self.edges[0].proof != OPEN or self.rules.halt:
                return best
            self.focus = best
            self.simulate()
            self.focus = 0
            if edge.proof == OPEN:
                return best

    def quickest_win(self, known: int, later_moves: int, work: int) -> int:
        """The first proof that a tree finds need not be the shortest."""
        rules, root = self.rules, self.nodes[self.root]
        self.work_limit = rules.work + work
        for moves in range(1, min(later_moves, LONGEST_SHORTCUT)):
            for at in range(root.first, root.first + root.count):
                if (
                    rules.load(rules.worlds, 0)
                    and rules.play(self.words, self.move_at(root, at))
                    and self.wins_within(root.mover, moves, root.moves + root.count * rules.width)
                ):
                    return at
                if rules.work > self.work_limit or rules.halt:
                    return known
        return known

    def wins_within(self, seat: int, moves: int, free: int) -> bool:
        """Whatever the others and chance do. Uses `words` from `free` on, which the tree no longer needs."""
        rules = self.rules
        if rules.mover() == OVER:
            return rules.state[rules.returns_at + seat] >= self.top
        if not moves or rules.work > self.work_limit or rules.halt:
            return False
        own, count = rules.mover() == seat, rules.list_legal()
        listed = free + rules.size
        end = listed + count * rules.width
        if count < 0 or end > self.edge_room * rules.width:
            return False
        copy(self.words, free, rules.state, 0, rules.size)
        copy(self.words, listed, rules.listed, 0, count * rules.width)
        for index in range(count):
            copy(rules.state, 0, self.words, free, rules.size)
            wins = rules.play(self.words, listed + index * rules.width) and self.wins_within(seat, moves - 1, end)
            if wins == own:
                return wins
        return not own
