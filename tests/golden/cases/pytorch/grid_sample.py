from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
import torch.nn.functional as F

from cases.case import Case
from cases.draw import INF, NAN, Draw, array, ones, row
from cases.pytorch import oracle

IMAGE_OPTIONS = [
    {"mode": mode, "padding_mode": padding, "align_corners": aligned}
    for mode, padding, aligned in product(
        ["bilinear", "nearest", "bicubic"], ["zeros", "border", "reflection"], [False, True]
    )
]
VOLUME_OPTIONS = [options for options in IMAGE_OPTIONS if options["mode"] != "bicubic"]
ROUNDS = 2 * len(IMAGE_OPTIONS)

grid_sample = oracle("gridSample", F.grid_sample)


def sample(name: str, image: np.ndarray, grid: np.ndarray, **options: object) -> Case:
    # One rounding of a pixel coordinate is worth more the larger the image is.
    tolerance = 0 if options.get("mode") == "nearest" else 1e-6 * max(10, *image.shape[2:])
    return grid_sample(name, image, grid, tolerance=tolerance, **options)


def random_grid(draw: Draw, shape: Sequence[int], options: dict[str, object]) -> np.ndarray:
    reach = draw.pick(1, 1.25, 1.25, 3)
    if options["mode"] == "nearest":
        # These become pixel coordinates with no rounding, so that a tie falls one way with or without FMA.
        return draw.multiples(shape, -reach, reach, 1 / 1024)
    return draw.reals(shape, -reach, reach)


def random(draw: Draw) -> Iterator[Case]:
    batch, options = draw.integer(1, 2), draw.cycle(IMAGE_OPTIONS)
    image = draw.values([batch, draw.integer(1, 3), draw.size(6), draw.width()])
    yield sample("random", image, random_grid(draw, [batch, draw.size(3), draw.width(), 2], options), **options)
    if draw.index % 3 == 0:
        options = VOLUME_OPTIONS[draw.index // 3 % len(VOLUME_OPTIONS)]
        volume = draw.values([batch, draw.integer(1, 2), draw.size(3), draw.size(3), draw.size(7)])
        grid = random_grid(draw, [batch, 2, draw.size(2), draw.width(), 3], options)
        yield sample("random-volume", volume, grid, **options)


def along_x(*xs: float) -> np.ndarray:
    return array([[[[x, 0] for x in xs]]])


def as_volume(image: np.ndarray, grid: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return image[:, :, None], np.concatenate([grid, np.zeros_like(grid[..., :1])], -1)[:, None]


def edges(options: dict[str, object]) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    # Both alignments then put every multiple of 1/4 on a pixel centre or on a tie between two.
    pixels = (3, 5, 9, 17, 33)[: 5 if options["align_corners"] else 4]
    quarters = along_x(*np.arange(-3.25, 3.5, 0.25))
    yield "centres-ties-and-edges", row(*pixels), quarters
    yield "one-pixel", row(6), quarters
    yield "infinite-first-pixel", row(INF, *pixels[1:]), quarters
    yield "infinite-last-pixel", row(*pixels[:-1], -INF), quarters
    yield "coordinates-not-finite", row(*pixels), along_x(NAN, INF, -INF, 0.5)
    if options["padding_mode"] != "reflection":
        yield "coordinates-huge", row(*pixels), along_x(2.0**31, -(2.0**31), 3e9, -4e12, 1e25, -1e25)


def near_ties(width: int) -> np.ndarray:
    ties = array((2 * np.arange(width - 1) + 1) / (width - 1) - 1)
    return along_x(*np.nextafter(ties, -2), *ties, *np.nextafter(ties, 2))


def named(draw: Draw) -> Iterator[Case]:
    for options in IMAGE_OPTIONS:
        suffix = "-".join(str(value).lower() for value in options.values())
        for name, image, grid in edges(options):
            yield sample(f"{name}-{suffix}", image, grid, **options)
            if options in VOLUME_OPTIONS:
                yield sample(f"volume-{name}-{suffix}", *as_volume(image, grid), **options)
    for width, padding in [(14, "zeros"), (23, "border"), (38, "reflection")]:
        options = {"mode": "nearest", "padding_mode": padding, "align_corners": True}
        yield sample(f"an-ulp-from-a-tie-{padding}", row(*range(width)), near_ties(width), **options)
    yield sample("coordinate-overflows", row(3, 5, 9, 17), along_x(3e38, -3e38))

    image, grid = draw.values([2, 3, 4, 5]), draw.reals([2, 3, 2, 2], -1.2, 1.2)
    yield sample("defaults", image, grid)
    yield sample("y-not-finite", image[:1], along_x(NAN, INF, -INF)[..., ::-1].copy(), padding_mode="border")
    yield sample("empty-batch", image[:0], grid[:0])
    yield sample("no-channels", image[:, :0], grid)
    yield sample("no-points", image, grid[:, :0])
    yield grid_sample.refused("no-rows", image[:, :, :0], grid)
    yield grid_sample.refused("unbatched", image[0], grid[0])
    yield grid_sample.refused("grid-does-not-broadcast", image, grid[:1])
    yield grid_sample.refused("three-coordinates-for-an-image", image, ones(2, 3, 2, 3))
    yield grid_sample.refused("image-grid-for-a-volume", image[:, :, None], grid)
    yield grid_sample.refused("grid-of-another-type", image, grid.astype("float64"))
    yield grid_sample.refused("integers", image.astype("int32"), grid.astype("int32"))
    yield grid_sample.refused("bicubic-volume", *as_volume(image, grid), mode="bicubic")
    yield grid_sample.mistyped("unknown-mode", image, grid, mode="linear")
    yield grid_sample.mistyped("unknown-padding", image, grid, padding_mode="wrap")
    yield grid_sample.mistyped("text-for-a-boolean", image, grid, align_corners="true")
    yield grid_sample.mistyped("key-in-pythons-spelling", image, grid, {"padding_mode": "border"})
