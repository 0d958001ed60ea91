from collections.abc import Iterator, Sequence

import numpy as np
import tensorflow as tf

from cases.case import Case, Oracle
from cases.draw import INF, NAN, Draw, array, ones

ROUNDS = 48
QUANTIZED = {"uint8": tf.quint8, "int32": tf.qint32}
EVERY_CODE = np.arange(256, dtype="uint8")
EXTREME_WORDS = array([-(2**31), -(2**31) + 1, -1000, -1, 0, 1, 77, 2**30, 2**31 - 129, 2**31 - 1], "int32")


def as_quantized(codes):
    return tf.bitcast(tf.constant(codes), QUANTIZED[codes.dtype.name])


def as_result(result, dtype):
    output, low, high = result
    return {"output": np.asarray(tf.bitcast(output, dtype)), "outputMin": float(low), "outputMax": float(high)}


def answer_concat(axis, values, mins, maxes):
    # TensorFlow wants two inputs, and gives the k-th range to the k-th input that is not empty. An empty input at
    # the end only widens the range, so adding one and moving the others there gets the intended answer from it.
    inputs = list(zip(values, mins, maxes, strict=True))
    if len(inputs) == 1:
        inputs.append((np.take(values[0], [], axis), mins[0], maxes[0]))
    values, mins, maxes = zip(*sorted(inputs, key=lambda each: each[0].size == 0), strict=True)
    result = tf.raw_ops.QuantizedConcat(
        concat_dim=axis,
        values=[as_quantized(codes) for codes in values],
        input_mins=[float(low) for low in mins],
        input_maxes=[float(high) for high in maxes],
    )
    return as_result(result, values[0].dtype.name)


def answer_quantize(x, low, high, dtype="uint8"):
    result = tf.raw_ops.QuantizeV2(input=x, min_range=low, max_range=high, T=QUANTIZED[dtype], mode="MIN_FIRST")
    return as_result(result, dtype)


def answer_dequantize(codes, low, high):
    return np.asarray(tf.raw_ops.Dequantize(input=as_quantized(codes), min_range=low, max_range=high, mode="MIN_FIRST"))


concat = Oracle("quantizedConcat", answer_concat, 0)
quantize = Oracle("quantize", answer_quantize, 0)
dequantize = Oracle("dequantize", answer_dequantize, 0)


def random_ranges(draw: Draw, count: int) -> tuple[list[float], list[float]]:
    # Round bounds put codes on ties, where a missing FMA or another rounding rule shows.
    step = draw.pick(1, 1, 0.25, 2**-16)
    mins = draw.multiples([count], -10, 4, step)
    return mins.tolist(), (mins + draw.multiples([count], 1, 13, step)).tolist()


def random_codes(draw: Draw, shape: Sequence[int], dtype: str) -> np.ndarray:
    return draw.rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def random(draw: Draw) -> Iterator[Case]:
    yield concat("every-code", 0, [EVERY_CODE, EVERY_CODE], *random_ranges(draw, 2))

    dtype, count = draw.cycle(["uint8", "uint8", "int32"]), draw.integer(2, 5)
    shape = [draw.integer(1, 1 + draw.scale) for _ in range(draw.integer(1, 4))]
    axis = draw.integer(0, len(shape) - 1)
    values = [random_codes(draw, [*shape[:axis], draw.width(), *shape[axis + 1 :]], dtype) for _ in range(count)]
    yield concat("random", axis, values, *random_ranges(draw, count))

    if draw.index % 2 == 0:
        [low], [high] = random_ranges(draw, 1)
        shape = [draw.size(3), draw.width()]
        yield quantize("random", draw.reals(shape, low - 1, high + 1).astype("float32"), low, high, dtype=dtype)
        yield dequantize("random", random_codes(draw, shape, dtype), low, high)


