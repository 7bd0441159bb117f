"""Python itself is the reference for the subset that the search is written in."""

import ctypes
from math import exp, log, sqrt
from random import Random

import pytest

from gamedef.bots.search.hosts.translator import translate
from gamedef.bots.search.kernel.rules import mix
from gamedef.bots.search.kernel.subset import LANES, Vector, popcount
from gamedef.native.jit import compile_module

STOP = 40


def loops(a: int, b: int) -> int:
    total, a, b = 0, a & 63, b & 63
    for i in range(a, b):
        if i % 3 == 0 or i == 7 and not total:
            continue
        while total > STOP:
            total -= i
            if total & 1:
                break
        total += i // 2 + (i > 9)
        if i > STOP:
            break
    a, b = b, a
    return total * 100 + (a if a < b else -b)


def words(a: int, b: int) -> int:
    return mix(mix(0, a), b) ^ popcount(a) ^ b >> 7


def reals(a: int, b: int) -> int:
    x, y = float(a % 1000 if a > 0 else 1), (b & 255) / 7
    return int(1000 * (sqrt(x) - log(x + 0.5) * exp(-y / 10) + min(x, y) - max(y, 3)))


def lanes(v: list[Vector], n: int) -> int:
    v[2] += (v[0] * (n / 7) - v[1]).at_least(v[1]) * v[0].where_above(v[1], v[0])
    return int(v[2].total() * (1 << 40))


def boxed(a: int, b: int) -> int:
    return [a, b][0]


def test_vectors_give_the_same_bits_in_machine_code_and_python():
    rng, code = Random(1), compile_module(translate([lanes]))
    vectors = [Vector(rng.uniform(-1, 1) for _ in range(LANES)) for _ in range(3)]
    memory = (ctypes.c_float * (3 * LANES))(*(lane for vector in vectors for lane in vector.lanes))
    for n in range(-5, 5):
        assert code.function("lanes", ctypes.c_void_p, ctypes.c_int64)(memory, n) == lanes(vectors, n)
    assert memory[2 * LANES :] == list(vectors[2].lanes)


def test_machine_code_and_python_agree():
    code, rng = compile_module(translate([loops, words, reals])), Random(1)
    edges = [0, 1, -1, -(1 << 63), (1 << 63) - 1]
    for function in (loops, words, reals):
        compiled = code.function(function.__name__, ctypes.c_int64, ctypes.c_int64)
        for _ in range(500):
            a, b = (rng.choice([*edges, *[rng.randrange(-(1 << 63), 1 << 63)] * 15]) for _ in range(2))
            assert compiled(a, b) == function(a, b)


def test_what_is_outside_the_subset_is_refused():
    with pytest.raises(TypeError, match=r"boxed: `\[a, b\]` is outside"):
        translate([boxed])
