"""A case is NAME.onnx, any NAME.onnx.data, and NAME.npz, whose keys are "RUN in INPUT" and "RUN out OUTPUT"."""

import numpy as np
import onnxruntime


def session_of(model):
    """`model` is a path or bytes. Nothing is rewritten, so that each operator runs as the file gives it."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(model, options)


def answer_of(session, inputs):
    return dict(zip((output.name for output in session.get_outputs()), session.run(None, inputs), strict=True))


def write_runs(path, runs):
    """`runs` are pairs of inputs and outputs, each by their names."""
    arrays = {}
    for index, (inputs, outputs) in enumerate(runs):
        arrays |= {f"{index} in {name}": value for name, value in inputs.items()}
        arrays |= {f"{index} out {name}": value for name, value in outputs.items()}
    np.savez_compressed(path, **arrays)


def record(path, all_inputs):
    """Writes onnxruntime's answers beside the model at `path`."""
    session = session_of(str(path))
    write_runs(path.with_suffix(".npz"), [(inputs, answer_of(session, inputs)) for inputs in all_inputs])
