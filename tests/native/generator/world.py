"""Generates a definition's players, board, components, tables and state, and the grammar rows that use them."""

from string import ascii_lowercase

from tests.native.generator import forms

NAMES = ["red", "blue", "green", "white", "black"]
DIRECTIONS = {
    "square": ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"],
    "hex": ["northeast", "east", "southeast", "southwest", "west", "northwest"],
    "polar": ["clockwise", "counterclockwise", "inward", "outward"],
    "graph": [],
}
# Columns and rows: on either side of 32, 64, 128, 192 and 320 cells, and thin ones.
SIZES = [(3, 3), (4, 3), (4, 4), (5, 4), (5, 5), (3, 6), (6, 6), (7, 6)] * 2 + [(8, 8), (8, 8), (8, 4), (9, 7), (13, 5)]
SIZES += [(9, 9), (11, 11), (16, 8), (12, 11), (14, 14), (1, 5), (7, 1), (2, 2), (2, 7), (19, 17)]
RANGES = [(0, 3), (0, 3), (1, 6), (-3, 3), (-5, -2), (0, 1), (2, 2), (0, 9), (-2, 70), (60, 66)]
WIDE_RANGES = [(0, 255), (-128, 127), (0, 256), (-40_000, 40_000), (-2_147_483_647, 5), (0, 2_147_483_646)]


