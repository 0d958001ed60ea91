"""Writes the made-up files of files/, and records what Pillow, NumPy and PyTorch make of every file there."""

import csv
import struct
import sys
import zlib
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageCms, ImageOps
from safetensors.torch import load_file, save_file
from torch.nn import functional as F

sys.path.insert(0, str(Path(__file__).parents[3] / "scripts" / "models"))
import fsrcnn as model  # noqa: E402

FILES = Path(__file__).parent / "files"
POOLED = (3, 5)
ADAM7 = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2), (1, 0, 2, 1)]


def write_png(name, samples, colour_type, depth, interlaced=False):
    """For what Pillow cannot write: 16-bit colour, and interlacing."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    def packed(row):
        return (np.packbits(row) if depth == 1 else row.astype(f">u{depth // 8}")).tobytes()

    passes = [samples[y::down, x::across] for y, x, down, across in ADAM7] if interlaced else [samples]
    data = b"".join(b"\0" + packed(row) for rows in passes for row in rows)
    header = struct.pack(">IIBBBBB", samples.shape[1], samples.shape[0], depth, colour_type, 0, 0, interlaced)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(data)) + chunk(b"IEND", b"")
    (FILES / "images" / name).write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)


def swapped_profile():
    """sRGB with red and blue exchanged, so that any colour conversion shows."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    profile[24:36] = struct.pack(">6H", 2026, 1, 1, 0, 0, 0)
    return bytes(profile).replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")


def make_files():
    """Gives the samples of the files that Pillow would cut to 8 bits."""
    random = np.random.default_rng(0)
    rgba = Image.fromarray(random.integers(0, 256, (9, 11, 4), np.uint8))
    folder = FILES / "images"
    rgba.save(folder / "alpha.png")
    rgba.save(folder / "alpha.webp", lossless=True, exact=True)
    rgba.save(folder / "lossy.webp", icc_profile=swapped_profile())
    rgba.convert("LA").save(folder / "grey-alpha.png")
    rgba.quantize(12).save(folder / "palette.png")
    rgba.convert("L").convert("RGB").save(folder / "grey-as-rgb.jpg")
    rgba.convert("L").save(folder / "grey.jpg", progressive=True)
    turned = Image.Exif()
    turned[0x0112] = 6
    rgba.convert("RGB").save(folder / "profiled.jpg", icc_profile=swapped_profile(), exif=turned)
    write_png("interlaced-1-bit.png", random.integers(0, 2, (9, 11)), 0, 1, interlaced=True)
    deep = {"colour-16-bit.png": (3, 2), "alpha-16-bit.png": (4, 6), "grey-alpha-16-bit.png": (2, 4)}
    samples = {name: random.integers(0, 65536, (9, 11, channels)) for name, (channels, _) in deep.items()}
    for name, (_, colour_type) in deep.items():
        write_png(name, samples[name], colour_type, 16, interlaced=colour_type == 6)
    np.save(FILES / "arrays" / "channels-last.npy", random.normal(size=(2, 18, 7, 3)))
    np.save(FILES / "arrays" / "five-dimensions.npy", random.normal(size=(2, 2, 5, 6, 7)).astype(np.float32))
    return samples


def read_image(file, deep):
    image = ImageOps.exif_transpose(Image.open(file))
    image = image.convert({"P": "RGBA", "1": "L"}.get(image.mode, image.mode))
    samples = np.atleast_3d(deep.get(file.name, np.asarray(image)))
    pixels = torch.from_numpy(samples.astype(np.float32)).permute(2, 0, 1)[None]
    return pixels / 255 if samples.dtype == np.uint8 else pixels


def read_array(file):
    values = torch.from_numpy(np.load(file)).float()
    return values.movedim(-1, -3) if file.stem == "channels-last" else values


def pooled(values):
    planes = values.reshape(1, -1, *values.shape[-2:])
    output, indices = F.adaptive_max_pool2d(planes, POOLED, return_indices=True)
    unpooled = torch.zeros_like(planes).flatten(2).scatter(2, indices.flatten(2), output.flatten(2))
    shape = (*values.shape[:-2], *POOLED)
    return {"output": output.view(shape), "indices": indices.view(shape), "unpooled": unpooled.view(values.shape)}


def warped(values):
    theta = torch.tensor([[[1, 0, 0.5], [0, 1, 0]]]).expand(len(values), 2, 3)
    return F.grid_sample(values, F.affine_grid(theta, values.shape, align_corners=False), align_corners=False)


