from collections.abc import Iterator

import torch

from cases.case import Case
from cases.draw import DTYPES, INF, NAN, Draw, array, ones
from cases.pytorch import by_name, oracle

ROUNDS = 14


def answer_topk(x, k, dim=-1, largest=True):
    """PyTorch leaves the order of equal values open. Kernlet's is that of a stable sort."""
    values = torch.topk(x, k, dim, largest).values
    order = torch.sort(x, dim=dim, descending=largest, stable=True).indices
    return {"values": values, "indices": order.narrow(dim, 0, k) if x.dim() else order}


total, mean, std = (by_name(name, 2e-6) for name in ["sum", "mean", "std"])
amax, amin, argmax, argmin = (by_name(name) for name in ["amax", "amin", "argmax", "argmin"])
softmax, log_softmax = (by_name(name, 1e-6) for name in ["softmax", "log_softmax"])
topk = oracle("topk", answer_topk)
OVER_DIMS = [total, mean, std, amax, amin]


def random(draw: Draw) -> Iterator[Case]:
    rank = draw.integer(1, 4)
    shape = draw.shape(rank)
    x, dim = draw.values(shape) * 4, draw.integer(-rank, rank - 1)
    dims = draw.pick(dim, [axis for axis in range(-rank, 0) if draw.one_in(2)] or [0])
    for op in OVER_DIMS:
        yield op("random", x, dims, keepdim=draw.one_in(2))
    for op in [softmax, log_softmax]:
        yield op("random", x * draw.pick(1, 32), dim)
    ties = draw.sprinkle(draw.multiples(shape, 1, 4), [NAN, INF, -INF], 12)
    yield draw.cycle([amax, amin, total])("non-finite", ties, dims)
    yield argmin("ties-and-nan", ties, draw.pick(dim, dim, None), keepdim=draw.one_in(2))
    yield topk("ties-and-nan", ties, draw.integer(0, shape[dim]), dim, largest=draw.one_in(2))
    yield draw.cycle([total, amax, amin])("integers", draw.typed(shape, draw.pick(*DTYPES[1:-1])), dims)


def named(draw: Draw) -> Iterator[Case]:
    x = draw.values([2, 3, 4])
    edges = array([[1, NAN, 2], [INF, 1, 2], [-INF, 1, 2], [-INF, -INF, -INF], [INF, -INF, 0], [1e30, -1e30, 0]])
    for op in OVER_DIMS:
        yield op("of-all", x)
        yield op("no-dims-means-all", x, [], keepdim=True)
        yield op("dims-apart", x, [2, 0])
        yield op.or_refused("empty-dims-apart", ones(0, 50, 3), [0, 2])
        yield op.refused("repeated", x, [1, -2])
    yield amax("options-in-the-place-of-dim", x, keepdim=True)
    for op in [*OVER_DIMS, argmin, softmax, log_softmax]:
        yield op("0-d", array(2.5), -1)
        yield op("empty-batch", ones(0, 3), 1)
        yield op.or_refused("along-nothing", ones(0, 3), 0)
        yield op("non-finite-rows", edges[:5], 1)
        yield op("non-finite-columns", edges[:5].T.repeat(4, 1), 0)
        yield op.refused("dim-out-of-range", x, 3)
        for dtype in DTYPES[1:-1]:
            yield op.or_refused(dtype, draw.typed([2, 3], dtype), 1)
    long, wide = draw.typed([4200], "float32"), draw.typed([2, 530], "float32")
    for op in [*OVER_DIMS, argmin, argmax]:
        yield op("long", long, 0)
    for op in [total, argmin, softmax]:
        yield op("many-columns", wide, 0)
    for op in [softmax, log_softmax]:
        yield op("far-apart", edges[5], 0)
    yield total("of-nothing", ones(0))
    yield total("int64-keeps-its-bits", array([2**62, 1, 2], "int64"))
    yield total("uint8-does-not-wrap", ones(300, dtype="uint8") * 255)
    yield std("of-one", ones(3, 1), 1)
    yield std("far-from-0", x + 4096, 2)
    for correction in [0, 2, 0.5, 4, 5]:
        yield std(f"correction-{correction}", x, -1, correction=correction)
    yield argmin("of-all", x)
    yield argmin("beyond-float64", array([2**62 + 1, 2**62], "int64"), 0)
    yield topk("defaults", x, 2)
    yield topk("options-in-the-place-of-dim", x, 1, largest=False)
    yield topk("0-d", array(2.5), 1)
    yield topk("empty-batch", ones(0, 3), 2)
    yield topk("long", long, 9)
    for dtype in DTYPES[1:]:
        yield topk.or_refused(dtype, draw.typed([7], dtype), 3)
    for k in [-1, 5]:
        yield topk.refused(f"k-of-{k}", x, k)
