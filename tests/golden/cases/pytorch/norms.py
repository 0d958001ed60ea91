from collections.abc import Iterator

import torch.nn.functional as F

from cases.case import Case
from cases.draw import INF, NAN, Draw, array, ones
from cases.pytorch import oracle

ROUNDS = 14

instance_norm = oracle("instanceNorm", F.instance_norm, 5e-6)
group_norm = oracle("groupNorm", F.group_norm, 5e-6)
layer_norm = oracle("layerNorm", F.layer_norm, 5e-6)
normalize = oracle("normalize", F.normalize, 1e-6)


def random(draw: Draw) -> Iterator[Case]:
    def affine(shape: list[int]) -> dict[str, object]:
        return {key: draw.values(shape) for key in ["weight", "bias"] if not draw.one_in(3)}

    groups = draw.integer(1, 2)
    channels = groups * draw.size(2)
    shape = [draw.integer(1, 2), channels, *draw.pick([], [draw.size(2)]), 4 + draw.width()]
    x, eps = draw.values(shape) * 4, draw.pick({}, {"eps": 0.1})
    yield instance_norm("random", x, **affine([channels]), **eps)
    yield group_norm("random", x, num_groups=groups, **affine([channels]), **eps)
    last = shape[-draw.integer(1, 2) :]
    yield layer_norm("random", x, normalized_shape=last, **affine(last), **eps)
    yield normalize("random", x, p=draw.cycle([2, 1, 2, 3, 0.5, INF]), dim=draw.integer(-len(shape), len(shape) - 1))


def named(draw: Draw) -> Iterator[Case]:
    x = draw.values([2, 4, 3])
    wild = x.copy()
    wild[0, 0, 0], wild[1, 3, 2] = NAN, INF
    for op, options in [
        (instance_norm, {}),
        (group_norm, {"num_groups": 2}),
        (layer_norm, {"normalized_shape": [3]}),
        (normalize, {}),
    ]:
        yield op("defaults", x, **options)
        yield op("zeros", x * 0, **options)
        yield op("non-finite", wild, **options)
        yield op("empty-batch", x[:0], **options)
        yield op.refused("integers", x.astype("int32"), **options)
        if op is not normalize:
            yield op.refused("other-weight", x, weight=ones(5), **options)
            yield op.refused("other-bias", x, bias=ones(5), **options)
    yield instance_norm.refused("one-value-a-channel", x[..., :1])
    yield group_norm("two-dimensions", x[..., 0], num_groups=1, weight=draw.values([4]))
    yield group_norm.refused("groups-do-not-divide", x, num_groups=3)
    yield group_norm.refused("one-dimension", ones(4), num_groups=2)
    yield layer_norm("whole-tensor", x, normalized_shape=[2, 4, 3])
    yield layer_norm("one-value", x[..., :1], normalized_shape=[1])
    yield layer_norm.refused("other-shape", x, normalized_shape=[4])
    yield layer_norm.refused("no-shape", x, normalized_shape=[])
    yield normalize("several-dims", x, dim=[0, 2])
    yield normalize("eps-wins", x, eps=1.25)
    yield normalize("0-d", array(-2), dim=0)
    for p in [0, -1, -INF]:
        yield normalize(f"p-of-{p}", x, p=p)
    yield normalize.refused("dim-out-of-range", ones(3))
