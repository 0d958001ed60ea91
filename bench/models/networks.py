"""The benchmark's networks in PyTorch, with seeded random weights."""

import torch
import torch.nn.functional as F
import torchvision
from torch import nn


def conv_norm_relu(inputs, outputs):
    return [nn.Conv2d(inputs, outputs, 3, padding=1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()]


def double_conv(inputs, outputs):
    return nn.Sequential(*conv_norm_relu(inputs, outputs), *conv_norm_relu(outputs, outputs))


def conv_prelu(inputs, outputs, stride=1):
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1), nn.PReLU(outputs))


class Residual(nn.Sequential):
    def forward(self, x):
        return x + super().forward(x)


class UNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.down = nn.ModuleList(double_conv(a, b) for a, b in [(3, 16), (16, 32), (32, 64), (64, 128)])
        self.up = nn.ModuleList(nn.ConvTranspose2d(2 * width, width, 2, 2) for width in (64, 32, 16))
        self.merge = nn.ModuleList(double_conv(2 * width, width) for width in (64, 32, 16))
        self.head = nn.Conv2d(16, 1, 1)

    def forward(self, x):
        skips = []
        for block in self.down[:-1]:
            skips.append(block(x))
            x = F.max_pool2d(skips[-1], 2)
        x = self.down[-1](x)
        for up, merge in zip(self.up, self.merge, strict=True):
            x = merge(torch.cat([skips.pop(), up(x)], 1))
        return self.head(x).sigmoid()


def dcgan():
    layers = [nn.ConvTranspose2d(100, 512, 4, bias=False)]
    for inputs, outputs in [(512, 256), (256, 128), (128, 64), (64, 3)]:
        layers += [nn.BatchNorm2d(inputs), nn.ReLU(), nn.ConvTranspose2d(inputs, outputs, 4, 2, 1, bias=False)]
    return nn.Sequential(*layers, nn.Tanh())


def upscaler():
    body = [conv_prelu(32 if index else 3, 32) for index in range(7)]
    return nn.Sequential(*body, nn.Conv2d(32, 12, 3, padding=1), nn.PixelShuffle(2))


def stylizer():
    def norm(width):
        return nn.InstanceNorm2d(width, affine=True)

    def conv(inputs, outputs, kernel, stride=1):
        return [nn.ReflectionPad2d(kernel // 2), nn.Conv2d(inputs, outputs, kernel, stride)]

    def down(inputs, outputs, kernel, stride=1):
        return [*conv(inputs, outputs, kernel, stride), norm(outputs), nn.ReLU()]

    def up(inputs, outputs):
        return [nn.ConvTranspose2d(inputs, outputs, 3, 2, 1, output_padding=1), norm(outputs), nn.ReLU()]

    encoder = [*down(3, 16, 7), *down(16, 32, 3, 2), *down(32, 64, 3, 2)]
    blocks = [Residual(*down(64, 64, 3), *conv(64, 64, 3), norm(64)) for _ in range(3)]
    return nn.Sequential(*encoder, *blocks, *up(64, 32), *up(32, 16), *conv(16, 3, 7), nn.Tanh())


class Interpolator(nn.Module):
    """The frame between two, by optical flow that is refined from coarse to fine."""

    scales = (4, 2, 1)

    def __init__(self, height=256, width=448):
        super().__init__()
        # After the first, a stage sees the two warped frames, and the flows and the mask so far.
        self.stages = nn.ModuleList(self.stage(inputs) for inputs in (6, 11, 11))
        identity = F.affine_grid(torch.eye(2, 3)[None], [1, 1, height, width], align_corners=True)
        self.register_buffer("identity", identity)
        self.register_buffer("pixel", torch.tensor([2 / (width - 1), 2 / (height - 1)]))

    @staticmethod
    def stage(inputs):
        body = [Residual(conv_prelu(32, 32)) for _ in range(4)]
        return nn.Sequential(
            conv_prelu(inputs, 16, 2), conv_prelu(16, 32, 2), *body, nn.ConvTranspose2d(32, 5, 4, 2, 1)
        )

    def warp(self, frame, flow):
        grid = self.identity + flow.permute(0, 2, 3, 1) * self.pixel
        return F.grid_sample(frame, grid, padding_mode="border", align_corners=True)

    def forward(self, frames):
        x, motion = frames, None
        for scale, stage in zip(self.scales, self.stages, strict=True):
            small = F.interpolate(x, scale_factor=1 / scale, mode="bilinear") if scale > 1 else x
            step = F.interpolate(stage(small), scale_factor=2.0 * scale, mode="bilinear")
            motion = step if motion is None else motion + step
            before, after = self.warp(frames[:, :3], motion[:, :2]), self.warp(frames[:, 3:], motion[:, 2:4])
            x = torch.cat([before, after, motion], 1)
        mask = motion[:, 4:].sigmoid()
        return before * mask + after * (1 - mask)


NETWORKS = {
    "resnet18": torchvision.models.resnet18,
    "mobilenet-v2": torchvision.models.mobilenet_v2,
    "unet": UNet,
    "dcgan": dcgan,
    "upscaler": upscaler,
    "stylizer": stylizer,
    "interpolator": Interpolator,
}


@torch.no_grad()
def build(name, shape):
    """The network in evaluation mode, with the same weights at every call."""
    torch.manual_seed(0)
    network = NETWORKS[name]()
    for layer in network.modules():
        if isinstance(layer, nn.BatchNorm2d | nn.InstanceNorm2d):
            layer.weight.uniform_(0.5, 1.0)
            layer.bias.uniform_(-0.2, 0.6)
            layer.momentum = 1.0
        elif isinstance(layer, nn.PReLU):
            layer.weight.uniform_(0.05, 0.4)
        elif isinstance(layer, nn.Conv2d) and name == "resnet18":
            # The default exporter mixes up the folded biases of convolutions that share an input and have none.
            layer.bias = nn.Parameter(0.1 * torch.randn(layer.out_channels))
        elif isinstance(layer, nn.Conv2d) and name == "upscaler":
            # It has no norms, and under the default weights its biases would drown the input.
            nn.init.kaiming_normal_(layer.weight, a=0.25)
    # One batch in training mode gives the batch norms statistics that keep every layer's values near 1.
    network.train()(torch.randn(4, *shape[1:]))
    return network.eval()
