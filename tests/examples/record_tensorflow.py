"""Quantizes, concatenates and dequantizes in TensorFlow, and records the inputs and results in data/."""

import json
from pathlib import Path

import numpy as np
import tensorflow as tf

random = np.random.default_rng(0)
branches = [
    {"values": random.uniform(low - 0.2, high + 0.2, (1, 3, 3, channels)).round(3).tolist(), "min": low, "max": high}
    for channels, low, high in [(3, 0.0, 6.0), (2, -1.0, 1.0), (4, 2.0, 4.5)]
]
parts = [tf.quantization.quantize(b["values"], b["min"], b["max"], tf.quint8, "MIN_FIRST") for b in branches]
codes, low, high = tf.quantization.quantized_concat(3, *(list(column) for column in zip(*parts, strict=True)))
values = tf.quantization.dequantize(codes, low, high, "MIN_FIRST")

recorded = {
    "source": f"TensorFlow {tf.__version__}",
    "branches": branches,
    "codes": tf.bitcast(codes, tf.uint8).numpy().tolist(),
    "values": values.numpy().tolist(),
}
(Path(__file__).parent / "data" / "tensorflow.json").write_text(json.dumps(recorded) + "\n")
