"""Generates random statements and `define`s, on top of the expressions."""

import re
from typing import NamedTuple

from tests.native.generator import forms
from tests.native.generator.expressions import MAX_ROUNDS, Expressions, Kind, Local, kind_of, serves
from tests.native.generator.trees import Block, Phrase


class Define(NamedTuple):
    name: str
    takes: list
    gives: Kind | None
    writes: bool
    rounds: int


class Phrases(Expressions):
    # Defines

    def call(self, kind, depth, writes=False):
        def suits(define):
            gives = kind is None or define.gives and serves(define.gives, kind)
            return gives and define.writes == writes and define.rounds * self.rounds <= MAX_ROUNDS

        known = [define for define in self.defines if suits(define)]
        if known and self.chance(0.75):
            define = self.rng.choice(known)
        elif self._nesting < 2 and len(self.defines) < 6:
            define = self._define(kind, writes)
        else:
            return None
        self.max_rounds = max(self.max_rounds, self.rounds * define.rounds)
        arguments = [self.value(taken, min(depth - 1, 1)) for taken in define.takes]
        text = define.name + (f"({', '.join(f'`{at}`' for at in range(len(arguments)))})" if arguments else "")
        return self.phrase(kind, text, *arguments) if kind else Phrase("statement", text, arguments)

    def _define(self, gives, writes):
        near = [local.kind for local in self.locals[-2:]]
        takes = [self.rng.choice([*near, self.any_kind()]) for _ in range(self.rng.choice([0, 0, 1, 1, 2]))]
        name, parameters = self.fresh("rule"), [Local(self.fresh("given"), kind) for kind in takes]
        written = [parameter.name for parameter in parameters]
        if takes and self.chance(0.15):
            written[-1] += f" = {self.literal(takes.pop())}"
        inside = {"_in_loop": False, "_may_write": writes, "_returns": gives or True, "_nesting": self._nesting + 1}
        with self.scope(locals=parameters, max_rounds=self.rounds, **inside):
            if not writes and self.chance(0.5):
                body = self.value(gives, 2)
            else:
                body = Block([self.let(1, gives or self.any_kind(), assignable=True)])
                body += self.block(2, self.rng.randint(1, 2))
                if writes:
                    body.append(self.change(1))
                if gives:
                    result = self.about(self.locals[len(written)].name, str(gives), self.rng.choice([0, 0, 1]))
                    body.append(Phrase("statement", "return `0`", [result]))
            define = Define(name, takes, gives, writes, self.max_rounds // self.rounds)
        self.world.section("define")[name + (f"({', '.join(written)})" if written else "")] = body
        self.defines.append(define)
        return define

    # Statements

    def effect(self, length):
        with self.scope(_returns=self.chance(0.15)):
            return self.block(2, length)

    def block(self, depth, length):
        block = Block(self.statement(depth) for _ in range(length))
        while str(block[-1]).startswith("let ") and "\n" not in str(block[-1]) and len(block) < length + 2:
            block.append(self.statement(depth, self.locals[-1].name))
        if self._in_loop and self.chance(0.2):
            block.append(Phrase("statement", "if `0`:\n  break", [self.hole("test", 1)]))
        if self._returns and self.chance(0.25):
            result = [] if self._returns is True else [self.value(self._returns, 1)]
            text = "if `0`:\n  return" + " `1`" * len(result)
            block.insert(len(block), Phrase("statement", text, [self.hole("test", 1), *result]))
        return block

    def statement(self, depth, reading=None):
        if reading:
            for _ in range(4):
                with self.scope():
                    found = self.statement(depth)
                if reading in str(found):
                    break
            return found
        assignable = [local for local in self.locals if local.assignable]
        if depth > 0 and self.chance(0.15):
            return self.let(depth, self.any_kind(), self.chance(0.5))
        if depth > 0 and "direction" in self.world.sorts and self.chance(0.06):
            return self._walk(depth)
        if depth > 0 and self._may_write and self.chance(0.04):
            test = self.hole("test", 1) if self.chance(0.5) else self._settled()
            return Phrase("statement", f"if `0`:\n  tally += {self.rng.choice(forms.FAULTING_NUMBERS)}", [test])
        if depth > 0 and self.chance(0.05):
            return self._while(depth)
        if depth > 0 and self._may_write and self.chance(0.08) and (call := self.call(None, depth, writes=True)):
            return call
        if depth > 0 and self.chance(0.3 if self._may_write else 0.65):
            return self._from([row for row in self.changes if re.search("`(block|loop)`", row.text)], depth - 1)
        if assignable and self.chance(0.4 if self._may_write else 1):
            return self._assign(self.rng.choice(assignable), max(depth, 1))
        return self.change(self.rng.choice([1, 1, 2]))

    def _from(self, rows, depth):
        return Phrase("statement", *self.fill(self.pick(rows).text, depth))

    def change(self, depth):
        return self._from([row for row in self.changes if not re.search("`(block|loop)`", row.text)], depth)

    def let(self, depth, kind, assignable):
        value = None
        if self._may_write and self.chance(0.2):
            value = self.call(kind, depth, writes=True)
        if self._may_write and kind == kind_of("piece?") and not self.world.shared and self.chance(0.3):
            text, parts = self.fill("push(`piece?`, `list cell?`)", 1)
            value = self.phrase(kind, text, *parts)
        value = value or self.value(kind, depth)
        if assignable and not kind.shape and kind.sort == "num":
            kind = kind._replace(sort="int")  # a number that is assigned again has no bounds
        self.locals.append(Local(self.fresh("kept"), kind, assignable))
        return Phrase("statement", f"let {self.locals[-1].name} = `0`", [value])

    def _assign(self, local, depth):
        shape, sort, mark = local.kind
        item = "fit -2 5" if sort == "num" else f"{sort}{mark}"  # or its bounds would grow for ever
        choices = {
            "": [f"= `{sort}{mark}`"],
            "set": [f"|= `{item}`", f"-= `{item}`"],
            "bag": [f"+= [`{item}`]", f"-= first({local.name})"],
            "list": [f"-= `{sort}?`", f"= [`{item}`, `{item}`]"] + [f"+= `{item}`"] * (self.rounds < 50),
        }[shape]
        if local.kind == kind_of("int"):
            choices = ["+= `int` % 100", "-= `num`", "+= 1", "= `int` % 1000"]
        elif shape == "set" and sort != "num":
            choices += [f"{sign} `some {sort}`" for sign in ("|=", "|=", "&=", "-=")] + [f"= `set {sort}`"]
        return Phrase("statement", *self.fill(f"{local.name} {self.rng.choice(choices)}", depth))

    def _while(self, depth):
        name, sort = self.fresh("left"), self.any_sort(looped=True)
        with self.scope():
            if self.chance(0.5):
                start, turn = self.value(Kind("set", sort, ""), 1), self.fresh("x")
                self.bind(turn, Kind("", sort, ""))
                end = self.rng.choice(["min", "max"])
                text = f"let {name} = `0`\nwhile {name}:\n  let {turn} = {end}({name})\n  {name} -= {turn}\n  `1`"
                return Phrase("statement", text, [start, self.hole("loop", depth - 1)])
            self.bind(name, kind_of("int"))
            text = f"let {name} = `0`\nwhile {name} > 0 and `1`:\n  {name} -= 1\n  `2`"
            with self.scope(locals=self.locals[:-1]):
                start = self.hole("leaf fit 2 4", 0)
            return Phrase("statement", text, [start, self.hole("test", 1), self.hole("loop", depth - 1)])

    def _walk(self, depth):
        """Steps along a line while something holds, and then uses what it met."""
        rng, (at, steps, seen) = self.rng, map(self.fresh, ("at", "steps", "seen"))
        parts = [self.hole("cell?", 1), self.hole("leaf direction?" if self.chance(0.4) else "lit direction", 0)]
        with self.scope():
            self.bind(at, kind_of("cell?"))
            owned = [f"{at}.owner == other", f"{at}.piece"] * (not self.world.shared)
            goes_on = rng.choice([f"{at} and `2`", f"{at} != none and `2`", f"{at} in `3`", f"{at} in `3`", *owned])
            parts += [self.about(at, "test", 1), self.hole("leaf set cell", 0)]
            body = [f"{at} = step({at}, `1`)", f"{steps} += {rng.choice([1, 1, 2])}", f"{seen} |= {at}"]
            if self.world.grid == "polar":
                goes_on += f" and {steps} < 9"
            body = (
                rng.sample(body, 3)
                if self.world.grid == "polar"
                else body[:1] + rng.sample(body[1:], rng.randint(0, 2))
            )
            rng.shuffle(body)
            parts.append(self.hole("loop", 0) if self.chance(0.2) else None)
        lines = [f"let {at} = `0`", f"let {steps} = 0", f"let {seen} = {{{self.world.placed[0]}}}", f"while {goes_on}:"]
        lines += [f"  {line}" for line in body + ["`4`"] * bool(parts[4])]
        with self.scope():
            self.locals += [Local(at, kind_of("cell?")), Local(steps, kind_of("int")), Local(seen, kind_of("set cell"))]
            parts.append(Block(self.statement(depth - 1, name) for name in rng.sample([at, steps, seen], 2)))
        if self._may_write:
            lines.append(
                f"tally += {steps} + count({seen}) + count(set({at}) & occupied) + ({at}.row if {at}.row else 0)"
            )
        return Phrase("statement", "\n".join([*lines, "`5`"]), parts)
