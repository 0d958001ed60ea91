"""Runs each of the playground's Python snippets, and prints its output on one line."""

import runpy
import sys

for file in sys.argv[1:]:
    print(*runpy.run_path(file)["output"].numpy().ravel().tolist())
