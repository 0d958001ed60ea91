"""The forward modules' cases again, differentiated by PyTorch's autograd."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import torch
import torch.nn.functional as F

from cases.case import Case, Oracle
from cases.draw import INF, NAN, Draw, array, ones, row
from cases.pytorch import affine_grid, conv_transpose2d, grid_sample, oracle, poisson_nll_loss, pooling

ROUNDS = 18
FORWARD = [conv_transpose2d, grid_sample, affine_grid, pooling, poisson_nll_loss]


def differentiate(call: str, function: Callable, names: list[str], tolerance: float) -> Oracle:
    def answer(grad_output, *args, only=None, **options):
        leaves = dict(zip(names, args, strict=False)) | {key: options[key] for key in ["bias"] if key in options}
        leaves = {name: leaf.requires_grad_() for name, leaf in leaves.items() if leaf.is_floating_point()}
        gradients = torch.autograd.grad(function(*args, **options), list(leaves.values()), grad_output)
        return {name: each for name, each in zip(leaves, gradients, strict=True) if only is None or name in only}

    return oracle(f"{call}Backward", answer, tolerance)


def loss(x, target, full=False, reduction="mean", **options):
    if not (full and (target == 0).any()):
        return F.poisson_nll_loss(x, target, full=full, reduction=reduction, **options)
    # PyTorch's gradient of Stirling's term is NaN at a count of 0. Kernlet's is 0, as both are at a count of 1.
    x, target = torch.broadcast_tensors(x, target)
    stirling = F.poisson_nll_loss(torch.zeros_like(x), target.where(target != 0, 1), full=True, reduction=reduction)
    return F.poisson_nll_loss(x, target, reduction=reduction, **options) + stirling


BACKWARD = {
    call: differentiate(call, function, names, tolerance)
    for call, function, names, tolerance in [
        ("convTranspose2d", F.conv_transpose2d, ["input", "weight"], 1e-5),
        ("gridSample", F.grid_sample, ["input", "grid"], 2e-5),
        ("affineGrid", affine_grid.answer, ["theta"], 1e-5),
        ("adaptiveMaxPool2d", F.adaptive_max_pool2d, ["input"], 0),
        ("maxUnpool2d", pooling.answer_unpool, ["input"], 0),
        ("poissonNllLoss", loss, ["input", "target"], 1e-5),
    ]
}
conv, sample, _, pool, unpool, poisson = BACKWARD.values()


def crashes_pytorch(case: Case) -> bool:
    """Its bilinear backward for images writes out of bounds where padding meets a coordinate that is not finite."""
    bilinear = case.call == "gridSample" and case.options.get("mode", "bilinear") == "bilinear"
    padded = case.options.get("padding_mode", "zeros") != "zeros"
    return bilinear and padded and case.args[0].ndim == 4 and not np.isfinite(case.args[1]).all()


def backward(draw: Draw, cases: Iterable[Case]) -> Iterator[Case]:
    for case in cases:
        if case.refused or case.call not in BACKWARD or crashes_pytorch(case) or case.name.startswith("long-"):
            continue
        grad_output = draw.values(case.result.shape).astype(case.result.dtype)
        if case.call == "adaptiveMaxPool2d" and case.result.shape[-1] == 0:
            yield pool.refused(case.name, grad_output, *case.args, **case.options)
        else:
            yield BACKWARD[case.call](case.name, grad_output, *case.args, **case.options)


def random(draw: Draw) -> Iterator[Case]:
    # Sampling and the loss need a round for each set of options; the others make do with half as much data.
    for module in FORWARD if draw.index % 2 == 0 else [grid_sample, poisson_nll_loss]:
        yield from backward(draw, module.random(draw))


def named(draw: Draw) -> Iterator[Case]:
    for module in FORWARD:
        yield from backward(draw, module.named(draw))

    image, grid = draw.values([1, 2, 3, 4]), draw.reals([1, 3, 3, 2], -1.6, 1.6)
    for mode in ["bilinear", "nearest", "bicubic"]:
        for padding in ["zeros", "border"]:
            grads = draw.sprinkle(draw.values([1, 2, 3, 3]), [INF, -INF, NAN], 5)
            yield sample(f"gradient-not-finite-{mode}-{padding}", grads, image, grid, mode=mode, padding_mode=padding)
    for name in ["input", "grid"]:
        yield sample(f"only-{name}", draw.values([1, 2, 3, 3]), image, grid, only=[name])
    weight, bias = draw.values([2, 3, 2, 2]), draw.values([3])
    for only in [["input"], ["weight"], ["bias", "weight"]]:
        yield conv(f"only-{only[0]}", draw.values([1, 3, 4, 5]), image, weight, bias=bias, only=only)
    targets = array([-1, 1e-30, 0.5, 1, 1.0000001, 2, INF, NAN, 1e30])
    for log_input in [True, False]:
        options = {"log_input": log_input, "full": True, "reduction": "none"}
        yield poisson(f"stirling-edges-{str(log_input).lower()}", ones(9), ones(9), targets, **options)
    yield poisson("count-of-0-with-stirling", array(1), ones(2), array([0, 2]), full=True)
    yield poisson("broadcast-to-nothing", array(1), ones(1), ones(0))

    yield conv.refused("gradient-of-another-shape", ones(1, 3, 4, 4), image, weight)
    yield sample.refused("gradient-that-would-broadcast", ones(1, 1, 3, 3), image, grid)
    yield pool.refused("gradient-in-the-inputs-shape", image, image, output_size=2)
    yield unpool.refused("index-past-the-plane", ones(1, 1, 2, 2), row(1), row(4, dtype="int64"), kernel_size=2)
    yield poisson.refused("gradient-of-each-for-a-mean", ones(3), ones(3), ones(3))
    yield sample.refused_only_here("gradient-of-another-type", ones(1, 2, 3, 3, dtype="float64"), image, grid)
    yield sample.refused_only_here("only-another-operators", ones(1, 2, 3, 3), image, grid, only=["weight"])
    yield sample.mistyped("only-unknown", ones(1, 2, 3, 3), image, grid, only=["image"])
    yield sample.mistyped("only-not-a-list", ones(1, 2, 3, 3), image, grid, only="grid")
