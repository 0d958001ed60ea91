"""Converts workloads into models for LiteRT.js. Takes a JSON list of {workload, form, files, to}."""

import json
import math
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import tensorflow as tf
from contestant import Workload, read_inputs


def dense_convolution(x: tf.Tensor, weight: np.ndarray, bias: np.ndarray, options: dict[str, int]) -> tf.Tensor:
    """VALID and a slice, because SAME crops other cells than PyTorch does."""
    stride, padding = options.get("stride", 1), options.get("padding", 0)
    height, width = ((side - 1) * stride + weight.shape[2] for side in x.shape[1:3])
    shape = [x.shape[0], height, width, weight.shape[1]]
    full = tf.nn.conv2d_transpose(x, weight.transpose(2, 3, 1, 0), shape, stride, "VALID") + bias
    end = padding - options.get("outputPadding", 0)
    return full[:, padding : height - end, padding : width - end] if padding else full


def grouped_convolution(x: tf.Tensor, weight: np.ndarray, bias: np.ndarray, options: dict[str, int]) -> tf.Tensor:
    """The transposed convolution has no groups, so this is a forward one over the input spread out with zeros."""
    stride, dilation, groups = options.get("stride", 1), options.get("dilation", 1), options["groups"]
    batch, height, width, channels = x.shape
    if stride > 1:
        rows = tf.reshape(x, [batch * height, 1, width, channels])
        spread = tf.pad(rows, [[0, 0], [0, stride - 1], [0, 0], [0, (stride - 1) * channels]])
        x = tf.reshape(spread, [batch, stride * height, stride * width, channels])
    before = dilation * (weight.shape[2] - 1) - options.get("padding", 0)
    border = [before, before + options.get("outputPadding", 0) - (stride - 1)]
    x = tf.pad(x, [[0, 0], border, border, [0, 0]])
    flipped = weight[:, :, ::-1, ::-1].transpose(2, 3, 0, 1)
    if groups == channels:
        return tf.nn.depthwise_conv2d(x, flipped, [1, 1, 1, 1], "VALID", dilations=[dilation, dilation]) + bias
    by_output = np.concatenate(np.split(flipped, groups, axis=2), axis=3)
    return tf.nn.conv2d(x, by_output, 1, "VALID", dilations=dilation) + bias


def loss(x: tf.Tensor, target: tf.Tensor, options: dict[str, bool | str]) -> tf.Tensor:
    losses = tf.exp(x) - target * x if options["logInput"] else x - target * tf.math.log(x + 1e-8)
    if options.get("full"):
        stirling = (target + 0.5) * tf.math.log(target) - target + math.log(2 * math.pi) / 2
        losses += tf.where(target > 1, stirling, 0.0)
    return tf.reshape(tf.reduce_mean(losses), [1]) if options["reduction"] == "mean" else losses


def model_of(workload: Workload, form: str, arrays: list[np.ndarray]) -> Callable[..., tf.Tensor]:
    options = workload["options"]
    if workload["op"] == "convTranspose2d":
        convolution = grouped_convolution if "groups" in options else dense_convolution
        channels = arrays[1].shape[1] * options.get("groups", 1)
        bias = arrays[2] if workload.get("bias") else np.zeros(channels, np.float32)
        return lambda x: convolution(x, arrays[1], bias, options)
    if workload["op"] == "poissonNllLoss":
        return lambda x, target: loss(x, target, options)
    if form == "max_pool":
        return lambda x: tf.nn.max_pool2d(x, workload["input"][2:], 1, "VALID")
    return lambda x: tf.reduce_max(x, [1, 2], keepdims=True)


def convert(workload: Workload, form: str, files: list[str], to: str) -> None:
    shape = workload["input"]
    shapes = [shape, shape] if workload["op"] == "poissonNllLoss" else [[shape[0], *shape[2:], shape[1]]]
    signature = [tf.TensorSpec(sides, name=f"x{index}") for index, sides in enumerate(shapes)]
    function = tf.function(model_of(workload, form, read_inputs(workload, files)), autograph=False)
    converter = tf.lite.TFLiteConverter.from_concrete_functions([function.get_concrete_function(*signature)], function)
    Path(to).write_bytes(converter.convert())


for job in json.loads(sys.argv[1]):
    convert(**job)
