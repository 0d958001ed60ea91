"""Small networks of several kinds, and their export from PyTorch."""

import warnings

import onnx
import torch
import torch.nn.functional as F
from torch import nn


class SqueezeExcite(nn.Module):
    def __init__(self, width=8):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, width, 3, 2, 1), nn.BatchNorm2d(width), nn.Hardswish())
        self.depthwise = nn.Sequential(nn.Conv2d(width, width, 5, 1, 2, groups=width), nn.SiLU())
        self.gate = nn.Sequential(
            nn.AdaptiveAvgPool2d(1), nn.Conv2d(width, 2, 1), nn.ReLU(), nn.Conv2d(2, width, 1), nn.Hardsigmoid()
        )
        self.head = nn.Linear(width, 5)

    def forward(self, x):
        x = self.stem(x)
        y = self.depthwise(x)
        return self.head((x + y * self.gate(y)).mean((2, 3))).softmax(1)


class ConvNeXt(nn.Module):
    def __init__(self, width=8):
        super().__init__()
        self.stem = nn.Conv2d(3, width, 2, 2)
        self.depthwise = nn.Conv2d(width, width, 7, padding=3, groups=width)
        self.mlp = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )
        self.gain = nn.Parameter(torch.rand(width))
        self.head = nn.Sequential(nn.GroupNorm(2, width), nn.Conv2d(width, 4, 3, 2, groups=2))

    def forward(self, x):
        x = self.stem(x)
        return self.head(x + (self.mlp(self.depthwise(x).permute(0, 2, 3, 1)) * self.gain).permute(0, 3, 1, 2))


class Shuffle(nn.Module):
    def __init__(self, width=8):
        super().__init__()
        half = width // 2
        self.stem = nn.Sequential(nn.Conv2d(3, width, 3, padding=1), nn.ReLU6(), nn.MaxPool2d(3, 2, 1))
        self.branch = nn.Sequential(
            nn.Conv2d(half, half, 1), nn.ReLU(), nn.Conv2d(half, half, 3, padding=2, dilation=2, groups=half)
        )
        self.head = nn.Sequential(nn.AvgPool2d(2), nn.Conv2d(width, 4, 1, groups=2), nn.PixelShuffle(2))

    def forward(self, x):
        x = self.stem(x)
        kept, changed = x[:, :4], x[:, 4:]
        x = torch.cat([kept, self.branch(changed)], 1)
        n, c, h, w = x.shape
        return self.head(x.view(n, 2, -1, h, w).transpose(1, 2).reshape(n, c, h, w))


class Attention(nn.Module):
    def __init__(self, width=8):
        super().__init__()
        self.patches = nn.Conv2d(3, width, 4, 4)
        self.token = nn.Parameter(torch.randn(1, 1, width))
        self.norm = nn.LayerNorm(width)
        self.qkv = nn.Linear(width, 3 * width)
        self.mlp = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width), nn.GELU("tanh"))

    def forward(self, x):
        x = self.patches(x).flatten(2).transpose(1, 2)
        x = torch.cat([self.token.expand(x.shape[0], -1, -1), x], 1)
        n, tokens, width = x.shape
        qkv = self.qkv(self.norm(x)).reshape(n, tokens, 3, 2, -1).permute(2, 0, 3, 1, 4)
        weights = (qkv[0] @ qkv[1].transpose(2, 3) * 0.5).softmax(3)
        x = x + (weights @ qkv[2]).transpose(1, 2).reshape(n, tokens, width)
        return F.normalize((x + self.mlp(x))[:, 0])


class Encoder(nn.Module):
    """PyTorch's own attention, which each exporter takes apart in its own way."""

    def __init__(self, width=8):
        super().__init__()
        self.patches = nn.Conv2d(3, width, 4, 4)
        self.layer = nn.TransformerEncoderLayer(width, 2, 16, batch_first=True)

    def forward(self, x):
        return self.layer(self.patches(x).flatten(2).transpose(1, 2)).mean(1)


