"""Writes files/ with the real PyTorch and NumPy, and expected.json: what their own readers find in each file.

node scripts/python.mjs torch tests/golden/torch_files/generate.py
"""

import argparse
import collections
import io
import json
import pickle
import shutil
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

import numpy as np
import safetensors.torch
import torch

HERE = Path(__file__).parent
FLOAT8 = ["float8_e4m3fn", "float8_e5m2", "float8_e4m3fnuz", "float8_e5m2fnuz", "float8_e8m0fnu"]
WIDENED = (
    {name: name for name in ["float32", "float64", "int64", "int32", "uint8", "bool"]}
    | dict.fromkeys(["float16", "bfloat16"], "float32")
    | dict.fromkeys(["int8", "int16", "uint16"], "int32")
)
NEWER = dict.fromkeys(FLOAT8, "float32") | dict.fromkeys(["uint32", "uint64"], "int64")


class Settings(dict):
    pass


class Call:
    """Is pickled as a call, to write what other versions of PyTorch and Python wrote."""

    def __init__(self, function: Callable, *arguments: object) -> None:
        self.reduced = (function, arguments)

    def __reduce__(self) -> tuple:
        return self.reduced


def saved(value: object, legacy: bool = False, protocol: int = 2) -> bytes:
    file = io.BytesIO()
    # The legacy format would hold a module's source, and its path on this machine.
    with mock.patch("torch.serialization.get_source_lines_and_file", return_value=(["..."], 0, "model.py")):
        torch.save(value, file, pickle_protocol=protocol, _use_new_zipfile_serialization=not legacy)
    return file.getvalue()


def written(write: Callable[[io.BytesIO], object]) -> bytes:
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def zipped(members: dict[str, bytes], method: int = zipfile.ZIP_STORED) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return file.getvalue()


def members_of(file: bytes) -> dict[str, bytes]:
    archive = zipfile.ZipFile(io.BytesIO(file))
    return {name: archive.read(name) for name in archive.namelist()}


def model() -> torch.nn.Module:
    return torch.nn.Sequential(torch.nn.Conv2d(2, 3, 2), torch.nn.BatchNorm2d(3))


def training() -> dict:
    net = model()
    optimizer = torch.optim.Adam(net.parameters())
    net(torch.randn(2, 2, 3, 3)).square().sum().backward()
    optimizer.step()
    block = np.arange(200, 224).reshape(2, 3, 4)
    return {
        "model": net.state_dict(),
        "optimizer": optimizer.state_dict(),
        "args": argparse.Namespace(lr=0.1, mean=torch.ones(3, dtype=torch.float64)),
        "criterion": torch.nn.L1Loss(),
        "best_acc": np.float64(0.9312),
        "scalars": [np.float32(0.1), np.float16(2.5), np.int8(-3), np.uint64(2**64 - 1), np.bool_(True)],
        "arrays": [block, np.asfortranarray(block.astype(">f4")), block.transpose(1, 0, 2), block[:0], np.array(True)],
        "integers": (0, 255, 256, 65535, -1, 2**31, -(2**63), 10**30, -(10**18)),
        "keys": {-1: None, 2.5: False, "größe.🙂": "权重", "__proto__": "", None: torch.Size([2, 3])},
        "settings": Settings(depth=3, groups=collections.defaultdict(list, a=[1]), nothing={}),
        "others": [b"\xff", {1}, torch.float16],
    }


TRAINING_SKIPPED = {
    "args": "argparse.Namespace",
    "criterion": 'a whole pickled module, "torch.nn.modules.loss.L1Loss"; save "model.state_dict()" instead',
    "others.0": "bytes",
    "others.1": "set",
    "others.2": "torch.float16",
}


def views() -> dict:
    block = torch.randn(2, 3, 4, 2)
    tagged = block[0].clone()
    tagged.note = "a tensor with an attribute"
    parameter = torch.nn.Parameter(block[1, 1])
    parameter.note = "a Parameter with one"
    return {
        "whole": block,
        "tied": block,
        "offset": block[1, 1:],
        "stepped": block[:, ::2, 1::2, 1],
        "transposed": block.half().permute(3, 1, 0, 2),
        "channels_last": block.contiguous(memory_format=torch.channels_last),
        "expanded": block[0, :, :1, 0].expand(2, 3, 4),
        "overlapping": block.flatten()[:6].unfold(0, 3, 1),
        "scalar": block[1, 2, 3, 1],
        "empty": torch.zeros(2, 0, 3),
        "negated": torch._neg_view(block[0, 0]),
        "parameter": torch.nn.Parameter(block[1]),
        "tagged": [tagged, parameter],
    }


def dtypes(names: dict[str, str]) -> dict:
    values = torch.tensor([[0, 1, 100], [-2, 3.3, 2**-20]])
    unsigned = {"uint8", "uint16", "uint32", "uint64", "float8_e8m0fnu"}
    return {name: (values.abs() + 0.5 if name in unsigned else values).to(getattr(torch, name)).t() for name in names}


