"""Translates functions in the subset of Python that `kernel.subset` describes into LLVM's text form."""

import ast
import inspect
import math
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple, get_args, get_type_hints

from gamedef.bots.search.kernel import subset
from gamedef.bots.search.kernel.subset import LANES, Vector, fields, struct_bytes
from gamedef.native.codegen.builder import FALSE, TRUE, Builder, Module, Val, number

Source = Callable[..., Any]
_TYPES = {int: "i64", float: "double", bool: "i1", type(None): "void", Vector: f"<{LANES} x float>"}
_INT_OPS: dict[type, str] = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.FloorDiv: "udiv", ast.Mod: "urem",
    ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor", ast.LShift: "shl", ast.RShift: "ashr",
}  # fmt: skip
_FLOAT_OPS: dict[type, str] = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}
_COMPARISONS: dict[type, str] = {
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
}


class TypedValue(NamedTuple):
    type: Any
    value: Val


class Location(NamedTuple):
    type: Any
    address: Val


def translate(entries: Iterable[Source]) -> str:
    """A module with those functions, each under its `__qualname__`, and all that they call."""
    module, public = Module(), list(entries)
    queue = list(public)
    for function in queue:  # writing a function adds those that it calls
        _FunctionWriter(module, function, queue, function in public).write()
    return module.text()


@cache
def _definitions(module: Any) -> dict[int, ast.FunctionDef]:
    tree = ast.parse(inspect.getsource(module))
    inner = [node for outer in tree.body for node in (outer.body if isinstance(outer, ast.ClassDef) else [outer])]
    return {node.lineno: node for node in inner if isinstance(node, ast.FunctionDef)}


@cache
def _signature(function: Source) -> tuple[dict[str, Any], Any]:
    hints = get_type_hints(function)
    result = hints.pop("return")
    owner, _, _ = function.__qualname__.rpartition(".")
    return ({"self": function.__globals__[owner]} if owner else {}) | hints, result


def _llvm_type(type: Any) -> str:
    return _TYPES.get(type, "ptr")


def _constant(value: Any) -> TypedValue:
    if isinstance(value, bool):
        return TypedValue(bool, TRUE if value else FALSE)
    if isinstance(value, float):
        return TypedValue(float, Val("double", f"{value:.17e}"))
    return TypedValue(int, number(value))


