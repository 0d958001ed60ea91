"""Tensors made from numbers. They are float32 unless a dtype is given, where PyTorch would look at the numbers."""

from collections.abc import Iterator

import torch

from cases.case import Case, Oracle
from cases.draw import DTYPES, INF, NAN, Draw, array, ones
from cases.pytorch import oracle

ROUNDS = 12


def maker(name: str, tolerance: float = 0) -> Oracle:
    function = getattr(torch, name)
    return oracle(name, lambda *args, dtype="float32": function(*args, dtype=getattr(torch, dtype)), tolerance)


make_ones, eye = maker("ones"), maker("eye")
arange, linspace = maker("arange", 2e-7), maker("linspace", 2e-7)
meshgrid = oracle("meshgrid", lambda tensors, indexing="ij": torch.meshgrid(tensors, indexing=indexing))
clone = oracle("clone", torch.clone)


def random(draw: Draw) -> Iterator[Case]:
    dtype = draw.cycle(DTYPES)
    yield make_ones("random", draw.shape(draw.integer(1, 3)), dtype=dtype)
    yield eye("random", draw.size(5), draw.size(5), dtype=dtype)
    start, step = draw.integer(-9, 9) + 0.25, draw.pick(0.1, 0.75, -0.3, 2)
    yield arange("random", start, start + step * (draw.width() - 0.5), step, dtype=draw.dtype)
    yield linspace("random", start, draw.integer(-9, 9), draw.width(), dtype=draw.dtype)
    axes = [draw.typed([draw.size(4)], dtype) for _ in range(draw.integer(1, 3))]
    yield meshgrid("random", axes, indexing=draw.pick("ij", "xy"))
    yield clone("random", axes[0])


def named(draw: Draw) -> Iterator[Case]:
    yield make_ones("0-d", [])
    yield make_ones("empty", [2, 0])
    yield make_ones("longer-than-the-cache", [3, 20011], dtype="int32")
    yield make_ones.refused("negative-size", [-1])
    yield eye("square", 3)
    yield eye("square-with-a-dtype", 2, dtype="int64")
    yield eye("empty", 0, 3)
    yield eye.refused("negative-size", 2, -1)
    for dtype in DTYPES:
        yield arange.or_refused(f"end-{dtype}", 5, dtype=dtype)
        yield arange.or_refused(f"down-{dtype}", 9, 1, -3, dtype=dtype)
        yield linspace.or_refused(dtype, 1.5, 20.5, 7, dtype=dtype)
    yield arange("start-and-end", -2, 3)
    yield arange("real-end", 2.5)
    yield arange("empty", 3, 3)
    yield arange("tenths", 0, 1, 0.1)
    yield arange("end-is-reached-by-rounding", 1, 1.3, 0.1)
    yield arange("several-blocks", 600, dtype="int32")
    yield arange("beyond-float32", 2**40, 2**40 + 3, dtype="int64")
    for name, bounds in {"no-step": (0, 1, 0), "wrong-way": (0, 1, -1), "nan": (0, NAN), "endless": (0, INF)}.items():
        yield arange.refused(name, *bounds)
    yield arange.refused_only_here("fraction-as-integer", 0, 2, 0.5, dtype="int64")
    for steps in [0, 1, 2]:
        yield linspace(f"{steps}-steps", 3, -1, steps)
    yield linspace.refused("negative-steps", 0, 1, -1)
    yield meshgrid("defaults", [draw.values([2]), draw.values([3])])
    yield meshgrid("0-d-and-empty", [array(1), ones(0), ones(2)], indexing="xy")
    yield meshgrid.refused("none", [])
    yield meshgrid.refused("matrix", [ones(2, 2)])
    yield meshgrid.refused("mixed-dtypes", [ones(2), ones(2, dtype="int64")])
    yield meshgrid.mistyped("unknown-indexing", [ones(2)], indexing="yx")
    yield clone("0-d", array(NAN))
