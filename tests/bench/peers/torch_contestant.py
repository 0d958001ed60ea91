"""PyTorch's eager calls, with the inputs already in the layout that is asked for."""

import re

import numpy as np
import torch
from contestant import Call, Workload, serve
from torch.nn import functional


def snake_case(name: str) -> str:
    return re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), name)


def start(threads: int) -> str:
    torch.set_num_threads(threads)
    return f"PyTorch {torch.__version__}"


def prepare(workload: Workload, form: str, arrays: list[np.ndarray]) -> Call:
    # Cloned into PyTorch's own aligned memory.
    tensors = [torch.from_numpy(array).clone() for array in arrays]
    if form == "channels_last":
        images = 2 if "weight" in workload else 1
        tensors[:images] = [tensor.contiguous(memory_format=torch.channels_last) for tensor in tensors[:images]]
    function = getattr(functional, snake_case(workload["op"]))
    options = {snake_case(name): value for name, value in workload["options"].items()}
    if "grid" in workload:
        options.setdefault("align_corners", False)

    def call() -> tuple[torch.Tensor, ...]:
        results = function(*tensors, **options)
        return results if isinstance(results, tuple) else (results,)

    return call


serve(start, prepare)