class _FunctionWriter:
    def __init__(self, module: Module, function: Source, queue: list[Source], public: bool) -> None:
        self.function, self.queue = function, queue
        self.parameters, self.result = _signature(function)
        listed = ", ".join(f"{_llvm_type(type)} %given.{name}" for name, type in self.parameters.items())
        linkage = "" if public else "internal "
        self.b = Builder(module, f"{linkage}{_llvm_type(self.result)} @{function.__qualname__}({listed}) nounwind")
        self.locals: dict[str, Location] = {}
        self.loops: list[tuple[str, str]] = []  # where `continue` and `break` go

    def write(self) -> None:
        for name, type in self.parameters.items():
            self.assign(ast.Name(name), TypedValue(type, Val(_llvm_type(type), f"%given.{name}")))
        self.block(_definitions(inspect.getmodule(self.function))[self.function.__code__.co_firstlineno].body)
        self.b.do("ret void" if _llvm_type(self.result) == "void" else "unreachable")
        self.b.finish()

    def unsupported(self, node: ast.AST) -> TypeError:
        return TypeError(f"{self.function.__qualname__}: `{ast.unparse(node)}` is outside the compiled subset")

    # Statements

    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self.statement(statement)

    def statement(self, node: ast.stmt) -> None:
        b = self.b
        match node:
            case ast.Expr(ast.Constant()):
                pass
            case ast.Expr(call):
                self.value(call)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                for target, value in zip(targets, [self.value(value) for value in values], strict=True):
                    self.assign(target, value)
            case ast.Assign([target], source):
                self.assign(target, self.value(source))
            case ast.AugAssign(target, operator, source):
                location = self.location(target)
                result = self.arithmetic(operator, self.read(location), self.value(source))
                b.store(self.convert(result, location.type), location.address)
            case ast.If(test, body, otherwise):
                other, after = b.label(), b.label()
                b.jump_unless(self.test(test), other)
                self.block(body)
                b.jump(after)
                b.begin(other)
                self.block(otherwise)
                b.enter(after)
            case ast.While(test, body, []):
                with b.forever() as after:
                    b.jump_unless(self.test(test), after)
                    self.loop_body(body, after)
            case ast.For(target, ast.Call(ast.Name("range"), [*first, stop]), body, []) if len(first) < 2:
                start, after = self.value(first[0]).value if first else number(0), b.label()
                with b.counting(self.value(stop).value, start) as index:
                    self.assign(target, TypedValue(int, index))
                    self.loop_body(body, after)
                b.enter(after)
            case ast.Continue() | ast.Break():
                b.leave(self.loops[-1][isinstance(node, ast.Break)])
            case ast.Return(result):
                b.do(f"ret {self.convert(self.value(result), self.result) if result else 'void'}")
                b.begin(b.label())
            case _:
                raise self.unsupported(node)

    def loop_body(self, body: list[ast.stmt], after: str) -> None:
        self.loops.append((self.b.label(), after))
        self.block(body)
        self.b.enter(self.loops.pop()[0])

    def assign(self, target: ast.expr, value: TypedValue) -> None:
        if isinstance(target, ast.Name) and target.id not in self.locals:
            self.locals[target.id] = Location(value.type, self.b.slot(_llvm_type(value.type)))
        location = self.location(target)
        self.b.store(self.convert(value, location.type), location.address)

    # Expressions

    def location(self, node: ast.expr) -> Location:
        match node:
            case ast.Name(name):
                return self.locals[name]
            case ast.Attribute(owner, name):
                struct = self.value(owner)
                known = fields(struct.type)
                return Location(known[name], self.b.at(struct.value, list(known).index(name), 8))
            case ast.Subscript(owner, index):
                item, address = self.item(owner, index)
                if item in _TYPES:
                    return Location(item, address)
        raise self.unsupported(node)

    def item(self, owner: ast.expr, index: ast.expr) -> tuple[Any, Val]:
        """The type and address of a list's item. Structs lie in the list itself, not behind pointers."""
        items = self.value(owner)
        (item,) = get_args(items.type)
        stride = 4 * LANES if item is Vector else 8 if item in _TYPES else struct_bytes(item)
        return item, self.b.at(items.value, self.convert(self.value(index), int), stride)

    def read(self, location: Location) -> TypedValue:
        return TypedValue(location.type, self.b.load(_llvm_type(location.type), location.address))

    def convert(self, given: TypedValue, type: Any) -> Val:
        if given.type == type or type in getattr(given.type, "__bases__", ()) and type is not int:
            return given.value
        if given.type is bool and type is int:
            return self.b.resize(given.value)
        if given.type is int and type is float:
            return self.b.cast("sitofp", given.value, "double")
        if given.type in (int, float) and type is Vector:
            return self.b.splat(self.b.cast("fptrunc", self.convert(given, float), "float"), LANES)
        raise TypeError(f"{self.function.__qualname__}: {given.type} stands where {type} is wanted")

    def test(self, node: ast.expr) -> Val:
        found = self.value(node)
        return found.value if found.type is bool else self.compare("ne", found, _constant(0))

    def value(self, node: ast.expr) -> TypedValue:
        b = self.b
        match node:
            case ast.Constant(value):
                return _constant(value)
            case ast.Name(name) if name not in self.locals:
                return _constant(self.function.__globals__[name])
            case ast.Name() | ast.Attribute():
                return self.read(self.location(node))
            case ast.Subscript(owner, index):
                item, address = self.item(owner, index)
                return self.read(Location(item, address)) if item in _TYPES else TypedValue(item, address)
            case ast.BinOp(left, operator, right):
                return self.arithmetic(operator, self.value(left), self.value(right))
            case ast.UnaryOp(ast.USub(), operand):
                return self.arithmetic(ast.Sub(), _constant(0), self.value(operand))
            case ast.UnaryOp(ast.Not(), operand):
                return TypedValue(bool, b.invert(self.test(operand)))
            case ast.Compare(left, [order], [right]):
                return TypedValue(bool, self.compare(_COMPARISONS[type(order)], self.value(left), self.value(right)))
            case ast.BoolOp(kind, operands):
                result, after = b.slot("i1"), b.label()
                for operand in operands:
                    b.store(holds := self.test(operand), result)
                    b.jump_unless(holds if isinstance(kind, ast.And) else b.invert(holds), after)
                b.enter(after)
                return self.read(Location(bool, result))
            case ast.IfExp(test, then, otherwise):
                other, after = b.label(), b.label()
                b.jump_unless(self.test(test), other)
                first = self.value(then)
                result = b.variable(first.value)
                b.jump(after)
                b.begin(other)
                b.store(self.convert(self.value(otherwise), first.type), result)
                b.enter(after)
                return self.read(Location(first.type, result))
            case ast.Call(callee, arguments, []):
                return self.call(callee, arguments)
        raise self.unsupported(node)

    def arithmetic(self, operator: ast.operator, left: TypedValue, right: TypedValue) -> TypedValue:
        if left.type is Vector:
            return TypedValue(Vector, self.b.op(_FLOAT_OPS[type(operator)], left.value, self.convert(right, Vector)))
        is_float = float in (left.type, right.type) or isinstance(operator, ast.Div)
        kind, name = (float, _FLOAT_OPS[type(operator)]) if is_float else (int, _INT_OPS[type(operator)])
        return TypedValue(kind, self.b.op(name, self.convert(left, kind), self.convert(right, kind)))

    def compare(self, order: str, left: TypedValue, right: TypedValue) -> Val:
        if float in (left.type, right.type):
            return self.b.emit("i1", f"fcmp o{order} {self.convert(left, float)}, {self.convert(right, float).text}")
        how = order if order in ("eq", "ne") else f"s{order}"
        return self.b.compare(how, self.convert(left, int), self.convert(right, int))

    def call(self, callee: ast.expr, nodes: list[ast.expr]) -> TypedValue:
        if isinstance(callee, ast.Attribute):
            struct = self.value(callee.value)
            if struct.type is Vector:
                return self.vector_method(struct.value, callee, [self.value(node).value for node in nodes])
            if callee.attr in fields(struct.type):
                address = self.read(self.location(callee)).value
                return TypedValue(int, self.b.call("i64", address.text, *(self.value(node).value for node in nodes)))
            function, arguments = getattr(struct.type, callee.attr), [struct, *map(self.value, nodes)]
        else:
            name, arguments = ast.unparse(callee), list(map(self.value, nodes))
            function = self.function.__globals__.get(name)
            if function in (None, math.sqrt, math.log, math.exp, subset.copy, subset.popcount):
                return self.built_in(name, arguments)
        if function not in self.queue:
            self.queue.append(function)
        parameters, result = _signature(function)
        given = [self.convert(*pair) for pair in zip(arguments, parameters.values(), strict=True)]
        return TypedValue(result, self.b.call(_llvm_type(result), f"@{function.__qualname__}", *given))

    def vector_method(self, vector: Val, method: ast.Attribute, arguments: list[Val]) -> TypedValue:
        b = self.b

        def choose(value: Val, floor: Val, otherwise: Val) -> TypedValue:
            above = b.emit(f"<{LANES} x i1>", f"fcmp ogt {value}, {floor.text}")
            return TypedValue(Vector, b.emit(vector.type, f"select {above}, {vector}, {otherwise}"))

        def lanes(start: int, count: int) -> Val:
            mask = f"<{count} x i32> <{', '.join(f'i32 {lane}' for lane in range(start, start + count))}>"
            return b.emit(f"<{count} x float>", f"shufflevector {vector}, {vector.type} poison, {mask}")

        match method.attr, arguments:
            case "at_least", [floor]:
                return choose(vector, floor, floor)
            case "where_above", [value, floor]:
                return choose(value, floor, Val(vector.type, "zeroinitializer"))
            case "total", []:  # by halves, since LLVM's own sum is either slow or in an order that depends on the CPU
                half = LANES
                while half := half // 2:
                    vector = b.op("fadd", lanes(0, half), lanes(half, half))
                return TypedValue(float, b.cast("fpext", b.emit("float", f"extractelement {vector}, i64 0"), "double"))
        raise self.unsupported(method)

    def built_in(self, name: str, arguments: list[TypedValue]) -> TypedValue:
        b = self.b
        match name, arguments:
            case "min" | "max", [left, right]:
                kind = float if float in (left.type, right.type) else int
                first = self.compare("lt" if name == "min" else "gt", left, right)
                return TypedValue(kind, b.select(first, self.convert(left, kind), self.convert(right, kind)))
            case "sqrt" | "log" | "exp", [operand]:
                return TypedValue(float, b.external("double", f"llvm.{name}.f64", self.convert(operand, float)))
            case "float", [operand]:
                return TypedValue(float, self.convert(operand, float))
            case "int", [operand]:
                return TypedValue(int, b.cast("fptosi", self.convert(operand, float), "i64"))
            case "popcount", [operand]:
                return TypedValue(int, b.external("i64", "llvm.ctpop.i64", operand.value))
            case "copy", [target, to, source, start, count]:
                size = b.op("mul", count.value, 8)
                b.copy(b.at(target.value, to.value, 8), b.at(source.value, start.value, 8), size)
                return TypedValue(type(None), FALSE)
        raise self.unsupported(ast.Name(name))
