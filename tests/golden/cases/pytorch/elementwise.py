from collections.abc import Iterator

import torch
import torch.nn.functional as F

from cases.case import Case
from cases.draw import INF, NAN, SPECIALS, Draw, array, ones
from cases.pytorch import oracle

ROUNDS = 14

add, sub, mul, div = (oracle(name, getattr(torch, name)) for name in ["add", "sub", "mul", "div"])
exp, tanh, sigmoid = (oracle(name, getattr(torch, name), 3e-7) for name in ["exp", "tanh", "sigmoid"])
clamp = oracle("clamp", torch.clamp)
relu = oracle("relu", F.relu)
leaky_relu = oracle("leakyRelu", F.leaky_relu)
prelu = oracle("prelu", F.prelu)
batch_norm = oracle("batchNorm", F.batch_norm, 1e-6)
allclose = oracle("allclose", torch.allclose)


def random(draw: Draw) -> Iterator[Case]:
    channels = draw.size(3)
    shape = [draw.integer(1, 2), channels, draw.width(), *([draw.size(2)] if draw.one_in(2) else [])]
    x = draw.sprinkle(draw.values(shape) * 6, SPECIALS, 20)
    part = draw.values([1 if draw.one_in(2) else side for side in shape[draw.integer(0, len(shape)) :]])
    for index, op in enumerate([add, sub, mul, div]):
        sides = [(x, part), (part, x), (x, draw.pick(0.1, -3, 0)), (x[:, :1], x[:1])]
        yield op("random", *sides[(draw.index + index) % len(sides)])
    integers = draw.multiples(shape, 0, 255).astype(draw.cycle(["uint8", "int32", "int64"]))
    yield draw.pick(add, sub, mul)("integers", integers, draw.pick(integers[:1, :1], 77))
    yield clamp("random", x, *draw.cycle([(-0.5, 1.1), (None, 2), (0.5, None)]))
    yield draw.cycle([exp, tanh, sigmoid])("random", x)
    yield relu("random", x)
    yield leaky_relu("random", x, negative_slope=draw.pick(0.2, -1.5))
    yield prelu("random", x, draw.values([draw.pick(channels, channels, 1)]))
    affine = {key: draw.reals([channels]) for key in ["weight", "bias"] if not draw.one_in(3)}
    yield batch_norm("random", x, draw.reals([channels]), draw.reals([channels], 0.1, 2), **affine)


def named_arithmetic(draw: Draw) -> Iterator[Case]:
    x, codes = draw.values([2, 3]), array([0, 5, 250], "uint8")
    yield sub("number-first", 1, x)
    yield add("0-d", array(1.5), array(2))
    yield add("empty", ones(0, 1), ones(3))
    yield mul("overflow", x, 1e300)
    yield add("uint8-wraps", codes, 300)
    yield mul("int64-keeps-its-bits", array([2**62 + 1, -3], "int64"), 3)
    yield add.refused("shapes", x, ones(2))
    yield add("mixed-dtypes", x, x.astype("float64"))
    yield mul("fraction-with-integers", codes, 0.5)
    yield div("integers", codes, 255)
    yield add.mistyped("text", x, "1")

    yield clamp("crossed-bounds", array([0, 5, NAN]), 3, 2)
    yield clamp("nan-min", x, NAN, 2)
    yield clamp("nan-max", x, None, NAN)
    yield clamp("infinite-bounds", array(SPECIALS), -INF, INF)
    yield clamp("uint8", codes, 1, 200)
    yield clamp("int32-one-bound", array([-(2**31), 7, 2**31 - 1], "int32"), None, 9)
    yield clamp("int64-keeps-its-bits", array([2**62 + 1, -3], "int64"), 0)
    yield clamp.refused("no-bounds", x, None, None)
    yield clamp.refused("bound-beyond-uint8", codes, 0, 300)
    yield clamp("fraction-with-integers", codes, 0.5, 2)

    yield allclose("within-rtol", array([1000, INF]), array([1000.005, INF]))
    yield allclose("beyond-rtol", array([1000.0]), array([1000.02]))
    yield allclose("relative-to-the-second", array([1.0]), array([2.0]), rtol=0.5, atol=0)
    yield allclose("not-to-the-first", array([2.0]), array([1.0]), rtol=0.5, atol=0)
    yield allclose("finite-and-infinite", array([1.0]), array([INF]))
    yield allclose("nan", array([NAN]), array([NAN]))
    yield allclose("equal-nan", array([NAN]), array([NAN]), equal_nan=True)
    yield allclose("broadcast-differs-at-the-end", ones(3, 400), array([[1], [1], [2]]))
    yield allclose("integers", codes, codes + 1, atol=1)
    yield allclose("empty", ones(0), ones(1))
    yield allclose.refused("mixed-dtypes", x, x.astype("float64"))
    yield allclose.refused("negative-tolerance", x, x, rtol=-1)


def named(draw: Draw) -> Iterator[Case]:
    yield from named_arithmetic(draw)
    x, three = draw.values([2, 3]), ones(3)
    for op in [exp, tanh, sigmoid]:
        yield op("edges", array([*SPECIALS, 0.2499, 0.25, -9.5, 89, -88, 104, -104, 1e30, -1e30]))
        yield op("0-d", array(0.5))
        yield op("integers", ones(2, dtype="int32"))
    yield exp("largest", array([88.7]))
    yield relu("integers", array([-1, 2], "int32"))
    yield relu("empty", ones(2, 0))
    yield leaky_relu("defaults", array([*SPECIALS, -1, 1]))
    yield prelu("0-d", array(-2), array(0.5))
    yield prelu("nan-weight", array([*SPECIALS, -1, 1]), array([NAN]))
    yield prelu("channels-last", x, draw.values([3]))
    yield prelu("no-channels", ones(2, 0), ones(0))
    yield prelu.refused("one-dimension-has-no-channels", three, three)
    yield prelu.refused("other-count", x, ones(2))
    yield prelu.refused("weight-of-two-dimensions", x, ones(1, 1))
    yield batch_norm("eps", x, three, three * 0, eps=0.25)
    yield batch_norm("no-variance", x, three * 0, three * 0, eps=0)
    yield batch_norm("negative-variance", x, three, -three)
    yield batch_norm("empty-batch", ones(0, 3), three, three)
    yield batch_norm.refused("one-dimension", three, three, three)
    yield batch_norm.refused("other-count", x, ones(1), three)
    yield batch_norm.refused("other-bias", x, three, three, bias=ones(2))
    yield batch_norm.refused("negative-eps", x, three, three, eps=-1)
    yield batch_norm.refused("mixed-dtypes", x, three.astype("float64"), three)
