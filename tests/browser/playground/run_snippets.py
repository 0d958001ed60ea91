"""Runs each of the playground's Python snippets, and prints its output, its shape or each gradient on one line."""

import runpy
import sys

for file in sys.argv[1:]:
    names = runpy.run_path(file)
    if "shown_shape" in names:
        print(*names["output"].shape)
        continue
    for result in names.get("gradients", [names["output"]]):
        print(*result.numpy().ravel().tolist())
