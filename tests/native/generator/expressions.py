"""Generates random well-typed expressions from a world's grammar rows, whose form `forms.py` describes."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from contextlib import contextmanager
from functools import cache
from itertools import count
from typing import NamedTuple

from tests.native.generator import forms
from tests.native.generator.trees import Phrase

HOLE = re.compile(r"`([^`]+)`")
MAX_ROUNDS = 700  # of the loops around any one phrase


class Kind(NamedTuple):
    shape: str  # "" for a single value
    sort: str
    mark: str  # `?` if it, or a list's item, may be `none`

    def __str__(self):
        return f"{self.shape} {self.sort}{self.mark}".strip()


@cache
def kind_of(text):
    shape, _, sort = text.rpartition(" ")
    mark = sort[-1] if sort[-1] in "?*" and shape in ("", "list") else ""
    return Kind(shape, sort.rstrip("?*"), mark)


NUMBERS = (kind_of("num"), kind_of("int"))


def serves(given, wanted):
    sorts = given.sort == wanted.sort or (given.shape, given.sort, wanted.sort) == ("", "num", "int")
    return sorts and given.shape == wanted.shape and (given.mark != "?" or wanted.mark == "?")


class Row(NamedTuple):
    weight: int
    risky: bool
    gives: Kind | None
    text: str
    is_leaf: bool


@cache
def rows_of(text):
    rows = []
    for line in filter(str.strip, text.split("\n")):
        head, body = line.split(" = ", 1)
        weight, *gives = head.split(None, 1)
        holes = HOLE.findall(body)
        is_leaf = all(hole.startswith("leaf") for hole in holes) and not (holes and re.search(r"\(| if |\.", body))
        gives = kind_of(gives[0]) if gives else None
        rows.append(Row(int(weight.rstrip("!")), "!" in weight, gives, body.replace(r"\n", "\n"), is_leaf))
    return rows


class Local(NamedTuple):
    name: str
    kind: Kind
    assignable: bool = False


class Expressions(ABC):
    def __init__(self, world, risk):
        """`risk` is how often a guard against a fault is left out."""
        self.world, self.rng, self.chance, self.risk = world, world.rng, world.chance, risk
        self.rows = [row for text in world.rows for row in rows_of(text)]
        self.changes = [row for text in world.changes for row in rows_of(text)]
        # Each game favours a few rows, so that rare ones occur together.
        self._favour = {row: self.rng.choice([0.3, 1, 1, 1, 1, 4]) for row in self.rows + self.changes}
        self.locals, self.defines, self.actions = [], [], []
        self.rounds = self.max_rounds = 1
        self._numbers, self._drawn, self._serving = count(), defaultdict(list), {}
        self._in_loop, self._may_write, self._returns, self._nesting = False, True, False, 0

    def add_rows(self, text):
        self.rows += rows_of(text)
        self._serving.clear()

    def fresh(self, stem):
        return f"{stem}_{next(self._numbers)}"

    @contextmanager
    def scope(self, **changed):
        saved = {name: getattr(self, name) for name in ("locals", "rounds", *changed)}
        self.locals = list(self.locals)
        vars(self).update(changed)
        yield
        vars(self).update(saved)

    def size(self, sort):
        return min(len(self.world.literals[sort]), 6 if sort in ("num", "int") else 200)

    def bind(self, name, kind):
        self.locals.append(Local(name, kind))
        self.rounds *= self.size(kind.sort)
        self.max_rounds = max(self.max_rounds, self.rounds)

    def any_sort(self, looped=False):
        sorts = self.world.sorts + ["cell"] * 3 * bool(self.world.grid)
        if not looped:
            sorts += [local.kind.sort for local in self.locals[-2:] * 3 if local.kind.sort in sorts]
        return self.rng.choice([sort for sort in sorts if self.rounds * self.size(sort) <= MAX_ROUNDS] or ["player"])

    def any_kind(self):
        shape = self.rng.choice(["", "", "", "", "set", "set", "set", "bag", "list"])
        if not shape and self.chance(0.4):
            return kind_of(self.rng.choice(["int", "int", "bool", "int?"]))
        return kind_of(f"{shape} {self.any_sort()}{self.rng.choice(['', '?'])}".strip())

    @abstractmethod
    def call(self, kind, depth, writes=False):
        """A call of a `define`, old or new, or None."""

    @abstractmethod
    def block(self, depth, length):
        pass

    def literal(self, kind):
        if kind.shape:
            return self.phrase(kind, self.world.collection(kind.shape, kind.sort))
        return self.phrase(kind, self.rng.choice(self.world.literals[kind.sort]))

    def phrase(self, kind, text, *parts):
        one = "1" if kind.sort in ("num", "int") else self.world.literals[kind.sort][0]
        plainest = {"": one, "set": f"{{{one}}}", "bag": f"bag({one})", "list": f"[{one}]"}[kind.shape]
        return Phrase(str(kind), text, list(parts), plainest)

    def value(self, kind, depth):
        """Often one that was drawn before, as a result kept for reuse must be dropped when the state changes."""
        if self.chance(0.15):
            usable = [old for needs, old in self._drawn[kind] if all(local in self.locals for local in needs)]
            if usable:
                return self.rng.choice(usable)
        found = self._new_value(kind, depth)
        if depth > 0 and found.parts and len(text := str(found)) < 200:
            self._drawn[kind].append(([local for local in self.locals if local.name in text], found))
        return found

    def _new_value(self, kind, depth):
        near = [local for local in self.locals if serves(local.kind, kind)]
        if near and self.chance(0.8 if depth <= 0 else 0.3):
            return self.phrase(kind, self.rng.choice(near + near[-1:] * 2).name)
        if depth > 0 and self.chance(0.1) and (call := self.call(kind, depth)):
            return call
        if not kind.shape and not kind.mark and kind.sort != "bool" and self.chance(0.15 if depth > 0 else 0.05):
            return self._required(kind, self.value(kind._replace(mark="?"), depth))
        if kind.sort == "bool" and not kind.shape and depth > 0 and (guarded := self._guarded(depth)):
            return guarded
        if kind not in self._serving:
            self._serving[kind] = [row for row in self.rows if self._gives(row, kind)]
        rows = [row for row in self._serving[kind] if depth > 0 or row.is_leaf]
        if not rows or depth < -2 or self.chance(0.3 if depth <= 0 else 0.04):
            return self._changing(kind) if self.chance(0.25 if rows else 0.6) else self.literal(kind)
        text, parts = self.fill(self.pick(rows, kind).text, depth - 1, kind)
        return self.phrase(kind, text, *parts)

    def _changing(self, kind):
        """One of a few literals, which neither the checker nor the optimiser can work out."""
        texts = [str(self.literal(kind)) for _ in range(3)]
        clock = self.rng.choice(["turns", "tally", *(local.name for local in self.locals if local.kind in NUMBERS)])
        if kind.shape == "set" or not kind.shape and kind.mark:
            return self.phrase(kind, f"[{', '.join(texts)}][{clock} % {3 + bool(kind.mark)}]")
        return self.phrase(kind, f"{texts[0]} if {clock} % 2 else {texts[1]}")

    def _gives(self, row, kind):
        given = row.gives
        if given.sort == "V" and kind.sort != "bool" or given.sort == "T" and kind.sort not in ("int", "bool"):
            given = given._replace(sort=kind.sort)
        elif row.text.startswith("`V*` if"):
            given = given._replace(sort="bool")
        return serves(given, kind)

    def pick(self, rows, kind=None):
        def weight(row):
            if row.risky and not self.risk or " for `" in row.text and self.rounds * 2 > MAX_ROUNDS:
                return 1e-9
            aside = 0.4 if kind and row.gives.sort != kind.sort else 1
            return row.weight * self._favour.get(row, 1) * aside * (5 * self.risk if row.risky else 1)

        return self.rng.choices(rows, list(map(weight, rows)))[0]

    def _required(self, kind, value):
        if self.chance(self.risk) or str(value) in self.world.literals[kind.sort]:
            return value
        if kind.sort != "int" and self.chance(0.3):
            return self.phrase(kind, "max({`0`, `1`})", value, self.literal(kind))
        return self.phrase(kind, "`0` if `0` != none else `1`", value, self.value(kind, -2))

    def _guarded(self, depth):
        """A test that would fault, were it not for the one before it."""
        if self.chance(0.06):
            test = self.hole("test", depth - 1) if self.chance(0.7) else self._settled()
            text = self.rng.choice(["`0` and `1`", "not `0` or `1`", "`1` if `0` else `2`", "`0` and `2` and `1`"])
            return self.phrase(kind_of("bool"), text, test, self.behind(test), self.hole("bool", depth - 1))
        if not self.chance(0.08):
            return None
        sort = self.any_sort()
        value = self.value(Kind("", sort, "?"), 1)
        name = str(Phrase("", "`0`", [value]))
        with self.scope():
            self.locals.append(Local(name, Kind("", sort, "")))
            text = self.rng.choice(["`0` != none and `1`", "`0` == none or `1`"])
            return self.phrase(kind_of("bool"), text, value, self.about(name, "test", depth - 1))

    def _settled(self):
        """A test that is a constant in the code for one player, or for one round of an unrolled loop."""
        local = self.rng.choice([Local("me", kind_of("player")), *(one for one in self.locals if not one.kind.shape)])
        return self.phrase(
            kind_of("bool"), f"{local.name} {self.rng.choice(['==', '!='])} `0`", self.hole(f"lit {local.kind.sort}", 0)
        )

    def behind(self, test):
        """A test that faults unless the other holds."""
        text = f"{self.rng.choice(forms.FAULTING_NUMBERS)} {self.rng.choice(['< 3', '!= 2', '> 0', '% 2 == 0'])}"
        return self.phrase(kind_of("bool"), text, test)

    def fit(self, low, high, depth):
        kind = kind_of("num")
        if self.chance(self.risk):
            return self.value(kind, depth)
        if self.chance(0.3):
            return self.phrase(kind, str(self.rng.choice([low, high, self.rng.randint(low, high)])))
        clamps = [f"max({low}, min(`0`, {high}))", f"min(max(`0`, {low}), {high})"]
        wraps = [f"`0` % {high - low + 1} + {low}"] * 3 * (high - low < 1 << 20)
        return self.phrase(kind, self.rng.choice(clamps + wraps), self.value(kind_of("int"), depth))

    def about(self, name, hole, depth):
        """A phrase that reads that local, if a few tries find one."""
        for _ in range(4):
            if name in str(found := self.hole(hole, depth)):
                break
        return found

    def likely(self, name):
        """A condition that holds more often than not."""
        test = self.about(name, "test", 2)
        if self.chance(0.35):
            return test
        return Phrase("bool", "`0` or `1`", [test, self.about(name, "test", 1)], "true")

    def hole(self, text, depth):
        first, _, rest = text.partition(" ")
        if first == "leaf":
            return self.hole(rest, min(depth, 0))
        if first == "lit":
            return self.literal(kind_of(rest))
        if first == "fit":
            return self.fit(*map(int, rest.split()), depth)
        if first == "test":
            return self.value(self.any_kind() if self.chance(0.25) else kind_of("bool"), max(depth, self.chance(0.7)))
        if first == "many":
            return self.value(kind_of(f"{self.rng.choice(['set', 'set', 'set', 'bag', 'list'])} {rest}"), depth)
        if first == "some":
            if self.chance(0.03):
                return self.phrase(kind_of(f"set {rest}"), self.rng.choice(["none", "{}"]))
            return self.hole(self.rng.choice(["{}?", "set {}", "set {}", "many {}?"]).format(rest), depth)
        if first == "among":
            sort, *keys = rest.split()
            key = self.value(Kind("", sort, "?"), depth)
            return self.phrase(kind_of(sort), f"`0` if `0` in {{{', '.join(keys)}}} else {keys[0]}", key)
        if first == "plain":
            cell = self.hole(rest, depth if self.chance(0.4) else 0)
            if self.world.shared and not self.chance(5 * self.risk):
                return self.phrase(kind_of(rest), "none if count(set(`0`.pile)) > 1 else `0`", cell)
            return cell
        if first in ("block", "loop"):
            with self.scope(_in_loop=self._in_loop or first == "loop"):
                return self.block(depth, self.rng.choice([1, 1, 2]))
        return self.value(kind_of(text), depth)

    def binding(self, sort, depth, filtered, name=None, source=None):
        """Brings its variable into scope."""
        name, kind = name or self.fresh("x"), kind_of(sort)
        if kind.sort == "int":
            ranges = ["`list int`", "`leaf int`..`0` + 2", "1..min(`int`, 4)", "max(`int`, -2)..`fit 0 3`"]
            text, parts = self.fill(self.rng.choice(ranges), depth)
            source = self.phrase(kind_of("list int"), text, *parts)
        elif not source and kind.sort == "cell" and self.chance(0.2):
            source = self.phrase(kind_of("set cell"), "cells")
        parts = [source or self.hole(f"many {sort}", depth)]
        self.bind(name, kind if parts[0].kind.endswith("?") else kind._replace(mark=""))
        while len(parts) < 3 and self.chance(filtered / len(parts) ** 2):
            parts.append(self.about(name, "test", max(depth, self.rng.choice([1, 2]))))
        if len(parts) > 1 and self.chance(0.15):
            parts.append(self.behind(parts[1]))
        return Phrase("binding", f"{name} in `0`" + "".join(f" if `{at}`" for at in range(1, len(parts))), parts), name

    def fill(self, text, depth, whole=None, variable=None, filtered=0):
        """A row's text with its holes numbered, and their phrases. Bindings come first, as the rest may read them."""
        looped = bool(re.search(r"`(for|each) [UW]", text))
        sorts = {"U": self.any_sort(looped), "W": self.any_sort(looped)}
        if whole:
            sorts |= {"T": whole.sort, "V": whole.sort, r"*": whole.mark}
        holes = [hole for hole in HOLE.findall(text) if hole != "x" and not hole.isdigit()]
        holes = [re.sub(r"\b[TUVW]\b|\*", lambda found: sorts[found[0]], hole) for hole in holes]
        parts, latest = [None] * len(holes), variable
        with self.scope():
            for at, hole in enumerate(holes):
                first, _, sort = hole.partition(" ")
                if first in ("for", "each"):
                    odds = 0 if first == "each" else 0.9 if "(`x` for" in text else 0.35
                    parts[at], latest = self.binding(sort, min(depth, 1), filtered or odds)
                    variable = variable or latest
            for at, hole in enumerate(holes):
                if parts[at] is None:
                    reads = latest and not hole.startswith(("leaf", "lit")) and self.chance(0.8)
                    parts[at] = self.about(latest, hole, depth) if reads else self.hole(hole, depth)
        numbers = count()
        return HOLE.sub(
            lambda found: variable if found[1] == "x" else found[0] if found[1].isdigit() else f"`{next(numbers)}`",
            text,
        ), parts
