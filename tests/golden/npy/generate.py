"""Writes files.json: .npy files from the real NumPy, each with what reading it must give.

node scripts/python.mjs torch tests/golden/npy/generate.py
"""

import base64
import io
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

WIDENED = {
    "f2": "float32",
    "f4": "float32",
    "f8": "float64",
    "b1": "bool",
    "u1": "uint8",
    "i1": "int32",
    "i2": "int32",
    "u2": "int32",
    "i4": "int32",
    "u4": "int64",
    "i8": "int64",
    "u8": "int64",
}


def saved(array: np.ndarray, version: tuple[int, int] | None = None) -> str:
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return base64.b64encode(file.getvalue()).decode()


def extremes(code: str) -> np.ndarray:
    if code == "b1":
        return np.array([True, False, False, True, True, False])
    if code.startswith("f"):
        limits = np.finfo(code)
        return np.array([-0.0, 0.1, limits.smallest_subnormal, limits.max, -np.inf, np.nan], code)
    bounds = np.iinfo(code)
    return np.array([bounds.min, bounds.min + 1, 0, 1, 100, min(bounds.max, 2**63 - 1)], code)


def readable() -> Iterator[tuple[str, np.ndarray, tuple[int, int] | None]]:
    for code in WIDENED:
        for order in "<>":
            yield f"{order}{code}", extremes(code).astype(order + code).reshape(2, 3), None
    block = np.arange(24, dtype="f4").reshape(2, 3, 4)
    yield "version 2", block, (2, 0)
    yield "version 3", block, (3, 0)
    yield "Fortran order", np.asfortranarray(block), None
    yield "Fortran order, big-endian int16", np.asfortranarray(block.astype(">i2")), None
    yield "0-d", np.array(2.5), None
    yield "1-d", block.ravel(), None
    yield "empty", np.zeros((0,), "f4"), None
    yield "empty in the middle", np.zeros((2, 0, 3), "f2"), None
    for rank in range(12, 17):
        yield f"rank {rank}, around a header of 128 bytes", np.ones((1,) * rank, "u1"), None


def refused() -> Iterator[tuple[str, np.ndarray]]:
    for name in ["complex64", "complex128", "longdouble", "clongdouble", "object", "str", "bytes"]:
        yield name, np.ones(2).astype(name)
    yield "datetime64", np.array(["2020-01-01"], "datetime64[D]")
    yield "timedelta64", np.array([1], "timedelta64[s]")
    yield "structured", np.zeros(2, [("a", "f4"), ("b", "i2")])
    yield "uint64", np.array([2**63], "u8")


def main() -> None:
    files = []
    for name, array, version in readable():
        widened = array.astype(WIDENED[array.dtype.str[1:]], order="C")
        files.append(
            {
                "name": name,
                "file": saved(array, version),
                "dtype": widened.dtype.name,
                "shape": array.shape,
                "data": base64.b64encode(widened.tobytes()).decode(),
                "written": saved(widened),
            }
        )
    files += [{"name": name, "file": saved(array), "refused": name} for name, array in refused()]
    lines = ",\n".join(json.dumps(file) for file in files)
    Path(__file__).with_name("files.json").write_text(f"[\n{lines}\n]\n")


if __name__ == "__main__":
    main()