class Flow(nn.Module):
    """Coarse to fine: warps the second frame's features, correlates them with the first's, and refines."""

    def __init__(self, width=4, levels=2, reach=1):
        super().__init__()
        self.reach = reach
        self.down = nn.ModuleList(nn.Conv2d(width if level else 3, width, 3, 2, 1) for level in range(levels))
        self.refine = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d((2 * reach + 1) ** 2 + width + 2, width, 3, padding=1),
                nn.LeakyReLU(0.1),
                nn.Conv2d(width, 2, 3, padding=1),
            )
            for _ in range(levels)
        )

    def correlate(self, a, b):
        h, w = a.shape[2:]
        b = F.pad(b, [self.reach] * 4)
        shifts = range(2 * self.reach + 1)
        return torch.cat([(a * b[:, :, y : y + h, x : x + w]).mean(1, True) for y in shifts for x in shifts], 1)

    @staticmethod
    def warp(image, flow):
        h, w = image.shape[2:]
        x = (torch.arange(w).view(1, 1, -1) + flow[:, 0] + 0.5) / w
        y = (torch.arange(h).view(1, -1, 1) + flow[:, 1] + 0.5) / h
        return F.grid_sample(image, 2 * torch.stack([x, y], 3) - 1, padding_mode="border", align_corners=False)

    def forward(self, first, second):
        pyramid = [(first, second)]
        for down in self.down:
            pyramid.append([F.leaky_relu(down(frame), 0.1) for frame in pyramid[-1]])
        flow = torch.zeros_like(pyramid[-1][0][:, :2])
        for (a, b), refine in zip(pyramid[:0:-1], self.refine, strict=True):
            flow = flow + refine(torch.cat([self.correlate(a, self.warp(b, flow)), a, flow], 1))
            flow = 2 * F.interpolate(flow, scale_factor=2.0, mode="bilinear")
        return flow, self.warp(second, flow)


class Segmenter(nn.Module):
    def __init__(self, width=4):
        super().__init__()
        self.down = nn.Sequential(
            nn.ReflectionPad2d(1), nn.Conv2d(3, width, 3, 2), nn.InstanceNorm2d(width, affine=True), nn.PReLU(width)
        )
        self.up = nn.Sequential(nn.ConvTranspose2d(width, width, 3, 2, 1, 1), nn.BatchNorm2d(width), nn.ELU())
        self.head = nn.Conv2d(2 * width + 3, 3, 1)

    def forward(self, x):
        y = self.down(x)
        scores = self.head(torch.cat([x, self.up(y), F.interpolate(y, scale_factor=2.0)], 1))
        return scores.log_softmax(1), scores.argmax(1)


# Each with the oldest opset that has its operators.
NETWORKS = {
    "squeeze-excite": (SqueezeExcite, 9),
    "convnext": (ConvNeXt, 9),
    "shuffle": (Shuffle, 9),
    "attention": (Attention, 9),
    "encoder": (Encoder, 14),
    "flow": (Flow, 16),
    "segmenter": (Segmenter, 9),
}


def export(path, name, opset, *, dynamo=False, free=False, half=False):
    """Writes the model, and gives inputs for it: of several sizes, if those are free."""
    torch.manual_seed(0)
    network = NETWORKS[name][0]().eval()
    for norm in (module for module in network.modules() if isinstance(module, nn.BatchNorm2d)):
        norm.running_mean.normal_(0, 0.2)
        norm.running_var.uniform_(0.5, 2)
    names = ["first", "second"] if name == "flow" else ["image"]
    shapes = [(2, 3, 12, 16), (1, 3, 20, 8)] if free else [(1, 3, 12, 16)]
    inputs = [{key: torch.randint(-8, 8, shape) / 8 for key in names} for shape in shapes]
    sizes = {}
    if free and dynamo:
        sizes["dynamic_shapes"] = [dict.fromkeys((0, 2, 3), torch.export.Dim.DYNAMIC) for _ in names]
    elif free:
        sizes["dynamic_axes"] = {key: {0: "batch", 2: "height", 3: "width"} for key in names}
    with warnings.catch_warnings(action="ignore"):
        example = tuple(inputs[0].values())
        torch.onnx.export(
            network, example, path, input_names=names, opset_version=opset, dynamo=dynamo, verbose=False, **sizes
        )
    model = onnx.load(path)
    # They have the paths of this machine.
    for part in [model.graph, *model.graph.node, *model.graph.input, *model.graph.output, *model.graph.initializer]:
        part.ClearField("metadata_props")
    model.graph.ClearField("value_info")
    if half:
        store_as_float16(model.graph)
    path.with_suffix(".onnx.data").unlink(missing_ok=True)
    onnx.save(model, path, save_as_external_data=dynamo, location=f"{path.name}.data", size_threshold=128)
    return [{key: value.numpy() for key, value in given.items()} for given in inputs]


def store_as_float16(graph):
    for weight in (tensor for tensor in graph.initializer if tensor.data_type == onnx.TensorProto.FLOAT):
        name = weight.name
        weight.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(weight).astype("f2"), f"{name}.half"))
        graph.node.insert(0, onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
