"""The cases of conv2d and interpolate again, differentiated by PyTorch's autograd."""

from collections.abc import Iterable, Iterator

import numpy as np
import torch.nn.functional as F

from cases.case import Case
from cases.draw import Draw, ones
from cases.pytorch import interpolate, layers, resizing
from cases.pytorch.gradients import differentiate

ROUNDS = 7


def interpolate_consistently(x, **options):
    """With antialiasing, PyTorch copies a side whose factor keeps its size, but its gradient filters that side.

    A factor of 1 gives the same result, and the gradient of that result.
    """
    result = F.interpolate(x, **options)
    if not options.get("antialias") or "scale_factor" not in options:
        return result
    sides = zip(np.broadcast_to(options["scale_factor"], 2), x.shape[2:], result.shape[2:], strict=True)
    factors = [1.0 if before == after else float(factor) for factor, before, after in sides]
    same = F.interpolate(x, **options | {"scale_factor": factors})
    assert same.equal(result)
    return same


conv = differentiate("conv2d", F.conv2d, ["input", "weight"], 1e-5)
resize = differentiate("interpolate", interpolate_consistently, ["input"], 1e-5)
BACKWARD = {"conv2d": conv, "interpolate": resize}


def backward(draw: Draw, cases: Iterable[Case]) -> Iterator[Case]:
    for case in cases:
        if case.call in BACKWARD and not case.refused and case.result.dtype != np.uint8:
            grad_output = draw.values(case.result.shape).astype(case.result.dtype)
            yield BACKWARD[case.call](case.name, grad_output, *case.args, **case.options)


def random(draw: Draw) -> Iterator[Case]:
    for module in [layers, interpolate, resizing]:
        yield from backward(draw, module.random(draw))


def named(draw: Draw) -> Iterator[Case]:
    yield from backward(draw, layers.named_padding_rules(draw))
    yield from backward(draw, (case for case in layers.named_convolutions(draw) if "non-finite" not in case.name))
    x, weight, grad_output = draw.values([1, 2, 3, 4]), draw.values([2, 2, 2, 2]), draw.values([1, 2, 2, 3])
    for only in ["input", "weight", "bias"]:
        yield conv(f"only-{only}", grad_output, x, weight, bias=ones(2), only=[only])
    yield conv.refused("other-shape", x, x, weight)
    yield resize("empty-batch", grad_output[:0], x[:0], size=[2, 3], mode="bilinear")
    yield resize.refused("other-shape", x, x, size=[2, 3])
    for mode in ["bilinear", "bicubic"]:
        options = {"scale_factor": [1.2, 0.5], "mode": mode, "antialias": True}
        yield resize(f"factor-keeps-a-side-{mode}", draw.values([1, 2, 3, 2]), x, **options)
