from collections.abc import Iterator

import numpy as np
import torch
import torch.nn.functional as F

from cases.case import Case
from cases.draw import INF, NAN, Draw, ones, row
from cases.pytorch import oracle

ROUNDS = 42


def answer_with_indices(x, output_size):
    output, indices = F.adaptive_max_pool2d(x, output_size, return_indices=True)
    return {"output": output, "indices": indices}


def answer_unpool(x, indices, **options):
    # Kernlet also takes int32 indices, and a size with no kernel, as the function beneath PyTorch's does.
    indices = indices.long() if indices.dtype == torch.int32 else indices
    if "kernel_size" in options:
        return F.max_unpool2d(x, indices, **options)
    return torch._C._nn.max_unpool2d(x, indices, options["output_size"][-2:])


pool = oracle("adaptiveMaxPool2d", F.adaptive_max_pool2d)
pool_with_indices = oracle("adaptiveMaxPool2dWithIndices", answer_with_indices)
unpool = oracle("maxUnpool2d", answer_unpool)


def pool_and_undo(name: str, x: np.ndarray, output_size: object) -> Iterator[Case]:
    yield pool(name, x, output_size=output_size)
    yield (pooled := pool_with_indices(name, x, output_size=output_size))
    if pooled.result["output"].shape[-1] > 0:
        yield unpool(name, pooled.result["output"], pooled.result["indices"], output_size=x.shape[-2:])


def random(draw: Draw) -> Iterator[Case]:
    height, width = draw.size(8), draw.width()
    size = draw.cycle(
        [
            1,
            [draw.integer(1, height), draw.integer(1, width)],
            [(height + 1) // 2, (width + 1) // 2],
            [None, draw.size(4)],
            [draw.size(5), draw.integer(1, width + 3)],
        ]
    )
    shape = [*draw.pick([1], [2], []), draw.integer(1, 2), height, width]
    x = draw.values(shape) if draw.one_in(2) else draw.multiples(shape, -3, 1)
    if draw.one_in(3):
        x = draw.sprinkle(x, [NAN, INF, -INF, -0.0], draw.pick(3, 30))
    yield from pool_and_undo("random", x, size)


def named(draw: Draw) -> Iterator[Case]:
    image = draw.values([2, 2, 5, 6])
    for name, x, size in [
        ("windows-overlap", row(2, 3, 5, 7, 11, 13, 17), [1, 4]),
        ("more-cells-than-the-input", row(4, 9), [2, 7]),
        ("first-maximum-wins", row(1, 8, 8, 3, 8, 8), [1, 2]),
        ("first-maximum-in-row-order", row(0, 5, 5, 0).reshape(1, 1, 2, 2), 1),
        ("last-nan-wins", row(NAN, INF, NAN, 4, NAN, INF, 1, 2), [1, 2]),
        ("nothing-but-minus-infinity", row(1, 2, -INF, -INF, -INF, -INF, -INF, 3), [1, 4]),
        ("signed-zeros", row(-0.0, 0.0, 0.0, -0.0), [1, 2]),
        ("both-sides-kept", image[:1], [None, None]),
        ("empty-batch", image[:0], [3, 2]),
        ("unbatched-without-channels", image[0, :0], 2),
        ("output-side-of-0", image, [2, 0]),
    ]:
        yield from pool_and_undo(name, x, size)
    for call in (pool, pool_with_indices):
        yield call.refused("negative-side", image, output_size=[2, -3])
        yield call.refused("rank-2", image[0, 0], output_size=[2, 2])
        yield call.refused("rank-5", image[None], output_size=2)
        yield call.refused("no-channels", image[:, :0], output_size=2)
        yield call.refused("no-rows", image[:, :, :0], output_size=2)
        yield call.refused("integers", image.astype("int32"), output_size=2)
        yield call.refused_only_here("too-large", image, output_size=[2**20, 2**20])
        yield call.mistyped("three-sides", image, output_size=[2, 2, 2])

    x, indices = row(9, 4, 6, 2), row(3, 0, 3, 1, dtype="int64")
    yield unpool("last-duplicate-wins", x, indices, kernel_size=[1, 2], stride=1)
    yield unpool("stride-is-the-kernel", x, indices, kernel_size=3)
    yield unpool("padding", x, indices, kernel_size=3, stride=2, padding=1)
    yield unpool("int32-indices", x, indices.astype("int32"), kernel_size=2)
    yield unpool("unbatched", x[0], indices[0], kernel_size=2)
    yield unpool("whole-shape-as-the-size", x, indices, kernel_size=2, output_size=[1, 1, 3, 9])
    yield unpool("smallest-size", x, indices, kernel_size=2, output_size=[1, 7])
    yield unpool.refused("size-a-stride-too-small", x, indices, kernel_size=2, output_size=[2, 6])
    yield unpool.refused("size-a-stride-too-large", x, indices, kernel_size=2, output_size=[4, 8])
    yield unpool.refused("size-of-length-3", x, indices, kernel_size=2, output_size=[1, 2, 8])
    yield unpool.refused("negative-size", x, indices, kernel_size=1, padding=3)
    yield unpool.refused("indices-of-another-shape", x, indices[..., :3], kernel_size=2)
    yield unpool.refused("no-channels", x[:, :0], indices[:, :0], kernel_size=2)
    yield unpool.refused("indices-that-are-floats", x, ones(1, 1, 1, 4), kernel_size=2)
    for name, index in [("negative", -1), ("past-the-plane", 16), ("that-wraps-to-2", 2**32 + 2)]:
        yield unpool.refused(f"index-{name}", x, row(0, 1, index, 3, dtype="int64"), kernel_size=2)