class World:
    def __init__(self, rng):
        self.rng = rng
        self.document = {"name": "Generated"}
        self.literals = {"num": [*map(str, range(-3, 8)), "0", "1", "1", "2", "2", "3"], "bool": ["true", "false"]}
        self.literals["int"] = self.literals["num"]
        self.types = {"player": "player"}  # how `state` spells each sort
        self.rows, self.changes = [forms.GENERAL], [forms.STATEMENTS]  # of expressions, and of statements
        self.destinations = []
        self.variables, self.digests, self.decks = [], [], []
        self.shared = self.grid = None
        self._players()
        if self.chance(0.3):
            self._teams()
        self._options()
        if rng.random() < 0.75:
            self._pieces()
            self._board()
        self._words()
        self._dice_and_cards()
        if self.chance(0.35):
            self._cards_with_data()
        self.sorts = ["num", *self.types]
        for at in range(rng.choice([0, 1, 2, 3])):
            self._table(f"table{at}")
        self.section("state")["spare"] = {"type": "0..3", "per": "0..1", "start": 2}
        self.changes.append("2 = spare[tally % 2] = `fit 0 3`")
        self._variable("tally", "int", [])
        self.marks = self._marks() if self.chance(0.3) else None
        for at in range(rng.randint(2, 6)):
            self._variable(f"var{at}")

    def section(self, *path):
        found = self.document
        for key in path:
            found = found.setdefault(key, {})
        return found

    def chance(self, odds):
        return self.rng.random() < odds

    def some(self, items, most):
        return self.rng.sample(items, self.rng.randint(1, min(most, len(items))))

    def collection(self, shape, sort):
        """A literal."""
        if sort == "cell" and self.chance(0.5):
            text = "..".join(self.rng.choices(self.placed, k=2))
        elif sort == "num" and self.chance(0.5):
            text = "{}..{}".format(*self.rng.choice(RANGES))
        else:
            items = ", ".join(self.rng.choices(self.literals[sort], k=self.rng.randint(1, 4)))
            if shape == "set":
                return f"{{{items}}}"
            text = f"[{items}]"
        return text if shape == "list" else f"{shape}({text})"

    def _players(self):
        count = self.rng.choice([1, 2, 2, 2, 2, 3, 3, 4, 5])
        self.names = playing = self.document["players"] = NAMES[:count]
        if count < 5 and self.chance(0.3):
            self.names = NAMES[: count + 1]
            playing = [name for name in self.names if name != self.names[count * 7 % 3 % (count + 1)]]
            self.document["players"] = {"names": self.names, "count": f"{count}..{count + 1}"}
            self.document["players"]["seats"] = {count: playing}
            (absent,) = set(self.names) - set(playing)
            self.rows.append(f"""
                1 bool = `player?` != {absent}
                1 bool = `player?` in {{{absent}, `player?`}}
                1 bool = {absent} in `many player?`
                1! player = {absent} if `test` else `player`""")
        self.absent = [name for name in self.names if name not in playing]
        self.literals["player"] = playing
        self.rows.append("3 set player = players")

    def _teams(self):
        """One team may hold every player, or only a player who sits out."""
        names, count = self.rng.sample(self.names, len(self.names)), self.rng.choice([1, 2, 2, 2, 3])
        teams = {f"side_{at}": names[at::count] for at in range(min(count, len(names)))}
        if not self.absent:
            self.document["players"] = {"names": self.names}
        self.document["players"]["teams"] = teams
        self.literals["team"], self.types["team"] = list(teams), "team"
        self.rows.append(forms.TEAMS)

    def _options(self):
        if self.chance(0.3):
            self.document["options"] = {
                "amount": {"default": self.rng.randint(0, 4), "range": "0..4"},
                "switch": self.chance(0.5),
                "mode": {"default": self.rng.choice(["calm", "wild"]), "values": ["calm", "wild"]},
            }
            self.rows.append("2 num = amount\n1 bool = switch\n1 bool = mode == wild")

    def _pieces(self):
        owned, neutral = self.rng.choice([(1, 0), (1, 0), (2, 0), (3, 0), (1, 1), (2, 1), (2, 2), (0, 2)])
        self.owned, self.neutral = ["pawn", "king", "rook"][:owned], ["stone", "wall"][:neutral]
        self.owned += [f"man_{at}" for at in range(self.rng.choice([0] * 18 + [5, 33]))]
        for key, kinds in (("pieces", self.owned), ("neutral", self.neutral)):
            if kinds:
                self.section("components")[key] = kinds
        pieces = [f"{kind}({player})" for kind in self.owned for player in self.literals["player"]]
        self.literals |= {"piece": pieces + self.neutral, "kind": self.owned + [f"{n}.kind" for n in self.neutral]}
        self.types |= {"piece": "piece", "kind": "kind"}
        for kind in self.owned[:2] + self.owned[2:][-1:]:
            self.rows.append(f"2 piece = {kind}(`player`)\n1 piece? = {kind}(`player?`)")
            self.rows.append(f"6 piece = {kind}(me)\n2 set cell = holding({kind}(me))")
        for kind in self.neutral:
            self.rows.append(f"1 bool = `kind?` == {kind}\n1 bool = `kind?` in {{{kind}, `kind`}}")
            self.rows.append(f"1 set cell = holding({kind})")

    def _board(self):
        rng = self.rng
        self.grid = grid = rng.choice(["square", "square", "square", "hex", "hex", "polar", "graph"])
        columns, rows = rng.choice(SIZES)
        board = self.document["board"] = {"grid": grid}
        marks = {(column, row): "." for row in range(1, rows + 1) for column in range(1, columns + 1)}
        named = []
        if self.chance(0.5):
            named = self._map(board, marks, columns, rows)
        else:
            board["size"] = [columns, rows]
        self.placed = [f"{ascii_lowercase[c - 1]}{r}" for (c, r), mark in marks.items() if mark not in "-N"]
        if grid == "polar" and self.chance(0.6):
            board["hub"] = "centre"
            named.append("centre")
        cells = self.literals["cell"] = self.placed + named * (1 + len(self.placed) // 12)
        self.types["cell"] = "cell"
        if grid == "square" and self.chance(0.3):
            board["links"] = "directions"
        if grid == "graph":
            distinct = self.placed + named
            chains = (rng.sample(distinct, min(len(distinct), 4)) for _ in range(2 + len(distinct) // 3))
            board["links"] = ["-".join(chain) for chain in chains if len(chain) > 1]
        if self.chance(0.22):
            self.shared = board["shared"] = "cells" if self.chance(0.3) else f"{{{', '.join(self.some(cells, 5))}}}"
        else:
            self.changes.append(forms.UNSHARED_STATEMENTS)
        self.rows += [forms.BOARD, forms.PIECE_AT]
        self.changes.append(forms.BOARD_STATEMENTS)
        self.destinations.append(forms.DESTINATIONS)
        self.digests += ["count(mine)", "sum(c.row * 3 + c.column for c in theirs if c.row)"]
        if DIRECTIONS[grid]:
            self.literals["direction"], self.types["direction"] = DIRECTIONS[grid], "direction"
            self.rows.append(forms.DIRECTED)
            self.destinations.append(forms.DIRECTED_DESTINATIONS)
        if grid == "square":
            self.rows.append("3 set direction = orthogonal\n2 set direction = diagonal")

    def _map(self, board, marks, columns, rows):
        """Changes some marks, and gives the named cells."""
        rng = self.rng
        owners = [f"{kind}({name})" for kind in self.owned for name in self.names] + self.neutral
        legend = {
            "N": {"name": "castle"},
            "R": "zone",
            "S": {"symbol": "sun", "region": "zone"},
            "M": {"symbol": "moon", "worth": -2},
            "P": {"piece": rng.choice(owners)},
            "Q": {"piece": rng.choice(owners), "worth": 3},
        }
        signs = "".join(self.some(["--", "N", "RRS", "SM", "PPQQ", "127"], 6))
        for place in list(marks)[2:]:
            if self.chance(0.4):
                marks[place] = rng.choice(signs)
        if sum(mark == "N" for mark in marks.values()) > 4:
            marks.update({place: "." for place, mark in marks.items() if mark == "N" and self.chance(0.7)})
        lines = [" ".join(marks[column, row] for column in range(1, columns + 1)) for row in range(rows, 0, -1)]
        if self.grid == "hex":
            zigzag = self.chance(0.5)
            lines = [" " * (at % 2 if zigzag else at) + line for at, line in enumerate(lines)]
        board["map"] = "\n".join(lines) + "\n"
        used = set(marks.values())
        board["legend"] = {mark: meaning for mark, meaning in legend.items() if mark in used}
        uses = {
            "RS": "3 set cell = zone",
            "S": "2 bool = `cell?`.symbol == sun\n1 bool = `cell?`.symbol == `cell?`.symbol",
            "MQ": "3 num? = `cell?`.worth",
            "127": "3 num? = `cell?`.number",
        }
        self.rows += [row for needed, row in uses.items() if used & set(needed)]
        return ["castle"] if "N" in used else []

    def _words(self):
        if self.chance(0.4) or not self.grid:
            count = self.rng.choice([1, 2, 3, 3, 4, 5, 9, 70])
            self.literals["colour"] = self.section("types")["colour"] = [f"hue_{at}" for at in range(count)]
            self.types["colour"] = "colour"
            self.rows.append("3 set colour = colour")
        if self.chance(0.1):  # numbers among words are words too
            self.section("types")["grade"] = ["ace", "2..4", "jack"]
            self.literals["grade"], self.types["grade"] = ["ace", "jack"], "grade"
            self.rows.append("""
                5 set grade = grade
                2 bool = `grade?` in {3, jack}
                2 bool = `grade` < 4
                3 grade = `grade` if `test` else 2""")

    def _dice_and_cards(self):
        rng = self.rng
        if self.chance(0.5):
            faces = rng.choice(["1..6", "0..2", ["-1", "0 x2", "1 x3"], ["1", "3 x2", "8"], ["2 x2", "3 x2"]])
            self.section("components", "dice")["die"] = faces
            self.rows.append("6 bag num = die")
            self.section("state").update(face="die", faces="bag of die")
            self.rows.append("5 num? = face\n4 bag num = faces")
            self.changes.append(r"""
                3 = face = max(die & `some num`)
                2 = faces += die & `some num`
                1 = faces -= first(faces)
                2! = face = `num?`
                1! = faces += `num`""")
        if self.chance(0.25):
            self.section("components", "dice")["coin"] = ["heads x2", "tails", "rim x3"]
            self.literals["coin"], self.types["coin"] = ["heads", "tails", "rim"], "coin"
            self.rows.append("6 bag coin = coin")
            self.decks.append("coin")
        if self.chance(0.3 if self.grid else 0.7):
            ranks, suits = rng.choice([2, 3, 5, 13, 18]), ["clubs", "hearts", "spades", "bells"][: rng.randint(1, 4)]
            pack = {"rank": f"1..{ranks}", "suit": suits, "copies": rng.choice([1, 1, 2])}
            self.section("components", "cards")["card"] = pack
            cards = [f"card({rank}, {suit})" for rank in range(1, ranks + 1) for suit in suits]
            self.literals |= {"card": cards, "suit": suits}
            self.types |= {"card": "card", "suit": "suit"}
            self.decks.append("card")
            self.rows.append("""
                4 bag card = card
                2 set suit = suit
                4 num = `card`.rank
                2 num? = `card?`.rank
                4 suit = `card`.suit
                2 suit? = `card?`.suit
                2 card? = card(`int` % 7, `suit?`)
                1 card? = card(`card?`.rank, `suit?`)""")

    def _cards_with_data(self):
        """The first card has every attribute. Another may lack any, or be left out of the pack."""
        rng, names = self.rng, [f"deed_{at}" for at in range(self.rng.choice([1, 2, 3, 5, 8, 70]))]
        values = {"copies": [1, 2, 3], "cost": range(-2, 7), "ruby": range(4), "jade": range(9), "rare": [True, False]}
        values |= {"school": ["fire", "ice"], "patron": self.literals["player"], "steps": [[1, 2], [3, 3, 0], [2]]}
        cards = {name: {key: rng.choice(among) for key, among in values.items()} for name in names}
        for name in names[1:]:
            cards[name] = {key: cards[name][key] for key in self.some(list(values), 8)}
            cards[name] |= {"copies": 0} if self.chance(0.15) else {}
        self.section("components", "cards")["deed"] = cards
        self.section("types")["gem"] = ["ruby", "jade"]
        self.literals["deed"], self.types["deed"] = names, "deed"
        self.decks.append("deed")
        self.rows += [forms.CARDS_WITH_DATA, f"2 bool = `deed?`.school == {cards[names[0]]['school']}"]

    def _table(self, name):
        rng = self.rng
        key_sorts = ("player", "player", "num", "cell", "direction", "colour", "team")
        key_sorts = [sort for sort in key_sorts if sort in self.sorts]
        levels = [self._keys(rng.choice(key_sorts)) for _ in range(rng.choice([1, 1, 1, 2]))]
        shape = rng.choice(["", "", "set", "list"])
        sort = rng.choice([*self.sorts, *["direction"] * 3 * ("direction" in self.sorts)])

        def entries(depth):
            if depth == len(levels) and shape == "list" and self.chance(0.3):
                return self._with_repeats(rng.choices(self.literals[sort], k=2))
            if depth == len(levels):
                return self.collection(shape, sort) if shape else rng.choice(self.literals[sort])
            return {key: entries(depth + 1) for key in levels[depth][1]}

        self.section("tables")[name] = entries(0)
        inner = "".join(f"[`{hole}`]" for _, _, hole in levels[1:])
        (key_sort, _, hole), gives = levels[0], f"{shape} {sort}".strip()
        self.rows.append(f"""
            8 {gives} = {name}[`{hole}`]{inner}
            2 {gives} = {name}[`leaf {key_sort}?`]{inner} if `0` in {name} else `lit {gives}`
            1! {gives} = {name}[`{key_sort}?`]{inner}
            2 bool = `{key_sort}?` in {name}""")
        if "-1200" not in levels[0][1]:
            self.rows.append(f"2 list {key_sort} = {name} + []")
        if inner and "-1200" not in levels[1][1]:
            self.rows.append(f"2 list {levels[1][0]} = {name}[`{hole}`] + []")
        if key_sort == "player":
            self.rows.append(f"8 {gives} = {name}[me]{inner}")

    def _with_repeats(self, items):
        return [f"{item} x{self.rng.randint(1, 3)}" for item in items]

    def _keys(self, sort):
        """Their sort, the keys, and a hole that gives one."""
        if sort == "num" and self.chance(0.3):
            return sort, ["3", "-1200", "0", "1"], "among num 3 0 1"
        if sort == "num":
            return sort, self.rng.sample(["-2..0", "1", "2..4"], 3), "fit -2 4"
        if sort == "cell" or len(self.literals[sort]) > 9:
            keys = self.some(list(dict.fromkeys(self.literals[sort])), 5)
            return sort, keys, f"among {sort} {' '.join(keys)}"
        keys = self.names if sort == "player" else self.literals[sort]
        return sort, self.rng.sample(keys, len(keys)), sort

    def _marks(self):
        """A variable that is used as a board. Gives the ranges of its indexes, and a hole for a value."""
        rng = self.rng
        per = rng.choice(
            [["1..3", "1..3"], ["-1..2", "0..4"], ["0..11"], ["1..9", "1..8"], *[["cell"]] * 3 * bool(self.grid)]
        )
        type, value = rng.choice([("player", "player?"), ("bool", "bool"), ("0..2", "fit 0 2"), ("-3..9", "fit -3 9")])
        self.section("state")["marks"] = {"type": type, "per": per} | ({"lasts": "turn"} if self.chance(0.1) else {})
        sort = value if " " not in value else "num"
        holes = ", ".join(
            "`leaf cell`" if index == "cell" else f"`leaf fit {index.replace('..', ' ')}`" for index in per
        )
        ranges = ["cells" if index == "cell" else index for index in per]
        loops = " ".join(f"for {name} in {among}" for name, among in zip("ij", ranges, strict=False))
        entry = f"marks[{', '.join('ij'[: len(per)])}]"
        tests = [f"== `lit {sort}`", f"!= `leaf {sort}`", *["< `leaf num`", "> 0", "in {0, 2}"] * (sort == "num")]
        for test in tests:
            self.rows.append(f"6 bool = marks[{holes}] {test}\n3 int = count(i {loops} if {entry} {test})")
        self.rows.append(f"6 {sort} = marks[{holes}]")
        self.changes.append(f"8 = marks[{holes}] = `{value}`")
        self.variables.append("marks")
        self.digests.append(f"count(i {loops} if {entry})")
        return ranges, value, tests

    def _variable(self, name, sort=None, per=None):
        rng = self.rng
        shape = "" if sort else rng.choice(["", "", "", "set", "set", "bag", "list"])
        sort = sort or rng.choice([*self.sorts, "num", *{"": ["int", "bool", "num"], "list": ["int"]}.get(shape, [])])
        low, high = rng.choice(WIDE_RANGES if sort == "int" else RANGES)
        ranged = sort == "num" or sort == "int" and name != "tally" and self.chance(0.5)
        type = f"{low}..{high}" if ranged else self.types.get(sort, sort)
        declared = self.section("state")[name] = {"type": f"{shape} of {type}" if shape else type}
        if per is None:
            per = rng.choices(
                ["player", "player", "bool", *self.sorts, *["cell"] * 2 * bool(self.grid)],
                k=rng.choice([0, 0, 0, 1, 1, 2]),
            )
            per = per if sum(len(self.literals[index]) > 20 for index in per) + bool(shape) < 2 else ["player"]
        if per:
            declared["per"] = ["-1..2" if index == "num" else self.types.get(index, index) for index in per]
        if shape == "list":
            declared["max"] = rng.choice([1, 3, 4, 6])
        if self.chance(0.15):
            declared["lasts"] = "turn"
        if self.chance(0.45 if {"player", "team", "cell"} & set(per) else 0.15):
            declared["seen_by"] = "owner" if {"player", "team"} & set(per) else "nobody"
        if self.chance(0.7):
            start = str(rng.randint(max(low, -9), min(high, 70))) if ranged else rng.choice(self.literals[sort])
            whole = shape in ("set", "bag") and (sort in self.decks or sort == "num")
            declared["start"] = type if whole else f"[{start}]" if shape else start
            if shape and declared.get("max", 3) >= 3 and self.chance(0.3):
                declared["start"] = self._with_repeats([start])
        self.changes.append(f"1 = reset({', '.join([name, *self.variables[-1:] * self.chance(0.3)])})")
        self.variables.append(name)
        holes = ", ".join("`leaf fit -1 2`" if index == "num" else f"`leaf {index}`" for index in per)
        places = [f"{name}[{holes}]" if per else name, *[f"{name}[me]"] * (per == ["player"])]
        for place in places:
            self._uses(place, shape, sort, f"fit {low} {high}" if ranged else sort, declared.get("max"))
        if not per or per == ["player"]:
            read = places[-1]
            self.digests.append(f"count({read})" if shape else f"{read} % 11" if sort in ("int", "num") else "0")

    def _uses(self, place, shape, sort, item, longest):
        """The rows that read and change a variable. `item` is a hole for a value that it can hold."""
        exact = item == sort and sort not in ("int", "bool")
        maybe = "?" if exact else ""
        gives = f"{shape} {sort}{maybe if shape in ('', 'list') else ''}".strip()
        again = place
        for at, hole in enumerate(place.split("`")[1::2]):
            again = again.replace(f"`{hole}`", f"`{at}`", 1)
        self.rows.append(f"10 {gives} = {place}")
        if not shape:
            self.rows.append(f"4 bool = {place} == `leaf {sort}{maybe}`")
        if not shape and sort in ("num", "int"):
            self.rows.append(
                f"3 bool = {place} < `leaf num`\n2 bool = {place} > `leaf int`\n1 bool = {place} in {{0, 2}}"
            )
        many = f"`many {sort}?`" if exact else f"[`{item}`, `{item}`]"
        if not shape:
            rows = [f"6 = {place} = `{item}{maybe}`", *[f"1 = {place} = none"] * exact]
            if item == "int":
                rows = [f"4 = {place} = `int` % 1009 - 300", f"6 = {place} += `int` % 17", f"2 = {place} -= `num`"]
            if sort in ("num", "int"):
                rows += [f"2! = {place} += `num`", f"2! = {place} = `int?`"]
        elif shape == "set":
            rows = [f"2 = {place} = {many}", f"3 = {place} |= `{item}{maybe}`", f"1 = {place} += {many}"]
            rows += [f"2 = {place} -= `some {sort}`", f"1 = {place} &= `many {sort}?`", f"1! = {place} = `set {sort}`"]
            rows.append(rf"1 = for `each U`:\n  {place} |= `{item}{maybe}`")
        elif shape == "bag":
            rows = [
                f"1 = {place} = {many}",
                f"3 = {place} += `{item}{maybe}`",
                f"1 = {place} -= {again} & `set {sort}`",
            ]
            rows += [f"1 = {place} += {many} & `set {sort}`", f"2! = {place} -= `{sort}?`", f"1! = {place} += {again}"]
            rows.append(rf"3 = if count({place}, `leaf {sort}?`):\n  {again} -= `{place.count('`') // 2}`")
        else:
            rows = [rf"4 = if count({place}) < {longest}:\n  {again} += `{item}{maybe}`", f"1 = {place} = {{}}"]
            rows += [f"2 = {place} -= `{sort}?`", f"1 = {place} -= top({again})", f"1 = {place} = [`{item}{maybe}`]"]
            rows += [f"2! = {place} += `{item}{maybe}`", f"1! = {place} = `list {sort}{maybe}`"]
            rows += [
                f"2 = {place} = without({again}, `fit -1 3`)",
                f"1 = {place} = list(i for i in {again} if i != `leaf {sort}{maybe}`)",
            ]
        self.changes += rows
