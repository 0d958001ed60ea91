"""Writes cases as <name>.json, with their tensors' little-endian bytes in <name>.bin. README.md has the format."""

import json
import math
from pathlib import Path

import numpy as np
from cases.case import Case


def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


class Encoder:
    def __init__(self) -> None:
        self.blob = bytearray()
        self.offsets: dict[bytes, int] = {}

    def tensor(self, array: np.ndarray) -> dict[str, object]:
        data = array.astype(array.dtype.newbyteorder("<")).tobytes()
        if data == data[: array.itemsize] * array.size:
            data = data[: array.itemsize]
        if data not in self.offsets:
            self.offsets[data] = len(self.blob)
            self.blob += data
        return {"$tensor": [self.offsets[data], len(data)], "dtype": array.dtype.name, "shape": list(array.shape)}

    def value(self, value: object) -> object:
        if isinstance(value, np.ndarray):
            return self.tensor(value)
        if isinstance(value, np.generic):
            return self.value(value.item())
        if isinstance(value, dict):
            return {key: self.value(part) for key, part in value.items()}
        if isinstance(value, list | tuple):
            return [self.value(part) for part in value]
        if isinstance(value, float) and not math.isfinite(value):
            return {"$number": json.dumps(value)}
        return value

    def case(self, case: Case) -> dict[str, object]:
        options = {camel_case(key): value for key, value in case.options.items()}
        record = {
            "call": case.call,
            "name": case.name,
            "args": self.value([*case.args, *([options] if options else [])]),
        }
        if case.refused:
            return record | {"refused": True} | ({"javascriptOnly": True} if case.javascript_only else {})
        return record | {"result": self.value(case.result), "tolerance": case.tolerance}


def write_data_file(stem: Path, source: str, cases: list[Case]) -> None:
    encoder = Encoder()
    lines = ",\n".join(json.dumps(encoder.case(case), separators=(",", ":")) for case in cases)
    stem.parent.mkdir(parents=True, exist_ok=True)
    stem.with_suffix(".json").write_text(f'{{"source":{json.dumps(source)},"cases":[\n{lines}\n]}}\n')
    stem.with_suffix(".bin").write_bytes(encoder.blob)
