"""A recorded call, and the oracle that makes one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

# float64 carries nine more digits; two of them are left as slack.
FLOAT64_FACTOR = 1e-7


@dataclass
class Case:
    call: str
    name: str
    args: tuple
    options: dict[str, object]
    result: object = None
    tolerance: float = 0
    refused: bool = False
    javascript_only: bool = False


@dataclass
class Oracle:
    """One function of the package, answered by a reference. Keywords are the options, in Python's spelling."""

    call: str
    answer: Callable[..., object]
    default_tolerance: float

    def __call__(self, name: str, /, *args: object, tolerance: float | None = None, **options: object) -> Case:
        """`tolerance` is for float32, and is tightened when the first tensor is float64."""
        tolerance = self.default_tolerance if tolerance is None else tolerance
        first = next((arg for arg in args if isinstance(arg, np.ndarray)), None)
        result = self.answer(*args, **options)
        if first is not None and first.dtype == np.float64 and getattr(result, "dtype", None) != np.float32:
            tolerance *= FLOAT64_FACTOR
        return Case(self.call, name, args, options, result, float(f"{tolerance:.2g}"))

    def or_refused(self, name: str, /, *args: object, **options: object) -> Case:
        """For a sweep over dtypes or edges: the reference decides whether the call is legal."""
        try:
            return self(name, *args, **options)
        except (RuntimeError, ValueError, IndexError):
            return self.refused_only_here(name, *args, **options)

    def refused(self, name: str, /, *args: object, **options: object) -> Case:
        """A call that the reference refuses too, which is checked."""
        try:
            self.answer(*args, **options)
        except Exception:
            return self.refused_only_here(name, *args, **options)
        raise AssertionError(f"the reference accepts {self.call} {name}")

    def refused_only_here(self, name: str, /, *args: object, **options: object) -> Case:
        """A deliberate difference or a limit of Kernlet's. The reference is not asked: some of these crash it."""
        return Case(self.call, name, args, options, refused=True)

    def mistyped(self, name: str, /, *args: object, **options: object) -> Case:
        """A refusal that the C++ compiler makes, so that only JavaScript replays it."""
        return Case(self.call, name, args, options, refused=True, javascript_only=True)
