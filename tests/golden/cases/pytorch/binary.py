"""Arithmetic, comparisons and masks, with PyTorch's broadcasting and type promotion."""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np
import torch

from cases.case import Case
from cases.draw import DTYPES, INF, NAN, SPECIALS, Draw, array, ones
from cases.pytorch import by_name, oracle

ROUNDS = 7

add, sub, mul, div, remainder, clamp, where = (
    by_name(name) for name in ["add", "sub", "mul", "div", "remainder", "clamp", "where"]
)
power = by_name("pow", 5e-7)
EXTREMES = [by_name(name) for name in ["minimum", "maximum"]]
COMPARISONS = [by_name(name) for name in ["eq", "ne", "lt", "le", "gt", "ge"]]
LOGICAL = [by_name(name) for name in ["logical_and", "logical_or"]]
ALL = [add, sub, mul, div, remainder, power, *EXTREMES, *COMPARISONS, *LOGICAL]
to = oracle("to", lambda x, dtype: x.to(getattr(torch, dtype)))


def random(draw: Draw) -> Iterator[Case]:
    shape = draw.shape(draw.integer(1, 3))
    part = [1 if draw.one_in(3) else side for side in shape[draw.integer(0, len(shape)) :]]
    a, b = draw.typed(shape, draw.cycle(DTYPES)), draw.typed(part, draw.pick(*DTYPES))
    for op in ALL:
        yield op.or_refused("random", *draw.pick((a, b), (b, a)), **({"tolerance": 1e-30} if op in EXTREMES else {}))
    yield where("random", draw.typed(shape[-1:], "bool"), a, draw.pick(b, 2, 0.5))
    x, y = draw.values(shape) * 9, draw.values(part) + 1.5
    for op in [add, sub]:
        yield op("alpha", x, y, alpha=draw.pick(0.3, -2), tolerance=2e-7)
    for mode in ["trunc", "floor"]:
        yield div(mode, x, y * draw.pick(1, -1), rounding_mode=mode)
    yield power("positive-base", y, x)
    yield to("random", a if a.dtype.kind != "f" else abs(a), draw.pick(*DTYPES))


def named_promotions() -> Iterator[Case]:
    def of(dtype: str, *values: float) -> np.ndarray:
        return array(values, "float64").astype(dtype)

    for first, second in product(DTYPES, DTYPES):
        yield add(f"{first}-and-0-d-{second}", of(first, 0, 200), of(second, 100.1).reshape([]))
        yield to(f"{first}-to-{second}", of(first, 0, 1, 2.75, 255), second)
    for first, second in combinations(DTYPES, 2):
        yield mul(f"{first}-and-{second}", of(first, 0, 200), of(second, 3, 2.1))
    for dtype in DTYPES:
        x, y = of(dtype, 0, 1, 5, 200), of(dtype, 1, 1, 3, 7)
        for op in ALL:
            yield op.or_refused(dtype, x, y)
        for op, number in product([add, sub, div, remainder, power, COMPARISONS[2]], [3, 2.5]):
            yield op.or_refused(f"{dtype}-and-{number}", x, number)
        for mode in ["trunc", "floor"]:
            yield div.or_refused(f"{dtype}-{mode}", x, y, rounding_mode=mode)
        yield add.or_refused(f"{dtype}-whole-alpha", x, y, alpha=2)
        yield add.or_refused(f"{dtype}-real-alpha", x, y, alpha=0.5)
        yield mul(f"0-d-{dtype}-and-a-number", x[1:2].reshape([]), 0.1)
        yield clamp.or_refused(f"{dtype}-whole-bounds", x, 1, 6)
        yield clamp.or_refused(f"{dtype}-real-bound", x, None, 2.5)
        yield where(f"{dtype}-and-a-number", of("bool", 1, 0, 0, 1), x, 7)


def named(draw: Draw) -> Iterator[Case]:
    yield from named_promotions()
    edges = array([*SPECIALS, 1, -1, 2, -3, 0.5, -2.5])
    for dtype in ["float32", "float64"]:
        column, line = edges.astype(dtype)[:, None], edges.astype(dtype)
        for op in [remainder, power, *EXTREMES, *COMPARISONS, *LOGICAL]:
            # Which zero is the lesser depends on PyTorch's kernel, so a tolerance lets either pass.
            yield op(f"edges-{dtype}", column, line, **({"tolerance": 1e-30} if op in EXTREMES else {}))
        for mode in ["trunc", "floor"]:
            yield div(f"edges-{dtype}-{mode}", column, line, rounding_mode=mode)
    for exponent in [0, 1, 2, 3, 0.5, -0.5, -1, -2, 1.7]:
        yield power(f"to-{exponent}", edges, exponent)
    yield power("of-a-number", 2, edges)
    signed, divisors = array([7, -7, 6, 0, -(2**31)], "int32")[:, None], array([2, -2, 3], "int32")
    yield remainder("signs", signed, divisors)
    yield remainder("far-beyond-the-divisor", array([1e10, -1e10, 16777216]), array([3, 7, 0.1]))
    for mode in ["trunc", "floor"]:
        yield div(f"signs-{mode}", signed, divisors, rounding_mode=mode)
        yield div.refused(f"integer-by-0-{mode}", signed, 0, rounding_mode=mode)
    yield div("floor-of-a-quotient-that-rounds-up", array([1, 6]), array([0.1, 0.2]), rounding_mode="floor")
    yield div("integer-by-0", signed, 0)
    yield div.mistyped("unknown-rounding", edges, 2, rounding_mode="ceil")
    yield remainder.refused("integer-by-0", signed, 0)
    yield power("integers-wrap", array([3, -2, 1, -1, 0], "int64")[:, None], array([0, 5, 63, -1, -2], "int64"))
    yield power.refused("integer-to-a-negative-number", signed, -1)
    yield sub("uint8-alpha-wraps", array([3, 200], "uint8"), array([9, 1], "uint8"), alpha=3)
    for op in [*COMPARISONS, *EXTREMES]:
        yield op("int64-keeps-its-bits", array([2**62, 2**62 + 1, 2**62 + 2], "int64"), array([2**62 + 1], "int64"))
    for op in COMPARISONS:
        yield op("a-number-is-rounded-to-float32", array([0.1, NAN]), 0.1)
        yield op("a-number-beyond-uint8", array([0, 44, 255], "uint8"), 300)
    for op in ALL[4:]:
        yield op("empty", ones(0, 1), ones(3))
        yield op.refused("shapes", ones(2), ones(3))
    yield COMPARISONS[4]("several-blocks", draw.typed([3, 1100], "uint8"), draw.typed([1100], "uint8"))

    mask = array([[1], [0]], "bool")
    yield where("two-numbers", mask, 1.5, -INF)
    yield where("non-finite", mask, edges, -edges)
    yield where("0-d", array(True, "bool"), array(1.5, "float64"), array(2, "int32"))
    yield where("int64-keeps-its-bits", mask, array([2**62 + 1], "int64"), 0)
    yield where.refused("mask-of-floats", ones(2), ones(2), 0)
    yield where.refused("shapes", mask, ones(3, 1), 0)
    yield to("non-finite-to-bool", edges, "bool")
    yield to("integers-wrap", array([257, -1, 2**32], "int64"), "uint8")
    yield to("large-integers-to-bool", array([256, 2**32, 0], "int64"), "bool")
