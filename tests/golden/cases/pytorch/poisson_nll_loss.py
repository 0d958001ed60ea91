from collections.abc import Iterator
from itertools import product

import numpy as np
import torch
import torch.nn.functional as F

from cases.case import Case
from cases.draw import INF, NAN, Draw, array, ones
from cases.pytorch import oracle

OPTIONS = [
    {"log_input": log_input, "full": full, "reduction": reduction}
    for log_input, full, reduction in product([True, False], [False, True], ["none", "mean", "sum"])
]
ROUNDS = 3 * len(OPTIONS)
TOLERANCE = 2e-6


def answer(x, target, **options):
    # PyTorch takes Stirling's term of an integer target in float32, even beside a float64 input. Kernlet does not.
    return F.poisson_nll_loss(x, target.double() if x.dtype == torch.float64 else target, **options)


loss = oracle("poissonNllLoss", answer, TOLERANCE)


def scaled(name: str, x: np.ndarray, target: np.ndarray, **options: object) -> Case:
    """The loss is a difference, so its tolerance follows the size of the terms rather than that of the result."""
    x64, t = x.astype("float64"), target.astype("float64")
    terms = np.exp(x64) + abs(t * x64) if options["log_input"] else x64 + abs(t * np.log(x64))
    if options["full"]:
        terms = terms + t * np.log(np.maximum(t, 1)) + t
    size = {"none": np.max, "mean": np.mean, "sum": np.sum}[options["reduction"]](terms)
    result = max(1, abs(loss.answer(x, target, **options)).max())
    return loss(name, x, target, tolerance=TOLERANCE * max(1, size / result), **options)


def random(draw: Draw) -> Iterator[Case]:
    options = draw.cycle(OPTIONS) | draw.pick({}, {}, {"eps": 0.125})
    shapes = [[draw.size(2), draw.size(2), draw.width()]] * 2
    if draw.one_in(2):
        shapes = [[1 if draw.one_in(3) else side for side in shape][draw.integer(0, 1) :] for shape in shapes]
    x = draw.reals(shapes[0], -3, 3) if options["log_input"] else draw.reals(shapes[0], 0.01, 20)
    counts = draw.multiples(shapes[1], 0, 12)
    target = draw.pick(counts, counts.astype(draw.pick("int64", "int32", "uint8")), draw.reals(shapes[1], 0, 4))
    yield scaled("random", x, target, **options)


def named(draw: Draw) -> Iterator[Case]:
    x, counts = draw.reals([2, 5]), draw.multiples([2, 5], 0, 6)
    each, rates = {"reduction": "none"}, {"reduction": "none", "log_input": False}
    yield loss("defaults", x, counts)
    yield loss("float64-with-integer-counts", x.astype("float64"), counts.astype("int64"), full=True)
    yield loss("scalars", array(0.25), array(3), **each)
    yield loss("each-side-broadcasts", x[:, :1], counts[0])
    yield loss("eps-is-unused-for-a-logarithm", x, counts, eps=3, **each)
    yield loss("eps-is-only-inside-the-logarithm", array([2, 0.5]), array([3, 0]), eps=1.5, **rates)
    yield loss("stirling-starts-above-1", ones(6), array([0, 0.9, 1, 1.0000001, 1.5, 4]), full=True, **each)
    yield loss("rate-of-0", array([0, 0, 0]), array([0, 1, 5]), **rates)
    yield loss("rate-of-0-without-eps", array([0, 0]), array([0, 3]), eps=0, **rates)
    yield loss("negative-rate", array([-2, -2]), array([0, 1]), **rates)
    yield loss("negative-target-and-eps", array([2, 3]), array([-1, -4]), eps=-0.5, full=True, **rates)
    yield loss("denormal-rate", array([1e-40, 1e-45]), array([1, 2]), eps=0, **rates)
    yield loss("not-finite", array([-INF, -INF, INF, INF, NAN, 1, 1]), array([0, 2, 0, 2, 1, NAN, INF]), **each)
    yield loss("exp-overflows", array([88.73, 95, 1e20, -120]), array([1, 0, 0, 1]), **each)
    yield loss("exp-just-fits", array([88.4, 88.6, 88.72]), array([0, 1, 2]), **each)
    yield scaled("large-counts-cancel", array([1e4, 2e6]), array([1e4, 2e6]), full=True, **rates)
    yield loss("long-mean-does-not-drift", ones(500_000) * 0.3, ones(500_000) * 2)
    for reduction in ["none", "mean", "sum"]:
        yield loss(f"empty-{reduction}", x[:0], counts[0], reduction=reduction)
    yield loss.refused("shapes-do-not-broadcast", x, counts[:, :2])
    yield loss.refused_only_here("float32-beside-float64", x, counts.astype("float64"))
    yield loss.refused_only_here("integer-input", counts.astype("int64"), counts)
    yield loss.mistyped("unknown-reduction", x, counts, reduction="batchmean")