def numbers() -> dict:
    random = np.random.default_rng(0)
    edges = [0.0, -0.0, 1.0, 0.1, 1e-4, 1e-5, 1e15, 1e16, 1e22, 1e23, 5e-324, 2.0**-1022, 2.0**-44, 2.0**70, 0.3 - 0.1]
    return {
        "edges": [*edges, 1.7976931348623157e308, 9.999999999999999e22, -float("inf"), float("nan")],
        "float64": np.frombuffer(random.bytes(8 * 60), "f8").tolist(),
        "float32": list(np.frombuffer(random.bytes(4 * 40), "f4")),
        "float16": list(np.frombuffer(random.bytes(2 * 40), "f2")),
    }


def unreadable() -> dict:
    return {
        "sparse": torch.eye(2).to_sparse(),
        "quantized": torch.quantize_per_tensor(torch.ones(3), 0.1, 0, torch.qint32),
        "complex": torch.ones(2, dtype=torch.complex128),
        "meta": torch.ones(2, device="meta"),
        "labels": np.array(["cat"]),
    }


UNREADABLE_SKIPPED = {
    "sparse": 'a sparse tensor; save "tensor.to_dense()"',
    "quantized": 'a quantized tensor; save "tensor.dequantize()"',
    "complex": 'a complex tensor; save "torch.view_as_real(tensor)"',
    "meta": "a meta tensor, which has no values",
    "labels": "a NumPy array that is not of real numbers",
}


def checkpoints() -> Iterator[tuple[str, bytes, dict[str, str]]]:
    """Each with what the reader must say of the objects that it skips."""
    state, run = model().state_dict(), training()
    for form, legacy in {"zip": False, "legacy": True}.items():
        for protocol in [2, 3, 4, 5]:
            yield f"training-{form}-{protocol}", saved(run, legacy, protocol), TRAINING_SKIPPED
        yield f"views-{form}", saved(views(), legacy), {}
        yield f"bare-{form}", saved(torch.randn(2, 3), legacy), {}
        yield f"unreadable-{form}", saved(unreadable() | {"bias": torch.randn(2)}, legacy), UNREADABLE_SKIPPED
        with mock.patch("torch.serialization.location_tag", return_value="cuda:0"):
            yield f"cuda-{form}", saved(state, legacy), {}
    yield "dtypes-zip", saved(dtypes(WIDENED | NEWER)), {}
    yield "dtypes-legacy", saved(dtypes({name: "" for name in WIDENED if name != "uint16"}), True), {}
    yield "numbers", saved(numbers()), {}

    old = Call(torch._utils._rebuild_tensor, torch.randn(7).storage(), 1, torch.Size([3, 2]), (1, 3))
    pairs = [["weight", old], ["parameter", Call(torch.nn.Parameter, old, True)]]
    yield "early-legacy", saved(Call(collections.OrderedDict, pairs), True), {}

    members = members_of(saved(state))
    yield "deflated", zipped(members, zipfile.ZIP_DEFLATED), {}
    with mock.patch("zipfile.ZIP64_LIMIT", 0):
        yield "zip64", zipped(members), {}
    torch.serialization.set_crc32_options(False)
    yield "no-checksums", saved(state), {}
    torch.serialization.set_crc32_options(True)
    members = members_of(saved([torch.randn(3, 2).t(), torch.randn(3).half()]))
    for name, code in {"archive/data/0": "f4", "archive/data/1": "f2"}.items():
        members[name] = np.frombuffer(members[name], code).byteswap().tobytes()
    yield "big-endian", zipped(members | {"archive/byteorder": b"big"}), {}


def archives() -> Iterator[tuple[str, bytes]]:
    block = np.arange(24, dtype="f4").reshape(2, 3, 4)
    arrays = {"z": block, "a/größe.npy": np.asfortranarray(block.astype(">i2")), "mask": block > 5, "none": block[:0]}
    yield "stored", written(lambda file: np.savez(file, np.float64(2.5), **arrays))
    yield "deflated", written(lambda file: np.savez_compressed(file, **arrays, zeros=np.zeros(300, "u1")))
    yield "nothing", written(np.savez)


