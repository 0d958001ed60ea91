"""Rebuilds the models in NHWC for LiteRT.js, from the layers that export.py lists: tflite.py <folder>"""

import json
import sys
from pathlib import Path

import numpy as np
import tensorflow as tf


def padded(x, pad):
    return tf.pad(x, [[0, 0], [pad, pad], [pad, pad], [0, 0]]) if pad else x


def conv(x, weight, bias=0.0, *, strides, pads, group, **_):
    # At a stride of 2, SAME pads other cells than PyTorch does. XNNPACK folds a pad into the convolution.
    x, padding = (x, "SAME") if strides[0] == 1 else (padded(x, pads[0]), "VALID")
    if group > 1:
        return tf.nn.depthwise_conv2d(x, weight.transpose(2, 3, 0, 1), [1, *strides, 1], padding) + bias
    return tf.nn.conv2d(x, weight.transpose(2, 3, 1, 0), strides, padding) + bias


def conv_transpose(x, weight, bias=0.0, *, strides, pads, **_):
    sides = [(side - 1) * strides[0] + weight.shape[2] - 2 * pads[0] for side in x.shape[1:3]]
    shape, padding = [1, *sides, weight.shape[1]], "SAME" if pads[0] else "VALID"
    return tf.nn.conv2d_transpose(x, weight.transpose(2, 3, 1, 0), shape, strides, padding) + bias


OPERATORS = {
    "Conv": conv,
    "ConvTranspose": conv_transpose,
    "Relu": tf.nn.relu,
    "Clip": lambda x, _low, _high: tf.nn.relu6(x),
    # The spelling that the converter makes one PRELU of.
    "PRelu": lambda x, slopes: tf.nn.relu(x) + -slopes.reshape(1, 1, -1) * tf.nn.relu(-x),
    "Sigmoid": tf.sigmoid,
    "Tanh": tf.tanh,
    "Add": tf.add,
    "Concat": lambda *parts, **_: tf.concat(parts, 3),
    # Zeros do for padding, since a ReLU comes first.
    "MaxPool": lambda x, kernel_shape, strides, pads, **_: tf.nn.max_pool2d(
        padded(x, pads[0]), kernel_shape, strides, "VALID"
    ),
    "GlobalAveragePool": lambda x: tf.reduce_mean(x, [1, 2], keepdims=True),
    "Flatten": lambda x, **_: tf.reshape(x, [1, -1]),
    "Gemm": lambda x, weight, bias, **_: tf.matmul(x, weight, transpose_b=True) + bias,
    "DepthToSpace": lambda x, blocksize, **_: tf.nn.depth_to_space(x, blocksize),
    "Identity": lambda x: x,
}


def fold(layers, arrays):
    """Moves into the weights what a model written for NHWC would not compute."""
    for before, layer in zip(layers, layers[1:], strict=False):
        if layer["op"] == "BatchNormalization":
            gain, shift, mean, variance = (arrays[name] for name in layer["inputs"][1:])
            scale = gain / np.sqrt(variance + np.float32(layer["attributes"]["epsilon"]))
            arrays[before["inputs"][1]] *= scale[:, None, None]
            arrays[layer["inputs"][2]] = shift - mean * scale
            before["inputs"].append(layer["inputs"][2])
            layer.update(op="Identity", inputs=layer["inputs"][:1], attributes={})
        elif layer["op"] == "DepthToSpace":
            # PyTorch has a block's cells as the inner part of the channel, and TensorFlow as the outer.
            for name in before["inputs"][1:]:
                order = np.arange(len(arrays[name])).reshape(-1, layer["attributes"]["blocksize"] ** 2).T.ravel()
                arrays[name] = arrays[name][order]


def convert(folder, name, shape):
    layers = json.loads((folder / f"{name}.layers.json").read_text())
    arrays = dict(np.load(folder / f"{name}.layers.npz"))
    fold(layers, arrays)

    @tf.function(autograph=False)
    def forward(x):
        values = {**arrays, "input": x}
        for layer in layers:
            inputs = [values[name] for name in layer["inputs"]]
            values[layer["output"]] = OPERATORS[layer["op"]](*inputs, **layer["attributes"])
        return values["output"]

    concrete = forward.get_concrete_function(tf.TensorSpec([1, *shape[2:], shape[1]]))
    converter = tf.lite.TFLiteConverter.from_concrete_functions([concrete], forward)
    (folder / f"{name}.tflite").write_bytes(converter.convert())


for model in json.loads(Path(__file__).with_name("models.json").read_text()):
    if model.get("tflite"):
        convert(Path(sys.argv[1]), model["name"], model["input"])
