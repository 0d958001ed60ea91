"""Writes each model as ONNX, with a seeded input and onnxruntime's answer: export.py <published models> <folder>"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from networks import build
from PIL import Image, ImageDraw


def text_picture(shape):
    """Lines of text, since on noise the text detector answers 0 everywhere, which would check nothing."""
    _, _, height, width = shape
    picture = Image.new("RGB", (width, height), "ivory")
    for top in range(6, height - 30, 60):
        ImageDraw.Draw(picture).text((8, top), f"Line {top} of a page to read", fill="navy", font_size=30)
    return np.asarray(picture, np.float32).transpose(2, 0, 1)[None] / 127.5 - 1


def answer(file, x):
    session = onnxruntime.InferenceSession(file)
    return session.run(None, {session.get_inputs()[0].name: x})[0]


def list_layers(file):
    """The nodes as JSON and the constants as .npz, for tflite.py, whose Python has no ONNX."""
    graph = onnx.load(file).graph
    arrays = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    layers = []
    for node in graph.node:
        attributes = {entry.name: onnx.helper.get_attribute_value(entry) for entry in node.attribute}
        if node.op_type == "Constant":
            arrays[node.output[0]] = onnx.numpy_helper.to_array(attributes["value"])
        elif node.op_type == "Unsqueeze":
            # Of a PReLU's slopes, which tflite.py shapes for itself.
            arrays[node.output[0]] = arrays[node.input[0]]
        else:
            layers.append(
                {"op": node.op_type, "inputs": [*node.input], "output": node.output[0], "attributes": attributes}
            )
    file.with_suffix(".layers.json").write_text(json.dumps(layers, default=bytes.decode))
    np.savez(file.with_suffix(".layers.npz"), **arrays)


def export(model, published, folder):
    name, shape = model["name"], model["input"]
    file = folder / f"{name}.onnx"
    x = np.random.default_rng(0).standard_normal(shape, np.float32)
    if "published" in model:
        x = np.ascontiguousarray(text_picture(shape) + 0.02 * x)
        shutil.copyfile(published / model["published"], file)
    else:
        network, arguments = build(name, shape), (torch.from_numpy(x),)
        common = {"input_names": ["input"], "output_names": ["output"], "verbose": False}
        torch.onnx.export(network, arguments, file, dynamo=False, opset_version=17, **common)
        torch.onnx.export(network, arguments, folder / f"{name}-dynamo.onnx", dynamo=True, **common)
    if model.get("tflite"):
        list_layers(file)
    y = answer(file, x)
    np.save(folder / f"{name}.input.npy", x)
    np.save(folder / f"{name}.output.npy", y)
    print(f"{name}: {list(y.shape)}, from {y.min():.3g} to {y.max():.3g}", file=sys.stderr)
    if "published" not in model:
        error = np.abs(answer(folder / f"{name}-dynamo.onnx", x) - y).max() / np.abs(y).max()
        if not error <= model["tolerance"]:
            sys.exit(f"{name}: the two exporters' files differ by {error:.1e} of the largest output.")


if __name__ == "__main__":
    for entry in json.loads(Path(__file__).with_name("models.json").read_text()):
        export(entry, Path(sys.argv[1]), Path(sys.argv[2]))