def stamped(values):
    """The weight of the preset “Stamps”, scaled to keep the brightness."""
    kernel = torch.tensor([[1, 2, 1], [2, 4, 2], [1, 2, 1]]) / 4
    return F.conv_transpose2d(values, kernel.expand(len(values), 1, 3, 3), stride=2, padding=1, groups=len(values))


@torch.no_grad()
def enlarged(pixels):
    network = model.fsrcnn()
    network.load_state_dict(load_file(model.WEIGHTS))
    colour, alpha = pixels[:, :3], pixels[:, 3:]
    brightness = model.brightness(colour)
    colour = model.bicubic(colour) + network(brightness) - model.bicubic(brightness)
    return torch.cat([colour, model.bicubic(alpha).clamp(0, 1)], 1) if alpha.numel() else colour


def pattern(height, width):
    """The picture that the tests draw for themselves, because a large one is too much to keep."""
    y, x = torch.meshgrid(torch.arange(height), torch.arange(width), indexing="ij")
    return torch.stack([(x * x + 3 * y) % 256, (x + y * y) % 256, (x * y) % 256, (x + 2 * y) % 256])[None] / 255


def newton(name, columns, delimiter=",", skip=1, end=None, thousands="", decimal="."):
    """The first of `columns` holds the counts."""
    rows = list(csv.reader((FILES / "tables" / name).read_text("utf-8-sig").splitlines(), delimiter=delimiter))
    cells = [[row[at].replace(thousands, "").replace(decimal, ".") for at in columns] for row in rows[skip:end]]
    table = np.array(cells, float)
    counts, x = table[:, 0], np.c_[np.ones(len(table)), table[:, 1:]]
    best = np.r_[np.log(counts.mean()), np.zeros(len(columns) - 1)]
    for _ in range(30):
        rates = np.exp(x @ best)
        best += np.linalg.solve(x.T @ (rates[:, None] * x), x.T @ (counts - rates))
    return torch.from_numpy(best)


def tables():
    readings = {
        "point-thousands.csv": {"columns": [0, 1, 2], "delimiter": ";", "thousands": "."},
        "comma-thousands.csv": {"columns": [0, 1, 2], "thousands": ","},
        "dotted-dates.csv": {"columns": [1, 2, 3, 4], "delimiter": ";", "decimal": ","},
        "category-average.csv": {"columns": [1, 2, 3, 4]},
        "totals-row.csv": {"columns": [1, 2, 3, 4], "delimiter": ";", "decimal": ",", "end": -1},
        "wide-title.csv": {"columns": [0, 1], "skip": 2},
        "correlated.csv": {"columns": [0, 1, 2, 3]},
    }
    recorded = {name: newton(name, **reading) for name, reading in readings.items()}
    pairs = np.loadtxt(FILES / "tables" / "counts-and-predictions.csv", np.float32, delimiter=",", skiprows=1)
    counts, rates = torch.from_numpy(pairs).T
    return recorded | {"counts-and-predictions.csv": F.poisson_nll_loss(rates, counts, False, reduction="none")}


def main():
    deep = make_files()
    inputs = {file.name: read_image(file, deep) for file in sorted((FILES / "images").iterdir())}
    inputs |= {file.name: read_array(file) for file in sorted((FILES / "arrays").iterdir())}
    transparent = inputs.pop("black-on-transparent.png")
    recorded = tables()
    for name, values in inputs.items():
        recorded |= {f"{name} {part}": result for part, result in ({"input": values} | pooled(values)).items()}
    recorded |= {
        "batch.npy warped": warped(inputs["batch.npy"]),
        "eight-channels.npy stamped": stamped(inputs["eight-channels.npy"]),
        "deep-and-small.npy channels last": pooled(inputs["deep-and-small.npy"].permute(2, 0, 1))["output"],
        "alpha.png enlarged": enlarged(inputs["alpha.png"]),
        "black-on-transparent.png enlarged": enlarged(transparent)[..., ::9, ::9],
        "pattern enlarged": enlarged(pattern(400, 600))[..., ::23, ::23],
        "pattern scaled down": F.interpolate(pattern(1500, 2000), (1247, 1662), mode="bilinear", antialias=True)[
            ..., ::43, ::43
        ],
    }
    tensors = {name: values.contiguous().clone() for name, values in recorded.items()}
    save_file(tensors, FILES / "recorded.safetensors", {"source": f"PyTorch {torch.__version__}"})


if __name__ == "__main__":
    main()
