from collections.abc import Iterator

import numpy as np
import torch.nn.functional as F

from cases.case import Case
from cases.draw import INF, NAN, Draw, ones, row
from cases.pytorch import oracle

ROUNDS = 14
NEAREST = [{"mode": mode} for mode in ["nearest", "nearest-exact"]]
SMOOTH = [
    {"mode": mode, "align_corners": aligned, "antialias": antialias}
    for mode in ["bilinear", "bicubic"]
    for aligned in [False, True]
    for antialias in [False, True]
]

pick_pixels = oracle("interpolate", F.interpolate)
blend_pixels = oracle("interpolate", F.interpolate, 3e-6)


def resize(name: str, x: np.ndarray, form: dict[str, object], **target: object) -> Case:
    op = pick_pixels if form in NEAREST else blend_pixels
    return op("-".join([name, str(form["mode"]), *(key for key in form if form[key] is True)]), x, **form, **target)


def random(draw: Draw) -> Iterator[Case]:
    x = draw.values([1, draw.size(2), 2 + draw.size(4), 4 + draw.width()])
    # PyTorch's antialiasing is wrong for a result of one column, so that is left to the tests of the C++ suite.
    size, factors = [draw.size(5), 1 + draw.width()], [draw.pick(0.4, 0.75, 1.1, 2), draw.pick(0.45, 0.7, 1.05, 1.5)]
    for index, form in enumerate([*NEAREST, *SMOOTH]):
        if (index + draw.index) % 3 != 0:
            yield resize("random", x, form, **draw.pick({"size": size}, {"scale_factor": factors}))


def named(draw: Draw) -> Iterator[Case]:
    x = draw.values([1, 1, 2, 3])
    yield pick_pixels("defaults", x, scale_factor=2)
    yield pick_pixels("uint8", draw.multiples([2, 1, 3, 3], 0, 255).astype("uint8"), size=5)
    yield pick_pixels("empty-batch", x[:0], size=4)
    yield pick_pixels("size-is-rounded-down-in-double", ones(1, 1, 100, 100), scale_factor=[0.29, 0.57])
    for form in NEAREST:
        for dtype in ["float32", "float64"]:
            # Exact arithmetic would pick another pixel in some of these; results above 128 take another kernel.
            for width, wanted in [(14, 46), (26, 22), (2, 82), (2, 141), (6, 194)]:
                yield resize(f"{width}-to-{wanted}-{dtype}", row(*range(width), dtype=dtype), form, size=[1, wanted])
        yield resize("nearly-double", row(*range(9)), form, scale_factor=[1, 2.1])
        yield resize("nearly-double-and-large", row(*range(70)), form, scale_factor=[1, 2.014])
    far = draw.values([1, 1, 1, 3001])
    for form in [*NEAREST, *SMOOTH]:
        yield resize("factor-keeps-the-size", x, form, scale_factor=1.2)
        yield resize("one-row", x, form, size=[1, 2])
        yield resize("from-one-pixel", x[..., :1, :1], form, size=3)
        yield resize("far-from-the-origin", far, form, size=[1, 97])
        yield resize("non-finite", row(1, 2, INF, 3, 4, 5, 6, 7, -0.0, 9, NAN), form, size=[2, 17])
        yield resize("non-finite-same-size", row(1, 2, INF, 3, 4, 5, 6), form, size=[1, 7])
    yield pick_pixels.refused("no-target", x, mode="nearest")
    yield pick_pixels.refused("both-targets", x, size=2, scale_factor=2)
    yield pick_pixels.refused("size-of-0", x, size=[0, 2])
    yield pick_pixels.refused("factor-leaves-nothing", x, scale_factor=0.1)
    yield pick_pixels.refused("factor-of-nan", x, scale_factor=NAN)
    yield pick_pixels.refused("nearest-with-align-corners", x, size=2, align_corners=False)
    yield pick_pixels.refused("nearest-with-antialias", x, size=2, antialias=True)
    yield pick_pixels.refused("three-dimensions", x[0], size=2, mode="bilinear")
    yield pick_pixels.refused("no-channels", x[:, :0], size=2)
    yield pick_pixels.refused("int64", x.astype("int64"), size=2)
    yield pick_pixels.refused_only_here("too-large", x, size=2**30)
    yield pick_pixels.mistyped("unknown-mode", x, size=2, mode="cubic")
