"""The PyTorch half of first-difference.ts."""

import numpy as np
import torch


def record_steps(model: torch.nn.Module, *inputs: torch.Tensor) -> dict[str, np.ndarray]:
    """Gives the result of each module at its first call, by the module's key."""
    keys = {module: key for key, module in model.named_modules() if key}
    results = {}

    def keep(module: torch.nn.Module, _args: tuple, output: object) -> None:
        if torch.is_tensor(output):
            # Cloned, as the next layer may work in place.
            results.setdefault(keys[module], output.cpu().clone().numpy())

    hooks = [module.register_forward_hook(keep) for module in keys]
    with torch.no_grad():
        model.eval()(*inputs)
    for hook in hooks:
        hook.remove()
    return results
