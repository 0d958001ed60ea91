"""Turns the node tests of the installed onnx package into cases: backend.py FOLDER OPERATOR..."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import onnx
from cases import answer_of, session_of, write_runs
from onnx import TensorProto, numpy_helper

TYPES = {getattr(TensorProto, name) for name in ("FLOAT", "DOUBLE", "INT32", "INT64", "UINT8", "BOOL")}
PLANAR = {"Conv", "ConvTranspose", "MaxPool", "AveragePool", "MaxUnpool"}


def is_in_scope(model, operators):
    graph = model.graph
    types = {value.type.tensor_type.elem_type for value in [*graph.input, *graph.output]}
    for attribute in (attribute for node in graph.node for attribute in node.attribute):
        if attribute.name == "to":
            types.add(attribute.i)
        if attribute.HasField("t"):
            types.add(attribute.t.data_type)
    used = {node.op_type if node.domain in ("", "ai.onnx") else node.domain for node in graph.node}
    is_3d = bool(used & PLANAR) and len(graph.input[0].type.tensor_type.shape.dim) > 4
    return types <= TYPES and used <= operators and not is_3d


def arrays_in(folder, kind, values):
    arrays = (numpy_helper.to_array(onnx.load_tensor(folder / f"{kind}_{i}.pb")) for i in range(len(values)))
    return {value.name: array for value, array in zip(values, arrays, strict=True)}


def agree(got, want):
    return got.shape == want.shape and np.allclose(got, want, rtol=1e-3, atol=1e-6, equal_nan=True)


def onnxruntimes_other_answer(model, inputs, outputs):
    """None if it agrees with the test, or cannot run it."""
    try:
        answer = answer_of(session_of(model.SerializeToString()), inputs)
    except Exception:  # Its errors have no common class.
        return None
    return None if all(agree(answer[name], want) for name, want in outputs.items()) else answer


def main(target, operators):
    listing = {}
    for test in sorted((Path(onnx.__file__).parent / "backend/test/data/node").iterdir()):
        model = onnx.load(test / "model.onnx")
        shutil.copy(test / "model.onnx", target / f"{test.name}.onnx")
        types = {value.type.tensor_type.elem_type for value in [*model.graph.input, *model.graph.output]}
        listing[test.name] = entry = {"inScope": is_in_scope(model, operators)}
        if not types <= TYPES | {TensorProto.FLOAT16}:
            continue
        inputs = arrays_in(test / "test_data_set_0", "input", model.graph.input)
        outputs = arrays_in(test / "test_data_set_0", "output", model.graph.output)
        write_runs(target / f"{test.name}.npz", [(inputs, outputs)])
        if entry["inScope"] and (other := onnxruntimes_other_answer(model, inputs, outputs)):
            entry["isDisputed"] = True
            shutil.copy(test / "model.onnx", target / f"{test.name}-onnxruntime.onnx")
            write_runs(target / f"{test.name}-onnxruntime.npz", [(inputs, other)])
    (target / "tests.json").write_text(json.dumps(listing))


if __name__ == "__main__":
    main(Path(sys.argv[1]), set(sys.argv[2:]))
