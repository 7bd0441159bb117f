"""Search with secrets and simultaneous picks (multiple-observer information-set search).

Each simulation starts in one of the sampled worlds. A player's node is found by what that player has seen, so nobody's
choice can depend on a card or a pending pick that is hidden from them.
"""

from gamedef.bots.search.rules import AT_STEP, mix
from gamedef.bots.search.subset import Record
from gamedef.bots.search.tree import BROKEN, DEEPEST, Tree
from gamedef.native.abi import CHANCE, OVER

RARE = 0.25  # a pick that was tried less than this share of the favourite's visits is never made
LOOKUP_WORK = 100


class Witness(Record):
    seen: int  # a hash of the moves since the world's start, as this player saw them
    withheld: int  # of others' picks that are not yet shown
    lost: int  # whether the simulation has left this player's tree


class SecretSearch(Tree):
    viewer: int
    witnesses: list[Witness]
    table: list[int]  # nodes by their keys, at most half full
    table_mask: int

    def run(self, simulations: int, work: int) -> int:
        """Goes on until either total is reached."""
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
        else:
            playouts.play_out()
        self.back_up(0)

    def descend(self) -> bool:
        """Plays until every player has left their tree. False at a fault."""
        rules, playouts = self.rules, self.playouts
        for seat in range(rules.players):
            witness = self.witnesses[seat]
            witness.seen, witness.withheld, witness.lost = seat, 0, 0
        searching, rooted = rules.players, False
        while searching and playouts.length < DEEPEST and rules.mover() != OVER:
            mover, count = rules.mover(), rules.list_legal()
            if count < 0:
                return False
            index, edge, at_root = 0, 0, mover == self.viewer and not rooted
            if mover != CHANCE and not self.witnesses[mover].lost and (count > 1 or at_root):
                index = self.node_for(mover, count, at_root)
                if not index or not self.nodes[index].visits:
                    self.witnesses[mover].lost = 1
                    searching -= 1
                edge = self.select(index, True) if index else 0
            if edge:
                at = (edge - self.nodes[index].first) * rules.width
                self.enter(index, edge)
            else:
                at = playouts.pick(mover, count, 0) * rules.width
                playouts.record(mover, rules.listed, at)
            rooted = rooted or at_root
            if not self.play_and_tell(at):
                if at_root and edge and not self.nodes[index].together:
                    self.edges[edge].proof = BROKEN
                return False
        return True

    def node_for(self, mover: int, count: int, at_root: bool) -> int:
        """Finds or makes it. 0 if there is no room."""
        rules = self.rules
        if at_root:
            if not self.root:
                self.root = self.add_node(count)
            return self.root if self.nodes[self.root].count == count else 0
        key = mix(mix(self.witnesses[mover].seen, rules.sight(mover)), rules.menu(count))
        place = key & self.table_mask
        rules.work += LOOKUP_WORK
        while self.table[place]:
            node = self.nodes[self.table[place]]
            if node.key == key and node.count == count:
                return self.table[place]
            place = place + 1 & self.table_mask
        index = self.add_node(count)
        self.table[place], self.nodes[index].key = index, key
        return index

    def play_and_tell(self, at: int) -> bool:
        rules = self.rules
        stop, action = rules.stops[rules.state[AT_STEP]], rules.actions[rules.listed[at + 1]]
        me, whole = rules.state[stop.me_at], rules.move_hash(0, rules.listed, at)
        if not rules.play(rules.listed, at):
            return False
        for seat in range(rules.players):
            witness = self.witnesses[seat]
            shown = whole if action.public or action.seen_by_me and seat == me else rules.listed[at + 1]
            witness.withheld = mix(witness.withheld, shown)
            if not rules.state[rules.picks_at]:
                witness.seen, witness.withheld = mix(witness.seen, witness.withheld), 0
        return True

    def decide(self, work: int) -> int:
        """The place of the move to play among the root's, or -1. A simultaneous pick is mixed, as its trials were."""
        best = self.favourite() if self.root else 0
        if not best:
            return -1
        root = self.nodes[self.root]
        if root.together:
            least, total = RARE * self.edges[best].visits, 0.0
            for at in range(root.first, root.first + root.count):
                visits = self.edges[at].visits
                if visits >= least:
                    total += visits
                    best = at if self.rules.fraction() * total < visits else best
            return best - root.first
        for at in range(root.first, root.first + root.count):
            if self.wins_everywhere(self.move_at(root, at)):
                return at - root.first
        return best - root.first

    def wins_everywhere(self, move: int) -> bool:
        """Whether the move ends the game with the greatest return, in every world."""
        rules = self.rules
        for world in range(rules.world_count):
            if not rules.load(rules.worlds, rules.world_starts[world]) or not rules.play(self.words, move):
                return False
            if rules.mover() != OVER or rules.state[rules.returns_at + self.viewer] < self.top:
                return False
        return True
