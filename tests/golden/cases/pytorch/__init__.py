"""Cases that PyTorch answers."""

import warnings
from collections.abc import Callable

import numpy as np
import torch
from data_file import camel_case

from cases.case import Oracle

warnings.filterwarnings("ignore", ".*align_corners")
torch.set_num_threads(1)
SOURCE = f"PyTorch {torch.__version__}, {torch.backends.cpu.get_cpu_capability()}"


def convert(value: object, kind: type, change: Callable) -> object:
    if isinstance(value, dict):
        return {key: convert(part, kind, change) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [convert(part, kind, change) for part in value]
    return change(value) if isinstance(value, kind) else value


def by_name(name: str, tolerance: float = 0) -> Oracle:
    """The function of this name in `torch`, or else in `torch.nn.functional`."""
    return oracle(camel_case(name), getattr(torch, name, None) or getattr(torch.nn.functional, name), tolerance)


def oracle(call: str, function: Callable[..., object], tolerance: float = 0) -> Oracle:
    """`function` takes and gives PyTorch tensors; cases hold NumPy arrays. Several results are given as a dict."""

    def answer(*args: object, **options: object) -> object:
        args, options = convert([args, options], np.ndarray, torch.tensor)
        return convert(function(*args, **options), torch.Tensor, lambda tensor: tensor.detach().numpy())

    return Oracle(call, answer, tolerance)
