"""pad, unfold and avg_pool2d."""

from collections.abc import Iterator

import torch.nn.functional as F

from cases.case import Case
from cases.draw import DTYPES, INF, NAN, Draw, array, ones, row
from cases.pytorch import oracle

ROUNDS = 16
MODES = ["constant", "reflect", "replicate", "circular"]

pad = oracle("pad", F.pad)
unfold = oracle("unfold", F.unfold)
avg_pool = oracle("avgPool2d", F.avg_pool2d, 2e-6)


def random(draw: Draw) -> Iterator[Case]:
    def pair(low: int, high: int) -> list[int]:
        return [draw.integer(low, high), draw.integer(low, high)]

    shape = [*draw.pick([], [1]), draw.size(2), 3 + draw.size(2), 3 + draw.width()]
    mode = draw.cycle(MODES)
    x = draw.typed(shape, draw.pick("float32", "uint8", "int64", "float64"))
    yield pad(mode, x, [*pair(-1, 2), *pair(-1, 2)], mode=mode, **({"value": 3} if mode == "constant" else {}))
    x = draw.values(shape)
    window = {"kernel_size": pair(1, 2), "dilation": pair(1, 2), "padding": pair(0, 1), "stride": pair(1, 3)}
    yield unfold("random", x, **window)
    kernel = pair(1, 4)
    options = {"padding": [draw.integer(0, side // 2) for side in kernel], "ceil_mode": draw.one_in(2)}
    options |= draw.pick({}, {"stride": pair(1, 3)}) | draw.pick({}, {}, {"divisor_override": 3})
    yield avg_pool("random", x, kernel_size=kernel, count_include_pad=draw.one_in(2), **options)


def named(draw: Draw) -> Iterator[Case]:
    x = draw.values([1, 2, 3, 4])
    for dtype in DTYPES:
        yield pad(dtype, draw.typed([2, 2], dtype), [1, 0], value=1)
    yield pad("defaults", x, [1, 2])
    yield pad("every-dimension", x, [0, 1, 1, 0, 0, -1, 1, 0], value=-INF)
    yield pad("no-pads", array(2), [])
    yield pad("of-nothing", ones(2, 0), [1, 1], value=NAN)
    for mode in MODES:
        yield pad(f"{mode}-one-dimension", x[0], [3, 2], mode=mode)
        yield pad(f"{mode}-three-dimensions", x, [1, 0, 0, 2, 1, 1], mode=mode)
        yield pad(f"{mode}-empty-batch", x[:0], [1, 1, 1, 1], mode=mode)
        for pads in [[4, 0], [0, 5], [-2, -2], [-3, -2], [-1, 2]]:
            yield pad.or_refused(f"{mode}-by-{pads[0]}-and-{pads[1]}", x[0], pads, mode=mode)
    yield pad("reflects-what-it-crops", x[0], [-3, 2], mode="reflect")
    yield pad.refused_only_here("wraps-more-than-the-crop-leaves", x[0], [-3, 2], mode="circular")
    yield pad.refused("odd-count", x, [1, 1, 1])
    yield pad.refused("too-many", ones(2), [1, 1, 1, 1])
    yield pad.refused("value-with-reflect", x, [1, 1, 1, 1], mode="reflect", value=2)
    yield pad.refused("value-beyond-uint8", ones(2, dtype="uint8"), [1, 1], value=300)
    yield unfold("defaults", x, kernel_size=2)
    yield unfold("mostly-padding", x[..., :1, :1], kernel_size=3, padding=4, dilation=2, stride=3)
    yield avg_pool("defaults", x, kernel_size=2)
    yield avg_pool("non-finite", row(1, INF, 2, 3, NAN, 4, -INF, 5, 6, 7), kernel_size=[1, 2], stride=1)
    yield avg_pool("overhang", x, kernel_size=3, stride=2, padding=1, ceil_mode=True)
    yield avg_pool("negative-divisor", x, kernel_size=2, divisor_override=-2)
    yield avg_pool.refused("divisor-of-0", x, kernel_size=2, divisor_override=0)
    yield avg_pool.refused("padding-above-half-the-kernel", x, kernel_size=2, padding=2)
    for op in [unfold, avg_pool]:
        yield op("empty-batch", x[:0], kernel_size=2)
        yield op.refused("kernel-beyond-the-input", x, kernel_size=4)
        yield op.refused("no-stride", x, kernel_size=2, stride=0)
        yield op.refused("two-dimensions", x[0, 0], kernel_size=2)
        yield op.refused("int32", x.astype("int32"), kernel_size=2)
