"""Writes the model page's test files: node scripts/python.mjs onnx tests/browser/playground/record_models.py

Given files of the Python that the page offers, it runs those instead, in their own folder, with `model` defined.
"""

import os
import runpy
import sys
from pathlib import Path

import numpy as np
import onnx
import torch
import torch.nn.functional as F
from onnx import helper
from PIL import Image
from torch import nn

FOLDER = Path(__file__).parent / "files/models"


class Layers(nn.Module):
    """Has a batch norm that the exporter folds, a module that runs twice, and each operator that has a page."""

    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, 6, 3, 2, 1), nn.BatchNorm2d(6))
        self.act = nn.ReLU(inplace=True)
        self.middle = nn.Conv2d(6, 6, 3, 1, 1)
        self.up = nn.ConvTranspose2d(6, 4, 4, 2, 1, groups=1)
        self.flow = nn.Conv2d(4, 2, 1)
        self.pool = nn.AdaptiveMaxPool2d(1)
        self.head = nn.Linear(3, 7)
        self.register_buffer("grid", F.affine_grid(torch.eye(2, 3)[None] * 1.6, [1, 3, 20, 24], align_corners=False))
        nn.init.uniform_(self.stem[1].weight, 0.5, 2)

    def forward(self, image):
        flow = self.flow(self.up(self.act(self.middle(self.act(self.stem(image))))))
        grid = self.grid + flow.permute(0, 2, 3, 1)
        warped = F.grid_sample(image, grid, mode="bicubic", padding_mode="reflection", align_corners=False)
        return warped, self.head(self.pool(warped).flatten(1))


def export(model, name, image):
    names = {"input_names": ["image"], "output_names": ["warped", "scores"]}
    torch.onnx.export(model, (image,), FOLDER / name, opset_version=17, dynamo=False, **names)


def save_graph(name, nodes, inputs):
    info = [helper.make_tensor_value_info(value, onnx.TensorProto.FLOAT, [1, 4]) for value in [*inputs, "y"]]
    graph = helper.make_graph(nodes, name, info[:-1], info[-1:])
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)]), FOLDER / name)


def deep_nodes():
    """700 steps with skips. The only NaN is made by `v500`, the root of a negative number."""
    names = ["a", *(f"v{at}" for at in range(1, 700)), "y"]
    for at in range(1, 701):
        op, more = {499: ("Neg", []), 500: ("Sqrt", []), 1: ("Add", ["b"])}.get(at, ("Sigmoid", []))
        if at % 7 == 0:
            op, more = "Add", [names[at - 5]]
        yield helper.make_node(op, [names[at - 1], *more], [names[at]])


def write_files(model):
    pixels = np.random.default_rng(0).integers(0, 256, (45, 60, 3), np.uint8)
    Image.fromarray(pixels).save(FOLDER / "photo.png")
    np.save(FOLDER / "photo.npy", pixels)
    image = torch.from_numpy(pixels).permute(2, 0, 1)[None] / 255
    image = F.interpolate(image, (20, 24), mode="bilinear", antialias=True).flip(1)
    mean, std = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
    image = ((image - mean) / std).contiguous()
    np.save(FOLDER / "image.npy", image.numpy())
    for name, output in zip(["warped", "scores"], model(image), strict=True):
        np.save(FOLDER / f"{name}.npy", output.numpy())

    export(model, "layers.onnx", image)
    external = {"save_as_external_data": True, "location": "split.onnx.data", "size_threshold": 0}
    (FOLDER / external["location"]).unlink(missing_ok=True)
    onnx.save(onnx.load(FOLDER / "layers.onnx"), FOLDER / "split.onnx", **external)
    model.middle.weight[4] = model.middle.weight[4].flip(-1)
    export(model, "faulty.onnx", image)
    missing = [helper.make_node("Hardmax", ["x"], ["h"]), helper.make_node("Det", ["h"], ["y"])]
    save_graph("unsupported.onnx", missing, ["x"])
    save_graph("deep.onnx", list(deep_nodes()), ["a", "b"])


def write_tokens():
    """A linear layer on three axes becomes two nodes, and GELU five. The recording's last layer has another weight."""
    model, x = nn.Sequential(nn.Linear(4, 6), nn.GELU(), nn.Linear(6, 6)), torch.randn(1, 5, 4)
    torch.onnx.export(model, (x,), FOLDER / "tokens.onnx", opset_version=17, dynamo=False)
    np.save(FOLDER / "tokens.npy", x.numpy())
    model[2].weight[0] *= -1
    results = {f"{at}:{at}:{type(layer).__name__}": model[: at + 1](x).numpy() for at, layer in enumerate(model)}
    np.savez(FOLDER / "tokens.npz", **results)


torch.manual_seed(0)
torch.set_grad_enabled(False)
layers = Layers().eval()
for snippet in sys.argv[1:]:
    os.chdir(Path(snippet).parent)
    runpy.run_path(snippet, {"model": layers})
if not sys.argv[1:]:
    write_files(layers)
    write_tokens()