def refused() -> Iterator[tuple[str, bytes, str]]:
    """Each with a part of the message. The ending says which reader is given it."""
    for form, legacy in {"zip": False, "legacy": True}.items():
        yield (
            f"module-{form}.pt",
            saved(torch.nn.Linear(1, 1), legacy),
            'module, "torch.nn.modules.linear.Linear"; save',
        )
    yield "module-in-dict.pt", saved({"net": torch.nn.Linear(1, 1), "epoch": 1}), 'under "net" a whole pickled module'
    yield "object.pt", saved(argparse.Namespace(a=1)), 'a pickled class or object, "argparse.Namespace"'
    yield "class.pt", saved(torch.nn.Linear), "a pickled class or object"
    yield "only-sparse.pt", saved(torch.eye(2).to_sparse()), "a sparse tensor"
    script = torch.jit.trace(torch.nn.ReLU(), torch.ones(1))
    members = members_of(written(lambda file: torch.jit.save(script, file)))
    # Its debugging records have the paths of this machine.
    members = {name: content for name, content in members.items() if not name.endswith(".debug_pkl")}
    yield "script.pt", zipped(members), "a TorchScript archive"
    yield "collision.pt", saved({"a.b": torch.ones(1), "a": {"b": torch.ones(1)}}), 'dotted key "a.b"'
    yield "collision-of-numbers.pt", saved({1: 1, "1": 2}), 'dotted key "1"'

    cycle = []
    cycle.append(cycle)
    yield "cycle.pt", saved(cycle), "nesting at most 64 deep"
    doubled = []
    for _ in range(20):
        doubled = [doubled, doubled]
    yield "doubling.pt", saved(doubled), "at most 1000000 entries"
    yield "repeated-text.pt", saved([[["x" * 1000] * 50] * 50] * 50), "bytes of keys and metadata"
    yield "expanded.pt", saved(torch.ones(1).expand(2**14, 2**15)), "unpack to at most"
    yield "many-views.pt", saved([[torch.ones(2**9).expand(2**9, -1)] * 40] * 40), "unpack to at most"
    beyond = Call(torch._utils._rebuild_tensor, torch.ones(4).storage(), 1, (2, 2), (2, 1))
    yield "beyond-storage.pt", saved({"w": beyond}), 'tensor "w": the file is damaged'
    members = members_of(saved(torch.ones(1)))
    yield "bzip2.pt", zipped(members, zipfile.ZIP_BZIP2), "compressed another way"
    del members["archive/data/0"]
    yield "lacks-storage.pt", zipped(members), 'lacks storage "0"'

    yield "tar.pt", tarfile.TarInfo("sys_info").tobuf(), "a tar archive"
    yield "pickle.pt", pickle.dumps({"a": 1}), "a plain pickle"
    yield "page.pt", b"\n<!DOCTYPE html>", "a web page"
    yield "pointer.pt", b"version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"
    yield "other-zip.pt", zipped({"weights.pth": b""}), "unpack it"
    yield "npz.pt", written(lambda file: np.savez(file, a=1)), "from np.savez"
    yield "npy.pt", written(lambda file: np.save(file, 1)), "a .npy file"
    yield "safetensors.pt", safetensors.torch.save({"a": torch.ones(1)}), "a safetensors file"
    yield "torch-zip.npz", saved(torch.ones(1)), "from torch.save"
    yield "torch-legacy.npz", saved(torch.ones(1), True), "from torch.save"
    yield "strings.npz", written(lambda file: np.savez(file, labels=["cat"])), 'array "labels": expected floats'


def leaves(value: object, path: tuple[str, ...] = ()) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict | list | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, str(key)))
    else:
        yield ".".join(path), value


def describe(key: str, array: torch.Tensor | np.ndarray) -> dict[str, object]:
    if isinstance(array, np.ndarray):
        wide = array.astype(WIDENED[array.dtype.name])
    else:
        dtype = (WIDENED | NEWER)[str(array.dtype).removeprefix("torch.")]
        wide = array.to(getattr(torch, dtype)).numpy(force=True)
    return {"key": key, "dtype": wide.dtype.name, "shape": wide.shape, "hex": wide.tobytes().hex()}


def contents(value: object, skipped: dict[str, str]) -> dict[str, list]:
    tensors, metadata = [], []
    for key, leaf in leaves(value):
        if key in skipped:
            metadata.append([key, f"<skipped: {skipped[key]}>"])
        elif isinstance(leaf, torch.Tensor | np.ndarray):
            tensors.append(describe(key, leaf))
        else:
            # NumPy's digits, laid out as Python's floats are. NumPy's own layout differs between its versions.
            metadata.append([key, str(float(str(leaf)) if isinstance(leaf, np.floating) else leaf)])
    return {"tensors": tensors, "metadata": metadata}


def main() -> None:
    torch.manual_seed(0)
    folder = HERE / "files"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    cases = []

    def add(name: str, file: bytes, expected: dict) -> None:
        (folder / name).write_bytes(file)
        cases.append({"file": name} | expected)

    for name, file, skipped in checkpoints():
        add(f"{name}.pt", file, contents(torch.load(io.BytesIO(file), "cpu", weights_only=False), skipped))
    for name, file in archives():
        add(f"{name}.npz", file, contents(dict(np.load(io.BytesIO(file))), {}))
    for name, file, message in refused():
        add(name, file, {"refused": message})
    lines = ",\n".join(json.dumps(case) for case in cases)
    (HERE / "expected.json").write_text(f"[\n{lines}\n]\n")


if __name__ == "__main__":
    main()
