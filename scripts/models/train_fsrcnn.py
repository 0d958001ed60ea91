"""Trains the sample FSRCNN on three of the sample photos, in a few minutes on one thread."""

import argparse
import random
import time
from pathlib import Path

import torch
from fsrcnn import SCALE, WEIGHTS, bicubic, brightness, crop_to_scale, fsrcnn, psnr, read_photo, shrink
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils import parametrize

# coffee.jpg is itself enlarged, so it has no fine detail to learn or to test on.
TRAINING_PHOTOS = {"astronaut": 4, "rocket": 1, "brick": 1}  # how often each is drawn: the rocket's is mostly sky
HELD_OUT_PHOTO = "chelsea"
PATCH = 24
BATCH = 6


class EdgeFilters(nn.Module):
    """Makes every filter but the first blind to flat brightness, which would otherwise swamp the gradients."""

    def forward(self, weight: Tensor) -> Tensor:
        return torch.cat([weight[:1], 3 * (weight[1:] - weight[1:].mean((2, 3), keepdim=True))])


@torch.no_grad()
def start_as_bilinear(model: nn.Sequential) -> None:
    """Channel 0 carries the picture through to a bilinear kernel, so that training only has to add detail."""
    for layer in model[:-1:2]:
        side = layer.kernel_size[0]
        if side == 3:
            layer.weight.mul_(0.5).add_(nn.init.dirac_(torch.empty_like(layer.weight)))
        layer.weight[0] = 0
        layer.weight[1:, 0] *= layer is model[0]
        layer.weight[0, 0, side // 2, side // 2] = 1
        layer.bias.zero_()
    ramp = (1 - (torch.arange(9) - 4).abs() / SCALE).clamp(min=0)
    model[-1].weight.zero_()[0, 0] = ramp.outer(ramp)
    model[-1].bias.zero_()


def training_pairs() -> list[tuple[Tensor, Tensor]]:
    pairs = []
    for name, share in TRAINING_PHOTOS.items():
        photo = read_photo(name)
        for zoom in (1, 0.85, 0.7, 0.55, 0.4):
            resized = F.interpolate(photo, scale_factor=zoom, mode="bicubic", antialias=True).clamp(0, 1)
            for shift, plane in enumerate([brightness(resized), resized[:, :1], resized[:, 2:]]):
                large = crop_to_scale(plane[..., shift:, shift:])
                pairs += [(shrink(large), large)] * share
    return pairs


def draw_patch(pairs: list[tuple[Tensor, Tensor]]) -> tuple[Tensor, Tensor]:
    small, large = random.choice(pairs)
    top, left = (random.randrange(side - PATCH + 1) for side in small.shape[-2:])
    turns, mirror, negative = random.randrange(4), random.random() < 0.5, random.random() < 0.3

    def cut(image: Tensor, scale: int) -> Tensor:
        patch = image.narrow(2, top * scale, PATCH * scale).narrow(3, left * scale, PATCH * scale).rot90(turns, (2, 3))
        patch = patch.flip(3) if mirror else patch
        return 1 - patch if negative else patch

    return cut(small, 1), cut(large, SCALE)


def predict(model: nn.Sequential, small: Tensor) -> Tensor:
    """model(small), with the last layer as a convolution and a pixel shuffle, which PyTorch trains faster."""
    last = model[-1]
    weight = last.weight.view(-1, 3, SCALE, 3, SCALE).flip(1, 3).permute(2, 4, 0, 1, 3).flatten(0, 1)
    return F.pixel_shuffle(F.conv2d(model[:-1](small), weight, padding=1), SCALE) + last.bias


def train(model: nn.Sequential, steps: int) -> None:
    pairs = training_pairs()
    # A patch is mostly border and a photo is not.
    emphasis = F.pad(torch.ones((PATCH - 4) * SCALE, (PATCH - 4) * SCALE), [2 * SCALE] * 4, value=0.2)
    parametrize.register_parametrization(model[0], "weight", EdgeFilters())
    groups = [{"params": model[:-1].parameters()}, {"params": model[-1].parameters()}]
    optimizer = torch.optim.Adam(groups, betas=(0.9, 0.99), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, [3e-3, 6e-4], total_steps=steps, pct_start=0.05, anneal_strategy="linear", cycle_momentum=False
    )
    for step in range(1, steps + 1):
        small, large = (torch.cat(side) for side in zip(*(draw_patch(pairs) for _ in range(BATCH)), strict=True))
        errors = ((predict(model, small) - large).square() * emphasis).mean((1, 2, 3))
        optimizer.zero_grad()
        # The root keeps smooth patches from being drowned out by busy ones.
        (errors + 1e-5).sqrt().mean().backward()
        optimizer.step()
        schedule.step()
        if step % 500 == 0:
            print(f"step {step} of {steps}, {time.process_time():.0f} s", flush=True)
    parametrize.remove_parametrizations(model[0], "weight")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=6000)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    random.seed(0)

    model = fsrcnn()
    start_as_bilinear(model)
    train(model, arguments.steps)
    metadata = {"trained_on": ", ".join(TRAINING_PHOTOS), "steps": str(arguments.steps)}
    save_file(model.state_dict(), arguments.out, metadata)

    for name in [*TRAINING_PHOTOS, HELD_OUT_PHOTO]:
        truth = crop_to_scale(brightness(read_photo(name)))
        small = shrink(truth)
        print(f"{name}: FSRCNN {psnr(model(small), truth):.2f} dB, bicubic {psnr(bicubic(small), truth):.2f} dB")


if __name__ == "__main__":
    main()
