"""PyTorch's eager calls, with the inputs already in the layout that is asked for."""

import re

import torch
from contestant import Call, Workload, read_inputs, serve
from torch.nn import functional


def snake_case(name: str) -> str:
    return re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), name)


def start(threads: int) -> str:
    torch.set_num_threads(threads)
    return f"PyTorch {torch.__version__}"


def backward_of(forward: Call, wanted: list[torch.Tensor]) -> Call:
    """The backward pass alone, of a graph that is kept. native/calls.cpp makes the same incoming gradient."""
    for tensor in wanted:
        tensor.requires_grad_()
    output = forward()[0]
    incoming = torch.empty_like(output).copy_((torch.arange(output.numel()) * 37 % 101 / 50 - 1).view(output.shape))
    return lambda: torch.autograd.grad(output, wanted, incoming, retain_graph=True)


def prepare(workload: Workload, form: str, files: list[str]) -> tuple[Call, None]:
    # Cloned into PyTorch's own aligned memory.
    tensors = [torch.from_numpy(array).clone() for array in read_inputs(workload, files)]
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

    if "backward" in workload:
        return backward_of(call, tensors[:1] if workload["op"] == "poissonNllLoss" else tensors), None
    return call, None


serve(start, prepare)
