from collections.abc import Iterator

import torch

from cases.case import Case
from cases.draw import INF, NAN, Draw, array, ones
from cases.pytorch import oracle

ROUNDS = 15
DTYPES = ["float32", "uint8", "int64", "int32", "float64"]

zeros = oracle("zeros", lambda shape, dtype="float32": torch.zeros(shape, dtype=getattr(torch, dtype)))
full = oracle("full", lambda shape, value, dtype="float32": torch.full(shape, value, dtype=getattr(torch, dtype)))
reshape = oracle("reshape", torch.reshape)
permute = oracle("permute", torch.permute)
cat = oracle("cat", torch.cat)
narrow = oracle("narrow", torch.narrow)
argmax = oracle("argmax", torch.argmax)


def random(draw: Draw) -> Iterator[Case]:
    rank, dtype = draw.integer(1, 4), draw.cycle(DTYPES)
    shape = draw.rng.permutation([draw.width(), draw.size(4), 2, 1][:rank]).tolist()
    x = draw.multiples(shape, 0, 200).astype(dtype)
    dim = draw.integer(-rank, rank - 1)
    yield reshape("random", x, [shape[-1], -1])
    yield permute("random", x, [int(axis) - rank * draw.one_in(3) for axis in draw.rng.permutation(rank)])
    start = draw.integer(0, shape[dim] - 1)
    part = narrow("random", x, dim, start - shape[dim] * draw.one_in(2), draw.integer(0, shape[dim] - start))
    yield part
    yield cat("random", [part.result, x], dim)
    yield argmax("random", x, dim, keepdim=draw.one_in(2))
    ties = draw.sprinkle(draw.multiples(shape, -2, 2), [NAN, INF, -INF, -0.0], 8)
    yield argmax("ties-and-nan", ties, dim)
    yield argmax("of-all", ties, None, keepdim=draw.one_in(2))


def named(draw: Draw) -> Iterator[Case]:
    x, scalar = draw.values([2, 3, 4]), array(2.5)
    yield zeros("defaults", [2, 3])
    yield zeros("0-d", [], dtype="int64")
    yield zeros.refused("negative-size", [2, -1])
    yield zeros.refused_only_here("too-large", [2**30, 2**30])
    for dtype in DTYPES:
        yield full(dtype, [3, 7], 200, dtype=dtype)
    yield full("fraction", [5], 0.1)
    yield full("infinity", [], -INF)
    yield full("empty", [2, 0], 1)
    yield full.refused("beyond-uint8", [1], 300, dtype="uint8")
    yield full.refused("beyond-float32", [2], 1e300)
    yield full.refused_only_here("fraction-as-integer", [1], 0.5, dtype="int32")

    yield reshape("to-0-d", ones(1, 1), [])
    yield reshape("from-0-d", scalar, [-1])
    yield reshape("empty", ones(0, 3), [-1, 6])
    yield reshape.refused("open-size-beside-0", ones(0, 3), [-1, 0])
    yield reshape.refused("two-open-sizes", x, [-1, -1])
    yield reshape.refused("below-minus-1", x, [-2, 12])
    yield reshape.refused("does-not-divide", x, [-1, 5])
    yield reshape.refused("other-count", x, [5, 5])

    yield permute("0-d", scalar, [])
    yield permute("empty", ones(2, 0, 3), [2, 0, 1])
    yield permute("several-tiles", draw.multiples([2, 37, 41], 0, 255).astype("uint8"), [0, 2, 1])
    yield permute("to-channels-first", draw.multiples([20, 19, 3], 0, 255).astype("uint8"), [2, 0, 1])
    yield permute("pixel-shuffle", draw.values([1, 2, 2, 2, 3, 5]), [0, 1, 4, 2, 5, 3])
    yield permute.refused("repeated", x, [0, 1, -2])
    yield permute.refused("too-few", x, [1, 0])
    yield permute.refused("too-many-for-0-d", scalar, [0])
    yield permute.refused("out-of-range", x, [0, 1, 3])

    yield cat("one", [x], 0)
    yield cat("flat-empty-joins-anything", [ones(0), x, ones(0), x], 2)
    yield cat("only-flat-empty", [ones(0), ones(0)], 1)
    yield cat.refused("none", [], 0)
    yield cat.refused("0-d", [scalar, scalar], 0)
    yield cat.refused("other-sizes", [x, ones(2, 4, 4)], 0)
    yield cat.refused("empty-of-other-sizes", [ones(0, 2), ones(2, 3)], 0)
    yield cat.refused("other-rank", [x, ones(3, 4)], 0)
    yield cat.refused("dim-out-of-range", [x, x], -4)
    yield cat("mixed-dtypes", [x, x.astype("float64")], 0)

    yield narrow("nothing-at-the-end", x, 1, 3, 0)
    yield narrow.refused("past-the-end", x, 1, -1, 2)
    yield narrow.refused("before-the-start", x, 1, -4, 1)
    yield narrow.refused("negative-length", x, 1, 1, -1)
    yield narrow.refused("0-d", scalar, 0, 0, 1)

    yield argmax("0-d", scalar, -1)
    yield argmax("empty-batch", ones(0, 3), 1)
    yield argmax("empty-inner", ones(3, 0), 0)
    yield argmax("first-nan", array([1, NAN, 3, NAN] * 20), 0)
    yield argmax("all-minus-infinity", ones(3, 40) * -INF, 1)
    yield argmax("beyond-float64", array([2**62, 2**62 + 1, 5], "int64"), 0)
    yield argmax.refused("along-nothing", ones(0, 3), 0)
    yield argmax.refused("of-nothing", ones(0))
    yield argmax.refused("dim-out-of-range", x, 3)
