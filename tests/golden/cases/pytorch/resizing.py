"""The area mode of interpolate, its recomputed scales, and its results for bytes."""

from collections.abc import Iterator

import torch.nn.functional as F

from cases.case import Case
from cases.draw import Draw, ones
from cases.pytorch import oracle
from cases.pytorch.interpolate import NEAREST, SMOOTH

ROUNDS = 10

interpolate = oracle("interpolate", F.interpolate, 3e-6)


def random(draw: Draw) -> Iterator[Case]:
    shape = [1, draw.size(3), 2 + draw.size(4), 4 + draw.width()]
    x, pixels = draw.values(shape), draw.multiples(shape, 0, 255).astype("uint8")
    size, factors = [draw.size(5), 1 + draw.width()], [draw.pick(0.4, 0.75, 1.1), draw.pick(0.45, 0.7, 1.5)]
    target = draw.pick({"size": size}, {"scale_factor": factors})
    yield interpolate("area", x, mode="area", **target)
    yield interpolate(
        "recomputed", x, scale_factor=factors, recompute_scale_factor=True, **draw.cycle(NEAREST + SMOOTH)
    )
    for form in [draw.cycle(NEAREST), draw.cycle(SMOOTH), draw.pick(*SMOOTH)]:
        yield interpolate(f"uint8-{form['mode']}", pixels, **form, **target)


def named(draw: Draw) -> Iterator[Case]:
    x = draw.values([1, 1, 3, 5])
    edge = (draw.multiples([1, 3, 4, 6], 0, 1) * 255).astype("uint8")
    for form in SMOOTH:
        yield interpolate(f"uint8-overshoot-{form['mode']}", edge, size=[5, 9], **form)
    yield interpolate("not-recomputed", x, scale_factor=1.7, mode="bilinear", recompute_scale_factor=False)
    yield interpolate("area-empty-batch", x[:0], size=2, mode="area")
    yield interpolate.refused("recomputed-with-a-size", x, size=2, recompute_scale_factor=True)
    yield interpolate.refused("area-with-align-corners", x, size=2, mode="area", align_corners=True)
    yield interpolate.refused("area-with-antialias", x, size=2, mode="area", antialias=True)
    yield interpolate.refused("area-of-uint8", ones(1, 1, 4, 4, dtype="uint8"), size=2, mode="area")
