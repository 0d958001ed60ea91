"""Writes state dicts with the real safetensors package, and expected.json: what reading them must give.

node scripts/python.mjs torch tests/golden/safetensors/generate.py
"""

import hashlib
import json
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

HERE = Path(__file__).parent
WIDENED = {
    "float64": "float64",
    "float32": "float32",
    "float16": "float32",
    "bfloat16": "float32",
    "int64": "int64",
    "uint64": "int64",
    "uint32": "int64",
    "int32": "int32",
    "int16": "int32",
    "uint16": "int32",
    "int8": "int32",
    "uint8": "uint8",
    "bool": "bool",
}
FLOAT8 = {
    "F8_E4M3": torch.float8_e4m3fn,
    "F8_E5M2": torch.float8_e5m2,
    "F8_E4M3FNUZ": torch.float8_e4m3fnuz,
    "F8_E5M2FNUZ": torch.float8_e5m2fnuz,
    "F8_E8M0": torch.float8_e8m0fnu,
}
ODD_NAMES = ["__proto__", "constructor", "", 'a"b\\c/\n\x00\x1f', "größe.权重.🙂", "7"]


def extremes(dtype: torch.dtype) -> torch.Tensor:
    if dtype == torch.bool:
        return torch.tensor([[True, False, True]])
    if dtype.is_floating_point:
        info = torch.finfo(dtype)
        values = [0, -0.0, 0.1, info.min, info.tiny, info.tiny * info.eps, -info.tiny / 3, torch.inf, -torch.inf]
        return torch.tensor(values, dtype=dtype).reshape(3, 3)
    return torch.tensor([torch.iinfo(dtype).min, 1, min(torch.iinfo(dtype).max, 2**63 - 1)], dtype=dtype)


def describe(tensor: torch.Tensor) -> dict[str, object]:
    dtype = WIDENED[str(tensor.dtype).removeprefix("torch.")]
    digest = hashlib.sha256(tensor.to(getattr(torch, dtype)).numpy().tobytes()).hexdigest()
    return {"dtype": dtype, "shape": list(tensor.shape), "sha256": digest}


def main() -> None:
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Conv2d(2, 3, 3), torch.nn.BatchNorm2d(3), torch.nn.PReLU(3))
    model(torch.randn(2, 2, 5, 5))
    odd = {name: torch.full([2], float(index)) for index, name in enumerate(ODD_NAMES)}
    files = {
        "model": (model.state_dict(), {"format": "pt"}),
        "dtypes": ({name: extremes(getattr(torch, name)) for name in WIDENED}, None),
        "names": (odd | {"empty": torch.zeros(0, 3), "also empty": torch.zeros(0)}, {name: name for name in ODD_NAMES}),
        "nothing": ({}, None),
    }
    expected = {}
    for name, (tensors, metadata) in files.items():
        path = HERE / f"{name}.safetensors"
        save_file(tensors, path, metadata)
        described = {key: describe(tensor) for key, tensor in sorted(load_file(path).items())}
        expected[path.name] = {"tensors": described, "metadata": metadata or {}}
    (HERE / "expected.json").write_text(json.dumps(expected, indent=2) + "\n")
    # PyTorch's value for every byte of each 8-bit float. The package itself writes only the first two types.
    values = {name: torch.arange(256, dtype=torch.uint8).view(dtype).float() for name, dtype in FLOAT8.items()}
    save_file(values | {"written": values["F8_E4M3"].to(torch.float8_e4m3fn)}, HERE / "float8.safetensors")


if __name__ == "__main__":
    main()
