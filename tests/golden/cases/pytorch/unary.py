"""The functions of one tensor, element by element."""

from collections.abc import Iterator

import numpy as np

from cases.case import Case
from cases.draw import DTYPES, SPECIALS, Draw, array, ones
from cases.pytorch import by_name

ROUNDS = 7

EXACT = [by_name(name) for name in ["neg", "abs", "floor", "ceil", "round", "logical_not", "relu", "relu6"]]
ROUNDED = [by_name(name, 3e-7) for name in ["sqrt", "rsqrt", "reciprocal", "log", "sin", "cos", "erf"]]
ACTIVATIONS = [by_name(name, 5e-7) for name in ["silu", "mish", "hardswish", "hardsigmoid", "selu"]]
gelu, elu, softplus = (by_name(name, 5e-7) for name in ["gelu", "elu", "softplus"])
ALL = [*EXACT, *ROUNDED, *ACTIVATIONS, gelu, elu, softplus]


def random(draw: Draw) -> Iterator[Case]:
    x = draw.values([draw.size(1), draw.width()]) * draw.pick(1, 6, 24)
    for op in ALL:
        yield op("random", x)
    yield gelu("tanh", x, approximate="tanh")
    yield elu("alpha", x, alpha=draw.pick(0.3, -2))
    yield softplus("options", x, beta=draw.pick(0.5, 3, -1), threshold=draw.pick(1, 20))


def named(draw: Draw) -> Iterator[Case]:
    edges = array([*SPECIALS, 0.5, -0.5, 1.5, 2.5, -2.5, 0.49999997, 3, -3, 6, 20.5, -20.5, -90, -110])
    for op in ALL:
        # At infinity, PyTorch's gelu gives infinity or NaN by the kernel that it takes.
        own = edges[edges != np.inf] if op is gelu else edges
        yield op("edges", own)
        yield op("edges-float64", own.astype("float64"))
        yield op("large", array([8388609, -8388607.5, 1e10, -1e30, 1e37]))
        yield op("0-d", array(0.75))
        yield op("empty", ones(2, 0))
        for dtype in DTYPES[1:-1]:
            yield op.or_refused(dtype, array([0, 1, 7, -3], "int64").astype(dtype))
    yield gelu("tanh-edges", edges, approximate="tanh")
    yield gelu.mistyped("unknown-approximation", edges, approximate="fast")
    for op in EXACT[:5]:
        yield op("int64-keeps-its-bits", array([2**62 + 1, -(2**63)], "int64"))
    yield EXACT[0]("several-blocks", draw.typed([3100], "uint8"))
