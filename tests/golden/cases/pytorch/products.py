"""matmul of any rank, and linear."""

from collections.abc import Iterator

from cases.case import Case
from cases.draw import Draw, array, ones
from cases.pytorch import by_name

ROUNDS = 14
BATCHES = [([], []), ([2], []), ([], [2]), ([2], [2]), ([2, 1], [2]), ([1], [2, 1])]

matmul, linear = by_name("matmul", 1e-5), by_name("linear", 1e-5)


def random(draw: Draw) -> Iterator[Case]:
    rows, depth, columns = draw.rng.permutation([draw.size(7), draw.size(4), draw.width()]).tolist()
    left, right = draw.cycle(BATCHES)
    a, b = draw.values([*left, rows, depth]), draw.values([*right, depth, columns])
    vector = draw.values([depth])
    yield matmul("random", a, b)
    yield matmul("vector", *draw.pick((vector, b), (a, vector), (vector, vector)))
    bias = {} if draw.one_in(3) else {"bias": draw.values([columns])}
    yield linear("random", draw.pick(a, a, vector), draw.values([columns, depth]), **bias)


def named(draw: Draw) -> Iterator[Case]:
    x, weight = draw.values([2, 3]), draw.values([4, 3])
    yield matmul("empty-batch", ones(0, 2, 3), ones(1, 3, 2))
    yield matmul("empty-vectors", ones(0), ones(0))
    yield matmul("batched-with-no-depth", ones(2, 2, 0), ones(2, 0, 3))
    yield matmul.refused("0-d", array(2), x)
    yield matmul.refused("batches", ones(2, 2, 3), ones(3, 3, 2))
    yield matmul.refused("mixed-dtypes", x, weight.T.astype("float64"))
    yield matmul.refused_only_here("integers", ones(2, 2, dtype="int64"), ones(2, 2, dtype="int64"))
    yield linear("empty-batch", x[:0], weight)
    yield linear("no-features-in", x[:, :0], weight[:, :0], bias=draw.values([4]))
    yield linear("no-features-out", x, weight[:0])
    yield linear.refused("features", x, weight.T)
    yield linear.refused("bias", x, weight, bias=ones(3))
    yield linear.refused("0-d", array(2), weight)
