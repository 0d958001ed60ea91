"""Seeded shapes and arrays for the case modules."""

from collections.abc import Sequence

import numpy as np

INF, NAN = float("inf"), float("nan")
AROUND_VECTOR_WIDTHS = (1, 2, 3, 4, 5, 7, 8, 9, 11, 15, 16, 17, 19, 25, 33)
SPECIALS = [NAN, INF, -INF, 0.0, -0.0]
DTYPES = ["float32", "uint8", "int64", "bool", "int32", "float64"]


def array(values: object, dtype: str = "float32") -> np.ndarray:
    return np.array(values, dtype)


def row(*values: float, dtype: str = "float32") -> np.ndarray:
    """An image of one channel and one row."""
    return array(values, dtype).reshape(1, 1, 1, -1)


def ones(*shape: int, dtype: str = "float32") -> np.ndarray:
    return np.ones(shape, dtype)


class Draw:
    """`scale` is 1 for the goldens and larger for the live comparison. `index` counts a module's random rounds."""

    def __init__(self, seed: Sequence[int], scale: int = 1, index: int = 0) -> None:
        self.rng = np.random.default_rng(seed)
        self.scale = scale
        self.index = index
        self.dtype = "float64" if index % 7 == 6 else "float32"

    def integer(self, low: int, high: int) -> int:
        """Both ends are included."""
        return int(self.rng.integers(low, high + 1))

    def size(self, most: int) -> int:
        return self.integer(1, most * self.scale)

    def width(self) -> int:
        return self.pick(*AROUND_VECTOR_WIDTHS) if self.scale == 1 else self.size(AROUND_VECTOR_WIDTHS[-1])

    def pick(self, *choices: object) -> object:
        return choices[self.integer(0, len(choices) - 1)]

    def one_in(self, count: int) -> bool:
        return self.integer(1, count) == 1

    def cycle(self, choices: Sequence[object]) -> object:
        """Each choice in turn, round by round."""
        return choices[self.index % len(choices)]

    def reals(self, shape: Sequence[int], low: float = -1, high: float = 1) -> np.ndarray:
        return np.asarray(self.rng.uniform(low, high, shape), self.dtype)

    def multiples(self, shape: Sequence[int], low: float, high: float, step: float = 1) -> np.ndarray:
        return np.asarray(self.rng.integers(round(low / step), round(high / step) + 1, shape) * step, self.dtype)

    def values(self, shape: Sequence[int]) -> np.ndarray:
        """In [-1, 1]. For the goldens they have few digits, which keeps the repository small."""
        return self.multiples(shape, -1, 1, 1 / 128) if self.scale == 1 else self.reals(shape)

    def typed(self, shape: Sequence[int], dtype: str) -> np.ndarray:
        """Small values of any dtype, with ties and zeros among them."""
        low, high = {"bool": (0, 1), "uint8": (0, 9)}.get(dtype, (-5, 5))
        return self.multiples(shape, low, high, 0.25 if dtype.startswith("float") else 1).astype(dtype)

    def shape(self, rank: int) -> list[int]:
        """One side, which may be any, is near a multiple of a vector's width."""
        return self.rng.permutation([self.width(), self.size(3), 2, 1][:rank]).tolist()

    def sprinkle(self, values: np.ndarray, specials: Sequence[float], rarity: int) -> np.ndarray:
        chosen = self.rng.integers(rarity, size=values.shape) == 0
        return np.where(chosen, self.rng.choice(specials, values.shape), values).astype(values.dtype)
