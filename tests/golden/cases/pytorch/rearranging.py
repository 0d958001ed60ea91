"""Functions that only move elements."""

from collections.abc import Iterator

import torch

from cases.case import Case
from cases.draw import DTYPES, INF, Draw, array, ones
from cases.pytorch import by_name, oracle

ROUNDS = 12

unsqueeze, squeeze, flatten, transpose, stack, cat, split, chunk, select, flip = (
    by_name(name)
    for name in ["unsqueeze", "squeeze", "flatten", "transpose", "stack", "cat", "split", "chunk", "select", "flip"]
)
shuffle, unshuffle, index_select, gather, nonzero = (
    by_name(name) for name in ["pixel_shuffle", "pixel_unshuffle", "index_select", "gather", "nonzero"]
)
cut = oracle("slice", torch.ops.aten.slice.Tensor)
repeat = oracle("repeat", torch.Tensor.repeat)
expand = oracle("expand", torch.Tensor.expand)


def random(draw: Draw) -> Iterator[Case]:
    rank, dtype = draw.integer(1, 4), draw.cycle(DTYPES)
    shape = draw.shape(rank)
    x = draw.typed(shape, dtype)
    dim, other = draw.integer(-rank, rank - 1), draw.integer(-rank, rank - 1)
    size = shape[dim]
    yield unsqueeze("random", x, draw.integer(-rank - 1, rank))
    yield squeeze("random", x, *draw.pick([], [dim]))
    yield flatten.or_refused("random", x, dim, other)
    yield transpose("random", x, dim, other)
    yield stack("random", [x, draw.typed(shape, draw.pick(dtype, *DTYPES))], draw.integer(-rank - 1, rank))
    first = draw.integer(0, size)
    yield split("random", x, draw.pick(draw.integer(1 + size // 4, size + 1), [first, size - first]), dim)
    yield chunk("random", x, draw.integer(1, 4), dim)
    ends = [draw.pick(None, draw.integer(-size - 2, size + 2)) for _ in range(2)]
    yield cut("random", x, dim, *ends, draw.integer(1, 3))
    yield select("random", x, dim, draw.integer(-size, size - 1))
    yield flip("random", x, [axis for axis in range(-rank, 0) if draw.one_in(2)])
    yield repeat("random", x, draw.rng.permutation([2] + [1] * rank).tolist())
    yield expand("random", x, [2, *(2 if side == 1 else draw.pick(side, -1) for side in shape)])
    yield index_select("random", x, dim, draw.rng.integers(size, size=draw.size(4), dtype=draw.pick("int64", "int32")))
    places = [draw.size(3) if axis == dim % rank else draw.integer(1, side) for axis, side in enumerate(shape)]
    yield gather("random", x, dim, draw.rng.integers(size, size=places))
    yield nonzero("random", x[..., :5])
    factor = draw.integer(1, 4)
    planes = draw.typed([*draw.pick([], [1]), factor**2, draw.size(2), draw.pick(1, 4, 9) * draw.scale], dtype)
    shuffled = shuffle("random", planes, factor)
    yield shuffled
    yield unshuffle("random", shuffled.result, factor)


def named_edges(name: str, x: object) -> Iterator[Case]:
    for dim in [0, -1, 3]:
        title = f"{name}-dim-{dim}"
        for op in [unsqueeze, squeeze, flatten]:
            yield op.or_refused(title, x, dim)
        yield transpose.or_refused(title, x, dim, 0)
        yield stack.or_refused(title, [x, x], dim)
        yield split.or_refused(title, x, 2, dim)
        yield chunk.or_refused(title, x, 2, dim)
        yield cut.or_refused(title, x, dim, 0, 1)
        yield select.or_refused(title, x, dim, 0)
        yield flip.or_refused(title, x, [dim])
        yield index_select.or_refused(title, x, dim, array([0], "int64"))
    yield nonzero(name, x)
    yield repeat(name, x, [2, 3])


def named(draw: Draw) -> Iterator[Case]:
    x, index = draw.values([2, 3, 4]), array([[[0, 2]]], "int64")
    yield from named_edges("0-d", array(2.5))
    yield from named_edges("empty", ones(0, 3))
    yield flatten("defaults", x)
    yield squeeze("several", ones(1, 2, 1, 1), [0, 1, -1])
    yield squeeze.refused("repeated", ones(1, 2), [0, -2])
    yield transpose("vector-tiles", draw.values([17, 19]), 0, 1)
    yield stack("defaults", [x, x])
    yield stack.refused("none", [])
    yield stack.refused("other-sizes", [x, x[:1]])
    yield cat("defaults-and-promotion", [array([True], "bool"), array([200], "uint8"), array([-3], "int32")])
    yield split("defaults", x, 1)
    yield split.refused("sizes-do-not-add-up", x, [1, 1], 1)
    yield split.refused("negative-size", x, [4, -1], 1)
    yield split.refused("size-of-0", x, 0)
    yield chunk("fewer-than-asked-for", draw.values([6]), 4)
    yield chunk.refused("none", x, 0)
    yield cut("default-step", x, 2, 1, None)
    yield cut("start-after-end", x, 2, 3, 1)
    yield cut("huge-step", x, 2, 1, 2**40, 2**40)
    for step in [0, -1]:
        yield cut.refused(f"step-{step}", x, 0, None, None, step)
    for place in [3, -4]:
        yield select.refused(f"index-{place}", x, 1, place)
    yield flip.refused("repeated", x, [0, -3])
    yield repeat("no-times", x, [1, 0, 2])
    yield repeat.refused("too-few", x, [2, 2])
    yield repeat.refused("negative", x, [1, 1, -1])
    yield expand("to-nothing", ones(1, 2), [0, 2])
    yield expand("0-d", array(3), [2, 9])
    yield expand.refused("other-size", x, [2, 3, 8])
    yield expand.refused("open-new-dimension", x, [-1, 2, 3, 4])
    yield expand.refused("too-few", x, [3, 4])
    yield shuffle("empty-batch", ones(0, 4, 1, 2), 2)
    for op in [shuffle, unshuffle]:
        yield op.refused("does-not-divide", x, 2)
        yield op.refused("factor-of-0", x, 0)
        yield op.refused("two-dimensions", x[0], 1)
    yield index_select("no-index", x, 1, ones(0, dtype="int64"))
    yield index_select("0-d-index", x, 1, array(2, "int64"))
    yield gather("0-d", array(2.5), 0, array(0, "int64"))
    yield gather("no-index", x, 1, index[:0])
    yield gather("int32-index", x, 1, index.astype("int32"))
    yield gather.refused("other-rank", x, 1, index[0])
    yield gather.refused("larger-than-the-input", x, 1, index.repeat(3, 0))
    for op, good in [(index_select, index[0, 0]), (gather, index)]:
        yield op.refused("index-too-large", x, 1, good + 1)
        yield op.refused("negative-index", x, 1, good - 1)
        yield op.refused("index-of-floats", x, 1, good.astype("float32"))
    yield index_select.refused("index-of-two-dimensions", x, 1, index[0].repeat(2, 0))
    yield nonzero("non-finite", array([0, -0.0, INF, float("nan"), 1e-45]))
    yield nonzero("0-d-zero", array(0))
