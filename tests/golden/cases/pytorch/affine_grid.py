from collections.abc import Iterator

import torch.nn.functional as F

from cases.case import Case
from cases.draw import Draw, array, ones
from cases.pytorch import oracle

ROUNDS = 14


def answer(theta, size, align_corners=False):
    return F.affine_grid(theta, size, align_corners)


affine_grid = oracle("affineGrid", answer, tolerance=1e-6)


def random(draw: Draw) -> Iterator[Case]:
    batch, axes = draw.integer(1, 2), draw.cycle([2, 2, 3])
    size = [batch, 3, *([draw.integer(1, 3)] if axes == 3 else []), draw.size(4), draw.width()]
    yield affine_grid("random", draw.reals([batch, axes, axes + 1]), size=size, align_corners=draw.one_in(2))


def named(draw: Draw) -> Iterator[Case]:
    theta, identity = draw.reals([1, 2, 3]), array([[[1, 0, 0], [0, 1, 0]]])
    yield affine_grid("defaults", theta, size=[1, 2, 3, 4])
    for aligned, word in [(False, "unaligned"), (True, "aligned")]:
        yield affine_grid(f"one-cell-{word}", theta, size=[1, 1, 1, 1], align_corners=aligned)
        for sides in [(7, 2), (2, 61)]:
            size = [1, 1, *sides]
            yield affine_grid(f"linspace-{max(sides)}-{word}", identity, size=size, align_corners=aligned, tolerance=0)
    yield affine_grid.refused("integers", identity.astype("int64"), size=[1, 1, 2, 2])
    yield affine_grid.refused("square-matrix", ones(1, 3, 3), size=[1, 1, 2, 2])
    yield affine_grid.refused("unbatched-matrix", theta[0], size=[1, 1, 2, 2])
    yield affine_grid.refused("image-matrix-for-a-volume", theta, size=[1, 1, 2, 2, 2])
    yield affine_grid.refused("matrix-does-not-broadcast", theta, size=[2, 1, 2, 2])
    yield affine_grid.refused("side-of-0", theta, size=[1, 1, 0, 2])
    yield affine_grid.refused("empty-batch", theta[:0], size=[0, 1, 2, 2])
    yield affine_grid.refused("size-of-length-3", theta, size=[1, 2, 2])
    yield affine_grid.refused_only_here("too-large", theta, size=[1, 1, 2**24, 2**24])
