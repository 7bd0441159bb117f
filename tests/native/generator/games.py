"""Generates a whole random definition: its actions and end rules, around the phases."""

import random
from math import comb

from tests.native.generator.audiences import add_audiences
from tests.native.generator.expressions import MAX_ROUNDS, Local, kind_of, rows_of
from tests.native.generator.phases import Phases
from tests.native.generator.phrases import Phrases
from tests.native.generator.trees import Block, Phrase
from tests.native.generator.world import World

FILTERED = "set(`x` for `for cell`) - `lit set cell`"


class Generated:
    """A `careful` game guards against every fault but those of size. Any other leaves some guards out."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.world = world = World(rng)
        self.chance, self.document = world.chance, world.document
        self.phrases = Phrases(world, rng.choice([0, 0, 0, 0, 0.02, 0.05, 0.2]))
        self.careful = not self.phrases.risk
        self.actions = world.section("actions")
        self._parameters = {}  # the locals of each action
        probing = self.chance(0.4)
        for at in range(rng.choice([1, 1, 2] if probing else [1, 2, 2, 3, 3, 4])):
            self._action(f"act{at}")
        if world.marks:
            self._marking(*world.marks)
        phases = Phases(self.phrases)
        self.document["setup"], self.document["turn"] = phases.setup(), phases.turn()
        if probing:
            self.document["turn"] += [{"do": self._stirring()}, {"do": Block(self._probe() for _ in range(8))}]
        self._endings()
        add_audiences(self.phrases, self._parameters, phases.chosen)

    def _stirring(self):
        """Changes much of the state in each turn, so that the probes see many different states."""
        block = Block(self.phrases.change(1) for _ in range(3))
        if self.world.grid:
            pieces = self.world.literals["piece"]
            pieces = ", ".join([*self.rng.sample(pieces, min(len(pieces), 5)), *pieces[:2], "none", "none"])
            dice = f"(c.row * 7 + c.column * c.row * 3 + turns * c.column + tally) % {self.rng.choice([7, 11])}"
            text = f"for c in cells:\n  if c.row and ({dice}) < 3:\n    clear(c)\n"
            block.append(Phrase("statement", text + f"    put([{pieces}][(turns + c.column + c.row * 2) % 6], c)"))
        return block

    def _probe(self):
        """Stores an expression's value in the state, so that a wrong value is sure to be noticed."""
        phrases, name = self.phrases, self.phrases.fresh("probe")
        sort = self.rng.choice([phrases.any_sort(looped=True), "int"] + ["cell"] * 2 * bool(self.world.grid))
        if sort in ("num", "int"):
            value = phrases.hole(self.rng.choice(["int", "num"]), 3)
            return Phrase("statement", "tally = (tally + `0` % 1009) % 5003", [value])
        self.world.section("state")[name] = f"set of {self.world.types[sort]}"
        if self.chance(0.5):
            text, parts = phrases.fill(f"set(`x` for `for {sort}`)", 2, filtered=1)
            value = phrases.phrase(kind_of(f"set {sort}"), text, *parts)
        else:
            value = phrases.hole(f"some {sort}", 3)
        return Phrase("statement", f"{name} = `0`\ntally += count({name})", [value])

    def _fill(self, text, depth, variable=None):
        return Phrase("bool", *self.phrases.fill(text, depth, variable=variable), plainest="true")

    def _action(self, name):
        phrases, rng, action = self.phrases, self.rng, {}
        self._by_numbers = self.chance(0.3)
        with phrases.scope():
            bindings, moving = [], self.world.grid and self.chance(0.55)
            if moving:
                phrases.add_rows("3 cell? = last.cell_p0")
            for place in range(rng.choice([1, 2, 2, 2, 3] if moving else [0, 1, 1, 1, 2, 2, 3])):
                bindings.append(self._parameter(place, moving))
            if self.chance(0.25) and phrases.rounds < 100:
                bindings.append(self._selection())
            if bindings:
                action["with"] = bindings
            names = [local.name for local in phrases.locals]
            if self.chance(0.35):
                action["when"] = [self.phrases.likely(rng.choice(names or [""])) for _ in range(rng.choice([1, 1, 2]))]
            guards = [test for binding in bindings for test in binding.parts[1:]] + action.get("when", [])
            if guards and self.chance(0.25):
                action.setdefault("when", []).append(phrases.behind(rng.choice(guards)))
            ensured = self.chance(0.2) and phrases.rounds < 300
            if not ensured and phrases.max_rounds < 200:  # its own effect may ask
                phrases.add_rows(f"2 bool = can({name}, `player`)")
            with phrases.scope(rounds=phrases.rounds if ensured else 1):
                action["do"] = Block(self._usual_effect(names) if moving else [])
                action["do"] += phrases.effect(rng.choice([1, 1, 2, 3]))
                if names and self.chance(0.6):
                    action["do"].insert(0, phrases.statement(0, rng.choice(names)))
            if ensured:
                action["ensure"] = self._ensure("")
            if self.chance(0.2):
                action["says"] = "{me} does " + " and ".join(f"{{{each}}}" for each in [*names, "tally"])
            self._parameters[name] = list(phrases.locals)
            for local in phrases.locals:
                phrases.add_rows(f"2 {local.kind}{'?' * (not local.kind.shape)} = last.{local.name}")
        self.actions[name] = action
        phrases.add_rows(f"1 bool = played({name})\n1 bool = played({name}, `player?`)")
        if phrases.max_rounds < 200:
            phrases.add_rows(f"1 bool = can({name}) and `leaf bool`\n1 bool = can({name}, `player`)")
        phrases.max_rounds = 1

    def _marking(self, ranges, value, tests):
        phrases, names = self.phrases, ["across", "down"][: len(ranges)]
        entry = f"marks[{', '.join(names)}]"
        with phrases.scope():
            for name, among in zip(names, ranges, strict=True):
                phrases.bind(name, kind_of("cell" if among == "cells" else "num"))
            free = self.rng.choice([f"not {entry}", f"{entry} {self.rng.choice(tests)}", f"not {entry} and `test`"])
            self.actions["mark"] = {
                "with": [f"{name} in {among}" for name, among in zip(names, ranges, strict=True)],
                "when": self._fill(free, 1),
                "do": Block([Phrase("statement", *phrases.fill(f"{entry} = `{value}`", 0)), phrases.statement(0)]),
            }
            if self.chance(0.3):
                self.actions["mark"]["ensure"] = self._ensure("marks")

    def _ensure(self, name):
        if self.chance(0.6):
            return self.phrases.likely(name)
        fresh = f"{self._repeats()} < {self.rng.choice([1, 1, 2, 3])}"
        return Phrase(
            "bool", self.rng.choice([fresh, f"{fresh} and `0`", f"`0` or {fresh}"]), [self.phrases.likely(name)]
        )

    def _repeats(self):
        return f"repeats({', '.join(self.world.some(self.world.variables, 3))})" if self.chance(0.7) else "repeats"

    def _parameter(self, place, moving):
        phrases, source = self.phrases, None
        sort = "cell" if moving and (not place or place == 1 and self.chance(0.75)) else phrases.any_sort(looped=True)
        if not moving and self._by_numbers:
            sort = self.rng.choice(["num", "num", sort])
        if moving and not place and self.chance(0.7):
            text = self.rng.choice(["mine", "mine", "empty", "occupied", "holding(`leaf piece`)", FILTERED])
            source = Phrase("set cell", *phrases.fill(text, int(text == FILTERED)), plainest="cells")
        elif moving and place and sort == "cell" and self.chance(0.8):
            rows = [row for text in self.world.destinations for row in rows_of(text)]
            source = Phrase("set cell", *phrases.fill(phrases.pick(rows).text, 1, None, "cell_p0"), plainest="cells")
        elif not moving and sort == "num" and self.chance(0.5):
            source = Phrase("list num", f"{self.rng.choice([-1, 0, 1, 1])}..{self.rng.randint(2, 8)}")
        elif not moving and self.chance(0.08):
            sort, source = "bool", Phrase("list bool", "[true, false]")
        elif self.chance(0.4):
            source = phrases.hole(f"leaf many {sort}?", 0)
        binding, name = phrases.binding(sort, self.rng.choice([1, 2]), 0.3, f"{sort}_p{place}", source or None)
        phrases.locals[-1] = phrases.locals[-1]._replace(kind=kind_of(sort))  # a parameter skips `none`
        return binding

    def _selection(self):
        """A last parameter that takes several items, as many as leave few enough moves."""
        phrases, rng, sort = self.phrases, self.rng, self.phrases.any_sort(looped=True)
        shape = rng.choice(["set", "set", "bag", "bag", "list"])
        source = phrases.hole(f"{shape} {sort}{'?' * (shape == 'list')}", rng.choice([0, 0, 1]))
        ways = {most: comb(phrases.size(sort) + most - 1, most) for most in (1, 2, 3, 4, 8)}
        most = rng.choice([most for most in ways if ways[most] * phrases.rounds <= MAX_ROUNDS][-3:] or [1])
        sizes = [f"{most}", f"0..{most}", f"1..{most}", f"min({most}, count(`0`))"]
        sizes += [f"`1` % {most + 2} - 1", f"`1` % 3 - 1..{most}", f"1..`1` % {most + 1}"]
        kind = kind_of(f"{'set' if shape == 'set' else 'bag'} {sort}")
        name, parts = f"{kind.shape}_of_{sort}", [source, phrases.hole("leaf int", 0)]
        several = Phrase("selection", f"some(`0`, {rng.choice(sizes)})", parts)
        phrases.locals.append(Local(name, kind))
        phrases.rounds *= ways[most]
        phrases.max_rounds = max(phrases.max_rounds, phrases.rounds)
        filters = [phrases.likely(name)] if self.chance(0.3) else []
        return Phrase("binding", f"{name} in `0`" + " if `1`" * len(filters), [several, *filters])

    def _usual_effect(self, names):
        if names[1:2] == ["cell_p1"]:
            piece = ", first(cell_p0.pile)" if self.world.shared else ""
            text = f"if cell_p0 in occupied:\n  move(cell_p0, cell_p1{piece})\nelse:\n  put(`leaf piece`, cell_p1)"
            if self.phrases.risk and self.chance(0.3):
                text = "move(cell_p0, cell_p1)"
        else:
            text = "put(`leaf piece`, cell_p0)"
        return [Phrase("statement", *self.phrases.fill(text, 0))]

    def _winner(self):
        outcome = self.rng.choice(["draw", "nobody", "everyone", "me"])
        text = self.rng.choice([outcome, "`some player`", "`some player`", f"`player?` if `test` else {outcome}"])
        if "team" in self.world.sorts and self.chance(0.6):
            text = self.rng.choice(["me.team", "`some team`", f"`team?` if `test` else {outcome}"])
        return self._fill(text, 2)

    def _endings(self):
        rng, limit = self.rng, self.rng.choice([10, 20, 30])
        sudden = self._fill(f"turns > {limit // 2} and `test`" if self.chance(0.9) else "`bool` and `test`", 2)
        ends = self.document["end"] = [{"name": "sudden", "when": sudden, "winner": self._winner()}]
        if self.chance(0.2):
            ends.append({"when": f"{self._repeats()} >= {rng.randint(1, 4)}", "winner": self._winner()})
        ends.append({"when": f"turns >= {limit}", "winner": self._winner()})
        if self.chance(0.8):  # a playout shows nothing of its last state but this
            digests = [Phrase("int", digest, plainest="0") for digest in self.world.digests if digest != "0"]
            digests += [self.phrases.hole("int", 2), Phrase("int", "count(winners)", plainest="0")]
            text = " + ".join(f"`{at}` * {2 * at + 1}" for at in range(len(digests)))
            self.document["payoff"] = Phrase("int", text, digests, "0")
