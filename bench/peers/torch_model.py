"""PyTorch on the networks of models/, eagerly and in channels_last, with batch norms folded into convolutions."""

import sys
from pathlib import Path

import numpy as np
import torch
from contestant import Call, Workload, serve
from torch import nn
from torch.nn.utils import fuse_conv_bn_eval

sys.path.append(str(Path(__file__).parents[1] / "models"))
from networks import build  # noqa: E402


def start(threads: int) -> str:
    torch.set_num_threads(threads)
    torch.set_grad_enabled(False)
    return f"PyTorch {torch.__version__}"


def fold_batch_norms(network: nn.Module) -> None:
    """In these networks, a batch norm is declared right after the convolution that it follows."""
    for parent in list(network.modules()):
        children = list(parent.named_children())
        for (conv_name, conv), (norm_name, norm) in zip(children, children[1:], strict=False):
            if isinstance(norm, nn.BatchNorm2d):
                setattr(parent, conv_name, fuse_conv_bn_eval(conv, norm, isinstance(conv, nn.ConvTranspose2d)))
                setattr(parent, norm_name, nn.Identity())


def prepare(model: Workload, _form: str, files: list[str]) -> tuple[Call, None]:
    network = build(model["name"], model["input"])
    fold_batch_norms(network)
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d | nn.ConvTranspose2d):
            layer.to(memory_format=torch.channels_last)
    x = torch.from_numpy(np.load(files[1])).clone(memory_format=torch.channels_last)
    return lambda: [network(x)], None


serve(start, prepare)
