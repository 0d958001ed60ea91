"""The models of examples/ in PyTorch. Records a narrow checkpoint of each, an input and its output in data/."""

import runpy
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional as F

DATA = Path(__file__).parent / "data"


def conv(inputs, outputs, side, stride=1):
    return nn.Conv2d(inputs, outputs, side, stride, side // 2, bias=False)


class BasicBlock(nn.Module):
    def __init__(self, inputs, outputs, stride):
        super().__init__()
        self.conv1 = conv(inputs, outputs, 3, stride)
        self.bn1 = nn.BatchNorm2d(outputs)
        self.conv2 = conv(outputs, outputs, 3)
        self.bn2 = nn.BatchNorm2d(outputs)
        self.downsample = (
            nn.Sequential(conv(inputs, outputs, 1, stride), nn.BatchNorm2d(outputs)) if stride > 1 else nn.Identity()
        )

    def forward(self, x):
        y = self.bn1(self.conv1(x)).relu()
        return (self.bn2(self.conv2(y)) + self.downsample(x)).relu()


def stage(inputs, outputs, stride):
    return nn.Sequential(BasicBlock(inputs, outputs, stride), BasicBlock(outputs, outputs, 1))


class ResNet18(nn.Module):
    def __init__(self, classes=1000, width=64):
        super().__init__()
        self.conv1 = conv(3, width, 7, 2)
        self.bn1 = nn.BatchNorm2d(width)
        self.layer1 = stage(width, width, 1)
        self.layer2 = stage(width, 2 * width, 2)
        self.layer3 = stage(2 * width, 4 * width, 2)
        self.layer4 = stage(4 * width, 8 * width, 2)
        self.fc = nn.Linear(8 * width, classes)

    def forward(self, x):
        x = F.max_pool2d(self.bn1(self.conv1(x)).relu(), 3, 2, 1)
        x = self.layer4(self.layer3(self.layer2(self.layer1(x))))
        return self.fc(F.adaptive_avg_pool2d(x, 1).flatten(1))


def double_conv(inputs, outputs):
    def layers(channels):
        return nn.Conv2d(channels, outputs, 3, padding=1), nn.BatchNorm2d(outputs), nn.ReLU()

    return nn.Sequential(*layers(inputs), *layers(outputs))


class Up(nn.Module):
    def __init__(self, outputs):
        super().__init__()
        self.up = nn.ConvTranspose2d(2 * outputs, outputs, 2, stride=2)
        self.conv = double_conv(2 * outputs, outputs)

    def forward(self, x, skip):
        return self.conv(torch.cat([skip, self.up(x)], 1))


class UNet(nn.Module):
    def __init__(self, width=16):
        super().__init__()
        self.down = nn.ModuleList([double_conv(3, width), *(double_conv(n * width, 2 * n * width) for n in (1, 2, 4))])
        self.up = nn.ModuleList(Up(n * width) for n in (4, 2, 1))
        self.head = nn.Conv2d(width, 1, 1)

    def forward(self, image):
        full = self.down[0](image)
        half = self.down[1](F.max_pool2d(full, 2))
        quarter = self.down[2](F.max_pool2d(half, 2))
        x = self.down[3](F.max_pool2d(quarter, 2))
        x = self.up[0](x, quarter)
        x = self.up[1](x, half)
        x = self.up[2](x, full)
        return self.head(x).sigmoid()


class ChannelAttention(nn.Module):
    def __init__(self, channels):
        super().__init__()
        self.gate = nn.Sequential(
            nn.Conv2d(channels, channels // 4, 1), nn.ReLU(), nn.Conv2d(channels // 4, channels, 1)
        )

    def forward(self, x):
        scores = self.gate(F.adaptive_avg_pool2d(x, 1)) + self.gate(F.adaptive_max_pool2d(x, 1))
        return x * scores.sigmoid()


class SpatialTransformer(nn.Module):
    def __init__(self):
        super().__init__()
        self.features = nn.Sequential(nn.Conv2d(3, 8, 5), nn.MaxPool2d(2), nn.ReLU(), nn.Conv2d(8, 16, 3), nn.ReLU())
        self.attention = ChannelAttention(16)
        self.locate = nn.Sequential(
            nn.AdaptiveMaxPool2d(3), nn.Flatten(), nn.Linear(144, 16), nn.ReLU(), nn.Linear(16, 6)
        )

    def forward(self, x):
        theta = self.locate(self.attention(self.features(x))).view(-1, 2, 3)
        return F.grid_sample(x, F.affine_grid(theta, x.shape, align_corners=False), align_corners=False)


class Denoiser(nn.Module):
    """The README's."""

    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.Conv2d(3, 8, 3, padding=1), nn.BatchNorm2d(8), nn.ReLU())
        self.head = nn.Conv2d(8, 3, 1)

    def forward(self, x):
        return x - self.head(self.body(x))


def pictures(count, *size):
    """Smooth, as photos are."""
    return F.interpolate(torch.randn(count, 3, 8, 8), size, mode="bicubic")


def record(name, model, count, *size):
    """The weights are random, and the statistics those of a few batches, so that every layer shapes the output."""
    for norm in (part for part in model.modules() if isinstance(part, nn.BatchNorm2d)):
        nn.init.normal_(norm.weight, 1, 0.2)
        nn.init.normal_(norm.bias, 0, 0.2)
    for _ in range(50):
        model(pictures(8, *size))
    # Half precision keeps the files small. The model then runs on the rounded weights.
    torch.save(model.half().state_dict(), DATA / f"{name}.pth")
    x = pictures(count, *size)
    np.save(DATA / f"{name}-input.npy", x.numpy())
    np.save(DATA / f"{name}-output.npy", model.float().eval()(x).numpy())


@torch.no_grad()
def main():
    torch.set_num_threads(1)
    torch.manual_seed(0)
    record("resnet18", ResNet18(classes=10, width=4), 1, 37, 49)
    record("unet", UNet(width=4), 1, 24, 40)
    transformer = SpatialTransformer()
    # Near the identity, where training starts, so that the grid covers the picture.
    transformer.locate[-1].bias.copy_(torch.eye(2, 3).flatten())
    record("spatial-transformer", transformer, 2, 20, 26)
    record_steps = runpy.run_path(DATA.parents[2] / "examples/record_steps.py")["record_steps"]
    x = torch.from_numpy(np.load(DATA / "spatial-transformer-input.npy"))
    np.savez_compressed(DATA / "spatial-transformer-steps.npz", **record_steps(transformer, x))

    denoiser = Denoiser().eval()
    torch.save(denoiser.state_dict(), DATA / "denoiser.pth")
    print(f"The README's model must print {denoiser(torch.ones(1, 3, 64, 64)).mean():.4f}")


if __name__ == "__main__":
    main()
