"""onnxruntime on a model's file, with every graph optimisation."""

import time

import numpy as np
import onnxruntime
from contestant import Call, Workload, serve

options = onnxruntime.SessionOptions()


def start(threads: int) -> str:
    options.intra_op_num_threads = threads
    # Its threads spin between the nodes of a run, but not through the next contestant's turn.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return f"onnxruntime {onnxruntime.__version__}"


def prepare(_model: Workload, _form: str, files: list[str]) -> tuple[Call, float]:
    x = np.load(files[1])
    began = time.perf_counter()
    session = onnxruntime.InferenceSession(files[0], options)
    load_ms = 1000 * (time.perf_counter() - began)
    feeds = {session.get_inputs()[0].name: x}
    return lambda: session.run(None, feeds), load_ms


serve(start, prepare)
