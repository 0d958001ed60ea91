"""Functions that PyTorch lacks, spelt out in its operators. An image is a uint8 tensor of [H, W, 4]."""

from collections.abc import Iterator

import numpy as np
import torch
import torch.nn.functional as F

from cases.case import Case
from cases.draw import INF, NAN, Draw, array
from cases.pytorch import oracle

ROUNDS = 6


def answer_from(image, channels=3, range=(0, 1), mean=(0,), std=(1,), **resize):
    planes = image.permute(2, 0, 1)
    if len(planes) < 4:
        planes = torch.cat([planes.expand(3, -1, -1), torch.full_like(planes[:1], 255)])
    planes = planes[None, :channels] / 255 * (range[1] - range[0]) + range[0]
    if resize:
        planes = F.interpolate(planes, **{"mode": "bilinear", **resize})
    return (planes - torch.tensor(mean).view(-1, 1, 1)) / torch.tensor(std).view(-1, 1, 1)


def answer_to(x, range=(0, 1)):
    planes = x.reshape(-1, *x.shape[-2:])
    levels = ((planes - range[0]) / (range[1] - range[0]) * 255).nan_to_num(0).clamp(0, 255).round()
    image = torch.full([4, *x.shape[-2:]], 255.0, dtype=x.dtype)
    image[: max(len(planes), 3)] = levels
    return image.permute(1, 2, 0).to(torch.uint8)


def answer_theta(matrix, input_size, output_size, align_corners=False, inverse_map=False):
    def to_pixels(height, width):
        x, y = (width - align_corners) / 2, (height - align_corners) / 2
        return torch.tensor([[x, 0, (width - 1) / 2], [0, y, (height - 1) / 2], [0, 0, 1]], dtype=torch.float64)

    whole = torch.cat([matrix.double(), torch.tensor([[0, 0, 1]])])
    backwards = whole if inverse_map else whole.inverse()
    return (to_pixels(*input_size).inverse() @ backwards @ to_pixels(*output_size))[None, :2].to(matrix.dtype)


def answer_grid(matrix, input_size, output_size, align_corners=False, inverse_map=False):
    whole = torch.cat([matrix.double(), torch.tensor([[0, 0, 1]])])[:3]
    y, x = torch.meshgrid(*(torch.arange(side, dtype=torch.float64) for side in output_size), indexing="ij")
    points = torch.stack([x, y, torch.ones_like(x)], -1) @ (whole if inverse_map else whole.inverse()).T
    sides = torch.tensor(input_size[::-1])
    pixels = points[..., :2] / points[..., 2:]
    return ((2 * pixels + 1 - sides) / (sides - int(align_corners)))[None].to(matrix.dtype)


def answer_warp(image, map, size=None, inverse_map=False, align_corners=False, **options):
    sides = list(image.shape[:2])
    grid = map if map.dim() == 4 else answer_grid(map, sides, size or sides, align_corners, inverse_map)
    levels = F.grid_sample(image.permute(2, 0, 1)[None].double(), grid.double(), align_corners=align_corners, **options)
    return levels[0].permute(1, 2, 0).clamp(0, 255).round().to(torch.uint8)


from_image = oracle("fromImageData", answer_from, 5e-7)
to_image = oracle("toImageData", answer_to)
grid = oracle("perspectiveGrid", answer_grid, 1e-6)
warp = oracle("warpImage", answer_warp)
theta = oracle("thetaFromPixelMatrix", answer_theta, 1e-6)


def random(draw: Draw) -> Iterator[Case]:
    sides = [draw.size(2), draw.width()]
    image = draw.multiples([*sides, 4], 0, 255).astype("uint8")
    forms = [{}, {"channels": 4, "range": [-1, 1]}, {"mean": [0.485, 0.456, 0.406], "std": [0.229, 0.224, 0.225]}]
    yield from_image("random", image, **draw.cycle(forms))
    # A quarter of a level from any tie.
    levels = draw.multiples([*draw.cycle([[1, 3], [4], [1], []]), *sides], -9, 264) + 0.25
    yield to_image("random", levels / 255)
    yield to_image("range", levels / 127.5 - 1, range=[-1, 1])
    matrix = draw.values([2, 3]) + array([[3, 0, 0], [0, 3, 0]], draw.dtype)
    sizes = [[1 + draw.size(20), 1 + draw.size(20)] for _ in range(2)]
    yield theta("random", matrix, *sizes, align_corners=draw.one_in(2), inverse_map=draw.one_in(2))
    homography = np.vstack([matrix, array([[0.004, -0.003, 1]], draw.dtype)])
    yield grid("random", homography, *sizes, align_corners=draw.one_in(2), inverse_map=draw.one_in(2))
    yield grid("affine", matrix, *sizes)
    yield from_image("fewer-bytes", image[..., : draw.cycle([3, 1])].copy(), channels=draw.cycle([3, 3, 4]))
    resizes = [{}, {"antialias": True}, {"mode": "bicubic"}, {"mode": "nearest"}, {"mode": "area"}]
    photo = draw.multiples([draw.size(40), draw.width(), draw.cycle([4, 3])], 0, 255).astype("uint8")
    yield from_image("resized", photo, size=sizes[0], tolerance=1e-5, **draw.cycle(resizes))


def named(draw: Draw) -> Iterator[Case]:
    # Levels that are multiples of 16, sampled at quarters of a pixel, give whole levels: nothing is left to rounding.
    image = (16 * draw.multiples([7, 19, 4], 0, 15)).astype("uint8")
    backwards = array([[0.75, 0.25, -2.25], [-0.25, 1.25, 1.5]])
    for padding in ["zeros", "border", "reflection"]:
        yield warp(padding, image, backwards, size=[9, 26], inverse_map=True, padding_mode=padding)
    yield warp("homography", image, array([[4, 0, 2], [0, 4, -1], [0, 0, 2]]), size=[14, 37])
    yield warp("nearest", image, array([[1, 0, 2.25], [0, 1, -1.25]]), mode="nearest")
    yield warp("grid", image[:5, :17].copy(), draw.multiples([1, 3, 20, 2], -9, 9) / 8, align_corners=True)
    yield warp.refused_only_here("singular", image, array([[1, 2, 0], [2, 4, 0]]))
    yield warp.refused_only_here("not-a-matrix", image, array([[1, 0], [0, 1]]))
    yield to_image("non-finite", array([[NAN, INF, -INF]]))
