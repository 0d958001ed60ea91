"""Answers the commands of lib/protocol.ts for a Python library."""

import json
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

Workload = dict[str, Any]
Call = Callable[[], Sequence[Any]]


def read_inputs(workload: Workload, files: list[str]) -> list[np.ndarray]:
    """The operator's tensors, in its order."""
    if "values" in workload:
        return [np.fromfile(f, np.uint8).reshape(shape) for f, shape in zip(files, workload["values"], strict=True)]
    shapes = [workload["input"], workload.get("weight") or workload.get("grid") or workload["input"], [-1]]
    return [np.fromfile(f, np.float32).reshape(shape) for f, shape in zip(files, shapes, strict=False)]


def serve(
    start: Callable[[int], str], prepare: Callable[[Workload, str, list[str]], tuple[Call, float | None]]
) -> None:
    """`prepare` gives the call and, for a model, the milliseconds that loading it took."""
    slots: dict[str, Call] = {}
    for line in sys.stdin:
        answer: str | float | None = None
        match json.loads(line):
            case {"action": "start", "threads": threads}:
                answer = start(threads)
            case {"action": "prepare", "slot": slot, "workload": workload, "form": form, "files": files}:
                slots[slot], answer = prepare(workload, form, files)
            case {"action": "save", "slot": slot, "to": path}:
                np.concatenate([np.asarray(result, np.float32).ravel() for result in slots[slot]()]).tofile(path)
            case {"action": "time", "slot": slot, "calls": calls}:
                call = slots[slot]
                began = time.perf_counter()
                for _ in range(calls):
                    call()
                answer = 1000 * (time.perf_counter() - began)
            case {"action": "clear"}:
                slots.clear()
        print(json.dumps(answer), flush=True)
