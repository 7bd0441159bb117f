"""A strategy as a lesson: the weight of each legal move, by the key of the situation."""

import struct
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import ceil

SCALE = 0xFFFF  # the weight of a move that is always played


def pack(strategy: Mapping[int, Sequence[float]]) -> bytes:
    """The number of situations, their keys in order, where the weights of each begin and end, and the weights."""
    keys = sorted(strategy)
    bounds = accumulate((len(strategy[key]) for key in keys), initial=0)
    weights = [ceil(SCALE * share) for key in keys for share in strategy[key]]
    return struct.pack(f"<{len(keys) + 1}q{len(keys) + 1}I{len(weights)}H", len(keys), *keys, *bounds, *weights)


def weights_of(packed: bytes, key: int) -> tuple[int, ...]:
    """Empty if the strategy has no such situation."""

    def int64(index: int) -> int:
        return int(struct.unpack_from("<q", packed, 8 * index)[0])

    count = int64(0)
    at = bisect_left(range(1, count + 1), key, key=int64)
    if at == count or int64(1 + at) != key:
        return ()
    start, end = struct.unpack_from("<2I", packed, 8 * (count + 1) + 4 * at)
    return struct.unpack_from(f"<{end - start}H", packed, 12 * (count + 1) + 2 * start)
