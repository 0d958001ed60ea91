from collections.abc import Iterator

import torch
import torch.nn.functional as F

from cases.case import Case
from cases.draw import INF, NAN, Draw, ones, row
from cases.pytorch import oracle

ROUNDS = 21


def pool_with_indices(x, **options):
    return dict(zip(["output", "indices"], F.max_pool2d(x, return_indices=True, **options), strict=True))


conv2d = oracle("conv2d", F.conv2d, 1e-5)
matmul = oracle("matmul", torch.matmul, 1e-5)
max_pool = oracle("maxPool2d", F.max_pool2d)
indexed_pool = oracle("maxPool2dWithIndices", pool_with_indices)
avg_pool = oracle("adaptiveAvgPool2d", F.adaptive_avg_pool2d, 2e-6)


def sides_for(draw: Draw, kernel: list[int], dilation: list[int], padding: list[int]) -> list[int]:
    least = [d * (k - 1) + 1 - 2 * p for k, d, p in zip(kernel, dilation, padding, strict=True)]
    return [max(draw.size(5), least[0]), max(draw.width(), least[1])]


def random(draw: Draw) -> Iterator[Case]:
    def pair(low: int, high: int) -> list[int]:
        return [draw.integer(low, high), draw.integer(low, high)]

    batch = draw.cycle([[1], [2], []])
    kernel, dilation, padding, groups = pair(1, 3), pair(1, 2), pair(0, 2), draw.pick(1, 1, 2)
    weight = draw.values([groups * draw.size(5), draw.size(2), *kernel])
    x = draw.values([*batch, groups * weight.shape[1], *sides_for(draw, kernel, dilation, padding)])
    bias = {} if draw.one_in(3) else {"bias": draw.values(weight.shape[:1])}
    yield conv2d("random", x, weight, stride=pair(1, 3), padding=padding, dilation=dilation, groups=groups, **bias)
    depth = draw.size(9)
    yield matmul("random", draw.values([draw.size(9), depth]), draw.values([depth, draw.width()]))

    kernel, dilation = pair(1, 4), draw.pick([1, 1], pair(1, 3))
    padding = [draw.integer(0, side // 2) for side in kernel]
    x = draw.multiples([*batch, draw.size(2), *sides_for(draw, kernel, dilation, padding)], -3, 3)
    x = draw.sprinkle(x, draw.pick([-0.0], [NAN, INF, -INF]), 15)
    stride = {} if draw.one_in(3) else {"stride": pair(1, 3)}
    for op in [max_pool, indexed_pool]:
        yield op(
            "random", x, kernel_size=kernel, padding=padding, dilation=dilation, ceil_mode=draw.one_in(2), **stride
        )
    yield avg_pool("random", x, output_size=[draw.pick(draw.size(4), None), draw.width()])


def named_convolutions(draw: Draw) -> Iterator[Case]:
    x, weight = draw.values([1, 2, 3, 4]), draw.values([2, 2, 2, 2])
    yield conv2d("defaults", x, weight)
    yield conv2d("empty-batch", x[:0], weight)
    yield conv2d("padding-beyond-the-kernel", x, weight, padding=3, bias=ones(2))
    yield conv2d("only-padding-is-read", ones(1, 1, 1, 1), ones(1, 1, 1, 1), padding=1, stride=2, bias=ones(1))
    yield conv2d("non-finite-input", row(1, INF, 2, 3, NAN, 4, 5), row(1, 0))
    yield conv2d("non-finite-weight", row(1, 0, -2, 3), row(INF, 1))
    yield conv2d.refused("kernel-beyond-the-input", x, weight, dilation=3)
    yield conv2d.refused("channels", x, weight[:, :1])
    yield conv2d.refused("groups", x, ones(3, 1, 1, 1), groups=2)
    yield conv2d.refused("no-groups", x, weight, groups=0)
    yield conv2d.refused("bias", x, weight, bias=ones(3))
    yield conv2d.refused("stride", x, weight, stride=0)
    yield conv2d.refused("padding", x, weight, padding=-1)
    yield conv2d.refused("two-dimensions", x[0, 0], weight)
    yield conv2d.refused("mixed-dtypes", x, weight.astype("float64"))
    yield conv2d.refused_only_here("too-large", x, weight, padding=2**30)
    yield matmul("no-depth", ones(2, 0), ones(0, 3))
    yield matmul("no-rows", ones(0, 2), ones(2, 3))
    yield matmul("no-columns", ones(3, 2), ones(2, 0))
    yield matmul("non-finite", row(INF, 1, 2, 3).reshape(2, 2), row(0, 1, 1, 1, 1, NAN).reshape(2, 3))
    yield matmul.refused("depths", ones(2, 3), ones(2, 3))
    yield matmul("batched", ones(2, 2, 2), ones(2, 2))


def named_padding_rules(draw: Draw) -> Iterator[Case]:
    x = draw.values([1, 2, 5, 9])
    for kernel in [(3, 3), (2, 4), (1, 5)]:
        weight = draw.values([2, 2, *kernel])
        yield conv2d(f"same-{kernel[0]}x{kernel[1]}", x, weight, padding="same")
        yield conv2d(f"same-dilated-{kernel[0]}x{kernel[1]}", x, weight, padding="same", dilation=[3, 2])
    yield conv2d("valid", x, weight, padding="valid", stride=2)
    yield conv2d.refused("same-with-a-stride", x, weight, padding="same", stride=2)
    yield conv2d.mistyped("unknown-padding", x, weight, padding="full")


def named(draw: Draw) -> Iterator[Case]:
    yield from named_convolutions(draw)
    x = draw.values([1, 2, 3, 4])
    wide = draw.sprinkle(draw.multiples([1, 2, 4, 80], -9, 9), [NAN], 300)
    yield indexed_pool("halves", wide, kernel_size=2)
    yield indexed_pool("halves-an-odd-size", wide[..., :3, :19], kernel_size=2)
    yield indexed_pool("half-the-size-by-other-windows", wide[..., :20], kernel_size=3, stride=2, padding=1)
    yield indexed_pool("wide-windows", wide, kernel_size=[2, 40], stride=[1, 17], padding=[1, 3])
    yield indexed_pool("wide-dilated-windows", wide, kernel_size=[2, 35], stride=5, dilation=2)
    yield indexed_pool("ceil-mode-drops-a-window-in-the-padding", x, kernel_size=2, padding=1, ceil_mode=True)
    yield indexed_pool("ceil-mode-allows-a-larger-kernel", x, kernel_size=4, stride=2, ceil_mode=True)
    yield indexed_pool("padding-never-wins", ones(1, 1, 3, 3) * -INF, kernel_size=3, stride=1, padding=1)
    yield indexed_pool("window-of-padding", x[..., :2, :3], kernel_size=2, stride=1, padding=1, dilation=3)
    yield max_pool("empty-batch", x[:0], kernel_size=2)
    yield max_pool.refused("padding-above-half-the-kernel", x, kernel_size=3, padding=2, dilation=2)
    yield max_pool.refused("kernel-beyond-the-input", x, kernel_size=4)
    yield max_pool.refused("no-kernel", x, kernel_size=0)
    yield max_pool.refused("no-stride", x, kernel_size=2, stride=0)
    yield max_pool.refused("no-channels", ones(0, 2, 2), kernel_size=2)
    yield max_pool.refused_only_here("integers", x.astype("int32"), kernel_size=2)
    yield avg_pool("global", draw.values([2, 9, 7, 7]), output_size=1)
    yield avg_pool("no-output", x, output_size=[0, 2])
    yield avg_pool("empty-batch", x[:0], output_size=2)
    yield avg_pool.refused("negative-size", x, output_size=-1)
    yield avg_pool.refused("no-rows", ones(1, 1, 0, 2), output_size=2)
    yield from named_padding_rules(draw)
