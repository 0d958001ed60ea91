"""Writes the cases of tests/onnx/data and the fuzzer's seeds; or, given a folder, many more cases into that."""

import sys
from pathlib import Path

import onnx
from architectures import NETWORKS, export
from cases import record
from seeds import write_seeds
from sweeps import rearrange, resize, sweep, window

# The newest that each of PyTorch's exporters writes.
NEWEST, NEWEST_DYNAMO = 20, 22


def add_network(folder, case, name, opset, **options):
    path = folder / f"{case}.onnx"
    record(path, export(path, name, opset, **options))


def add_sweeps(folder, opsets, count):
    for make_call in (window, resize, rearrange):
        for opset in opsets:
            path = folder / f"{make_call.__name__}-{opset}.onnx"
            record(path, sweep(path, make_call, opset, count))


def add_unsorted(folder):
    path = folder / "unsorted.onnx"
    inputs = export(path, "squeeze-excite", 17)
    model = onnx.load(path)
    model.graph.node.reverse()
    onnx.save(model, path)
    record(path, inputs)


def write_committed(folder):
    add_network(folder, "squeeze-excite", "squeeze-excite", 9, free=True)
    add_network(folder, "convnext", "convnext", 18, dynamo=True)
    add_network(folder, "shuffle", "shuffle", 11, free=True, half=True)
    add_network(folder, "attention", "attention", 13, free=True)
    add_network(folder, "flow", "flow", NEWEST_DYNAMO, dynamo=True, free=True)
    add_network(folder, "segmenter", "segmenter", 17)
    add_unsorted(folder)
    add_sweeps(folder, [10, 22], 40)


def write_all(folder):
    add_sweeps(folder, [9, 10, 11, 13, 18, 22], 300)
    for name, (_, oldest) in NETWORKS.items():
        for sizes in ("fixed", "free"):
            free = sizes == "free"
            # The older exporter fixes the sizes within PyTorch's own attention.
            opsets = [] if free and name == "encoder" else [9, 11, 13, 17, NEWEST]
            for opset in (opset for opset in opsets if opset >= oldest):
                add_network(folder, f"{name}-{opset}-{sizes}", name, opset, free=free)
            for opset in (18, NEWEST_DYNAMO):
                add_network(folder, f"{name}-dynamo-{opset}-{sizes}", name, opset, free=free, dynamo=True)
        add_network(folder, f"{name}-float16", name, 17, half=True)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        write_all(Path(sys.argv[1]))
    else:
        write_committed(Path(__file__).parent / "data")
        write_seeds(Path(__file__).parents[1] / "fuzz/corpus/onnx")
