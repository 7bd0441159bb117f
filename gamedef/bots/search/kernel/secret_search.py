"""Search with secrets and simultaneous picks (multiple-observer information-set MCTS).

Each simulation starts in one of the sampled worlds. A player's node is found by what that player has seen, so nobody's
choice can depend on a card or a pending pick that is hidden from them.
"""

from gamedef.bots.search.kernel.playouts import TO_THE_DEAL, TO_THE_TURN
from gamedef.bots.search.kernel.rules import SEEN_BY_ALL, mix
from gamedef.bots.search.kernel.subset import Struct
from gamedef.bots.search.kernel.tree import FAULTY, MAX_DEPTH, SearchTree
from gamedef.native.abi import CHANCE, OVER

MIN_PICK_SHARE = 0.25  # a pick with less than this share of the most visited one's visits is never made
LOOKUP_WORK = 100


class SeatHistory(Struct):
    seen: int  # a hash of the moves since the world's start, as this player saw them
    pending: int  # a hash of the picks that are not yet shown
    left_tree: int  # whether the simulation has left this player's tree


class SecretSearch(SearchTree):
    entry_points = ("run", "decide")

    viewer: int
    histories: list[SeatHistory]
    table: list[int]  # a hash table of nodes by their keys, at most half full
    table_mask: int

    def run(self, simulations: int, work: int) -> int:
        """Simulates until either total is reached."""
        while self.playouts.count < simulations and self.rules.work < work and not self.rules.halt:
            self.simulate()
        return 0

    def simulate(self) -> None:
        rules, playouts = self.rules, self.playouts
        self.depth, playouts.length = 0, 0
        if not rules.load(rules.worlds, rules.world_starts[playouts.count % rules.world_count]):
            return
        if not self.descend():
            playouts.score_unfinished()
        elif rules.mover() == OVER:
            playouts.score(rules.state, rules.returns_at)
        elif playouts.reach == TO_THE_TURN:
            playouts.score_by_value()
        else:
            playouts.play_out()
        self.back_up(0)

    def descend(self) -> bool:
        """Plays until every player has left their tree. Returns False at a fault."""
        rules, playouts = self.rules, self.playouts
        alone = playouts.reach == TO_THE_DEAL  # the others' trees would be too thin to beat the policy
        for seat in range(rules.players):
            history = self.histories[seat]
            history.seen, history.pending, history.left_tree = seat, 0, alone and seat != self.viewer
        seats_in_tree, past_root = 1 if alone else rules.players, False
        while seats_in_tree and playouts.length < MAX_DEPTH and rules.mover() != OVER:
            if past_root and playouts.is_new_deal():
                break
            mover, count = rules.mover(), rules.list_legal()
            if count < 0:
                return False
            index, edge, at_root = 0, 0, mover == self.viewer and not past_root
            if mover != CHANCE and not self.histories[mover].left_tree and (count > 1 or at_root):
                known = self.node_count
                index = self.node_for(mover, count, at_root)
                if playouts.reach == TO_THE_TURN and past_root and (not index or index >= known):
                    break  # a new node's values come from this world, so they must not choose a move in it
                if not index or not self.nodes[index].visits and playouts.reach != TO_THE_TURN:
                    self.histories[mover].left_tree = 1
                    seats_in_tree -= 1
                edge = self.select(index, True) if index else 0
            if edge:
                at = (edge - self.nodes[index].first) * rules.width
                self.enter(index, edge)
            else:
                at = playouts.draw_move(mover, count, 0) * rules.width
                playouts.record(mover, rules.listed, at)
            past_root = past_root or at_root
            if not self.play_and_observe(at):
                if at_root and edge and not self.nodes[index].together:
                    self.edges[edge].proof = FAULTY
                return False
            playouts.note_move(mover)
        return True

    def node_for(self, mover: int, count: int, at_root: bool) -> int:
        """Finds or adds the node for what the mover has seen. Returns 0 if the tree is full."""
        rules = self.rules
        if at_root:
            if not self.root:
                self.root = self.add_node(count)
            return self.root if self.nodes[self.root].count == count else 0
        if rules.sight_size:
            rules.look(mover)
        key = mix(mix(self.histories[mover].seen, rules.view_hash(mover)), rules.moves_hash(count))
        bucket = key & self.table_mask
        rules.work += LOOKUP_WORK
        while self.table[bucket]:
            node = self.nodes[self.table[bucket]]
            if node.key == key and node.count == count:
                return self.table[bucket]
            bucket = bucket + 1 & self.table_mask
        index = self.add_node(count)
        self.table[bucket], self.nodes[index].key = index, key
        return index

    def play_and_observe(self, at: int) -> bool:
        rules = self.rules
        self.observe(at)
        if not rules.play(rules.listed, at):
            return False
        for seat in range(0 if rules.state[rules.picks_at] else rules.players):
            history = self.histories[seat]
            history.seen, history.pending = mix(history.seen, history.pending), 0
        return True

    def observe(self, at: int) -> None:
        """Adds to each player's `pending` what they see of a listed move."""
        rules, listed = self.rules, self.rules.listed
        action = rules.actions[listed[at + 1]]
        seen_by, hash = SEEN_BY_ALL, listed[at + 1] << 40
        for field in range(action.arity):
            next_seen_by = rules.fields[action.first_field + field].seen_by
            if field and next_seen_by != seen_by:
                self.show(at, seen_by, hash)
                hash = listed[at + 1] << 40
            seen_by, hash = next_seen_by, mix(hash, listed[at + 2 + field])
        self.show(at, seen_by, hash)

    def show(self, at: int, seen_by: int, hash: int) -> None:
        """Gives the hash of some of a listed move's fields to those who see them, and its action to the others."""
        rules = self.rules
        audience = -1 if seen_by == SEEN_BY_ALL else rules.move_audience(seen_by, rules.listed, at)
        for seat in range(rules.players):
            history = self.histories[seat]
            history.pending = mix(history.pending, hash if audience >> seat & 1 else rules.listed[at + 1])

    def decide(self, work: int) -> int:
        """The index of the move to play among the root's, or -1. A pick is drawn in proportion to its visits."""
        best = self.most_visited() if self.root else 0
        if not best:
            return -1
        root = self.nodes[self.root]
        if self.mixes(root):
            least, total = MIN_PICK_SHARE * self.edges[best].visits, 0.0
            for at in range(root.first, root.first + root.count):
                visits = self.edges[at].visits
                if visits >= least:
                    total += visits
                    best = at if self.rules.random_fraction() * total < visits else best
            return best - root.first
        for at in range(root.first, root.first + (0 if root.together else root.count)):
            if self.wins_everywhere(self.move_at(root, at)):
                return at - root.first
        return best - root.first

    def wins_everywhere(self, move: int) -> bool:
        """Whether the move ends the game with the greatest return, in every world."""
        rules = self.rules
        for world in range(rules.world_count):
            if not rules.load(rules.worlds, rules.world_starts[world]) or not rules.play(self.moves, move):
                return False
            if rules.mover() != OVER or rules.state[rules.returns_at + self.viewer] < self.max_return:
                return False
        return True
