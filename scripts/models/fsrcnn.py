"""FSRCNN(56, 12, 4) of Dong, Loy and Tang (2016) at scale 3, and the photos as it sees them."""

from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional as F

PUBLIC = Path(__file__).parents[2] / "web" / "public"
WEIGHTS = PUBLIC / "models" / "fsrcnn-x3.safetensors"
SCALE = 3
LUMA = torch.tensor([0.299, 0.587, 0.114]).view(1, 3, 1, 1)


def fsrcnn() -> nn.Sequential:
    """Takes brightness from 0 to 1 as [N, 1, H, W]."""
    layers: list[nn.Module] = []
    for inputs, outputs, side in [(1, 56, 5), (56, 12, 1), *[(12, 12, 3)] * 4, (12, 56, 1)]:
        layers += [nn.Conv2d(inputs, outputs, side, padding=side // 2), nn.PReLU(outputs)]
    return nn.Sequential(*layers, nn.ConvTranspose2d(56, 1, 9, stride=SCALE, padding=3))


def read_photo(name: str) -> Tensor:
    """A sample photo as [1, 3, H, W], from 0 to 1."""
    pixels = np.array(Image.open(PUBLIC / "samples" / f"{name}.jpg").convert("RGB"))
    return torch.from_numpy(pixels).permute(2, 0, 1)[None].contiguous() / 255


def brightness(photo: Tensor) -> Tensor:
    return F.conv2d(photo, LUMA)


def crop_to_scale(image: Tensor) -> Tensor:
    return image[..., : image.shape[-2] // SCALE * SCALE, : image.shape[-1] // SCALE * SCALE]


def shrink(image: Tensor) -> Tensor:
    return F.interpolate(image, [side // SCALE for side in image.shape[-2:]], mode="bicubic", antialias=True)


def bicubic(image: Tensor) -> Tensor:
    return F.interpolate(image, scale_factor=SCALE, mode="bicubic")


def psnr(image: Tensor, truth: Tensor) -> float:
    return -10 * F.mse_loss(image.clamp(0, 1), truth).log10().item()
