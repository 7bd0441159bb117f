"""Generates small definitions around one shape of code that the optimiser rewrites, with near misses of that shape.

The grammar of `games.py` would seldom produce these. Each payoff sums up the whole state, so a playout shows any error.
"""

import random

KINDS = ("piles", "array", "shapes", "neighbours", "bids")
MAPS = [(5, 4), (8, 8), (9, 9), (13, 11), (17, 15), (19, 19), (25, 23)]


class Motif:
    careful = False

    def __init__(self, seed, kind=None):
        self.rng = rng = random.Random(seed)
        self.document = {
            "name": "Motif",
            "players": ["one", "two", "three"][: rng.choice([2, 2, 3])],
            "state": {"tally": "int"},
            "actions": {"wait": {"when": "not can(go)"}},
            "turn": [{"choose": ["go", "wait"]}],
            "end": [{"when": "turns >= 10", "winner": "me"}],
        }
        self.document["payoff"] = "tally + " + getattr(self, "_" + (kind or rng.choice(KINDS)))()

    def one(self, *options):
        return self.rng.choice(options)

    def _sowing(self, start, seeds, step, drop):
        """A loop that moves `at` on and drops something there, a number of times."""
        rounds = [step, self.one(drop, drop, f"if at != {start}:\n    {drop}", f"if n % 3:\n    {drop}\n  tally += 1")]
        body = "\n  ".join(rounds[:: self.one(1, 1, -1)])
        return f"let at = {start}\nlet n = {seeds}\n" + self.one(
            f"for i in 1..n:\n  {body}",
            f"for i in 0..n - 2:\n  {body}\n  if i == 3:\n    {step}",
            f"while n > 0:\n  {body}\n  n -= {self.one(1, 1, 2)}",
            f"while n > 0 and at != {start} or n > 2:\n  n -= 1\n  {body}",
        )

    def _piles(self):
        columns, pieces = self.one(2, 4, 7, 9, 16), self.one(["seed"], ["seed"], ["seed", "stone"])
        shared = self.one("cells", "cells", "cells - a1", "cells - b2")
        self.document["board"] = {"grid": "square", "size": [columns, 2], "shared": shared}
        self.document["components"] = {"neutral": pieces}
        self.document["setup"] = [{"times": self.one(1, 3, 4, 22), "do": [f"put({each}, cells)" for each in pieces]}]
        self.document["define"] = {"onward(c)": "step(c, east) if step(c, east) else cell(1, 3 - c.row)"}
        drop = self.one("move(from, at, seed)", "move(from, at, seed)", "put(seed, at)", "put(seed, around(at))")
        sown = self.one(
            self._sowing("from", self.one("count(from.pile, seed)", "count(from.pile)"), "at = onward(at)", drop),
            "let at = from\nfor s in from.pile:\n  at = onward(at)\n  move(from, at, s)",
            "let at = from\nfor s in from.pile:\n  move(from, at, s)\n  at = onward(at)",
        )
        after = self.one("for s in at.pile:\n  move(at, b1, s)", "clear(step(at, north))", "put(seed, at)")
        action = {"with": "from in holding(seed)", "do": f"{sown}\ntally += at.column\nif turns % 3 == 0:\n  "}
        action["do"] += after.replace("\n", "\n  ")
        if self.rng.random() < 0.3:
            action["ensure"] = self.one("count(a2.pile) < 9 or repeats > 0", "repeats == 0", "b1.pile")
        self.document["actions"]["go"] = action
        return "count(holding(seed)) + sum(count(c.pile, seed) * (c.column * 2 + c.row) + count(c.pile) for c in cells)"

    def _array(self):
        last, type = self.one(2, 5, 7, 13, 30), self.one("int", "0..200", "0..9", "-3..30")
        self.document["state"]["pit"] = {"type": type, "per": f"0..{last}", "start": self.one(2, 4, 8)}
        drop = self.one("pit[at] += 1", "pit[at] += 1", "pit[at] += 2", "pit[at] -= 1", "pit[at] = min(pit[at] + 1, 9)")
        seeds = self.one("pit[from]\npit[from] = 0", "pit[from]", "turns * 3 - 4")
        sown = self._sowing("from", seeds, f"at = (at + {self.one(1, 1, 2)}) % {last + self.one(1, 1, 1, 2)}", drop)
        self.document["actions"]["go"] = {
            "with": f"from in 0..{last} if pit[from] > 0",
            "do": f"{sown}\ntally += at + n",
        }
        return f"sum(pit[i] * (i + 1) for i in 0..{last})"

    def _board(self, *grids):
        """A random position, and a few cells that moves begin from, which keeps the interpreter's work small."""
        columns, rows = self.rng.choice(MAPS)
        self.document["board"] = {"grid": self.rng.choice(grids), "size": [columns, rows]}
        self.document["components"] = {"pieces": ["man"]}
        names = [f"{chr(97 + column)}{row + 1}" for column in range(columns) for row in range(rows)]

        def some(count):
            return f"{{{', '.join(self.rng.sample(names, count))}}}"

        self.document["state"]["zone"] = "set of cell"
        men = [f"put(man({player}), {some(len(names) // 7)})" for player in ("one", "two")]
        self.document["setup"] = [{"do": [f"zone = {some(5)} | {{a1, {names[-1]}, {names[rows - 1]}}}", *men]}]
        return "sum(c.column * 3 + c.row for c in mine)"

    def _shapes(self):
        rng, digest = self.rng, self._board("square", "square", "hex")
        lengths = {shape: rng.randint(1, 4) for shape in (f"shape_{at}" for at in range(self.one(3, 9, 9, 17)))}
        reach = self.one(1, 2, 2, 7)
        self.document["tables"] = {
            axis: {shape: [rng.randint(-reach, reach) for _ in range(length)] for shape, length in lengths.items()}
            for axis in ("xs", "ys")
        }
        spot = self.one(
            "cell(c.column + x * (1 - 2 * o), c.row + y)",
            "cell(c.column + x, c.row - y) if o else cell(y + c.column, c.row + x)",
            "cell(c.column + x + o, c.row + 1)",
            "cell(c.column - x, c.row + y + turns % 2)",
            "cell(c.row + x, c.column + y + o)",
            "cell(x - c.column + 4, c.row + y * o)",
        )
        each = f"for i in 0..count(xs[s]) - {self.one(1, 1, 1, 1, 1, 0)}"
        self.document["define"] = {
            "spot(c, x, y, o)": spot,
            "covered(c, s, o)": f"set(spot(c, xs[s][i], ys[s][i], o) {each})",
        }
        tests = [
            f"all(spot(at, xs[s][i], ys[s][i], o) in empty {each})",
            f"all(spot(at, xs[s][i], ys[s][i], o) {each})",
            f"any(spot(at, xs[s][i], ys[s][i], o).owner != other {each})",
            f"not any(not spot(at, xs[s][i], 0, o) {each})",
            "not covered(at, s, o) & theirs",
            "around(covered(at, s, o)) & occupied",
            "count(covered(at, s, o)) == count(xs[s])",
        ]
        self.document["actions"]["go"] = {
            "with": rng.sample(["at in zone", "s in xs", "o in 0..1"], 3),
            "when": " and ".join(rng.sample(tests, rng.randint(1, 3))),
            "do": ["put(man(me), covered(at, s, o))", "zone = zone - at | first(around(at) - zone)"],
        }
        return digest

    def _neighbours(self):
        digest, number = self._board("square", "hex"), self.rng.randint(0, 3)
        count = self.one(
            "count(around(c) & mine)",
            "count(around(c) - theirs)",
            "count(d for d in directions if step(c, d) in occupied)",
            "count(step(c, {east, west}) & empty) + count(around(c) & theirs)",
        )
        test = self.one(
            f"{count} {self.one('==', '<', '>=', '!=')} {number}",
            f"{count} in {{{number}, 4}}",
            f"(step(c, east) in mine) {self.one('==', '!=')} (step(c, northwest) in occupied)",
        )
        self.document["actions"]["go"] = {
            "with": [
                f"c in zone if {test}",
                self.one("to in around(c)", "to in slide(c, {east, southwest}, empty) | c"),
            ],
            "do": ["put(man(me), to)", "zone = zone - c | to", f"tally += count(c for c in around(zone) if {test})"],
        }
        return digest

    def _bids(self):
        self.document["components"] = {"dice": {"die": "1..4"}}
        self.document["state"] |= {"face": "die", "size": "0..5", "cup": "bag of die"}
        higher = self.one("d > face", "d + face > 4", "d * n != face + tally % 3", "count(cup, face) < d")
        guard = self.one("not face or", "not face or n > size or n == size and", "n < 3 or", "size == 0 or")
        self.document["actions"]["go"] = {
            "with": ["n in 1..3", "d in die"],
            "when": f"{guard} {higher}",
            "do": ["face = d if n > 1 else none", "size = n if n > 1 else 0", "cup += d", "tally += n * d"],
        }
        return "sum(d * d for d in cup if d != face)"
