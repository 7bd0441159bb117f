"""Emits loads and stores of the language's values. Scalars and sets are LLVM integers; bags and lists are pointers."""

from typing import Any

from gamedef.dsl.types import ListOf, Scalar, SetOf, Value
from gamedef.native.codegen import bits
from gamedef.native.codegen.builder import Builder, Val
from gamedef.native.layout import encode, size_in_bytes
from gamedef.native.optimiser.values import FAULT


def llvm_type(type: Any) -> str:
    if isinstance(type, SetOf):
        return bits.mask_type(type)
    return "i64" if type is None or isinstance(type, Scalar) else "ptr"


def load(b: Builder, type: Any, address: Val) -> Val:
    return address if llvm_type(type) == "ptr" else b.load(llvm_type(type), address)


def store(b: Builder, type: Any, value: Val, address: Val) -> None:
    if isinstance(type, ListOf):
        b.copy(address, value, b.op("add", b.op("mul", b.load("i64", value), size_in_bytes(type.element)), 8))
    elif value.type == "ptr":
        b.copy(address, value, size_in_bytes(type))
    else:
        b.store(value, address)


def table_entry(b: Builder, type: Any, values: list[Value], index: Val) -> Val:
    """Reads `values[index]` from a constant array, whose entries are as narrow as they can be."""
    if isinstance(type, Scalar) and None not in values:
        numbers = [0 if value is FAULT else value for value in values]
        size = next(size for size in (1, 2, 4, 8) if max(map(abs, numbers)) < 1 << 8 * size - 1)
        table = b.module.data(b"".join(int(value).to_bytes(size, "little", signed=True) for value in numbers))
        return b.cast("sext", b.load(f"i{8 * size}", b.at(table, index, size)), "i64")
    if isinstance(type, ListOf):
        type = ListOf(type.element, max((len(value) for value in values if value is not FAULT), default=0))
    size = size_in_bytes(type)
    encoded = {value: bytes(size) if value is FAULT else encode(type, value) for value in set(values)}
    table = b.module.data(b"".join(map(encoded.__getitem__, values)))
    return load(b, type, b.at(table, index, size))