def named_concats() -> Iterator[Case]:
    for codes in (EVERY_CODE, EXTREME_WORDS):
        for name, mins, maxes in [
            ("second-range-is-wider", [-2, -9], [2, 9]),
            ("equal-ranges-are-copied", [-3, -3], [3, 3]),
            ("negative-ranges-stay-below-0", [-6, -6], [-1, -1]),
            ("positive-ranges-reach-down-to-0", [1, 1], [5, 5]),
            ("range-of-one-value", [2, 0], [2, 8]),
            ("range-of-only-0", [0, -2], [0, 2]),
            ("all-ranges-0", [0, 0], [0, 0]),
            ("all-ranges-one-negative-value", [-5, -5], [-5, -5]),
            ("ties-round-away-from-0", [0, 0], [255, 510]),
            ("needs-a-fused-multiply-add", [-4, -4], [1, 8]),
            ("fits-no-straight-line", [0, -7], [7, 7]),
        ]:
            yield concat(f"{name}-{codes.dtype}", 0, [codes, codes], mins, maxes)
        yield concat(f"one-input-{codes.dtype}", 0, [codes], [1], [3])
        yield concat(f"empty-input-first-{codes.dtype}", 0, [codes[:0], codes], [0, 0], [2, 12])
        yield concat(f"empty-input-widens-the-range-{codes.dtype}", 0, [codes, codes[:0]], [0, -5], [2, 12])
        yield concat(f"all-empty-{codes.dtype}", 0, [codes[:0], codes[:0]], [0, -1], [2, 1])

    codes, ranges = ones(2, 4, dtype="uint8"), ([0, -1], [2, 3])
    yield concat.refused("axis-past-the-rank", 2, [codes, codes], *ranges)
    yield concat.refused("negative-axis", -2, [codes, codes], *ranges)
    yield concat.refused("scalars", 0, [array(1, "uint8")] * 2, *ranges)
    yield concat.refused("other-rank", 0, [codes, codes[0]], *ranges)
    yield concat.refused("other-width", 0, [codes, codes[:, :3]], *ranges)
    yield concat.refused("other-type", 0, [codes, codes.astype("int32")], *ranges)
    yield concat.refused_only_here("floats", 0, [ones(2), ones(2)], *ranges)
    yield concat.refused_only_here("a-maximum-is-missing", 0, [codes, codes], [0, -1], [2])
    yield concat.refused_only_here("no-inputs", 0, [], [], [])
    yield concat.refused_only_here("minimum-above-maximum", 0, [codes, codes], [0, 5], [2, 3])
    yield concat.refused_only_here("bound-is-nan", 0, [codes, codes], [0, NAN], [2, 3])
    yield concat.refused_only_here("bound-is-infinite", 0, [codes, codes], [0, -1], [INF, 3])


def named(draw: Draw) -> Iterator[Case]:
    yield from named_concats()
    x = array([-9, -2, -1, -0.5, -0.0, 0, 0.004, 0.5, 1, 1.5, 2.5, 3.5, 300, NAN, INF, -INF])
    for name, low, high in [
        ("around-0", -1.0, 1.0),
        ("ties", 0.0, 255.0),
        ("positive-range", 1.0, 3.0),
        ("negative-range", -5.0, -1.0),
        ("range-of-only-0", 0.0, 0.0),
        ("narrow-range", -0.001, 0.002),
    ]:
        for codes in (EVERY_CODE, EXTREME_WORDS):
            yield quantize(f"{name}-{codes.dtype}", x, low, high, dtype=codes.dtype.name)
            yield dequantize(f"{name}-{codes.dtype}", codes, low, high)
    yield quantize("defaults", draw.reals([2, 3]), -1.0, 2.0)
    yield quantize("scalar", array(0.7), 0.0, 1.0)
    yield quantize("empty", ones(0, 3), 0.0, 1.0)
    yield quantize.refused("minimum-above-maximum", x, 2.0, 1.0)
    yield dequantize("scalar", array(7, "uint8"), 0.0, 1.0)
    yield dequantize("empty", ones(3, 0, dtype="uint8"), 0.0, 1.0)
    yield dequantize("minimum-above-maximum", EVERY_CODE, 3.0, -1.0)
