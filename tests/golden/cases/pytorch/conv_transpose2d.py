from collections.abc import Iterator

import torch.nn.functional as F

from cases.case import Case
from cases.draw import INF, NAN, Draw, array, ones, row
from cases.pytorch import oracle

ROUNDS = 42
conv = oracle("convTranspose2d", F.conv_transpose2d, tolerance=1e-5)


def random_axis(draw: Draw, size: int) -> tuple[int, ...]:
    kernel, stride, dilation = draw.integer(1, 4), draw.pick(1, 2, 2, 3), draw.pick(1, 1, 1, 2, 3)
    output_padding = draw.integer(0, max(stride, dilation) - 1)
    reach = dilation * (kernel - 1)
    padding = draw.integer(0, min(reach + 1, ((size - 1) * stride + reach) // 2))
    return kernel, stride, dilation, padding, output_padding


def random(draw: Draw) -> Iterator[Case]:
    depthwise = draw.one_in(6)
    groups = draw.size(3) if depthwise else draw.pick(1, 1, 1, 2)
    channels_in, channels_out = (1, 1) if depthwise else (draw.size(4), draw.integer(1, 4 + draw.scale))
    sides = [draw.size(3), draw.width()]
    batch = draw.pick([1], [1], [2], [])
    kernel, stride, dilation, padding, extra = zip(*(random_axis(draw, side) for side in sides), strict=True)
    options = {"stride": stride, "padding": padding, "output_padding": extra, "dilation": dilation, "groups": groups}
    if not draw.one_in(3):
        options["bias"] = draw.values([groups * channels_out])
    x = draw.values([*batch, groups * channels_in, *sides])
    yield conv("random", x, draw.values([groups * channels_in, channels_out, *kernel]), **options)


def named(draw: Draw) -> Iterator[Case]:
    x, taps, bias = row(2, 3, 5), row(1, 16, 256), array([0.5])
    image, weight = draw.values([1, 6, 3, 4]), draw.values([6, 2, 2, 3])
    yield conv("defaults", image, weight)
    yield conv("one-number-for-a-pair", image, weight, stride=3, padding=1, output_padding=2, dilation=2)
    yield conv("unbatched", image[0], weight, stride=2)
    yield conv("empty-batch", image[:0], weight, stride=3)
    yield conv("kernel-is-not-flipped", x, taps, stride=[1, 2])
    yield conv("extra-cell-holds-data", x, taps, stride=[1, 2], padding=[0, 1], output_padding=[0, 1])
    yield conv("extra-cell-holds-only-bias", x, taps, bias=bias, stride=[1, 2], output_padding=[0, 1])
    yield conv(
        "output-padding-within-dilation", x, taps, bias=bias, dilation=[1, 4], padding=[0, 3], output_padding=[0, 2]
    )
    yield conv("odd-stride-with-padding", image, weight, stride=3, padding=[1, 2], output_padding=[2, 1])
    yield conv("padding-beyond-the-kernel", row(2, 3, 5, 7, 11, 13), row(1, 16), stride=[1, 2], padding=[0, 4])
    yield conv("groups-read-their-own-weights", image[..., :1, :1], draw.values([6, 4, 1, 1]), groups=3)
    yield conv("one-tap-leaves-gaps", image, weight[..., :1, :1], bias=array([1, -1]), stride=[2, 4])
    yield conv("gaps-do-not-meet-an-infinite-weight", x, row(2, -INF), stride=[1, 4])
    yield conv("a-real-zero-meets-an-infinite-input", row(INF, 1), row(0, 3), stride=[1, 2])
    yield conv("nan-reaches-only-its-stamp", row(*range(9), NAN, *range(9)), taps, stride=[1, 2])

    for name, options in {
        "output-padding-of-a-whole-stride": {"stride": 3, "output_padding": [0, 3]},
        "output-padding-without-a-stride": {"output_padding": 1},
        "negative-output-padding": {"stride": 2, "output_padding": -1},
        "negative-padding": {"padding": [0, -2]},
        "stride-of-0": {"stride": [1, 0]},
        "dilation-of-0": {"dilation": 0},
        "groups-of-0": {"groups": 0},
        "groups-that-do-not-divide": {"groups": 4},
        "padding-beyond-the-output": {"padding": 5},
        "bias-of-one-group": {"groups": 2, "bias": ones(2)},
    }.items():
        yield conv.refused(name, image, weight, **options)
    yield conv.refused("other-channel-count", image[:, :5], weight)
    yield conv.refused("weight-of-another-type", image, weight.astype("float64"))
    yield conv.refused("rank-2", image[0, 0], weight)
    yield conv.refused("no-rows", image[:, :, :0], weight)
    yield conv.refused("no-taps", image, weight[..., :0])
    yield conv.refused("no-input-channels", image[:, :0], weight[:0])
    yield conv.refused("no-output-channels", image, weight[:, :0])
    yield conv.refused_only_here("output-side-of-0", ones(2, 6, 3, 4), weight, padding=[2, 0])
    yield conv.refused_only_here("bias-of-another-type", image, weight, bias=ones(2, dtype="float64"))
    yield conv.refused_only_here("integers", image.astype("int64"), weight.astype("int64"))
    yield conv.refused_only_here("output-overflows", image, weight, stride=2**31 - 2)
    yield conv.refused_only_here("stride-that-wraps-to-2", image, weight, stride=2**32 + 2)
    yield conv.mistyped("stride-with-a-fraction", image, weight, stride=1.5)
    yield conv.mistyped("padding-same", image, weight, padding="same")
