"""Cases that TensorFlow answers."""

import os

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")

import tensorflow as tf  # noqa: E402 (it reads the settings above as it loads)

SOURCE = f"TensorFlow {tf.__version__}"
